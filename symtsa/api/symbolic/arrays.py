"""Twins of SymPy's classes, for formulas that `lambdify` can run on NumPy arrays of lags.

A twin equals its plain class, and differs in the NumPy code that it prints. It has the same name, because SymPy
hashes and orders expressions by that name.
"""

from operator import is_
from typing import Any

import mpmath
import sympy


def _differs(twin: type, other: object) -> bool:
    """Two expressions are equal only if `!=` finds no difference between their types."""
    return not (isinstance(other, type) and issubclass(other, twin.__bases__[-1]))


class _Twin(type):
    __ne__ = _differs


class _FunctionTwin(sympy.FunctionClass):  # type: ignore[misc]
    __ne__ = _differs


class Integer(sympy.Integer, metaclass=_Twin):  # type: ignore[misc]
    """An integer that reaches NumPy as a float, since on integer arrays 2**k overflows and 2**(-k) raises."""

    __slots__ = ()

    def __new__(cls, value: int) -> Any:
        made = sympy.Expr.__new__(cls)
        made.p = int(value)
        return made

    def _eval_power(self, exponent: Any) -> Any:
        return sympy.Integer(self.p) ** exponent if exponent.is_number else None

    def _numpycode(self, _: Any) -> str:
        return repr(float(self.p)) if self.p.bit_length() < 1024 else f"float('{'-' * (self.p < 0)}inf')"


class _Formula(sympy.Expr):  # type: ignore[misc]
    """Its symbols reach NumPy as floats, and it stays safe when `subs` puts a number in the base of a power."""

    __slots__ = ()

    def subs(self, *arguments: Any, **options: Any) -> Any:
        return array_safe(super().subs(*arguments, **options))

    def _plain(self) -> Any:
        return _node(plain_type(self), self.args)

    def _numpycode(self, printer: Any) -> str:
        names = _names(self, printer, without=self.atoms(sympy.Indexed))
        # Python's own numbers would raise where NumPy's floats only warn.
        floats = ", ".join(f"{printer._module_format('numpy.multiply')}({name}, 1.0)" for name in names)
        return f"(lambda {', '.join(names)}: {printer._print(self._plain())})({floats})"


class Add(_Formula, sympy.Add, metaclass=_Twin):  # type: ignore[misc]
    __slots__ = ()
    func = sympy.Add


class Mul(_Formula, sympy.Mul, metaclass=_Twin):  # type: ignore[misc]
    __slots__ = ()
    func = sympy.Mul


class Pow(_Formula, sympy.Pow, metaclass=_Twin):  # type: ignore[misc]
    __slots__ = ()
    func = sympy.Pow


class Piecewise(_Formula, sympy.Piecewise, metaclass=_FunctionTwin):  # type: ignore[misc]
    """NumPy computes every row, so one that does not apply may divide by zero without a word."""

    def _numpycode(self, printer: Any) -> str:
        return f"{printer._module_format('numpy.errstate')}(all='ignore')(lambda: {super()._numpycode(printer)})()"


class _Loop(_Formula):
    """A finite sum or product, which runs once for each element of the arrays in it."""

    __slots__ = ()
    _operation: str

    def _eval_evalf(self, prec: int) -> Any:
        # `evalf` looks its methods up by exact type.
        return self._plain().evalf(mpmath.libmp.prec_to_dps(prec)) if self.is_number else None

    def _numpycode(self, printer: Any) -> str:
        limits = (map(printer._print, limit) for limit in reversed(self.limits))
        loops = " ".join(f"for {index} in range(int({first}), int({last}) + 1)" for index, first, last in limits)
        total = f"{printer._module_format(self._operation)}.reduce([1.0*({printer._print(self.function)}) {loops}])"
        if not (names := _names(self, printer)):
            return total
        each, array = map(printer._module_format, ("numpy.frompyfunc", "numpy.array"))
        listed = ", ".join(names)
        return f"{array}({array}({each}(lambda {listed}: {total}, {len(names)}, 1)({listed})).tolist())[()]"


class Sum(_Loop, sympy.Sum, metaclass=_Twin):  # type: ignore[misc]
    __slots__ = ()
    _operation = "numpy.add"


