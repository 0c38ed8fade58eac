"""How many roots of a numeric polynomial lie inside, on and outside the unit circle."""

from functools import lru_cache
from math import isqrt
from typing import Any, NamedTuple

from flint import arb, arb_poly, fmpz_poly

from symtsa.algebra.numbers import balls
from symtsa.algebra.numbers.elementary import I, absolute, complex_parts, is_real
from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.errors import UndecidedError

_WORK = 2 * 10**10
"""The most that degree² × precision may be in one Schur–Cohn table."""
_MOST_BITS = 2**18


class RootCount(NamedTuple):
    """Numbers of roots, with multiplicity, by their place against the unit circle."""

    inside: int
    on: int
    outside: int


def real_multiple(p: Polynomial) -> Polynomial:
    """`p` if its coefficients are real, or else p times its conjugate, whose roots have the same moduli."""
    if p.is_rational or all(is_real(c) for _, c in p.terms):
        return p
    if not all(is_real(part) for _, c in p.terms for part in complex_parts(c)):
        raise UndecidedError("the roots cannot be located, because a coefficient may or may not be real")
    return p * p.map(lambda c: c - 2 * I * complex_parts(c)[1])


def squarefree_layers(p: Polynomial) -> list[tuple[Polynomial, int]]:
    """Normalised, coprime factors without repeated roots, with their multiplicities."""
    if not p.is_rational:
        return p.factors()
    return [(Polynomial.from_rational(f).normalised(), int(n)) for f, n in p.rational.factor_squarefree()[1]]


@lru_cache(maxsize=1024)
def count_roots(p: Polynomial) -> RootCount:
    """The exact count for a non-zero polynomial with numeric coefficients.

    Roots on the circle are common to p and its reverse. That common factor g has as many roots inside as g' has
    outside (Cohn's theorem), so only polynomials with no root on the circle go through the Schur–Cohn table.
    """
    if p.variables:
        raise UndecidedError(f"the place of the roots depends on {', '.join(sorted(p.variables))}")
    while p and balls.real_sign(p[p.degree]) == 0:
        p = p.truncated(p.degree)
    if not p:
        raise ValueError("every number is a root of the zero polynomial")
    if zeros := p.valuation:
        inside, on, outside = count_roots(p.shifted(-zeros))
        return RootCount(inside + zeros, on, outside)
    if (period := p.period) != 1:
        return RootCount(*(period * n for n in count_roots(p.deflated(period)))) if period else RootCount(0, 0, 0)
    if p.degree == 1:
        side = balls.sign(absolute(p[0]) - absolute(p[1]))
        return RootCount(int(side < 0), int(side == 0), int(side > 0))
    if (real := real_multiple(p)) is not p:
        return RootCount(*(n // 2 for n in count_roots(real)))
    if not p.is_rational and (quick := _table(p, 128)[0]) is not None:
        return RootCount(quick, 0, p.degree - quick)
    inside = on = 0
    for layer, multiplicity in squarefree_layers(p):
        paired = layer.gcd(layer.reversed())
        pairs = 0 if _is_cyclotomic(paired) else _inside(paired.derivative().reversed())
        inside += multiplicity * (pairs + _inside(layer // paired))
        on += multiplicity * (paired.degree - 2 * pairs)
    return RootCount(inside, on, p.degree - inside - on)


def _is_cyclotomic(p: Polynomial) -> bool:
    """Whether the roots of a squarefree `p` are quickly seen to be roots of unity.

    They are if Graeffe's squaring of the roots reaches a set that it maps onto itself.
    """
    if not p.is_rational or p.rational.denom() != 1 or abs(p.rational.leading_coefficient()) != 1:
        return p.degree == 0
    current = p.rational.numer()
    height = current.height_bits() + 32
    for _ in range(p.degree.bit_length() + 2):
        coefficients = current.coeffs()
        squared = fmpz_poly(coefficients[::2]) ** 2 - (fmpz_poly(coefficients[1::2]) ** 2).left_shift(1)
        if squared.height_bits() > height:
            break
        squared //= squared.gcd(squared.derivative())
        if squared in (current, -current):
            return True
        current = squared
    return False


def _inside(p: Polynomial) -> int:
    """The number of roots inside the circle, for a real polynomial with none on it."""
    if p.is_rational:
        sizes = [abs(c) for c in p.rational.numer().coeffs()]
        if 2 * max(sizes) > sum(sizes):
            return sizes.index(max(sizes))  # Rouché's theorem
    precision, stuck, is_widened = 128, -1, False
    while precision <= _MOST_BITS and p.degree**2 * precision <= _WORK:
        count, steps = _table(p, precision)
        if count is not None:
            return count
        if steps == 0 and not is_widened:
            # A further root outside the circle leaves the count alone, and mostly makes the table regular.
            p, is_widened = p * Polynomial([3, -1]), True
            continue
        if steps == stuck or steps == 0:
            # The table is singular. Circles just inside and just outside give the count once they agree.
            within = _table(p, precision, -1)[0]
            if within is not None and within == _table(p, precision, 1)[0]:
                return within
        # Accuracy is lost at a roughly steady rate, so the steps made say how much precision all of them need.
        precision, stuck = int(precision * min(8, max(2, 1.3 * p.degree / (steps or p.degree)))), steps
    raise UndecidedError("a root is too close to the unit circle for its side to be certified")


def _table(p: Polynomial, precision: int, nudge: int = 0) -> tuple[int | None, int]:
    """The Schur–Cohn count of roots inside, or None if a step cannot be certified; and the steps made.

    `nudge` moves the circle slightly outwards or inwards.
    """
    with balls.working_precision(precision):
        values: list[Any] = [arb(c.rational) if c.is_rational else balls.ball(c, None, precision).real for c in p]
        if nudge:
            radius = 1 + nudge * arb(2) ** -isqrt(precision)
            values = [c * radius**n for n, c in enumerate(values)]
        forward, backward, inside, flipped = arb_poly(values), arb_poly(values[::-1]), 0, False
        for degree in range(p.degree, 0, -1):
            first, last = forward[0], backward[0]
            if abs(last) > abs(first):
                forward, backward, first, last, flipped = backward, forward, last, first, not flipped
            elif not abs(last) < abs(first):
                return None, p.degree - degree
            # Each step keeps the roots inside `forward` and drops one outside; reversal swaps the two sides.
            inside += flipped
            ratio = last / first
            if ratio.is_zero():
                backward = backward.right_shift(1)
            else:
                forward, backward = forward - backward * ratio, (backward - forward * ratio).right_shift(1)
            forward = forward.truncate(degree)
        return inside, p.degree
