"""The right answer to a link that is wrong, as a statement that can be checked in its turn."""

from contextlib import suppress

from symtsa.algebra.numbers import elementary
from symtsa.algebra.numbers.scalar import ZERO, Scalar, scalar, variable
from symtsa.algebra.sequences.closed_form import closed_form
from symtsa.algebra.sequences.form import Form
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.algebra.sequences.two_sided import TwoSided
from symtsa.checking.proof.difference import scalars_in
from symtsa.checking.proof.findings import Failure, Finding, Question
from symtsa.checking.proof.ranges import index_letters, natural_range
from symtsa.errors import SymtsaError
from symtsa.evaluation.series import recurrent_terms
from symtsa.evaluation.values import Grid, Value
from symtsa.families.model.system import System
from symtsa.notation import build
from symtsa.notation.tree import Array, Comparison, Group, Name, Node, Relation, substitute, walk
from symtsa.notation.vocabulary import LISTS
from symtsa.notation.write import layout
from symtsa.notation.write.unicode import unicode
from symtsa.quantities.meaning import ModelEvaluator, Notes
from symtsa.quantities.query import Query, quantities_in

_MOST_TERMS = 60
"""A value with more terms than this in one entry is not written out."""
_MOST_BITS = 1000
_LONGEST_EXACT = 120
_LARGEST_ORDER = 16


def laid_out(value: Value, system: System, now: Node = build.ZERO) -> Node | None:
    """`value` as a tree, unless it is too long to read. `now` stands for time 0."""
    style, letters = system.letters.style, system.letters
    if isinstance(value, Grid):
        rows = [[laid_out(entry, system, now) for entry in row] for row in value.rows]
        return None if any(None in row for row in rows) else Array(tuple(tuple(filter(None, row)) for row in rows))
    parts = list(filter(None, scalars_in(value)))
    if sum(part.size for part in parts) > _MOST_TERMS or any(part.bits > _MOST_BITS for part in parts):
        return None
    if isinstance(value, Scalar):
        return layout.value(value, style)
    if isinstance(value, Sequence):
        return layout.rational_function(value, Name(letters.operator), style)
    if not isinstance(value, Form):
        return None
    terms = [layout.value(value.constant, style)]
    for name, weights in value.filters.items():
        if name in system.statics:
            terms.append(layout.combination([(weights[0], build.node(name))], style))
        elif weights.is_finite:
            places = ((c, letters.at(name, build.offset(now, t))) for _, t, c in Form({name: weights}).terms())
            terms.append(layout.combination(places, style))
        else:
            operator = layout.rational_function(weights.shifted(-weights.start), Name(letters.operator), style)
            terms.append(build.mul(operator, letters.at(name, build.offset(now, -weights.start))))
    return build.add(*terms)


def readable(value: Value, system: System, now: Node = build.ZERO) -> tuple[Node | None, Node | None]:
    """The exact value unless it is too long, and a decimal if that is easier to read."""
    exact = laid_out(value, system, now)
    decimal: Node | None = None
    if isinstance(value, Grid):
        pairs = [[readable(entry, system, now) for entry in row] for row in value.rows]
        if any(near for row in pairs for _, near in row):
            decimal = Array(tuple(tuple(near or plain or build.DOTS for plain, near in row) for row in pairs))
    elif isinstance(value, Scalar):
        decimal = layout.approximation(value, 6)
    return None if exact and decimal and len(unicode(exact)) > _LONGEST_EXACT else exact, decimal


def time_origin(failure: Failure, system: System) -> Node:
    """What stands for time 0 in the values of a failure."""
    if system.origin and system.origin not in failure.point.indices:
        return Name(system.origin)
    time = failure.point.bindings.get(system.letters.time)
    return build.ZERO if time is None else build.offset(system.letters.time, -int(time))


