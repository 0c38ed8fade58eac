"""Conditions on real parameters: signs of scalars, joined by "and" and "or"."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from symtsa.algebra.numbers import balls
from symtsa.algebra.numbers.scalar import Scalar, ScalarLike, scalar

SIGNS = {
    "<": frozenset([-1]),
    "<=": frozenset([-1, 0]),
    "=": frozenset([0]),
    "!=": frozenset([-1, 1]),
    ">=": frozenset([0, 1]),
    ">": frozenset([1]),
}
"""The signs of left - right that each comparison allows."""


@dataclass(frozen=True)
class Sign:
    """`value` is defined and has one of the `allowed` signs."""

    value: Scalar
    allowed: frozenset[int]


@dataclass(frozen=True)
class AllOf:
    parts: "tuple[Condition, ...]"


@dataclass(frozen=True)
class AnyOf:
    parts: "tuple[Condition, ...]"


Condition: TypeAlias = Sign | AllOf | AnyOf
TRUE = AllOf(())
FALSE = AnyOf(())


def signed(value: Scalar, allowed: frozenset[int]) -> Condition:
    """The condition on the sign of `value`, which is TRUE or FALSE for a number."""
    if not value.is_number:
        return Sign(value, allowed)
    if (-1 in allowed) == (1 in allowed) and balls.nonzero(value):
        return TRUE if 1 in allowed else FALSE
    return TRUE if balls.sign(value) in allowed else FALSE


def compare(left: ScalarLike, operator: str, right: ScalarLike) -> Condition:
    """The condition `left operator right`, for an operator of `SIGNS`."""
    return signed(scalar(left) - right, SIGNS[operator])


def _joined(kind: type[AllOf] | type[AnyOf], absorbing: Condition, parts: tuple[Condition, ...]) -> Condition:
    flat = tuple(dict.fromkeys(p for part in parts for p in (part.parts if isinstance(part, kind) else (part,))))
    return absorbing if absorbing in flat else flat[0] if len(flat) == 1 else kind(flat)


def all_of(*parts: Condition) -> Condition:
    return _joined(AllOf, FALSE, parts)


def any_of(*parts: Condition) -> Condition:
    return _joined(AnyOf, TRUE, parts)


def negation(condition: Condition) -> Condition:
    """The opposite condition, where every value in it is defined."""
    if isinstance(condition, Sign):
        return Sign(condition.value, frozenset([-1, 0, 1]) - condition.allowed)
    return (any_of if isinstance(condition, AllOf) else all_of)(*map(negation, condition.parts))


def signs_in(condition: Condition) -> Iterator[Sign]:
    if isinstance(condition, Sign):
        yield condition
    else:
        for part in condition.parts:
            yield from signs_in(part)


def variables_in(condition: Condition) -> frozenset[str]:
    return frozenset().union(*(sign.value.variables for sign in signs_in(condition)))


def map_signs(condition: Condition, change: Callable[[Sign], Condition]) -> Condition:
    """`condition` with each sign condition replaced."""
    if isinstance(condition, Sign):
        return change(condition)
    return (all_of if isinstance(condition, AllOf) else any_of)(*(map_signs(p, change) for p in condition.parts))


def map_values(condition: Condition, change: Callable[[Scalar], Scalar]) -> Condition:
    """`condition` with `change` applied to each value. A value that becomes undefined makes its part false."""

    def changed(sign: Sign) -> Condition:
        try:
            return signed(change(sign.value), sign.allowed)
        except ZeroDivisionError:
            return FALSE

    return map_signs(condition, changed)
