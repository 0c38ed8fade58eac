"""All that a claim is judged against: one reading of one model, with its conventions."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from symtsa.algebra.numbers.scalar import Scalar
from symtsa.algebra.regions.conditions import TRUE, Condition, all_of, variables_in
from symtsa.errors import DoesNotExistError, InputError, UndecidedError
from symtsa.families.model.assembly import substituted
from symtsa.families.model.conventions import Conventions
from symtsa.families.model.system import System
from symtsa.families.process import Process
from symtsa.families.recurrences.recurrent import Recurrent
from symtsa.families.solution import solutions
from symtsa.families.steady.steady import Steady
from symtsa.families.steady.vector import VectorProcess
from symtsa.families.stepwise.started import Started


@dataclass(frozen=True)
class Setting:
    system: System
    conventions: Conventions
    reading: int = 0
    """Which of the system's solutions is meant."""
    extra: Condition = TRUE
    """The claim's conditions on variables that are not the model's, such as a frequency."""
    forward: bool = False
    """Whether forecasts run the recursion forward, wherever its roots lie."""
    subject: int = 0
    """Which of the system's series a quantity that names none is of."""
    density_scale: Scalar | None = None
    """The factor of a spectrum in radians, if it is not 1/(2π)."""
    restored: Mapping[str, Scalar] = field(default_factory=dict)
    """Values put into every quantity after it is computed, so that a formula can be used outside its conditions."""

    @property
    def process(self) -> Process:
        found = solutions(self.system)
        return found[min(self.reading, len(found) - 1)]

    @property
    def is_steady(self) -> bool:
        return isinstance(self.process, Steady)

    @property
    def has_steady(self) -> bool:
        return self.is_steady or (isinstance(self.process, Started) and self.process.steady is not None)

    @property
    def steady(self) -> Steady:
        """The process with the same constant coefficients that has always run."""
        process = self.process
        found = process.steady if isinstance(process, Started) else process
        if not isinstance(found, Steady):
            raise UndecidedError("this quantity is defined for a model with noise and constant coefficients")
        return found

    @property
    def vector(self) -> VectorProcess:
        if not isinstance(steady := self.steady, VectorProcess):
            raise DoesNotExistError("this quantity belongs to a vector model")
        return steady

    @property
    def recurrent(self) -> Recurrent:
        if not isinstance(process := self.process, Recurrent):
            raise UndecidedError("this quantity is defined for a linear recurrence")
        return process

    def given(self, condition: Condition) -> "Setting":
        """The setting in which `condition` holds too. On the parameters, it takes the place of what was assumed."""
        if self.system.region.restricted(self.extra).decide(condition) is False:
            raise InputError("the claim's condition and the model's cannot both hold")
        if not variables_in(condition) <= set(self.system.parameters):
            return replace(self, extra=all_of(self.extra, condition))
        return replace(self, system=replace(self.system, region=self.system.region.restricted(condition)))

    def with_value(self, name: str, value: Scalar) -> "Setting":
        system = substituted(self.system, {name: value})
        return replace(self, system=replace(system, definitions={**system.definitions, name: value}))
