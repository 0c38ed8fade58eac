"""First-order recurrences with variable coefficients, y_n = p(n) y_{n-1} + q(n), and their closed forms."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import product as pairs
from math import prod

from symtsa.algebra.numbers.elementary import factorial, power, substitute
from symtsa.algebra.numbers.field import Generator
from symtsa.algebra.numbers.matrix import Matrix
from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.numbers.scalar import ONE, ZERO, Scalar, ScalarLike, monomial_value, scalar, total, variable

_LARGEST_DEGREE = 60
"""The largest shift between two factors, and the largest polynomial, that Gosper's algorithm tries."""


@dataclass(frozen=True)
class FirstOrder:
    """y_n = ratio(n) y_{n-1} + forcing(n) for n > `first`, with y_first = `start`. The variable `index` is n.

    With P(n) = ratio(first + 1) ⋯ ratio(n), the solution is y_n = P(n) (start + Σ_k forcing(k)/P(k)). A closed form
    holds for every n ≥ `first`, at the values of the parameters for which it is defined.
    """

    ratio: Scalar
    forcing: Scalar
    index: str
    first: int
    start: Scalar

    @cached_property
    def product(self) -> Scalar | None:
        """P(n) in powers and factorials, if the ratio is a rational function with no zero or pole past `first`."""
        if not self.ratio or not self._is_rational(self.ratio) or not self._is_regular(1 / self.ratio, self.first + 1):
            return None
        with suppress(ZeroDivisionError):
            rest, above = self._telescoped(self.ratio)
            rest, below = self._telescoped(1 / rest)
            found, rest = self._moved(above / below, 1), 1 / rest
            for factor, count in self._factors(rest):
                if factor.degree > 1:
                    return None
                found *= _rising(variable(self.index) + factor[0], factor[0]) ** count
                rest /= self._value(factor) ** count
            found *= power(rest, variable(self.index) - self.first)
            return self._verified(found / self._at(found, self.first), ZERO, ONE)
        return None

    @cached_property
    def closed_form(self) -> Scalar | None:
        """y_n as a sum of hypergeometric terms, if Gosper's algorithm finds one."""
        parts = self._hypergeometric_parts()
        if parts is None or not self._is_rational(self.ratio):
            return None
        found = ZERO
        with suppress(ZeroDivisionError):
            for term, weight in parts.items():
                ratio = self.ratio * self._moved(term, -1) / term
                solved = self._rational_solution(ratio, weight) if self._is_rational(ratio) else None
                if solved is None:
                    return None
                found += solved * term
            if rest := self.start - self._at(found, self.first):
                if self.product is None:
                    return None
                found += rest * self.product
            return self._verified(found, self.forcing, self.start)
        return None

    @property
    def is_defined(self) -> bool:
        """Whether the ratio and the forcing certainly have a value at every n past `first`."""
        return all(self._is_regular(value, self.first + 1) for value in (self.ratio, self.forcing))

    def _verified(self, formula: Scalar, forcing: Scalar, start: Scalar) -> Scalar | None:
        """`formula` if it is defined from `first` on, and induction proves it."""
        defined = self.is_defined and self._is_regular(formula, self.first)
        follows = defined and formula == self.ratio * self._moved(formula, -1) + forcing
        return formula if follows and self._at(formula, self.first) == start else None

    def _hypergeometric_parts(self) -> dict[Scalar, Scalar] | None:
        """The forcing as a sum of products of powers and factorials, each with a rational function as its weight."""
        parts: dict[Scalar, Scalar] = {}
        below = self.forcing.denominator
        special = {self._special(monomial) for _, monomial in below.terms()}
        if len(special) > 1:
            return None
        divisor = special.pop()
        for coefficient, monomial in self.forcing.numerator.terms():
            term = self._special(monomial) / divisor
            parts[term] = parts.get(term, ZERO) + monomial_value(monomial) * scalar(coefficient) / below / term
        return parts

    def _special(self, monomial: tuple[tuple[Generator, int], ...]) -> Scalar:
        return monomial_value(tuple((g, n) for g, n in monomial if g.arguments and self.index in g.variables))

    def _rational_solution(self, ratio: Scalar, right: Scalar) -> Scalar | None:
        """A rational f with f(n) = ratio(n) f(n - 1) + right(n), by Gosper's algorithm."""
        if not ratio:
            return right
        rest, c = self._telescoped(self._moved(right / ratio, 1) / right)
        a, b = rest.numerator, self._moved(rest.denominator, -1)
        n, target = variable(self.index), self._polynomial(c)
        degree = _degree_bound(self._polynomial(a), self._polynomial(b), target)
        if not 0 <= degree <= _LARGEST_DEGREE:
            return None
        columns = [*(self._polynomial(a * (n + 1) ** j - b * n**j) for j in range(degree + 1)), target]
        height = max(column.degree for column in columns) + 1
        reduced, pivots, _ = Matrix.of([column[i] for column in columns] for i in range(height)).echelon()
        if degree + 1 in pivots:
            return None
        return right * (1 + b * total(reduced[row, -1] * n**j for row, j in enumerate(pivots)) / c)

    def _telescoped(self, ratio: Scalar) -> tuple[Scalar, Scalar]:
        """r and a polynomial c with ratio = r(n) c(n + 1)/c(n), where no factor of r is a forward shift of a pole."""
        factors, c = dict(self._factors(ratio)), ONE
        for above, below in pairs(factors, repeat=2):
            count, degree = min(factors[above], -factors[below]), above.degree
            shift = (above[degree - 1] - below[degree - 1]) / degree
            if count <= 0 or not shift.is_integer or not 0 < int(shift) <= _LARGEST_DEGREE:
                continue
            if self._moved(self._value(below), int(shift)) == self._value(above):
                c *= prod((self._moved(self._value(below), j) for j in range(int(shift))), start=ONE) ** count
                factors[above] -= count
                factors[below] += count
        return ratio * c / self._moved(c, 1), c

    def _factors(self, value: Scalar) -> list[tuple[Polynomial, int]]:
        """The monic factors in n of a rational function, with negative exponents for those below the line."""
        found = ((self._polynomial(f), count) for f, count in value.factors()[1] if self.index in f.variables)
        return [(p * p[p.degree].inverse(), count) for p, count in found]

    def _is_regular(self, value: Scalar, first: int) -> bool:
        """Whether `value` is certainly defined at every n ≥ `first`, for generic parameters."""
        for generator in value.generators:
            if generator.name == "factorial" and generator.arguments and self.index in generator.variables:
                line = Polynomial.in_variable(generator.arguments[0], self.index)
                if line is None or line.degree != 1 or not line[1].is_integer or int(line[1]) < 0:
                    return False
                if line(first).is_integer and int(line(first)) < 0:
                    return False
        for factor, _ in value.denominator.factors()[1]:
            if not self._is_rational(factor):
                if factor.size > 1:
                    return False
            elif (line := self._polynomial(factor)).degree == 1:
                root = -line[0] / line[1]
                if root.is_integer and int(root) >= first:
                    return False
        return True

    def _is_rational(self, value: Scalar) -> bool:
        return not any(g.arguments and self.index in g.variables for g in value.generators)

    def _polynomial(self, value: Scalar) -> Polynomial:
        found = Polynomial.in_variable(value, self.index)
        assert found is not None
        return found

    def _value(self, p: Polynomial) -> Scalar:
        return p(variable(self.index))

    def _at(self, value: Scalar, index: ScalarLike) -> Scalar:
        return substitute(value, {self.index: scalar(index)})

    def _moved(self, value: Scalar, shift: int) -> Scalar:
        return self._at(value, variable(self.index) + shift)


def _rising(top: Scalar, offset: Scalar) -> Scalar:
    """A term whose ratio to the one before is `top` = n + `offset`. Half-integers go by the duplication formula."""
    if (offset * 2).is_integer and not offset.is_integer:
        whole = top + ONE / 2
        return factorial(2 * whole) / (factorial(whole) * power(scalar(4), whole))
    return factorial(top)


def _degree_bound(a: Polynomial, b: Polynomial, c: Polynomial) -> int:
    """The largest degree of a polynomial x with a(n) x(n + 1) - b(n) x(n) = c(n)."""
    top = max(a.degree, b.degree)
    if a[top] != b[top]:
        return c.degree - top
    special = (b[top - 1] - a[top - 1]) / a[top]
    return max(c.degree - top + 1, int(special) if special.is_integer else 0)
