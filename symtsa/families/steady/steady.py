"""The process of a constant-coefficient system with noises that has always run."""

from functools import cached_property

from symtsa import limits
from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.numbers.scalar import ONE, ZERO, Scalar, variable
from symtsa.algebra.regions.conditions import Condition
from symtsa.algebra.regions.location import step_down
from symtsa.algebra.sequences.form import Form
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.algebra.sequences.two_sided import TwoSided
from symtsa.analysis.covariance import Covariances, covariances
from symtsa.analysis.frequency import Shape
from symtsa.analysis.naming import Orders, fits, orders_of
from symtsa.analysis.partial import Schur, levinson
from symtsa.analysis.sampling import bartlett, bartlett_diagonal, variance_of_sums
from symtsa.errors import DoesNotExistError, UndecidedError
from symtsa.families.memory import remembered
from symtsa.families.steady.observations import Place, determined
from symtsa.families.steady.prediction import Prediction

_PREDICTOR_LENGTH = 2_000


class Steady(Prediction):
    """One or several series and noises. `system.given` are observations, and `name` is a series, the first by default.

    Each symbolic AR factor whose side the stated conditions leave open is taken as causal: see `Sides`.
    """

    @cached_property
    def _known(self) -> dict[Place, Form]:
        return determined(self.system, self.clock)

    def observed(self, form: Form) -> Form:
        parts = [form]
        for name, operator in form.filters.items():
            weights = operator if operator.is_finite else self._expansion(operator)
            for (other, time), value in self._known.items():
                if other == name and (weight := weights[-time]):
                    parts += [Form.at(name, time) * -weight, value * weight]
        return Form.sum(parts)

    def _expansion(self, operator: Sequence) -> TwoSided:
        if self.invertible_sides.is_outside_or_on(operator.denominator):
            return TwoSided.one_sided(operator)
        return self.invertible_sides.expand(operator)

    def single_filter(self, name: str | None, what: str) -> Sequence:
        """The filter of a series on its one noise. `what` names the quantity that needs it."""
        filters = list(self.transfer(name).values())
        if len(filters) > 1:
            raise DoesNotExistError(
                f"{self.named(name)} is driven by several noises, so it has no {what} of its own; ask for those of "
                "its Wold form, wold()"
            )
        return filters[0] if filters else Sequence(Polynomial())

    @remembered
    def psi(self, name: str | None = None) -> TwoSided:
        """The ψ_j of y_t = Σ ψ_j e_{t-j}. With unit roots they are one-sided, and do not die out."""
        transfer = self.single_filter(name, "ψ weights")
        if self.is_settled(self.named(name)):
            return self.sides.expand(transfer)
        if not self.sides.is_outside_or_on(transfer.denominator):
            raise DoesNotExistError(
                "there are no ψ weights, because AR roots lie both on and inside the unit circle; ask for those of "
                "the differenced series or of the Wold form, wold()"
            )
        return TwoSided.one_sided(transfer)

    @remembered
    def pi(self, name: str | None = None) -> Sequence:
        """The π_j of e_t = Σ π_j y_{t-j}."""
        transfer = self.single_filter(name, "π weights")
        if not transfer or transfer.start > 0 or not self.invertible_sides.is_outside(transfer.numerator.normalised()):
            raise DoesNotExistError(
                "there are no π weights, because the model is not invertible: the past of the series does not give "
                "the noise as a convergent sum; if no MA root is on the unit circle, ask for those of wold()"
            )
        return transfer.inverse()

    def correlations(self, name: str | None = None) -> Covariances:
        """The autocorrelations, one lag at a time."""
        if not self.spectrum_of(name).above:
            raise DoesNotExistError(f"{self.named(name)} has variance zero, so it has no autocorrelations")
        return self.covariances(name).normalised

    def acvf(self, name: str | None = None) -> TwoSided:
        return self.covariances(name).sequence

    def acf(self, name: str | None = None) -> TwoSided:
        return self.correlations(name).sequence

    @remembered
    def autoregression(self, name: str | None = None) -> Polynomial | None:
        """The causal Φ of a stationary pure autoregression. Any other series has None."""
        self.require_settled(Form.at(self.named(name), 0), "partial autocorrelation")
        spectrum = self.spectrum_of(name)
        return self.sides.flip(spectrum.left)[0] if spectrum.above.numerator.degree == 0 else None

    @remembered
    def _reflections(self, ar: Polynomial) -> list[Scalar]:
        return step_down(ar)

    @remembered
    def _schur(self, name: str) -> Schur:
        return Schur(self.acf(name).ahead)

    def pacf(self, name: str | None, lag: int) -> Scalar:
        """φ_kk at k = |lag|, which is 1 at lag 0."""
        if (ar := self.autoregression(name)) is None:
            return self._schur(self.named(name))[lag]
        if not (lag := abs(lag)) or lag >= ar.degree:
            return ONE if not lag else -ar[lag] if lag == ar.degree else ZERO
        return self._reflections(ar)[lag - 1]

    @remembered
    def predictor(self, name: str | None, length: int, horizon: int = 1) -> tuple[list[Scalar], Scalar]:
        """The weights on y_n, …, y_1 (less their means) that best predict y_{n+horizon}, and the mean square error."""
        limits.require(length, _PREDICTOR_LENGTH, "the number of values that a predictor uses")
        weights, error = levinson(self.correlations(name).__getitem__, length, horizon)
        return weights, error * self.covariances(name)[0]

    def spectrum(self, name: str | None, angle: Scalar) -> Scalar:
        """Σ_k γ_k e^(-ik·angle), with no factor 2π."""
        self.require_settled(Form.at(self.named(name), 0), "spectral density")
        return self.spectrum_of(name)(angle)

    @remembered
    def autocovariance_function(self, name: str | None = None) -> Sequence:
        """Σ_k γ_k z^k, as a rational function."""
        self.require_settled(Form.at(self.named(name), 0), "autocovariance generating function")
        return self.spectrum_of(name).function()

    @remembered
    def sample_mean_variance(self, name: str | None = None) -> Sequence:
        """Term n is n² times the variance of the mean of n values."""
        return variance_of_sums(self.acvf(name).ahead)

    @remembered
    def _products(self, name: str) -> Covariances:
        return covariances(self.spectrum_of(name).squared(), self.sides, self.yule_walker)

    def correlation_products(self, name: str | None, lag: int) -> Scalar:
        """λ_m = Σ_k ρ_k ρ_{k+m} at m = `lag`."""
        return self._products(self.named(name))[lag] / self.covariances(name)[0] ** 2

    def bartlett_variances(self, name: str | None = None) -> Sequence:
        """Term i is c_ii."""
        rho = self.acf(name).ahead
        return bartlett_diagonal(rho, self._products(self.named(name)).sequence.ahead * self.covariances(name)[0] ** -2)

    def bartlett(self, name: str | None, i: int, j: int) -> Scalar:
        """c_ij, the limit of n Cov(r_i, r_j)."""
        self.correlations(name)
        return bartlett(self.covariances(name), self._products(self.named(name)), i, j)

    def dependence(self, name: str | None = None) -> int | None:
        """The least q beyond which every autocovariance is zero, or None if there is none."""
        function = self.spectrum_of(name).function()
        return -function.start if function.is_finite else None

    @remembered
    def _operators(self, name: str | None) -> tuple[Polynomial, Polynomial]:
        """The reduced operators. Where Θ is out of reach, a polynomial of its degree and period stands for it."""
        try:
            return self.arma(name).ar, self.arma(name).ma
        except UndecidedError:
            spectrum = self.spectrum_of(name)
            above, shared = spectrum.above.numerator, spectrum.above.numerator.gcd(spectrum.left)
            if shared.degree:
                raise
            lags = range(above.period, 1 - spectrum.above.start, above.period or 1)
            return spectrum.left, Polynomial.sparse({0: ONE} | {lag: variable(f"#{lag}") for lag in lags})

    @remembered
    def orders(self, name: str | None = None) -> Orders:
        """The orders after common factors are cancelled."""
        return orders_of(*self._operators(name))

    def fits_orders(self, name: str | None, orders: Orders) -> bool:
        """Whether the series, after cancelling, is a model of these orders: see `naming.fits`."""
        return fits(*self._operators(name), orders)

    @remembered
    def _shape(self, name: str | None) -> Shape:
        return Shape(self.spectrum_of(name), self.region)

    def filter_kind(self, name: str | None = None) -> str:
        """One of low-pass, high-pass, band-pass, band-stop, all-pass and mixed."""
        return self._shape(name).kind()

    @remembered
    def peaks(self, name: str | None = None) -> list[tuple[Scalar, Condition]]:
        """The frequency in [0, π] at which the spectrum is largest, by cases. The first that holds applies."""
        return self._shape(name).peaks()

    def peak_frequency(self, name: str | None = None) -> Scalar:
        """The peak. If the parameters leave it open, this is the inner one, under the first condition of `peaks`."""
        (frequency, _), *others = self.peaks(name)
        if others and frequency.is_number:
            raise UndecidedError("the peak frequency depends on the parameters; state a condition, or give values")
        return frequency
