"""The closed form of a sequence: a formula for each range of the index, and the condition under which it is valid."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import groupby, pairwise

from symtsa.algebra.numbers.elementary import substitute
from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.numbers.scalar import ZERO, Scalar, scalar, total
from symtsa.algebra.regions.conditions import Condition, all_of, any_of, compare
from symtsa.algebra.regions.region import Region
from symtsa.algebra.regions.roots import discriminant, discriminant_sign
from symtsa.algebra.sequences.modes import Geometric, Mode, Oscillation, RootSum, decaying_modes, modes_of
from symtsa.algebra.sequences.seasons import GeneralTerm, Season, general_term
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.algebra.sequences.two_sided import Split, TwoSided
from symtsa.errors import UndecidedError

__all__ = ["ClosedForm", "GeneralTerm", "Geometric", "Mode", "Oscillation", "Piece", "RootSum", "Season", "closed_form"]

_SHORTEST_RANGE = 4
"""Fewer early terms than this, beyond the number of modes, are listed one by one."""
_LARGEST_DISCRIMINANT = 4


@dataclass(frozen=True)
class Piece:
    """The `term` for the indices from `first` to `last`, where None is no bound."""

    first: int | None
    last: int | None
    term: GeneralTerm

    def reflected(self) -> "Piece":
        first, last = (None if bound is None else -bound for bound in (self.last, self.first))
        return Piece(first, last, self.term.reflected())

    def at(self, index: int) -> Scalar:
        """The formula at a whole number, which need not be in the range."""
        period, found = self.term.period, [mode.at(scalar(index)) for mode in self.term.modes]
        for season in self.term.seasons:
            for turns in ((index - offset) // period for offset in season.offsets if (index - offset) % period == 0):
                found += [mode.at(scalar(turns)) for mode in season.modes]
        return total(found)


@dataclass(frozen=True)
class ClosedForm:
    """A sequence in pieces with rising, disjoint ranges. It is zero where no piece applies.

    It holds at every integer from `first` on, or at all of them. A `symmetric` form is in |k|.
    """

    pieces: tuple[Piece, ...]
    symmetric: bool
    first: int | None
    source: Sequence | TwoSided = field(compare=False, repr=False)
    region: Region = field(compare=False, repr=False)
    seasonal: bool = field(default=True, compare=False, repr=False)

    def __getitem__(self, index: int) -> Scalar:
        """The value of the formula at an integer."""
        k = abs(index) if self.symmetric else index
        applying = (p for p in self.pieces if (p.first is None or p.first <= k) and (p.last is None or k <= p.last))
        return total(piece.at(k) for piece in applying)

    __iter__ = None

    def tail(self, index: Scalar) -> Scalar:
        """The general term for large indices. Raises UndecidedError if that goes by residue class."""
        if not self.pieces or self.pieces[-1].last is not None:
            return ZERO
        if not self.pieces[-1].term.seasons:
            return total(mode.at(index) for mode in self.pieces[-1].term.modes)
        raise UndecidedError(f"the general term depends on the index modulo {self.pieces[-1].term.period}")

    @cached_property
    def provided(self) -> Condition:
        """Where the formula is valid, leaving out what the region implies and the poles of the sequence itself."""
        return all_of(*(compare(value, "!=", 0) for value in self._divisors))

    @cached_property
    def _divisors(self) -> list[Scalar]:
        found = dict.fromkeys(
            factor
            for divisor in dict.fromkeys(d for piece in self.pieces for d in _piece_divisors(piece))
            if not divisor.is_number
            for factor in _prime_factors(divisor)
        )
        given = {c.denominator for half in _halves(self.source) for p in (half.numerator, half.denominator) for c in p}
        excluded = {factor for value in given if not value.is_number for factor in _prime_factors(value)}
        return [
            value
            for value in found
            if value not in excluded and (_has_roots(value) or not self.region.decide(compare(value, "!=", 0)))
        ]

    def special_cases(self, vanishing: bool = False) -> list[tuple[Condition, "ClosedForm"]]:
        """Closed forms for the special values that are easy to solve for, and for a pair that turns complex.

        With `vanishing`, they include the value 0 of a parameter that the formula divides by.
        """
        cases, gap = [], next(self._open_discriminants(), None)
        # Where a square factor of the discriminant vanishes, it hides the sign of what is left under the root.
        squares = [factor for factor, n in gap.factors()[1] if n > 1] if vanishing and gap is not None else []
        hiding = (f for f in squares if not f.is_number and not self.region.decide(compare(f, "!=", 0)))
        for divisor in dict.fromkeys([*self._divisors, *hiding]):
            if (vanishing or divisor.size > 1) and (solution := _solved(divisor)) is not None:
                try:
                    source = self.source.map(partial(substitute, values=solution))
                except ZeroDivisionError:
                    continue
                cases.append((compare(divisor, "=", 0), closed_form(source, self.region, self.first, self.seasonal)))
        if gap is not None:
            negative = compare(gap, "<", 0)
            region = self.region.restricted(negative)
            cases.append((negative, closed_form(self.source, region, self.first, self.seasonal)))
        return cases

    def unsolved(self, cases: list[tuple[Condition, "ClosedForm"]]) -> Condition:
        """Where the formula fails and none of the special `cases` is known to apply."""
        solved = [condition for condition, _ in cases]
        plain = (value for value in self._divisors if not value.has_radicals and not _has_roots(value))
        return any_of(*(zero for value in plain if (zero := compare(value, "=", 0)) not in solved))

    def recurrence(self, piece: Piece) -> tuple[int, int, Polynomial]:
        """The end that a piece runs from, its direction, and the recurrence that its terms follow in that direction."""
        ahead, *behind = _halves(self.source)
        is_two_sided = behind and not self.symmetric and not behind[0].is_finite
        if is_two_sided and piece.last is not None and (piece.last < 0 or ahead.is_finite):
            return piece.last, -1, behind[0].denominator
        return piece.first or 0, 1, ahead.denominator

    def _open_discriminants(self) -> Iterator[Scalar]:
        for piece in self.pieces:
            for modes in (piece.term.modes, *(season.modes for season in piece.term.seasons)):
                bases = [mode.base for mode in modes if isinstance(mode, Geometric) and not mode.base.is_number]
                for a, b in pairwise(base for base in bases if base.has_radicals):
                    quadratic = Polynomial([1, -a - b, a * b])
                    if not any(c.has_radicals and not c.is_number for c in quadratic):
                        gap, sign = discriminant(quadratic), discriminant_sign(quadratic, self.region)
                        if sign is None and self.region.decide(compare(gap, "<", 0)) is None:
                            yield gap


def closed_form(
    source: Sequence | TwoSided, region: Region, first: int | None = None, seasonal: bool = True
) -> ClosedForm:
    """The closed form at every integer, or at every one from `first` on.

    Without `seasonal`, a polynomial in z^s is treated like any other, and nothing goes by residue class.
    """
    lowest = 0 if first is None else first
    symmetric = False
    if isinstance(source, Sequence):
        pieces = _pieces(source, Split(), lowest, region, seasonal)
    elif not source.behind or (first is not None and first >= 0):
        pieces = _pieces(source.ahead, source.splits[0], max(lowest, 0), region, seasonal)
        pieces = _clipped(pieces, 0)
    elif symmetric := source.is_symmetric:
        pieces = _clipped(_pieces(source.ahead, source.splits[0], 0, region, seasonal), 0)
    elif source.behind.is_finite and not source.splits[0].whole:
        pieces = _pieces(source.ahead + source.behind.mirrored(), Split(), lowest, region, seasonal)
    elif source.ahead.is_finite and not source.splits[1].whole:
        backward = _pieces(source.behind + source.ahead.mirrored(), Split(), None, region, seasonal)
        pieces = [piece.reflected() for piece in reversed(backward)]
    else:
        backward = _clipped(_pieces(source.behind, source.splits[1], 1, region, seasonal), 1)
        pieces = [piece.reflected() for piece in reversed(backward)]
        pieces += _clipped(_pieces(source.ahead, source.splits[0], 0, region, seasonal), 0)
    pieces = pieces if first is None or symmetric else _clipped(pieces, first)
    return ClosedForm(tuple(pieces), symmetric, first, source, region, seasonal)


def _pieces(sequence: Sequence, split: Split, lowest: int | None, region: Region, seasonal: bool) -> list[Piece]:
    """The pieces of a one-sided sequence. A formula reaches back to `lowest` if it gives the zeros on the way."""

    def formula(part: Sequence) -> GeneralTerm:
        return general_term(part, region) if seasonal else GeneralTerm(modes_of(part, region))

    if split.whole:
        term = formula((sequence - split.part).reduced())
        term = replace(term, modes=term.modes + decaying_modes(split.whole, region))
        begin = max(sequence.settled, sequence.start)
        return [*_listed(sequence, sequence.start, begin), Piece(begin, None, term)]
    sequence = sequence.reduced()
    if sequence.is_finite:
        return _listed(sequence, sequence.start, sequence.settled)
    numerator, denominator, start = sequence.numerator, sequence.denominator, sequence.start
    # Between two distant terms of the numerator, the sequence is that of the numerator cut off there.
    cuts = [b for (a, _), (b, _) in pairwise(numerator.terms) if b - a > _SHORTEST_RANGE + denominator.degree]
    pieces: list[Piece] = []
    done = start
    for cut in [*cuts, None]:
        part = sequence if cut is None else Sequence(numerator.truncated(cut), denominator, start).reduced()
        begin = max(part.settled, done)
        pieces += _listed(sequence, done, begin)
        if done == start and lowest is not None and part.settled <= lowest <= start:
            begin = lowest
        if term := formula(part):
            pieces.append(Piece(begin, None if cut is None else start + cut - 1, term))
        done = start + (cut or 0)
    return pieces


def _listed(sequence: Sequence, first: int, stop: int) -> list[Piece]:
    """The terms that are not zero, with each run of equal ones as one piece."""
    runs = [(value, list(run)) for value, run in groupby(range(first, stop), key=sequence.__getitem__) if value]
    return [Piece(run[0], run[-1], GeneralTerm((Geometric(Polynomial([value])),))) for value, run in runs]


def _clipped(pieces: list[Piece], first: int) -> list[Piece]:
    kept = (piece for piece in pieces if piece.last is None or piece.last >= first)
    return [replace(piece, first=first if piece.first is None else max(piece.first, first)) for piece in kept]


def _halves(source: Sequence | TwoSided) -> list[Sequence]:
    return [source] if isinstance(source, Sequence) else [source.ahead, source.behind]


def _piece_divisors(piece: Piece) -> Iterator[Scalar]:
    for mode in piece.term.modes:
        yield from _mode_divisors(mode, piece.first)
    for season in piece.term.seasons:
        first = None if piece.first is None else -((max(season.offsets) - piece.first) // piece.term.period)
        for mode in season.modes:
            yield from _mode_divisors(mode, first)


def _mode_divisors(mode: Mode, first: int | None) -> Iterator[Scalar]:
    """Values that must not vanish, for the mode to be defined from the index `first` on."""
    if isinstance(mode, RootSum):
        yield from (c.denominator for p in (*mode.weights, mode.divisor) for c in p)
        yield mode.factor[mode.factor.degree].numerator
        if mode.factor.variables or mode.divisor.variables:
            yield from _root_divisors(mode)
        return
    base = mode.base if isinstance(mode, Geometric) else mode.modulus
    weights = [*mode.coefficient] if isinstance(mode, Geometric) else [*mode.cosine, *mode.sine]
    yield from (value.denominator for value in (base, *weights))
    if first is None or first < mode.shift:
        yield base.numerator


def _root_divisors(mode: RootSum) -> list[Scalar]:
    """A resultant that vanishes when the divisor does at some root. Past degree four it is too long to be of use."""
    if mode.factor.degree > _LARGEST_DISCRIMINANT:
        return [mode.divisor(base).numerator for base in mode.bases]
    a = mode.factor if mode.bases[0].is_polynomial else mode.factor.reversed()
    b, resultant = mode.divisor, scalar(1)
    while b.degree > 0:
        rest = a % b
        a, b, resultant = b, rest, resultant * b[b.degree] ** (a.degree - rest.degree)
    return [(resultant * b[0] ** a.degree).numerator]


def _has_roots(value: Scalar) -> bool:
    return any(g.name == "root" and g.arguments for g in value.generators)


def _prime_factors(value: Scalar) -> list[Scalar]:
    return [value] if _has_roots(value) else [factor for factor, _ in value.factors()[1] if not factor.is_number]


def _solved(value: Scalar) -> dict[str, Scalar] | None:
    """A variable in terms of the others where `value` is zero, if one occurs linearly and its factor cannot vanish."""
    for generator in reversed(value.generators):
        parts = value.collect(generator) or {}
        rest = parts.get(0, ZERO)
        linear = generator.arguments is None and max(parts) == 1 and generator.name not in rest.variables
        slope = parts.get(1, ZERO)
        if linear and generator.name not in slope.variables and any(c and c.is_rational for c in (slope, rest)):
            return {generator.name: -rest / slope}
    return None
