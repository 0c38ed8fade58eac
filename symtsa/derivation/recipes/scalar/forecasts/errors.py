"""The error of a forecast, its variance and limit, and the prediction interval."""

from fractions import Fraction
from statistics import NormalDist

from symtsa.algebra.numbers.elementary import sqrt
from symtsa.algebra.numbers.scalar import ONE, scalar
from symtsa.derivation.prose import Sentence, say
from symtsa.derivation.recipes.scalar.forecasts.origin import Origin
from symtsa.derivation.steps import Step, step
from symtsa.derivation.writing.brevity import (
    has_few_parameters,
    has_short_moments,
    has_simple_roots,
    inline_or,
    is_short,
    over,
    short_rows,
    valued,
)
from symtsa.derivation.writing.lines import equalities, from_on, packed
from symtsa.derivation.writing.symbols import gamma, psi
from symtsa.derivation.writing.values import evaluated
from symtsa.errors import InputError
from symtsa.notation import build
from symtsa.notation.tree import Big, Cases, Group, Name, Neg, Node, PlusMinus
from symtsa.notation.write.rounding import rounded

_MOST_WEIGHTS = 4


def quantile(level: object) -> Fraction:
    """The normal quantile for a central interval, to three decimals."""
    try:
        share = float(str(level))
    except ValueError:
        share = 0.0
    if not 0 < share < 1:
        raise InputError(f"level must be a number between 0 and 1, such as 0.95, not {level!r}")
    return Fraction(f"{NormalDist().inv_cdf((1 + share) / 2):.3f}")


def errors(origin: Origin, horizon: int | None, level: float) -> tuple[list[Step], Node]:
    """The steps, and the statement of the variance."""
    equation, steady, j = origin.equation, origin.equation.steady, origin.equation.index
    h = origin.horizon if horizon is None else build.node(horizon)
    last, mean = build.offset(h, -1), equation.value(equation.system.means[0])
    shocks = build.total(
        j,
        0,
        last,
        build.mul(
            psi(j),
            build.minus(equation.system.letters.at(equation.system.noises[0], build.minus(origin.time(h), j)), mean),
        ),
    )
    error = build.equal(origin.error(h), build.minus(origin.series(h), origin.forecast(h)), shocks)
    variance = build.call(Name("Var"), origin.error(h))
    squares = build.mul(equation.value(equation.variance), build.total(j, 0, last, build.power(psi(j), 2)))
    steps = [
        step("error", say("The error is made of the shocks that come after time {}:", origin.time(0)), error),
        _weights(origin, horizon),
    ]
    text = "These shocks are uncorrelated, so"
    if horizon is None:
        formula = _closed_variance(origin)
        ranges = [from_on(h, 1)] * (not isinstance(formula, Cases))
        summed = build.where(build.equal(variance, squares), from_on(h, 1))
        result = summed if formula is None else build.where(build.equal(variance, formula), *ranges)
        steps.append(step("variance", say(text), summed, uses=["white noise"], boxed=formula is None))
        steps += [] if formula is None else [step("sum", say("Sum the squares:"), result, boxed=True)]
        stated = (
            result
            if formula is not None
            else evaluated(equation, steady.error_variances()[1], build.call(Name("Var"), origin.error(1)))
        )
    else:
        value = steady.error_variances()[horizon]
        steps.append(
            step("variance", say(text), valued(equation, value, variance, squares), uses=["white noise"], boxed=True)
        )
        stated = evaluated(equation, value, variance)
    return [*steps, _limit(origin), step("interval", _interval(origin, horizon, level), uses=["normal noise"])], stated


