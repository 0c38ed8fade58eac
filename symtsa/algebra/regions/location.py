"""Where the roots of a polynomial lie against the unit circle."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, TypeAlias

from symtsa.algebra.numbers.elementary import absolute, is_real, sqrt
from symtsa.algebra.numbers.polynomial import Polynomial, product
from symtsa.algebra.regions.conditions import all_of, compare
from symtsa.algebra.regions.counting import RootCount, count_roots, squarefree_layers
from symtsa.algebra.regions.region import Region
from symtsa.algebra.regions.stability import all_inside, all_outside, none_on_circle, step_down
from symtsa.errors import UndecidedError

__all__ = [
    "Located",
    "RootCount",
    "Side",
    "all_inside",
    "all_outside",
    "count_roots",
    "locate",
    "none_on_circle",
    "step_down",
]

Side: TypeAlias = Literal["outside", "inside", "on", "both"]


@dataclass(frozen=True)
class Located:
    """A factor with constant term 1, and the side of the unit circle on which its roots lie.

    "on" means that some root is on the circle. "both" is for an irreducible factor of degree three or more with roots
    on both sides and none on the circle.
    """

    factor: Polynomial
    multiplicity: int
    side: Side


def locate(p: Polynomial, region: Region) -> list[Located]:
    """Factors whose product is `p` normalised, each on one side throughout `region`. It needs p(0) ≠ 0.

    Factors need not be irreducible: those with the same side, multiplicity and variables stay together, so that
    1 - z^12 is one factor. Raises UndecidedError when the side changes within the region.
    """
    return list(_locate(p, region if p.variables else Region()))


@lru_cache(maxsize=1024)
def _locate(p: Polynomial, region: Region) -> tuple[Located, ...]:
    if not p[0]:
        raise ValueError("the polynomial has a root at zero")
    if p.degree == 0:
        return ()
    period, p = p.period, p.normalised()
    region = region.restricted(all_of(*(compare(c.denominator, "!=", 0) for _, c in p.terms)))
    together: dict[tuple[Side, int, frozenset[str]], list[Polynomial]] = {}
    apart: list[Located] = []
    for layer, multiplicity in squarefree_layers(p.deflated(period)):
        for piece in _pieces(layer):
            factor, side = piece.inflated(period), _side(piece, region)
            if side == "both":
                apart += [replace(part, multiplicity=multiplicity) for part in _straddling(factor, region)]
            elif side == "on" and not piece.variables and not _is_one_sided(piece):
                apart.append(Located(factor, multiplicity, side))
            else:
                together.setdefault((side, multiplicity, piece.variables), []).append(factor)
    merged = [Located(product(factors), multiplicity, side) for (side, multiplicity, _), factors in together.items()]
    return tuple(sorted(merged + apart, key=lambda part: part.factor.degree))


def _is_one_sided(p: Polynomial) -> bool:
    return p.degree in count_roots(p)


def _pieces(layer: Polynomial) -> Iterator[Polynomial]:
    """Factors of a squarefree polynomial, each irreducible or with all its roots on one side."""
    if layer.variables or _is_one_sided(layer):
        yield layer
        return
    paired = layer.gcd(layer.reversed())
    for part in (paired, layer // paired):
        if part.degree > 0:
            yield from [part] if _is_one_sided(part) else (f for f, n in part.factors() for _ in range(n))


def _side(p: Polynomial, region: Region) -> Side:
    if not p.variables:
        inside, on, outside = count_roots(p)
        return "on" if on else "outside" if not inside else "both" if outside else "inside"
    if outside_everywhere := region.decide(all_outside(p)):
        return "outside"
    if outside_everywhere is False:
        if inside_everywhere := region.decide(all_inside(p)):
            return "inside"
        if inside_everywhere is False and (off := region.decide(none_on_circle(p))) is not None:
            return "both" if off else "on"
    names = ", ".join(sorted(p.variables))
    raise UndecidedError(
        f"which side of the unit circle the roots lie on depends on {names}; state a condition that settles it, "
        "or give values"
    )


def _straddling(p: Polynomial, region: Region) -> list[Located]:
    """The parts of a polynomial with roots on both sides. Only a quadratic in z^s splits by side."""
    period = p.period
    quadratic = p.deflated(period)
    if quadratic.degree != 2:
        return [Located(factor, 1, "both") for factor, _ in (p.factors() if period > 1 else [(p, 1)])]
    # 1 + az + bz² = (1 - λz)(1 - μz), and the larger of λ and μ has the sign of their sum -a.
    _, a, b = quadratic
    gap = region.simplify(sqrt(a**2 - 4 * b))
    if is_real(a) and is_real(b):
        larger = -(a + gap * region.simplify(absolute(a)) / a) / 2
    else:
        options = [(side * gap - a) / 2 for side in (1, -1)]
        found = [root for root in options if region.decide(compare(absolute(root), ">", 1))]
        if not found:
            raise UndecidedError("it cannot be told which root of a complex quadratic is inside the unit circle")
        larger = found[0]
    return [
        Located(Polynomial([1, a + larger]).inflated(period), 1, "outside"),
        Located(Polynomial([1, -larger]).inflated(period), 1, "inside"),
    ]
