"""Projections that the recursion does not give, for a system that has always run.

What is listed without end is projected on first, by a filter. The finitely many other values then enter through the
normal equations, less their own projections. Forms here have no constant until the means are matched at the end.
"""

from collections.abc import Callable
from collections.abc import Sequence as Values
from contextlib import suppress
from itertools import permutations
from typing import TypeAlias

from symtsa.algebra.numbers.scalar import Scalar
from symtsa.algebra.sequences.form import Form
from symtsa.analysis.forecasting import prediction_filter, wiener_filter
from symtsa.analysis.regression import regression
from symtsa.analysis.spectrum import Spectrum
from symtsa.errors import LimitError, UndecidedError
from symtsa.families.equations import Equations
from symtsa.families.information import FUTURE, PAST, Information, Ray, end_of, place_of
from symtsa.families.steady.moments import Moments

Recursion: TypeAlias = Callable[[Form, Information], Form | None]
_MOST_ORDERED = 4
"""With more pasts than this, they are taken in the order in which they are listed, and in no other."""


def projection(process: Moments, target: Form, known: Information, recursion: Recursion) -> Form:
    """`recursion` gives the projections that follow from running the equations forward, and None for the others."""
    random = Form(target.filters)
    values = [Form(value.filters) for value in known.values if value.filters]
    rays = list(dict.fromkeys(Ray(Form(ray.form.filters), ray.step) for ray in known.rays if ray.form.filters))
    if not random.filters or not (values or rays):
        return Form(constant=process.mean(target) if random.filters else target.constant)
    if not rays:
        found = _on_values(process, random, values, recursion)
    else:
        try:
            found = _with_rays(process, random, values, rays, recursion)
        except UndecidedError:
            if (nearby := _on_nearest(process, random, values, rays)) is None:
                raise
            found = nearby
    for name, weights in found.filters.items():
        if process.trend(name) and weights.denominator.gcd(process.trend_recurrence).degree:
            raise UndecidedError("the projection has no constant, because the trend resonates with an MA root")
    return Form(found.filters, process.level_at(target) - process.level_at(found))


def _combined(weights: Values[Scalar], forms: Values[Form]) -> Form:
    return Form.sum(form * weight for weight, form in zip(weights, forms, strict=True))


def _has_variance(process: Moments, form: Form) -> bool:
    """Whether `form` cancels the model's unit roots."""
    shared = (weights.denominator.gcd(process.determinant) for weights in process.filters(form).values())
    return process.is_plain(form) or not any(map(process.sides.touches_circle, shared))


def _on_values(process: Moments, target: Form, values: list[Form], recursion: Recursion) -> Form:
    if (run := _as_run(target, values)) and process.is_plain(target) and process.spectrum_of(run[0]).above:
        name, last, horizon = run
        weights, _ = process.predictor(name, len(values), horizon)
        return Form.of((name, last - lag, weight) for lag, weight in enumerate(weights))
    if all(_has_variance(process, form) for form in (target, *values)):
        return _on_neighbours(process, target, values)
    # With a unit root there are no normal equations, but the values may make the rest of the past idle.
    listed = Information(tuple(values))
    for origin in sorted({end_of(value) for value in values}):
        past = [Ray(Form.at(name, origin)) for name in process.system.own_series]
        with suppress(UndecidedError):
            if not listed.unlisted(found := _with_rays(process, target, values, past, recursion)):
                return found
    raise UndecidedError(
        "with a unit root this depends on how the series began: give a start value, or list the whole past with dots"
    )


def _on_neighbours(process: Moments, target: Form, values: list[Form]) -> Form:
    """The normal equations. In an autoregression the nearest values settle them, however many more are listed."""
    count = 2 * len(process.system.series) * max(Equations(process.system).memory, 1)
    if len(values) > 2 * count and target.is_finite and all(value.is_finite for value in values):
        ordered = sorted(values, key=lambda value: abs(end_of(value) - end_of(target)))
        found = _combined(regression(process.covariance, target, ordered[:count]), ordered[:count])
        if not any(process.covariance(target - found, value) for value in ordered[count:]):
            return found
    return _combined(regression(process.covariance, target, values), values)


def _as_run(target: Form, values: list[Form]) -> tuple[str, int, int] | None:
    """The series, the last time and the horizon, if a run of values predicts a later one. That system is Toeplitz."""
    if (place := place_of(target)) is None or target != Form.at(*place):
        return None
    name, last = place[0], max(map(end_of, values))
    is_run = set(values) == {Form.at(name, last - lag) for lag in range(len(values))}
    return (name, last, place[1] - last) if is_run and place[1] > last else None


