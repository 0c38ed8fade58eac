"""The readings that the notation of a claim leaves open. It is right if it is right in one of them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import permutations

from symtsa.errors import InputError
from symtsa.notation import build
from symtsa.notation.read.calls import side_by_side
from symtsa.notation.read.formulas import accented
from symtsa.notation.tree import (
    Add,
    Call,
    Group,
    Logic,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Power,
    Relation,
    Sub,
    map_children,
    substitute,
    walk,
)

_LAGS = (Name("h"), Name("k"), Name("l"), Name("ell"))
_MOST_ROOTS = 3
_POINT_ONE = Number(Fraction(1), 1)
"""1.0, which no lag looks like."""


def other_readings(tree: Node) -> Iterator[Node]:
    """What `tree`, whose calls are resolved, can also mean. Each reading shows in how it is written."""
    changed = [_everywhere(tree, rule) for rule in _RULES]
    yield from (reading for reading in (*changed, *_renumbered(tree), *_of_local_series(tree)) if reading != tree)


def has_unbraced_index(tree: Node) -> bool:
    """Whether something in it is typed like Y_t-1."""
    return _everywhere(tree, _braced) != tree


def _everywhere(node: Node, rule: Callable[[Node], Node]) -> Node:
    return rule(map_children(node, lambda child: _everywhere(child, rule)))


def _at_one(node: Node) -> Node:
    """ψ(1) or φ(1) as the function at 1, and not the first weight or a product."""
    match node:
        case Call(Name("psi" | "Psi", ""), (Number(1, None),)):
            return replace(node, arguments=(_POINT_ONE,))
        case Mul((Name("phi" | "theta" | "Phi" | "Theta", "") as letter, Group((Number(1, None),))), False):
            return Call(letter, (_POINT_ONE,), position=node.position)
    return node


def _mean_square(node: Node) -> Node:
    """E(Y_t)² as the mean of the square."""
    match node:
        case Power(Call(Name("E", "") as head, (Sub() | Call() as inside,), "("), exponent):
            return Call(head, (Power(inside, exponent),), position=node.position)
    return node


def _is_lag(node: Node) -> bool:
    return node in _LAGS or isinstance(node, Number)


def _called(node: Node) -> tuple[Node, Node] | None:
    """The head and the lag of a left side that was read as a product with a bracketed lag."""
    match node:
        case Relation((Mul((head, Group((lag,))), False), *_)) if _is_lag(lag):
            return head, lag
    return None


def _with_left(relation: Node, left: Node) -> Node:
    assert isinstance(relation, Relation)
    return replace(relation, operands=(replace(left, position=relation.position), *relation.operands[1:]))


def _error_variance(node: Node) -> Node:
    """σ²(h) or σ_h² as the variance of the forecast error."""
    match _called(node):
        case Power(Name("sigma") | Sub(Name("sigma")), Number(2)), lag:
            return _with_left(node, build.call("MSE", lag))
    match node:
        case Relation((Power(Sub(Name("sigma", ""), (lag,)), Number(2)), *_)) if _is_lag(lag):
            return _with_left(node, build.call("MSE", lag))
    return node


def _weight(node: Node) -> Node:
    match _called(node):
        case Name("pi", "") as letter, lag:
            return _with_left(node, Sub(letter, (lag,)))
    return node


def _partial(node: Node) -> Node:
    """π(k) or α(k) as the partial autocorrelation."""
    match _called(node):
        case Name("pi" | "alpha", ""), lag:
            return _with_left(node, build.call("PACF", lag))
    return node


def _lag_then_time(node: Node) -> Node:
    """γ_{jt} as the covariance at time t and lag j."""
    match node:
        case Sub(Name("gamma" | "rho", ""), (Mul((lag, Name("t") as time), False),)) if lag != Name("s"):
            return replace(node, indices=(time, build.minus(time, lag)))
    return node


def _modulus(node: Node) -> Node:
    """|λ| = … as the modulus of a root."""
    match node:
        case Relation((Call(Name("abs"), (Name("z" | "lambda", "") as root,)), *_), ("=" | "approx", *_)):
            return _with_left(node, build.call("abs", build.sub(root, 1)))
    return node


def _forecast_of_difference(node: Node) -> Node:
    """Δŷ_{t+h|t} as the forecast of Δy, and not the change from one origin to the next."""
    if not isinstance(node, Mul) or node.factors[-2:-1] not in ((Name("Delta"),), (Name("nabla"),)):
        return node
    match node.factors:
        case (*first, operator, Sub(Name(_, "hat") as series) as value):
            with suppress(InputError):
                difference = Mul((operator, replace(value, base=replace(series, accent=""))))
                return side_by_side([*first, accented(difference, "hat", operator.position)])
    return node


def _cholesky_factor(node: Node) -> Node:
    return replace(build.sub(Name("Theta"), 0), position=node.position) if node == Name("P") else node


def _braced(node: Node) -> Node:
    """ρ_k-1, typed with no braces and no spaces, as ρ_{k-1}."""
    if not isinstance(node, Add):
        return node
    terms = [node.terms[0]]
    for term in node.terms[1:]:
        longer = _with_offset(terms[-1], term)
        terms[-1:] = [longer] if longer else [terms[-1], term]
    return terms[0] if len(terms) == 1 else replace(node, terms=tuple(terms))


def _with_offset(term: Node, following: Node) -> Node | None:
    """`term` with the number `following` moved into its closing subscript, if only a sign parts them."""
    step = following.operand if isinstance(following, Neg) else following
    if not isinstance(step, Number) or step.places is not None:
        return None
    match term:
        case Sub(_, (Name(letter) as index,)) if step.position == index.position + len(letter) + 1:
            return replace(term, indices=(Add((index, following)),))
        case Neg(inner) if longer := _with_offset(inner, following):
            return replace(term, operand=longer)
        case Mul((*first, last)) if longer := _with_offset(last, following):
            return replace(term, factors=(*first, longer))
    return None


def _in_positive_powers(node: Node) -> Node:
    """H(z) as ψ(z), and not ψ(1/z)."""
    return replace(node, head=Name("psi")) if isinstance(node, Call) and node.head == Name("H") else node


_RULES = (
    _in_positive_powers,
    _braced,
    _at_one,
    _mean_square,
    _error_variance,
    _weight,
    _partial,
    _lag_then_time,
    _modulus,
    _forecast_of_difference,
    _cholesky_factor,
)


def _renumbered(tree: Node) -> Iterator[Node]:
    """The roots z_1, z_2, … in each other order, since they have none of their own."""
    for letter in (Name("z"), Name("lambda")):
        roots = [build.sub(letter, place) for place in range(1, _MOST_ROOTS + 1)]
        if used := [place for place, root in enumerate(roots, 1) if root in walk(tree)]:
            roots = roots[: max(2, *used)]
            yield from (substitute(tree, dict(zip(roots, order, strict=True))) for order in permutations(roots))


def _of_local_series(tree: Node) -> Iterator[Node]:
    """γ and ρ as those of the W_t = … that the claim opens with."""

    def labelled(node: Node, series: Node) -> Node:
        match node:
            case Sub(Name("gamma" | "rho", "") as letter, (lag,)) if lag != series:
                return Call(Sub(letter, (series,)), (lag,), position=node.position)
            case Call(Name("gamma" | "rho", "") as letter, (_,)):
                return replace(node, head=Sub(letter, (series,)))
        return node

    match tree:
        case Logic(_, (Relation((Sub(Name() as series, (Name("t"),)), _), ("=",)), *_)):
            yield _everywhere(tree, lambda node: labelled(node, series))
