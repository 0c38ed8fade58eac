"""Judging a claim in every reading that the notation and the conventions leave open."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from symtsa import limits
from symtsa.algebra.numbers.elementary import PI
from symtsa.algebra.numbers.scalar import ONE
from symtsa.checking.feedback.explanation import status_of, verdict
from symtsa.checking.proof.findings import Finding, undecided
from symtsa.checking.proof.scope import Scope
from symtsa.checking.statements.claims import judge_claim
from symtsa.checking.verdict import Verdict
from symtsa.errors import DoesNotExistError, InputError, SymtsaError, UndecidedError
from symtsa.families.model.conventions import CHOICES
from symtsa.families.solution import solutions
from symtsa.language.claims.readings import other_readings
from symtsa.language.claims.vocabulary import Definitions, defined_functions, slash_readings, vocabulary_of
from symtsa.language.models.reader import at_order, read_system
from symtsa.notation.read.reader import read
from symtsa.notation.tree import Node, walk
from symtsa.quantities.evaluator import Notes
from symtsa.quantities.setting import Setting

ORDERS = range(1, 6)
"""The orders at which a claim about a model of symbolic order is checked."""
_OTHER_DENSITIES = {"the factor 1/π": 1 / PI, "the factor 1": ONE}


def judge_text(setting: Setting, text: str, definitions: Definitions = (), source: str | None = None) -> Verdict:
    """`definitions` are (name, formula) pairs that hold before the claim. `source` is the model as it was typed."""
    try:
        return replace(judge_tree(setting, read(text), definitions, source), claim=text)
    except InputError as error:
        raise error.within(text) from None


def judge_tree(setting: Setting, tree: Node, definitions: Definitions = (), source: str | None = None) -> Verdict:
    """The same for a claim that has been read. Its links keep the positions of `tree`, and it has no text."""
    limits.require(sum(1 for _ in walk(tree)), limits.CLAIM_PARTS, "the number of parts in a claim")
    with limits.budget(limits.WORK):
        attempt = _Judging(tree, definitions, source).at_every_order(setting)
    return verdict(attempt.tree, attempt.findings, attempt.setting, attempt.notes)


@dataclass(frozen=True)
class _Attempt:
    tree: Node
    findings: list[Finding]
    setting: Setting
    notes: Notes

    @property
    def status(self) -> str:
        return status_of(self.findings)

    def doubted(self, other: "_Attempt", reason: str) -> "_Attempt":
        """This attempt with each link that `other` marks differently left undecided."""
        same_links = len(other.findings) == len(self.findings)
        theirs = other.findings if same_links else [None] * len(self.findings)
        findings = [
            mine if their and their.status == mine.status else replace(mine, status="undecided", reason=reason)
            for mine, their in zip(self.findings, theirs, strict=True)
        ]
        return replace(self, findings=findings)


@dataclass(frozen=True)
class _Judging:
    tree: Node
    definitions: Definitions
    source: str | None

    def at_every_order(self, setting: Setting) -> _Attempt:
        letter = setting.system.order
        if letter is None:
            return self.in_every_reading(setting)
        attempts = []
        for order in ORDERS:
            attempts.append(self.in_every_reading(replace(setting, system=at_order(setting.system, order))))
            if attempts[-1].status == "wrong":
                note = f"this is at {letter} = {order}"
                return replace(
                    attempts[-1],
                    findings=[
                        replace(f, reason="; ".join(filter(None, (note, f.reason)))) for f in attempts[-1].findings
                    ],
                )
        # A claim that names φ_2 says nothing at order 1, so the orders below the first that it fits are passed over.
        first = next((n for n, attempt in enumerate(attempts[:3]) if attempt.status == "correct"), 0)
        chosen = next((attempt for attempt in attempts[first:] if attempt.status != "correct"), attempts[first])
        chosen.notes.orders = f"{letter} = {ORDERS[first]}, …, {ORDERS[-1]}"
        return replace(
            chosen, findings=[replace(f, method="sampled") if f.method == "proved" else f for f in chosen.findings]
        )

    def in_every_reading(self, setting: Setting) -> _Attempt:
        first = self.under_conventions(setting)
        for place, process in enumerate(solutions(setting.system)[1:], 1):
            other = self.under_conventions(replace(setting, reading=place))
            if other.status != first.status:
                return first.doubted(
                    other,
                    f"it is {first.status} if {setting.process.reading}, and {other.status} if {process.reading}",
                )
        return first

    def under_conventions(self, setting: Setting) -> _Attempt:
        attempt = self.with_either_slash(setting)
        if attempt.status == "wrong":
            for other_setting, reason in self.alternatives(attempt):
                try:
                    other = self.with_either_slash(other_setting)
                except SymtsaError:
                    continue
                if other.status == "correct":
                    return attempt.doubted(other, reason)
        return attempt

    def alternatives(self, attempt: _Attempt) -> Iterator[tuple[Setting, str]]:
        setting = attempt.setting
        for key, (_, value) in CHOICES.items():
            renamed = key == "ma" and setting.system.named and self.source is not None and not setting.system.order
            if getattr(setting.conventions, key) is None and (key in attempt.notes.conventions or renamed):
                other = replace(setting.conventions, **{key: value})
                system = read_system(self.source, other) if renamed and self.source else setting.system
                reason = f"it holds only under the convention {key} = {value}: set that convention, or name the book"
                yield replace(setting, system=system, conventions=other), reason
        if setting.conventions.spectrum is None and "spectrum" in attempt.notes.conventions:
            for factor, scale in _OTHER_DENSITIES.items():
                reason = f"it holds only for a spectrum in radians with {factor}, which some books use for 1/(2π)"
                yield replace(setting, density_scale=scale), reason
        for name in () if setting.system.is_vector or setting.subject else setting.system.series[1:]:
            yield replace(setting, subject=name), f"it holds only if it speaks of {name}: name the series"
        steady = setting.steady if attempt.notes.forward and setting.is_steady else None
        if steady and not steady.sides.is_outside_or_on(steady.determinant):
            reason = "it holds for the explosive recursion run forward, and not for the stationary solution"
            yield replace(setting, forward=True), reason
        if attempt.notes.finite_past:
            reason = "it holds given the whole past, and only nearly for a list that begins: end the list with dots"
            yield replace(setting, endless=True), reason

    def with_either_slash(self, setting: Setting) -> _Attempt:
        """`a/b c` is read in the way that makes the claim true, if either does. The reading shows which."""
        vocabulary = vocabulary_of(setting, self.definitions)
        readings = slash_readings(vocabulary.with_calls(self.tree, defined_functions(self.tree, vocabulary)))
        attempts: list[_Attempt] = []
        for tree in readings:
            notes = Notes()
            try:
                findings = judge_claim(tree, Scope(setting, vocabulary, notes))
            except InputError:
                if not attempts and tree is readings[-1]:
                    raise
                continue
            except (UndecidedError, DoesNotExistError) as error:
                findings = [undecided(str(error))]
            attempts.append(_Attempt(tree, findings, setting, notes))
            if attempts[-1].status == "correct":
                return attempts[-1]
        for tree in other_readings(attempts[0].tree):
            with suppress(SymtsaError):
                findings = judge_claim(tree, Scope(setting, vocabulary, notes := Notes()))
                if status_of(findings) == "correct":
                    return _Attempt(tree, findings, setting, notes)
        return attempts[0]
