"""How each quantity can vary with its indices. These bounds are what turns a finite comparison into a proof."""

from dataclasses import replace
from itertools import combinations, product
from typing import TYPE_CHECKING

from symtsa.algebra.numbers.scalar import ONE, Scalar, variable
from symtsa.algebra.sequences.two_sided import TwoSided
from symtsa.evaluation.growth import CONSTANT, LINEAR, Growth, block, sum_of, unknown
from symtsa.evaluation.shape import Direction
from symtsa.families.recurrences.recurrent import Recurrent
from symtsa.notation.tree import Big, Name, Node, Power, Sub, children, walk
from symtsa.quantities.query import Query, quantities_in

if TYPE_CHECKING:
    from symtsa.quantities.meaning import ModelEvaluator

_PART = "#part"
"""A binding that says which part of a random variable is being measured, as a variable of that name."""
_MEAN, _WEIGHTS = variable("mean"), variable("weights")


def growth_of(evaluator: "ModelEvaluator", node: Query, along: Direction) -> Growth:
    kind, setting = node.kind, evaluator.setting
    if kind == "E":
        mean = along.bound(_PART, _MEAN).growth(node.arguments[0])
        return mean + _covariance(evaluator, node.arguments[0], None, along)
    if kind in ("Cov", "Corr"):
        first, second = node.arguments
        found = _covariance(evaluator, first, second, along)
        if kind == "Cov":
            return found
        scale = _covariance(evaluator, first, first, along) * _covariance(evaluator, second, second, along)
        return found * (scale if scale.is_constant else scale + unknown(node))
    if kind == "length":
        return along.growth(node.arguments[0])
    if kind == "forecast":
        return _forecast(evaluator, node, along)
    indices = [along.symbolic(argument) for argument in node.arguments]
    if kind == "series" and len(indices) == 1:
        return _series(evaluator, node, indices[0], along)
    index = indices[0]
    if kind in ("acvf", "acf", "psi"):
        return _two_sided(getattr(setting.steady, kind)(node.name), index, along)
    if kind in ("pi", "mse", "mean_variance"):
        method = {"pi": "pi", "mse": "forecast_variance", "mean_variance": "sample_mean_variance"}[kind]
        sequence = getattr(setting.steady, method)(node.name) if not setting.forward else None
        found = unknown(node) if sequence is None else along.of_sequence(sequence.denominator, sequence, index)
        return found * along.growth(node.arguments[0]) ** -2 if kind == "mean_variance" else found
    order, reach = _extent(evaluator)
    step = along.whole_step(index)
    if kind == "pacf" and setting.steady.ma_determinant.degree == 0 and len(setting.system.noises) == 1:
        return along.at_breaks(CONSTANT, [index], order + 1)
    if kind in ("Gamma", "correlation", "Psi", "response", "error_covariance") and step is not None:
        size = order * (order + 1) // 2 + 1 if kind == "error_covariance" else 2 * order
        return along.at_breaks(block((kind, step), size if step else 0), [index], reach)
    if all(along.whole_step(each) == 0 for each in indices) and kind in ("entry", "root", "reciprocal_root"):
        return CONSTANT
    return along.at_breaks(unknown(node), [i for i in indices if i is not None and along.is_linear(i)], 2 * reach)


def _extent(evaluator: "ModelEvaluator") -> tuple[int, int]:
    """The order of the recurrence that all weights follow, and the most lags before they follow it."""
    system = evaluator.system
    spans = [max(abs(f.start) + f.numerator.degree for f in equation.filters.values()) for equation in system.equations]
    return evaluator.setting.steady.determinant.degree if evaluator.setting.has_steady else 0, sum(spans)


def _two_sided(sequence: TwoSided, index: Scalar | None, along: Direction) -> Growth:
    step = along.whole_step(index)
    ahead = along.of_sequence(sequence.ahead.denominator, sequence.ahead, index)
    if index is None or step is None:
        return ahead
    behind = along.of_sequence(sequence.behind.denominator, sequence.behind, -index)
    both = along.at_breaks(ahead + behind, [index])
    return replace(ahead if step > 0 else behind, breaks=both.breaks) if along.eventual else both


def _trend(evaluator: "ModelEvaluator", step: int) -> Growth:
    steady = evaluator.setting.steady
    constant = not any(evaluator.time in equation.constant.variables for equation in evaluator.system.equations)
    if not step or not steady.trend_size or (constant and steady.trend_size == 1 and steady.determinant(1)):
        return CONSTANT
    return block(("trend", step), steady.trend_size)


def _series(evaluator: "ModelEvaluator", node: Query, time: Scalar | None, along: Direction) -> Growth:
    process, step, part = evaluator.process, along.whole_step(time), along.bindings.get(_PART)
    if isinstance(process, Recurrent):
        sequence = process.sequence(node.name) if node.name in evaluator.system.series else None
        return unknown(node) if sequence is None else along.of_sequence(node.name, sequence, time)
    if time is None or step is None or not evaluator.system.noises:
        return unknown(node)
    shift = block(("B", step), 1 if step and part is None else 0)
    if node.name in evaluator.system.noises:
        return shift
    if not evaluator.setting.has_steady:
        start = [time - process.first_time] if process.first_time is not None else []
        return along.at_breaks(shift + unknown(node), [*start], 1)
    order, reach = _extent(evaluator)
    trend = CONSTANT if part == _WEIGHTS else _trend(evaluator, step)
    if process.first_time is None:
        return shift if trend is CONSTANT else shift + trend
    transient = block(("weights", step), order if step else 0)
    return along.at_breaks(shift + trend + transient, [time - process.first_time], reach + 1)


