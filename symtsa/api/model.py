"""What every public model has: its parameters, conditions, substitution and display."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import sympy

from symtsa.algebra.numbers.scalar import Scalar, variable
from symtsa.algebra.regions.conditions import Condition, all_of, variables_in
from symtsa.algebra.regions.region import Region
from symtsa.algebra.regions.signs import conjuncts
from symtsa.algebra.sequences.closed_form import closed_form
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.algebra.sequences.two_sided import TwoSided
from symtsa.api.arguments import at_points, lowest, or_letter, three_ways, whole
from symtsa.api.symbolic import Symbols, closed_form_to_sympy, condition_to_sympy, from_sympy, symbols_of
from symtsa.api.symbolic.scalars import Converter
from symtsa.errors import InputError, UndecidedError
from symtsa.families.model.assembly import substituted
from symtsa.families.model.conventions import Conventions
from symtsa.families.model.system import System
from symtsa.families.process import Process, PropertyName
from symtsa.families.solution import solutions
from symtsa.notation.write.latex import latex
from symtsa.notation.write.unicode import unicode


class Model:
    """An immutable model. Values come back as plain SymPy, in the caller's own `symbols`.

    Make one with `symtsa.model` or a constructor such as `symtsa.ARMA`.
    """

    def __init__(self, system: System, symbols: Symbols | None = None, conventions: Conventions | None = None) -> None:
        self.system = system
        self.symbols: Symbols = dict(symbols or {})
        self.conventions = conventions or Conventions()

    @cached_property
    def process(self) -> Process:
        """The usual solution of the system, on exact values."""
        return solutions(self._definite)[0]

    @property
    def _definite(self) -> System:
        if (order := self.system.order) is not None:
            raise UndecidedError(f"the order {order} is symbolic; choose {order} first, as in m.subs({{'{order}': 2}})")
        return self.system

    @cached_property
    def _convert(self) -> Converter:
        """Turns a scalar into SymPy."""
        return Converter(self.symbols)

    @property
    def _turn(self) -> Any:
        """The angle of one unit of frequency."""
        return 2 * sympy.pi if self.conventions.get("spectrum") == "cycles" else sympy.S.One

    def _at_frequency(self, frequency: Any, value: Callable[[Any], Any]) -> Any:
        """`value` at the angle of a frequency, by default the symbol omega, or of each in a list."""
        return at_points(or_letter(frequency, "omega", self.system.parameters), lambda each: value(each * self._turn))

    def _condition(self, condition: Condition) -> Any:
        return condition_to_sympy(condition, self.symbols)

    def _formula(
        self,
        source: Sequence | TwoSided,
        index: Any,
        region: Region | None = None,
        first: int | None = None,
        symbols: Symbols | None = None,
    ) -> Any:
        """The closed form of a sequence at an integer expression, which need hold only from `first` on."""
        if shared := {symbol.name for symbol in index.atoms(sympy.Symbol)}.intersection(self.system.parameters):
            raise InputError(f"{shared.pop()} is a parameter of the model; use another symbol for the index")
        form = closed_form(source, region or self.process.region, lowest(index) if first is None else first)
        return closed_form_to_sympy(form, index, symbols or self.symbols)

    def _three_ways(
        self,
        index: Any,
        term: Callable[[int], Scalar],
        source: Callable[[], Sequence | TwoSided],
        what: str = "the lag",
    ) -> Any:
        """A value at a whole number, a closed form at a symbol, or a list. `source` is called only for a symbol."""
        return three_ways(index, lambda n: self._convert(term(n)), lambda k: self._formula(source(), k), what)

    @property
    def parameters(self) -> tuple[Any, ...]:
        """The free parameters, in order of appearance."""
        return tuple(self._convert(variable(name)) for name in self._definite.parameters)

    @property
    def assumptions(self) -> Any:
        """The condition on the parameters under which results hold: what was stated, and what is taken for granted."""
        return self._condition((self.system if self.system.order else self.process).region.condition)

    @property
    def t(self) -> Any:
        """The symbol for time."""
        return self._convert(variable(self.system.letters.time))

    @property
    def series(self) -> Any:
        """The (first) series as an `IndexedBase`, so that `m.series[m.t - 1]` is its last value."""
        return sympy.IndexedBase(self.system.series[0])

    @property
    def noise(self) -> Any:
        """The (first) noise as an `IndexedBase`."""
        if not self.system.noises:
            raise InputError("this model has no noise")
        return sympy.IndexedBase(self.system.noises[0])

    @property
    def is_causal(self) -> Any:
        """SymPy's true or false, or the condition on the parameters. Only the stated conditions are used."""
        return self._property(self._holds("causal"))

    @property
    def is_stationary(self) -> Any:
        """Whether a stationary solution exists, or under the convention `causal`, a causal one."""
        exists = self._holds("stationary")
        if self.conventions.get("stationary") == "exists":
            return self._property(exists)
        return self._property(all_of(self._holds("causal"), exists))

    @property
    def is_invertible(self) -> Any:
        """Whether the noise is a convergent sum over the present and the past of the series."""
        return self._property(self._holds("invertible"))

    def _holds(self, name: PropertyName) -> Condition:
        return self.process.condition(name)

    def _property(self, condition: Condition) -> Any:
        """`condition`, as true or false where the stated conditions settle it."""
        stated, names = self.system.region, variables_in(condition)
        settled = stated.decide(condition) if len(names) == 1 or names & variables_in(stated.condition) else None
        return self._condition(condition) if settled is None else sympy.true if settled else sympy.false

    def subs(self, values: Any, value: Any = None) -> Any:
        """A new model with values for some parameters, by symbol or by name: `subs({phi: 2})` or `subs(phi, 2)`.

        Everything is recomputed, so the values may lie outside the conditions that held before.
        """
        from symtsa.api.constructors import model_of
        from symtsa.language.models.reader import at_order

        given, system = _by_name(values if value is None else [(values, value)]), self.system
        known = {system.order, *system.parameters, *system.letters.aliases}
        if given and not given.keys() & known:
            names = ", ".join(filter(None, (system.order, *system.parameters))) or "none"
            raise InputError(f"{next(iter(given))} is not a parameter of the model, which has {names}")
        if system.order in given:
            system = at_order(system, whole(given.pop(system.order), "the order", 1))
        system = substituted(system, {name: from_sympy(new) for name, new in given.items()})
        kept = (s for name, s in self.symbols.items() if name not in given)
        return model_of(system, symbols_of(list(kept), list(given.values())), self.conventions)

    def simulate(self, n: int, seed: Any = None) -> Any:
        """A NumPy array of the values at times 1 to n, with Gaussian noise, and a column for each of several series.

        It is an exact draw from the stationary solution, where there is one. Unit roots are integrated from zero,
        and a started model runs from its start. Observations are not conditioned on. A σ that is left open is 1.
        """
        from symtsa.api.simulation import simulate

        return simulate(self, n, seed)

    def plot(self, kind: str | None = None, *, n: int = 200, lags: int | None = None, seed: Any = 0) -> Any:
        """A matplotlib figure: one sheet, or one of path, acf, pacf, psi, spectrum, roots, triangle and irf.

        `n` is the length of the sample path, and `lags` the last lag that is drawn.
        """
        from symtsa.reports.plots import plot

        return plot(self, kind, n=n, lags=lags, seed=seed)

    def to_statsmodels(self) -> Any:
        """A `VARProcess`, or an `ArmaProcess`, which has only the two polynomials and so no mean or noise variance."""
        from symtsa.api.exchange import to_statsmodels

        return to_statsmodels(self)

    @property
    def text(self) -> str:
        """The model in LaTeX, as `symtsa.model` reads it."""
        return "; ".join(map(latex, self.system.statements))

    def __str__(self) -> str:
        return "; ".join(map(unicode, self.system.statements))

    __repr__ = __str__

    def _repr_latex_(self) -> str:
        return "$\\displaystyle " + ", \\quad ".join(map(latex, self.system.statements)) + "$"

    def _key(self) -> tuple[Any, ...]:
        """What makes two models equal: their equations and what is said of them, however that was typed."""
        s = self.system
        laws = s.covariance, s.means, frozenset(conjuncts(s.region.condition)), tuple(sorted(s.sequences.items()))
        entries = frozenset(item for item in s.definitions.items() if item[0].rpartition("_")[0] in s.sequences)
        return (
            type(self),
            entries,
            s.series,
            s.noises,
            s.equations,
            s.rule,
            s.given,
            s.first_time,
            s.order,
            laws,
            frozenset(s.laws.items()),
            self.conventions,
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.system, self.symbols, self.conventions)


def _by_name(values: Any) -> dict[str, Any]:
    pairs = list(values.items()) if isinstance(values, Mapping) else values
    if not isinstance(pairs, list | tuple) or not all(isinstance(p, list | tuple) and len(p) == 2 for p in pairs):
        raise InputError("subs takes a mapping from parameters to values, such as {phi: 0.5}")
    for key, _ in pairs:
        if not isinstance(key, str | sympy.Symbol):
            raise InputError(f"{key!r} is not a parameter; use a symbol or its name")
    return {key if isinstance(key, str) else key.name: new for key, new in pairs}
