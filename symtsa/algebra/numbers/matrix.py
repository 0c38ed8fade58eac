"""Matrices of scalars."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import prod
from typing import Any

from flint import fmpq_mat

from symtsa.algebra.numbers.scalar import ONE, ZERO, Scalar, ScalarLike, scalar, total


@dataclass(frozen=True)
class Matrix:
    """An immutable matrix. `@` multiplies matrices, and `*` scales one."""

    rows: tuple[tuple[Scalar, ...], ...]

    @staticmethod
    def of(rows: Iterable[Iterable[ScalarLike]]) -> "Matrix":
        return Matrix(tuple(tuple(map(scalar, row)) for row in rows))

    @staticmethod
    def diagonal(entries: Iterable[ScalarLike]) -> "Matrix":
        values = list(entries)
        return Matrix.of([value if i == j else 0 for j in range(len(values))] for i, value in enumerate(values))

    @staticmethod
    def identity(size: int) -> "Matrix":
        return Matrix.diagonal([1] * size)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0]) if self.rows else 0

    @property
    def is_rational(self) -> bool:
        return all(entry.field is None for row in self.rows for entry in row)

    def _is_for_flint(self) -> bool:
        """Whether flint's matrices repay the conversion."""
        return max(self.shape) > 3 and min(self.shape) > 0 and self.is_rational

    @property
    def _rational(self) -> Any:
        return fmpq_mat(*self.shape, [entry.rational for row in self.rows for entry in row])

    @staticmethod
    def _from_rational(matrix: Any) -> "Matrix":
        return Matrix(tuple(tuple(map(Scalar, row)) for row in matrix.tolist()))

    def __getitem__(self, place: tuple[int, int]) -> Scalar:
        return self.rows[place[0]][place[1]]

    def map(self, change: Callable[[Scalar], Scalar]) -> "Matrix":
        return Matrix(tuple(tuple(map(change, row)) for row in self.rows))

    def transposed(self) -> "Matrix":
        return Matrix(tuple(zip(*self.rows, strict=True)))

    def __neg__(self) -> "Matrix":
        return self.map(Scalar.__neg__)

    def __add__(self, other: "Matrix") -> "Matrix":
        return Matrix(tuple(tuple(map(Scalar.__add__, a, b)) for a, b in zip(self.rows, other.rows, strict=True)))

    def __sub__(self, other: "Matrix") -> "Matrix":
        return self + -other

    def __mul__(self, factor: ScalarLike) -> "Matrix":
        return self.map(scalar(factor).__mul__)

    def __matmul__(self, other: "Matrix") -> "Matrix":
        if self._is_for_flint() and other._is_for_flint():
            return Matrix._from_rational(self._rational * other._rational)
        columns = other.transposed().rows
        return Matrix.of(
            (total(a * b for a, b in zip(r, c, strict=True) if a and b) for c in columns) for r in self.rows
        )

    def echelon(self) -> "tuple[Matrix, list[int], Scalar]":
        """The reduced row echelon form for generic parameters, its pivot columns, and the signed product of pivots."""
        rows, pivots, factors = list(self.rows), list[int](), list[Scalar]()
        for column in range(self.shape[1]):
            top = len(pivots)
            usable = [r for r in range(top, len(rows)) if rows[r][column]]
            if not usable:
                continue
            best = min(usable, key=lambda r: rows[r][column].size)
            rows[top], rows[best] = rows[best], rows[top]
            factors.append(rows[top][column] * (1 if best == top else -1))
            lead = tuple(map(rows[top][column].inverse().__mul__, rows[top]))
            rows = [
                tuple(a - row[column] * b for a, b in zip(row, lead, strict=True)) if row[column] else row
                for row in rows
            ]
            rows[top] = lead
            pivots.append(column)
        return Matrix(tuple(rows)), pivots, prod(factors, start=ONE)

    def rank(self) -> int:
        return int(self._rational.rank()) if self._is_for_flint() else len(self.echelon()[1])

    def null_space(self) -> "list[tuple[Scalar, ...]]":
        """A basis of the vectors v with self @ v = 0, for generic parameters."""
        reduced, pivots, _ = self.echelon()
        rows, columns = dict(zip(pivots, reduced.rows, strict=False)), range(self.shape[1])
        free = (column for column in columns if column not in rows)
        return [tuple(-rows[j][column] if j in rows else scalar(int(j == column)) for j in columns) for column in free]

    def determinant(self) -> Scalar:
        if self._is_for_flint():
            return Scalar(self._rational.det())
        _, pivots, value = self.echelon()
        return value if len(pivots) == len(self.rows) else ZERO

    def solve(self, right: "Matrix") -> "Matrix":
        """The X with self @ X = right. Raises ZeroDivisionError if this square matrix is singular."""
        if self._is_for_flint() and right._is_for_flint():
            return Matrix._from_rational(self._rational.solve(right._rational))
        size = len(self.rows)
        reduced, pivots, _ = Matrix(tuple(a + b for a, b in zip(self.rows, right.rows, strict=True))).echelon()
        if pivots[:size] != list(range(size)):
            raise ZeroDivisionError("a singular matrix")
        return Matrix(tuple(row[size:] for row in reduced.rows))

    def inverse(self) -> "Matrix":
        return self.solve(Matrix.identity(len(self.rows)))

    def triangular_factors(self) -> "tuple[Matrix, list[Scalar]]":
        """L and d with self = L diag(d) L', for a positive semidefinite matrix. L is lower triangular with ones on
        its diagonal, and below a zero of d its column is zero.
        """
        size = len(self.rows)
        lower, scales = [list(row) for row in Matrix.identity(size).rows], list[Scalar]()
        for j in range(size):
            weights = [lower[j][k] * scales[k] for k in range(j)]
            column = [self[i, j] - total(map(Scalar.__mul__, lower[i], weights)) for i in range(j, size)]
            scales.append(column[0])
            for i in range(j + 1, size) if column[0] else ():
                lower[i][j] = column[i - j] / column[0]
        return Matrix.of(lower), scales
