"""Exact roots: rationals, square roots up to degree two, cosines and sines for binomials, and named roots beyond."""

import cmath
from dataclasses import dataclass
from fractions import Fraction

from symtsa import limits
from symtsa.algebra.numbers import balls
from symtsa.algebra.numbers.elementary import (
    PI,
    I,
    absolute,
    arccos,
    argument,
    is_real,
    maximum,
    named_root,
    plain_rotation,
    power,
    sqrt,
)
from symtsa.algebra.numbers.polynomial import UNIT, Polynomial
from symtsa.algebra.numbers.scalar import ONE, ZERO, Scalar, scalar
from symtsa.algebra.regions.region import Region


@dataclass(frozen=True)
class Root:
    value: Scalar
    multiplicity: int


@dataclass(frozen=True)
class Polar:
    """modulus · e^(± i·angle), with the angle between 0 and pi."""

    modulus: Scalar
    angle: Scalar


def roots(p: Polynomial, region: Region) -> list[Root]:
    """The distinct roots, for generic values of the parameters.

    Numbers come first, by rising modulus, then falling real part, then falling imaginary part. Roots that depend on
    parameters follow, factor by factor, with the positive imaginary part first in a complex pair.
    """
    found = [Root(z, n) for f, n in _factors(p, region) for z in _factor_roots(f, region)]
    numbers = [root for root in found if root.value.is_number]
    with balls.working_precision():
        numbers.sort(key=lambda root: balls.root_order(balls.ball(root.value)))
    return numbers + [root for root in found if not root.value.is_number]


def polar_form(quadratic: Polynomial, region: Region) -> Polar | None:
    """The roots of a real quadratic in polar form, or None unless they are a complex pair throughout `region`."""
    if quadratic.degree != 2 or discriminant_sign(quadratic, region) != -1:
        return None
    modulus = region.simplify(sqrt(quadratic[0] / quadratic[2]))
    return Polar(modulus, arccos(-quadratic[1] / (2 * quadratic[2] * modulus)))


def polar(root: Scalar) -> Polar:
    """The polar form of a number that is not zero, and of its conjugate."""
    angle = argument(root)
    return Polar(absolute(root), -angle if balls.ball(angle).real < 0 else angle)


def decay_rate(p: Polynomial, region: Region) -> Scalar:
    """The largest modulus of a reciprocal root, which is 0 for a constant. It needs p(0) ≠ 0."""

    def rates(factor: Polynomial) -> list[Scalar]:
        if (binomial := _as_binomial(factor)) is not None:
            return [power(region.simplify(absolute(binomial[1])), ONE / binomial[0])]
        if (pair := polar_form(factor.reversed(), region)) is not None:
            return [pair.modulus]
        smallest = _factor_roots(factor, region)[: 2 if factor.degree == 2 else 1]
        return [region.simplify(absolute(1 / z)) for z in smallest]

    found = [rate for factor, _ in _factors(p, region) for rate in rates(factor)]
    return maximum(*found) if found else ZERO


def discriminant(quadratic: Polynomial) -> Scalar:
    return quadratic[1] ** 2 - 4 * quadratic[0] * quadratic[2]


def discriminant_sign(quadratic: Polynomial, region: Region) -> int | None:
    """The sign of the discriminant throughout `region`, if the coefficients are real and it has only one."""
    return region.sign(discriminant(quadratic)) if all(map(is_real, quadratic)) else None


def discriminant_root(quadratic: Polynomial, region: Region) -> Scalar:
    """A square root of the discriminant, with i taken out when that is known to be negative."""
    if discriminant_sign(quadratic, region) == -1:
        return I * region.simplify(sqrt(-discriminant(quadratic)))
    return region.simplify(sqrt(discriminant(quadratic)))


def factors_on(p: Polynomial, region: Region) -> list[tuple[Polynomial, int]]:
    """`p.factors()`, with a quadratic whose discriminant vanishes on `region` taken as a square."""
    found: dict[Polynomial, int] = {}
    for factor, multiplicity in p.factors():
        if factor.degree == 2 and factor.variables and discriminant_sign(factor, region) == 0:
            factor, multiplicity = Polynomial([1, factor[1] / 2]), 2 * multiplicity
        found[factor] = found.get(factor, 0) + multiplicity
    return list(found.items())


def named_roots(factor: Polynomial) -> list[Scalar]:
    """The roots of a normalised squarefree polynomial by their places, which go by rising modulus."""
    return [named_root(scalar(n), *factor) for n in range(factor.degree)]


def binomial_multiple(factor: Polynomial) -> tuple[int, Scalar] | None:
    """The least s for which a normalised rational `factor` divides some 1 - c·z^s with c > 0, and that c."""
    found = balls.roots(factor.coefficients) if factor.is_rational else []
    if not found or not abs(found[0]).overlaps(abs(found[-1])):
        return None
    turns = (Fraction(cmath.phase(complex(z / abs(z))) / cmath.tau).limit_denominator(limits.ORDER) for z in found)
    period = max(turn.denominator for turn in turns)
    rest = UNIT.shifted(period) % factor
    return (period, 1 / rest[0]) if rest.degree == 0 and rest[0].rational > 0 else None


def _as_binomial(factor: Polynomial) -> tuple[int, Scalar] | None:
    if factor.degree > 2 and len(factor.terms) == 2:
        return factor.degree, -factor[factor.degree]
    return binomial_multiple(factor) if factor.degree > 2 else None


def _factors(p: Polynomial, region: Region) -> list[tuple[Polynomial, int]]:
    """A rational binomial is kept whole: its roots are known, and its factors may have degrees in the hundreds."""
    if len(p.terms) == 2 and p[0] and p.degree > 4 and p.is_rational:
        return [(p.normalised(), 1)]
    return factors_on(p, region)


def _factor_roots(factor: Polynomial, region: Region) -> list[Scalar]:
    if factor.degree == 1:
        return [-factor[0] / factor[1]]
    if factor.degree == 2:
        gap = discriminant_root(factor, region) * (region.sign(factor[2]) or 1 if is_real(factor[2]) else 1)
        return [(side * gap - factor[1]) / (2 * factor[2]) for side in (1, -1)]
    if (binomial := _as_binomial(factor)) is None:
        return named_roots(factor)
    candidates = _binomial_roots(*binomial, region)
    if len(candidates) == factor.degree:
        return candidates
    own = balls.roots(factor.coefficients)
    return [z for z in candidates if any(map(balls.ball(z).overlaps, own))]


def _binomial_roots(period: int, c: Scalar, region: Region) -> list[Scalar]:
    """The roots of 1 - c·z^period: one root of 1/c times the cosines and sines of multiples of pi/period."""
    odd = int(is_real(c) and region.sign(c) == -1)
    modulus = _radical(-1 / c if odd else 1 / c, period)
    found = []
    for n in range(odd, period + 1, 2):
        cosine, sine = plain_rotation(PI * n / period)
        found += [modulus * (cosine + side * I * sine) for side in ((1, -1) if sine else (1,))]
    return found


def _radical(value: Scalar, degree: int) -> Scalar:
    """The principal root, with as low a degree as a rational `value` allows: the 12th root of 64 is sqrt(2)."""
    if value.is_rational:
        for part in range(degree, 1, -1):
            if degree % part == 0 and (smaller := power(value, ONE / part)).is_rational:
                return power(smaller, ONE * part / degree)
    return power(value, ONE / degree)
