"""Filters on the unit circle: their squared moduli, in exponentials and in cosines."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from symtsa.algebra.numbers.elementary import PI
from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.numbers.scalar import Scalar
from symtsa.analysis.spectrum import cosine_coefficients, squared_modulus
from symtsa.derivation.prose import say
from symtsa.derivation.steps import Step, step
from symtsa.derivation.subject import Subject
from symtsa.derivation.writing.brevity import over
from symtsa.derivation.writing.lines import equalities
from symtsa.derivation.writing.symbols import absolute
from symtsa.notation import build
from symtsa.notation.tree import Name, Node

_MOST_TERMS = 4
"""A factor with more terms than this is not written out beside its conjugate."""


@dataclass(frozen=True)
class Channel:
    """One noise through its filter: variance · Π|above|² / Π|below|²."""

    variance: Scalar
    above: list[Polynomial]
    below: list[Polynomial]

    def quotient(self, scale: Node, written: Callable[[Polynomial, int], Node]) -> Node:
        top, bottom = (
            build.mul(*(written(f, n) for f, n in Counter(side).items())) for side in (self.above, self.below)
        )
        return build.mul(scale, build.div(top, bottom)) if self.above or scale == build.ONE else over(scale, bottom)


@dataclass(frozen=True)
class Circle:
    """Polynomials at the point e^(-iω) of the unit circle. With `cycles`, ω is 2π times the frequency."""

    subject: Subject

    @property
    def cycles(self) -> bool:
        return self.subject.conventions.get("spectrum") == "cycles"

    def of_angle(self, angle: Scalar) -> Scalar:
        """The frequency of an angle in radians."""
        return angle / (2 * PI) if self.cycles else angle

    @property
    def frequency(self) -> Name:
        return self.subject.free(*("f", "nu") * self.cycles, "omega", "lambda", "nu")

    def angle(self, times: build.Part, *unit: Node) -> Node:
        if not self.cycles:
            return (
                build.mul(times, *unit, self.frequency)
                if isinstance(times, int)
                else build.mul(*unit, times, self.frequency)
            )
        count = [2 * times] if isinstance(times, int) else [2, times]
        return build.mul(count[0], Name("pi"), *unit, *count[1:], self.frequency)

    def point(self, power: build.Part) -> Node:
        """e^(-i·power·ω)."""
        return build.power(Name("e"), build.neg(self.angle(power, Name("i"))))

    def at(self, p: Polynomial, way: int = 1) -> Node:
        return self.subject.combination((c, self.point(way * n)) for n, c in p.terms)

    def waves(self, coefficients: Iterable[tuple[int, Scalar]], wave: str = "cos") -> Node:
        terms = ((c, build.call(Name(wave), self.angle(n)) if n else build.ONE) for n, c in coefficients)
        return self.subject.combination(terms)

    def modulus(self, p: Polynomial, times: int = 1) -> Node:
        return build.power(absolute(self.at(p)), 2 * times)

    def cosines(self, p: Polynomial, times: int = 1) -> Node:
        return build.power(self.waves(cosine_coefficients(squared_modulus(p)).terms), times)

    def squaring(self, factors: Iterable[Polynomial]) -> list[Step]:
        """The step that writes the squared modulus of each factor in cosines."""
        lines = [
            equalities(
                self.modulus(p),
                *[build.mul(self.at(p), self.at(p, -1))] * (len(p.terms) <= _MOST_TERMS),
                self.cosines(p),
            )
            for p in dict.fromkeys(factors)
        ]
        euler = build.equal(
            build.add(self.point(-1), self.point(1)), build.mul(2, build.call(Name("cos"), self.angle(1)))
        )
        text = "Multiply each factor by its conjugate, and pair the terms as in {}:"
        return [step("squared-modulus", say(text, euler), *lines)] if lines else []
