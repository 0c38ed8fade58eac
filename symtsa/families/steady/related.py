"""The models with one noise that describe one series of a system: its reduced form, its differences and its twins."""

from dataclasses import replace

from symtsa.algebra.numbers.polynomial import UNIT, Polynomial
from symtsa.algebra.numbers.scalar import variable
from symtsa.algebra.regions.region import Region
from symtsa.algebra.sequences.form import Form
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.analysis.arma import Arma, causal_twin, invertible_twin
from symtsa.analysis.forcing import at_time, filtered
from symtsa.errors import InputError
from symtsa.families.model.assembly import scalar_system
from symtsa.families.model.statements import statements_of
from symtsa.families.model.system import System
from symtsa.families.steady.steady import Steady


def differenced(process: Steady, name: str, operator: Polynomial) -> System:
    """The model of operator(B) y_t, with common factors cancelled."""
    arma, is_sum = process.arma(name), len(process.transfer(name)) > 1
    region = process.invertible_region if is_sum else process.system.region
    return _system(process, name, Arma.of(arma.transfer * Sequence(operator), arma.variance), is_sum, region, operator)


def twin(process: Steady, name: str, *, causal: bool, invertible: bool) -> System:
    """The model with the same autocovariances and no AR root, no MA root, or neither inside the unit circle."""
    found, is_sum = process.arma(name), len(process.transfer(name)) > 1
    found = invertible_twin(found, process.invertible_sides) if invertible and not is_sum else found
    found = causal_twin(found, process.sides) if causal else found
    region = process.invertible_region if invertible else process.region
    return _system(process, name, found, is_sum or found != process.arma(name), region)


def _system(
    process: Steady, name: str, arma: Arma, renewed: bool, region: Region, operator: Polynomial = UNIT
) -> System:
    """The model of operator(B) y_t with this form. It has no observations. A `renewed` noise gets a new letter."""
    old = process.system
    intercept = filtered(Sequence(arma.ar * operator), process.trend(name), old.letters.time)
    system = scalar_system(
        [UNIT.shifted(max(arma.lead, 0)), *process.sides.factored(arma.ar)],
        [UNIT.shifted(max(-arma.lead, 0)), *process.invertible_sides.factored(arma.ma)],
        arma.variance,
        at_time(intercept, old.letters.time, variable("t")),
        region.condition,
    )
    taken = {*old.series, *old.noises, *old.parameters}
    series = name if operator == UNIT else _unused("WXZV", taken)
    noise = _unused("uvwae", taken) if renewed else next(iter(process.transfer(name)), "e")
    filters = system.equations[0].filters
    equation = Form({series: filters["Y"], noise: filters["e"]}, system.equations[0].constant)
    style = replace(system.letters.style, decimals=old.letters.style.decimals)
    letters = replace(system.letters, operator=old.letters.operator, labelled=old.letters.labelled, style=style)
    laws = {noise: law} if (law := old.laws.get(noise)) and not renewed else {}
    system = replace(system, series=(series,), noises=(noise,), equations=(equation,), letters=letters, laws=laws)
    return replace(system, statements=statements_of(system))


def _unused(letters: str, taken: set[str]) -> str:
    if free := [letter for letter in letters if letter not in taken]:
        return free[0]
    raise InputError(
        f"the model uses all of {', '.join(letters)}, so there is no letter left for a new series or noise"
    )
