"""Conditions at single points: whether they hold there, and simple points to try."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from flint import fmpq

from symtsa.algebra.numbers import balls
from symtsa.algebra.numbers.balls import Point
from symtsa.algebra.numbers.elementary import substitute
from symtsa.algebra.numbers.scalar import Scalar
from symtsa.algebra.regions.conditions import AllOf, Condition, Sign
from symtsa.errors import SymtsaError, UndecidedError

NONZERO = frozenset([-1, 1])

FRACTIONS = tuple(
    map(fmpq, ["1/2", "1/3", "-1/4", "1/5", "2/3", "-2/5", "3/4", "-1/3", "3/5", "-1/2", "1/4", "-2/3", "-4/5"])
)
"""Generic values inside the unit interval, the most readable first."""
LARGER = tuple(map(fmpq, ["2", "3", "-3/2", "5/2", "-2", "4", "-3", "3/2", "5", "-5/2", "-4"]))


def holds(condition: Condition, point: Point) -> bool:
    """Whether `condition` holds at `point`, exactly.

    An undefined value makes its part false. A value that is not real is unequal to zero, and neither above nor below.
    Raises UndecidedError for a transcendental value that cannot be told from zero.
    """
    if isinstance(condition, Sign):
        try:
            found = sign_at(condition.value, point)
        except ZeroDivisionError:
            return False
        return condition.allowed >= NONZERO if found is None else found in condition.allowed
    decisive, doubt = not isinstance(condition, AllOf), None
    for part in condition.parts:
        try:
            if holds(part, point) == decisive:
                return decisive
        except UndecidedError as error:
            doubt = error
    if doubt:
        raise doubt
    return not decisive


def certainly_holds(condition: Condition, point: Point) -> bool:
    """`holds`, with False where that cannot be told."""
    try:
        return holds(condition, point)
    except SymtsaError:
        return False


def sign_at(value: Scalar, point: Point) -> int | None:
    """The sign of `value` at `point`, or None if it is not real. Raises ZeroDivisionError where it is undefined."""
    if value.field is not None and all(g.arguments is None for g in value.field.generators):
        coordinates = [point.get(g.name) for g in value.field.generators]
        rationals = [c.rational for c in coordinates if c is not None and c.is_rational]
        if len(rationals) == len(coordinates):
            above, below = value.polynomials(value.field)
            return balls.sign(Scalar(above(*rationals) / below(*rationals)))
    if _has_sequence(value):
        raise UndecidedError("a condition on a whole sequence of coefficients cannot be tested at one point")
    if not value.is_polynomial and sign_at(value.denominator, point) == 0:
        raise ZeroDivisionError("a denominator is zero")
    return balls.real_sign(substitute(value, point))


def _has_sequence(value: Scalar) -> bool:
    return any(g.arguments and (g.name == "at" or any(map(_has_sequence, g.arguments))) for g in value.generators)


@lru_cache(maxsize=4096)
def _generic_value(position: int, attempt: int) -> Scalar:
    turn, kind = divmod(attempt, 8)
    # Strides that differ by position keep two variables from always taking neighbouring entries.
    index = position + attempt * (1 + position % 3) + turn
    small = FRACTIONS[index % len(FRACTIONS)] / (1 + position // len(FRACTIONS) * 6)
    large = LARGER[index % len(LARGER)]
    if attempt == 1:
        return Scalar(-FRACTIONS[(position + 1) % len(FRACTIONS)])
    if kind == 2:
        return Scalar(LARGER[(position + 4 * turn) % len(LARGER)])
    if kind == 3:
        return Scalar(abs(small) / (1, 10, 100, 10**4)[turn % 4])
    if kind == 4:
        return Scalar(small / (10, 4, 1000, 30)[turn % 4])
    if kind == 5:
        return Scalar(large if (position + turn) % 2 else small)
    if kind == 7:
        return Scalar(large * (10, -10, 1000, -1000)[turn % 4])
    return Scalar(small)


def generic_points(positions: Sequence[tuple[str, int]], attempts: range) -> Iterator[dict[str, Scalar]]:
    """One rational point for each attempt: simple ones first, then both signs at shrinking and growing scales.

    Each variable comes with its position among all those in play, which keeps their values apart.
    """
    for attempt in attempts:
        yield {name: _generic_value(position, attempt) for name, position in positions}
