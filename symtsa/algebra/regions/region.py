"""Sets of real parameter values, and what can be proved on them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, count, islice

from symtsa.algebra.numbers.balls import Point
from symtsa.algebra.numbers.elementary import imaginary_part, is_real, rewrite
from symtsa.algebra.numbers.field import Generator
from symtsa.algebra.numbers.scalar import Scalar, variable
from symtsa.algebra.regions.cells import BUDGET
from symtsa.algebra.regions.conditions import (
    FALSE,
    SIGNS,
    TRUE,
    AllOf,
    AnyOf,
    Condition,
    Sign,
    all_of,
    any_of,
    map_signs,
    negation,
    variables_in,
)
from symtsa.algebra.regions.points import NONZERO, holds
from symtsa.algebra.regions.search import Positions, along_lines, cell_points, groups, search, trials
from symtsa.algebra.regions.signs import conjuncts
from symtsa.errors import SymtsaError, UndecidedError

__all__ = ["Region", "holds"]

_MOST_CELLS = 24


@dataclass(frozen=True)
class Region:
    """The real values of the parameters at which `condition` holds. Results are cached."""

    condition: Condition = TRUE

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type["Region"], tuple[Condition]]:
        return Region, (self.condition,)

    @cached_property
    def _hash(self) -> int:
        return hash(self.condition)

    @cached_property
    def _parts(self) -> tuple[tuple[Condition, frozenset[str]], ...]:
        return tuple((part, variables_in(part)) for part in conjuncts(self.condition))

    @cached_property
    def _stated(self) -> dict[Scalar, frozenset[int]]:
        """The signs that the conjuncts allow to their values, and to the negatives of those."""
        stated: dict[Scalar, frozenset[int]] = {}
        for part in conjuncts(self.condition):
            if isinstance(part, Sign):
                for value, signs in ((part.value, part.allowed), (-part.value, frozenset(-s for s in part.allowed))):
                    stated[value] = stated.get(value, signs) & signs
        return stated

    def restricted(self, condition: Condition) -> "Region":
        """The part of the region where `condition` holds too."""
        return Region(all_of(self.condition, condition))

    def find(self, extra: Condition = TRUE) -> dict[str, Scalar] | None:
        """A simple point of the region at which `extra` holds, with a value for each variable of either.

        None means that there is provably no such point. Raises UndecidedError when neither can be shown.
        """
        found = _find(self, extra)
        if isinstance(found, str):
            raise UndecidedError(found)
        return None if found is None else dict(found)

    def decide(self, condition: Condition) -> bool | None:
        """True if `condition` provably holds throughout the region, False if provably nowhere in it, or else None.

        As everywhere, a condition does not hold where its value is undefined. On an empty region everything holds.
        """
        return _decide(self, condition)

    def sign(self, value: Scalar) -> int | None:
        """The sign that `value` provably has at every point of the region, leaving out those where it is undefined."""
        return _sign(self, value)

    def samples(self, variables: Iterable[str], cuts: Iterable[Scalar] = ()) -> Iterator[dict[str, Scalar]]:
        """A fixed, finite run of varied points of the region, for `variables` and the variables tied to them.

        Simple generic points come first. Later ones reach each sign of each of `cuts`, each component, the boundary,
        and small and large values, as far as those can be found.
        """
        cut_values = [cut for cut in cuts if not cut.is_number]
        wanted = frozenset(variables).union(*(cut.variables for cut in cut_values))
        if _find(self, TRUE) is None:
            return
        links = chain((names for _, names in self._parts), (c.variables for c in cut_values))
        tied = [group for group in groups(chain(links, (frozenset([name]) for name in wanted))) if group & wanted]
        order = sorted(chain(*tied))
        runs = [
            _run(
                all_of(*(part for part, names in self._parts if names & group)),
                _positions(group, order),
                tuple(cut for cut in cut_values if cut.variables & group),
            )
            for group in tied
        ]
        yield from _abreast(runs)

    def simplify(self, value: Scalar) -> Scalar:
        """`value` with |x| replaced by x or -x wherever the region fixes the weak sign of x."""

        def image(generator: Generator) -> Scalar | None:
            if generator.name != "abs" or not generator.arguments:
                return None
            inner = self.simplify(generator.arguments[0])
            return next((side * inner for side in (1, -1) if self._always(side * inner, SIGNS[">="])), None)

        try:
            return rewrite(value, image)
        except (ZeroDivisionError, UndecidedError):
            return value

    def _always(self, value: Scalar, allowed: frozenset[int]) -> bool:
        """Whether `value` provably has one of the `allowed` signs wherever it is defined."""
        return _find(self, _other_signs(Sign(value, allowed))) is None

    def _given(self, condition: Condition) -> Condition:
        """`condition` without the parts that one conjunct of the region settles."""

        def settled(sign: Sign) -> Condition:
            if (stated := self._stated.get(sign.value)) is None:
                return sign
            return TRUE if stated <= sign.allowed else sign if stated & sign.allowed else FALSE

        return map_signs(condition, settled)


def _poles(value: Scalar) -> Condition:
    """A condition that holds wherever `value` is undefined."""
    found: list[Condition] = [] if value.is_polynomial else [Sign(value.denominator, SIGNS["="])]
    for generator in value.generators:
        if not generator.arguments or not generator.variables:
            continue
        name, first, last = generator.name, generator.arguments[0], generator.arguments[-1]
        found += map(_poles, generator.arguments)
        if name in ("log", "arg", "root"):
            found.append(Sign(last, SIGNS["="]))
        elif name == "pow" and not (first.is_rational and first):
            found.append(all_of(Sign(first, SIGNS["="]), Sign(last, SIGNS["<"]) if is_real(last) else TRUE))
        elif name == "factorial":
            found.append(Sign(first, SIGNS["<"]))
        elif name == "arctan" and not is_real(first):
            found.append(Sign(first**2 + 1, SIGNS["="]))
    return any_of(*found)


def _other_signs(sign: Sign) -> Condition:
    """Where the value of `sign` is defined and the condition fails, which includes not being real."""
    if len(sign.allowed & NONZERO) != 1 or is_real(sign.value):
        return negation(sign)
    return any_of(negation(sign), Sign(imaginary_part(sign.value), NONZERO))


def _failure(condition: Condition) -> Condition:
    """A condition that holds wherever `condition` does not."""
    if isinstance(condition, Sign):
        return any_of(_other_signs(condition), _poles(condition.value))
    return (any_of if isinstance(condition, AllOf) else all_of)(*map(_failure, condition.parts))


def _positions(group: frozenset[str], order: list[str]) -> Positions:
    return tuple((name, position) for position, name in enumerate(order) if name in group)


@lru_cache(maxsize=4096)
def _find(region: Region, extra: Condition) -> Point | str | None:
    """As `Region.find`, with the reason for being undecided as a result, so that it is cached too."""
    order = sorted(variables_in(extra).union(*(names for _, names in region._parts)))
    extra, doubt = region._given(extra), None
    for option in extra.parts if isinstance(extra, AnyOf) else (extra,):
        found = _find_in_groups([*region._parts, *((part, variables_in(part)) for part in conjuncts(option))], order)
        if isinstance(found, str):
            doubt = found
        elif found is not None:
            return found
    return doubt


def _find_in_groups(parts: list[tuple[Condition, frozenset[str]]], order: list[str]) -> Point | str | None:
    point: dict[str, Scalar] = {}
    doubt = None
    tied = groups(chain((names for _, names in parts), (frozenset([name]) for name in order)))
    latest = parts[-1][1] if parts else frozenset()
    for group in [frozenset(), *sorted(tied, key=lambda group: not group & latest)]:
        condition = all_of(*(part for part, names in parts if names & group or names == group))
        if (found := search(condition, _positions(group, order))) is None:
            return None
        if isinstance(found, str):
            doubt = found
        else:
            point |= found
    return doubt or dict(sorted(point.items()))


@lru_cache(maxsize=4096)
def _decide(region: Region, condition: Condition) -> bool | None:
    with suppress(SymtsaError):
        condition = region._given(condition)
        if _find(region, _failure(condition)) is None:
            return True
        if _find(region, condition) is None:
            return False
    return None


@lru_cache(maxsize=4096)
def _sign(region: Region, value: Scalar) -> int | None:
    with suppress(SymtsaError):
        if value.is_number:
            return next((sign for sign in (1, -1, 0) if holds(Sign(value, frozenset([sign])), {})), None)
        return next((sign for sign in (1, -1, 0) if region._always(value, frozenset([sign]))), None)
    return None


def _run(condition: Condition, positions: Positions, cuts: tuple[Scalar, ...]) -> Iterator[Point]:
    """The distinct sample points of one group of variables."""
    seen: list[Point] = []
    for stage in (_first_points, _cut_points, _cell_points, _far_points):
        for point in stage(condition, positions, cuts):
            if point not in seen:
                seen.append(point)
                yield point


@lru_cache(maxsize=1024)
def _first_points(condition: Condition, positions: Positions, _: tuple[Scalar, ...]) -> list[Point]:
    points = list(islice(trials(condition, positions, range(32)), 3))
    if not points and isinstance(found := search(condition, positions), dict):
        points.append(found)
    return points


@lru_cache(maxsize=1024)
def _cut_points(condition: Condition, positions: Positions, cuts: tuple[Scalar, ...]) -> list[Point]:
    axes = [variable(name) for name, _ in positions] if len(positions) <= 2 else []
    sides = (Sign(cut, frozenset([sign])) for cut in dict.fromkeys([*cuts, *axes]) for sign in (1, -1, 0))
    return [found for side in sides if isinstance(found := search(all_of(condition, side), positions), dict)]


@lru_cache(maxsize=1024)
def _cell_points(condition: Condition, positions: Positions, _: tuple[Scalar, ...]) -> list[Point]:
    points: list[Point] = []
    with suppress(SymtsaError):
        for point in cell_points(condition, positions, BUDGET // 12):
            points += [point] if point else []
    return points[:: len(points) // _MOST_CELLS + 1]


@lru_cache(maxsize=1024)
def _far_points(condition: Condition, positions: Positions, _: tuple[Scalar, ...]) -> list[Point]:
    points = list(islice(trials(condition, positions, range(3, 64)), 16))
    return points if len(points) >= 8 else [*points, *islice(along_lines(condition, positions), 12)]


def _abreast(runs: list[Iterator[Point]]) -> Iterator[dict[str, Scalar]]:
    """Points made of one from each run, until the longest ends. The shorter runs start again."""
    seen: list[list[Point]] = [[] for _ in runs]
    for step in count():
        for run, points in zip(runs, seen, strict=True):
            points += islice(run, 1)
        if not all(seen) or step >= max(map(len, seen), default=1):
            return
        yield dict(sorted(pair for points in seen for pair in points[step % len(points)].items()))
