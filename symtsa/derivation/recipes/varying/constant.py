"""A model of any order with constant coefficients, run from its start: its solution and its moments."""

from contextlib import suppress

from symtsa.algebra.sequences.form import Form
from symtsa.derivation.prose import mention, say
from symtsa.derivation.recipes.varying.superposition import Waves, is_plain, product
from symtsa.derivation.solving.characteristic import Characteristic
from symtsa.derivation.solving.solutions import Solution
from symtsa.derivation.steps import Step, Working, step
from symtsa.derivation.subject import NotApplicableError, Subject, earlier
from symtsa.derivation.writing.lines import from_on, packed, recursion, statements
from symtsa.derivation.writing.symbols import expectation, psi
from symtsa.derivation.writing.values import evaluated
from symtsa.errors import LimitError
from symtsa.notation import build
from symtsa.notation.tree import Name, Node


def solution(subject: Subject) -> Working:
    run = Waves.of(subject)
    return Working(
        say("The solution from the start"), tuple(run.steps(True)), run.expansion(), run.view.formula("solution")
    )


def mean(subject: Subject) -> Working:
    run = Waves.of(subject)
    view, sequence, first = run.view, run.evolution.mean(), run.evolution.levels.first
    process, lines = view.started, []
    for name in view.system.series:
        terms, constant = view.now.step(name, 0)
        known = sum((c * view.now.random_mean(x, n) for x, n, c in terms if x not in view.system.series), constant)
        right = view.combination((c, expectation(view.at(x, -n))) for x, n, c in terms if x in view.system.series)
        line = build.equal(expectation(view.at(name)), build.add(view.value(known), right))
        lines.append(build.where(line, from_on(view.t, process.start.begins[name])))
    starts = [
        evaluated(view, process.mean(Form.at(x, n)), expectation(view.place(x, n)))
        for x, n in process.start.values
        if x in view.system.series
    ]
    steps = [step("expectation", say("Take expectations:"), *lines)]
    steps += [step("start", say("The recursion starts from"), *packed(starts))] * bool(starts)
    if sequence.denominator == view.now.determinant and not is_plain(sequence):
        solved = Solution(Characteristic.with_operator(view, sequence.denominator), sequence, view.mean, view.t, first)
        steps, result, conclusion = [*steps, *solved.quoted()], solved.statement(), solved.conclusion()
    elif all(factor.degree <= (1 if factor.variables else 2) for factor, _ in sequence.denominator.factors()):
        result = conclusion = run.closed(view.mean(view.t), sequence, view.t, first)
    else:
        raise NotApplicableError("the mean has no simple closed form")
    steps.append(step("solve", say("Its solution is"), result, boxed=True))
    return Working(say("The mean"), tuple(steps), conclusion, view.formula("mean"))


def _by_weights(run: Waves, s: Name, t: Name) -> Node:
    """Cov(Y_s, Y_t) as a sum of products of weights."""
    view, j = run.view, run.view.index
    later = j if s == t else build.add(j, earlier(t, s))
    products = build.total(j, 0, build.offset(s, -run.evolution.begin), product(psi(j), psi(later)))
    return build.add(run.early_covariance(s, t), build.mul(view.value(view.system.covariance[0, 0]), products))


def _variance(run: Waves) -> Node:
    view, begin, (weights,) = run.view, run.evolution.begin, run.weights.values()
    if not view.presample:
        return run.closed(view.var(view.t), run.evolution.covariance(0), view.t, begin)
    squares = weights.termwise(weights).partial_sums().shifted(begin) * view.system.covariance[0, 0]
    right = build.add(run.early_covariance(view.t, view.t), run.tail(squares, view.t))
    return build.where(build.equal(view.var(view.t), right), from_on(view.t, max(run.first, squares.settled)))


def _one_noise(run: Waves, boxed: bool) -> tuple[list[Step], list[Node]]:
    view, s, t = run.view, run.view.s, run.view.t
    results = [
        build.where(build.equal(view.cov(s, t), _by_weights(run, s, t)), build.relation(run.first, "<=", s, "<=", t))
    ]
    text = say(
        "The shocks are uncorrelated. For {}, the two values share those up to time {}, so", mention(s, "<=", t), s
    )
    variance = build.where(build.equal(view.var(t), _by_weights(run, t, t)), from_on(t, run.first))
    steps = [
        step("covariance", text, *results, boxed=boxed, uses=["uncorrelated shocks"]),
        step("variance", say("In particular"), variance),
    ]
    if all(map(is_plain, run.weights.values())):
        with suppress(LimitError):
            results.append(_variance(run))
            steps.append(step("sum", say("Summing gives"), results[-1], boxed=boxed))
    if view.presample:
        text = say(
            "A shock from before the start has the variance {} if it is random, and 0 if it is set to zero.",
            view.value(view.system.covariance[0, 0]),
        )
        steps.append(step("presample", text))
    return steps, results


def _several_noises(run: Waves, boxed: bool) -> tuple[list[Step], list[Node]]:
    view, t, k, begin = run.view, run.view.t, run.view.lag, run.evolution.begin
    view.require_known_shocks()
    sequences, below = run.evolution.covariances()
    if not all(map(is_plain, sequences)):
        raise NotApplicableError("the covariances have no simple closed form")
    first = [
        run.closed(view.cov(t, build.offset(t, lag)), sequence, t, begin) for lag, sequence in enumerate(sequences)
    ]
    later = build.where(
        recursion(view, below, lambda lag: view.cov(t, build.add(t, lag)), k, len(first)), from_on(t, begin)
    )
    text = "Shocks at different times are uncorrelated. Pair those that two values share, and sum:"
    steps = [
        step("covariance", say(text), *first, boxed=boxed, uses=["uncorrelated shocks"]),
        step(
            "recursion",
            say("Later shocks add nothing to the covariance, so the longer lags follow from"),
            later,
            boxed=boxed,
        ),
    ]
    return steps, [*first, later]


def _covariances(run: Waves, boxed: bool) -> tuple[list[Step], list[Node]]:
    steps, results = (_one_noise if run.has_one_noise else _several_noises)(run, boxed)
    return [*run.steps(), *steps], results


def acvf(subject: Subject) -> Working:
    run = Waves.of(subject)
    steps, results = _covariances(run, True)
    return Working(
        say("The variance and the covariances"), tuple(steps), statements(*results), run.view.formula("acvf")
    )


def acf(subject: Subject) -> Working:
    run = Waves.of(subject)
    view, (steps, _) = run.view, _covariances(run, False)
    s, t = view.s, view.t
    scale = build.call(Name("sqrt"), build.mul(view.var(s), view.var(t)))
    covariance = _by_weights(run, s, t) if run.has_one_noise else view.cov(s, t)
    result = build.where(
        build.equal(view.corr(s, t), build.div(covariance, scale)), build.relation(run.first, "<=", s, "<=", t)
    )
    steps.append(step("divide", say("Divide by the two standard deviations:"), result, boxed=True))
    return Working(say("The correlations"), tuple(steps), result, view.formula("acf"))
