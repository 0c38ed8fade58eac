"""A term of a linear recurrence as a matrix power. Unlike a sum over the roots, it holds where roots meet."""

from typing import Any

import sympy

from symtsa.api.symbolic.twins import stored


def _on_arrays(steps: Any, *values: Any) -> Any:
    import numpy as np

    steps, *entries = np.broadcast_arrays(np.maximum(steps, 0).astype(int), *(1.0 * value for value in values))
    order, stacked = len(entries) // 2, np.stack(entries, -1)
    power = np.zeros((*steps.shape, order, order), stacked.dtype) + np.eye(order, k=1)
    power[..., -1, :], state = stacked[..., order - 1 :: -1], stacked[..., order:, None]
    while steps.any():
        state = np.where((steps % 2 == 1)[..., None, None], power @ state, state)
        steps, power = steps // 2, np.where((steps > 1)[..., None, None], power @ power, power)
    return state[..., 0, 0][()]


@stored("RecurrentTerm")
class RecurrentTerm(sympy.Function):  # type: ignore[misc]
    """RecurrentTerm(n, c_1, …, c_p, s_0, …, s_{p-1}) is s_n, where s_n = c_1 s_{n-1} + … + c_p s_{n-p}."""

    _imp_ = staticmethod(_on_arrays)

    @classmethod
    def eval(cls, steps: Any, *values: Any) -> Any:
        return _terms(values, int(steps) + 1)[int(steps)] if steps.is_Integer and steps >= 0 else None

    def _eval_evalf(self, prec: int) -> None:
        return None

    def _eval_derivative(self, symbol: Any) -> Any:
        """The derivatives follow the square of the recurrence."""
        steps, *values = self.args
        if steps.has(symbol):
            return None
        order = len(values) // 2
        own = [-1, *values[:order]]
        squared = (
            -sum(own[i] * own[n - i] for i in range(n + 1) if n - order <= i <= order) for n in range(1, 2 * order + 1)
        )
        return RecurrentTerm(steps, *squared, *(term.diff(symbol) for term in _terms(values, 2 * order)))

    def _matrices(self, printer: Any) -> list[str]:
        """The companion matrix, its exponent and the first terms. Given the power itself, SymPy would expand it."""
        steps, *values = self.args
        order = len(values) // 2
        companion = sympy.ImmutableMatrix([*sympy.eye(order).tolist()[1:], values[order - 1 :: -1]])
        return [printer._print(part) for part in (companion, steps, sympy.ImmutableMatrix(values[order:]))]

    def _sympyrepr(self, printer: Any) -> str:
        # `sympify` does not know the name MatrixElement.
        first = printer._print(sympy.ImmutableMatrix(sympy.eye(1, len(self.args) // 2)))
        return "Trace(MatMul({}, MatPow({}, {}), {}))".format(first, *self._matrices(printer))

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        entry = r"\left({}^{{{}}} {}\right)_{{1}}".format(*self._matrices(printer))
        return entry if exp is None else f"{entry}^{{{exp}}}"


def _terms(values: Any, count: int) -> list[Any]:
    order = len(values) // 2
    terms, weights = list(values[order:]), values[:order]
    while len(terms) < count:
        terms.append(sympy.expand_mul(sum(c * term for c, term in zip(weights, reversed(terms), strict=False))))
    return terms
