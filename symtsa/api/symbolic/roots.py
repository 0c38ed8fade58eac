"""Named roots and their real parts, as SymPy classes that evaluate quickly and survive `lambdify`."""

import cmath
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

import mpmath
import sympy

from symtsa.algebra.numbers import balls
from symtsa.algebra.numbers.elementary import I
from symtsa.algebra.numbers.scalar import Scalar, scalar
from symtsa.api.symbolic.twins import FunctionTwin, Twin, stored

_GUARD_BITS = 64
_MATCHED_DIGITS = 30


def _float(enclosure: Any, precision: int) -> Any:
    """The midpoint of an `acb` as a SymPy number."""

    def part(ball: Any) -> Any:
        mantissa, exponent = ball.mid().man_exp()
        bits = mpmath.libmp.from_man_exp(int(mantissa), int(exponent), precision, "n")
        return sympy.S.Zero if ball.contains(0) else sympy.Float(bits, precision=precision)

    return part(enclosure.real) + sympy.I * part(enclosure.imag)


def _complex(enclosure: Any) -> complex | float:
    return float(enclosure.real) if enclosure.imag.contains(0) else complex(enclosure)


def _elementwise(function: Callable[..., complex | float]) -> Callable[..., Any]:
    def mapped(*arguments: Any) -> Any:
        if not any(getattr(argument, "shape", ()) for argument in arguments):
            return function(*arguments)
        import numpy

        values = numpy.vectorize(function, otypes=[complex])(*arguments)
        return values if values.imag.any() else values.real

    return mapped


@lru_cache(maxsize=256)
def _sympy_order(coefficients: tuple[Scalar, ...]) -> list[int]:
    """The places in `balls.roots` of the real roots, ascending, and then of the complex pairs by real part."""
    found = balls.roots(coefficients)

    def key(place: int) -> tuple[Any, ...]:
        real, imaginary = found[place].real.mid().fmpq(), found[place].imag.mid().fmpq()
        return imaginary != 0, real, abs(imaginary), imaginary

    return sorted(range(len(found)), key=key)


@lru_cache(maxsize=256)
def _primitive(coefficients: tuple[Scalar, ...]) -> Any:
    descending = [sympy.Rational(c.fraction.numerator, c.fraction.denominator) for c in reversed(coefficients)]
    return sympy.PurePoly(descending, sympy.Symbol("x")).monic().clear_denoms(convert=True)[1]


@lru_cache(maxsize=256)
def _coefficients(poly: Any) -> tuple[Scalar, ...]:
    return tuple(scalar(int(c)) for c in reversed(poly.all_coeffs()))


@stored("NamedRoot")
class NamedRoot(sympy.CRootOf, metaclass=Twin):  # type: ignore[misc]
    """A root of an irreducible rational polynomial. Unlike `CRootOf`, it needs no slow isolation and can be lambdified.

    The real roots come first, ascending, and then the complex pairs by real part.
    """

    plain = sympy.CRootOf

    __slots__ = ("_expression",)
    # Unless it is told, SymPy works this out from numerical values and tables of angles.
    is_zero = False

    def __new__(cls, polynomial: Any, index: Any) -> Any:
        return cls._new(sympy.PurePoly(polynomial), int(index))

    @classmethod
    def _new(cls, poly: Any, index: int) -> Any:
        real = sum(root.imag.is_zero() for root in balls.roots(_coefficients(poly)))
        made = sympy.Expr.__new__(NamedRoot if index < real or poly.degree() - real <= 2 else RootByRealPart)
        made.poly, made.index = poly, index
        return made

    @classmethod
    def of(cls, place: int, coefficients: tuple[Scalar, ...]) -> Any:
        """The root at `place` in `balls.roots`."""
        return cls._new(_primitive(coefficients), _sympy_order(coefficients).index(place))

    @property
    def expr(self) -> Any:
        """The polynomial as an expression. It is kept, since every walk over a formula asks for it."""
        if not hasattr(self, "_expression"):
            self._expression = self.poly.as_expr()
        return self._expression

    def _ball(self, precision: int = balls.PRECISIONS[0]) -> Any:
        coefficients = _coefficients(self.poly)
        precision = max(1 << precision.bit_length(), balls.PRECISIONS[0])
        return balls.roots(coefficients, precision)[_sympy_order(coefficients)[self.index]]

    def _eval_evalf(self, prec: int, **_: Any) -> Any:
        return _float(self._ball(prec + _GUARD_BITS), prec)

    def eval_approx(self, n: int, return_mpmath: bool = False) -> Any:
        approximation = self.evalf(n)
        return approximation._to_mpmath(mpmath.libmp.dps_to_prec(n)) if return_mpmath else approximation

    def _eval_is_real(self) -> bool:
        return bool(self._ball().imag.is_zero())

    def _eval_is_imaginary(self) -> bool | None:
        return None if self._ball().real.contains(0) else False

    def _eval_conjugate(self) -> Any:
        return self if self.is_real else self._new(self.poly, self.index + (1 if self._ball().imag < 0 else -1))

    def _pythoncode(self, _: Any) -> str:
        return f"({_complex(self._ball())!r})"

    def _mpmathcode(self, printer: Any) -> str:
        return f"({printer._print(self.evalf(max(mpmath.mp.dps, 30)))})"

    _numpycode = _pythoncode


