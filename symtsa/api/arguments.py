"""The arguments of public methods: lags in their three forms, whole numbers and coefficients."""

from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from typing import Any

import sympy

from symtsa import limits
from symtsa.algebra.numbers.scalar import Scalar
from symtsa.algebra.regions.conditions import Condition, all_of
from symtsa.api.symbolic import Symbols, assumed, condition_from_sympy, from_sympy, to_sympy
from symtsa.api.symbolic.arrays import array_safe
from symtsa.errors import DoesNotExistError, InputError


def is_list(value: object) -> bool:
    """Whether `value` holds several values in order, as a list, a range, an array or a matrix does."""
    scalars = (str, bytes, Mapping, set, frozenset, sympy.IndexedBase)
    return isinstance(value, sympy.MatrixBase) or (
        isinstance(value, Iterable) and not isinstance(value, scalars) and getattr(value, "ndim", 1) > 0
    )


def listed(values: Any, what: str) -> list[Any]:
    """The items of a list, a range or an iterator, which must end."""
    items = [item for item, _ in zip(values, range(limits.SUM_TERMS + 1), strict=False)]
    limits.require(len(items), limits.SUM_TERMS, f"the number of {what}")
    return items


def whole(value: Any, what: str, least: int | None = None) -> int:
    """`value` as an int of at least `least`. `what` names it, as in "the lag"."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{what} must be a whole number, not {value!r}")
    limits.require(abs(int(value)), limits.LAG, what)
    if least is not None and int(value) < least:
        raise InputError(f"{what} must be at least {least}, not {value}")
    return int(value)


def exact(value: Any) -> Any:
    """A number or an expression as a SymPy expression, with each float as the decimal that it spells."""
    if isinstance(value, sympy.Expr) and not isinstance(value, sympy.IndexedBase | sympy.MatrixExpr):
        if value in (sympy.oo, -sympy.oo) or value.has(sympy.nan, sympy.zoo):
            raise InputError(f"{value} is not a finite value")
        return value.xreplace({f: to_sympy(from_sympy(f), {}) for f in value.atoms(sympy.Float)})
    return to_sympy(from_sympy(value), {})


def is_general(index: object) -> bool:
    plain = isinstance(index, sympy.Expr) and not isinstance(index, sympy.IndexedBase) and not is_list(index)
    return plain and bool(getattr(index, "free_symbols", None))


def is_infinite(value: object) -> bool:
    """Whether `value` is +∞, in SymPy or as a float."""
    return isinstance(value, float | sympy.Basic) and value == sympy.oo


def at_general(index: Any, formula: Callable[[Any], Any], what: str = "the lag") -> Any:
    """`formula(index)`, with each symbol in `index` taken as an integer unless it says that it is not."""
    plain = (s for s in index.free_symbols if isinstance(s, sympy.Symbol) and s.is_integer is None)
    integers = {s: sympy.Dummy(s.name, **{**s.assumptions0, "integer": True}) for s in plain}
    if not (integer := index.xreplace(integers)).is_integer:
        raise InputError(f"{what} must be an integer, and {index} may not be one")
    return array_safe(formula(integer).xreplace({new: old for old, new in integers.items()}))


def lowest(index: Any) -> int | None:
    """1 or 0 if the assumptions of an integer expression keep it at or above that."""
    return 1 if index.is_positive else 0 if index.is_nonnegative else None


def three_ways(
    index: Any,
    term: Callable[[int], Any],
    formula: Callable[[Any], Any],
    what: str = "the lag",
    least: int | None = None,
) -> Any:
    """`term` at a whole number, `formula` at an integer expression, or a list of those for a list or a range."""

    def one(item: Any) -> Any:
        return at_general(item, formula, what) if is_general(item) else term(whole(item, what, least))

    return [one(item) for item in listed(index, "lags")] if is_list(index) else one(index)


def or_letter(point: Any, letter: str, parameters: Iterable[str]) -> Any:
    """`point`, or by default the symbol `letter`, which must not be mistaken for a parameter."""
    if point is None and letter in parameters:
        raise InputError(f"{letter} is a parameter of the model; pass another symbol as the argument")
    return sympy.Symbol(letter) if point is None else point


def at_points(points: Any, function: Callable[[Any], Any]) -> Any:
    """`function` at a number or an expression, such as a frequency, or a list of those for a list."""

    def one(point: Any) -> Any:
        if (value := function(exact(point))).has(sympy.nan, sympy.zoo):
            raise DoesNotExistError(f"this function has no value at {point}; ask at a symbol, and take the limit")
        return value

    return [one(point) for point in listed(points, "points")] if is_list(points) else one(points)


def coefficients(values: Any, what: str) -> list[Scalar]:
    """A list of coefficients, or a single one. A bare integer is refused, since it might be meant as an order."""
    if isinstance(values, int):
        raise InputError(f"{what} is a list of coefficients: write [{values}], or name an order, as in model('AR(2)')")
    return (
        [] if values is None else list(map(from_sympy, listed(values, "coefficients") if is_list(values) else [values]))
    )


def conditions(assume: object, symbols: Symbols) -> Condition:
    """`assume`, and the signs that the symbols themselves declare."""
    stated = () if assume is None else (condition_from_sympy(assume),)
    return all_of(*stated, *map(assumed, symbols.values()))
