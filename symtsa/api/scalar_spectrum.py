"""A scalar model in the frequency domain: its spectrum, and its view as a filter."""

from collections.abc import Callable
from typing import Any

import sympy

from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.numbers.scalar import ZERO
from symtsa.algebra.sequences.form import Form
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.analysis.spectrum import cosine_coefficients, squared_modulus
from symtsa.api.arguments import at_points, or_letter
from symtsa.api.scalar_structure import Structure


class Frequency(Structure):
    """The part of `ScalarModel` that is about frequencies. They are in radians, unless the conventions say cycles.

    A frequency is by default the symbol omega, and a point the symbol z.
    """

    def _at_point(self, z: Any, value: Callable[[Any], Any]) -> Any:
        return at_points(or_letter(z, "z", self.system.parameters), value)

    def _cosines(self, symmetric: Sequence, angle: Any) -> Any:
        return sympy.Add(*(self._convert(c) * sympy.cos(k * angle) for k, c in cosine_coefficients(symmetric).terms))

    def _power(self, p: Polynomial, angle: Any) -> Any:
        """|p(e^-i·angle)|² for p(0) = 1, with one factor for each of the model's own."""
        return sympy.Mul(*(self._cosines(squared_modulus(f), angle) for f in self.steady.invertible_sides.factored(p)))

    def spectrum(self, frequency: Any = None) -> Any:
        """The spectral density σ² |Θ(e^-iω)|² / (2π |Φ(e^-iω)|²), as a real function of cos kω."""
        steady = self.steady
        steady.require_settled(Form.at(self.name, 0), "spectral density")

        def density(angle: Any) -> Any:
            if len(steady.transfer(self.name)) == 1:
                arma = steady.arma(self.name)
                above, below = self._convert(arma.variance) * self._power(arma.ma, angle), arma.ar
            else:
                spectrum = steady.spectrum_of(self.name)
                above, below = self._cosines(spectrum.above, angle), spectrum.left
            return above / self._power(below, angle) * (self._turn / (2 * sympy.pi))

        return self._at_frequency(frequency, density)

    def agf(self, z: Any = None) -> Any:
        """The autocovariance generating function Σ_k γ_k z^k = σ² Θ(z) Θ(1/z) / (Φ(z) Φ(1/z))."""
        self.steady.require_settled(Form.at(self.name, 0), "autocovariance generating function")
        return self._at_point(z, self._agf)

    def _agf(self, z: Any) -> Any:
        steady = self.steady
        if len(steady.transfer(self.name)) == 1:
            arma = steady.arma(self.name)
            shape = Sequence(arma.ma, arma.ar)
            return self._convert(arma.variance) * self._function(shape, z) * self._function(shape, 1 / z)
        spectrum = steady.spectrum_of(self.name)
        below = self._polynomial(spectrum.left, z) * self._polynomial(spectrum.left, 1 / z)
        return sympy.expand_mul(self._polynomial(spectrum.above.numerator, z) * z**spectrum.above.start) / below

    def long_run_variance(self) -> Any:
        """Σ_k γ_k: the limit of n times the variance of the sample mean."""
        return self._convert(self.steady.spectrum(self.name, ZERO))

    @property
    def _filter(self) -> Sequence:
        return self.steady.single_filter(self.name, "transfer function")

    def _function(self, function: Sequence, z: Any) -> Any:
        if not function:
            return sympy.S.Zero
        factored = self.steady.invertible_sides.factored
        above, below = (
            [self._polynomial(f, z) for f in factored(p)] for p in (function.numerator, function.denominator)
        )
        return self._convert(function.numerator[0]) * z**function.start * sympy.Mul(*above) / sympy.Mul(*below)

    def generating_function(self, z: Any = None) -> Any:
        """ψ(z) = Σ ψ_j z^j = Θ(z)/Φ(z), in lowest terms."""
        return self._at_point(z, lambda at: self._function(self._filter, at))

    def transfer_function(self, z: Any = None) -> Any:
        """H(z) = Σ ψ_j z^-j = Θ(1/z)/Φ(1/z), as in signal processing. `generating_function` is the one in z."""
        return self._at_point(z, lambda at: self._function(self._filter, 1 / at))

    def poles(self) -> list[Any]:
        """The poles of H(z) other than 0: the reciprocals of the AR roots, inside the circle for a causal model."""
        return self._roots(self._filter.denominator.reversed().normalised())

    def zeros(self) -> list[Any]:
        """The zeros of H(z) other than 0: the reciprocals of the MA roots."""
        return self._roots(self._filter.numerator.reversed().normalised())

    def gain(self, frequency: Any = None) -> Any:
        """|H(e^iω)|."""
        above, below = self._filter.numerator, self._filter.denominator
        scale = self._convert(above[0] ** 2)
        return self._at_frequency(
            frequency, lambda w: sympy.sqrt(scale * self._power(above, w) / self._power(below, w))
        )

    def phase(self, frequency: Any = None) -> Any:
        """arg H(e^iω), in (-π, π]. A pure delay B has the phase -ω."""
        function = self._filter
        turned = Sequence(function.numerator, start=function.start) * Sequence(function.denominator).mirrored()
        terms = [(n + turned.start, self._convert(c)) for n, c in turned.numerator.terms]

        def part(wave: Any, angle: Any) -> Any:
            return sympy.Add(*(c * wave(-n * angle) for n, c in terms))

        return self._at_frequency(frequency, lambda w: sympy.atan2(part(sympy.sin, w), part(sympy.cos, w)))

    def filter_type(self) -> str:
        """Low-pass, high-pass, band-pass, band-stop, all-pass or mixed, from the exact extrema of the spectrum."""
        return self.steady.filter_kind(self.name)

    def peak_frequency(self) -> Any:
        """The lowest frequency at which the spectrum is largest. With symbols it is a Piecewise of the cases."""
        cases = self.steady.peaks(self.name)
        return sympy.Piecewise(*((self._convert(w) / self._turn, self._condition(when)) for w, when in cases))