def _with_rays(process: Moments, target: Form, values: list[Form], rays: list[Ray], recursion: Recursion) -> Form:
    if all(ray.step == PAST and ray.form.is_finite for ray in rays):
        # Pasts that end at different times are cut to the earliest, and their later values are listed.
        end = min(end_of(ray.form) for ray in rays)
        values = values + [ray.member(n) for ray in rays for n in range(end_of(ray.form) - end)]
        rays = list(dict.fromkeys(Ray(ray.member(end_of(ray.form) - end)) for ray in rays))

    def projected(form: Form) -> Form:
        found = recursion(form, Information(rays=tuple(rays)))
        found = _on_rays(process, form, rays) if found is None else Form(found.filters)
        if not _has_variance(process, form - found):
            raise UndecidedError("what is listed does not follow the unit root, so the error has no variance")
        return found

    first, news = projected(target), [value - projected(value) for value in values]
    return first + _combined(regression(process.covariance, target - first, news), news)


def _on_rays(process: Moments, target: Form, rays: list[Ray]) -> Form:
    steps = sorted(ray.step for ray in rays)
    if steps == [PAST, FUTURE]:
        return _on_both_sides(process, target, *sorted(rays, key=lambda ray: ray.step))
    if set(steps) == {PAST} or (set(steps) == {FUTURE} and all(_has_variance(process, ray.form) for ray in rays)):
        for order in permutations(rays) if len(rays) <= _MOST_ORDERED else [tuple(rays)]:
            if (apart := _uncorrelated(process, order)) is not None:
                return Form.sum(_on_ray(process, target, ray) for ray in apart)
        raise UndecidedError("a projection on these several series would need a matrix spectral factorisation")
    raise UndecidedError("no exact method here gives a projection on this endless list")


def _uncorrelated(process: Moments, rays: Values[Ray]) -> list[Ray] | None:
    """Rays with the same span that are uncorrelated at all lags, if Gram–Schmidt in this order gives them."""
    found: list[Ray] = []
    for ray in rays:
        rest = ray.form - Form.sum(_on_ray(process, ray.form, earlier) for earlier in found)
        if any(process.cross_spectrum(rest, earlier.form).above for earlier in found):
            return None
        found.append(Ray(rest, ray.step))
    return found


def _on_ray(process: Moments, target: Form, ray: Ray) -> Form:
    """By Wiener and Kolmogorov. The future is the past of the series in reversed time."""
    wold, place = process.wold_of(ray.form.delayed(end_of(ray.form))), place_of(ray.form)
    if not wold.variance:
        return Form()
    is_own = place is not None and ray.form == Form.at(*place) and target.filters.keys() == {place[0]}
    if place and is_own and ray.step == PAST and target.is_finite:
        return ray.form.filtered(prediction_filter(wold.transfer, target.filters[place[0]].shifted(place[1])))
    crossed, sides = process.cross_spectrum(target, ray.form), process.invertible_sides
    if ray.step == PAST:
        return ray.form.filtered(wiener_filter(crossed, wold, sides))
    if not sides.is_outside(wold.ma):
        raise UndecidedError("an MA root lies on the unit circle, so no sum over the future gives this projection")
    reversed_time = Spectrum(crossed.above.mirrored(), crossed.right, crossed.left)
    return ray.form.filtered(wiener_filter(reversed_time, wold, sides).mirrored())


def _on_both_sides(process: Moments, target: Form, past: Ray, future: Ray) -> Form:
    """On all times the filter is S_xy/S_yy. A missing y_s takes away the direction of y_s/S_yy(B) and no other."""
    form, gap = past.form, end_of(future.form) - end_of(past.form)
    if form.delayed(-gap) != future.form:
        raise UndecidedError(
            "no exact method here gives a projection on the past of one series and the future of another"
        )
    if not process.invertible_region.decide(process.has_positive_spectrum(form)):
        raise UndecidedError("a projection on the past and the future needs a spectrum that is nowhere zero")
    inverse = process.cross_spectrum(form, form).function().inverse()
    whole = process.cross_spectrum(target, form).function() * inverse
    duals = [form.delayed(-n).filtered(inverse) for n in range(1, gap)]
    # The covariance of the target with the dual at s is the weight of y_s, and the duals have those of 1/S_yy.
    weights, table = map(process.invertible_sides.expand, (whole, inverse))
    removed = regression(lambda a, b: table[a - b] if b else weights[-a], 0, range(1, gap))
    return form.filtered(whole) - _combined(removed, duals)


def _on_nearest(process: Moments, target: Form, values: list[Form], rays: list[Ray]) -> Form | None:
    """The projection on the first members of each ray, if its error is uncorrelated with all the others."""
    forms = (target, *values, *(ray.form for ray in rays))
    if not all(map(process.is_plain, forms)):
        return None
    times = [time for form in forms for _, time, _ in form.terms()]
    count = max(times) - min(times) + Equations(process.system).memory + 1
    with suppress(LimitError):
        listed = values + [ray.member(n) for n in range(count) for ray in rays]
        found = _combined(regression(process.covariance, target, listed), listed)
        for ray in rays:
            rest = process.cross_covariance(target - found, ray.form)
            if (rest if ray.step < 0 else rest.mirrored()).ahead.section(abs(ray.step)):
                return None
        return found
    return None
