"""The first series of a model whose moments change with time, and the symbols for those moments."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from symtsa.algebra.numbers.scalar import variable
from symtsa.algebra.sequences.form import Form
from symtsa.derivation.formulas import integer, paths_of
from symtsa.derivation.subject import NotApplicableError, Subject
from symtsa.derivation.writing.symbols import expectation
from symtsa.errors import UndecidedError
from symtsa.families.equations import Equations
from symtsa.families.solution import solutions
from symtsa.families.stepwise.started import Started
from symtsa.families.stepwise.stepwise import Stepwise
from symtsa.notation import build
from symtsa.notation.names import symbol_node
from symtsa.notation.tree import Name, Node

if TYPE_CHECKING:
    from symtsa.api.laws import Law


@dataclass(frozen=True)
class View(Subject):
    @property
    def stepwise(self) -> Stepwise:
        assert isinstance(self.process, Stepwise)
        return self.process

    @property
    def started(self) -> Started:
        if not isinstance(self.process, Started):
            raise NotApplicableError("the model has no start")
        self.process.require_start()
        if not all(isinstance(reading, Started) for reading in solutions(self.system)):
            begin = self.process.start.begins[self.name]
            raise UndecidedError(
                f"the given values may start the series or be observations: add {self.t.text} >= {begin} for a start"
            )
        return self.process

    @property
    def name(self) -> str:
        return self.system.series[0]

    @property
    def t(self) -> Name:
        return Name(self.system.letters.time)

    @cached_property
    def s(self) -> Name:
        """The earlier of two times."""
        return self.free("s", "r", "u", avoid=[self.lag, self.index])

    @cached_property
    def now(self) -> Equations:
        """The equations with the time variable as time 0."""
        return Equations(self.system, variable(self.t.text))

    def place(self, name: str, time: build.Part) -> Node:
        """A series or a noise at a time, or a random constant."""
        return symbol_node(name) if name in self.system.statics else self.system.letters.at(name, build.node(time))

    def y(self, time: build.Part) -> Node:
        return self.place(self.name, time)

    def dated(self, form: Form, origin: build.Part = 0) -> Node:
        """A finite form whose times count from `origin`."""
        terms = sorted(form.terms(), key=lambda term: term[0] not in (*self.system.series, *self.system.statics))
        random = self.combination((c, self.place(name, build.offset(origin, time))) for name, time, c in terms)
        return build.add(self.value(form.constant), random)

    def mean(self, time: build.Part) -> Node:
        return expectation(self.y(time))

    def var(self, time: build.Part) -> Node:
        return build.call(Name("Var"), self.y(time))

    def cov(self, first: build.Part, second: build.Part) -> Node:
        return self.var(first) if first == second else build.call(Name("Cov"), self.y(first), self.y(second))

    def corr(self, first: build.Part, second: build.Part) -> Node:
        return build.call(Name("Corr"), self.y(first), self.y(second))

    @property
    def presample(self) -> tuple[tuple[str, int], ...]:
        """The noises before the start that may be zero or random."""
        return self.process.start.presample if isinstance(self.process, Started) else ()

    @property
    def is_filter(self) -> bool:
        """Whether the series is a finite combination of shocks and random constants, with no start."""
        process = self.process
        starts = isinstance(process, Started) and bool(process.start.begins or process.has_early_noise)
        return not starts and not self.now.has_feedback

    def require_known_shocks(self) -> None:
        """Refuse a quantity that depends on whether the noise before the start is zero or random."""
        if self.presample:
            name, time = self.presample[0]
            raise UndecidedError(
                f"this depends on whether {name}_{time} is zero or random: add {name}_{time} = 0, "
                f"or give the first value of {self.name} in terms of the noise"
            )

    def formula(self, quantity: str) -> Callable[[], Any]:
        """The mean or the solution at t, or a covariance or correlation of the series at s and t ≥ s, as SymPy."""

        def found() -> Any:
            import sympy

            from symtsa.api.laws import law_of

            law: Law = law_of(self.stepwise, self.name, paths_of(self))
            s, t, zero = integer(self.s.text), integer(self.t.text), sympy.S.Zero
            if quantity in ("mean", "solution"):
                return getattr(law, quantity)(t)
            lag = sympy.Dummy(integer=True, nonnegative=True)
            covariance = law.covariance(s, lag).subs(lag, t - s)
            if quantity == "acvf":
                return covariance
            return covariance / sympy.sqrt(law.covariance(s, zero) * law.covariance(t, zero))

        return found
