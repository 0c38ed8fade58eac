"""The reply to a question in text: its formula with its range, as a statement or as SymPy."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from symtsa.algebra.regions.conditions import FALSE, TRUE, all_of, compare
from symtsa.algebra.sequences.two_sided import TwoSided
from symtsa.checking.feedback.explanation import relied_on
from symtsa.derivation.derive import derivation
from symtsa.derivation.subject import Subject
from symtsa.errors import DoesNotExistError, InputError, SymtsaError, UndecidedError
from symtsa.evaluation.formula import Plain, TermAt, When, scalar_in
from symtsa.families.solution import solutions
from symtsa.language.claims.questions import Asked, question_of
from symtsa.notation import build
from symtsa.notation.tree import Array, Cases, Group, Logic, Name, Node, Property, walk
from symtsa.notation.write.latex import latex
from symtsa.notation.write.rounding import approximation
from symtsa.notation.write.unicode import unicode
from symtsa.quantities.answer import Result, answer
from symtsa.quantities.indices import index_letters, real_letters
from symtsa.quantities.query import queries_in
from symtsa.quantities.registry import is_only_derived
from symtsa.quantities.setting import Setting
from symtsa.quantities.writing import Layout


def reply(setting: Setting, question: str) -> "Reply":
    """Where the given values can be read in several ways, every reading must give the same answer."""
    first, *others = (_attempt(replace(setting, reading=n), question) for n in range(len(solutions(setting.system))))
    for place, other in enumerate(others, 1):
        if _outline(first) != _outline(other):
            readings = (process.reading for process in solutions(setting.system)[: place + 1 : place])
            raise UndecidedError("the answer depends on whether {}, or {}".format(*readings))
    if isinstance(first, SymtsaError):
        raise first
    return first


def reported(setting: Setting, question: str) -> dict[str, Any]:
    """The reply as plain data. A question that has none gets its reason and its status."""
    try:
        if not is_only_derived(question):
            return reply(setting, question).to_dict()
        statement = derivation(Subject(setting.system, setting.conventions), question).statement
        return {
            "question": question,
            "status": "answered",
            "text": unicode(statement),
            "latex": latex(statement),
            "notes": [],
        }
    except SymtsaError as error:
        status = (
            "unreadable"
            if isinstance(error, InputError)
            else "does not exist"
            if isinstance(error, DoesNotExistError)
            else "undecided"
        )
        return {
            "question": question,
            "status": status,
            "text": f"{status}: {question}",
            "latex": None,
            "notes": str(error).splitlines(),
        }


def _attempt(setting: Setting, question: str) -> "Reply | SymtsaError":
    asked = question_of(setting.definite, question)
    try:
        result = answer(asked.setting, asked.bound)
        stated = {**result.lowest, **asked.lowest}
        lowest = {letter: least for letter, least in stated.items() if least is not None}
        formula = result.formula(lowest=lowest)
    except (DoesNotExistError, UndecidedError) as error:
        return error
    except InputError as error:
        raise error.within(question) from None
    return Reply(question, asked, result, formula, lowest)


def _has_two_sides(term: Node) -> bool:
    return isinstance(term, TermAt) and isinstance(term.source, TwoSided) and bool(term.source.behind)


def _outline(attempt: "Reply | SymtsaError") -> object:
    return type(attempt) if isinstance(attempt, SymtsaError) else attempt.layout()(attempt.formula)


@dataclass(frozen=True)
class Reply:
    question: str
    asked: Asked
    result: Result
    formula: Node
    lowest: Mapping[str, int]
    """The formula holds where each of these indices is at least this."""

    @property
    def _holds_at_all_lags(self) -> bool:
        """An autocovariance has one formula at all lags, which is given unless a range is stated."""
        terms = [node for node in walk(self.formula) if not isinstance(node, Array)]
        is_whole = all(isinstance(term, TermAt) and term.first is None for term in terms)
        return is_whole and not self.asked.lowest and any(map(_has_two_sides, terms))

    def layout(self) -> Layout:
        self.result.evaluator.lowest = (
            {} if isinstance(self.formula, TermAt) and self._holds_at_all_lags else self.lowest
        )
        return Layout(self.result.evaluator, {*index_letters(self.asked.bound), *real_letters(self.asked.bound)})

    def statement(self) -> Node | None:
        """A claim that `check` accepts. A question that has no notation but its word has None."""
        written, layout = self.asked.written, self.layout()
        if written is None:
            return None
        if isinstance(written, Property) and isinstance(self.formula, When):
            if self.formula.condition in (TRUE, FALSE):
                return replace(written, negated=self.formula.condition == FALSE)
            return Logic("iff", (written, layout(self.formula)))
        value = layout(self.formula)
        if isinstance(self.formula, Group) and not self.formula.items:
            return None
        statement = build.relation(written, "=" if layout.is_exact else "approx", value)
        if isinstance(value, Cases) and isinstance(self.formula, TermAt) and not self.formula.first:
            return statement
        lowest, natural, shown = self.result.evaluator.lowest, self.result.natural, set(walk(statement))
        letters = (name for name in self.result.indices if name in lowest and Name(name) in shown)
        ranges = [build.relation(Name(name), ">=", lowest[name]) for name in letters]
        joint = (bound for bound in (*natural.needed, *natural.usual) if len(bound.variables) > 1)
        ranges += [
            layout(When(compare(bound, ">=", 0))) for bound in joint if self.result.evaluator.least(bound) is None
        ]
        return build.where(statement, *ranges)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON."""
        layout, statement, evaluator = self.layout(), self.statement(), self.result.evaluator
        value = layout(self.formula)
        words = (
            str(self.formula.value).replace("None", "none")
            if isinstance(self.formula, Plain)
            else unicode(value) or "none"
        )
        number = scalar_in(self.formula)
        decimal = approximation(number, 6) if number is not None and layout.is_exact else None
        text = unicode(statement) if statement else f"{self.question}: {words}"
        notes = [f"of {evaluator.setting.subject}"] * bool(evaluator.setting.subject)
        if (provided := all_of(*layout.provided)) != TRUE:
            notes.append(f"provided {unicode(layout(When(provided)))}")
        is_property = isinstance(self.formula, When) or (isinstance(self.formula, Group) and not self.formula.bracket)
        notes += relied_on(evaluator.setting, None if is_property else evaluator.setting, evaluator.notes)
        notes += dict.fromkeys(filter(None, (each.doubt for each in queries_in(self.asked.bound))))
        return {
            "question": self.question,
            "status": "answered",
            "text": text + (f" ≈ {unicode(decimal)}" if decimal and not self.lowest else ""),
            "latex": latex(statement or value),
            "notes": notes,
        }

    def to_sympy(self, symbols: Mapping[str, Any]) -> Any:
        import sympy

        from symtsa.api.symbolic.arrays import array_safe
        from symtsa.api.symbolic.formulas import FormulaConverter

        def signs(least: int | None) -> dict[str, bool]:
            return {} if least is None or least < 0 else {"positive" if least else "nonnegative": True}

        lowest = {} if self._holds_at_all_lags else self.lowest
        integers = {name: sympy.Dummy(name, integer=True, **signs(lowest.get(name))) for name in self.result.indices}
        plain = {dummy: symbols.get(name, sympy.Symbol(name)) for name, dummy in integers.items()}

        def finished(value: Any) -> Any:
            if isinstance(value, list):
                return sympy.Tuple(*map(finished, value))
            if isinstance(value, int):
                return sympy.Integer(value)
            return array_safe(value.xreplace(plain)) if plain else value

        return finished(FormulaConverter(symbols, self.result.evaluator.system).binding(integers)(self.formula))
