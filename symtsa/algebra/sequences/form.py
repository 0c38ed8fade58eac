"""Linear combinations of series and noises."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from symtsa.algebra.numbers.polynomial import UNIT, Polynomial
from symtsa.algebra.numbers.scalar import ZERO, Scalar, ScalarLike, total
from symtsa.algebra.sequences.sequence import Sequence


@dataclass(frozen=True)
class Form:
    """constant + the sum over names of filter(B) X_0. So X_5 has the filter B^-5, and X_{-2} has B².

    A filter with a denominator stands for its expansion on the unit circle. No filter is zero.
    """

    filters: Mapping[str, Sequence] = field(default_factory=dict)
    constant: Scalar = ZERO

    @staticmethod
    def at(name: str, time: int) -> "Form":
        """The value of one series or noise at one time."""
        return Form({name: Sequence(UNIT, UNIT, -time)})

    @staticmethod
    def of(terms: Iterable[tuple[str, int, Scalar]], constant: Scalar = ZERO) -> "Form":
        """The finite form with these (name, time, coefficient) terms."""
        by_name: dict[str, dict[int, Scalar]] = {}
        for name, time, coefficient in terms:
            weights = by_name.setdefault(name, {})
            weights[time] = weights.get(time, ZERO) + coefficient
        filters = {}
        for name, weights in by_name.items():
            latest = max(weights)
            filters[name] = Sequence(Polynomial.sparse({latest - t: c for t, c in weights.items()}), UNIT, -latest)
        return Form({name: weights for name, weights in filters.items() if weights}, constant)

    @staticmethod
    def sum(forms: "Iterable[Form]") -> "Form":
        """The sum, in time linear in the number of terms."""
        listed = list(forms)
        finite = [form for form in listed if form.is_finite]
        start = Form.of((term for form in finite for term in form.terms()), total(form.constant for form in finite))
        return sum((form for form in listed if not form.is_finite), start)

    @property
    def is_finite(self) -> bool:
        return all(weights.is_finite for weights in self.filters.values())

    def terms(self) -> Iterator[tuple[str, int, Scalar]]:
        """The (name, time, coefficient) terms of a finite form, latest first within each name."""
        for name, weights in self.filters.items():
            assert weights.is_finite
            yield from ((name, -weights.start - lag, c) for lag, c in weights.numerator.terms)

    def __bool__(self) -> bool:
        return bool(self.filters or self.constant)

    def __hash__(self) -> int:
        return hash((frozenset(self.filters.items()), self.constant))

    def __add__(self, other: "Form") -> "Form":
        filters = dict(self.filters)
        for name, weights in other.filters.items():
            filters[name] = filters[name] + weights if name in filters else weights
        return Form({name: weights for name, weights in filters.items() if weights}, self.constant + other.constant)

    def __neg__(self) -> "Form":
        return self * -1

    def __sub__(self, other: "Form") -> "Form":
        return self + -other

    def __mul__(self, factor: ScalarLike) -> "Form":
        filters = {name: weights * factor for name, weights in self.filters.items()} if factor else {}
        return Form(filters, self.constant * factor)

    def filtered(self, operator: Sequence) -> "Form":
        """operator(B) applied to this, with the constant taken as the same at all times."""
        filters = {name: operator * weights for name, weights in self.filters.items()} if operator else {}
        return Form(filters, self.constant * operator(1) if self.constant else ZERO)

    def delayed(self, lag: int) -> "Form":
        """Every series `lag` steps earlier. The constant stays."""
        return Form({name: weights.shifted(lag) for name, weights in self.filters.items()}, self.constant)

    def map(self, change: Callable[[Scalar], Scalar]) -> "Form":
        """The form with `change` applied to each coefficient and to the constant."""
        filters = {name: weights.map(change) for name, weights in self.filters.items()}
        return Form({name: weights for name, weights in filters.items() if weights}, change(self.constant))
