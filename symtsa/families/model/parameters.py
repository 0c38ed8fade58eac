"""The order of a model's parameters, and whether any values of them are allowed."""

from collections.abc import Iterable

from symtsa.algebra.numbers.scalar import Scalar, variable
from symtsa.algebra.regions.conditions import FALSE, Condition, Sign, variables_in
from symtsa.algebra.regions.region import Region
from symtsa.algebra.regions.signs import conjuncts
from symtsa.errors import UndecidedError


def in_order(values: Iterable[Scalar]) -> list[str]:
    """The variables of `values`, each once, in order of appearance."""
    return list(dict.fromkeys(name for value in values if value.field for name in sorted(value.variables)))


def is_empty(condition: Condition) -> bool:
    """Whether provably nothing satisfies `condition`."""
    parts, names = list(conjuncts(condition)), variables_in(condition)
    alone = {part.value for part in parts if isinstance(part, Sign) and part.allowed}
    if condition != FALSE and len(parts) == len(names) and alone == set(map(variable, names)):
        return False
    try:
        return Region(condition).find() is None
    except UndecidedError:
        return False
