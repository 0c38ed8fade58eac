"""The search for points at which a condition holds: cheap trials first, then exact methods."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice

from symtsa.algebra.numbers import balls
from symtsa.algebra.numbers.balls import Point
from symtsa.algebra.numbers.elementary import arccos, is_real, lone_generator, substitute
from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.numbers.scalar import Scalar, variable
from symtsa.algebra.regions.cells import BUDGET, Decomposition
from symtsa.algebra.regions.conditions import (
    FALSE,
    SIGNS,
    TRUE,
    Condition,
    Sign,
    all_of,
    map_signs,
    signs_in,
    variables_in,
)
from symtsa.algebra.regions.elimination import relaxation, stand_in
from symtsa.algebra.regions.points import certainly_holds, generic_points, holds
from symtsa.algebra.regions.signs import conjuncts, is_refuted
from symtsa.errors import SymtsaError, UndecidedError

Positions = tuple[tuple[str, int], ...]
"""The variables of a search, each with its position among all the variables in play."""

_QUICK = range(6)
_THOROUGH = range(6, 64)
_LINES = 12


def groups(links: Iterable[frozenset[str]]) -> list[frozenset[str]]:
    """The classes of variables that `links` tie together."""
    found: list[frozenset[str]] = []
    for link in filter(None, links):
        found = [group for group in found if not group & link] + [link.union(*(g for g in found if g & link))]
    return sorted(found, key=min)


def trials(condition: Condition, positions: Positions, attempts: range) -> Iterator[Point]:
    """The generic points at which `condition` holds, after solving its linear equations."""
    if (solved := _solved(condition)) is None:
        return (point for point in generic_points(positions, attempts) if certainly_holds(condition, point))
    name, value, rest = solved
    return _completed(trials(rest, _without(positions, name), attempts), name, value, condition)


def along_lines(condition: Condition, positions: Positions) -> Iterator[Point]:
    """Points found by fixing all variables but one. This reaches curved boundaries in any dimension."""
    for attempt, start in enumerate(generic_points(positions, range(_LINES))):
        name, position = positions[-1 - attempt % len(positions)]
        del start[name]
        with suppress(SymtsaError):
            for point in islice(cell_points(_substituted(condition, start), ((name, position),), BUDGET // 60), 2):
                if point is not None and certainly_holds(condition, whole := {**start, **point}):
                    yield whole


def cell_points(condition: Condition, positions: Positions, budget: int = BUDGET) -> Iterator[Point | None]:
    """A point in each cell on which `condition` holds, open cells first.

    None marks a cell of the relaxation that gave no point. If nothing at all comes, the condition holds nowhere.
    """
    cells = Decomposition(relaxation(condition), budget)
    default = next(generic_points(positions, _QUICK))
    angles = {
        stand_in(cosine): angle.name
        for sign in signs_in(condition)
        for cosine in sign.value.generators
        if cosine.name == "cos" and cosine.arguments
        if (angle := lone_generator(cosine.arguments[0])) and angle.arguments is None
    }
    for cell in chain(cells.interior(), () if _is_open(condition) else cells.boundary()):
        point = {name: cell.get(name, value) for name, value in default.items()}
        point |= {
            name: arccos(cell[cosine])
            for cosine, name in angles.items()
            if cosine in cell and name not in cell and balls.sign(1 - cell[cosine] ** 2) >= 0
        }
        yield point if certainly_holds(condition, point) else None


def _is_open(condition: Condition) -> bool:
    """Whether `condition` is made of strict inequalities in continuous values, so that open cells settle it."""

    def continuous(value: Scalar) -> bool:
        moduli = (g for g in value.generators if g.arguments is not None and (g.variables or g.name != "sqrt"))
        return is_real(value) and all(g.name == "abs" and g.arguments and continuous(g.arguments[0]) for g in moduli)

    return all(0 not in sign.allowed and continuous(sign.value) for sign in signs_in(condition))


@lru_cache(maxsize=4096)
def search(condition: Condition, positions: Positions) -> Point | str | None:
    """A point at which `condition` holds, None if there is provably none, or else the reason why neither is known."""
    try:
        return _search(condition, positions)
    except SymtsaError as error:
        return str(error)


def _search(condition: Condition, positions: Positions) -> Point | None:
    if condition == FALSE:
        return None
    if not positions:
        return {} if holds(condition, {}) else None
    if (solved := _solved(condition)) is not None:
        name, value, rest = solved
        if (partial := _search(rest, _without(positions, name))) is None:
            return None
        if point := next(_completed([partial], name, value, condition), None):
            return point
    if point := next(trials(condition, positions, _QUICK), None):
        return point
    try:
        return _decided(condition, positions)
    except UndecidedError:
        if point := next(chain(trials(condition, positions, _THOROUGH), along_lines(condition, positions)), None):
            return point
        if _has_empty_part(condition):
            return None
        raise


def _decided(condition: Condition, positions: Positions) -> Point | None:
    if is_refuted(relaxation(condition)):
        return None
    if len(positions) > 2 and (point := next(trials(condition, positions, _THOROUGH), None)):
        return point
    missed = False
    for found in islice(cell_points(condition, positions), 50):
        if found is not None:
            return found
        missed = True
    if missed:
        raise UndecidedError("the conditions involve functions of the parameters that no exact method here settles")
    return None


def _has_empty_part(condition: Condition) -> bool:
    """Whether the last conjunct has no solution, alone or with the others in its variables."""
    parts = conjuncts(condition)
    names = variables_in(parts[-1])
    positions = tuple((name, n) for n, name in enumerate(sorted(names)))
    smaller = parts[-1], all_of(*(part for part in parts if variables_in(part) <= names))
    return any(fewer != condition and search(fewer, positions) is None for fewer in smaller)


@lru_cache(maxsize=1024)
def _solved(condition: Condition) -> tuple[str, Scalar, Condition] | None:
    """A variable that an equation gives as a real function of the others, that function, and what is left to hold."""
    for part in conjuncts(condition):
        if not isinstance(part, Sign) or part.allowed != SIGNS["="]:
            continue
        # A radical put into a denominator would bring in the zeros of its conjugate as false poles.
        if is_real(part.value) and not part.value.has_radicals:
            for name in sorted(part.value.variables, reverse=True):
                line = Polynomial.in_variable(part.value.numerator, name)
                if line and line.degree == 1 and line[1].is_rational:
                    value = variable(name) - part.value.numerator / line[1]
                    with suppress(SymtsaError):
                        return name, value, _substituted(condition, {name: value})
    return None


def _substituted(condition: Condition, values: Point) -> Condition:
    """`condition` with values put in. It still holds wherever the original does, and may at a cancelled pole too."""

    def changed(sign: Sign) -> Condition:
        try:
            new = Sign(substitute(sign.value, values), sign.allowed)
        except ZeroDivisionError:
            return FALSE
        if new.value.is_number:
            return TRUE if holds(new, {}) else FALSE
        below = substitute(sign.value.denominator, values)
        return new if below.is_number else all_of(new, Sign(below, SIGNS["!="]))

    return map_signs(condition, changed)


def _completed(points: Iterable[Point], name: str, value: Scalar, condition: Condition) -> Iterator[Point]:
    for point in points:
        with suppress(ZeroDivisionError, SymtsaError):
            if holds(condition, whole := {**point, name: substitute(value, point)}):
                yield whole


def _without(positions: Sequence[tuple[str, int]], name: str) -> Positions:
    return tuple(pair for pair in positions if pair[0] != name)
