"""SymPy formulas for values that move with an index: sequences, linear forms, and first-order recurrences."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sympy

from symtsa.algebra.numbers.elementary import indexed, substitute
from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.numbers.scalar import ZERO, Scalar, variable
from symtsa.algebra.regions.conditions import all_of, compare
from symtsa.algebra.regions.region import Region
from symtsa.algebra.regions.roots import Root, roots
from symtsa.algebra.sequences.closed_form import closed_form
from symtsa.algebra.sequences.form import Form
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.analysis.summation import FirstOrder
from symtsa.api.arguments import exact, lowest, or_letter
from symtsa.api.expressions import fresh_index
from symtsa.api.symbolic import Symbols, closed_form_to_sympy, condition_to_sympy, from_sympy, symbols_of, to_sympy
from symtsa.api.symbolic.scalars import power
from symtsa.errors import DoesNotExistError, InputError
from symtsa.families.equations import at_time, finite_terms
from symtsa.families.model.system import System
from symtsa.families.stepwise.evolution import Modes


@dataclass(frozen=True)
class Paths:
    """Writes formulas for one system, on `region` and in the caller's `symbols`."""

    system: System
    region: Region
    symbols: Symbols

    def value(self, value: Scalar, time: Any = None, **others: Any) -> Any:
        """`value`, with expressions in place of the time variable and of any `others`."""
        names = others if time is None else {self.system.letters.time: time, **others}
        found = to_sympy(value, {**self.symbols, **names})
        for entry in found.atoms(sympy.Indexed) if self.system.sequences else ():
            if period := self.system.sequences.get(entry.base.name):
                found = found.xreplace({entry: self._entry(entry.base.name, entry.indices[0], period)})
        return found

    def _entry(self, name: str, index: Any, period: int) -> Any:
        entry = indexed(variable(name), variable(self.system.letters.time))
        return by_season(index, period, lambda season: self.value(at_time(self.system, entry, season)))

    def sequence(self, sequence: Sequence, first: int | None, index: Any, **others: Any) -> Any:
        """The closed form at an integer expression, from the index `first` on."""
        first = max((bound for bound in (first, lowest(index)) if bound is not None), default=None)
        # Two numerical roots read better as (-1)^n or as a cosine than by residue classes.
        seasonal = sequence.denominator.degree > 2 or bool(sequence.denominator.variables)
        form = closed_form(sequence, self.region, first, seasonal)
        return closed_form_to_sympy(form, index, {**self.symbols, **others})

    def named(self, series: str | None) -> str:
        """`series`, which the model must have, or else its first."""
        if series is not None and (not isinstance(series, str) or series not in self.system.series):
            raise InputError(f"the model has no series {series}; it has {', '.join(self.system.series)}")
        return series or self.system.series[0]

    def function(self, function: Sequence, point: Any, letter: str) -> Any:
        """A rational function at `point`, which by default is the symbol `letter`."""
        point = or_letter(point, letter, self.system.parameters)
        if isinstance(point, sympy.Symbol):
            # Under its own name, a letter such as t would be laid out as an index, with falling powers.
            return self.value(function(variable("#z")), **{"#z": point})
        try:
            return to_sympy(function(from_sympy(point)), {**self.symbols, **symbols_of(point)})
        except ZeroDivisionError:
            raise DoesNotExistError(f"this function has a pole at {point}") from None

    def polynomial(self, p: Polynomial, point: Any, letter: str) -> Any:
        """A polynomial as a sum of powers of `point`, which by default is the symbol `letter`."""
        at = exact(or_letter(point, letter, self.system.parameters))
        return sympy.Add(*(self.value(c) * at**n for n, c in p.terms))

    def distinct_roots(self, p: Polynomial) -> list[Root]:
        """The roots of a polynomial that is not zero at 0. A symbolic monic one has none of them below the line."""
        if p.variables and p[p.degree] == 1:
            return [Root(1 / root.value, root.multiplicity) for root in roots(p.reversed(), self.region)]
        return roots(p, self.region)

    def roots(self, p: Polynomial) -> list[Any]:
        """The roots, each as often as its multiplicity."""
        return [self.value(root.value) for root in self.distinct_roots(p) for _ in range(root.multiplicity)]

    def place(self, name: str, time: int, now: Any) -> Any:
        """A series, a noise or a static, with `now` for time 0."""
        return self.value(variable(name)) if name in self.system.statics else sympy.IndexedBase(name)[now + time]

    def form(self, form: Form, now: Any) -> Any:
        """A finite form, with `now` for time 0 and for the time variable."""
        terms = (self.value(c, now) * self.place(name, time, now) for name, time, c in finite_terms(form))
        return sympy.Add(self.value(form.constant, now), *terms)

    def forms(self, form_at: Callable[[int], Form], modes: Modes, index: Any, now: Any) -> Any:
        """The closed form of forms in the same few values, whose coefficients follow `modes`."""
        forms = {n: form_at(n) for n in modes.indices}
        weights = {n: {(name, time): c for name, time, c in finite_terms(form)} for n, form in forms.items()}

        def path(term: Callable[[int], Scalar]) -> Any:
            return self.sequence(modes.through(term), modes.first, index, **{self.system.letters.time: now})

        def moving(place: tuple[str, int]) -> Any:
            return path(lambda n: weights[n].get(place, ZERO)) * self.place(*place, now)

        places = dict.fromkeys(place for found in weights.values() for place in found)
        return sympy.Add(path(lambda n: forms[n].constant), *map(moving, places))

    def running_index(self, *expressions: Any) -> Any:
        """An index for a sum or a product, which may be any integer."""
        taken = (*self.system.parameters, *self.system.statics, *map(sympy.sympify, expressions))
        return sympy.Symbol(fresh_index(*taken).name, integer=True)

    def product(self, recurrence: FirstOrder, after: Any, last: Any) -> Any:
        """ratio(after + 1) ⋯ ratio(last), for times from the start on."""
        if recurrence.index not in recurrence.ratio.variables:
            return power(self.value(recurrence.ratio), last - after)
        if last == after:
            return sympy.S.One
        if recurrence.product is None or _has_open_factorial(recurrence.product, recurrence.index):
            k = self.running_index(after, last)
            return sympy.Product(self.value(recurrence.ratio, k), (k, after + 1, last))
        earlier = substitute(recurrence.product, {recurrence.index: variable("#after")})
        return self.value(recurrence.product / earlier, last, **{"#after": after})

    def summed(self, recurrence: FirstOrder, forcing: Callable[[Any], Any], after: Any, last: Any) -> Any:
        """Σ_k forcing(k) ratio(k + 1) ⋯ ratio(last), over k from `after` + 1 to `last`."""
        k = self.running_index(after, last)
        outside, term = (forcing(k) * self.product(recurrence, k, last)).as_independent(k, as_Add=False)
        return outside * sympy.Sum(term, (k, after + 1, last))

    def first_order(self, recurrence: FirstOrder, last: Any, after: Any = None, start: Any = None) -> Any:
        """y_last, from the start of the recurrence or else from y_after = `start`.

        It is a closed form where one exists and the parameters define it, and otherwise a product and a sum.
        """
        own = after is None
        after, start = (sympy.Integer(recurrence.first), self.value(recurrence.start)) if own else (after, start)
        carried = self.product(recurrence, after, last)
        general = start * carried + self.summed(recurrence, lambda k: self.value(recurrence.forcing, k), after, last)
        closed = recurrence.closed_form
        if closed is None or not recurrence.forcing or _has_open_factorial(closed, recurrence.index):
            return general
        formula = self.value(closed, last) + (0 if own else (start - self.value(closed, after)) * carried)
        divisors = (f for f, _ in closed.denominator.factors()[1] if recurrence.index not in f.variables)
        defined = all_of(*(compare(divisor, "!=", 0) for divisor in divisors))
        if self.region.decide(defined):
            return formula
        return sympy.Piecewise((formula, condition_to_sympy(defined, self.symbols)), (general, True))


def _has_open_factorial(value: Scalar, index: str) -> bool:
    """Whether it holds a factorial such as (n + c)!, which has poles where the product (1 + c) ⋯ (n + c) has none."""
    return any(g.name == "factorial" and g.arguments and g.variables - {index} for g in value.generators)


def by_season(time: Any, period: int, value: Callable[[int], Any]) -> Any:
    """`value` at the season, from 0 to `period` - 1, of a time that may be an expression."""
    if isinstance(time, int | sympy.Integer):
        return value(int(time) % period)
    values = list(map(value, range(period)))
    rows = [(values[season], sympy.Eq(sympy.Mod(time, period), season)) for season in range(period - 1)]
    return sympy.Piecewise(*rows, (values[-1], True))
