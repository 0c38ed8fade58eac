"""Seasonal sequences: the part whose denominator is a polynomial in z^s has one formula for each residue class."""

from collections import Counter
from dataclasses import dataclass

from symtsa.algebra.numbers.polynomial import UNIT, Polynomial
from symtsa.algebra.regions.region import Region
from symtsa.algebra.regions.roots import binomial_multiple, factors_on
from symtsa.algebra.sequences.modes import Mode, modes_of
from symtsa.algebra.sequences.sequence import Sequence


@dataclass(frozen=True)
class Season:
    """At the indices n = period·m + offset, for each of the `offsets`, the sum of `modes` at m."""

    offsets: tuple[int, ...]
    modes: tuple[Mode, ...]

    def reflected(self) -> "Season":
        return Season(tuple(-offset for offset in self.offsets), tuple(mode.reflected() for mode in self.modes))


@dataclass(frozen=True)
class GeneralTerm:
    """The sum of `modes` at n, plus that of the season to which n belongs, if any."""

    modes: tuple[Mode, ...] = ()
    period: int = 1
    seasons: tuple[Season, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.modes or self.seasons)

    @property
    def all_modes(self) -> tuple[Mode, ...]:
        return (*self.modes, *(mode for season in self.seasons for mode in season.modes))

    def reflected(self) -> "GeneralTerm":
        """The same term as a function of -n."""
        seasons = tuple(season.reflected() for season in self.seasons)
        return GeneralTerm(tuple(mode.reflected() for mode in self.modes), self.period, seasons)


def general_term(sequence: Sequence, region: Region) -> GeneralTerm:
    """The formula for s_n from `sequence.settled` on, by residue class where there is a seasonal factor."""
    denominator = sequence.denominator
    dense = denominator.period == 1 and 2 * len(denominator.terms) > denominator.degree
    found = None if dense else _seasonal_factor(denominator)
    if found is None:
        factors = factors_on(denominator, region)
        missing = _completion(denominator, factors)
        if (found := _seasonal_factor(denominator * missing)) is None:
            return GeneralTerm(modes_of(sequence, region, factors))
        sequence = Sequence(sequence.numerator * missing, denominator * missing, sequence.start)
    period, seasonal = found
    numerator, plain = sequence.numerator, sequence.denominator // seasonal
    # A root that both parts have, as in (1 - z)(1 - z^12), goes to the seasonal one with all its turns.
    while (shared := plain.gcd(seasonal)).degree > 0:
        turned = _seasonal_multiple(shared, seasonal, period)
        numerator, plain, seasonal = numerator * (turned // shared), plain // shared, seasonal * turned
    modes = modes_of(sequence, region, factors_on(plain, region))
    if plain.degree > 0:
        above = (numerator % plain) * (seasonal % plain).inverse_modulo(plain) % plain
        numerator = (numerator - above * seasonal) // plain
    seasons = _seasons(Sequence(numerator, seasonal, sequence.start), period, region)
    return GeneralTerm(modes, period if seasons else 1, seasons)


def seasonal_part(p: Polynomial, period: int) -> Polynomial:
    """The largest A for which A(z^period) divides `p`: the gcd of its sections. It needs p(0) = 1."""
    classes = Counter(n % period for n, _ in p.terms)
    if min(classes.values()) < 2:
        return UNIT
    common = p.deflated(period)
    for offset in classes.keys() - {0}:
        common = common.gcd(p.deflated(period, offset)) if common.degree else common
    return common


def _seasonal_factor(denominator: Polynomial) -> tuple[int, Polynomial] | None:
    """The s and the largest factor that is a polynomial in z^s. Beside other factors, s = 2 is left to plain modes."""
    if denominator.period > 1:
        return denominator.period, denominator
    best: tuple[int, Polynomial] | None = None
    for period, _ in reversed(denominator.terms):
        common = seasonal_part(denominator, period) if period > 2 else UNIT
        if common.degree * period > (best[1].degree if best else 0):
            best = period, common.inflated(period)
    return best


def _completion(denominator: Polynomial, factors: list[tuple[Polynomial, int]]) -> Polynomial:
    """What a cancellation took from a seasonal factor: 1 - z, when the denominator is 1 + z + … + z^11."""
    for factor, _ in reversed(factors):
        if factor.degree > 2 and (binomial := binomial_multiple(factor)) is not None:
            whole = UNIT - UNIT.shifted(binomial[0]) * binomial[1]
            return whole // whole.gcd(denominator)
    return UNIT


def _seasonal_multiple(shared: Polynomial, seasonal: Polynomial, period: int) -> Polynomial:
    """The factors of `seasonal`, as a polynomial in z^period, that `shared` divides."""
    result = UNIT
    for factor, multiplicity in seasonal.deflated(period).factors():
        for _ in range(multiplicity):
            if (common := shared.gcd(factor.inflated(period))).degree > 0:
                result, shared = result * factor.inflated(period), shared // common
    return result


def _seasons(sequence: Sequence, period: int, region: Region) -> tuple[Season, ...]:
    below = sequence.denominator.deflated(period)
    factors = factors_on(below, region)

    def section(offset: int) -> Sequence:
        turns, skipped = divmod(offset - sequence.start, period)
        return Sequence(sequence.numerator.deflated(period, skipped), below, -turns)

    def same_tail(first: Sequence, second: Sequence) -> bool:
        start = max(first.settled, second.settled)
        return all(first[m] == second[m] for m in range(start, start + below.degree))

    known: dict[Sequence, tuple[Mode, ...]] = {}
    offsets: dict[tuple[Mode, ...], list[int]] = {}
    for offset in range(period):
        if not (terms := section(offset)):
            continue
        if 2 * offset > period and same_tail(section(offset - period), mirror := section(period - offset)):
            offset, terms = offset - period, mirror
        if terms not in known:
            known[terms] = modes_of(terms, region, factors) if terms else ()
        if known[terms]:
            offsets.setdefault(known[terms], []).append(offset)
    return tuple(Season(tuple(group), modes) for modes, group in offsets.items())
