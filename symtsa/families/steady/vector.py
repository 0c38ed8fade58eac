"""The process of a system with several series of its own, seen through matrices."""

from functools import cached_property

from symtsa import limits
from symtsa.algebra.numbers.matrix import Matrix
from symtsa.algebra.numbers.polynomial import UNIT, Polynomial
from symtsa.algebra.numbers.scalar import Scalar
from symtsa.algebra.regions.conditions import Condition, any_of, compare
from symtsa.algebra.sequences.form import Form
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.analysis import varma
from symtsa.analysis.covariance import Covariances, covariances
from symtsa.analysis.spectrum import NOTHING, Spectrum
from symtsa.analysis.vector import Rows, adjugate, matrix_product
from symtsa.errors import DoesNotExistError, InputError, UndecidedError
from symtsa.families.memory import remembered
from symtsa.families.model.system import System
from symtsa.families.steady.steady import Steady


def steady_process(system: System) -> Steady:
    """The process of constant-coefficient equations that have always held."""
    return VectorProcess(system) if len(system.own_series) > 1 else Steady(system)


class VectorProcess(Steady):
    """A(B) y_t = c + M(B) e_t, where y holds the own series and e the noises, each in the order of the system."""

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self.system.own_series

    @cached_property
    def _looks_ahead(self) -> bool:
        return any(f.start < 0 for name in self.names for f in self.solver.equations[name].filters.values())

    def _polynomials(self, columns: tuple[str, ...]) -> Rows:
        if self._looks_ahead:
            raise UndecidedError("an equation has a lead, so the system is not in the form of a vector ARMA model")
        rows = ([self.solver.equations[name].filters.get(column, NOTHING) for column in columns] for name in self.names)
        return [[f.numerator.shifted(f.start) for f in row] for row in rows]

    @cached_property
    def _reduced_form(self) -> tuple[Rows, Rows]:
        """A(z) and M(z), divided on the left by A(0)."""
        ar, ma = self._polynomials(self.names), [[-p for p in row] for row in self._polynomials(self.system.noises)]
        if (present := varma.coefficient(ar, 0)) == Matrix.identity(len(ar)):
            return ar, ma
        try:
            inverse = varma.constant(present.inverse())
        except ZeroDivisionError:
            raise DoesNotExistError("the equations do not determine the present values of the series") from None
        return matrix_product(inverse, ar), matrix_product(inverse, ma)

    @cached_property
    def coefficients(self) -> tuple[Matrix, ...]:
        """A_1, …, A_p of the reduced form y_t = Σ A_i y_{t-i} + …."""
        ar = self._reduced_form[0]
        return tuple(-varma.coefficient(ar, lag) for lag in range(1, varma.degree(ar) + 1))

    @cached_property
    def ma_coefficients(self) -> tuple[Matrix, ...]:
        """M_0, …, M_q of the reduced form."""
        ma = self._reduced_form[1]
        return tuple(varma.coefficient(ma, lag) for lag in range(varma.degree(ma) + 1))

    @cached_property
    def intercept(self) -> Matrix:
        """The column c of the reduced form. With a trend it is a function of the time variable."""
        constants = Matrix.of([-self.solver.equations[name].constant] for name in self.names)
        return varma.coefficient(self._polynomials(self.names), 0).solve(constants)

    @cached_property
    def companion(self) -> Matrix:
        return varma.companion(self.coefficients or [Matrix.identity(len(self.names)) * 0])

    @cached_property
    def characteristic(self) -> Polynomial:
        """det(λI - companion), with its zero eigenvalues."""
        return self.determinant.reversed().shifted(len(self.companion.rows) - self.determinant.degree)

    @cached_property
    def moving_average(self) -> varma.MovingAverage:
        """det A(B) y_t, which is a finite filter on the noises."""
        ar, ma = self._reduced_form
        return varma.MovingAverage(matrix_product(adjugate(ar), ma), self.system.covariance)

    @cached_property
    def psi_sequences(self) -> list[list[Sequence]]:
        """The entries of Ψ_j, as sequences in j."""
        return [[Sequence(p, self.determinant) for p in row] for row in self.moving_average.weights]

    def psi_matrix(self, lag: int) -> Matrix:
        """Ψ_j: the response of each series (row) to each noise (column) when the equations are run forward."""
        return Matrix.of([weights[lag] for weights in row] for row in self.psi_sequences)

    @cached_property
    def cholesky(self) -> Matrix:
        """The lower triangular P with P P' = Σ."""
        return varma.cholesky(self.system.covariance, self.system.region)

    def response(self, lag: int) -> Matrix:
        """The orthogonalised impulse response Ψ_j P."""
        return self.psi_matrix(lag) @ self.cholesky

    @cached_property
    def _scalar_covariances(self) -> Covariances | None:
        """Those of white noise under 1/det A(B), if all the entries of Γ(h) are best found from them.

        Separate symbolic blocks have much shorter formulas one pair at a time, and a unit root may cancel in a pair.
        """
        below = self.determinant
        if self._looks_ahead or (below.variables and len(self.solver.blocks(self.names)) > 1):
            return None
        if self.sides.touches_circle(below):
            return None
        return covariances(Spectrum(Sequence(UNIT), below, below), self.sides, self.yule_walker)

    @remembered
    def gamma(self, lag: int) -> Matrix:
        """Γ(h) = Cov(y_t, y_{t-h})."""
        if lag < 0:
            return self.gamma(-lag).transposed()
        if self._scalar_covariances is None:
            return Matrix.of([self.covariances(a, b)[lag] for b in self.names] for a in self.names)
        return self.moving_average.filtered_autocovariance(self._scalar_covariances.__getitem__, lag)

    def correlation(self, lag: int) -> Matrix:
        return varma.correlation(self.gamma(lag), self.gamma(0), self.region)

    def mean_vector(self) -> Matrix:
        """The mean as a column. With a trend it is a function of the time variable."""
        if self.sides.touches_circle(self.determinant):
            for name in self.names:
                self.require_settled(Form.at(name, 0), "mean")
        return Matrix.of([self.trend(name)] for name in self.names)

    def require_innovations(self) -> None:
        """Refuse a system whose forecast errors are not its own future noises."""
        invertible = len(self.ma_coefficients) == 1 or self._reveals_noises(self.names)
        if not invertible or not self.sides.is_outside_or_on(self.determinant):
            raise UndecidedError(
                "the joint forecast of several series is known only when no AR or MA root is inside the unit circle"
            )

    def _error_weights(self, horizon: int) -> list[Matrix]:
        if horizon < 1:
            raise InputError("a horizon must be 1 or more")
        limits.require(horizon, limits.ORDER, "the horizon")
        self.require_innovations()
        return [self.psi_matrix(lag) for lag in range(horizon)]

    def error_covariance(self, horizon: int) -> Matrix:
        """The covariance of the forecast error, from the past of all the series."""
        return varma.error_covariance(self._error_weights(horizon), self.system.covariance)

    def variance_parts(self, horizon: int) -> Matrix:
        return varma.variance_parts(self._error_weights(horizon), self.system.covariance)

    def decomposition(self, horizon: int) -> Matrix:
        """The share of each orthogonalised shock (column) in the forecast error variance of each series (row)."""
        return varma.shares(self.variance_parts(horizon))

    @cached_property
    def autoregressive_form(self) -> Rows:
        """M(0) M(z)⁻¹ A(z), up to a scalar factor: the weights of the past in the one-step forecast."""
        self.require_innovations()
        ar, ma = self._reduced_form
        if len(ma[0]) != len(ma):
            raise UndecidedError("Granger causality needs as many noises as series when the noises have lags")
        inverse = matrix_product(varma.constant(self.ma_coefficients[0]), adjugate(ma))
        return matrix_product(inverse, ar)

    def granger_causes(self, cause: str, effect: str) -> Condition:
        """When the past of `cause` enters the one-step forecast of `effect` from all the series."""
        if cause == effect or not {cause, effect} <= set(self.names):
            raise InputError(f"Granger causality is between two different series of {', '.join(self.names)}")
        rows = self._reduced_form[0] if len(self.ma_coefficients) == 1 else self.autoregressive_form
        weights = rows[self.names.index(effect)][self.names.index(cause)]
        return any_of(*(compare(c, "!=", 0) for _, c in weights.terms))

    @cached_property
    def long_run(self) -> Matrix:
        """I - ΣA_i."""
        return Matrix.of([p(1) for p in row] for row in self._reduced_form[0])

    def cointegration(self) -> tuple[int, tuple[tuple[Scalar, ...], ...]]:
        """The rank of I - ΣA_i for generic parameters, and a basis of its rows, each opening with 1."""
        return varma.cointegration(self.long_run)
