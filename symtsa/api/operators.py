"""The backshift operator as a SymPy symbol: reading operators, inverting them, and letting them act on series."""

from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from symtsa import limits
from symtsa.algebra.numbers.polynomial import UNIT, Polynomial, product
from symtsa.algebra.regions.region import Region
from symtsa.algebra.sequences.closed_form import closed_form
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.algebra.sequences.two_sided import TwoSided
from symtsa.analysis.sides import Sides
from symtsa.api.arguments import conditions, exact, whole
from symtsa.api.symbolic import closed_form_to_sympy, from_sympy, symbols_of
from symtsa.api.symbolic.formulas import fresh_index
from symtsa.api.symbolic.scalars import Converter
from symtsa.errors import DoesNotExistError, InputError
from symtsa.families.model.parameters import is_empty

B = sympy.Symbol("B")
"""The backshift operator: B Y_t = Y_{t-1}."""


def factors_of(operator: Any) -> tuple[list[Polynomial], list[Polynomial]]:
    """The factors above and below the line of a rational function of B, as they were written."""
    above: list[Polynomial] = []
    below: list[Polynomial] = []
    for factor in sympy.Mul.make_args(exact(operator)):
        base, exponent = factor.as_base_exp() if factor.is_Pow and factor.exp.is_Integer else (factor, 1)
        limits.require(abs(exponent), limits.ORDER, "the order")
        value = from_sympy(base)
        top, bottom = (Polynomial.in_variable(part, B.name) for part in (value.numerator, value.denominator))
        if top is None or bottom is None:
            raise InputError(f"{operator} is not a polynomial in B, or a ratio of two")
        if not top:
            raise InputError("an operator cannot be zero")
        if not bottom.degree:
            top, bottom = top * bottom[0].inverse(), UNIT
        for side, part in zip((above, below) if exponent > 0 else (below, above), (top, bottom), strict=True):
            side += [part] * abs(int(exponent)) if part != UNIT else []
    for side in (above, below):
        limits.require(sum(part.degree for part in side), limits.ORDER, "the order")
    return above, below


def expand_inverse(operator: Any, assume: Any = None, terms: int | None = None) -> Any:
    """1/operator as the series that converges: in B for roots outside the unit circle, in 1/B for roots inside.

    The result is a Sum with the general term, or two of them. With `terms` it is the first so many terms of each.
    A symbolic factor whose side `assume` leaves open is taken to have its roots outside.
    """
    above, below = factors_of(operator)
    symbols = {name: symbol for name, symbol in symbols_of(operator, assume).items() if name != B.name}
    if is_empty(stated := conditions(assume, symbols)):
        raise InputError("no values of the parameters satisfy the conditions")
    sides = Sides(Region(stated), [factor.shifted(-factor.valuation) for factor in above])
    function = Sequence(product(below), product(above)).reduced()
    if sides.touches_circle(function.denominator):
        raise DoesNotExistError(
            f"{operator} has a root on the unit circle, so no series in B or 1/B converges to its inverse, and there "
            "is no stationary solution; difference the series first"
        )
    weights, convert = sides.expand(function), Converter(symbols)

    def half(weights: TwoSided, first: int, side: int) -> Any:
        part = weights.ahead
        if terms is not None or part.is_finite:
            stop = part.settled if terms is None else first + whole(terms, "the number of terms", 0)
            limits.require(stop, limits.SUM_TERMS, "the number of terms")
            return sympy.Add(*(convert(part[j]) * B ** (side * j) for j in range(first, stop)))
        j = fresh_index(*symbols, first=first)
        general = closed_form_to_sympy(closed_form(weights, sides.region, first), j, symbols)
        return sympy.Sum(general * B ** (side * j), (j, first, sympy.oo))

    return half(weights, 0, 1) + half(weights.mirrored(), 1, -1)


def apply(operator: Any, expression: Any, time: Any = None, assume: Any = None) -> Any:
    """`operator` acting on an expression in series such as Y[t] or Y(t): B puts t - 1 in place of t.

    The operator may be a polynomial in B and 1/B, a Sum of powers, or a ratio, which goes through `expand_inverse`
    with `assume`. `time` is needed only when the indices hold several symbols and none of them is named t.
    """
    operator, expression = exact(operator), exact(expression)
    if expression.has(B):
        raise InputError("B belongs in the operator, and not in the series that it acts on")
    if time is None:
        time = _time_of(expression)
    elif not isinstance(time, sympy.Symbol):
        raise InputError(f"the time must be a SymPy symbol, not {time!r}")
    return _acting(operator, expression, time, assume)


def _time_of(expression: Any) -> Any:
    values = expression.atoms(sympy.Indexed, AppliedUndef)
    indices = [index for value in values for index in (value.indices if value.is_Indexed else value.args)]
    symbols = {s for part in indices or [expression] for s in part.free_symbols} & expression.free_symbols
    symbols = {s for s in symbols if s.name == "t"} or (symbols if indices else {sympy.Symbol("t")})
    if len(symbols) != 1:
        raise InputError(f"it is not clear which symbol is the time in {expression}; pass it as time=")
    return symbols.pop()


def _acting(operator: Any, expression: Any, time: Any, assume: Any) -> Any:
    if not operator.has(B):
        return sympy.Add(*(operator * term for term in sympy.Add.make_args(expression)))
    if operator.is_Add:
        return sympy.Add(*(_acting(term, expression, time, assume) for term in operator.args))
    if operator.is_Mul:
        # A coefficient may depend on time, so it is applied last.
        for factor in sorted(operator.args, key=lambda factor: not factor.has(B)):
            expression = _acting(factor, expression, time, assume)
        return expression
    if isinstance(operator, sympy.Sum):
        taken = {symbol.name for symbol in expression.atoms(sympy.Symbol)}
        for index in (index for index in operator.variables if index.name in taken):
            operator = operator.xreplace(
                {index: sympy.Symbol(fresh_index(operator, expression).name, **index.assumptions0)}
            )
        return sympy.Sum(_acting(operator.function, expression, time, assume), *operator.limits)
    base, exponent = operator.as_base_exp()
    coefficient, lag = base.as_coeff_exponent(B)
    if not coefficient.has(B) and not exponent.has(B):
        if (steps := lag * exponent).is_integer is False:
            raise InputError(f"{operator} is not a whole power of B")
        return _acting(coefficient**exponent, expression.xreplace({time: time - steps}), time, assume)
    if not exponent.is_Integer or exponent == 1:
        raise InputError(f"{operator} is not a polynomial, a sum of powers or a ratio in B")
    limits.require(abs(exponent), limits.ORDER, "the order")
    written_out = sympy.expand(operator) if exponent > 0 else expand_inverse(1 / operator, assume)
    return _acting(written_out, expression, time, assume)
