"""Sequences that are known to follow one recurrence, and so are fixed by their first terms."""

from collections.abc import Callable
from dataclasses import dataclass

from symtsa import limits
from symtsa.algebra.numbers.polynomial import Polynomial, difference
from symtsa.algebra.numbers.scalar import Scalar
from symtsa.algebra.sequences.sequence import Sequence, multiplied_roots

_SYMBOLIC_ORDER = 4

_NUMERIC_ORDER = 26


@dataclass(frozen=True)
class Modes:
    """Sequences that begin at `first`, and from `regular` on are sums of the modes of one `denominator`."""

    denominator: Polynomial
    first: int
    regular: int

    @property
    def indices(self) -> range:
        """Those of the terms that fix such a sequence."""
        return range(self.first, max(self.first, self.regular) + self.denominator.degree)

    def through(self, term: Callable[[int], Scalar]) -> Sequence:
        return Sequence.continuing(list(map(term, self.indices)), self.denominator, self.first).reduced()

    def sums_of_products(self) -> "Modes":
        """The partial sums of termwise products of two such sequences, as variances are."""
        period = self.denominator.period or 1
        short = self.denominator.deflated(period)
        most = _SYMBOLIC_ORDER if short.variables else _NUMERIC_ORDER
        limits.require(short.degree, most, "the order, for a variance at a general time,")
        below = multiplied_roots(short, short) * difference()
        return Modes(below.inflated(period), self.first, self.regular)
