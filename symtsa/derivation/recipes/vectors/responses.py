"""The weights Ψ_j of a vector model, its orthogonalised impulse responses, and each shock's share of the error."""

from symtsa.algebra.numbers.matrix import Matrix
from symtsa.derivation.options import counted
from symtsa.derivation.prose import mention, say
from symtsa.derivation.recipes.vectors.form import IDENTITY, VectorForm
from symtsa.derivation.recipes.vectors.matrices import exactly, is_printable, showing, written
from symtsa.derivation.steps import Step, Working, step
from symtsa.derivation.subject import NotApplicableError, Subject
from symtsa.derivation.writing.lines import from_on, statements
from symtsa.notation import build
from symtsa.notation.tree import Name, Node, Transpose


def psi(index: build.Part) -> Node:
    return build.sub(Name("Psi"), index)


def mse(horizon: build.Part) -> Node:
    return build.call(Name("MSE"), horizon)


def error_sum(form: VectorForm, horizon: Node) -> Node:
    """MSE(h) = Σ Ψ_j Σ Ψ_j'."""
    j = form.index
    total = build.total(j, 0, build.offset(horizon, -1), build.mul(psi(j), form.sigma[0], Transpose(psi(j))))
    return build.where(build.equal(mse(horizon), total), from_on(horizon, 1))


def _recursion(form: VectorForm, lag: int) -> Node:
    """Ψ_lag from the weights before it."""
    plain = form.ma.get(0, (None,))[0] == build.ONE
    own = form.ma[lag][0] if lag in form.ma else build.ZERO
    found = build.add(
        form.lagged({i: build.ONE if plain and i == lag else psi(lag - i) for i in range(1, lag + 1)}), own
    )
    return IDENTITY if found == build.ONE else found


def _general(form: VectorForm) -> Node:
    j, first = form.index, max(form.order, form.ma_order + 1)
    if form.order == 1:
        last = form.ma_order
        start = psi(last) if last or form.ma[0][0] != build.ONE else build.ONE
        return build.where(
            build.equal(psi(j), build.mul(build.power(form.ar[1][0], build.offset(j, -last)), start)), from_on(j, last)
        )
    earlier = form.lagged({i: psi(build.offset(j, -i)) for i in form.ar})
    return build.where(build.equal(psi(j), earlier), from_on(j, first))


def first_weights(form: VectorForm, last: int, opening: Step) -> list[Step]:
    """Ψ_0 to Ψ_last, each from those before it."""
    if any(weights.behind for row in form.vector.psi_sequences for weights in row):
        raise NotApplicableError(
            "the stationary solution depends on later shocks, so its weights do not follow from running the equations "
            "forward; `ask` gives them"
        )
    lags = range(last + 1)
    items = [(form.matrix("psi", j), (psi(j), _recursion(form, j))) for j in lags]
    if items[0][1][1] != IDENTITY:
        return showing(form, opening, *items)
    return showing(form, step(opening.rule, opening.sentence, build.equal(psi(0), IDENTITY)), *items[1:])


def _last(form: VectorForm, lags: int | None) -> int:
    return max(form.order, form.ma_order, 2) if lags is None else counted(lags, "lags", 0)


def _concluded(form: VectorForm, matrices: list[Matrix], names: list[Node], otherwise: Node) -> Node:
    known = [exactly(form, matrix, name) for matrix, name in zip(matrices, names, strict=True) if is_printable(matrix)]
    return statements(*known) if known else form.in_full(otherwise)


def weights(subject: Subject, *, lags: int | None = None) -> Working:
    form = VectorForm.of(subject)
    j, z, last = form.index, form.variable, _last(form, lags)
    series = build.total(j, 0, build.INFINITY, build.mul(psi(j), build.power(z, j)))
    identity = mention(build.mul(form.ar_polynomial(z), series) if form.ar else series, "=", form.ma_polynomial(z))
    text = "Let {} be the effect of {} on {} when the equations are run forward. Then {}. Match the powers of {}:"
    steps = [
        *form.setting_up(),
        *first_weights(form, last, step("match", say(text, psi(j), form.e(j), form.y(), identity, z))),
    ]
    words = "Each further step multiplies by the same matrix, so" if form.order == 1 else "The later powers give"
    steps.append(step("recursion", say(words), general := _general(form), boxed=True))
    return Working(
        say("The weights {}", psi(j)),
        tuple(steps),
        form.in_full(general),
        [form.matrix("psi", n) for n in range(last + 1)],
    )


def _orthogonalising(form: VectorForm, last: int, boxed: bool) -> tuple[list[Step], list[Node]]:
    """The steps to Θ_0, …, Θ_last, and their names."""
    vector, j, factor = form.vector, form.index, form.free("P", "C", "G")
    text = (
        "Factor the covariance as {}, with {} lower triangular. The shocks {} with {} are then "
        "uncorrelated, of variance 1, "
        "and none moves an earlier series at once:"
    )
    shock = build.sub(form.free("xi", "eta", "zeta"), form.time)
    split, moved = (
        build.equal(form.sigma[0], build.mul(factor, Transpose(factor))),
        mention(form.e(), "=", build.mul(factor, shock)),
    )
    opening = step(
        "cholesky", say(text, split, factor, shock, moved), defines=[(factor, written(form, vector.cholesky))]
    )
    steps = [*form.setting_up(covariance=True), *showing(form, opening, (vector.cholesky, (factor,)))]
    steps += first_weights(form, last, step("weights", say("The responses to the original noises are")))
    names = [
        (build.sub(Name("Theta"), n),) * (not form.uses("Theta")) + (build.mul(psi(n), factor),)
        for n in range(last + 1)
    ]
    text = "The response of each series (row) to each shock (column) after {} steps is {}:"
    opening = step("responses", say(text, j, build.mul(psi(j), factor)), boxed=boxed)
    steps += showing(form, opening, *((form.matrix("response", n), chain) for n, chain in enumerate(names)))
    return steps, [build.sub(Name("Theta"), n) for n in range(last + 1)]


def orthogonalised(subject: Subject, *, lags: int = 2) -> Working:
    form = VectorForm.of(subject)
    steps, names = _orthogonalising(form, counted(lags, "lags", 0), True)
    responses = [form.matrix("response", n) for n in range(len(names))]
    return Working(
        say("The orthogonalised impulse responses"),
        tuple(steps),
        _concluded(form, responses, names, _general(form)),
        responses,
    )


def decomposition(subject: Subject, *, horizon: int = 2) -> Working:
    form = VectorForm.of(subject)
    h, horizons = form.free("h", "m", "n"), range(1, counted(horizon, "horizon") + 1)
    shares = [form.matrix("decomposition", n) for n in horizons]
    steps, _ = _orthogonalising(form, horizons[-1] - 1, False)
    text = say("Since the shocks are uncorrelated, the covariance of the forecast error at the horizon {} is", h)
    steps += showing(
        form,
        step("error-covariance", text, error_sum(form, h)),
        (form.matrix("mse", horizons[-1]), (mse(horizons[-1]),)),
    )
    text = say(
        "Each diagonal entry is the sum of the squared responses in its row, over the first {} steps. "
        "Dividing the part that each shock (column) contributes by the whole gives the shares",
        h,
    )
    names = [build.call(Name("FEVD"), n) for n in horizons]
    steps += showing(
        form, step("shares", text, boxed=True), *((m, (name,)) for m, name in zip(shares, names, strict=True))
    )
    return Working(
        say("The forecast error variance by shock"),
        tuple(steps),
        _concluded(form, shares, names, error_sum(form, h)),
        shares,
    )
