"""The public face of a model whose moments change with time: started, time-varying or periodic."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import sympy

from symtsa import limits
from symtsa.algebra.numbers.elementary import sqrt
from symtsa.algebra.numbers.scalar import ONE, variable
from symtsa.algebra.regions.conditions import TRUE
from symtsa.algebra.sequences.form import Form
from symtsa.analysis.partial import levinson
from symtsa.api.arguments import is_general, is_list, listed, three_ways, whole
from symtsa.api.laws import Law, law_of
from symtsa.api.model import Model
from symtsa.api.paths import Paths
from symtsa.api.symbolic import from_sympy
from symtsa.api.symbolic.arrays import array_safe
from symtsa.errors import DoesNotExistError, InputError, UndecidedError
from symtsa.families.memory import remembered
from symtsa.families.stepwise.periodic import Periodic
from symtsa.families.stepwise.stepwise import Stepwise

_LONGEST_PACF = 200


class VaryingModel(Model):
    """Times are whole numbers, symbols or lists. A formula in time holds from the first time of the series on.

    Where no closed form exists, a formula holds a SymPy Sum or Product. `series` names one, by default the first.
    """

    @cached_property
    def _stepwise(self) -> Stepwise:
        assert isinstance(self.process, Stepwise)
        return self.process

    @cached_property
    def _paths(self) -> Paths:
        return Paths(self.system, self.process.region, self.symbols)

    @remembered
    def _law(self, name: str) -> Law:
        return law_of(self._stepwise, name, self._paths)

    def _in_time(self, time: Any, term: Callable[[int], Any], formula: Callable[[Any], Any]) -> Any:
        return three_ways(self.t if time is None else time, term, formula, "the time")

    @property
    def first_time(self) -> int | None:
        """The earliest time at which the series exists, or None if it has always run."""
        return self.process.first_time

    @property
    def period(self) -> int | None:
        """After how many steps the moments repeat, if they do because the coefficients do."""
        return self.process.period if isinstance(self.process, Periodic) else None

    @property
    def reading(self) -> str:
        """How the given values were read, where they can be read in several ways."""
        return self.process.reading

    @property
    def is_stable(self) -> Any:
        """Whether the effect of a start value dies out."""
        return self._property(self._holds("stable"))

    def mean(self, time: Any = None, series: str | None = None) -> Any:
        name = self._paths.named(series)
        return self._in_time(
            time, lambda t: self._convert(self.process.mean(Form.at(name, t))), lambda t: self._law(name).mean(t)
        )

    def variance(self, time: Any = None, series: str | None = None) -> Any:
        time = self.t if time is None else time
        if is_list(time):
            return [self.cov(t, t, series) for t in listed(time, "times")]
        return self.cov(time, time, series)

    def cov(self, first: Any, second: Any, series: str | None = None) -> Any:
        """Cov(Y_s, Y_t) at two times."""
        name = self._paths.named(series)
        if is_list(first):
            return [self.cov(time, second, series) for time in listed(first, "times")]
        if is_list(second):
            return [self.cov(first, time, series) for time in listed(second, "times")]
        s, t = (time if is_general(time) else sympy.Integer(whole(time, "the time")) for time in (first, second))
        if s.is_Integer and t.is_Integer:
            return self._convert(self.process.covariance(Form.at(name, int(s)), Form.at(name, int(t))))
        if False in (s.is_integer, t.is_integer):
            raise InputError(f"the times must be integers, and one of {first} and {second} is not")
        lag = sympy.expand(t - s)
        earlier = s if lag.is_nonnegative else t if lag.is_nonpositive else sympy.Min(s, t)
        return array_safe(self._law(name).covariance(earlier, sympy.Abs(lag)))

    def corr(self, first: Any, second: Any, series: str | None = None) -> Any:
        """Corr(Y_s, Y_t) at two times."""
        if is_list(first):
            return [self.corr(time, second, series) for time in listed(first, "times")]
        if is_list(second):
            return [self.corr(first, time, series) for time in listed(second, "times")]
        if is_general(first) or is_general(second):
            variances = self.variance(first, series) * self.variance(second, series)
            if variances != 0:
                return array_safe(self.cov(first, second, series) / self._root(variances))
        else:
            a, b = (Form.at(self._paths.named(series), whole(time, "the time")) for time in (first, second))
            if product := self.process.covariance(a, a) * self.process.covariance(b, b):
                return self._convert(self.process.covariance(a, b) / self.process.region.simplify(sqrt(product)))
        raise DoesNotExistError("the series has variance zero at one of these times, so there is no correlation")

    def _root(self, value: Any) -> Any:
        """The square root, with the parameters that are known to be positive taken out of it."""
        pairs = zip(self.system.parameters, self.parameters, strict=True)
        positive = {p: sympy.Dummy(positive=True) for name, p in pairs if self.system.region.sign(variable(name)) == 1}
        return sympy.sqrt(value.xreplace(positive)).xreplace({new: old for old, new in positive.items()})

    def acvf(self, lag: Any, series: str | None = None) -> Any:
        """γ_k, if the process is stationary after all."""
        name = self._paths.named(series)
        stationary = self.process.condition("stationary", Form.at(name, 0))
        settled = stationary == TRUE or self.process.region.decide(stationary)
        if settled is None:
            raise UndecidedError("whether the moments change with time depends on the parameters; ask for cov(s, t)")
        if not settled:
            raise DoesNotExistError(
                "the moments change with time, so there is no autocovariance function of the lag alone; ask for "
                "cov(s, t), corr(s, t) or variance(t)"
            )
        time = self._stepwise.first_of(name) or 0
        return three_ways(
            lag, lambda k: self.cov(time, time + abs(k), name), lambda k: self.cov(time, time + abs(k), name)
        )

    def acf(self, lag: Any, series: str | None = None) -> Any:
        """ρ_k, if the process is stationary after all."""
        if (variance := self.acvf(0, series)) == 0:
            raise DoesNotExistError("the series has variance zero, so it has no autocorrelations")
        values = self.acvf(lag, series)
        return [value / variance for value in values] if is_list(lag) else array_safe(values / variance)

    def pacf(self, lag: Any, series: str | None = None) -> Any:
        """φ_kk at whole lags, if the process is stationary after all."""
        self.acf(0, series)

        def term(k: int) -> Any:
            limits.require(abs(k), _LONGEST_PACF, "the lag of a partial autocorrelation")
            rho = list(map(from_sympy, self.acf(range(abs(k) + 1), series)))
            return self._convert([ONE, *levinson(rho.__getitem__, abs(k))[0]][-1])

        return three_ways(lag, term, lambda k: term(whole(k, "the lag")))

    def spectrum(self, frequency: Any = None, series: str | None = None) -> Any:
        """Not available: it needs a stationary series, stated with constant coefficients and no start."""
        self.acvf(0, series)
        raise UndecidedError("the spectrum is found only for constant coefficients with no start; ask for acvf")

    def roots(self) -> list[Any]:
        """The roots of the AR polynomial, if its coefficients are constant, each as often as it occurs."""
        return self._paths.roots(self._stepwise.equations.determinant)

    def weights(self, lag: Any, time: Any = None, series: str | None = None, noise: str | None = None) -> Any:
        """ψ_{t,j}: the coefficient in Y_t of the (first) noise at t - j. A formula is for noise after the start."""
        name, time = self._paths.named(series), self.t if time is None else time
        noise = next(iter(self.system.noises), "") if noise is None else str(noise)
        if noise not in self.system.noises:
            raise InputError(f"the model has no noise {noise}".strip())
        if is_list(time):
            return [self.weights(lag, t, name, noise) for t in listed(time, "times")]
        time = time if is_general(time) else sympy.Integer(whole(time, "the time"))

        def formula(j: Any) -> Any:
            return self._law(name).weight(noise, time, sympy.sympify(j))

        def term(j: int) -> Any:
            return self._convert(self._stepwise.weight(name, int(time), j, noise)) if time.is_Integer else formula(j)

        return three_ways(lag, term, formula)

    psi = weights

    def solution(self, time: Any = None, series: str | None = None) -> Any:
        """Y_t in the noises and the start values."""
        name = self._paths.named(series)

        def term(t: int) -> Any:
            shocks = self.process.shocks(Form.at(name, t))
            return self._paths.form(shocks, 0) if shocks.is_finite else self._law(name).solution(sympy.Integer(t))

        return self._in_time(time, term, lambda t: self._law(name).solution(t))

    def _origin(self, origin: Any) -> Any:
        if origin is None:
            origin = max((given.time for given in self._stepwise.observations), default=self.t)
        return origin if is_general(origin) else sympy.Integer(whole(origin, "the origin"))

    def forecast(self, horizon: Any = 1, origin: Any = None, series: str | None = None) -> Any:
        """The best linear predictor of Y at `origin` + `horizon`, by default from the last observation or from t."""
        name, origin = self._paths.named(series), self._origin(origin)

        def value(h: Any) -> Any:
            return self._law(name).forecast(origin, h)

        return three_ways(horizon, value, value, "the horizon", 1)

    def forecast_variance(self, horizon: Any = 1, origin: Any = None, series: str | None = None) -> Any:
        """The mean square error of `forecast`."""
        name, origin = self._paths.named(series), self._origin(origin)

        def value(h: Any) -> Any:
            return self._law(name).forecast_variance(origin, h)

        return three_ways(horizon, value, value, "the horizon", 1)
