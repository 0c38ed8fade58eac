"""Conditions rewritten over rational functions of real variables alone, as a decomposition into cells needs them.

Absolute values, square roots and complex parts are eliminated exactly. Any other function value becomes a new
variable, within the bounds known for it. That only adds solutions, so emptiness carries back and points must be tested.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from math import prod

from flint import fmpq

from symtsa.algebra.numbers import balls
from symtsa.algebra.numbers.elementary import I, complex_parts, is_real, rewrite
from symtsa.algebra.numbers.field import Generator
from symtsa.algebra.numbers.scalar import ONE, ZERO, Scalar, generated, variable
from symtsa.algebra.regions.conditions import (
    FALSE,
    SIGNS,
    TRUE,
    Condition,
    Sign,
    all_of,
    any_of,
    compare,
    map_signs,
    signed,
)
from symtsa.algebra.regions.points import NONZERO
from symtsa.errors import UndecidedError

_MOST_CASES = 64
_MOST_ROOTS = 4
_LARGEST_SQUARED = 300

_Case = tuple[Condition, Scalar]
"""Where a form is valid, and the form: a function of real variables, non-negative square roots and i."""


def relaxation(condition: Condition) -> Condition:
    """A condition on rational functions over Q that holds wherever `condition` does."""
    return map_signs(condition, _relaxed)


def stand_in(generator: Generator) -> str:
    """The name of the variable that stands for a function value."""
    return f"~value of {generator.key}"


@lru_cache(maxsize=4096)
def _relaxed(sign: Sign) -> Condition:
    value, allowed = sign.value, sign.allowed
    if all(g.arguments is None for g in value.generators):
        return signed(value, allowed)
    if (split := _without_modulus(sign)) is not None:
        return relaxation(split)
    return any_of(
        *(
            all_of(guard, _complex_sign(above * _conjugate(below) if below.has_radicals else above / below, allowed))
            for guard, above, below in _quotients(value)
        )
    )


def _without_modulus(sign: Sign) -> Condition | None:
    """An inequality in a + b|x| with rational b, which is the larger or smaller of a ± bx, as two inequalities."""
    if len(sign.allowed & NONZERO) != 1 or not sign.value.is_polynomial or not is_real(sign.value):
        return None
    for generator in sign.value.generators:
        if generator.name == "abs" and generator.arguments and generator.square is not None:
            parts = sign.value.collect(generator) or {}
            if parts[1].is_rational:
                join = any_of if balls.sign(parts[1]) in sign.allowed else all_of
                rest, term = parts.get(0, ZERO), parts[1] * generator.arguments[0]
                return join(Sign(rest + term, sign.allowed), Sign(rest - term, sign.allowed))
    return None


def _quotients(value: Scalar) -> Iterator[tuple[Condition, Scalar, Scalar]]:
    """The cases of `value`, each with its numerator and denominator."""
    choices = [_images(generator) for generator in value.generators]
    if prod(map(len, choices)) > _MOST_CASES:
        raise UndecidedError("the conditions hold too many roots and absolute values to split into cases")
    for choice in product(*choices):
        images = {g: image for g, (_, image) in zip(value.generators, choice, strict=True)}
        above, below = rewrite(value.numerator, images.get), rewrite(value.denominator, images.get)
        if below:
            yield all_of(*(guard for guard, _ in choice), _complex_sign(below, NONZERO)), above, below


@lru_cache(maxsize=1024)
def _images(generator: Generator) -> tuple[_Case, ...]:
    if generator.arguments is None or generated(generator) == I:
        return ((TRUE, generated(generator)),)
    if generator.name == "sin" and generator.square is not None and is_real(generated(generator)):
        return tuple(
            (all_of(guard, inner), side * root)
            for guard, square, _ in _quotients(generator.square)
            for inner, root in _square_roots(square)
            for side in (1, -1)
        )
    if generator.name in ("abs", "sqrt", "re", "im"):
        cases = list(_quotients(generator.arguments[0]))
        # Dividing by a radical would bring in the zeros of its conjugate as false poles.
        if not any(below.has_radicals for _, _, below in cases):
            return tuple(
                (all_of(guard, inner), image)
                for guard, above, below in cases
                for inner, image in _applied(generator, *complex_parts(above / below))
            )
    return (_unknown(generator),)


def _applied(generator: Generator, real: Scalar, imaginary: Scalar) -> list[_Case]:
    if generator.name in ("re", "im"):
        return [(TRUE, real if generator.name == "re" else imaginary)]
    if imaginary:
        return _square_roots(real**2 + imaginary**2) if generator.name == "abs" else [_unknown(generator)]
    above, below = _real_sign(real, SIGNS[">="]), _real_sign(real, SIGNS["<"])
    if generator.name == "abs":
        return [(above, real), (below, -real)]
    sides = [(above, real, ONE), (below, -real, I)]
    return [
        (all_of(guard, inner), unit * root)
        for guard, square, unit in sides
        if guard != FALSE
        for inner, root in _square_roots(square)
    ]


def _square_roots(square: Scalar) -> list[_Case]:
    """The non-negative root of a value that is not negative."""
    below = square.denominator
    radicand = square.numerator * below
    root = generated(Generator(f"~root of {radicand}", None, radicand)) / below if radicand else ZERO
    return [(TRUE, root)] if below == 1 else [(compare(below, ">", 0), root), (compare(below, "<", 0), -root)]


def _unknown(generator: Generator) -> _Case:
    value, unknown = generated(generator), variable(stand_in(generator))
    if not is_real(value):
        return TRUE, unknown + I * variable(f"{stand_in(generator)} imaginary")
    if value.is_number and (middle := (balls.ball(value).real * 10**12).floor().unique_fmpz()) is not None:
        low, high = Scalar(fmpq(middle - 1, 10**12)), Scalar(fmpq(middle + 2, 10**12))
        return all_of(compare(unknown, ">", low), compare(unknown, "<", high)), unknown
    if generator.name == "cos":
        return all_of(compare(unknown, ">=", -1), compare(unknown, "<=", 1)), unknown
    if generator.name == "pow" and generator.arguments and generator.arguments[0].is_number and generator.variables:
        return compare(unknown, ">", 0), unknown
    return TRUE, unknown


def _conjugate(value: Scalar) -> Scalar:
    real, imaginary = complex_parts(value)
    return real - I * imaginary


def _complex_sign(value: Scalar, allowed: frozenset[int]) -> Condition:
    real, imaginary = complex_parts(value)
    if allowed >= NONZERO:
        return any_of(_real_sign(imaginary, NONZERO), _real_sign(real, allowed))
    return all_of(_real_sign(imaginary, SIGNS["="]), _real_sign(real, allowed))


@lru_cache(maxsize=4096)
def _real_sign(value: Scalar, allowed: frozenset[int]) -> Condition:
    """The sign of a + b·sqrt(c), from those of a, b and a² - b²c."""
    roots = [g for g in value.generators if g.square is not None]
    if not roots or (square := roots[0].square) is None:
        return signed(value, allowed)
    if roots[0].depth > _MOST_ROOTS or len(roots) > _MOST_ROOTS or value.size > _LARGEST_SQUARED:
        raise UndecidedError("the conditions hold too many square roots to eliminate")
    parts = value.collect(roots[0]) or {}
    a, b = parts.get(0, ZERO), parts[1]
    norm = a**2 - b**2 * square

    def both(first: Scalar, relation: str, second: Scalar, other: str) -> Condition:
        return all_of(_real_sign(first, SIGNS[relation]), _real_sign(second, SIGNS[other]))

    def having(sign: int) -> Condition:
        if not sign:
            return all_of(_real_sign(norm, SIGNS["="]), any_of(both(a, ">=", b, "<="), both(a, "<=", b, ">=")))
        side = ">" if sign > 0 else "<"
        return any_of(both(a, side, norm, ">"), both(b, side, norm, "<"), both(a, side, b, side))

    return any_of(*map(having, sorted(allowed)))
