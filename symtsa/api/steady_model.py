"""What scalar and vector models share: the moments of linear combinations, and forecasts as expressions."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any

import sympy

from symtsa.algebra.numbers.elementary import sqrt
from symtsa.algebra.numbers.polynomial import UNIT, Polynomial
from symtsa.algebra.numbers.scalar import ONE, ZERO, Scalar
from symtsa.algebra.sequences.form import Form
from symtsa.algebra.sequences.seasons import general_term
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.analysis.forcing import at_time
from symtsa.api.arguments import at_general, is_list, listed, three_ways, whole
from symtsa.api.expressions import expression_of, form_of, fresh_index, place_of
from symtsa.api.model import Model
from symtsa.api.symbolic import Symbols, from_sympy, symbols_of, to_sympy
from symtsa.api.symbolic.assembly import series_expression
from symtsa.api.symbolic.scalars import Converter
from symtsa.errors import DoesNotExistError, InputError, UndecidedError
from symtsa.families.model.system import GivenValue
from symtsa.families.steady.steady import Steady

_NAMED_AS_MISSING = 6
_MOST_ROWS = 2000
"""Written out, a forecast at a general horizon has a formula for each lag and season. Past this many, it uses Sums."""


class SteadyModel(Model):
    """A model with constant coefficients that has always run.

    Linear combinations are SymPy expressions in `m.series[...]`, `m.noise[...]`, or any `IndexedBase` named after a
    series or a noise of the model.
    """

    @cached_property
    def steady(self) -> Steady:
        process = self.process
        assert isinstance(process, Steady)
        return process

    def _symbols_with(self, *values: object) -> Symbols:
        """The model's own symbols, and those that come with the arguments of one call."""
        found = {name: s for name, s in symbols_of(*values).items() if isinstance(s, sympy.Symbol)}
        return {**found, **self.symbols}

    def expectation(self, expression: Any) -> Any:
        """E of a linear combination, such as Y[t] - Y[t - 1]."""
        form, now = form_of(expression, self.system)
        self.steady.require_settled(form, "mean")
        level = at_time(self.steady.level(form), self.system.letters.time, from_sympy(now))
        return to_sympy(form.constant + level, self._symbols_with(expression))

    def var(self, expression: Any) -> Any:
        """The variance of a linear combination."""
        return self.cov(expression, expression)

    def cov(self, first: Any, second: Any) -> Any:
        """The covariance of two linear combinations. Between Y[t] and Y[t - k] it is a closed form in k."""
        return self._covariance(first, second, standardised=False)

    def corr(self, first: Any, second: Any) -> Any:
        """The correlation of two linear combinations."""
        return self._covariance(first, second, standardised=True)

    def _covariance(self, first: Any, second: Any, standardised: bool) -> Any:
        (a, now), (b, then) = form_of(first, self.system), form_of(second, self.system)
        scale = self._standardiser(a, b) if standardised else ONE
        symbols = self._symbols_with(first, second)
        if now == then or not a.filters or not b.filters:
            return to_sympy(self.steady.covariance(a, b) * scale, symbols)
        sequence = self.steady.cross_covariance(a, b) * scale
        return at_general(now - then, lambda lag: self._formula(sequence, lag, symbols=symbols))

    def _standardiser(self, first: Form, second: Form) -> Scalar:
        """One over the product of the two standard deviations."""
        a, b = self.steady.covariance(first, first), self.steady.covariance(second, second)
        if not a or not b:
            raise DoesNotExistError("there is no correlation with a quantity whose variance is zero")
        return (a if a == b else self.steady.region.simplify(sqrt(a * b))).inverse()

    def _forecast(self, name: str, horizon: Any, observations: Any = None) -> Any:
        """The forecast of one series, in the three ways of calling."""
        observations = (
            dict(enumerate(listed(observations, "observations"), 1)) if is_list(observations) else observations
        )
        steady, symbols = self._observing(observations), self._symbols_with(observations)
        given = [g.time for g in steady.system.given if g.name in steady.system.series]
        origin = max(given or [g.time for g in steady.system.given], default=0)
        clock = sympy.S.Zero if steady.system.given and not steady.system.origin else self._origin(steady)

        def known(h: int) -> Form:
            return self._filled(steady, steady.forecast(Form.at(name, origin + h), origin))

        def formula(h: Any) -> Any:
            count, below = steady.forecast_recurrence(name)
            forms = [known(step) for step in range(1, count + 1)]
            value = self._continued(forms, below, steady.trend_recurrence, h, clock, symbols)
            return sympy.Piecewise((value, h >= 1), (sympy.IndexedBase(name)[clock + origin + h], True))

        return three_ways(horizon, lambda h: self._expression(known(h), clock, symbols), formula, "the horizon", 0)

    def _origin(self, steady: Steady) -> Any:
        name = steady.system.origin or self.system.letters.time
        return self.symbols.get(name, sympy.Symbol(name))

    def _observing(self, observations: Any) -> Steady:
        """The process with these observations in place of its own. With none at all, time 0 stands for t."""
        steady, system, time = self.steady, self.system, self.system.letters.time
        if observations is not None:
            given, origin = self._given(observations)
            return type(steady)(replace(system, given=given, origin=origin))
        if system.given or not any(time in equation.constant.variables for equation in system.equations):
            return steady
        return type(steady)(replace(system, origin=time))

    def _given(self, observations: Any) -> tuple[tuple[GivenValue, ...], str | None]:
        if not isinstance(observations, Mapping) or not observations:
            raise InputError("observations are a list, oldest first, or a mapping such as {Y[t]: 7, e[t]: 0.5}")
        given, origins = [], set()
        for key, value in observations.items():
            form, now = form_of(key if place_of(key) else self.series[whole(key, "a time")], self.system)
            given += [GivenValue(name, time, Form({}, from_sympy(value))) for name, time, _ in form.terms()]
            origins.add(now)
        if len(origins) > 1 or not ((now := origins.pop()).is_Symbol or now == 0):
            raise InputError("the times of the observations must be numbers, or all count from one symbol")
        return tuple(given), now.name if now.is_Symbol else None

    def _filled(self, steady: Steady, form: Form) -> Form:
        """`form` with the observations put in. They must determine it, if there are any."""
        if not steady.system.given:
            return form
        form = steady.observed(form)
        if not form.is_finite:
            raise UndecidedError(
                "this forecast needs the whole infinite past; "
                "best_linear_predictor gives the one from finitely many values"
            )
        if form.filters:
            now = self._origin(steady) if steady.system.origin else 0
            missing = [f"{name}[{now + time}]" for name, time, _ in form.terms()]
            shown = ", ".join(missing[:_NAMED_AS_MISSING]) + ", …" * (len(missing) > _NAMED_AS_MISSING)
            raise UndecidedError(
                f"the observations do not determine this forecast: it also needs {shown}; give what is missing, or use "
                "best_linear_predictor for the forecast from these values alone"
            )
        return form

    def _expression(self, form: Form, now: Any, symbols: Symbols) -> Any:
        """A form whose infinite filters run into the past."""
        finite = Form({name: f for name, f in form.filters.items() if f.is_finite}, form.constant)
        j, sums = fresh_index(now, *self.system.parameters), []
        for name, weights in form.filters.items():
            if not weights.is_finite:
                term = self._formula(weights.shifted(-weights.start), j, self.steady.invertible_region)
                sums.append(series_expression(term * sympy.IndexedBase(name)[now - weights.start - j], j, 0, sympy.oo))
        return sympy.Add(expression_of(finite, now, Converter(symbols)), *sums)

    def _continued(
        self, forms: list[Form], below: Polynomial, trend: Polynomial, horizon: Any, now: Any, symbols: Symbols
    ) -> Any:
        """The general member of a list of forecasts whose weights follow `below`, and constants `below` · `trend`."""

        def general(values: list[Scalar], recurrence: Polynomial) -> Any:
            sequence = Sequence.continuing(values, recurrence, 1)
            return self._formula(sequence, horizon, self.steady.invertible_region, first=1, symbols=symbols)

        terms = [general([form.constant for form in forms], below * trend)]
        is_finite = all(form.is_finite for form in forms)
        if is_finite and self._has_many_rows(below):
            terms.append(self._convolved(forms, below, horizon, now, symbols))
        elif is_finite:
            for name, time in dict.fromkeys((name, time) for form in forms for name, time, _ in form.terms()):
                weights = [form.filters[name][-time] if name in form.filters else ZERO for form in forms]
                terms.append(general(weights, below) * sympy.IndexedBase(name)[now + time])
        else:
            basis = forms[: max(len(forms) - trend.degree, 0)]
            for n, form in enumerate(basis):
                weight = general([ONE if m == n else ZERO for m in range(len(basis))], below)
                terms.append(weight * self._expression(Form(form.filters), now, symbols))
        return sympy.Add(*terms)

    def _has_many_rows(self, below: Polynomial) -> bool:
        if below.degree**2 <= _MOST_ROWS:
            return False
        seasons = general_term(Sequence(UNIT, below), self.steady.invertible_region).seasons
        return below.degree * len(seasons) > _MOST_ROWS

    def _convolved(self, forms: list[Form], below: Polynomial, horizon: Any, now: Any, symbols: Symbols) -> Any:
        """Σ_j U_{h-j} R_j, where U(z) = 1/`below`, and R_j is what its recurrence leaves of the jth forecast.

        Each term of the model's equation runs through some R_j, and gives one Sum.
        """
        runs: dict[tuple[str, int, Scalar], list[int]] = {}
        for n in range(1, len(forms) + 1):
            rest = Form.sum(Form(forms[n - 1 - lag].filters) * c for lag, c in below.terms if lag < n)
            for name, time, c in rest.terms():
                runs.setdefault((name, time - n, c), []).append(n)
        j, sums = fresh_index(horizon, now, *self.system.parameters, first=1), []
        weight = self._formula(Sequence(UNIT, below), horizon - j, self.steady.invertible_region, symbols=symbols)
        for (name, offset, c), steps in runs.items():
            term = weight * sympy.IndexedBase(name)[now + j + offset]
            for _, pairs in groupby(enumerate(steps), key=lambda pair: pair[1] - pair[0]):
                run = [n for _, n in pairs]
                sums.append(to_sympy(c, symbols) * sympy.Sum(term, (j, run[0], run[-1])))
        return sympy.Add(*sums)
