"""The exact result of a recipe, and its conversion to SymPy, which happens only when it is asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from symtsa.algebra.numbers.matrix import Matrix
from symtsa.algebra.numbers.scalar import Scalar
from symtsa.algebra.regions.conditions import AllOf, AnyOf, Sign
from symtsa.algebra.sequences.closed_form import ClosedForm
from symtsa.notation.tree import Name


@dataclass(frozen=True)
class Indexed:
    """A closed form in the integer symbol `index`."""

    form: ClosedForm
    index: Name
    power: int = 0
    """The exponent of a power of the index that multiplies the form."""


@dataclass(frozen=True)
class Factored:
    """Factors that are to stay apart."""

    factors: tuple[Scalar, ...]


def to_result(outcome: object, symbols: Any) -> Any:
    """`outcome` as SymPy, in the caller's `symbols`.

    It is a scalar, a matrix, a condition, an `Indexed`, an integer or a truth value; a list, tuple or mapping of
    outcomes; or a function of no arguments that returns one. Anything else is SymPy already.
    """
    import sympy

    from symtsa.api import symbolic

    match outcome:
        case Scalar():
            return symbolic.to_sympy(outcome, symbols)
        case Indexed(form, index, power):
            natural = {"nonnegative": True} if form.first is not None and form.first >= 0 else {}
            letter = sympy.Symbol(index.text, integer=True, **natural)
            return symbolic.closed_form_to_sympy(form, letter, symbols) * letter**power
        case Factored(factors):
            return sympy.Mul(*symbolic.to_sympy_all(factors, symbols))
        case Sign() | AllOf() | AnyOf():
            return symbolic.condition_to_sympy(outcome, symbols)
        case Matrix():
            return sympy.ImmutableMatrix([[to_result(entry, symbols) for entry in row] for row in outcome.rows])
        case bool():
            return sympy.true if outcome else sympy.false
        case int():
            return sympy.Integer(outcome)
        case list() | tuple():
            return [to_result(part, symbols) for part in outcome]
        case Mapping():
            return {key: to_result(part, symbols) for key, part in outcome.items()}
    if callable(outcome) and not isinstance(outcome, sympy.Basic):
        return to_result(outcome(), symbols)
    return outcome
