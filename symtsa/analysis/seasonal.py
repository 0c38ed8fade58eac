"""Multiplying a seasonal operator up to a short polynomial in B^s."""

from dataclasses import dataclass
from functools import lru_cache

from symtsa.algebra.numbers.polynomial import UNIT, Polynomial
from symtsa.algebra.sequences.seasons import seasonal_part
from symtsa.algebra.sequences.sequence import raised_roots


@dataclass(frozen=True)
class Lift:
    """p(z) · cofactor(z) = short(z^period). The roots of `short` are the powers of those of p.

    The cofactor has a term for every season, so it is kept as the quotient of the sparse `raised` and `plain`.
    """

    period: int
    short: Polynomial
    raised: Polynomial = UNIT
    plain: Polynomial = UNIT

    @property
    def cofactor(self) -> Polynomial:
        return self.raised // self.plain


@lru_cache(maxsize=256)
def lift(p: Polynomial) -> Lift:
    """The lift of least degree of p = a(z) A(z^s), with p(0) = 1: each 1 - λz in a becomes 1 - λ^s z^s.

    With no seasonal factor, the period is 1.
    """
    if p.period > 1:
        inner = lift(p.deflated(p.period))
        return Lift(
            p.period * inner.period, inner.short, inner.raised.inflated(p.period), inner.plain.inflated(p.period)
        )
    options = ((period, seasonal_part(p, period)) for period, _ in p.terms if period > 2)
    period, seasonal = max(options, key=lambda option: (option[0] - 1) * option[1].degree, default=(1, UNIT))
    if not seasonal.degree:
        return Lift(1, p)
    plain = p // seasonal.inflated(period)
    raised = raised_roots(plain, period)
    return Lift(period, raised * seasonal, raised.inflated(period), plain)
