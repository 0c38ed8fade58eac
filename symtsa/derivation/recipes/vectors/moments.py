"""The mean of a vector model, and its covariance and correlation matrices by the matrix Yule–Walker equations."""

from itertools import combinations_with_replacement

from symtsa.algebra.numbers.elementary import sqrt
from symtsa.algebra.numbers.matrix import Matrix
from symtsa.derivation.options import counted
from symtsa.derivation.prose import mention, say
from symtsa.derivation.recipes.vectors.form import VectorForm
from symtsa.derivation.recipes.vectors.matrices import exactly, is_printable, showing, written
from symtsa.derivation.recipes.vectors.responses import first_weights, psi
from symtsa.derivation.steps import Step, Working, step
from symtsa.derivation.subject import NotApplicableError, Subject
from symtsa.derivation.writing.lines import from_on, statements
from symtsa.derivation.writing.symbols import expectation
from symtsa.evaluation.values import as_matrix
from symtsa.notation import build
from symtsa.notation.tree import Group, Name, Node, Power, Transpose
from symtsa.quantities.registry import query


def gamma(lag: build.Part) -> Node:
    """Γ(h). At a negative whole number it is written Γ(-h)'."""
    return Transpose(gamma(-lag)) if isinstance(lag, int) and lag < 0 else build.call(Name("Gamma"), lag)


def mean(subject: Subject) -> Working:
    form = VectorForm.of(subject)
    steps = [*form.setting_up(), *form.requiring_stability("mean")]
    mean = form.answer("E", query("series", "", form.time))
    value, level = as_matrix(mean.at()), expectation(form.y())
    constant = form.intercept[0] if form.intercept else build.ZERO
    if any(form.system.means):
        weight = build.add(*(name for name, _ in form.ma.values())) if list(form.ma) == [0] else form.ma_polynomial(1)
        constant = build.add(constant, build.mul(weight, expectation(form.e())))
    conclusion = exactly(form, value, expectation(form.in_series()))
    if any(form.system.letters.time in entry.variables for (entry,) in value.rows):
        line = build.equal(level, build.add(constant, form.lagged({i: expectation(form.y(i)) for i in form.ar})))
        text = say("Try a mean of the same form as the deterministic term, and compare coefficients:")
        steps += [
            step("expectation", say("Take expectations:"), line),
            *showing(form, step("trend", text, boxed=True), (value, (level,))),
        ]
        return Working(say("The mean"), tuple(steps), conclusion, value)
    mu = form.free("mu", "m")
    line = build.equal(mu, build.add(constant, form.lagged(dict.fromkeys(form.ar, mu))))
    text = say("Take expectations, with {} at every time:", build.equal(mu, level))
    steps.append(step("expectation", text, line, defines=[(mu, level)], uses=["stationary"]))
    if not form.ar:
        steps += showing(form, step("solve", say("That is,"), boxed=True), (value, (mu,)))
    elif constant == build.ZERO:
        steps += showing(
            form,
            step("solve", say("The matrix {} is invertible, so", form.ar_polynomial(1)), boxed=True),
            (value, (mu,)),
        )
    else:
        inverse = Power(Group((form.ar_polynomial(1),)), build.number(-1))
        steps += showing(
            form,
            step("invert", say("There is no unit root, so {} is invertible:", form.ar_polynomial(1))),
            (form.vector.long_run.inverse(), (inverse,)),
        )
        steps += showing(form, step("solve", say("Therefore"), boxed=True), (value, (mu, build.mul(inverse, constant))))
    return Working(say("The mean"), tuple(steps), conclusion, value)


def _equation(form: VectorForm, lag: int) -> Node:
    """The right side of the Yule–Walker equation at one lag."""

    def weight(j: int) -> Node:
        return build.ONE if not j and form.ma.get(0, (None,))[0] == build.ONE else Transpose(psi(j))

    shocks = (build.mul(name, form.sigma[0], weight(j - lag)) for j, (name, _) in form.ma.items() if j >= lag)
    return build.add(form.lagged({i: gamma(lag - i) for i in form.ar}), *shocks)


def _general(form: VectorForm, h: Name) -> Node:
    if form.order == 1:
        power = build.power(form.ar[1][0], build.offset(h, -form.ma_order))
        return build.where(build.equal(gamma(h), build.mul(power, gamma(form.ma_order))), from_on(h, form.ma_order))
    earlier = form.lagged({i: gamma(build.offset(h, -i)) for i in form.ar})
    return build.where(build.equal(gamma(h), earlier), from_on(h, form.ma_order + 1))


def _entry_equations(form: VectorForm, noise: Matrix) -> list[Node]:
    """Γ(0) = A Γ(0) A' + the `noise`, entry by entry."""
    a, places = form.ar[1][1], [(i, j) for i in range(form.size) for j in range(i, form.size)]
    names = {(i, j): build.call(build.sub(Name("gamma"), int(f"{i + 1}{j + 1}")), 0) for i, j in places}

    def right(i: int, j: int) -> Node:
        terms = ((a[i, k] * a[j, m] + a[i, m] * a[j, k] * (k != m), names[k, m]) for k, m in places)
        return build.add(form.combination(terms), form.value(noise[i, j]))

    return [build.equal(names[place], right(*place)) for place in places]


