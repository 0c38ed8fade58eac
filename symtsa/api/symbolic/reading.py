"""SymPy expressions and Python numbers as scalars and conditions. Text is never evaluated."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from math import prod
from numbers import Integral, Rational, Real
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from symtsa import limits
from symtsa.algebra.numbers import balls, elementary
from symtsa.algebra.numbers.scalar import ONE, Scalar, scalar, total, variable
from symtsa.algebra.regions.conditions import FALSE, TRUE, Condition, all_of, any_of, compare, negation
from symtsa.api.symbolic.roots import PolynomialRoot, SimpleRoot
from symtsa.api.symbolic.twins import plain_type
from symtsa.errors import InputError

_CONSTANTS = {
    sympy.pi: elementary.PI,
    sympy.E: elementary.E,
    sympy.I: elementary.I,
    sympy.GoldenRatio: (1 + elementary.sqrt(scalar(5))) / 2,
}


def _tangent(angle: Scalar) -> Scalar:
    return elementary.sin(angle) / elementary.cos(angle)


def _ceiling(value: Scalar) -> Scalar:
    return -elementary.floor(-value)


_FUNCTIONS: Mapping[type, Callable[..., Scalar]] = {
    sympy.Add: lambda *terms: total(terms),
    sympy.Mul: lambda *factors: prod(factors, start=ONE),
    sympy.Pow: elementary.power,
    sympy.exp: elementary.exp,
    sympy.log: elementary.log,
    sympy.cos: elementary.cos,
    sympy.sin: elementary.sin,
    sympy.tan: _tangent,
    sympy.acos: elementary.arccos,
    sympy.asin: elementary.arcsin,
    sympy.atan: elementary.arctan,
    sympy.factorial: elementary.factorial,
    sympy.binomial: elementary.binomial,
    sympy.floor: elementary.floor,
    sympy.ceiling: _ceiling,
    sympy.Max: elementary.maximum,
    sympy.Min: lambda *values: -elementary.maximum(*(-value for value in values)),
    PolynomialRoot: elementary.named_root,
    SimpleRoot: elementary.named_root,
    sympy.Abs: elementary.absolute,
    sympy.re: elementary.real_part,
    sympy.im: elementary.imaginary_part,
    sympy.arg: elementary.argument,
}


def from_sympy(value: object) -> Scalar:
    """An expression or a number as a scalar. A float is the decimal that it prints as, so 0.7 + 0.3 is 1."""
    if isinstance(value, Scalar):
        return value
    if isinstance(value, sympy.Basic):
        try:
            return _expression(value)
        except ZeroDivisionError:
            raise InputError(f"{value} is not defined") from None
    if isinstance(value, Integral) and not isinstance(value, bool):
        return scalar(int(value))
    if isinstance(value, Rational) and not isinstance(value, bool):
        return scalar(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, Real | Decimal) and not isinstance(value, bool):
        return _decimal(value)
    raise InputError(f"expected a number or a SymPy expression, not {type(value).__name__}")


def _decimal(value: object) -> Scalar:
    spelt = Decimal(str(value))
    if not spelt.is_finite():
        raise InputError(f"{value} is not a finite number")
    limits.require(4 * abs(spelt.adjusted()), limits.NUMBER_BITS, "the size of a number, in bits,")
    return scalar(Fraction(spelt))


def _expression(value: Any) -> Scalar:
    if isinstance(value, sympy.Rational):
        return scalar(Fraction(value.p, value.q))
    if isinstance(value, sympy.Float):
        return _decimal(value)
    if isinstance(value, sympy.Symbol):
        return variable(value.name)
    if value in _CONSTANTS:
        return _CONSTANTS[value]
    if isinstance(value, sympy.CRootOf):
        return _root(value)
    if isinstance(value, sympy.Indexed) and len(value.indices) == 1:
        return elementary.indexed(variable(value.base.name), _expression(value.indices[0]))
    if isinstance(value, AppliedUndef) and len(value.args) == 1:
        return elementary.indexed(variable(value.name), _expression(value.args[0]))
    if (kind := plain_type(value)) not in _FUNCTIONS:
        raise InputError(f"{value} is not an exact finite value that symtsa can compute with")
    return _FUNCTIONS[kind](*map(_expression, value.args))


def _root(root: Any) -> Scalar:
    integers = [_expression(c) for c in reversed(root.poly.all_coeffs())]
    coefficients = tuple(c / integers[0] for c in integers)
    real, imaginary = (_decimal(part) for part in root.eval_approx(50).as_real_imag())
    candidates = [elementary.named_root(scalar(n), *coefficients) for n in range(len(coefficients) - 1)]
    return min(candidates, key=lambda z: abs(balls.ball(z - real - elementary.I * imaginary)).mid())


def _named_parts(value: object) -> Iterator[tuple[str, Any]]:
    if isinstance(value, sympy.Symbol | sympy.IndexedBase):
        yield value.name, value
    elif isinstance(value, sympy.Basic) and not isinstance(value, sympy.CRootOf):
        if isinstance(value, AppliedUndef):
            yield value.name, value.func
        for argument in value.args:
            yield from _named_parts(argument)
    elif isinstance(value, sympy.MatrixBase):
        yield from _named_parts(value.flat())
    elif isinstance(value, Mapping):
        yield from _named_parts(list(value.items()))
    elif isinstance(value, Iterable) and not isinstance(value, str | bytes | range):
        for item in getattr(value, "flat", value):
            yield from _named_parts(item)


def symbols_of(*values: object) -> dict[str, Any]:
    """The symbols in expressions, or in lists, mappings and matrices of them, by name and in order of appearance.

    An unknown sequence, as in phi[t] or phi(t), is listed by its `IndexedBase` or its function.
    """
    found: dict[str, Any] = {}
    for name, symbol in _named_parts(values):
        if found.setdefault(name, symbol) != symbol:
            raise InputError(f"two different symbols are named {name}; give them the same assumptions, or rename one")
    return found


def condition_from_sympy(condition: object) -> Condition:
    """Comparisons joined by &, | and ~, as a condition. A list holds when all of its items do."""
    if isinstance(condition, bool | sympy.logic.boolalg.BooleanAtom):
        return TRUE if condition else FALSE
    if isinstance(condition, list | tuple):
        return all_of(*map(condition_from_sympy, condition))
    if isinstance(condition, sympy.And | sympy.Or):
        return (all_of if isinstance(condition, sympy.And) else any_of)(*map(condition_from_sympy, condition.args))
    if isinstance(condition, sympy.Not):
        return negation(condition_from_sympy(condition.args[0]))
    if isinstance(condition, sympy.Rel):
        operator = "=" if condition.rel_op == "==" else condition.rel_op
        return compare(from_sympy(condition.lhs), operator, from_sympy(condition.rhs))
    raise InputError(f"expected a condition such as abs(phi) < 1, not {condition!r}")


def assumed(symbol: Any) -> Condition:
    """What the assumptions of a symbol, such as positive=True, say about its sign."""
    if isinstance(symbol, sympy.Symbol) and symbol.is_extended_real is False:
        raise InputError(f"parameters are real, and {symbol} is declared not to be")
    known = {"zero": "=", "positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
    holding = (operator for name, operator in known.items() if getattr(symbol, f"is_{name}", None) is True)
    operator = next(holding, None)
    return TRUE if operator is None else compare(variable(symbol.name), operator, 0)
