"""The public model of one series with constant coefficients: AR, MA, ARMA, ARIMA, seasonal, and sums of them."""

from typing import Any, NamedTuple

import sympy

from symtsa import limits
from symtsa.algebra.numbers.elementary import sqrt
from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.numbers.scalar import ONE, Scalar, total, variable
from symtsa.algebra.regions.conditions import compare
from symtsa.algebra.sequences.form import Form
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.analysis.forcing import at_time
from symtsa.analysis.partial import arma11_pacf
from symtsa.analysis.yule_walker import yule_walker_matrix
from symtsa.api.arguments import exact, is_general, is_infinite, is_list, listed, three_ways, whole
from symtsa.api.expressions import expression_of, fresh_index
from symtsa.api.scalar_spectrum import Frequency
from symtsa.api.symbolic.scalars import power
from symtsa.errors import DoesNotExistError, InputError, UndecidedError


class Predictor(NamedTuple):
    """The best linear predictor from Y_t, …, Y_{t-n+1}."""

    expression: Any
    weights: list[Any]
    """On Y_t first. At horizon 1 these are φ_n1, …, φ_nn."""
    mean_square_error: Any


class ScalarModel(Frequency):
    """Φ(B) Y_t = c + Θ(B) e_t, or any series of a system with constant coefficients.

    A method that takes a lag or a horizon gives a value for a whole number, a list for a list or a range, and a closed
    form for an integer expression such as k or 12*k + 1. Symbolic AR factors with no stated condition are taken as
    causal: see `assumptions`.
    """

    def mean(self) -> Any:
        """E Y_t. With a trend it is a function of `t`."""
        self.steady.require_settled(Form.at(self.name, 0), "mean")
        return self._convert(self.steady.trend(self.name))

    def variance(self) -> Any:
        """γ_0."""
        return self.acvf(0)

    def acvf(self, lag: Any) -> Any:
        """γ_k = Cov(Y_t, Y_{t-k})."""
        gamma = self.steady.covariances(self.name)
        return self._three_ways(lag, gamma.__getitem__, lambda: gamma.sequence)

    def acf(self, lag: Any) -> Any:
        """ρ_k = γ_k/γ_0."""
        rho = self.steady.correlations(self.name)
        return self._three_ways(lag, rho.__getitem__, lambda: rho.sequence)

    def ccvf(self, lag: Any, other: Any = None) -> Any:
        """Cov(Y_t, X_{t-k}), where X is the series or noise `other`: by default the next series, or else the noise."""
        crossed = self.steady.covariances(self.name, self._other(other))
        return self._three_ways(lag, crossed.__getitem__, lambda: crossed.sequence)

    def ccf(self, lag: Any, other: Any = None) -> Any:
        """Corr(Y_t, X_{t-k}), with X as in `ccvf`."""
        crossed = self.steady.covariances(self.name, self._other(other))
        scale = self._standardiser(Form.at(self.name, 0), Form.at(self._other(other), 0))
        return self._three_ways(lag, lambda k: crossed[k] * scale, lambda: crossed.sequence * scale)

    def _other(self, other: Any) -> str:
        names = (name for name in (*self.system.series, *self.system.noises) if name != self.name)
        return next(names) if other is None else self.steady.named(str(other))

    def pacf(self, lag: Any) -> Any:
        """φ_kk, which is 1 at lag 0. A closed form exists for AR(p), MA(1) and ARMA(1,1), also in powers of B^s."""
        return three_ways(lag, lambda k: self._convert(self.steady.pacf(self.name, k)), self._general_pacf)

    def _general_pacf(self, lag: Any) -> Any:
        steady, lag = self.steady, sympy.Abs(lag)
        if (ar := steady.autoregression(self.name)) is not None:
            return self._formula(Sequence(Polynomial(steady.pacf(self.name, k) for k in range(ar.degree + 1))), lag)
        arma = steady.arma(self.name)
        period, ar = arma.ma.degree, steady.sides.flip(arma.ar)[0]
        ma = arma.ma if arma.ma.variables else steady.sides.flip(arma.ma)[0]
        if not period or ma.period != period or (ar.degree, ar.period) not in ((0, 0), (period, period)):
            raise UndecidedError("the PACF has a closed form only for AR(p), MA(1) and ARMA(1,1); ask for given lags")
        count, theta = sympy.floor(lag / period), ma[period]

        def formula(theta: Scalar) -> Any:
            phi, weight = self._convert(-ar[period]), self._convert(theta)
            geometric = power(-weight, count - 1)
            value: Any = arma11_pacf(phi, weight, count, geometric)
            if theta.is_number:
                return value
            return sympy.powsimp(value.xreplace({geometric**2: weight ** (2 * count - 2)}), combine="exp", deep=True)

        sides = (side for side in (ONE, -ONE) if steady.region.decide(compare(theta, "=", side)) is None)
        unit = [(formula(side), sympy.Eq(self._convert(theta), int(side))) for side in sides]
        between = (0, sympy.Ne(sympy.Mod(lag, period), 0))
        return sympy.Piecewise((1, sympy.Eq(lag, 0)), between, *unit, (formula(theta), True))

    def psi(self, lag: Any) -> Any:
        """The ψ_j of Y_t = μ + Σ ψ_j e_{t-j}. A non-causal model has weights at negative j."""
        weights = self.steady.psi(self.name)
        return self._three_ways(lag, weights.__getitem__, lambda: weights)

    def pi(self, lag: Any) -> Any:
        """The π_j of e_t = Σ π_j Y_{t-j}, or under the convention `regression`, of Y_t = Σ π_j Y_{t-j} + e_t."""
        weights = self.steady.pi(self.name)
        if self.conventions.get("pi") == "regression":
            if weights.start:
                raise DoesNotExistError("the noise has a lead, so Y_t has no regression on its past with the error e_t")
            weights = (weights * -weights[0].inverse()).tail(1)
        return three_ways(
            lag, lambda j: self._convert(weights[j]), lambda j: self._formula(weights, j, self.steady.invertible_region)
        )

    def yule_walker(self, count: int | None = None) -> list[Any]:
        """The first `count` equations Σ_j Φ_j γ_|k-j| = Cov(Θ(B) e_t, Y_{t-k}), in `IndexedBase("gamma")`.

        By default there are max(p, q) + 1. The right sides are the true ones for a non-causal model too.
        """
        ar, right = self._yule_walker(count)
        gamma = sympy.IndexedBase("gamma")
        left = (sympy.Add(*(self._convert(c) * gamma[abs(k - j)] for j, c in ar.terms)) for k in range(len(right)))
        return [sympy.Eq(a, b, evaluate=False) for a, b in zip(left, right, strict=True)]

    def yule_walker_matrix(self) -> tuple[Any, Any]:
        """M and b with M (γ_0, …, γ_p)' = b. For a non-causal model M may be singular."""
        ar, right = self._yule_walker(self.steady.arma(self.name).ar.degree + 1)
        return sympy.Matrix([list(map(self._convert, row)) for row in yule_walker_matrix(ar).rows]), sympy.Matrix(right)

    def _yule_walker(self, count: int | None) -> tuple[Polynomial, list[Any]]:
        self.steady.require_settled(Form.at(self.name, 0), "Yule–Walker system")
        arma = self.steady.arma(self.name)
        count = max(arma.ar.degree, arma.ma.degree) + 1 if count is None else whole(count, "the number of equations", 0)
        limits.require(count, limits.ORDER, "the number of equations")
        psi = self.steady.sides.expand(Sequence(arma.ma, arma.ar))
        sums = (total(c * psi[j - k] for j, c in arma.ma.terms) for k in range(count))
        return arma.ar, [self._convert(value * arma.variance) for value in sums]

    def forecast(self, horizon: Any = 1, observations: Any = None) -> Any:
        """The best linear predictor of Y_{t+h} from Y_t, Y_{t-1}, …, in terms of Y[t], e[t] and earlier values.

        With observations, in the model's text or here, it is the value from the latest of them. They are a list of
        Y_1, …, Y_n, or a mapping from times or from values such as Y[t - 1] and e[t]. A model that is not causal or not
        invertible is forecast through its Wold form, which may give an infinite Sum.
        """
        return self._forecast(self.name, horizon, observations)

    def forecast_error(self, horizon: Any = 1) -> Any:
        """Y_{t+h} less its forecast: Σ_{j<h} ψ_j e_{t+h-j}. It is in the noise of `wold()` if that is a new one."""
        if not self.steady.is_recursive(self.name):
            return self.wold().forecast_error(horizon)
        filters = self.steady.transfer(self.name)

        def term(h: int) -> Any:
            limits.require(h, limits.SUM_TERMS, "the number of terms in a forecast error")
            terms = ((noise, h - j, psi[j]) for noise, psi in filters.items() for j in range(h))
            return expression_of(Form.of(terms), self.t, self._convert)

        def formula(h: Any) -> Any:
            j = fresh_index(h, self.t, *self.system.parameters)
            terms = (self._formula(psi, j) * sympy.IndexedBase(e)[self.t + h - j] for e, psi in filters.items())
            return sympy.Piecewise((sympy.Sum(sympy.Add(*terms), (j, 0, h - 1)), h >= 1), (0, True))

        return three_ways(horizon, term, formula, "the horizon", 0)

    def forecast_variance(self, horizon: Any = 1) -> Any:
        """The mean square error σ² Σ_{j<h} ψ_j² of the Wold form. At `sympy.oo` it is the limit: γ_0, or infinite."""
        variances = self.steady.error_variances(self.name)
        if is_infinite(horizon):
            return self.variance() if self.steady.is_settled(self.name) else sympy.oo
        return three_ways(
            horizon,
            lambda h: self._convert(variances[h]),
            lambda h: self._formula(variances.sequence(), h, self.steady.invertible_region),
            "the horizon",
            0,
        )

    def forecast_interval(self, horizon: Any = 1, level: Any = 0.95, observations: Any = None, z: Any = None) -> Any:
        """The forecast ∓ z standard errors. By default z is the normal quantile √2 erfinv(level)."""
        if z is None:
            if (level := exact(level)).is_number and not (level.is_real and 0 < level < 1):
                raise InputError(f"the level must lie between 0 and 1, as 0.95 does, not {level}")
            z = sympy.sqrt(2) * sympy.erfinv(level)

        def interval(h: Any) -> tuple[Any, Any]:
            centre, margin = self.forecast(h, observations), exact(z) * self._standard_error(h)
            return centre - margin, centre + margin

        return [interval(h) for h in listed(horizon, "horizons")] if is_list(horizon) else interval(horizon)

    def _standard_error(self, horizon: Any) -> Any:
        if is_general(horizon):
            return sympy.sqrt(self.forecast_variance(horizon))
        variance = self.steady.error_variances(self.name)[whole(horizon, "the horizon", 0)]
        return self._convert(self.system.region.simplify(sqrt(variance)))

    def best_linear_predictor(self, length: int, horizon: int = 1) -> Predictor:
        """The exact predictor of Y_{t+horizon} from the last `length` values of a stationary series."""
        length, horizon = whole(length, "the number of values", 0), whole(horizon, "the horizon", 1)
        weights, error = self.steady.predictor(self.name, length, horizon)
        trend, time = self.steady.trend(self.name), self.system.letters.time
        past = Form.of((self.name, -j, weight) for j, weight in enumerate(weights))
        constant = at_time(trend, time, variable(time) + horizon) - self.steady.level(past)
        expression = expression_of(Form(past.filters, constant), self.t, self._convert)
        return Predictor(expression, list(map(self._convert, weights)), self._convert(error))

    def sample_mean_variance(self, size: Any) -> Any:
        """The variance Σ_{|k|<n} (n - |k|) γ_k / n² of the mean of n ≥ 1 values."""
        sums = self.steady.sample_mean_variance(self.name)
        return three_ways(
            size,
            lambda n: self._convert(sums[n] / n**2),
            lambda n: self._formula(sums, n, first=1) / n**2,
            "the sample size",
            1,
        )

    def bartlett(self, i: Any, j: int | None = None) -> Any:
        """Bartlett's c_ij, the limit of n Cov(r_i, r_j) when the noise is independent.

        By default j = i, and i may then be a symbol or a list as well.
        """
        if j is not None:
            return self._convert(self.steady.bartlett(self.name, whole(i, "the lag"), whole(j, "the lag")))
        return three_ways(
            i,
            lambda k: self.bartlett(k, k),
            lambda k: self._formula(self.steady.bartlett_variances(self.name), sympy.Abs(k)),
        )
