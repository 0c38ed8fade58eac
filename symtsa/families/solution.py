"""From a system to the processes that solve it: one for each open reading of its given values."""

from dataclasses import dataclass
from functools import lru_cache

from symtsa.families.equations import Equations
from symtsa.families.model.system import System
from symtsa.families.process import Process
from symtsa.families.recurrences.iterated import Iterated
from symtsa.families.recurrences.recurrent import Recurrent
from symtsa.families.steady.vector import steady_process
from symtsa.families.stepwise.periodic import Periodic
from symtsa.families.stepwise.start import Start, start_of
from symtsa.families.stepwise.started import Started


@dataclass(frozen=True)
class _Same:
    """A key for one system object. Systems hold mappings, so they cannot be hashed by value."""

    system: System

    def __hash__(self) -> int:
        return id(self.system)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.system is self.system


def solutions(system: System) -> tuple[Process, ...]:
    """The processes that `system` can mean, the usual one first. Where there are several, each has its `reading`."""
    return _solutions(_Same(system))


@lru_cache(maxsize=512)
def _solutions(key: _Same) -> tuple[Process, ...]:
    system = key.system
    if system.rule is not None:
        return (Iterated(system),)
    if not system.noises and not system.statics:
        return (Recurrent(system),)
    equations = Equations(system)
    start = start_of(equations)
    if not start.begins:
        return (_endless(equations),)
    found: list[tuple[Process, list[str]]] = [(Started(system, start), [])]
    if start.presample:
        found[0][1].append("the noise before the start is random")
        found.append((Started(system, start, quiet=True), ["the noise before the start is zero"]))
    if _may_be_observed(system, start) and not isinstance(endless := _endless(equations), Started):
        for _, clauses in found:
            clauses.insert(0, "the given values start the series")
        # Nobody observes an exact zero, so zeros are usually a start.
        place = 0 if any(given.value for given in system.given) else len(found)
        found.insert(place, (endless, ["the given values are observations"]))
    for process, clauses in found:
        process.reading = " and ".join(clauses)
    return tuple(process for process, _ in found)


def _may_be_observed(system: System, start: Start) -> bool:
    """Whether the start values begin at time 1, where data begin too."""
    times = [time for name, time in start.values if name in system.series]
    random = any(value.filters for value in start.values.values())
    return system.first_time is None and not random and min(times, default=0) >= 1


def _endless(equations: Equations) -> Process:
    """The process that has always run, with every given value as an observation."""
    system = equations.system
    if not system.is_time_varying:
        return steady_process(system)
    if not system.statics and equations.period(equations.varying_coefficients):
        return Periodic(system)
    return Started(system, Start())
