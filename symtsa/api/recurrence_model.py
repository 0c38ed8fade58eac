"""The public face of a recurrence, and the geometric series."""

from typing import Any

import sympy

from symtsa.algebra.numbers.elementary import absolute
from symtsa.algebra.numbers.scalar import variable
from symtsa.algebra.regions.conditions import FALSE, compare
from symtsa.api.arguments import Indices, for_each, is_general, is_infinite, whole
from symtsa.api.model import Model
from symtsa.api.symbolic import from_sympy, symbols_of, to_sympy
from symtsa.api.symbolic.arrays import array_safe
from symtsa.api.symbolic.scalars import power
from symtsa.errors import DoesNotExistError, InputError
from symtsa.families.recurrences.deterministic import Deterministic
from symtsa.notation import build
from symtsa.quantities.registry import query


class Recurrence(Model):
    """A sequence defined by a recurrence. Start values that are not given are symbols named like a_0.

    Where several sequences are defined together, `series` names one, and the first is the default.
    """

    families = (Deterministic,)
    __iter__ = None

    @property
    def _solution(self) -> Deterministic:
        assert isinstance(self.process, Deterministic)
        return self.process

    @property
    def first_index(self) -> int:
        return self._solution.first_time

    @property
    def order(self) -> int:
        return self._solution.order

    @property
    def unknown_starts(self) -> tuple[Any, ...]:
        """The symbols that stand for the start values that were not given."""
        return tuple(self._convert.scalar(variable(name)) for name in self._solution.unknown_starts)

    def term(self, index: Any, *others: Any, series: str | None = None) -> Any:
        """A term, a list of terms, or at a symbol the closed form. A table such as Pascal's takes all its indices."""
        name = self._named(series)
        if not others:
            return self._quantity("series", index, series=name, what="the index")
        if self.system.rule is None:
            raise InputError(f"{name} has one index")
        return self._answer(query("series", name, *(build.number(whole(n, "the index")) for n in (index, *others))))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            start = self.first_index if index.start is None else whole(index.start, "the first index")
            step = 1 if index.step is None else whole(index.step, "the step", 1)
            return self.term(range(start, whole(index.stop, "the end of the slice"), step))
        return self.term(*index) if isinstance(index, tuple) else self.term(index)

    def closed_form(self, index: Any = None, series: str | None = None) -> Any:
        """The general term, from the first index on. With variable coefficients it may hold a Sum or a Product."""
        return self.term(self.t if index is None else index, series=series)

    def general_solution(self, index: Any = None) -> Any:
        """Every solution of the equation, whatever its start values, with the constants C1, C2, ….

        Roots that depend on parameters are taken as distinct.
        """
        if not is_general(index := self.t if index is None else index):
            raise InputError("the general solution needs a symbol for its index")
        return self._quantity("general_solution", index, what="the index")

    def generating_function(self, z: Any = None, series: str | None = None) -> Any:
        """Σ a_n z^n over the indices from the first on, as a rational function."""
        return self._function("generating", z, "z", self._named(series))

    def characteristic_polynomial(self, x: Any = None) -> Any:
        """The monic polynomial whose roots λ give the solutions λ^n of the homogeneous equation."""
        return self._function("characteristic", x, "x")

    def roots(self) -> Any:
        """The characteristic roots, each as often as its multiplicity."""
        return self._quantity("roots", detail="roots")

    @property
    def is_stable(self) -> Any:
        """Whether every solution of the homogeneous equation tends to zero."""
        return self._quantity("stable")


def geometric_sum(a: Any, r: Any, n: Any) -> Any:
    """a + ar + … + ar^n, for n ≥ 0. With n = `sympy.oo` it is the whole series, which needs |r| < 1."""
    symbols = symbols_of(a, r)
    first, ratio = from_sympy(a), from_sympy(r)
    a, r = to_sympy(first, symbols), to_sympy(ratio, symbols)
    if is_infinite(n):
        if first and compare(absolute(ratio), "<", 1) == FALSE:
            raise DoesNotExistError("a geometric series converges only when |r| < 1; ask for a finite sum")
        if not first or ratio.is_number:
            return to_sympy(first / (1 - ratio), symbols) if first else a
        return sympy.Piecewise((a / (1 - r), sympy.Abs(r) < 1), (0, sympy.Eq(a, 0)))

    def total(last: Any) -> Any:
        if ratio == 1:
            return a * (last + 1)
        if ratio.is_number and isinstance(last, int):
            return to_sympy(first * (1 - ratio ** (last + 1)) / (1 - ratio), symbols)
        generic = a * (1 - power(r, sympy.S(last) + 1)) / (1 - r)
        return sympy.Piecewise((a * (last + 1), sympy.Eq(r, 1)), (generic, True))

    def checked(last: Any) -> Any:
        index = Indices().scalar(last, "the last power", 0)
        return total(int(index)) if index.is_integer else array_safe(total(last))

    return for_each(checked, n)
