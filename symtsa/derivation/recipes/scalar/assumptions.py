"""Steps that state what is taken for granted about symbolic coefficients."""

from symtsa.algebra.regions.conditions import TRUE, all_of
from symtsa.algebra.regions.location import all_outside
from symtsa.algebra.sequences.form import Form
from symtsa.derivation.equation import Equation
from symtsa.derivation.prose import mention, say
from symtsa.derivation.steps import Step, step
from symtsa.derivation.subject import Subject
from symtsa.errors import DoesNotExistError
from symtsa.notation.write.latex import PAGE_WIDTH, latex
from symtsa.notation.write.widths import width


def assuming_causal(subject: Subject) -> list[Step]:
    """The step that states what is taken for granted about symbolic AR factors, if anything is."""
    if subject.process.assumed == TRUE:
        return []
    condition = subject.condition(subject.process.assumed)
    if width(latex(condition)) > PAGE_WIDTH / 2:
        sentence = say("We take the model to be causal: every root of its AR polynomial lies outside the unit circle.")
    else:
        sentence = say("We take the model to be causal, that is, {}.", mention(condition))
    return [step("assume", sentence, uses=["causal"])]


def assuming_invertible(equation: Equation) -> list[Step]:
    """The step that states what is taken for granted about symbolic MA factors, if anything is."""
    symbolic = [factor for factor in equation.ma_factors if factor.variables]
    if any(factor.degree > 2 * factor.period for factor in symbolic):
        return [step("assume", say("We take the model to be invertible."), uses=["invertible"])]
    needed = all_of(*(c for c in map(all_outside, symbolic) if equation.system.region.decide(c) is None))
    if needed == all_of():
        return []
    text = "We take the model to be invertible, that is, {}."
    return [step("assume", say(text, mention(equation.condition(needed))), uses=["invertible"])]


def require_stationary(subject: Subject, what: str) -> list[Step]:
    """The step that states what is assumed of a series whose `what` exists."""
    steady = subject.steady
    steady.require_settled(Form.at(steady.named(None), 0), what)
    if not steady.spectrum_of().above:
        raise DoesNotExistError(f"{steady.named(None)} has variance zero")
    return assuming_causal(subject)
