"""Prediction from the infinite past: the Wiener–Kolmogorov filter, and the variance of the forecast error."""

from symtsa import limits
from symtsa.algebra.numbers.scalar import Scalar, total
from symtsa.algebra.sequences.sequence import Sequence, multiplied_roots
from symtsa.analysis.seasonal import lift
from symtsa.analysis.spectrum import Filters

_SYMBOLIC_ORDER = 5
_NUMERIC_ORDER = 40
_TERMS_TO_ADD = 400


def prediction_filter(wold: Sequence, target: Sequence) -> Sequence:
    """The filter on y_t that predicts target(B) y_t from y_t, y_{t-1}, …, where y_t = wold(B) u_t.

    It is [target · wold]₊ / wold, where the bracket drops the negative powers of B (Whittle's formula).
    """
    return (target * wold).tail(0) / wold


class ErrorVariance:
    """The variance Σ_{j<h} ψ_j Σ ψ_j' of the error at horizon h, from the filters ψ Σ and ψ on the innovations."""

    def __init__(self, weighted: Filters, filters: Filters) -> None:
        def whole(numerator: Sequence) -> Sequence:
            return Sequence(numerator.numerator, filters.denominator, numerator.start)

        shared = (e for e in filters.numerators if e in weighted.numerators)
        self._pairs = [(whole(weighted.numerators[e]), whole(filters.numerators[e])) for e in shared]
        self._denominator = filters.denominator
        self._sums = [total(())]
        self._sequence: Sequence | None = None

    def _term(self, j: int) -> Scalar:
        return total(a[j] * b[j] for a, b in self._pairs)

    def __getitem__(self, horizon: int) -> Scalar:
        if horizon > len(self._sums) + _TERMS_TO_ADD and lift(self._denominator).short.degree <= _SYMBOLIC_ORDER:
            return self.sequence()[horizon]
        limits.require(horizon, limits.SUM_TERMS, "the horizon")
        for j in range(len(self._sums) - 1, horizon):
            self._sums[j + 1 : j + 2] = [self._sums[j] + self._term(j)]
        return self._sums[max(horizon, 0)]

    def sequence(self) -> Sequence:
        """Term h is the variance at horizon h. The roots of its recurrence are 1 and products of two AR roots."""
        if self._sequence is None:
            lifted = lift(self._denominator)
            most = _SYMBOLIC_ORDER if lifted.short.variables else _NUMERIC_ORDER
            limits.require(lifted.short.degree, most, "the order, for the forecast variance at a general horizon,")
            below = multiplied_roots(lifted.short, lifted.short).inflated(lifted.period)
            count = max([0, *(part.settled for pair in self._pairs for part in pair)]) + below.degree
            self._sequence = Sequence.continuing(list(map(self._term, range(count))), below).partial_sums().shifted(1)
        return self._sequence
