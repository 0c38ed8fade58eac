"""The finitely many points at which a comparison decides a claim for its whole range."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from math import ceil, floor, lcm, prod

from symtsa.algebra.numbers.field import Generator
from symtsa.algebra.numbers.scalar import ZERO, Scalar, variable
from symtsa.checking.proof.ranges import IndexSet
from symtsa.errors import UndecidedError
from symtsa.evaluation.growth import Break, Growth
from symtsa.evaluation.shape import Direction, stride
from symtsa.notation.tree import Big, Name, Node, walk
from symtsa.quantities.evaluator import ModelEvaluator

MOST_POINTS = 20_000
_MOST_GRID_POINTS = 2_500
_MORE_WHEN_SAMPLING = 6
_ERRATIC = frozenset(map(Name, ("floor", "ceil", "sign", "min", "max")))
"""Functions that can agree with a sequence for long and then leave it, so that sampling has to go far."""
_ERRATIC_POINTS = 130
_NESTED_POINTS = 12
"""Beyond this many points a double sum is sampled, since the work grows with their cube."""
_Span = tuple[int, int]


@dataclass(frozen=True)
class Point:
    indices: Mapping[str, int]
    bindings: Mapping[str, Scalar]
    essential: bool = True
    """Whether the proof needs the formula to be defined here."""


@dataclass(frozen=True)
class Plan:
    points: tuple[Point, ...]
    """Nearest to zero first."""
    exact: bool
    """Whether agreement at the points is agreement everywhere."""
    tail: int | None = 0
    """The size of the one stretch that goes on beyond the points: 0 if none does, None if it is not that simple."""


def plan(
    evaluator: ModelEvaluator,
    formula: Node,
    indices: tuple[str, ...],
    piece: IndexSet,
    fixed: Mapping[str, Scalar],
    least: int = 0,
) -> Plan:
    """The points for showing that `formula` is zero on `piece`, with at least `least` on each stretch of one index."""
    if not indices:
        bindings = piece.bind({})
        return Plan(() if bindings is None else (Point({}, {**fixed, **bindings}),), True)
    free = frozenset(indices)
    period = lcm(stride(formula, evaluator, free), *piece.periods())
    symbolic = {**fixed, **{name: variable(name) for name in indices}, **piece.dependents}

    @cache
    def growth(direction: tuple[tuple[str, int], ...], eventual: bool = False) -> Growth:
        steps = {name: way * period for name, way in direction}
        return Direction(evaluator, symbolic, steps, free, eventual).growth(formula)

    def located(where: Mapping[str, int], essential: bool = True) -> Point | None:
        bindings = piece.bind(where)
        return None if bindings is None else Point(where, {**fixed, **bindings}, essential)

    axes = [growth(((name, 1),), len(indices) == 1) for name in indices]
    breaks = {place for axis in axes for place in axis.breaks} | {Break(edge) for edge in piece.edges()}
    along = Direction(evaluator, symbolic, {}, free)
    linear = [place for place in breaks if along.is_linear(place.where) and place.where.variables]
    exact = all(axis.exact for axis in axes) and all(along.is_linear(place.where) for place in breaks)
    if len(indices) == 1:
        name = indices[0]
        costly = axes[0].size > _NESTED_POINTS and _has_nested_sums(formula, name)
        exact = exact and not costly

        def needed(way: int, eventual: bool) -> tuple[int, int]:
            bound = growth(((name, way),), eventual)
            size, spare = _needed(bound)
            size = min(size, _NESTED_POINTS) if costly else size
            erratic = not bound.exact and any(node in _ERRATIC for node in walk(formula))
            return max(size + 2 if least else size, least, _ERRATIC_POINTS * erratic), spare

        found = list(_line(name, _spans(name, linear), period, needed, located))
    else:
        found, complete = _grid(indices, linear, period, growth, located)
        exact = exact and complete
    found.sort(key=lambda point: (sum(map(abs, point.indices.values())), [-n for n in point.indices.values()]))
    return Plan(tuple(found), exact, _tail(found, axes, period, located))


def _has_nested_sums(formula: Node, index: str) -> bool:
    outer = (node for node in walk(formula) if isinstance(node, Big) and node.upper and Name(index) in walk(node.upper))
    return any(isinstance(inner, Big) for node in outer for inner in walk(node.body))


def _tail(
    points: list[Point], axes: list[Growth], period: int, located: Callable[[Mapping[str, int], bool], Point | None]
) -> int | None:
    if len(axes) > 1 or period > 1 or not points:
        return None
    ((name, last),) = points[-1].indices.items()
    places = [point.indices[name] for point in points]
    if located({name: min(places) - 1}, True) or max(places) - min(places) >= len(places):
        return None
    if not located({name: max(places) + 1}, True):
        return 0
    return axes[0].size + 1 if axes[0].is_linear_recurrent and last == max(places) else None


def _spans(name: str, breaks: list[Break]) -> list[_Span]:
    """The stretches of one index that lie within a break of that index alone, merged and in order."""
    spans = []
    for place in breaks:
        if place.where.variables == {name}:
            parts = place.where.collect(Generator(name)) or {}
            centre, width = (-parts.get(0, ZERO) / parts[1]).fraction, abs(place.radius / parts[1].fraction)
            spans.append((floor(centre - width), ceil(centre + width)))
    merged: list[_Span] = []
    for low, high in sorted(spans):
        if merged and low <= merged[-1][1] + 1:
            low, high = merged[-1][0], max(high, merged.pop()[1])
        merged.append((low, high))
    return merged


def _needed(growth: Growth) -> tuple[int, int]:
    """How many points in a row a piece needs, and how many before them may turn out to be poles."""
    spare = 0 if growth.inverse().size == 1 else min(growth.inverse().size, 4)
    size = growth.size if growth.exact else min(growth.size, 40) + _MORE_WHEN_SAMPLING
    if size > MOST_POINTS:
        raise UndecidedError(f"a proof of this would need more than {MOST_POINTS:,} lags")
    return size, spare


def _line(
    name: str,
    spans: list[_Span],
    period: int,
    needed: Callable[[int, bool], tuple[int, int]],
    located: Callable[[Mapping[str, int], bool], Point | None],
) -> Iterator[Point]:
    def run(first: int, way: int, length: float) -> Iterator[Point | None]:
        """The start of each residue class of one piece. A class is in the range throughout the piece, or never."""
        classes = [first + way * n for n in range(int(min(period, length))) if located({name: first + way * n}, True)]
        if not classes:
            return
        size, spare = needed(way, True)
        if size * period < length < float("inf"):
            size, spare = needed(way, False)
        if (size + spare) * len(classes) > MOST_POINTS:
            raise UndecidedError(f"a proof of this would need more than {MOST_POINTS:,} lags")
        for start, n in product(classes, range(size + spare)):
            if abs(start + way * n * period - first) < length:
                yield located({name: start + way * n * period}, n >= spare)

    if sum(high - low for low, high in spans) + period > MOST_POINTS:
        raise UndecidedError(f"a proof of this would need more than {MOST_POINTS:,} lags")
    points = [located({name: n}, False) for low, high in spans for n in range(low, high + 1)]
    starts = [high + 1 for _, high in spans] or [0]
    for start, stop in zip(starts, [*(low for low, _ in spans[1:]), float("inf")], strict=True):
        points += run(start, 1, stop - start)
    if spans:
        points += run(spans[0][0] - 1, -1, float("inf"))
    return filter(None, points)


def _grid(
    indices: tuple[str, ...],
    breaks: list[Break],
    period: int,
    growth: Callable[[tuple[tuple[str, int], ...]], Growth],
    located: Callable[[Mapping[str, int], bool], Point | None],
) -> tuple[list[Point], bool]:
    """A box round every crossing of breaks, wide enough for each wedge between two of them.

    That is a proof while each break ties at most two indices, with coefficients of one size.
    """
    tied = [place for place in breaks if len(place.where.variables) > 1]
    slopes = [{m[0][0].name: c for c, m in place.where.terms() if m} for place in tied]
    complete = all(len(slope) == 2 and len(set(map(abs, slope.values()))) == 1 for slope in slopes)
    widths = {name: sum(_needed(growth(((name, 1),)))) * period for name in indices}
    spans = {name: _spans(name, breaks) for name in indices}
    exact = all(growth(((name, 1),)).exact for name in indices)
    extra = dict.fromkeys(indices, 0)
    for place, slope in zip(tied, slopes, strict=True):
        offset = next((abs(c) for c, monomial in place.where.terms() if not monomial), 0)
        for first, second in combinations(slope, 2):
            way = -1 if slope[first] * slope[second] > 0 else 1
            along = sum(_needed(growth(((first, 1), (second, way))))) * period + place.radius + int(offset) + 1
            edges = [
                (s * low, s * high)[::s] for n in (first, second) for low, high in _spans(n, breaks) for s in (1, -1)
            ]
            for name in (first, second):
                extra[name] = max(extra[name], along)
                spans[name] = [*spans[name], *((low, high) for low, high in edges)] or [(0, 0)]

    def values(name: str, shrink: int) -> list[int]:
        width = max((widths[name] + extra[name]) // shrink, min(widths[name], 3))
        width = width if exact else min(width, _MORE_WHEN_SAMPLING + 2)
        near = {n for low, high in spans[name] for n in range(low - width, min(high, low + MOST_POINTS) + width + 1)}
        return sorted(near or range(width), key=abs)

    shrink = 1
    while prod(len(values(name, shrink)) for name in indices) > 4 * _MOST_GRID_POINTS and shrink < 1024:
        shrink *= 2
    axes = [
        values(name, shrink)[: round((4 * _MOST_GRID_POINTS) ** (1 / len(indices))) if shrink > 512 else None]
        for name in indices
    ]
    found = (located(dict(zip(indices, where, strict=True)), False) for where in product(*axes))
    return list(filter(None, found)), complete and shrink == 1
