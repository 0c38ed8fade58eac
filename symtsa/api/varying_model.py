"""The public face of a model whose moments change with time: started, time-varying or periodic."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from symtsa.api.arguments import is_general, whole
from symtsa.api.model import FIRST, SECOND, Model
from symtsa.errors import InputError
from symtsa.families.stepwise.periodic import Periodic
from symtsa.families.stepwise.stepwise import Stepwise
from symtsa.notation import build
from symtsa.notation.tree import Node
from symtsa.quantities.forecasts.forecast import forecast_from
from symtsa.quantities.query import Query
from symtsa.quantities.registry import query


class VaryingModel(Model):
    """Times are whole numbers, symbols or lists. A formula in time holds from the first time of the series on.

    Where no closed form exists, a formula holds a SymPy Sum or Product. `series` names one, by default the first.
    """

    families = (Stepwise,)

    def _at(self, series: str | None, time: Node = FIRST) -> Node:
        return query("series", self._named(series), time)

    def _in_time(self, question: Node, *times: Any) -> Any:
        return self._answer(question, *(self.t if time is None else time for time in times), what="the time")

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
        return self._quantity("stable")

    def mean(self, time: Any = None, series: str | None = None) -> Any:
        return self._in_time(query("E", "", self._at(series)), time)

    def variance(self, time: Any = None, series: str | None = None) -> Any:
        return self._in_time(query("Cov", "", self._at(series), self._at(series)), time)

    def cov(self, first: Any, second: Any, series: str | None = None) -> Any:
        """Cov(Y_s, Y_t) at two times."""
        return self._in_time(query("Cov", "", self._at(series), self._at(series, SECOND)), first, second)

    def corr(self, first: Any, second: Any, series: str | None = None) -> Any:
        """Corr(Y_s, Y_t) at two times."""
        return self._in_time(query("Corr", "", self._at(series), self._at(series, SECOND)), first, second)

    def acvf(self, lag: Any, series: str | None = None) -> Any:
        """γ_k, if the process is stationary after all."""
        return self._quantity("acvf", lag, series=self._named(series))

    def acf(self, lag: Any, series: str | None = None) -> Any:
        """ρ_k, if the process is stationary after all."""
        return self._quantity("acf", lag, series=self._named(series))

    def pacf(self, lag: Any, series: str | None = None) -> Any:
        """φ_kk at whole lags, if the process is stationary after all."""
        return self._quantity("pacf", lag, series=self._named(series))

    def spectrum(self, frequency: Any = None, series: str | None = None) -> Any:
        """Not available: it needs a stationary series, stated with constant coefficients and no start."""
        return self._function("spectrum", frequency, "omega", self._named(series))

    def roots(self) -> Any:
        """The roots of the AR polynomial, if its coefficients are constant, each as often as it occurs."""
        return self._quantity("roots", detail="ARroots")

    def weights(self, lag: Any, time: Any = None, series: str | None = None, noise: str | None = None) -> Any:
        """ψ_{t,j}: the coefficient in Y_t of the (first) noise at t - j. A formula is for noise after the start."""
        noise = next(iter(self.system.noises), "") if noise is None else str(noise)
        if noise not in self.system.noises:
            raise InputError(f"the model has no noise {noise}".strip())
        asked = query("weight", self._named(series), SECOND, FIRST, detail=noise)
        return self._answer(asked, self.t if time is None else time, lag, what="a time or a lag")

    psi = weights

    def solution(self, time: Any = None, series: str | None = None) -> Any:
        """Y_t in the noises and the start values."""
        return self._unobserved._in_time(self._at(series), time)

    @property
    def _unobserved(self) -> "VaryingModel":
        start = tuple(given for given in self.system.given if given not in self.process.observations)
        system = replace(self.system, given=start, origin=None)
        return VaryingModel(system, self.symbols, self.conventions) if self.process.observations else self

    def _ahead(self, horizon: Any, origin: Any, series: str | None, question: Callable[[Query], Node]) -> Any:
        if origin is None:
            origin = max((given.time for given in self.process.observations), default=self.t)
        start = SECOND if is_general(origin) else build.number(whole(origin, "the origin"))
        asked = question(forecast_from(self._named(series), start, FIRST))
        return self._answer(asked, horizon, *[origin] * is_general(origin), what="the horizon", least=1)

    def forecast(self, horizon: Any = 1, origin: Any = None, series: str | None = None) -> Any:
        """The best linear predictor of Y at `origin` + `horizon`, by default from the last observation or from t."""
        return self._ahead(horizon, origin, series, lambda forecast: forecast)

    def forecast_variance(self, horizon: Any = 1, origin: Any = None, series: str | None = None) -> Any:
        """The mean square error of `forecast`."""

        def variance(forecast: Query) -> Node:
            error = query("forecast_error", "", forecast.arguments[0], forecast)
            return query("Cov", "", error, error)

        return self._ahead(horizon, origin, series, variance)
