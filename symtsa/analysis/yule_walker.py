"""The Yule–Walker equations of a causal autoregression, and their solution."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from flint import fmpq_mat

from symtsa import limits
from symtsa.algebra.numbers.matrix import Matrix
from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.numbers.scalar import (
    ONE,
    ZERO,
    Scalar,
    common_denominator,
    common_field,
    from_polynomial,
    scalar,
    total,
)
from symtsa.algebra.sequences.sequence import Sequence

_LAPLACE_ORDER = 9
_LAPLACE_WORK = 2_000_000_000
_SYMBOLIC_ORDER = 60
_RATIONAL_ORDER = 1_000


@dataclass(frozen=True)
class Autoregression:
    """The autocovariances scale · g_k of ar(B) y_t = e_t with unit variance. `head` is g_0, …, g_p.

    For symbolic coefficients the g_k are polynomials, and the one long denominator stays in `scale`.
    """

    ar: Polynomial
    head: tuple[Scalar, ...]
    scale: Scalar

    @cached_property
    def _sequence(self) -> Sequence:
        return Sequence.continuing(self.head, self.ar)

    def __getitem__(self, lag: int) -> Scalar:
        """g at this lag."""
        return self.head[abs(lag)] if abs(lag) < len(self.head) else self._sequence[abs(lag)]


def yule_walker_matrix(ar: Polynomial) -> Matrix:
    """The M with M (γ_0, …, γ_p)' = (σ², 0, …, 0)'. Row k is Σ_j ar_j γ_|k-j|."""
    rows = [[ZERO] * (ar.degree + 1) for _ in ar]
    for k, row in enumerate(rows):
        for j, coefficient in ar.terms:
            row[abs(k - j)] += coefficient
    return Matrix.of(rows)


def solve_yule_walker(ar: Polynomial) -> Autoregression:
    """The autocovariances for a polynomial with ar(0) = 1 and every root outside the unit circle."""
    size = ar.degree + 1
    if ar.is_rational:
        limits.require(ar.degree, _RATIONAL_ORDER, "the order of an autoregression with no seasonal factor")
        rows = fmpq_mat([[entry.rational for entry in row] for row in yule_walker_matrix(ar).rows])
        solution = rows.solve(fmpq_mat(size, 1, [1] + [0] * ar.degree))
        return Autoregression(ar, tuple(map(scalar, solution.entries())), ONE)
    symbolic = min(len(ar.variables), sum(not c.is_number for c in ar))
    limits.require(symbolic, _LAPLACE_ORDER, "the number of symbolic AR coefficients in an autocovariance")
    limits.require(ar.degree, _SYMBOLIC_ORDER, "the order of a symbolic autoregression with no seasonal factor")
    if ar.degree <= _LAPLACE_ORDER:
        head = _null_vector(yule_walker_matrix(ar * common_denominator(ar)).rows[1:])
    else:
        values = yule_walker_matrix(ar).solve(Matrix.of([int(k == 0)] for k in range(size))).transposed().rows[0]
        head = list(map(common_denominator(values).__mul__, values))
    return Autoregression(ar, tuple(head), total(c * head[j] for j, c in ar.terms).inverse())


def _null_vector(rows: tuple[tuple[Scalar, ...], ...]) -> list[Scalar]:
    """The signed maximal minors of a p × (p + 1) matrix of polynomials, by Laplace expansion over sets of columns.

    It only ever multiplies a long minor by a short entry, and never divides, which makes it ten times faster than
    Bareiss's elimination at p = 8.
    """
    field = common_field(entry for row in rows for entry in row)
    minors, work = {0: field.one}, 0
    for row in rows:
        entries = [(column, entry.polynomials(field)[0]) for column, entry in enumerate(row) if entry]
        work += sum(map(len, minors.values())) * sum(len(entry) for _, entry in entries)
        limits.require(work, _LAPLACE_WORK, "the work of solving the Yule–Walker equations")
        larger: dict[int, Any] = {}
        for used, minor in minors.items():
            for column, entry in entries:
                if not used >> column & 1:
                    term, key = minor * (-entry if (used >> column).bit_count() % 2 else entry), used | 1 << column
                    larger[key] = larger[key] + term if key in larger else term
        minors = larger
    everything, zero = 2 ** (len(rows) + 1) - 1, field.ring.constant(0)
    return [from_polynomial(minors.get(everything ^ 1 << k, zero) * (-1) ** k, field) for k in range(len(rows) + 1)]