class RootByRealPart(NamedRoot):
    """A complex root among several pairs, which `CRootOf` numbers in the order that its search happens to find them."""

    __slots__ = ()
    plain = None

    def _sympystr(self, printer: Any) -> str:
        return f"RootByRealPart({printer._print(self.expr)}, {self.index})"

    def _sympyrepr(self, printer: Any) -> str:
        every, value = (sympy.CRootOf(self.poly, n) for n in range(self.poly.degree())), self.evalf(_MATCHED_DIGITS)
        return str(printer._print(min(every, key=lambda root: abs(root.eval_approx(_MATCHED_DIGITS) - value))))


def _root_ball(index: Any, coefficients: list[tuple[Fraction, Fraction]], precision: int, simple: bool) -> Any:
    found = balls.roots(tuple(real + I * imaginary for real, imaginary in coefficients), precision)
    if int(index) >= len(found) or (simple and sum(map(found[int(index)].overlaps, found)) > 1):
        return None
    return found[int(index)]


def _floating_root(index: Any, *coefficients: Any, simple: bool = False) -> complex | float:
    parts = [(Fraction(complex(c).real), Fraction(complex(c).imag)) for c in coefficients]
    root = _root_ball(index, parts, balls.PRECISIONS[0], simple)
    return cmath.nan if root is None else _complex(root)


@stored("PolynomialRoot")
class PolynomialRoot(sympy.Function):  # type: ignore[misc]
    """PolynomialRoot(n, c_0, c_1, …) is root n of c_0 + c_1 z + …, counted from 0 by rising modulus."""

    _imp_ = staticmethod(_elementwise(_floating_root))

    def _eval_evalf(self, prec: int) -> Any:
        bits = max(prec + _GUARD_BITS, balls.PRECISIONS[0])
        digits = mpmath.libmp.prec_to_dps(bits)
        values = [(c if c.is_Rational else c.evalf(digits)).as_real_imag() for c in self.args[1:]]
        if not all(part.is_Rational or part.is_Float for pair in values for part in pair):
            return None
        parts = [(Fraction(sympy.Rational(a)), Fraction(sympy.Rational(b))) for a, b in values]
        root = _root_ball(self.args[0], parts, bits, isinstance(self, SimpleRoot))
        return sympy.nan if root is None else _float(root, prec)

    def fdiff(self, argindex: int = 1) -> Any:
        slope = sympy.Add(*(n * c * self ** (n - 1) for n, c in enumerate(self.args[1:]) if n))
        return -(self ** (argindex - 2)) / slope if argindex > 1 else sympy.S.Zero

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        z = sympy.Symbol("z")
        polynomial = printer._print(sympy.Add(*(c * z**n for n, c in enumerate(self.args[1:]))))
        power = "" if exp is None else f"^{{{exp}}}"
        return rf"\operatorname{{root}}_{{{self.args[0] + 1}}}\left({polynomial}\right){power}"


@stored("SimpleRoot")
class SimpleRoot(PolynomialRoot):
    """The same root where it is simple, and nan where it is repeated.

    A residue divides by zero at a repeated root, and rounding would turn that into a large, false number.
    """

    _imp_ = staticmethod(_elementwise(partial(_floating_root, simple=True)))


class RealFunction(sympy.Function, metaclass=FunctionTwin):  # type: ignore[misc]
    """A real part of a formula in named roots. SymPy's own functions would multiply the formula out, for minutes."""

    nargs = 1
    is_real = True
    plain: Any = None

    @classmethod
    def eval(cls, argument: Any) -> Any:
        return None if argument.has(sympy.CRootOf, PolynomialRoot) else cls.plain(argument)

    def _eval_evalf(self, prec: int) -> Any:
        inner = self.args[0].evalf(mpmath.libmp.prec_to_dps(prec + _GUARD_BITS))
        return None if inner.free_symbols else self.plain(inner.expand())._eval_evalf(prec)

    def _sympyrepr(self, printer: Any) -> str:
        return f"{self.plain.__name__}({printer._print(self.args[0])}, evaluate=False)"


@stored("Re")
class Re(RealFunction):
    plain = sympy.re
    _imp_ = staticmethod(lambda z: z.real)

    def _eval_derivative(self, symbol: Any) -> Any:
        return Re(self.args[0].diff(symbol))


@stored("Im")
class Im(RealFunction):
    plain = sympy.im
    _imp_ = staticmethod(lambda z: z.imag)

    def _eval_derivative(self, symbol: Any) -> Any:
        return Im(self.args[0].diff(symbol))


@stored("Modulus")
class Modulus(RealFunction):
    plain = sympy.Abs
    is_nonnegative = True
    _imp_ = staticmethod(abs)

    def _eval_derivative(self, symbol: Any) -> Any:
        return self * Re(self.args[0].diff(symbol) / self.args[0])


@stored("Angle")
class Angle(RealFunction):
    plain = sympy.arg
    _imp_ = staticmethod(_elementwise(cmath.phase))

    def _eval_derivative(self, symbol: Any) -> Any:
        return Im(self.args[0].diff(symbol) / self.args[0])