def _forecast(evaluator: "ModelEvaluator", node: Query, along: Direction) -> Growth:
    """A forecast is a combination of the values up to its origin, whose weights follow the AR recurrence."""
    target, origin = node.arguments[0], along.symbolic(node.arguments[1])
    times, lags = _times(target, along)
    steps = [along.whole_step(None if time is None or origin is None else time - origin) for time in times]
    if origin is None or None in steps or not evaluator.setting.has_steady or lags is None:
        return unknown(node)
    order, reach = _extent(evaluator)
    weights = sum_of(block(("weights", step), order if step else 0) for step in steps)
    known = _series(evaluator, replace(node, name=evaluator.system.series[0]), origin, along)
    scale = along.bound(_PART, _WEIGHTS).growth(target)
    horizons: list[Scalar | None] = [time - origin for time in times if time is not None]
    return along.at_breaks(scale * weights * known + along.growth(target), horizons, reach + lags + 1)


def _times(node: Node, along: Direction) -> tuple[list[Scalar | None], int | None]:
    """The times at which a formula takes series, and how many lags its operators add. None is not known."""
    times: list[Scalar | None] = []
    lags: int | None = 0
    if isinstance(node, Query):
        if node.kind == "forecast":
            inner, lags = _times(node.arguments[0], along)
            return [*inner, along.symbolic(node.arguments[1])], lags
        if node.kind == "sample_mean":
            return [ONE, along.symbolic(node.arguments[0])], None
        if node.kind == "function":
            return [], _extent_of_function(node, along)
        return ([along.symbolic(node.arguments[0])] if node.kind == "series" else []), int(node.kind == "operator")
    if isinstance(node, Big):
        times, lags = _times(node.body, along.bound(node.index.text, variable(node.index.text)))
        return times, None if times or lags != 0 else 0
    if node == Name("nabla") or (isinstance(node, Sub) and node.base == Name("nabla")):
        period = along.symbolic(node.indices[0]) if isinstance(node, Sub) else ONE
        return [], int(period) if period is not None and period.is_integer else None
    for child in children(node):
        inner, more = _times(child, along)
        times += inner
        lags = None if lags is None or more is None else lags + more
    if isinstance(node, Power) and lags:
        count = along.symbolic(node.exponent)
        lags = lags * abs(int(count)) if count is not None and count.is_integer else None
    return times, lags


def _extent_of_function(node: Query, along: Direction) -> int | None:
    lags = _times(node.arguments[0], along)[1]
    evaluator: ModelEvaluator = along.evaluator  # type: ignore[assignment]
    return lags and lags * (2 * _extent(evaluator)[1] + sum(p.degree for p in evaluator.system.operators.values()))


def _covariance(evaluator: "ModelEvaluator", first: Node, second: Node | None, along: Direction) -> Growth:
    """The growth of Cov(first, second), or with no `second` that of the covariances in the expectation of `first`."""
    sides = [first] if second is None else [first, second]
    weights = along.bound(_PART, _WEIGHTS)
    scale = weights.growth(first) * (CONSTANT if second is None else weights.growth(second))
    found = [_times(side, along) for side in sides]
    pairs = list(combinations(found[0][0], 2) if second is None else product(found[0][0], found[1][0]))
    gaps = list(dict.fromkeys(None if a is None or b is None else a - b for a, b in pairs))
    steps = {along.whole_step(gap) for gap in gaps}
    if not evaluator.setting.has_steady or None in steps:
        return along.at_breaks(
            scale + unknown(first), [gap for gap in gaps if gap is not None and along.is_linear(gap)], 2
        )
    order, reach = _extent(evaluator)
    if any(lags is None for _, lags in found):
        ends = [e for side in sides for n in walk(side) if isinstance(n, Big) for e in (n.lower, n.upper) if e]
        powers = [n.exponent for side in sides for n in walk(side) if isinstance(n, Power)]
        counts = [q.arguments[0] for side in sides for q in quantities_in(side) if q.kind == "sample_mean"]
        still = steps <= {0} and all(along.growth(part).is_constant for part in (*ends, *powers, *counts))
        if still and scale.is_constant and evaluator.setting.is_steady:
            return scale
        return replace(block(first, 2 * order + reach + 2) + LINEAR, exact=False, breaks=scale.breaks)
    added = sum(lags or 0 for _, lags in found)
    moving = sum_of(block(("covariance", step), 2 * (order + added) if step else 0) for step in steps)
    if not evaluator.setting.is_steady or any(q.kind == "forecast" for side in sides for q in quantities_in(side)):
        # Such a covariance is a finite sum of products of weights, whose modes may coincide at its two ends.
        moving = block((first, second), (moving * scale).size + scale.size + order * order)
        return along.at_breaks(
            replace(moving, breaks=scale.breaks, exact=scale.is_linear_recurrent), gaps, reach + added
        )
    return along.at_breaks(scale * moving, gaps, reach + added)