def right_answer(finding: Finding, system: System) -> Node | None:
    """The closed form where the claim is for all lags, and otherwise the value where it fails."""
    failure, subject, question = finding.failure, finding.subject, finding.question
    if finding.expected or failure is None or failure.truth is None or subject is None:
        return finding.expected
    if question is None:
        is_list = isinstance(subject, Name) and subject.text in LISTS and isinstance(failure.truth, Grid)
        return _listed(subject, failure.truth, system) if is_list and isinstance(failure.truth, Grid) else None
    if question.operator not in ("=", "approx") or not quantities_in(question.left):
        return None
    with suppress(SymtsaError, ZeroDivisionError):
        if found := _in_general(question, failure, subject):
            return found
    truth, left = failure.truth, question.left
    if isinstance(truth, Form) and isinstance(left, Query) and left.kind == "series":
        truth = _other_side(truth, question)
    exact, decimal = readable(truth, system, time_origin(failure, system))
    links: list[tuple[Comparison, Node]] = [(op, v) for op, v in (("=", exact), ("approx", decimal)) if v]  # type: ignore[misc]
    statement = Relation((subject, *(value for _, value in links)), tuple(operator for operator, _ in links))
    return (
        build.where(statement, *(build.equal(Name(name), n) for name, n in failure.point.indices.items()))
        if links
        else None
    )


def _other_side(value: Form, question: Question) -> Form:
    """A series in terms of its noises, or the only noise in terms of the series."""
    process, system = question.setting.process, question.setting.system
    ((name, time, _),) = value.terms()
    with suppress(SymtsaError):
        if name in system.noises and question.setting.is_steady:
            series = Form.at(system.series[0], time)
            return (series - Form(constant=process.shocks(series).constant)).filtered(question.setting.steady.pi())
    return process.shocks(value)


def _listed(subject: Node, roots: Grid, system: System) -> Node | None:
    pairs = [readable(root, system) for root in roots.entries]
    items = tuple(filter(None, (exact or decimal for exact, decimal in pairs)))
    is_exact = all(
        exact and not (decimal and isinstance(root, Scalar) and _has_named_root(root))
        for (exact, decimal), root in zip(pairs, roots.entries, strict=True)
    )
    return (
        build.relation(subject, "=" if is_exact else "approx", Group(items, "")) if len(items) == len(pairs) else None
    )


def _has_named_root(value: Scalar) -> bool:
    return any(g.name == "root" or any(map(_has_named_root, g.arguments or ())) for g in value.generators)


def _in_general(question: Question, failure: Failure, subject: Node) -> Node | None:
    evaluator, left = ModelEvaluator(question.setting, Notes()), question.left
    style = evaluator.system.letters.style
    if isinstance(left, Query) and left.kind == "spectrum":
        angle = evaluator.scalar(left.arguments[0], {}) * (
            2 * elementary.PI if evaluator.convention("spectrum") == "cycles" else 1
        )
        scale = 2 * elementary.PI if evaluator.convention("spectrum") == "radians" else 1
        density = layout.value(evaluator.setting.steady.spectrum(left.name, variable("w″")) / scale, style)
        return (
            None
            if angle.is_number
            else build.equal(subject, substitute(density, {Name("w″"): layout.value(angle, style)}))
        )
    moving = [name for name in failure.point.indices if name in index_letters(left)]
    if len(moving) != 1 or not isinstance(failure.truth, Scalar) or Name(moving[0]) not in walk(subject):
        return None
    letter, others = moving[0], {name: ZERO for name in index_letters(left) if name != moving[0]}
    source, first = _sequence(evaluator, left, letter, others)
    halves = (source.ahead, source.behind) if isinstance(source, TwoSided) else (source,)
    factors = (half.denominator.deflated(half.denominator.period or 1) for half in halves)
    if not all(p.degree <= _LARGEST_ORDER and all(f.degree <= 2 for f, _ in p.factors()) for p in factors):
        return None
    form = closed_form(
        source, evaluator.region, None if isinstance(source, TwoSided) and failure.point.indices[letter] < 0 else first
    )
    return layout.closed_form_statement(subject, form, Name(letter), style)


def _sequence(
    evaluator: ModelEvaluator, left: Node, letter: str, others: dict[str, Scalar]
) -> tuple[Sequence | TwoSided, int | None]:
    """The values of `left` along one index, and where its natural range starts."""
    if isinstance(left, Query) and left.kind in ("acvf", "acf", "psi") and left.arguments == (Name(letter),):
        found: TwoSided = getattr(evaluator.setting.steady, left.kind)(left.name)
        return found, None if left.kind == "psi" and found.behind else 0
    natural = natural_range(evaluator, left, (letter,), others)
    bounds = (*natural.usual, *natural.needed)
    starts = (
        n
        for n in range(-_LARGEST_ORDER, 10_000)
        if all(int(elementary.substitute(b, {letter: scalar(n)})) >= 0 for b in bounds)
    )
    first = next(starts, 0) if bounds else 0
    return recurrent_terms(evaluator, left, letter, others, first, _LARGEST_ORDER), first
