"""Results that are SymPy formulas in a symbolic time. SymPy is imported only when one is asked for."""

from typing import TYPE_CHECKING, Any

from symtsa.derivation.subject import Subject

if TYPE_CHECKING:
    from symtsa.api.paths import Paths


def integer(letter: str) -> Any:
    import sympy

    return sympy.Symbol(letter, integer=True, nonnegative=True)


def paths_of(subject: Subject) -> "Paths":
    from symtsa.api.paths import Paths

    return Paths(subject.system, subject.process.region, getattr(subject.model, "symbols", {}))
