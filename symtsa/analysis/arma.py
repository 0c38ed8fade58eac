"""The single-noise ARMA form of a process, its causal and invertible twins, and spectral factorisation."""

from dataclasses import dataclass, replace

from symtsa.algebra.numbers.elementary import absolute, sqrt
from symtsa.algebra.numbers.polynomial import UNIT, Polynomial
from symtsa.algebra.numbers.scalar import ZERO, Scalar, common_denominator
from symtsa.algebra.regions.location import count_roots
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.analysis.sides import Sides
from symtsa.analysis.spectrum import Spectrum
from symtsa.errors import DoesNotExistError, UndecidedError


@dataclass(frozen=True)
class Arma:
    """ar(B) y_t = ma(B) u_{t+lead}, with coprime polynomials that are 1 at 0, and Var u_t = `variance`."""

    ar: Polynomial
    ma: Polynomial
    variance: Scalar
    lead: int = 0

    @staticmethod
    def of(transfer: Sequence, variance: Scalar) -> "Arma":
        """The form of transfer(B) e_t, for a reduced filter. Its first weight goes into the variance."""
        if not transfer:
            return Arma(UNIT, UNIT, ZERO)
        first = transfer.numerator[0]
        return Arma(transfer.denominator, transfer.numerator.normalised(), variance * first**2, -transfer.start)

    @property
    def transfer(self) -> Sequence:
        return Sequence(self.ma, self.ar, -self.lead)


def causal_twin(arma: Arma, sides: Sides) -> Arma:
    """The form with the same spectrum, no lead, and no AR root inside the unit circle."""
    ar, gain = sides.flip(arma.ar)
    return replace(arma, lead=0) if ar == arma.ar else Arma.of(Sequence(arma.ma, ar).reduced(), arma.variance / gain)


def invertible_twin(arma: Arma, sides: Sides) -> Arma:
    """The form with the same spectrum, no lead, and no MA root inside the unit circle."""
    ma, gain = sides.flip(arma.ma)
    return replace(arma, lead=0) if ma == arma.ma else Arma.of(Sequence(ma, arma.ar).reduced(), arma.variance * gain)


def from_spectrum(spectrum: Spectrum, sides: Sides) -> Arma:
    """The ARMA form of one series, with no MA root inside the circle: for a sum of processes, their common form."""
    if not spectrum.above:
        return Arma(UNIT, UNIT, ZERO)
    ma, variance = spectral_factor(spectrum.above, sides)
    return Arma.of(Sequence(ma, spectrum.left).reduced(), variance)


def spectral_factor(autocovariances: Sequence, sides: Sides) -> tuple[Polynomial, Scalar]:
    """Θ with Θ(0) = 1 and no root inside the circle, and v, with Σ γ_k z^k = v Θ(z) Θ(1/z).

    The left side factors into pairs f(z) f(1/z), and factors that are their own reverse. Square roots split those
    up to degree four. Raises UndecidedError beyond that, and DoesNotExistError if the spectrum changes sign.
    """
    whole = autocovariances.numerator
    period, ma, paired = whole.period or 1, UNIT, set()
    for factor, multiplicity in whole.deflated(period).factors():
        mirror = factor.reversed().normalised()
        if factor != mirror:
            ma *= UNIT if factor in paired else _outer(factor, mirror, period, sides) ** multiplicity
            paired.add(mirror)
        elif factor.variables or not (on := count_roots(factor).on):
            ma *= _split(factor, sides).inflated(period) ** multiplicity
        elif multiplicity % 2:
            raise DoesNotExistError("no process has these autocovariances: their spectrum would be negative somewhere")
        elif on < factor.degree:
            raise _no_radicals(factor)
        else:
            ma *= factor.inflated(period) ** (multiplicity // 2)
    return ma, whole[0] / ma[ma.degree]


def _outer(factor: Polynomial, mirror: Polynomial, period: int, sides: Sides) -> Polynomial:
    try:
        return sides.flip(factor.inflated(period))[0]
    except UndecidedError:
        return sides.flip(mirror.inflated(period))[0]


def _split(factor: Polynomial, sides: Sides) -> Polynomial:
    """The outer half of a polynomial of degree two or four that is its own reverse and has no root on the circle.

    For degree four, w = (v + γ_2)²/v solves w² - (γ_0 + 2γ_2) w + γ_1² = 0, and v is the larger root of
    v² - (w - 2γ_2) v + γ_2² = 0.
    """
    if factor.degree not in (2, 4):
        raise _no_radicals(factor)
    region, middle = sides.region_for(factor), factor.degree // 2
    factor = factor * common_denominator(factor)
    centre = factor[middle]
    factor = factor * (region.sign(centre) or region.simplify(absolute(centre)) / centre)
    zero, one, two = factor[middle], factor[middle + 1], factor[middle + 2]
    gap = region.simplify(sqrt((zero + 2 * two) ** 2 - 4 * one**2))
    if not two:
        return Polynomial([1, (zero - gap) / (2 * one)])
    w = (zero + 2 * two + gap) / 2
    last = (w - 2 * two - region.simplify(sqrt(w * (w - 4 * two)))) / (2 * two)
    return Polynomial([1, last / (1 + last) * one / two, last])


def _no_radicals(factor: Polynomial) -> UndecidedError:
    return UndecidedError(
        f"the moving-average part needs a spectral factor of order {factor.degree // 2}, which square roots do not "
        "give; the autocovariances and the spectrum are still exact"
    )
