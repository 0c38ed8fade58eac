"""The real line, cut at the roots of rational polynomials."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from flint import fmpq, fmpq_poly

from symtsa.algebra.numbers import balls
from symtsa.algebra.numbers.elementary import named_root, sqrt
from symtsa.algebra.numbers.scalar import Scalar, scalar
from symtsa.algebra.regions.points import FRACTIONS, LARGER
from symtsa.errors import UndecidedError


@dataclass(frozen=True)
class RealRoot:
    """A root of the irreducible `minimal`, an `fmpq_poly`, between the rationals `low` and `high`."""

    minimal: Any
    position: int
    low: Any
    high: Any

    @property
    def value(self) -> Scalar:
        """The root: a rational, a square-root expression or a named root."""
        coefficients = [scalar(c) for c in self.minimal.coeffs()]
        if len(coefficients) == 2:
            return Scalar(self.low)
        if len(coefficients) > 3:
            return named_root(scalar(self.position), *coefficients)
        c, b, a = coefficients
        centre = -b / (2 * a)
        return centre + (1 if self.low > centre.rational else -1) * sqrt(centre**2 - c / a)


def _exact(number: Any) -> Any:
    mantissa, exponent = number.man_exp()
    return mantissa * fmpq(2) ** int(exponent)


def _isolated(minimal: Any, precision: int) -> list[RealRoot]:
    if minimal.degree() == 1:
        root = -minimal[0] / minimal[1]
        return [RealRoot(minimal, 0, root, root)]
    found = balls.roots(tuple(scalar(c) for c in minimal.coeffs()), precision)
    ends = [(n, _exact(z.real.mid()), _exact(z.real.rad())) for n, z in enumerate(found) if z.imag.is_zero()]
    return [RealRoot(minimal, n, middle - radius, middle + radius) for n, middle, radius in ends]


def real_roots(polynomials: Iterable[Any]) -> list[RealRoot]:
    """The distinct real roots of some non-zero `fmpq_poly`, ascending, in disjoint intervals."""
    factors = (f for p in polynomials for f in ([p] if p.degree() == 1 else (f for f, _ in p.factor()[1])))
    primitive = (fmpq_poly((f / f.leading_coefficient()).numer()) for f in factors)
    distinct = {tuple(f.coeffs()): f for f in primitive}
    for precision in balls.PRECISIONS:
        roots = sorted((root for f in distinct.values() for root in _isolated(f, precision)), key=lambda r: r.low)
        if all(left.high < right.low for left, right in pairwise(roots)):
            return roots
    raise UndecidedError("two boundaries of the region are too close to tell apart")


def _simplest(low: Any, high: Any) -> Any:
    """The rational of least denominator strictly between `low` and `high`, where None is infinite."""
    if high is not None and high <= 0:
        return -_simplest(-high, None if low is None else -low)
    if low is None or low < 0:
        return fmpq(0)
    quotients = []
    while high is not None and low.floor() + 1 >= high:
        quotients.append(whole := low.floor())
        low, high = 1 / (high - whole), None if low == whole else 1 / (low - whole)
    result = fmpq(low.floor() + 1)
    for whole in reversed(quotients):
        result = whole + 1 / result
    return result


def between(low: Any, high: Any, taken: Iterable[Any] = ()) -> Any:
    """A simple rational strictly between `low` and `high`, where None is infinite, and not 0, ±1 or `taken`."""
    avoided = [0, 1, -1, *taken]
    for value in FRACTIONS + LARGER:
        if (low is None or low < value) and (high is None or value < high) and value not in avoided:
            return value
    while (value := _simplest(low, high)) in avoided:
        low = value
    return value


def gaps(roots: list[RealRoot], taken: Iterable[Any] = ()) -> list[Any]:
    """One rational in each open interval that `roots` leave, the simplest first."""
    lows, highs, avoided = [None, *(r.high for r in roots)], [*(r.low for r in roots), None], list(taken)
    values = (between(low, high, avoided) for low, high in zip(lows, highs, strict=True))
    return sorted(values, key=lambda value: (abs(value.p) + value.q, value < 0))
