"""Forecasts from the whole past: the equation run forward, with future shocks at their mean."""

from dataclasses import replace

from symtsa.algebra.numbers.scalar import ZERO, total, variable
from symtsa.derivation.options import counted
from symtsa.derivation.prose import Sentence, listing, mention, say, sentences
from symtsa.derivation.recipes.scalar.arma_form import forecasting_form
from symtsa.derivation.recipes.scalar.focus import of_any_series
from symtsa.derivation.recipes.scalar.forecasts.errors import errors
from symtsa.derivation.recipes.scalar.forecasts.origin import FARTHEST, Origin
from symtsa.derivation.recipes.scalar.innovations import innovations
from symtsa.derivation.steps import Step, Working, step
from symtsa.derivation.subject import Subject
from symtsa.derivation.writing.brevity import short_formula
from symtsa.derivation.writing.lines import from_on, statements
from symtsa.notation import build
from symtsa.notation.tree import Node

_MOST_STEPPED = 3
_MOST_TERMS = 8


@of_any_series
def by_recursion(subject: Subject, *, horizon: int | None = None, level: float = 0.95) -> Working:
    """For a symbolic horizon, or the one given. `level` is that of the prediction interval."""
    ahead = None if horizon is None else counted(horizon, "horizon", most=FARTHEST)
    found = innovations(subject) if subject.is_univariate else forecasting_form(subject)
    origin = Origin.of(found.equation, subject)
    steps, results = predicting(origin, ahead)
    error_steps, spread = errors(origin, ahead, level)
    every = (*found.steps, *origin.equation.speaking([*steps, *error_steps]))
    conclusion = found.in_own_terms(statements(*results, spread))
    return Working(
        say("Forecasts of {}", subject.series()), every, conclusion, lambda: origin.outcome(ahead, found.values)
    )


def predicting(origin: Origin, ahead: int | None) -> tuple[list[Step], list[Node]]:
    """The steps to the forecast at one horizon or at all, and its statements."""
    rows = _rows(origin)
    steps = [_forward(origin), step("predict", _rule(origin), *rows, uses=["causal", "invertible"])]
    if ahead is None:
        solved, results = _general(origin, steps[-1])
        steps[-1:] = solved
    else:
        steps += _stepped(origin, ahead, rows)
        results = [origin.statement(ahead)]
    return [*steps, *_missing(origin, ahead or 1)], results


def _forward(origin: Origin) -> Step:
    equation, h = origin.equation, origin.horizon
    past = equation.combination((-c, origin.series(build.offset(h, -n))) for n, c in equation.ar.terms[1:])
    shocks = equation.combination((c, origin.noise(build.offset(h, -n))) for n, c in equation.ma.numerator.terms)
    line = build.equal(origin.series(h), build.add(equation.value(origin.forcing(variable(h.text))), past, shocks))
    text = "Let {} be the best linear predictor of {} from the series up to time {}. The equation for it is"
    return step("forward", say(text, origin.forecast(h), origin.series(h), origin.time(0)), line)


def _rule(origin: Origin) -> Sentence:
    equation, h = origin.equation, origin.horizon
    text = "Predict each term. A future shock is uncorrelated with the past, so it is replaced by its mean."
    known = (
        say("No MA root lies inside the unit circle, so the shocks up to time {} are known.", origin.time(0))
        if equation.ma.numerator.degree
        else ()
    )
    own = mention(origin.forecast(h), "=", origin.series(h))
    seen = say("With {} for {},", own, mention(h, "<=", 0)) if equation.ar.degree else say("So")
    return sentences(say(text), known, seen)


def _row(origin: Origin, horizon: int | Node, reach: int) -> Node:
    """The right side of the forecast, at horizons where the shocks with lags from `reach` on are known."""
    equation = origin.equation

    def predicted(lag: int) -> Node:
        is_seen = isinstance(horizon, int) and horizon <= lag
        return (origin.series if is_seen else origin.forecast)(build.offset(horizon, -lag))

    terms = equation.ma.numerator.terms
    future = total(c for n, c in terms if n < reach) * equation.system.means[0]
    when = ZERO + horizon if isinstance(horizon, int) else variable(origin.horizon.text)
    past = equation.combination((-c, predicted(n)) for n, c in equation.ar.terms[1:])
    shocks = equation.combination((c, origin.noise(build.offset(horizon, -n))) for n, c in terms if n >= reach)
    return build.add(equation.value(origin.forcing(when) + future), past, shocks)


