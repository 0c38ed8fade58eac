"""Forecasts of a vector model, and the covariance of their errors."""

from dataclasses import replace

from symtsa.algebra.numbers.matrix import Matrix
from symtsa.algebra.sequences.form import Form
from symtsa.derivation.options import counted
from symtsa.derivation.prose import mention, say
from symtsa.derivation.recipes.vectors.form import VectorForm
from symtsa.derivation.recipes.vectors.matrices import column, exactly, is_printable, showing
from symtsa.derivation.recipes.vectors.responses import error_sum, first_weights, mse, psi
from symtsa.derivation.steps import Step, Working, step
from symtsa.derivation.subject import NotApplicableError, Subject
from symtsa.derivation.writing.lines import from_on, statements
from symtsa.notation import build
from symtsa.notation.tree import Call, Name, Node, Sub


def _predicted(series: Node, horizon: build.Part) -> Node:
    """ŷ_t(h), for the value y_t at the origin."""
    assert isinstance(series, Sub | Call)
    head, indices = (series.base, series.indices) if isinstance(series, Sub) else (series.head, series.arguments)
    if isinstance(head, Sub):
        indices = head.indices + indices
        head = head.base
    assert isinstance(head, Name)
    return build.call(build.sub(replace(head, accent="hat"), *indices), horizon)


def _components(form: VectorForm, origin: Node, horizon: build.Part) -> Node:
    return column(_predicted(form.system.letters.at(name, origin), horizon) for name in form.vector.names)


def _right(form: VectorForm, horizon: int) -> Node:
    known = {i: form.y(i - horizon) if i >= horizon else _predicted(form.y(), horizon - i) for i in form.ar}
    shocks = (build.mul(name, form.e(j - horizon)) for j, (name, _) in form.ma.items() if j >= horizon)
    return build.add(form.intercept[0] if form.intercept else 0, form.lagged(known), *shocks)


def _from_observations(form: VectorForm, last: int) -> tuple[list[Step], list[Node], list[Matrix]]:
    """The forecasts as numbers, if the observations determine them."""
    vector, system = form.vector, form.system
    origin = max((given.time for given in system.given if given.name in system.series), default=None)
    if origin is None:
        return [], [], []
    found = [
        [vector.observed(vector.forecast(Form.at(name, origin + h), origin)) for name in vector.names]
        for h in range(1, last + 1)
    ]
    if any(value.filters for row in found for value in row):
        return [step("observations", say("The observations that are given do not determine these forecasts."))], [], []
    time = build.offset(system.origin or 0, origin)
    items = [
        (Matrix.of([value.constant] for value in row), (_components(form, time, h),)) for h, row in enumerate(found, 1)
    ]
    steps = showing(form, step("observations", say("With the observed values,"), boxed=True), *items)
    return steps, [exactly(form, matrix, name) for matrix, (name,) in items], [matrix for matrix, _ in items]


def forecast(subject: Subject, *, horizon: int = 2) -> Working:
    form = VectorForm.of(subject)
    h, j, last = form.free("h", "m", "n"), form.index, counted(horizon, "horizon")
    if any(form.system.means) or (form.intercept and not isinstance(form.intercept[0], Name | Sub)):
        raise NotApplicableError("the model has a trend or noise with a mean; subtract the mean first")
    covariances = [form.matrix("mse", n) for n in range(1, last + 1)]
    guess, reach = _predicted(form.y(), h), max(form.order, form.ma_order, 1)
    meanings = [(guess, _components(form, form.time, h))] * form.is_stacked_here
    text = (
        "Let {} be the best linear predictor of {} from the series up to time {}. {}Future shocks are "
        "predicted by zero:"
    )
    reason = "By invertibility, the shocks up to then are known. " if form.ma_order else ""
    first = (build.equal(_predicted(form.y(), n), _right(form, n)) for n in range(1, reach + 1))
    later = form.lagged({i: _predicted(form.y(), build.offset(h, -i)) for i in form.ar})
    general = build.equal(guess, build.add(form.intercept[0] if form.intercept else 0, later))
    uses = ["causal", *["invertible"] * bool(form.ma_order)]
    observed, values, forecasts = _from_observations(form, last)
    shocks = build.total(j, 0, build.offset(h, -1), build.mul(psi(j), form.e(build.add(build.neg(h), j))))
    error = build.where(build.equal(build.minus(form.y(build.neg(h)), guess), shocks), from_on(h, 1))
    steps = [
        *form.setting_up(covariance=True),
        step(
            "predict",
            say(text, mention(guess), form.y(build.neg(h)), form.time, reason),
            *first,
            defines=meanings,
            uses=uses,
        ),
        step(
            "recursion",
            say("Further ahead, each forecast comes from those before it:"),
            build.where(general, from_on(h, reach + 1)),
            boxed=True,
        ),
        *observed,
        step("error", say("The error is made of the shocks that are still to come:"), error),
        *first_weights(form, last - 1, step("weights", say("Their weights are"))),
        step(
            "error-covariance",
            say("The shocks are uncorrelated over time, so the covariance of the error is"),
            error_sum(form, h),
            boxed=True,
        ),
        *showing(form, step("values", say("In particular")), *((m, (mse(n),)) for n, m in enumerate(covariances, 1))),
    ]
    known = [exactly(form, m, mse(n)) for n, m in enumerate(covariances, 1) if is_printable(m)]
    outcome = {"error_covariance": covariances, **({"forecast": forecasts} if forecasts else {})}
    return Working(
        say("The forecasts"), tuple(steps), statements(*values, *known, form.in_full(error_sum(form, h))), outcome
    )