class Product(_Loop, sympy.Product, metaclass=_Twin):  # type: ignore[misc]
    __slots__ = ()
    _operation = "numpy.multiply"


class factorial(sympy.factorial, metaclass=_FunctionTwin):  # type: ignore[misc]
    """NumPy has no factorial, and Python's takes no array."""

    def _numpycode(self, printer: Any) -> str:
        # An import by name could be hidden by a parameter called gamma.
        value = "float('nan') if n < 0 and n % 1 == 0 else float('inf') if n > 170 else __import__('math').gamma(n + 1)"
        return f"{printer._module_format('numpy.vectorize')}(lambda n: {value}, 'd')({printer._print(self.args[0])})"


class ImmutableDenseMatrix(sympy.ImmutableDenseMatrix, metaclass=_Twin):  # type: ignore[misc]
    """Its constant entries are spread over the lags, so the array has the shape (rows, columns, lags)."""

    def _numpycode(self, printer: Any) -> str:
        spread, reshape = map(printer._module_format, ("numpy.broadcast_arrays", "numpy.reshape"))
        entries = ", ".join(map(printer._print, self))
        return f"(lambda e: {reshape}(e, {self.shape} + e[0].shape))({spread}({entries}))"


class MutableDenseMatrix(sympy.MutableDenseMatrix):  # type: ignore[misc]
    def as_immutable(self) -> Any:
        """`lambdify` prints this copy."""
        return ImmutableDenseMatrix(self)


_EVERYWHERE = {twin.__bases__[-1]: twin for twin in (Piecewise, Sum, Product, factorial)}
_AT_THE_TOP = {twin.__bases__[-1]: twin for twin in (Add, Mul, Pow)}


def plain_type(expression: Any) -> Any:
    """The class of an expression, with SymPy's own in place of a twin."""
    kind = type(expression)
    return kind.__bases__[-1] if isinstance(kind, _Twin | _FunctionTwin) else kind


def array_safe(expression: Any) -> Any:
    """An equal expression or matrix, with twins wherever plain SymPy would fail on arrays."""
    if isinstance(expression, sympy.MatrixBase):
        return MutableDenseMatrix(expression.applyfunc(array_safe))
    twins = _Twins()
    safe = twins(expression)
    return _node(_AT_THE_TOP[type(safe)], safe.args) if twins.has_open_base and type(safe) in _AT_THE_TOP else safe


class _Twins:
    """One walk over an expression. Long formulas share their parts, and each is visited once."""

    def __init__(self) -> None:
        self._seen: dict[int, Any] = {}
        self.has_open_base = False

    def __call__(self, part: Any) -> Any:
        if part.is_Integer:
            return Integer(part.p) if part.p.bit_length() > 31 else part
        if isinstance(part, sympy.CRootOf | sympy.Indexed) or not part.args:
            return part
        if id(part) not in self._seen:
            self._seen[id(part)] = self._rebuilt(part)
        return self._seen[id(part)]

    def _rebuilt(self, part: Any) -> Any:
        arguments = list(map(self, part.args))
        if part.is_Pow and not part.exp.is_number:
            arguments[0] = Integer(part.base.p) if part.base.is_Integer else arguments[0]
            self.has_open_base = self.has_open_base or not part.base.is_number
        kind = _EVERYWHERE.get(type(part), type(part))
        if kind is Sum and any(bound.is_infinite for limit in part.limits for bound in limit):
            kind = sympy.Sum
        return part if kind is type(part) and all(map(is_, arguments, part.args)) else _node(kind, arguments)


def _node(kind: Any, arguments: Any) -> Any:
    """The constructors would answer from SymPy's cache, with the equal expression that we started from."""
    made = sympy.Basic.__new__(kind, *arguments)
    if isinstance(made, sympy.Add | sympy.Mul | sympy.Pow | sympy.Sum | sympy.Product):
        made.is_commutative = True
    return made


def _names(expression: Any, printer: Any, without: Any = ()) -> list[str]:
    """The free symbols that stand for numbers rather than for whole series, except those in the parts `without`."""
    series = (base.label for base in expression.atoms(sympy.IndexedBase))
    symbols = expression.free_symbols.difference(series, *(part.free_symbols for part in without))
    return sorted(printer._print(symbol) for symbol in symbols if isinstance(symbol, sympy.Symbol))
