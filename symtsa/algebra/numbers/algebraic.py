"""How close to zero an algebraic number can be without being zero (Liouville's inequality).

A value is written as U/L with algebraic integers U and L. If U is not zero, the product of its at most D conjugates
is a non-zero integer, so bounds on the conjugates of U and L bound the value from below.
"""

from collections.abc import Mapping
from math import lcm, prod

from symtsa.algebra.numbers.field import Generator
from symtsa.algebra.numbers.scalar import Scalar

_Height = tuple[int, int]
"""Bounds, in bits, on every conjugate of U and of L."""


class _NotAlgebraicError(Exception):
    pass


def separation(value: Scalar, point: Mapping[str, Scalar], *, imaginary: bool = False) -> int | None:
    """A number b such that `value` at `point` is zero or has modulus at least 2^-b; None if none is known.

    With `imaginary`, the same holds of its imaginary part.
    """
    degrees: dict[Generator, int] = {}
    try:
        above, below = _height(value, point, degrees)
    except _NotAlgebraicError:
        return None
    degree = prod(degrees.values())
    if imaginary:
        degree, above, below = degree**2, above + below + 1, 2 * below + 1
    return (degree - 1) * above + below


def _height(value: Scalar, point: Mapping[str, Scalar], degrees: dict[Generator, int]) -> _Height:
    if not value.is_polynomial:
        (a, b), (c, d) = _height(value.numerator, point, degrees), _height(value.denominator, point, degrees)
        return a + d, b + c
    terms = list(value.terms())
    common = lcm(*(int(c.q) for c, _ in terms))
    above, below = int(sum(abs(c) * common for c, _ in terms)).bit_length(), common.bit_length()
    for generator in value.generators:
        power = max(dict(monomial).get(generator, 0) for _, monomial in terms)
        height = _generator_height(generator, point, degrees)
        above, below = above + power * max(height), below + power * height[1]
    return above, below


def _generator_height(generator: Generator, point: Mapping[str, Scalar], degrees: dict[Generator, int]) -> _Height:
    name, arguments = generator.name, generator.arguments
    if arguments is None and name in point:
        return _height(point[name], {}, degrees)
    if not arguments:
        raise _NotAlgebraicError
    if generator.square is not None or name == "sqrt":
        degrees[generator] = 1 if name == "abs" else 2
        above, below = _height(generator.square or arguments[0], point, degrees)
        return max(above, below), below
    if name == "pow" and arguments[1].is_rational:
        degrees[generator] = int(arguments[1].rational.q)
        bits = max(_height(arguments[0], point, degrees)) * abs(int(arguments[1].rational.p))
        return bits, bits
    if name == "root":
        degrees[generator] = len(arguments) - 2
        heights = [_height(c, point, degrees) for c in arguments[1:]]
        bits = max(above for above, _ in heights) + sum(below for _, below in heights)
        return bits + 1, bits
    if name == "cos" and arguments[0].generators == (Generator("pi", ()),):
        multiples = arguments[0].collect(Generator("pi", ())) or {}
        if set(multiples) == {1}:
            degrees[generator] = int(multiples[1].rational.q)
            return 1, 1
    raise _NotAlgebraicError
