"""Topics: what can be derived, and by which recipe for which family.

A recipe is `function(subject: Subject, *, option=default) -> Working`, in a module of `derivation/recipes/`. It raises
NotApplicableError if its method does not suit the model, and DoesNotExistError if the topic does not.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from symtsa.families.process import Family
from symtsa.families.steady.steady import Univariate
from symtsa.families.steady.vector import Superposition
from symtsa.families.stepwise.periodic import Periodic
from symtsa.families.stepwise.stepwise import Stepwise

SCALAR: tuple[Family, ...] = (Univariate, Superposition)
"""The families that have one series in view, and constant coefficients."""


@dataclass(frozen=True)
class Recipe:
    families: tuple[Family, ...]
    method: str
    function: str
    """`module:function`. It is imported when it is used."""
    on_worksheet: bool = True


@dataclass(frozen=True)
class Topic:
    name: str
    about: str
    place: int
    """Its rank on a worksheet."""
    recipes: tuple[Recipe, ...]
    """The first that applies gives the default method. Several may share a method, and are then tried in turn."""

    def recipes_for(self, family: Family) -> list[Recipe]:
        return [recipe for recipe in self.recipes if issubclass(family, recipe.families)]


def recipes(
    families: Family | tuple[Family, ...], methods: Mapping[str, str], *, on_worksheet: bool = True
) -> tuple[Recipe, ...]:
    """A recipe for each method."""
    listed = families if isinstance(families, tuple) else (families,)
    return tuple(Recipe(listed, method, function, on_worksheet) for method, function in methods.items())


def stepwise_recipes(function: str) -> tuple[Recipe, ...]:
    """The five ways to the mean, the solution or the moments of a series that changes with time."""
    return (
        *recipes(Periodic, {"seasons": f"varying.periodic:{function}"}),
        *recipes(Stepwise, {"expansion": f"varying.filters:{function}"}),
        *recipes(Stepwise, {"substitution": f"varying.first_order:{function}"}),
        *recipes(Stepwise, {"substitution": f"varying.constant:{function}"}),
        *recipes(Stepwise, {"iteration": f"varying.first_times:{function}"}),
    )
