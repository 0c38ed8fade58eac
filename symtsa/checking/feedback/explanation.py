"""Findings, put into the words of a verdict."""

import shlex
from contextlib import suppress
from dataclasses import replace

from symtsa import limits
from symtsa.algebra.regions.conditions import TRUE, Condition, all_of, signs_in
from symtsa.algebra.sequences.form import Form
from symtsa.checking.feedback.answers import readable, right_answer, time_origin
from symtsa.checking.feedback.slips import HINTS, name_slip
from symtsa.checking.proof.difference import at_point
from symtsa.checking.proof.findings import Finding, weakest
from symtsa.checking.verdict import Counterexample, Link, Status, Verdict
from symtsa.errors import LimitError, SymtsaError
from symtsa.evaluation.values import Value
from symtsa.families.model.system import System
from symtsa.notation.names import symbol_node
from symtsa.notation.tree import Logic, Node
from symtsa.notation.write import layout
from symtsa.notation.write.latex import latex
from symtsa.notation.write.unicode import unicode
from symtsa.quantities.meaning import Notes
from symtsa.quantities.query import TOPICS, quantities_in
from symtsa.quantities.setting import Setting

_EXPLAINING = limits.WORK // 20
"""The work spent on finding the right answer, and again on the slip. The verdict stands without them."""
_LONGEST_TEXT = 400
_LONGEST_CONDITION = 12


def status_of(findings: list[Finding]) -> Status:
    statuses = {finding.status for finding in findings}
    return "wrong" if "wrong" in statuses else "undecided" if "undecided" in statuses else "correct"


def verdict(
    claim: str, tree: Node, findings: list[Finding], setting: Setting, notes: Notes, model: str | None
) -> Verdict:
    """`model` is the text for the command that shows the working."""
    status = status_of(findings)
    examples = [_counterexample(f, tree, setting.system) if f.status == "wrong" else None for f in findings]
    links = tuple(_link(finding, example, tree) for finding, example in zip(findings, examples, strict=True))
    base = Verdict(status, claim, _reading(tree, findings, setting, notes), links=links)
    if status == "correct":
        return replace(base, method=weakest([finding.method for finding in findings]))
    first = next(finding for finding in findings if finding.status == status)
    if status == "undecided":
        return replace(base, reason=first.reason)
    slip, expected, topic = first.slip, None, _topic(first, setting.system)
    with suppress(LimitError), limits.budget(_EXPLAINING):
        expected = right_answer(first, setting.system)
    with limits.budget(_EXPLAINING):
        slip = slip or name_slip(first)
    source = model or "; ".join(map(latex, setting.system.statements))
    return replace(
        base,
        reason=first.reason,
        counterexample=next(filter(None, examples)),
        expected=latex(expected) if expected else None,
        expected_text=_short(unicode(expected)) if expected else None,
        slip=slip,
        hint=slip and HINTS[slip],
        topic=topic,
        working=topic and f"symtsa derive {shlex.quote(source)} {topic}",
    )


def _link(finding: Finding, example: Counterexample | None, tree: Node) -> Link:
    written, shown = finding.written or tree, str(example) if example and finding.question else ""
    reason = "; ".join(filter(None, (shown, finding.reason)))
    return Link(example.link if example else unicode(written), max(written.position, 0), finding.status, reason)


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT // 2]} … {text[-40:]}"


def _reading(tree: Node, findings: list[Finding], setting: Setting, notes: Notes) -> str:
    def said(condition: Condition) -> str:
        node = layout.condition(condition, setting.system.letters.style)
        return ", ".join(map(unicode, node.parts if isinstance(node, Logic) and node.connective == "and" else [node]))

    parts = [unicode(tree)]
    unranged = (finding.natural for finding in findings if finding.question and not finding.question.ranges)
    if (natural := all_of(*unranged)) != TRUE:
        parts.append(f"for {said(natural)}")
    parts += [finding.reason for finding in findings if finding.status == "correct" and finding.reason]
    used = next((f.question.setting for f in findings if f.question), setting if notes.invertible else None)
    with suppress(SymtsaError):
        causal = used.process.assumed if used else TRUE
        assumed = used.steady.invertible_assumed if used and notes.invertible else causal
        if kinds := ["causality"] * (causal != TRUE) + ["invertibility"] * (assumed != causal):
            is_short = not notes.orders and sum(sign.value.size for sign in signs_in(assumed)) <= _LONGEST_CONDITION
            parts.append(f"assuming {' and '.join(kinds)}" + (f" ({said(assumed)})" if is_short else ""))
    if notes.orders:
        parts.append(f"tried at {notes.orders}")
    keys = sorted(notes.conventions | ({"ma"} if setting.system.named else set()))
    parts += [f"with the convention {key} = {setting.conventions.get(key)}" for key in keys]
    return "; ".join(parts)


def _counterexample(finding: Finding, tree: Node, system: System) -> Counterexample:
    failure, link = finding.failure, _short(unicode(finding.written or tree))
    if failure is None:
        return Counterexample(link)
    point, now = dict(failure.parameters), time_origin(failure, system)

    def written(value: Value) -> str:
        return " ≈ ".join(dict.fromkeys(unicode(node) for node in readable(value, system, now) if node))

    def shown(value: Value | None) -> str:
        if value is None:
            return ""
        forms = [written(value)]
        if point and not isinstance(value, Form):
            with suppress(SymtsaError, ZeroDivisionError):
                forms.append(written(at_point(value, point)))
        return _short(" = ".join(dict.fromkeys(filter(None, forms))))

    values = {unicode(symbol_node(name)): written(value) for name, value in point.items()}
    return Counterexample(link, dict(failure.point.indices), values, shown(failure.truth), shown(failure.claimed))


def _topic(finding: Finding, system: System) -> str | None:
    if finding.topic or finding.question is None:
        return finding.topic
    found = quantities_in(finding.question.left) + quantities_in(finding.question.right)
    first = next((q for q in found if q.kind in TOPICS), None)
    if first is None:
        return None
    if first.detail in ("generating", "autocovariance"):
        return "generating-function"
    if not system.noises:
        return "terms" if system.rule else "closed-form" if first.kind == "series" else "roots"
    return (
        first.detail if first.detail in ("psi", "pi") else "pi" if first.name in system.noises else TOPICS[first.kind]
    )
