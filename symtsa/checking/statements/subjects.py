"""The series that a property or a law is claimed of: the model's own, or a combination such as ∇Y_t."""

from dataclasses import replace

from symtsa.algebra.numbers.polynomial import product
from symtsa.algebra.numbers.scalar import scalar
from symtsa.algebra.sequences.form import Form
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.checking.proof.ranges import index_letters
from symtsa.checking.proof.scope import Scope
from symtsa.errors import UndecidedError
from symtsa.evaluation import values
from symtsa.families.steady.steady import Steady
from symtsa.notation.names import symbol_name
from symtsa.notation.tree import Group, Name, Node

_SUBJECT = "the series"


def known(formula: Node, scope: Scope) -> Node:
    """`formula` bound. It must have no unknown symbol."""
    bound = scope.vocabulary.bind(formula)
    if complaint := scope.complaint(bound, frozenset(index_letters(bound))):
        raise UndecidedError(complaint.reason)
    return bound


def form_of(subject: Node | None, scope: Scope) -> Form | None:
    """The subject at time 0, or None if it is the model as a whole."""
    system, evaluator = scope.setting.system, scope.evaluator
    while isinstance(subject, Group) and len(subject.items) == 1:
        subject = subject.items[0]
    if subject is None:
        return None
    if (name := symbol_name(subject)) and (isinstance(subject, Name) or name in system.series):
        subject = system.letters.at(name, Name(evaluator.time))
    bound = known(subject, scope)
    if not system.noises and not system.statics:
        return None
    now, later = (evaluator.value(bound, dict.fromkeys(index_letters(bound), scalar(n))) for n in (0, 7))
    if isinstance(now, values.Grid) or (now == Form.at(system.series[0], 0) and len(system.own_series) == 1):
        return None
    if values.as_form(later).delayed(7) != now:
        raise UndecidedError("a property is judged only for a fixed combination of the series, with no trend in it")
    return values.as_form(now)


def series_of(subject: Node | None, scope: Scope) -> tuple[Steady, str]:
    """A process that has the subject as a series, and its name there."""
    form, steady = form_of(subject, scope), scope.setting.steady
    system = steady.system
    if form is None:
        return steady, system.series[0]
    below = product(weights.denominator for weights in form.filters.values())
    wider = replace(
        system,
        series=(*system.series, _SUBJECT),
        derived=(*system.derived, _SUBJECT),
        equations=(*system.equations, (Form.at(_SUBJECT, 0) - form).filtered(Sequence(below))),
        region=steady.region,
    )
    return Steady(wider), _SUBJECT
