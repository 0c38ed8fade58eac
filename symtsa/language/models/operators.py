"""Which of the letters B, L, Δ, I, e and π have their usual meanings in a model."""

from collections.abc import Iterator

from symtsa.algebra.numbers.elementary import PI, E
from symtsa.algebra.numbers.scalar import Scalar
from symtsa.errors import InputError
from symtsa.language.models.roles import Roles, offset
from symtsa.language.models.syntax.alphabet import COVARIANCES, OPERATORS, stem
from symtsa.language.models.syntax.clauses import whole
from symtsa.language.models.syntax.entries import Entry, entries, symbols
from symtsa.notation.tree import Add, Array, Div, Group, Mul, Name, Node, Power, Relation, Sub, Transpose, walk


def operators_of(roles: Roles, statics: tuple[str, ...], time: str) -> frozenset[str]:
    """B, L and Δ where they act on a series and have no value, condition or law; I where it is the identity."""
    equations = [equation.relation for equation in roles.equations]
    sides = [*roles.values, *roles.conditions, *(value for _, value in roles.moments)]
    spoken_of = {name for side in sides for name, _ in symbols(side)}.union(statics)
    acting = {name for equation in equations for factor in _acting(equation) for name, _ in symbols(factor)}
    found = {letter for letter in OPERATORS if letter in acting - spoken_of}
    for letter in found:
        _require_unambiguous(letter, equations, time)
    if "Delta" in map(stem, acting - spoken_of):
        found.add("Delta")
    is_valued = any(value.operands[0] == Name("I") for value in roles.values)
    if not is_valued and any(_shows_identity(inner, found) for node in (*equations, *sides) for inner in walk(node)):
        found.add("I")
    return frozenset(found | ({"I"} if any(Name("I") in walk(value) for _, value in roles.moments) else set()))


def _acting(equation: Node) -> Iterator[Node]:
    """The factors that stand before a series, and the denominators under one."""
    for inner in walk(equation):
        if isinstance(inner, Mul):
            last = max((n for n, factor in enumerate(inner.factors) if entries(factor)), default=0)
            yield from inner.factors[:last]
        elif isinstance(inner, Div) and entries(inner.numerator):
            yield inner.denominator


def _require_unambiguous(letter: str, equations: list[Relation], time: str) -> None:
    """Refuse the B of Y_t = A + B Y_{t-1}, which is as likely a coefficient."""
    nodes = [inner for equation in equations for inner in walk(equation)]
    name = Name(letter)
    if any(isinstance(inner, Group | Power) and not entries(inner) and name in walk(inner) for inner in nodes):
        return
    for product in (inner for inner in nodes if isinstance(inner, Mul) and name in inner.factors):
        last, place = product.factors[-1], product.factors[product.factors.index(name)]
        if Name("A") in nodes or (isinstance(last, Entry) and offset(last, time)) or getattr(place, "bold", False):
            cause = f"{letter} could be the operator or a coefficient here: give it a value, or use another letter"
            raise InputError(cause, None, place.position)


def _shows_identity(node: Node, operators: set[str]) -> bool:
    match node:
        case Array() | Transpose():
            return True
        case Name(letter):
            return letter in COVARIANCES or (letter == "I" and node.bold)
        case Sub(Name("I"), (size,)) if not isinstance(node, Entry):
            return size in (Name("n"), Name("k"), Name("K")) or (whole(size) or 0) > 1
        case Add(terms) if Name("I") in terms:
            return any(name in operators for name, _ in symbols(node))
    return False


def constants_of(statements: list[Node], roles: Roles) -> dict[str, Scalar]:
    """e if it only ever stands under an exponent, and π unless it is given a value or a condition."""
    powers = [n.base for s in statements for n in walk(s) if isinstance(n, Power) and n.base == Name("e")]
    uses = [node for statement in statements for name, node in symbols(statement) if name == "e"]
    subjects = [side.operands[0] for side in roles.values] + roles.conditions
    found = {"e": E} if len(uses) == len(powers) else {}
    if not any([name for name, _ in symbols(subject) if name != "abs"] == ["pi"] for subject in subjects):
        found["pi"] = PI
    return found
