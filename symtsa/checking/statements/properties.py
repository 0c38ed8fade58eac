"""Claims that a model has a property, and claims about the region of the parameters in which it has one."""

from dataclasses import replace
from itertools import pairwise
from typing import cast, get_args

from symtsa.algebra.numbers.scalar import ZERO, Scalar, scalar
from symtsa.algebra.regions.conditions import FALSE, TRUE, Condition, all_of, any_of, compare, negation, variables_in
from symtsa.algebra.regions.location import all_outside
from symtsa.algebra.regions.points import holds
from symtsa.algebra.regions.region import Region
from symtsa.algebra.sequences.form import Form
from symtsa.checking.proof.findings import PROVED, Failure, Finding, undecided
from symtsa.checking.proof.ranges import index_letters
from symtsa.checking.proof.scope import Scope
from symtsa.checking.statements.subjects import form_of, known, series_of
from symtsa.errors import InputError, SymtsaError, UndecidedError
from symtsa.evaluation.evaluator import nabla
from symtsa.evaluation.relations import condition_of
from symtsa.families.process import PropertyName
from symtsa.notation import build
from symtsa.notation.tree import Logic, Name, Node, Number, Property, Relation, walk
from symtsa.notation.write import layout
from symtsa.notation.write.unicode import unicode
from symtsa.quantities.query import quantities_in

_FILTERS = ("low-pass", "high-pass", "band-pass", "band-stop", "all-pass")


def has_property(node: Node) -> bool:
    return any(isinstance(inner, Property) and inner.name not in ("even", "odd", "otherwise") for inner in walk(node))


def _stated(scope: Scope) -> Region:
    """Nothing is assumed for a property beyond what the model and the claim state."""
    return scope.setting.system.region.restricted(scope.setting.extra)


def is_open(statement: Node, scope: Scope) -> bool:
    """Whether `statement` holds for some of the parameters and not for others."""
    try:
        return _stated(scope).decide(_condition(statement, scope)) is None
    except SymtsaError:
        return False


def judge(statement: Node, scope: Scope) -> Finding:
    if isinstance(statement, Logic) and statement.connective in ("iff", "implies"):
        return _compared(statement, scope)
    condition = _condition(statement, scope)
    decided = (_stated(scope) if has_property(statement) else scope.evaluator.region).decide(condition)
    if decided is None:
        shown = unicode(layout.condition(condition, scope.setting.system.letters.style))
        return undecided(f"that depends on the parameters: it holds iff {shown}")
    if decided or not isinstance(statement, Property):
        return PROVED if decided else Finding("wrong", failure=Failure())
    topic = "filter" if statement.name in _FILTERS else "granger" if statement.name == "granger" else "classify"
    return Finding(
        "wrong", failure=Failure(), expected=_truth(statement, scope), slip=_slip(statement, scope), topic=topic
    )


def _compared(statement: Logic, scope: Scope) -> Finding:
    conditions = [_condition(part, scope) for part in statement.parts]
    region = _stated(scope)
    if any(q.kind in ("acf", "acvf", "pacf") for q in quantities_in(scope.glance(statement))):
        # Autocorrelations fix a model only up to its twins, and the causal invertible one is meant.
        scope.notes.invertible = statement.connective == "implies"
        region = scope.evaluator.region
    for (first, left), (second, right) in pairwise(zip(conditions, statement.parts, strict=True)):
        options = [all_of(first, negation(second))]
        options += [all_of(second, negation(first))] if statement.connective == "iff" else []
        if first == second or (point := _separating(region, options)) is None:
            continue
        true, false = (left, right) if holds(first, point) else (right, left)
        if any(
            isinstance(n, Number) and (n.places or 0) > 1 and scalar(n.value) not in scope.setting.system.decimals
            for n in walk(right)
        ):
            return undecided("a region with rounded decimals is not compared: give its bounds exactly")
        subject = next((n for n, part in enumerate(statement.parts) if has_property(part)), 0)
        exact = layout.condition(conditions[subject], scope.setting.system.letters.style)
        return Finding(
            "wrong",
            reason=f"there “{unicode(true)}” holds and “{unicode(false)}” does not",
            failure=Failure(
                parameters={name: point[name] for name in sorted(variables_in(all_of(*options))) if name in point}
            ),
            expected=Logic("iff", (statement.parts[subject], exact)),
            topic="classify",
        )
    if statement.connective == "implies" and region.decide(conditions[0]) is False:
        return undecided("no parameter values meet the premise")
    return PROVED