def _weights(origin: Origin, horizon: int | None) -> Step:
    equation, j = origin.equation, origin.equation.index
    weights = equation.transfer
    quotient = inline_or(build.div(equation.ma_operator(), equation.ar_operator()), "the MA operator over the AR one")
    if horizon is None and equation.ar.degree and (rows := short_rows(equation, weights, j, 0)):
        formula = (
            build.where(build.equal(psi(j), rows[0][0]), from_on(j, 0))
            if len(rows) == 1
            else build.equal(psi(j), Cases(tuple(rows)))
        )
        return step("weights", say("The weights are the coefficients of {}:", quotient), formula)
    if not equation.ar.degree:
        return step("weights", say("The weights are the coefficients of {}.", quotient))
    lags = (n for n in range(min(horizon or _MOST_WEIGHTS, _MOST_WEIGHTS)) if is_short(weights[n]))
    lines = packed(evaluated(equation, weights[n], psi(n)) for n in lags)
    return step("weights", say("The weights are the coefficients of {}, which begin", quotient), *lines)


def _closed_variance(origin: Origin) -> Node | None:
    equation, h = origin.equation, origin.horizon
    ar, weights, scale = equation.ar, equation.transfer, equation.value(equation.variance)
    if ar.period > 1 or ar.degree > 2 or not has_few_parameters(equation) or not has_simple_roots(equation, ar):
        return None
    if ar.degree == 1 and ar[1] ** 2 != 1 and (first := weights.settled) <= 1:
        ratio = equation.value(-ar[1])
        fading = build.power(
            ratio.operand if isinstance(ratio, Neg) else ratio, build.offset(build.mul(2, h), -2 * first)
        )
        lead, gap = weights[first] ** 2, 1 - ar[1] ** 2
        lead, gap = (lead / gap, ONE) if gap.is_number else (lead, gap)
        geometric = build.mul(equation.value(lead), build.minus(1, fading))
        geometric = geometric if gap == 1 else over(geometric, equation.value(gap))
        squares = build.add(equation.value(weights[0] ** 2 * first), geometric)
        return build.mul(scale, squares)
    if ar.degree == 2 and ar.variables:
        return None
    unit = equation.variance if ar.degree and not equation.variance.is_number else ONE
    rows, scale = short_rows(equation, equation.steady.forecast_variance() * (1 / unit), h, 1), equation.value(unit)
    if rows is None or len(rows) == 1:
        return build.mul(rows[0][0], scale) if rows else None
    return Cases(tuple((build.mul(formula, scale), span) for formula, span in rows))


def _limit(origin: Origin) -> Step:
    equation, h = origin.equation, origin.horizon
    if equation.side == "on":
        text = "With a unit root the weights do not die out, so the variance grows without bound as the horizon does."
        return step("limit", say(text))
    limit = Big("lim", h, None, build.INFINITY, build.call(Name("Var"), origin.error(h)))
    line = equalities(limit, gamma(0))
    if has_short_moments(equation):
        line = valued(equation, equation.steady.covariances()[0], limit, gamma(0))
    text = "Far ahead the past is of no help: the forecast approaches the mean, and"
    return step("limit", say(text), line, uses=["stationary"])


def _interval(origin: Origin, horizon: int | None, level: float) -> Sentence:
    equation, z = origin.equation, quantile(level)
    h = origin.horizon if horizon is None else build.node(horizon)
    spread = build.call(Name("sqrt"), build.call(Name("Var"), origin.error(h)))
    interval = build.add(origin.forecast(h), PlusMinus(build.mul(build.number(z, decimal=True), spread)))
    text = "If the shocks are normal, a {} prediction interval for {} is {}"
    sentence = say(text, f"{100 * float(level):g}%", origin.series(h), interval)
    ahead = horizon or 1
    form, variance = origin.form(ahead), equation.steady.error_variances()[ahead]
    if form.filters or not form.constant.is_number or not variance.is_number:
        return say("{}.", sentence)
    ends = Group(tuple(rounded(form.constant + side * scalar(z) * sqrt(variance), 4) for side in (-1, 1)), "[")
    return say("{}, which is {}.", sentence, ends) if horizon else say("{}. One step ahead it is {}.", sentence, ends)
