"""The normal equations of a projection on finitely many random variables."""

from collections.abc import Callable
from collections.abc import Sequence as Values
from contextlib import suppress
from typing import TypeVar

from symtsa import limits
from symtsa.algebra.numbers.matrix import Matrix
from symtsa.algebra.numbers.scalar import ONE, ZERO, Scalar

_MOST_VALUES = 200

Variable = TypeVar("Variable")


def regression(
    covariance: Callable[[Variable, Variable], Scalar], target: Variable, values: Values[Variable]
) -> list[Scalar]:
    """The a_j with Σ_j a_j Cov(x_i, x_j) = Cov(x_i, target). A value that earlier ones determine gets the weight 0."""
    limits.require(count := len(values), _MOST_VALUES, "the number of values in a projection")
    lower = [[covariance(a, b) for b in values[: n + 1]] for n, a in enumerate(values)]
    # A common factor such as σ² would keep a matrix of numbers away from FLINT.
    scale = next((row[-1] for row in lower if row[-1]), ONE).inverse()
    gram = Matrix.of([lower[max(i, j)][min(i, j)] * scale for j in range(count)] for i in range(count))
    right = Matrix.of([covariance(value, target) * scale] for value in values)
    with limits.budget(limits.WORK):
        if gram.is_rational and right.is_rational:
            with suppress(ZeroDivisionError):
                return [row[0] for row in gram.solve(right).rows]
        reduced, pivots, _ = Matrix(tuple(a + b for a, b in zip(gram.rows, right.rows, strict=True))).echelon()
    weights = {pivot: row[-1] for pivot, row in zip(pivots, reduced.rows, strict=False)}
    return [weights.get(place, ZERO) for place in range(count)]
