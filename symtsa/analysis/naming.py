"""The name of a model: its differences, its period and its orders."""

from typing import NamedTuple

from symtsa.algebra.numbers.polynomial import UNIT, Polynomial, difference
from symtsa.algebra.regions.location import count_roots
from symtsa.algebra.sequences.seasons import seasonal_part

_SHORTEST_SEASON = 4
"""Without a seasonal difference, a gap at a shorter lag reads as a plain model with some zero coefficients."""


class Orders(NamedTuple):
    """ARIMA(p, d, q) × (P, D, Q)_s. A model with no seasonal part has s = 0."""

    p: int
    d: int
    q: int
    P: int = 0
    D: int = 0
    Q: int = 0
    s: int = 0

    @property
    def is_seasonal(self) -> bool:
        return bool(self.P or self.D or self.Q)

    def expanded(self) -> "Orders":
        """The plain orders, with every seasonal factor multiplied out."""
        return Orders(self.p + self.s * (self.P + self.D), self.d, self.q + self.s * self.Q)

    def __str__(self) -> str:
        p, d, q, seasonal_p, seasonal_d, seasonal_q, s = self
        if self.is_seasonal:
            return f"ARIMA({p},{d},{q})x({seasonal_p},{seasonal_d},{seasonal_q})_{s}"
        return (
            f"ARIMA({p},{d},{q})" if d else f"ARMA({p},{q})" if bool(p) == bool(q) else f"AR({p})" if p else f"MA({q})"
        )


def without_differences(p: Polynomial, period: int = 1) -> tuple[Polynomial, int]:
    """r and the largest d with p = (1 - z^period)^d · r."""
    count, factor = 0, difference(period)
    while p.degree >= period and not (division := divmod(p, factor))[1]:
        p, count = division[0], count + 1
    return p, count


def orders_of(ar: Polynomial, ma: Polynomial) -> Orders:
    """The orders of coprime operators, with the period that leaves the fewest coefficients."""
    periods = sorted({n for p in (ar, ma) for n, _ in p.terms if n > 1}, reverse=True)
    options = [_with_period(ar, ma, period) for period in (0, *periods)]
    usable = (o for o in options if not o.s or o.D or (o.is_seasonal and o.s >= _SHORTEST_SEASON))
    return min(usable, key=lambda o: o.p + o.q + o.P + o.Q)


def _with_period(ar: Polynomial, ma: Polynomial, period: int) -> Orders:
    if not period:
        ar, d = without_differences(ar)
        return Orders(ar.degree, d, ma.degree)
    slow, seasonal_d = without_differences(whole := seasonal_part(ar, period))
    plain, d = without_differences(ar // whole.inflated(period))
    seasonal_q = seasonal_part(ma, period).degree
    return Orders(plain.degree, d, ma.degree - period * seasonal_q, slow.degree, seasonal_d, seasonal_q, period)


def fits(ar: Polynomial, ma: Polynomial, claimed: Orders) -> bool:
    """Whether coprime operators factor with exactly the `claimed` orders, leaving no unit root in the AR part.

    A seasonal model also fits its `expanded` orders.
    """
    claimed = claimed if claimed.is_seasonal else Orders(*claimed[:3])
    if claimed in ((own := orders_of(ar, ma)), own.expanded()):
        return True
    plain, s = claimed.expanded(), claimed.s
    if min(claimed) < 0 or (claimed.is_seasonal and not s) or (plain.p + plain.d, plain.q) != (ar.degree, ma.degree):
        return False
    rest, left = divmod(ar, difference() ** claimed.d * (difference(s) ** claimed.D if claimed.D else UNIT))
    if left or any(not f.variables and count_roots(f).on for f, _ in rest.gcd(rest.reversed()).factors()):
        return False
    return _has_seasonal_factor(rest, claimed.P, s) and _has_seasonal_factor(ma, claimed.Q, s)


def _has_seasonal_factor(p: Polynomial, degree: int, period: int) -> bool:
    degrees = {0}
    for factor, multiplicity in seasonal_part(p, period).factors() if degree else []:
        degrees = {known + n * factor.degree for known in degrees for n in range(multiplicity + 1)}
    return degree in degrees
