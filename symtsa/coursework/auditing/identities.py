"""Links that need no model: arithmetic, and the algebra of the lag operator."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from symtsa.coursework.auditing import shapes
from symtsa.coursework.auditing.claim import Claim
from symtsa.coursework.auditing.premises import Premises
from symtsa.coursework.auditing.scope import Reach
from symtsa.notation import build
from symtsa.notation.tree import Name, Node, Relation, Sub, children
from symtsa.notation.vocabulary import INDICES
from symtsa.notation.write.latex import latex

_FREE = shapes.OPERATORS | INDICES


def links_of(chain: Relation) -> Iterator[Relation]:
    for (left, right), sign in zip(pairwise(chain.operands), chain.operators, strict=True):
        yield Relation((left, right), (sign,), position=right.position)


def is_identity(left: Node, right: Node) -> bool:
    """Whether both sides are numbers, or one expands the other's lag operators and brings in nothing new."""
    if shapes.is_number(left) or shapes.is_number(right):
        return shapes.is_number(left) and shapes.is_number(right)
    link = build.equal(left, right)
    same = shapes.symbols_in(left) ^ shapes.symbols_in(right) <= _FREE
    has_operator = bool(shapes.symbols_in(link) & shapes.OPERATORS)
    return same and has_operator and len(set(shapes.series_in(link))) < 2 and not shapes.has_quantity(link)


def on_its_own(claim: Claim, link: Relation) -> Claim | None:
    """An identity, under a white noise whose mean holds its parameters. What is true of that is true of any series."""
    if not (shapes.is_equation(link) and is_identity(*link.operands)):
        return None
    series = next(iter(shapes.series_in(link)), "Y")
    mean = dict.fromkeys(_parameters(link, _FREE | {series}))
    noise = build.sub("w" if series == "e" else "e", "t")
    model = latex(build.equal(build.sub(series, "t"), build.add(*mean, noise)))
    return replace(claim, node=link, scope=Reach(Premises((model,))), conditions=())


def _parameters(node: Node, others: frozenset[str]) -> Iterator[Node]:
    if not isinstance(node, Name | Sub):
        for child in children(node):
            yield from _parameters(child, others)
    elif shapes.symbols_in(node) - others:
        yield node
