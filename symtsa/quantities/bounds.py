"""How random variables and their moments vary with the indices. These bounds turn a finite comparison into a proof."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations, product

from symtsa.algebra.numbers.scalar import ONE, Scalar, variable
from symtsa.evaluation.growth import CONSTANT, LINEAR, Growth, block, sum_of, unknown
from symtsa.evaluation.shape import Direction
from symtsa.notation.tree import Big, Name, Node, Power, Sub, children, walk
from symtsa.quantities.query import Query, Request, queries_in

PART = "#part"
"""A binding that says which part of a random variable is being measured, as a variable of that name."""
MEAN, WEIGHTS = variable("mean"), variable("weights")

Times = tuple[list[Scalar | None], int | None]
"""The times at which a formula takes series, and how many lags its operators add. None is not known."""


def _trend(request: Request, step: int) -> Growth:
    steady, system = request.steady, request.system
    constant = not any(system.letters.time in equation.constant.variables for equation in system.equations)
    if not step or not steady.trend_size or (constant and steady.trend_size == 1 and steady.determinant(1)):
        return CONSTANT
    return block(("trend", step), steady.trend_size)


def series_growth(request: Request, name: str, time: Scalar | None, along: Direction) -> Growth:
    """That of a series or a noise at a time that moves."""
    process, step, part = request.process, along.whole_step(time), along.bindings.get(PART)
    node = replace(request.query, name=name)
    if time is None or step is None or not request.system.noises:
        return unknown(node)
    shift = block(("B", step), 1 if step and part is None else 0)
    if name in request.system.noises:
        return shift
    if not request.setting.has_steady:
        start = [time - process.first_time] if process.first_time is not None else []
        return along.at_breaks(shift + unknown(node), [*start], 1)
    order, reach = request.extent
    trend = CONSTANT if part == WEIGHTS else _trend(request, step)
    if process.first_time is None:
        return shift if trend is CONSTANT else shift + trend
    transient = block(("weights", step), order if step else 0)
    return along.at_breaks(shift + trend + transient, [time - process.first_time], reach + 1)


def times_in(node: Node, request: Request, along: Direction) -> Times:
    parts, own = list(children(node)), list[Scalar | None]()
    if isinstance(node, Query):
        if node.kind == "sample_mean":
            return [ONE, along.symbolic(node.arguments[0])], None
        if points := node.having("point"):
            lags, named = times_in(points[0], request, along)[1], request.system.operators.values()
            return [], lags and lags * (2 * request.extent[1] + sum(p.degree for p in named))
        if not node.quantity.is_random:
            return [], int(node.is_operator)
        parts, own = node.having("variable", "known"), list(map(along.symbolic, node.having("time")[:1]))
    elif isinstance(node, Big):
        times, lags = times_in(node.body, request, along.bound(node.index.text, variable(node.index.text)))
        return times, None if times or lags != 0 else 0
    elif node == Name("nabla") or (isinstance(node, Sub) and node.base == Name("nabla")):
        period = along.symbolic(node.indices[0]) if isinstance(node, Sub) else ONE
        return [], int(period) if period is not None and period.is_integer else None
    times, lags = [], 0
    for part in parts:
        inner, more = times_in(part, request, along)
        times += inner
        lags = None if lags is None or more is None else lags + more
    if isinstance(node, Power) and lags:
        count = along.symbolic(node.exponent)
        lags = lags * abs(int(count)) if count is not None and count.is_integer else None
    return times + own, lags


def gaps_between(pairs: Iterable[tuple[Scalar | None, Scalar | None]]) -> list[Scalar | None]:
    return list(dict.fromkeys(None if a is None or b is None else a - b for a, b in pairs))


def covariance_growth(request: Request, first: Node, second: Node | None, along: Direction) -> Growth:
    """That of Cov(first, second), or with no `second` that of the covariances in the expectation of `first`."""
    sides, setting = [first] if second is None else [first, second], request.setting
    weights = along.bound(PART, WEIGHTS)
    scale = weights.growth(first) * (CONSTANT if second is None else weights.growth(second))
    found = [times_in(side, request, along) for side in sides]
    gaps = gaps_between(combinations(found[0][0], 2) if second is None else product(found[0][0], found[1][0]))
    steps = {along.whole_step(gap) for gap in gaps}
    if not setting.has_steady or None in steps:
        return along.at_breaks(scale + unknown(first), [g for g in gaps if g is not None and along.is_linear(g)], 2)
    order, reach = request.extent
    inner = [query for side in sides for query in queries_in(side)]
    if any(lags is None for _, lags in found):
        ends = [e for side in sides for n in walk(side) if isinstance(n, Big) for e in (n.lower, n.upper) if e]
        powers = [n.exponent for side in sides for n in walk(side) if isinstance(n, Power)]
        counts = [query.arguments[0] for query in inner if query.kind == "sample_mean"]
        still = steps <= {0} and all(along.growth(part).is_constant for part in (*ends, *powers, *counts))
        if still and scale.is_constant and setting.is_steady:
            return scale
        return replace(block(first, 2 * order + reach + 2) + LINEAR, exact=False, breaks=scale.breaks)
    added = sum(lags or 0 for _, lags in found)
    moving = sum_of(block(("covariance", step), 2 * (order + added) if step else 0) for step in steps)
    if not setting.is_steady or any(query.having("variable") and query.quantity.is_random for query in inner):
        # Such a covariance is a finite sum of products of weights, whose modes may coincide at its two ends.
        moving = block((first, second), (moving * scale).size + scale.size + order * order)
        return along.at_breaks(
            replace(moving, breaks=scale.breaks, exact=scale.is_linear_recurrent), gaps, reach + added
        )
    return along.at_breaks(scale * moving, gaps, reach + added)