def _yule_walker(form: VectorForm, h: Name, last: int, boxed: bool) -> list[Step]:
    """The steps to Γ(0), …, Γ(last)."""
    vector, p, q = form.vector, form.order, form.ma_order
    steps = [*form.setting_up(covariance=True), *form.requiring_stability("covariances")]
    if q or form.ma[0][0] != build.ONE:
        steps += first_weights(form, q, step("weights", say("The first weights of the shocks in {} are", form.y())))
    meaning = build.equal(gamma(h), build.call(Name("Cov"), form.y(), form.y(h)))
    text = (
        "Write {}, so that {}. Take the covariance of the equation with {}. By causality, only shocks up "
        "to that time contribute:"
    )
    symmetry = build.equal(gamma(build.neg(h)), Transpose(gamma(h)))
    equations = [build.equal(gamma(n), _equation(form, n)) for n in range(max(p, q) + 1)]
    steps.append(step("yule-walker", say(text, meaning, symmetry, form.y(h)), *equations, uses=["causal"]))
    solved = max(p - 1, 0)
    text = "These equations are linear in the entries of the matrices. Solving them gives" if p else "That is,"
    if p == 1 and not q:
        a, (m, weight) = form.ar[1][0], form.ma[0]
        noise = build.mul(m, form.sigma[0], m if m == build.ONE else Transpose(m))
        line = build.equal(gamma(0), build.add(build.mul(a, gamma(0), Transpose(a)), noise))
        steps.append(step("lyapunov", say("Substitute the second equation into the first:"), line))
        text = "This is linear in the entries of the matrix. Solving it gives"
        if form.size == 2:
            entries = _entry_equations(form, weight @ form.sigma[1] @ weight.transposed())
            steps.append(step("entries", say("Entry by entry, since the matrix is symmetric,"), *entries))
            text = "The solution of these linear equations is"
    steps += showing(
        form, step("solve", say(text), boxed=boxed), *((vector.gamma(n), (gamma(n),)) for n in range(solved + 1))
    )
    if later := [(vector.gamma(n), (gamma(n), _equation(form, n))) for n in range(solved + 1, last + 1)]:
        steps += showing(form, step("recursion", say("Then")), *later)
    return steps


def _last(form: VectorForm, lags: int | None) -> int:
    if 0 not in form.ma:
        raise NotApplicableError("no shock enters the model at once")
    if lags is not None:
        return counted(lags, "lags", 0)
    return (
        max(form.order - 1, form.ma_order) if form.vector.determinant.variables else max(form.order, form.ma_order, 1)
    )


def acvf(subject: Subject, *, lags: int | None = None) -> Working:
    form = VectorForm.of(subject)
    h, last = form.free("h", "k", "m"), _last(form, lags)
    steps = _yule_walker(form, h, last, True)
    steps.append(
        step("result", say("At the later lags no shock contributes, so"), general := _general(form, h), boxed=True)
    )
    matrices = [form.vector.gamma(n) for n in range(last + 1)]
    known = (
        exactly(form, m, gamma(n))
        for n, m in enumerate(matrices[: max(form.order, form.ma_order + 1)])
        if is_printable(m)
    )
    return Working(
        say("The autocovariance matrices"), tuple(steps), statements(*known, form.in_full(general)), matrices
    )


def acf(subject: Subject, *, lags: int | None = None) -> Working:
    form = VectorForm.of(subject)
    vector, h, last = form.vector, form.free("h", "k", "m"), _last(form, lags)
    steps, scale, letter = _yule_walker(form, h, last, False), form.free("D", "S"), form.free("R", "rho")
    inverse, variance = Power(scale, build.number(-1)), vector.gamma(0)
    if not all(entry.is_number for row in variance.rows for entry in row):
        return _symbolic(form, steps, h, last)
    matrices = [vector.correlation(n) for n in range(last + 1)]
    deviations = Matrix.diagonal(sqrt(variance[i, i]) for i in range(form.size))
    opening = step(
        "deviations",
        say("The standard deviations are the square roots of the diagonal of {}:", gamma(0)),
        defines=[(scale, written(form, deviations))],
    )
    formula = mention(build.call(letter, h), "=", build.mul(inverse, gamma(h), inverse))
    text = say("Divide each covariance by its two standard deviations, {}:", formula)
    names = [build.call(letter, n) for n in range(last + 1)]
    steps += showing(form, opening, (deviations, (scale,)))
    steps += showing(
        form, step("divide", text, boxed=True), *((m, (name,)) for m, name in zip(matrices, names, strict=True))
    )
    conclusion = statements(*(exactly(form, m, name) for m, name in zip(matrices, names, strict=True)))
    return Working(say("The correlation matrices"), tuple(steps), conclusion, matrices)


def _symbolic(form: VectorForm, steps: list[Step], h: Name, last: int) -> Working:
    """With symbols the correlations are long roots, so they are given by their formulas."""

    def correlation(first: str, second: str) -> Node:
        pair, spreads = (
            (form.at(first), form.at(second, h)),
            [build.call(Name("Var"), form.at(x)) for x in (first, second)],
        )
        scale = spreads[0] if first == second else build.call(Name("sqrt"), build.mul(*spreads))
        return build.equal(build.call(Name("Corr"), *pair), build.div(build.call(Name("Cov"), *pair), scale))

    lines = [correlation(*pair) for pair in combinations_with_replacement(form.vector.names[:2], 2)]
    text = "Divide each entry of {} by its two standard deviations, from the diagonal of {}{}"
    steps = [
        *steps,
        step(
            "divide",
            say(text, gamma(h), gamma(0), ":" if form.size == 2 else ". For the first two series,"),
            *lines,
            boxed=True,
        ),
    ]
    return Working(
        say("The correlation matrices"),
        tuple(steps),
        statements(*lines),
        lambda: [form.vector.correlation(n) for n in range(last + 1)],
    )
