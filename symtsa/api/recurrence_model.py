"""The public face of a recurrence, and the geometric series."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import sympy

from symtsa.algebra.numbers import balls
from symtsa.algebra.numbers.elementary import absolute
from symtsa.algebra.numbers.polynomial import UNIT
from symtsa.algebra.numbers.scalar import variable
from symtsa.algebra.regions.conditions import FALSE, compare
from symtsa.algebra.regions.roots import polar
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.analysis.forcing import filtered
from symtsa.api.arguments import at_general, is_general, is_infinite, three_ways, whole
from symtsa.api.model import Model
from symtsa.api.paths import Paths
from symtsa.api.symbolic import from_sympy, symbols_of, to_sympy
from symtsa.api.symbolic.scalars import power
from symtsa.errors import DoesNotExistError, InputError, UndecidedError
from symtsa.families.recurrences.deterministic import Deterministic
from symtsa.families.recurrences.iterated import Iterated
from symtsa.families.recurrences.recurrent import Recurrent


class Recurrence(Model):
    """A sequence defined by a recurrence. Start values that are not given are symbols named like a_0.

    Where several sequences are defined together, `series` names one, and the first is the default.
    """

    __iter__ = None

    @cached_property
    def _solution(self) -> Deterministic:
        assert isinstance(self.process, Deterministic)
        return self.process

    def _linear(self, what: str) -> Recurrent:
        if not isinstance(self.process, Recurrent):
            raise UndecidedError(
                f"no {what} is found for a recurrence that is not linear in one index; ask for its terms, or check a "
                "proposed formula"
            )
        return self.process

    @cached_property
    def _paths(self) -> Paths:
        return Paths(self.system, self.system.region, self.symbols)

    @property
    def first_index(self) -> int:
        return self._solution.first_time

    @property
    def order(self) -> int:
        return self._solution.order

    @property
    def unknown_starts(self) -> tuple[Any, ...]:
        """The symbols that stand for the start values that were not given."""
        return tuple(self._convert(variable(name)) for name in self._solution.unknown_starts)

    def term(self, index: Any, *others: Any, series: str | None = None) -> Any:
        """A term, a list of terms, or at a symbol the closed form. A table such as Pascal's takes all its indices."""
        name = self._paths.named(series)
        if not others:
            return three_ways(
                index,
                lambda n: self._convert(self._solution.term(name, n)),
                lambda n: self._closed_form(name, n),
                "the index",
            )
        if not isinstance(self.process, Iterated):
            raise InputError(f"{name} has one index")
        return self._convert(self.process.entry(*(whole(n, "the index") for n in (index, *others))))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            start = self.first_index if index.start is None else whole(index.start, "the first index")
            step = 1 if index.step is None else whole(index.step, "the step", 1)
            return self.term(range(start, whole(index.stop, "the end of the slice"), step))
        return self.term(*index) if isinstance(index, tuple) else self.term(index)

    def closed_form(self, index: Any = None, series: str | None = None) -> Any:
        """The general term, from the first index on. With variable coefficients it may hold a Sum or a Product."""
        return self.term(self.t if index is None else index, series=series)

    def _closed_form(self, name: str, index: Any) -> Any:
        process = self._linear("closed form")
        if (sequence := process.sequence(name)) is not None:
            return self._paths.sequence(sequence, process.first_time, index)
        if (recurrence := process.first_order(name)) is None:
            raise UndecidedError(
                "a closed form is found for constant coefficients with polynomial, exponential or sinusoidal forcing, "
                "and for one equation of the first order; ask for the terms, or check a proposed formula"
            )
        return self._paths.first_order(recurrence, index)

    def general_solution(self, index: Any = None) -> Any:
        """Every solution of the equation, whatever its start values, with the constants C1, C2, ….

        Roots that depend on parameters are taken as distinct.
        """
        process, index = self._linear("general solution"), self.t if index is None else index
        if len(self.system.own_series) > 1:
            raise UndecidedError("for several equations, leave out the start values and ask for closed_form")
        if not is_general(index):
            raise InputError("the general solution needs a symbol for its index")
        constants = sympy.numbered_symbols("C", start=1, exclude=self.parameters)
        time, equation = self.system.letters.time, process.equations.own[0]
        if process.equations.varying_coefficients and (recurrence := process.first_order(self.system.series[0])):
            free = replace(recurrence, start=variable(next(constants).name))
            return at_general(index, lambda n: self._paths.first_order(free, n), "the index")
        lead = equation.filters[self.system.series[0]][0]
        particular = filtered(Sequence(UNIT, process.equations.determinant), -equation.constant / lead, time)

        def solution(n: Any) -> Any:
            return sympy.Add(self._paths.value(particular, n), *(next(constants) * mode for mode in self._modes(n)))

        return at_general(index, solution, "the index")

    def _modes(self, n: Any) -> Iterator[Any]:
        """A basis of the solutions of the homogeneous equation, which is real for real numerical coefficients."""
        characteristic = self._linear("general solution").characteristic
        for root in self._paths.distinct_roots(characteristic):
            paired = characteristic.is_rational and not (imaginary := balls.ball(root.value).imag).contains(0)
            if not paired:
                modes = [power(self._convert(root.value), n)]
            elif imaginary > 0:
                form = polar(root.value)
                size, phase = power(self._convert(form.modulus), n), self._convert(form.angle) * n
                modes = [size * sympy.cos(phase), size * sympy.sin(phase)]
            else:
                modes = []
            yield from (n**j * mode for j in range(root.multiplicity) for mode in modes)

    def generating_function(self, z: Any = None, series: str | None = None) -> Any:
        """Σ a_n z^n over the indices from the first on, as a rational function."""
        sequence = self._linear("generating function").sequence(self._paths.named(series))
        if sequence is None:
            raise UndecidedError(
                "a generating function is found for constant coefficients with polynomial, exponential or sinusoidal "
                "forcing"
            )
        return self._paths.function(sequence, z, "z")

    def characteristic_polynomial(self, x: Any = None) -> Any:
        """The monic polynomial whose roots λ give the solutions λ^n of the homogeneous equation."""
        return self._paths.polynomial(self._linear("characteristic polynomial").characteristic, x, "x")

    def roots(self) -> list[Any]:
        """The characteristic roots, each as often as its multiplicity."""
        return self._paths.roots(self._linear("characteristic polynomial").characteristic)

    @property
    def is_stable(self) -> Any:
        """Whether every solution of the homogeneous equation tends to zero."""
        return self._property(self._holds("stable"))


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

    return three_ways(n, total, total, "the last power", 0)