def _separating(region: Region, options: list[Condition]) -> dict[str, Scalar] | None:
    doubt = None
    for option in options:
        try:
            if (point := region.find(option)) is not None:
                return point
        except UndecidedError as error:
            doubt = error
    if doubt:
        raise UndecidedError(f"no point was found that separates the two regions, but {doubt}")
    return None


def _condition(statement: Node, scope: Scope) -> Condition:
    """When `statement` holds, as a condition on the parameters."""
    if isinstance(statement, Logic) and statement.connective in (",", "and", "or"):
        return (any_of if statement.connective == "or" else all_of)(*(_condition(p, scope) for p in statement.parts))
    if isinstance(statement, Property):
        found = _property(statement, scope)
        return negation(found) if statement.negated else found
    evaluator, bound = scope.evaluator, scope.vocabulary.bind(statement)
    if isinstance(statement, Relation):
        for side in statement.operands[: 1 if "in" in statement.operators else None]:
            known(side, scope)
    letters = [letter for letter in index_letters(bound) if letter != evaluator.time]
    if not letters:
        return condition_of(evaluator, bound, {evaluator.time: ZERO})
    if len(letters) > 1 or not all("root" in q.kind for q in quantities_in(bound)):
        raise UndecidedError("a condition that holds at every lag cannot be compared as a region")
    places = range(1, len(evaluator.roots("roots")) + 1)
    return all_of(*(condition_of(evaluator, bound, {letters[0]: scalar(n)}) for n in places))


def _property(statement: Property, scope: Scope) -> Condition:
    process, name = scope.setting.process, statement.name
    if name == "granger":
        cause, effect = (_component(side, scope) for side in (statement.subject, statement.order))
        return scope.setting.vector.granger_causes(cause, effect)
    if name == "dependent" and statement.order is not None:
        steady, series = series_of(statement.subject, scope)
        if (least := steady.dependence(series)) is None:
            return FALSE
        order = scope.vocabulary.bind(statement.order)
        return TRUE if isinstance(order, Name) else compare(least, "<=", scope.evaluator.integer(order, {}))
    if name in _FILTERS:
        steady, series = series_of(statement.subject, scope)
        return TRUE if steady.filter_kind(series) == name else FALSE
    if name not in get_args(PropertyName):
        raise InputError(f"“{name}” is not a property of a model", position=statement.position)
    form = form_of(statement.subject, scope)
    strict = name == "stationary" and scope.evaluator.convention("stationary") == "causal"
    return all_of(
        process.condition("causal", form) if strict else TRUE, process.condition(cast(PropertyName, name), form)
    )


def _component(subject: Node | None, scope: Scope) -> str:
    form = form_of(subject, scope)
    if form is None or len(form.filters) != 1:
        raise UndecidedError("Granger causality is between two single series of a vector model")
    return next(iter(form.filters))


def _truth(statement: Property, scope: Scope) -> Node:
    """What holds in place of a false `statement`."""
    if statement.name in (*_FILTERS, "dependent") and not statement.negated:
        steady, series = series_of(statement.subject, scope)
        if statement.name in _FILTERS and (kind := steady.filter_kind(series)) in _FILTERS:
            return replace(statement, name=kind)
        if statement.name == "dependent" and (least := steady.dependence(series)) is not None:
            return replace(statement, order=build.number(least))
    return replace(statement, negated=not statement.negated)


def _slip(statement: Property, scope: Scope) -> str | None:
    """Whether a false claim is true of the reciprocal roots, or of the differenced series."""
    if statement.subject or not scope.setting.is_steady or statement.name not in get_args(PropertyName):
        return None
    steady, region = scope.setting.steady, _stated(scope)
    polynomial = steady.ma_determinant if statement.name == "invertible" else steady.determinant
    if statement.name == "stationary":
        differenced = Form.at(steady.system.series[0], 0).filtered(nabla(1))
        is_right = (
            not statement.negated and not polynomial(1) and region.decide(steady.condition("stationary", differenced))
        )
        return "differenced-series" if is_right else None
    turned = region.decide(all_outside(polynomial.reversed().normalised()))
    return "reciprocal-roots" if turned == (not statement.negated) else None
