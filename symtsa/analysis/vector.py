"""Matrices of lag polynomials: the determinant, the adjugate and the product."""

from collections.abc import Callable
from collections.abc import Sequence as Values
from dataclasses import dataclass
from itertools import count, islice
from math import prod
from typing import Any, TypeAlias

from flint import fmpq_mat, fmpq_poly

from symtsa import limits
from symtsa.algebra.numbers.field import Generator
from symtsa.algebra.numbers.polynomial import UNIT, Polynomial
from symtsa.algebra.numbers.scalar import ONE, Scalar, common_denominator, common_field, from_polynomial, generated

Rows: TypeAlias = Values[Values[Polynomial]]

_VARIABLE = Generator("#z")


def determinant(rows: Rows) -> Polynomial:
    """det M(z), for a square matrix."""
    return _inverted(rows, with_adjugate=False)[0]


def adjugate(rows: Rows) -> list[list[Polynomial]]:
    """The matrix with M(z) adj M(z) = det M(z) · I."""
    return determinant_and_adjugate(rows)[1]


def determinant_and_adjugate(rows: Rows) -> tuple[Polynomial, list[list[Polynomial]]]:
    """Both, for the price of the adjugate."""
    value, found = _inverted(rows, with_adjugate=True)
    if value:
        return value, found

    def cofactor(row: int, column: int) -> Polynomial:
        minor = [[*line[:column], *line[column + 1 :]] for at, line in enumerate(rows) if at != row]
        return -determinant(minor) if (row + column) % 2 else determinant(minor)

    return value, [[cofactor(j, i) for j in range(len(rows))] for i in range(len(rows))]


def matrix_product(left: Rows, right: Rows) -> list[list[Polynomial]]:
    """L(z) R(z)."""
    ring = _ring([*left, *right])
    rows, columns = ring.cleared(left), ring.cleared(list(zip(*right, strict=True)))

    def entry(row: list[Any], column: list[Any]) -> Any:
        return sum((a * b for a, b in zip(row, column, strict=True) if a and b), ring.one * 0)

    return [[ring.lower(entry(row, column), (a * b).inverse()) for column, b in columns] for row, a in rows]


@dataclass(frozen=True)
class _Ring:
    """Polynomials as flint holds them. Radicals ride as free variables, and are reduced on the way back."""

    one: Any
    lift: Callable[[Polynomial], Any]
    lower: Callable[[Any, Scalar], Polynomial]

    def cleared(self, rows: Rows) -> list[tuple[list[Any], Scalar]]:
        """Each row free of fractions, with the factor that made it so."""
        scales = (common_denominator(c for p in row if not p.is_rational for c in p) for row in rows)
        return [([self.lift(p * scale) for p in row], scale) for row, scale in zip(rows, scales, strict=True)]


def _ring(rows: Rows) -> _Ring:
    if all(p.is_rational for row in rows for p in row):
        return _Ring(fmpq_poly([1]), lambda p: p.rational, lambda raw, scale: Polynomial.from_rational(raw) * scale)
    z = generated(_VARIABLE)
    field = common_field([z, *(c for row in rows for p in row for _, c in p.terms)])

    def lower(raw: Any, scale: Scalar) -> Polynomial:
        return Polynomial.sparse(from_polynomial(raw, field).collect(_VARIABLE) or {}) * scale

    return _Ring(field.one, lambda p: p(z).polynomials(field)[0], lower)


def _inverted(rows: Rows, *, with_adjugate: bool) -> tuple[Polynomial, list[list[Polynomial]]]:
    """The determinant, and the adjugate if it is wanted and the determinant is not zero."""
    size = len(rows)
    if size < 2:
        return (rows[0][0], [[UNIT]]) if rows else (UNIT, [])
    degree = sum(max(0, *(p.degree for p in row)) for row in rows)
    limits.require(degree, limits.ORDER, "the order of the determinant")
    if size > 4 and degree < size**2 and all(p.is_rational for row in rows for p in row):
        return _by_interpolation(rows, degree, with_adjugate)
    return _by_elimination(rows, with_adjugate)


def _by_elimination(rows: Rows, with_adjugate: bool) -> tuple[Polynomial, list[list[Polynomial]]]:
    """Bareiss's fraction-free elimination, carried on above the diagonal for the adjugate."""
    size, ring = len(rows), _ring(rows)
    cleared = ring.cleared(rows)
    extra = range(size if with_adjugate else 0)
    table = [[*row, *(ring.one * int(i == j) for j in extra)] for i, (row, _) in enumerate(cleared)]
    previous, scale = ring.one, prod((factor for _, factor in cleared), start=ONE).inverse()
    for step in range(size):
        usable = [r for r in range(step, size) if table[r][0]]
        if not usable:
            return Polynomial(), []
        best = min(usable, key=lambda r: len(table[r][0]))
        if best != step:
            table[step], table[best], scale = table[best], table[step], -scale
        pivot, *lead = table[step]
        limits.require(len(pivot), limits.TERMS // 20, "the number of terms in a determinant")
        for r in range(0 if with_adjugate else step + 1, size):
            if r != step:
                first, *rest = table[r]
                table[r] = [(pivot * a - first * b) / previous for a, b in zip(rest, lead, strict=True)]
        table[step], previous = lead, pivot
    scales = [scale * cleared[j][1] for j in extra]
    return ring.lower(previous, scale), [[ring.lower(row[j], scales[j]) for j in extra] for row in table]


def _by_interpolation(rows: Rows, degree: int, with_adjugate: bool) -> tuple[Polynomial, list[list[Polynomial]]]:
    """From the values at `degree` + 1 integers, which is faster for a large rational matrix of low degree."""
    size, entries = len(rows), [p.rational for row in rows for p in row]
    points, values = [], []
    # A determinant that is not zero vanishes at no more than `degree` of these points.
    for point in islice(((n + 1) // 2 * (-1) ** n for n in count()), 2 * degree + 1):
        matrix = fmpq_mat(size, size, [p(point) for p in entries])
        if value := matrix.det():
            points.append(point)
            values.append([value, *((matrix.inv() * value).entries() if with_adjugate else ())])
            if len(points) > degree:
                break
    else:
        return Polynomial(), []
    vandermonde = fmpq_mat([[point**n for n in range(degree + 1)] for point in points])
    (inverse, scale), (samples, common) = vandermonde.inv().numer_denom(), fmpq_mat(values).numer_denom()
    table, below = inverse * samples, scale * common
    first, *rest = (Polynomial.from_rational(fmpq_poly(row, below)) for row in table.transpose().tolist())
    return first, [rest[i * size : (i + 1) * size] for i in range(size)]
