"""A value on the page: exact, with its decimal, or as a decimal alone."""

from typing import Literal

from symtsa.algebra.numbers.field import Generator
from symtsa.algebra.numbers.scalar import ONE, Scalar
from symtsa.derivation.subject import Subject
from symtsa.derivation.writing.lines import equalities
from symtsa.notation import build
from symtsa.notation.build import Part
from symtsa.notation.tree import Add, Group, Mul, Name, Neg, Node, Number, Relation, walk
from symtsa.notation.write import layout
from symtsa.notation.write.rounding import rounded

_LONGEST_BITS = 34
"""An exact number with more than ten digits above or below the line is given as a decimal."""


def is_long(x: Scalar) -> bool:
    """Whether the exact form of `x` has numbers or named roots in it that are of no use to a reader."""
    if x.is_rational:
        return bool(x.rational.height_bits() > _LONGEST_BITS)
    return any(map(_is_unreadable, x.generators)) or any(c.height_bits() > _LONGEST_BITS for c, _ in x.terms())


def _is_unreadable(generator: Generator) -> bool:
    if generator.name == "root" and generator.arguments:
        return not generator.variables
    radicand = generator.square
    if radicand is not None and radicand.is_rational:
        return bool(radicand.rational.height_bits() > _LONGEST_BITS // 2)
    return any(map(is_long, generator.arguments or ()))


def evaluated(subject: Subject, x: Scalar, *chain: Part, digits: int = 4) -> Node:
    """chain = x, with a decimal beside a value that is hard to read and in place of one that is too long.

    A number times the variance of the noise counts as a number.
    """
    operands = list(map(build.node, chain))
    variance = subject.system.covariance[0, 0] if subject.system.noises else ONE
    unit = variance if variance and not x.is_number and (x / variance).is_number else ONE
    if unit.is_polynomial and len(terms := list(unit.terms())) == 1:
        unit = unit / terms[0][0]
    number = x / unit
    if not number.is_number:
        return equalities(*operands, subject.value(x))
    if not is_long(number):
        exact = subject.value(x)
        operands += [exact] if exact != operands[-1] else []
        if _is_plain(subject.value(number)) or layout.approximation(number, digits) is None:
            return equalities(*operands)
    decimal = rounded(number, digits)
    if unit != ONE:
        # A factor that rounds to 1.000 must stay.
        scale = subject.value(unit)
        decimal = Mul((decimal, scale)) if decimal == Number(ONE.fraction, digits - 1) else build.mul(decimal, scale)
    return build.relation(
        *(part for operand in operands[:-1] for part in (operand, "=")), operands[-1], "approx", decimal
    )


def _is_plain(formula: Node) -> bool:
    return all(isinstance(part, Number | Neg | Add | Mul) or part == Name("i") for part in walk(formula))


def against_one(subject: Subject, x: Scalar, side: Literal["<", ">"], *chain: Part) -> Node:
    """chain = x < 1 or chain = x > 1, with as many digits as it takes to tell x from 1."""
    digits = 4
    while x.is_number and getattr(rounded(x, digits), "value", None) == 1:
        digits += 2
    line = evaluated(subject, x, *chain, digits=digits)
    assert isinstance(line, Relation)
    if line.operands[0] == line.operands[-1]:
        return build.relation(line.operands[0], side, 1)
    return Relation((*line.operands, build.ONE), (*line.operators, side))


def listed_values(subject: Subject, word: str, values: list[Scalar]) -> Node:
    """`word` = all the values, with decimals for those that are too long."""
    long = [x.is_number and is_long(x) for x in values]
    items = tuple(rounded(x, 4) if hard else subject.value(x) for x, hard in zip(values, long, strict=True))
    return build.relation(Name(word), "approx" if any(long) else "=", Group(items, "") if len(items) > 1 else items[0])
