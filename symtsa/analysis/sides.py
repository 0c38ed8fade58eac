"""The side of the unit circle on which a model's roots lie, with open symbolic factors taken to be outside."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, partial

from symtsa.algebra.numbers.elementary import substitute
from symtsa.algebra.numbers.polynomial import UNIT, Polynomial, product
from symtsa.algebra.numbers.scalar import ONE, Scalar
from symtsa.algebra.regions.conditions import Condition, all_of, variables_in
from symtsa.algebra.regions.location import Located, all_outside, count_roots, locate, none_on_circle
from symtsa.algebra.regions.region import Region
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.algebra.sequences.two_sided import TwoSided, expand, flip
from symtsa.errors import SymtsaError, UndecidedError


class Sides:
    """Root location under the `stated` conditions, and the assumption that `factors` have their roots outside.

    A symbolic factor is assumed so when the conditions leave its side open, allow it to be outside, and do not
    already keep it off the circle. Earlier factors have precedence. Jury's conditions are long for a high order,
    so they are found only when `assumed` or `region` is asked for, or when a stated condition bears on the factor.
    """

    def __init__(self, stated: Region, factors: Iterable[Polynomial]) -> None:
        self.stated = stated
        self._factors = list(dict.fromkeys(part for factor in factors for part in _parts(factor)))
        self._splits: dict[Polynomial, tuple[Polynomial, list[Polynomial]]] = {}

    @cached_property
    def _taken(self) -> list[Polynomial]:
        symbolic = [factor for factor in self._factors if factor.variables]
        small = {name: ONE / (4 * len(self._names) + n) for n, name in enumerate(sorted(self._names))}
        bound = variables_in(self.stated.condition).union(*(f.variables for f in symbolic if not _works(f, small)))
        for _ in symbolic:
            bound = bound.union(*(f.variables for f in symbolic if f.variables & bound))
        taken, region = [], self.stated
        for factor in symbolic:
            if not factor.variables & bound:
                taken.append(factor)
            elif region.decide(all_outside(factor)) is None and not self._is_kept_off(factor):
                taken.append(factor)
                region = region.restricted(all_outside(factor))
        return taken

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset().union(*(factor.variables for factor in self._factors))

    def _is_kept_off(self, factor: Polynomial) -> bool:
        with suppress(SymtsaError):
            return bool(self.stated.decide(none_on_circle(factor)))
        return False

    @cached_property
    def assumed(self) -> Condition:
        return all_of(*map(all_outside, self._taken))

    @cached_property
    def region(self) -> Region:
        """The stated and the assumed conditions."""
        return self.stated.restricted(self.assumed)

    def region_for(self, *polynomials: Polynomial) -> Region:
        """`region`, or the whole space if no parameter occurs in the polynomials."""
        return self.region if any(p.variables for p in polynomials) else Region()

    def factored(self, p: Polynomial) -> list[Polynomial]:
        """Normalised factors of `p`: the known ones that divide it, and what is left."""
        found, p = [], p.normalised()
        for factor in sorted(self._factors, key=lambda factor: -factor.degree):
            while factor.degree <= p.degree and not (division := divmod(p, factor))[1]:
                found.append(factor)
                p = division[0]
        return [*found[::-1], p] if p.degree else found[::-1]

    def _split(self, p: Polynomial) -> tuple[Polynomial, list[Polynomial]]:
        """The part of `p` that is assumed to be outside, and its other factors."""
        if p not in self._splits:
            factors = self.factored(p)
            taken = [factor for factor in factors if factor.variables and factor in self._taken]
            self._splits[p] = product(taken), [factor for factor in factors if factor not in taken]
        return self._splits[p]

    def locate(self, p: Polynomial) -> list[Located]:
        """The factors of `p` with their sides. Raises UndecidedError where the conditions leave one open."""
        outside, others = self._split(p)
        found = [part for factor in others for part in locate(factor, self.region_for(factor))]
        return [Located(outside, 1, "outside"), *found] if outside.degree else found

    def is_outside(self, p: Polynomial) -> bool:
        return all(part.side == "outside" for part in self.locate(p))

    def is_outside_or_on(self, p: Polynomial) -> bool:
        """Whether no root is inside the circle."""
        return all(part.side == "outside" or self._is_on_only(part) for part in self.locate(p))

    def _is_on_only(self, part: Located) -> bool:
        factor = part.factor
        if part.side != "on" or not factor.variables:
            return part.side == "on" and not count_roots(factor).inside
        small = (f.degree == 1 or (f.degree == 2 and f[2] == 1) for f, _ in factor.deflated(factor.period).factors())
        if all(small):
            return True
        raise UndecidedError("a symbolic factor has a root on the unit circle, and its other roots cannot be placed")

    def touches_circle(self, p: Polynomial) -> bool:
        """Whether a root is on the circle. The sides of the others may be open."""
        try:
            return any(part.side == "on" for part in self.locate(p))
        except UndecidedError:
            others = self._split(p)[1]
            if (off := self.region_for(*others).decide(all_of(*map(none_on_circle, others)))) is None:
                raise
            return not off

    def flip(self, p: Polynomial) -> tuple[Polynomial, Scalar]:
        """q with no root inside, and c with |p|² = c·|q|² on the circle. It needs p(0) = 1."""
        if self.is_outside(p):
            return p, ONE
        flipped, scale = self._split(p)[0], ONE
        for factor in self._split(p)[1]:
            twin, gain = flip(factor, self.region_for(factor))
            flipped, scale = flipped * twin, scale * gain
        return flipped, scale

    def expand(self, function: Sequence) -> TwoSided:
        """The expansion that converges on the circle."""
        if self.is_outside(function.denominator):
            return TwoSided.one_sided(function)
        return expand(function, self.region_for(function.denominator))


def _parts(factor: Polynomial) -> list[Polynomial]:
    """The irreducible factors of a symbolic polynomial in z^s, as polynomials in z^s. A numeric one stays whole."""
    if factor.degree < 1 or not factor.variables:
        return [factor.normalised()] if factor.degree > 0 else []
    return [part.inflated(factor.period) for part, _ in factor.deflated(factor.period).factors() if part != UNIT]


def _works(factor: Polynomial, point: dict[str, Scalar]) -> bool:
    """Whether every root is outside at this point."""
    with suppress(ZeroDivisionError, SymtsaError):
        return count_roots(factor.map(partial(substitute, values=point)))[:2] == (0, 0)
    return False