def _rows(origin: Origin) -> list[Node]:
    """The recursion, with a row for each stretch of horizons over which the same shocks are known."""
    h, lags = origin.horizon, [n for n, _ in origin.equation.ma.numerator.terms]
    rows = []
    for before, last in zip(lags, [*lags[1:], None], strict=True):
        if last == before + 1:
            rows.append(build.equal(origin.forecast(last), _row(origin, last, last)))
        else:
            span = from_on(h, before + 1) if last is None else build.relation(before + 1, "<=", h, "<=", last)
            rows.append(build.where(build.equal(origin.forecast(h), _row(origin, h, before + 1)), span))
    return rows


def _stepped(origin: Origin, horizon: int, shown: list[Node]) -> list[Step]:
    """The forecasts in turn, up to the boxed one at `horizon`."""
    early = range(1, min(horizon, _MOST_STEPPED + 1)) if origin.equation.ar.degree else ()
    lines = [line for n in early if (line := origin.statement(n, _row(origin, n, n))) not in shown]
    steps = [step("iterate", say("Work forward one horizon at a time:"), *lines)] if lines else []
    text = "Carry on in the same way:" if horizon > len(early) + 1 and lines else "Therefore"
    return [*steps, step("result", say(text), origin.statement(horizon, _row(origin, horizon, horizon)), boxed=True)]


def _general(origin: Origin, recursion: Step) -> tuple[list[Step], list[Node]]:
    """The closed form in the horizon where it is short, and otherwise the recursion itself as the result."""
    equation = origin.equation
    count = _MOST_STEPPED if origin.is_observed else min(equation.ar.degree, 2)
    lines = [origin.statement(n, _row(origin, n, n)) for n in range(1, count + 1)]
    lines = [line for line in lines if line not in recursion.lines]
    text = "Put in the observations:" if origin.is_observed else "In terms of the known values, the recursion begins"
    early = [step("iterate", say(text), *lines)] if lines else []
    solved = _closed(origin) if equation.ar.degree else None
    if solved is None:
        return [replace(recursion, boxed=True), *early], list(recursion.lines)
    text = "Solve the recursion from its first values:"
    return [recursion, *early, step("result", say(text), solved, boxed=True)], [solved]


def _closed(origin: Origin) -> Node | None:
    equation, h = origin.equation, origin.horizon
    if equation.ar.degree > _MOST_TERMS or equation.ma.numerator.degree > _MOST_TERMS:
        return None
    weights = origin.weights
    first = max(1, *(sequence.settled for sequence in weights.values()))
    mean = equation.steady.trend()
    is_level = equation.side != "on" and equation.system.letters.time not in mean.variables
    is_centred = is_level and not origin.is_observed and not equation.system.means[0]
    terms = [equation.value(mean)] if is_centred else []
    for place, sequence in weights.items():
        if (formula := short_formula(equation, sequence, h, first)) is None:
            return None
        if place is None:
            terms += [] if is_centred else [formula]
        else:
            level = equation.value(mean) if is_centred and place[0] == origin.name else build.ZERO
            terms.append(build.mul(formula, build.minus(origin.value_at(*place), level)))
    return build.where(build.equal(origin.forecast(h), build.add(*terms)), from_on(h, first))


def _missing(origin: Origin, horizon: int) -> list[Step]:
    unknown = [origin.value_at(name, time) for name, time, _ in origin.form(horizon).terms()]
    if not origin.is_observed or not unknown:
        return []
    names = (
        listing(unknown) if len(unknown) <= _MOST_TERMS else say("{} and {} more values", unknown[0], len(unknown) - 1)
    )
    text = "The observations do not determine this forecast: it also needs {}."
    remedy = "The method “projection” gives the best predictor from the observed values alone."
    return [
        step(
            "missing",
            sentences(say(text, names), say(remedy) if origin.equation.steady.is_settled(origin.name) else ()),
        )
    ]
