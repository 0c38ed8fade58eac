"""The public face of a vector model."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import sympy

from symtsa.algebra.numbers.matrix import Matrix
from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.numbers.scalar import Scalar
from symtsa.algebra.sequences.form import Form
from symtsa.analysis import varma
from symtsa.analysis.spectrum import cosine_coefficients, squared_modulus
from symtsa.api.arguments import is_infinite, three_ways, whole
from symtsa.api.model import Model
from symtsa.api.paths import Paths
from symtsa.errors import DoesNotExistError, InputError, UndecidedError
from symtsa.families.equations import Equations
from symtsa.families.steady.vector import VectorProcess
from symtsa.families.stepwise.evolution import Modes


@dataclass(frozen=True)
class Component:
    """The ARMA form of one series: ar(B) y_t = ma(B) u_t, where u_t has this `variance`, apart from the mean.

    `ma` and `variance` are None where they are not exact in radicals. The autocovariances of ar(B) y_t, from lag 0
    to the last that is not zero, then stand for them.
    """

    ar: Any
    ma: Any
    variance: Any
    ma_autocovariances: tuple[Any, ...]


class VectorModel(Model):
    """A VAR or VARMA model. Results are SymPy matrices whose rows follow `names`, with Γ(h) = Cov(y_t, y_{t-h}).

    One series is chosen by its name, or by its position from 0.
    """

    @cached_property
    def _vector(self) -> VectorProcess:
        assert isinstance(self.process, VectorProcess)
        return self.process

    @cached_property
    def _paths(self) -> Paths:
        return Paths(self.system, self.process.region, self.symbols)

    @cached_property
    def _stated(self) -> Paths:
        return Paths(self.system, self.system.region, self.symbols)

    def _matrix(self, matrix: Matrix) -> Any:
        return sympy.Matrix([list(map(self._convert, row)) for row in matrix.rows])

    def _name(self, series: int | str) -> str:
        if isinstance(series, str):
            return self._stated.named(series)
        if whole(series, "the position of a series", 0) >= len(self.names):
            raise InputError(f"the series are counted from 0 to {len(self.names) - 1}")
        return self.names[series]

    def _matrices(self, index: Any, term: Callable[[int], Matrix], formula: Callable[[Any], Any]) -> Any:
        return three_ways(index, lambda n: self._matrix(term(n)), formula)

    @property
    def names(self) -> tuple[str, ...]:
        return self.system.own_series

    @property
    def coefficients(self) -> list[Any]:
        """A_1, …, A_p."""
        return list(map(self._matrix, self._vector.coefficients))

    @property
    def sigma(self) -> Any:
        """The covariance of the noises."""
        return self._matrix(self.system.covariance)

    def companion(self) -> Any:
        """The coefficient of the VAR(1) in (y_t, …, y_{t-p+1})."""
        return self._matrix(self._vector.companion)

    def determinant(self, z: Any = None) -> Any:
        """det(I - A_1 z - … - A_p z^p)."""
        return self._stated.polynomial(self._vector.determinant, z, "z")

    def roots(self) -> list[Any]:
        """The roots of `determinant`, each as often as its multiplicity."""
        return self._stated.roots(self._vector.determinant)

    def eigenvalues(self) -> list[Any]:
        """Those of the companion matrix, each as often as its multiplicity."""
        zeros = [sympy.S.Zero] * self._vector.characteristic.valuation
        return zeros + self._stated.roots(self._vector.determinant.reversed())

    @property
    def is_stable(self) -> Any:
        """Whether every eigenvalue lies inside the unit circle."""
        return self._property(self._holds("stable"))

    def mean(self) -> Any:
        return self._matrix(self._vector.mean_vector())

    def variance(self) -> Any:
        """Γ(0)."""
        return self.acvf(0)

    def _acvf(self, lag: Any) -> Any:
        rows = ([self._vector.covariances(a, b).sequence for b in self.names] for a in self.names)
        return sympy.Matrix([[self._formula(entry, lag) for entry in row] for row in rows])

    def acvf(self, lag: Any) -> Any:
        """Γ(h) = Cov(y_t, y_{t-h}), so that Γ(-h) is its transpose."""
        return self._matrices(lag, self._vector.gamma, self._acvf)

    def acf(self, lag: Any) -> Any:
        """The correlation matrix R(h)."""

        def formula(h: Any) -> Any:
            ones = Matrix.of([[1] * len(self.names)] * len(self.names))
            scales = varma.correlation(ones, self._vector.gamma(0), self.process.region)
            return self._acvf(h).multiply_elementwise(self._matrix(scales))

        return self._matrices(lag, self._vector.correlation, formula)

    def _psi(self, lag: Any) -> Any:
        return sympy.Matrix([[self._formula(entry, lag) for entry in row] for row in self._vector.psi_sequences])

    def psi(self, lag: Any) -> Any:
        """Ψ_j: the response of each series (row) to a unit of each noise (column), with the equations run forward."""
        return self._matrices(lag, self._vector.psi_matrix, self._psi)

    def irf(self, lag: Any) -> Any:
        """The orthogonalised impulse response Ψ_j P, where P is the lower triangular Cholesky factor of Σ."""
        return self._matrices(lag, self._vector.response, lambda j: self._psi(j) * self._matrix(self._vector.cholesky))

    def yule_walker(self) -> list[Any]:
        """The equations Γ(h) = Σ A_i Γ(h - i) + Σ_j M_j Σ Ψ_{j-h}' that fix Γ(0), Γ(1), …, in matrix symbols."""
        process, size = self._vector, len(self.names)
        ma = process.ma_coefficients

        def gamma(lag: int) -> Any:
            return sympy.MatrixSymbol(f"Gamma_{lag}", size, size) if lag >= 0 else gamma(-lag).T

        def equation(h: int) -> Any:
            terms = [sympy.ImmutableMatrix(a) * gamma(h - i) for i, a in enumerate(self.coefficients, 1)]
            shocks = [m @ self.system.covariance @ process.psi_matrix(j).transposed() for j, m in enumerate(ma[h:])]
            terms += [sympy.ImmutableMatrix(self._matrix(sum(shocks[1:], shocks[0])))] if shocks else []
            return sympy.Eq(gamma(h), sympy.MatAdd(*terms), evaluate=False)

        if not process.sides.is_outside(process.determinant):
            raise DoesNotExistError("the Yule–Walker equations hold only for a stable model; ask for acvf")
        return list(map(equation, range(max(len(process.coefficients) + 1, len(ma)))))

    def spectrum(self, frequency: Any = None) -> Any:
        """The spectral density matrix Σ_h Γ(h) e^(-ihω) / 2π. Under the convention `cycles`, ω = 2πf and no 2π."""
        if self._vector.sides.touches_circle(self._vector.determinant):
            raise DoesNotExistError(
                "there is no spectral density, because an AR root lies on the unit circle; "
                "ask for psi, forecast or cointegrating_vectors"
            )
        return self._at_frequency(frequency, self._density)

    def _density(self, angle: Any) -> Any:
        process, scale = self._vector, 2 * sympy.pi / self._turn
        reach = process.moving_average.reach

        def wave(weights: list[Scalar], function: Any) -> Any:
            return sympy.Add(*(self._convert(c) * function(k * angle) for k, c in enumerate(weights)))

        def entry(p: Polynomial) -> Any:
            pairs = [(p[reach + k], p[reach - k]) for k in range(reach + 1)]
            even = [p[reach], *(a + b for a, b in pairs[1:])]
            return wave(even, sympy.cos) + sympy.I * wave([b - a for a, b in pairs], sympy.sin)

        below = scale * wave(list(cosine_coefficients(squared_modulus(process.determinant))), sympy.cos)
        return sympy.Matrix([[entry(p) / below for p in row] for row in process.moving_average.spectrum])

    def forecast(self, horizon: Any = 1) -> Any:
        """The forecast from the last observation, or else in terms of the series and the noises up to time t."""
        self._vector.require_innovations()
        system, time = self.system, self.system.letters.time
        origin = max((given.time for given in system.given), default=0)
        process = self._vector if system.given else VectorProcess(replace(system, origin=time))
        now = self._convert(process.clock(0))

        def form(name: str) -> Callable[[int], Form]:
            return lambda h: process.observed(process.forecast_forward(Form.at(name, origin + h), origin))

        def formula(h: Any) -> Any:
            equations = Equations(system)
            modes = Modes(process.determinant * equations.annihilator, 1, equations.memory + 1)
            return sympy.Matrix([self._paths.forms(form(name), modes, h, now) for name in self.names])

        def term(h: int) -> Any:
            return sympy.Matrix([self._stated.form(form(name)(h), now) for name in self.names])

        return three_ways(horizon, term, formula, "the horizon", 1)

    def _accumulated(self, term: Callable[[int], Matrix], horizon: Any) -> Any:
        """The closed form of a matrix of sums of products of two weights."""
        modes = Modes(self._vector.determinant, 1, Equations(self.system).memory + 2).sums_of_products()
        term = cache(term)

        def entry(i: int, j: int) -> Any:
            return self._paths.sequence(modes.through(lambda h: term(h)[int(i), int(j)]), 1, horizon)

        return sympy.Matrix(*term(1).shape, entry)

    def forecast_variance(self, horizon: Any = 1) -> Any:
        """The covariance matrix of the forecast error. At `sympy.oo` it is the limit Γ(0)."""
        if is_infinite(horizon):
            return self.variance()
        term = self._vector.error_covariance
        return self._matrices(horizon, term, lambda h: self._accumulated(term, h))

    def fevd(self, horizon: Any) -> Any:
        """The share of each orthogonalised shock (column) in the forecast error variance of each series (row)."""

        def formula(h: Any) -> Any:
            parts = self._accumulated(self._vector.variance_parts, h)
            return sympy.Matrix([[part / sympy.Add(*row) for part in row] for row in parts.tolist()])

        return self._matrices(horizon, self._vector.decomposition, formula)

    def granger_causes(self, cause: int | str, effect: int | str) -> Any:
        """Whether the past of `cause` enters the one-step forecast of `effect`: true, false or a condition."""
        return self._property(self._vector.granger_causes(self._name(cause), self._name(effect)))

    def component(self, series: int | str) -> Component:
        """The ARMA form of one series on its own, in the symbol B."""
        name = self._name(series)
        try:
            arma = self._vector.arma(name)
        except UndecidedError:
            spectrum = self._vector.spectrum_of(name)
            ar, ma, variance, above = spectrum.left, None, None, spectrum.above
        else:
            ar, ma, variance = arma.ar, self._stated.polynomial(arma.ma, None, "B"), self._convert(arma.variance)
            above = squared_modulus(arma.ma) * arma.variance
        covariances = tuple(map(self._convert, above.terms(0, 1 - above.start)))
        return Component(self._stated.polynomial(ar, None, "B"), ma, variance, covariances)

    def cointegration_rank(self) -> int:
        """The rank of I - ΣA_i, for generic values of the parameters. It is full when there is no root at 1."""
        return self._vector.cointegration()[0]

    def cointegrating_vectors(self) -> list[Any]:
        """A basis of the β for which β'y_t is stationary, each opening with 1, when the series are I(1)."""
        rank, vectors = self._vector.cointegration()
        at_one = self._vector.determinant.gcd(Polynomial([1, -1]) ** (len(self.names) - rank + 1)).degree
        if at_one > len(self.names) - rank:
            raise DoesNotExistError("some series need two differences, so the rows of I - ΣA_i need not cointegrate")
        return [sympy.Matrix(list(map(self._convert, vector))) for vector in vectors]
