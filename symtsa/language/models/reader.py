"""The stages of reading a model, in order."""

from dataclasses import replace
from functools import lru_cache

from symtsa import limits
from symtsa.errors import InputError, LimitError
from symtsa.families.model.conventions import Conventions
from symtsa.families.model.statements import statements_of
from symtsa.families.model.system import System
from symtsa.language.models.builder import system_of
from symtsa.language.models.correlations import correlations_in, identified
from symtsa.language.models.stated_moments import moments_in, with_moments
from symtsa.language.models.syntax import named
from symtsa.language.models.syntax.accumulation import as_recursion
from symtsa.language.models.syntax.clauses import flattened, pointing_at
from symtsa.language.models.syntax.fixed_times import with_single_laws
from symtsa.language.models.syntax.script import script_of
from symtsa.notation.read.reader import read
from symtsa.notation.tree import Node


def read_system(text: str, conventions: Conventions | None = None) -> System:
    """The system that `text` states. Raises InputError, with the cause and its place, if that is not clear."""
    if not isinstance(text, str):
        raise InputError(f"a model must be given as text, not {type(text).__name__}")
    return _read(text, (conventions or Conventions()).get("ma"))


@lru_cache(maxsize=256)
def _read(text: str, ma: str) -> System:
    tree = read(text)
    try:
        with pointing_at(tree):
            statements, is_named = named.expanded([s for part in flattened(tree) for s in as_recursion(part)], ma)
            statements = statements if is_named else with_single_laws(statements)
            stated = correlations_in(statements)
            moments = moments_in(statements)
            rest = [statement for statement in statements if statement not in (*stated, *moments)]

            def with_values(values: list[Node]) -> System:
                system = system_of(script_of([*rest, *values]))
                if moments:
                    system = with_moments(system, moments, lambda more: system_of(script_of([*rest, *values, *more])))
                return system

            if not stated:
                return replace(with_values([]), named=is_named)
            system = identified(system_of(script_of(rest)), stated, with_values)
            return replace(system, named=is_named, statements=(*system.statements, *moments))
    except InputError as error:
        raise error.within(text) from None
    except RecursionError:
        raise LimitError("the model's definitions are nested too deeply", text) from None


def at_order(system: System, order: int) -> System:
    """The model of a symbolic order, such as AR(p), at one value of it. Any other model is returned as it is."""
    if system.order is None:
        return system
    if order < 0:
        raise InputError("an order cannot be negative")
    limits.require(order, limits.ORDER, "the order")
    with pointing_at(system.statements[0]):
        concrete = system_of(script_of([part for whole in system.statements for part in flattened(whole)]), order)
    return replace(concrete, statements=statements_of(concrete), named=system.named)
