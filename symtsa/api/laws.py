"""Formulas in a symbolic time for a process whose moments change: one class for each kind that has them.

Times and lags are SymPy expressions, which may be whole numbers. A horizon is an int or an expression.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy

from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.numbers.scalar import ZERO, Scalar, variable
from symtsa.algebra.sequences.form import Form
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.api.arguments import three_ways
from symtsa.api.paths import Paths, by_season
from symtsa.errors import UndecidedError
from symtsa.families.equations import Equations
from symtsa.families.stepwise.evolution import ConstantEvolution, FirstOrderEvolution, Modes
from symtsa.families.stepwise.periodic import Periodic
from symtsa.families.stepwise.started import Started
from symtsa.families.stepwise.stepwise import Stepwise


@dataclass(frozen=True)
class Law:
    """What every kind can do: whatever takes a fixed number of steps."""

    process: Stepwise
    name: str
    paths: Paths

    def _unknown(self) -> UndecidedError:
        if isinstance(self.process, Started):
            self.process.require_start()
        return UndecidedError("no formula in time is known for this; ask at whole-number times, lags and horizons")

    def mean(self, time: Any) -> Any:
        raise self._unknown()

    def covariance(self, time: Any, lag: Any) -> Any:
        """Cov(Y_time, Y_{time+lag}), for a lag that is not negative."""
        raise self._unknown()

    def solution(self, time: Any) -> Any:
        raise self._unknown()

    @cached_property
    def _now(self) -> Equations:
        """The equations with the time variable as time 0."""
        return Equations(self.process.system, variable(self.process.system.letters.time))

    def _steps(self, time: int, after: int | None) -> Form:
        """The series at t + `time`, in the noises and the series up to t + `after`, or in the noises alone."""
        return self._now.back_to(Form.at(self.name, time), after)

    def weight(self, noise: str, time: Any, lag: Any) -> Any:
        if not lag.is_Integer or self._now.has_leads:
            raise self._unknown()
        weights = self._steps(0, -int(lag) - 1).filters.get(noise)
        return self.paths.value(ZERO if weights is None else weights[int(lag)], time)

    def _parts(self, origin: Any, horizon: int) -> tuple[Form, Form]:
        """The forecast and its error. Time 0 stands for a symbolic origin, and otherwise for itself."""
        process, system = self.process, self.process.system
        if origin.is_Integer:
            target = Form.at(self.name, int(origin) + horizon)
            forecast = process.forecast(target, int(origin))
            return process.observed(forecast), target - forecast
        whole = self._steps(horizon, 0)
        error = Form.of(term for term in whole.terms() if term[1] > 0)
        forecast = whole - error + Form(constant=self._now.mean(error))
        if not process.is_recursive or (forecast.filters.keys() - set(system.series) and not process.reveals_noise()):
            raise UndecidedError("this forecast weighs the whole past, so it needs a whole number as its origin")
        return forecast, error

    def _error_variance(self, origin: Any, horizon: int) -> Scalar:
        error = self._parts(origin, horizon)[1]
        return (self.process if origin.is_Integer else self._now).covariance(error, error)

    def _horizons(self, origin: Any, *, forced: bool) -> Modes:
        """The modes that a forecast follows as its horizon grows."""
        equations = self.process.equations
        if equations.varying_coefficients or equations.has_leads:
            raise self._unknown()
        begins = self.process.start.begins.values() if isinstance(self.process, Started) else ()
        wait = max([0, *(begin - int(origin) for begin in begins if origin.is_Integer)])
        below = equations.determinant * equations.annihilator if forced else equations.determinant
        return Modes(below, 1, wait + equations.memory + 2)

    def forecast(self, origin: Any, horizon: Any) -> Any:
        now = 0 if origin.is_Integer else origin
        if isinstance(horizon, int):
            return self.paths.form(self._parts(origin, horizon)[0], now)
        return self.paths.forms(lambda h: self._parts(origin, h)[0], self._horizons(origin, forced=True), horizon, now)

    def forecast_variance(self, origin: Any, horizon: Any) -> Any:
        if isinstance(horizon, int):
            return self.paths.value(self._error_variance(origin, horizon), origin)
        modes = self._horizons(origin, forced=bool(self.process.system.statics)).sums_of_products()
        return self.paths.sequence(modes.through(lambda h: self._error_variance(origin, h)), 1, horizon)

    def _at(self, sequence: Sequence, first: int | None, index: Any, **others: Any) -> Any:
        return three_ways(
            index,
            lambda n: self.paths.value(sequence[n], **others),
            lambda k: self.paths.sequence(sequence, first, k, **others),
        )

    def _shock_sum(self, time: Any, last: Any) -> Any:
        """Σ ψ_{t,j} e_{t-j} over the noises and j from 0 to `last`."""
        j = sympy.Symbol(self.paths.running_index(time).name, integer=True, nonnegative=True)
        terms = (self.weight(e, time, j) * self.paths.place(e, 0, time - j) for e in self.process.system.noises)
        return sympy.Sum(body, (j, 0, last)) if (body := sympy.Add(*terms)) != 0 else body


@dataclass(frozen=True)
class _Constant(Law):
    """Constant coefficients from a start."""

    evolution: ConstantEvolution

    def mean(self, time: Any) -> Any:
        return self._at(self.evolution.mean(), self.process.first_of(self.name), time)

    def covariance(self, time: Any, lag: Any) -> Any:
        first = self.process.first_of(self.name)
        if lag.is_Integer:
            return self._at(self.evolution.covariance(int(lag)), first, time)
        sequences, below = self.evolution.covariances()
        heads = {f"#c{n}": self._at(sequence, first, time) for n, sequence in enumerate(sequences)}
        return self._at(Sequence.continuing(list(map(variable, heads)), below), 0, lag, **heads)

    def weight(self, noise: str, time: Any, lag: Any) -> Any:
        return self._at(self.evolution.weights(noise), None, lag)

    def solution(self, time: Any) -> Any:
        evolution = self.evolution
        last = time - evolution.begin
        shocks = self._shock_sum(time, last if evolution.levels.first >= evolution.begin - 1 else sympy.Max(last, -1))
        return self.paths.forms(evolution.from_start, evolution.levels, time, 0) + shocks


@dataclass(frozen=True)
class _FirstOrder(Law):
    """Y_t = φ(t) Y_{t-1} + u_t from a start."""

    evolution: FirstOrderEvolution

    def mean(self, time: Any) -> Any:
        return self.paths.first_order(self.evolution.mean, time)

    def covariance(self, time: Any, lag: Any) -> Any:
        variance = self.paths.first_order(self.evolution.variance, time)
        return variance * self.paths.product(self.evolution.mean, time, time + lag)

    def weight(self, noise: str, time: Any, lag: Any) -> Any:
        if lag.is_Integer:
            return super().weight(noise, time, lag)
        loading = self.evolution.shock.filters[noise][0] if noise in self.evolution.shock.filters else ZERO
        weight = self.paths.value(loading, time - lag) * self.paths.product(self.evolution.mean, time - lag, time)
        return sympy.Piecewise((weight, lag >= 0), (0, True))

    def solution(self, time: Any) -> Any:
        recurrence, paths = self.evolution.mean, self.paths
        first, start = sympy.Integer(recurrence.first), self.process.shocks(Form.at(self.name, recurrence.first))
        shocks = paths.summed(recurrence, lambda k: paths.form(self.evolution.shock, k), first, time)
        return paths.form(start, 0) * paths.product(recurrence, first, time) + shocks

    def _is_open(self, origin: Any, horizon: Any) -> bool:
        """Whether the horizon is symbolic, from an origin at which the series exists."""
        return not isinstance(horizon, int) and not (origin.is_Integer and origin < self.evolution.mean.first)

    def forecast(self, origin: Any, horizon: Any) -> Any:
        if not self._is_open(origin, horizon):
            return super().forecast(origin, horizon)
        present = self.paths.place(self.name, 0, origin)
        if origin.is_Integer:
            present = self.paths.form(self.process.observed(Form.at(self.name, int(origin))), 0)
        return self.paths.first_order(self.evolution.mean, origin + horizon, origin, present)

    def forecast_variance(self, origin: Any, horizon: Any) -> Any:
        if not self._is_open(origin, horizon):
            return super().forecast_variance(origin, horizon)
        return self.paths.first_order(self.evolution.variance, origin + horizon, origin, sympy.S.Zero)


class _Filter(Law):
    """A finite filter on noises and statics, with no start."""

    def mean(self, time: Any) -> Any:
        return self.paths.value(self._now.mean(self._steps(0, None)), time)

    def _part(self, time: int, *, static: bool) -> Form:
        statics = self.process.system.statics
        return Form({name: f for name, f in self._steps(time, None).filters.items() if (name in statics) == static})

    def covariance(self, time: Any, lag: Any) -> Any:
        statics, t = self._part(0, static=True), self._now.anchor
        later = statics.map(lambda c: Equations(self.process.system, t + variable("#lag")).value(c, 0))
        rows = [
            (self.paths.value(value, time), sympy.Eq(lag, k))
            for k in range(self._now.memory + 1)
            if (value := self._now.covariance(self._part(0, static=False), self._part(k, static=False)))
        ]
        shared = self.paths.value(self._now.covariance(statics, later), time, **{"#lag": lag})
        return shared + sympy.Piecewise(*rows, (0, True))

    def weight(self, noise: str, time: Any, lag: Any) -> Any:
        terms = (term for term in self._steps(0, None).terms() if term[0] == noise)
        return sympy.Piecewise(*((self.paths.value(c, time), sympy.Eq(lag, -when)) for _, when, c in terms), (0, True))

    def solution(self, time: Any) -> Any:
        return self.paths.form(self._steps(0, None), time)


@dataclass(frozen=True)
class _Periodic(Law):
    """The periodically stationary solution: one formula for each season."""

    process: Periodic

    def _by_lag(self, time: Any, lag: Any, term: Callable[[int, int], Scalar], first: int | None) -> Any:
        process = self.process
        modes = Modes(process.cycle.determinant.inflated(process.period), 0, 2 * self._now.memory + process.period)

        def in_season(season: int) -> Any:
            if lag.is_Integer:
                return self.paths.value(term(season, int(lag)))
            return self._at(modes.through(lambda k: term(season, k)), first, lag)

        return by_season(time, process.period, in_season)

    def mean(self, time: Any) -> Any:
        process = self.process
        if process.has_trend:
            raise self._unknown()
        return by_season(time, process.period, lambda s: self.paths.value(process.mean(Form.at(self.name, s))))

    def covariance(self, time: Any, lag: Any) -> Any:
        def term(season: int, k: int) -> Scalar:
            return self.process.covariance(Form.at(self.name, season), Form.at(self.name, season + k))

        return self._by_lag(time, lag, term, 0)

    def weight(self, noise: str, time: Any, lag: Any) -> Any:
        if self._now.has_leads:
            raise self._unknown()
        return self._by_lag(time, lag, lambda season, j: self.process.weight(self.name, season, j, noise), None)

    def solution(self, time: Any) -> Any:
        def level(season: int) -> Any:
            return self.paths.value(self.process.shocks(Form.at(self.name, season)).constant)

        return by_season(time, self.process.period, level) + self._shock_sum(time, sympy.oo)

    def _horizons(self, origin: Any, *, forced: bool) -> Modes:
        if self.process.has_trend:
            raise self._unknown()
        below = (self.process.cycle.determinant * Polynomial([1, -1])).inflated(self.process.period)
        return Modes(below, 1, 2 * self._now.memory + self.process.period + 1)

    def forecast(self, origin: Any, horizon: Any) -> Any:
        if origin.is_Integer or self.process.has_trend:
            return super().forecast(origin, horizon)

        def in_season(season: int) -> Any:
            def form(h: int) -> Form:
                return self.process.forecast(Form.at(self.name, season + h), season).delayed(season)

            if isinstance(horizon, int):
                return self.paths.form(form(horizon), origin)
            return self.paths.forms(form, self._horizons(origin, forced=True), horizon, origin)

        return by_season(origin, self.process.period, in_season)

    def forecast_variance(self, origin: Any, horizon: Any) -> Any:
        variance = super().forecast_variance
        return by_season(origin, self.process.period, lambda season: variance(sympy.Integer(season), horizon))


def law_of(process: Stepwise, name: str, paths: Paths) -> Law:
    """The kind that gives the most for this series."""
    is_finite = not process.equations.has_feedback
    if isinstance(process, Periodic):
        return _Filter(process, name, paths) if is_finite else _Periodic(process, name, paths)
    assert isinstance(process, Started)
    if is_finite and not process.start.values and not process.has_early_noise:
        return _Filter(process, name, paths)
    if process.equations.has_modes and (constant := ConstantEvolution.of(process, name)):
        return _Constant(process, name, paths, constant)
    if first_order := FirstOrderEvolution.of(process, name):
        return _FirstOrder(process, name, paths, first_order)
    return Law(process, name, paths)
