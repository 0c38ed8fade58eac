"""Finds the time letter, and the places where something is taken at a time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from symtsa.errors import InputError
from symtsa.families.model.letters import Letters, unfused
from symtsa.language.models.syntax.alphabet import COVARIANCES, OPERATORS, TIMES, stem
from symtsa.language.models.syntax.clauses import is_equality, whole
from symtsa.notation.names import symbol_name
from symtsa.notation.read.calls import resolve
from symtsa.notation.tree import (
    Add,
    Big,
    Div,
    Group,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Power,
    Sub,
    children,
    map_children,
    walk,
)

_NEVER_TIMED = frozenset({"nabla", "Delta", *COVARIANCES})
_FUNCTION_LETTERS = frozenset("fgh")


@dataclass(frozen=True)
class Entry(Sub):
    """A series, a noise or a sequence of coefficients at one time, however it was written."""

    @property
    def name(self) -> str:
        assert isinstance(self.base, Name)
        return self.base.text

    @property
    def time(self) -> Node:
        return self.indices[0]


@dataclass(frozen=True)
class Reference:
    """Something shaped like a series value. Its `bracket` is "" for a subscript."""

    head: Node
    indices: tuple[Node, ...]
    bracket: str

    @property
    def letter(self) -> str | None:
        """The letter that the last index counts from: t in t - 1 and in 2t."""
        index = self.indices[-1]
        first = index.terms[0] if isinstance(index, Add) else index
        if isinstance(first, Mul) and not self.bracket:
            first = first.factors[-1]
        return first.text if isinstance(first, Name) else None


def references(node: Node) -> Iterator[Reference]:
    """The subscripted letters of a tree whose calls are not resolved, and the letters that a bracket follows."""
    for inner in walk(node):
        if isinstance(inner, Sub) and isinstance(inner.base, Name) and inner.base.text not in _NEVER_TIMED:
            yield Reference(inner.base, inner.indices, "")
        elif isinstance(inner, Mul) and not inner.dotted:
            for head, bracket in pairwise(inner.factors):
                head = head.base if isinstance(head, Power) and isinstance(head.exponent, Number) else head
                bracket = bracket.base if isinstance(bracket, Power) else bracket
                if isinstance(bracket, Group) and isinstance(head, Name | Sub):
                    yield Reference(head, bracket.items, bracket.bracket)


def time_of(statements: list[Node]) -> tuple[str, str] | None:
    """The letter that most of the equalities' indices count from, and the bracket that most of those have."""
    equalities = list(filter(is_equality, statements))
    bound = {inner.index.text for s in equalities for inner in walk(s) if isinstance(inner, Big)}
    votes = Counter(
        (found.letter, found.bracket)
        for statement in equalities
        for found in references(statement)
        if found.letter not in (None, "z", *OPERATORS, *bound.difference(TIMES))
        and found.head not in (Name(str(found.letter)), Name("sigma"), Name("E"))
    )
    ranked = sorted(votes, key=lambda vote: (votes[vote] + (vote[0] in TIMES), vote[0] == "t", not vote[1]))
    if not ranked:
        return None
    letter, bracket = ranked[-1]
    return str(letter), "" if votes[letter, ""] > 1 else bracket


def timed(statements: list[Node], time: str, bracket: str) -> tuple[frozenset[str], frozenset[Node]]:
    """The plain names of all that is taken at `time`, and the letters before a bracket that hold a time."""
    found = [r for statement in statements for r in references(statement) if mentions(r.indices[-1], time)]
    found = [r for r in found if r.head != Name(time)]
    subscripted = [r for r in found if not r.bracket]
    # Nobody writes 1n for a product, so y_{1n} shows that y_{2n} is a component, and a_{2n} alone does not.
    counted = {r.head for r in subscripted if (parts := unfused(r.indices[-1])) and whole(parts[0]) == 1}
    names: set[str | None] = set()
    for r in subscripted:
        parts = unfused(r.indices[0]) if len(r.indices) == 1 and (time == "t" or r.head in counted) else None
        labels = parts[:1] if parts and r.letter == time else r.indices[:-1]
        names.add(symbol_name(Sub(r.head, labels)) if labels else symbol_name(r.head))
    heads = {
        r.head
        for r in found
        if r.bracket and r.letter == time and len(r.indices) == 1
        if bracket or r.indices == (Name(time),) or symbol_name(r.head) in names | _FUNCTION_LETTERS
    }
    names.update(map(symbol_name, heads))
    return frozenset(filter(None, names)), frozenset(heads)


def mentions(node: Node, letter: str) -> bool:
    return any(isinstance(inner, Name) and inner.text == letter for inner in walk(node))


def resolved(node: Node, heads: frozenset[Node], letters: Letters, names: frozenset[str]) -> Node:
    """`node` with its calls made, and with a/b c read as (a/b) c where c is a series or the operator.

    Any other a/b c is refused.
    """
    called = resolve(node, heads.__contains__, wide_slash=True) if heads else node
    loose = [inner for inner in walk(called) if isinstance(inner, Div) and inner.slash and _after_slash(inner)]
    for fraction in loose:
        following = _after_slash(fraction)[0]
        operates = any(mentions(following, operator) for operator in OPERATORS)
        divides_by_operator = any(mentions(fraction.denominator, o) for o in OPERATORS) and isinstance(following, Group)
        moves = entries(marked(following, letters, names))
        if not (moves or (operates and not divides_by_operator)) or entries(marked(fraction.numerator, letters, names)):
            cause = "it is not clear what stands below this '/': use brackets or \\frac"
            raise InputError(cause, None, following.position)
    return resolve(called, lambda _: False, wide_slash=False) if loose else called


def _after_slash(fraction: Div) -> tuple[Node, ...]:
    below = fraction.denominator
    while isinstance(below, Neg):
        below = below.operand
    return below.factors[1:] if isinstance(below, Mul) and not below.dotted else ()


def marked(node: Node, letters: Letters, names: frozenset[str]) -> Node:
    """`node` with an Entry for each value of one of `names`, or of the vector that they are components of."""
    known = names.union(map(stem, names))

    def mark(inner: Node) -> Node:
        if isinstance(inner, Name | Number):
            return inner
        found = letters.split(inner)
        if found is None or found[0] not in known:
            return map_children(inner, mark)
        bold = isinstance(inner, Sub) and isinstance(inner.base, Name) and inner.base.bold
        return Entry(Name(found[0], bold=bold), (mark(found[1]),), position=inner.position)

    return mark(node)


def entries(node: Node) -> list[Entry]:
    return [inner for inner in walk(node) if isinstance(inner, Entry)]


def names_in(node: Node) -> list[str]:
    """The names of the entries in `node`, each once, in order."""
    return list(dict.fromkeys(entry.name for entry in entries(node)))


def symbols(node: Node) -> Iterator[tuple[str, Node]]:
    """The plain names in `node` that are not entries, with their places. An index is not looked into."""
    if isinstance(node, Name | Sub):
        if not isinstance(node, Entry) and (name := symbol_name(node)):
            yield name, node
        return
    for child in children(node):
        yield from symbols(child)


def renamed(node: Node, spellings: dict[str, str]) -> Node:
    """`node` with letters respelt."""
    if isinstance(node, Name):
        return replace(node, text=spellings[node.text]) if node.text in spellings else node
    return map_children(node, lambda child: renamed(child, spellings))
