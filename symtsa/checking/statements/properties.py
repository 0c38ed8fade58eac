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
from symtsa.checking.proof.scope import Scope
from symtsa.checking.statements.subjects import about, known
from symtsa.errors import InputError, SymtsaError, UndecidedError
from symtsa.evaluation.evaluator import nabla
from symtsa.evaluation.relations import condition_of
from symtsa.families.process import PropertyName
from symtsa.language.claims.questions import FILTERS, property_kind
from symtsa.notation import build
from symtsa.notation.tree import Logic, Name, Node, Number, Property, Relation, walk
from symtsa.notation.write import layout
from symtsa.notation.write.unicode import unicode
from symtsa.quantities.indices import index_letters
from symtsa.quantities.query import Query, queries_in
from symtsa.quantities.registry import query


def has_property(node: Node) -> bool:
    return any(isinstance(inner, Property) and inner.name not in ("even", "odd", "otherwise") for inner in walk(node))


def is_open(statement: Node, scope: Scope) -> bool:
    """Whether `statement` holds for some of the parameters and not for others."""
    try:
        return scope.setting.stated.decide(_condition(statement, scope)) is None
    except SymtsaError:
        return False


def judge(statement: Node, scope: Scope) -> Finding:
    if isinstance(statement, Logic) and statement.connective in ("iff", "implies"):
        return _compared(statement, scope)
    condition = _condition(statement, scope)
    decided = (scope.setting.stated if has_property(statement) else scope.evaluator.region).decide(condition)
    if decided is None:
        shown = unicode(layout.condition(condition, scope.setting.system.letters.style))
        return undecided(f"that depends on the parameters: it holds iff {shown}")
    if decided or not isinstance(statement, Property):
        return PROVED if decided else Finding("wrong", failure=Failure())
    return Finding(
        "wrong",
        failure=Failure(),
        expected=_truth(statement, scope),
        slip=_slip(statement, scope),
        asked=_asked(statement, scope),
    )


def _compared(statement: Logic, scope: Scope) -> Finding:
    conditions = [_condition(part, scope) for part in statement.parts]
    region = scope.setting.stated
    if any(q.kind in ("acf", "acvf", "pacf") for q in queries_in(scope.glance(statement))):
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
            asked=query("orders", scope.setting.series),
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
    if len(letters) > 1 or not all("root" in q.kind for q in queries_in(bound)):
        raise UndecidedError("a condition that holds at every lag cannot be compared as a region")
    places = range(1, len(scope.answer(query("roots", scope.setting.series, detail="roots"))) + 1)
    return all_of(*(condition_of(evaluator, bound, {letters[0]: scalar(n)}) for n in places))


def _asked(statement: Property, scope: Scope) -> Query:
    if (kind := property_kind(statement)) is None:
        raise InputError(f"“{statement.name}” is not a property of a model", position=statement.position)
    return about(kind, scope, statement.subject, statement.order if kind == "granger" else None)


def _property(statement: Property, scope: Scope) -> Condition:
    found = scope.answer(asked := _asked(statement, scope))
    if asked.kind == "filter_type":
        return TRUE if found == statement.name else FALSE
    if asked.kind != "dependence" or statement.order is None:
        return cast(Condition, found)
    if found is None:
        return FALSE
    order = scope.vocabulary.bind(statement.order)
    return TRUE if isinstance(order, Name) else compare(found, "<=", scope.evaluator.integer(order, {}))


def _truth(statement: Property, scope: Scope) -> Node:
    """What holds in place of a false `statement`."""
    asked = _asked(statement, scope)
    found = None if statement.negated else scope.answer(asked)
    if asked.kind == "filter_type" and found in FILTERS:
        return replace(statement, name=found)
    if asked.kind == "dependence" and found is not None:
        return replace(statement, order=build.number(found))
    return replace(statement, negated=not statement.negated)


def _slip(statement: Property, scope: Scope) -> str | None:
    """Whether a false claim is true of the reciprocal roots, or of the differenced series."""
    if statement.subject or not scope.setting.is_steady or statement.name not in get_args(PropertyName):
        return None
    steady, region = scope.setting.steady, scope.setting.stated
    polynomial = steady.ma_determinant if statement.name == "invertible" else steady.determinant
    if statement.name == "stationary":
        differenced = Form.at(steady.system.series[0], 0).filtered(nabla(1))
        is_right = (
            not statement.negated and not polynomial(1) and region.decide(steady.condition("stationary", differenced))
        )
        return "differenced-series" if is_right else None
    turned = region.decide(all_outside(polynomial.reversed().normalised()))
    return "reciprocal-roots" if turned == (not statement.negated) else None
