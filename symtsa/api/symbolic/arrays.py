"""Formulas that `lambdify` can run on NumPy arrays of lags."""

from operator import is_
from typing import Any

import mpmath
import sympy

from symtsa.api.symbolic.twins import FunctionTwin, Twin, plain_type, stored

_DIGITS, _WORKING_DIGITS = 20, 2000


@stored("Integer")
class ArrayInteger(sympy.Integer, metaclass=Twin):  # type: ignore[misc]
    """An integer that reaches NumPy as a float, since on integer arrays 2**k overflows and 2**(-k) raises."""

    plain = sympy.Integer
    parts = property(lambda self: (self.p,))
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

    @classmethod
    def rebuilt(cls, *arguments: Any) -> Any:
        return _node(cls, arguments)

    def _plain(self) -> Any:
        return _node(plain_type(self), self.args)

    def _numpycode(self, printer: Any) -> str:
        names = _names(self, printer, without=self.atoms(sympy.Indexed))
        # Python's own numbers would raise where NumPy's floats only warn.
        floats = ", ".join(f"{printer._module_format('numpy.multiply')}({name}, 1.0)" for name in names)
        return f"(lambda {', '.join(names)}: {printer._print(_rounded(self._plain(), {}))})({floats})"


@stored("Add")
class ArrayAdd(_Formula, sympy.Add, metaclass=Twin):  # type: ignore[misc]
    plain = sympy.Add
    __slots__ = ()
    func = sympy.Add


@stored("Mul")
class ArrayMul(_Formula, sympy.Mul, metaclass=Twin):  # type: ignore[misc]
    plain = sympy.Mul
    __slots__ = ()
    func = sympy.Mul


@stored("Pow")
class ArrayPow(_Formula, sympy.Pow, metaclass=Twin):  # type: ignore[misc]
    plain = sympy.Pow
    __slots__ = ()
    func = sympy.Pow


@stored("Piecewise")
class ArrayPiecewise(_Formula, sympy.Piecewise, metaclass=FunctionTwin):  # type: ignore[misc]
    """NumPy computes every row, so one that does not apply may divide by zero without a word."""

    plain = sympy.Piecewise

    def _numpycode(self, printer: Any) -> str:
        # An import by name would be hidden by SciPy's own `errstate`.
        return f"__import__('numpy').errstate(all='ignore')(lambda: {super()._numpycode(printer)})()"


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


@stored("Sum")
class ArraySum(_Loop, sympy.Sum, metaclass=Twin):  # type: ignore[misc]
    plain = sympy.Sum
    __slots__ = ()
    _operation = "numpy.add"


@stored("Product")
class ArrayProduct(_Loop, sympy.Product, metaclass=Twin):  # type: ignore[misc]
    plain = sympy.Product
    __slots__ = ()
    _operation = "numpy.multiply"


@stored("factorial")
class ArrayFactorial(sympy.factorial, metaclass=FunctionTwin):  # type: ignore[misc]
    """NumPy has no factorial, and Python's takes no array."""

    plain = sympy.factorial

    def _numpycode(self, printer: Any) -> str:
        # An import by name could be hidden by a parameter called gamma.
        value = "float('nan') if n < 0 and n % 1 == 0 else float('inf') if n > 170 else __import__('math').gamma(n + 1)"
        return f"{printer._module_format('numpy.vectorize')}(lambda n: {value}, 'd')({printer._print(self.args[0])})"


@stored("ImmutableDenseMatrix")
class ArrayImmutableDenseMatrix(sympy.ImmutableDenseMatrix, metaclass=Twin):  # type: ignore[misc]
    """Its constant entries are spread over the lags, so the array has the shape (rows, columns, lags)."""

    plain = sympy.ImmutableDenseMatrix

    def _numpycode(self, printer: Any) -> str:
        spread, reshape = map(printer._module_format, ("numpy.broadcast_arrays", "numpy.reshape"))
        entries = ", ".join(map(printer._print, self))
        return f"(lambda e: {reshape}(e, {self.shape} + e[0].shape))({spread}({entries}))"


@stored("MutableDenseMatrix")
class ArrayMatrix(sympy.MutableDenseMatrix, metaclass=Twin):  # type: ignore[misc]
    plain = sympy.MutableDenseMatrix
    args = property(lambda self: (*self.shape, self.flat()))

    def as_immutable(self) -> Any:
        """`lambdify` prints this copy."""
        return ArrayImmutableDenseMatrix(self)


_EVERYWHERE = {twin.plain: twin for twin in (ArrayPiecewise, ArraySum, ArrayProduct, ArrayFactorial)}
_AT_THE_TOP = {twin.plain: twin for twin in (ArrayAdd, ArrayMul, ArrayPow)}


def array_safe(expression: Any) -> Any:
    """An equal expression or matrix, with twins wherever plain SymPy would fail on arrays."""
    if isinstance(expression, sympy.MatrixBase):
        return ArrayMatrix(expression.applyfunc(array_safe))
    twins = _Twins()
    safe = twins(expression)
    return _node(_AT_THE_TOP[type(safe)], safe.args) if twins.needs_floats and type(safe) in _AT_THE_TOP else safe


class _Twins:
    """One walk over an expression. Long formulas share their parts, and each is visited once."""

    def __init__(self) -> None:
        self._seen: dict[int, Any] = {}
        self.needs_floats = False

    def __call__(self, part: Any) -> Any:
        if part.is_Integer:
            return ArrayInteger(part.p) if part.p.bit_length() > 31 else part
        if isinstance(part, sympy.CRootOf | sympy.Indexed) or not part.args:
            return part
        if id(part) not in self._seen:
            self._seen[id(part)] = self._rebuilt(part)
        return self._seen[id(part)]

    def _rebuilt(self, part: Any) -> Any:
        arguments = list(map(self, part.args))
        if part.is_Pow and not part.exp.is_number:
            arguments[0] = ArrayInteger(part.base.p) if part.base.is_Integer else arguments[0]
        # Whole numbers overflow in a power or a product, and a sum of surds may lose every digit.
        self.needs_floats = self.needs_floats or (
            (part.is_Pow and not part.base.is_number)
            or (part.is_Mul and sum(not factor.is_number for factor in part.args) > 1)
            or (part.is_Add and part.is_number)
        )
        kind = _EVERYWHERE.get(type(part), type(part))
        if kind is ArraySum and any(bound.is_infinite for limit in part.limits for bound in limit):
            kind = sympy.Sum
        return part if kind is type(part) and all(map(is_, arguments, part.args)) else _node(kind, arguments)


def _rounded(part: Any, seen: dict[int, Any]) -> Any:
    """With each sum of numbers evaluated here, where SymPy can make up for the digits that cancel."""
    if part.is_Add and part.is_number:
        return part.evalf(_DIGITS, maxn=_WORKING_DIGITS)
    if not isinstance(part, sympy.Add | sympy.Mul | sympy.Pow | sympy.Function | sympy.Tuple):
        return part
    if id(part) not in seen:
        arguments = [_rounded(argument, seen) for argument in part.args]
        seen[id(part)] = part if all(map(is_, arguments, part.args)) else _node(type(part), arguments)
    return seen[id(part)]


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
