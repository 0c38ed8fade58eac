"""From a model and a topic to a derivation."""

from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from importlib import import_module
from inspect import signature
from typing import Any, overload

from symtsa.derivation.catalogue import ROWS, TOPICS, Row
from symtsa.derivation.derivation import Derivation, Worksheet
from symtsa.derivation.steps import Working
from symtsa.derivation.subject import NotApplicableError, Subject
from symtsa.errors import DoesNotExistError, InputError, LimitError, SymtsaError, UndecidedError
from symtsa.families.model.conventions import Conventions, conventions_of
from symtsa.families.model.system import System

ConventionsLike = Mapping[str, str] | str | Conventions | None

_KINDS = {
    "scalar": "a scalar model with constant coefficients",
    "sum": "a sum of processes",
    "general": "a model of symbolic order",
    "started": "a process that starts at a given time",
    "recurrence": "a recurrence without noise",
    "vector": "a vector model",
    "varying": "a time-varying model",
}

_SYNONYMS = {
    **dict.fromkeys(("variance", "covariance", "autocovariance", "gamma", "yule-walker"), "acvf"),
    **dict.fromkeys(("correlation", "autocorrelation", "rho"), "acf"),
    **dict.fromkeys(("causal", "causality", "stationary", "stationarity", "invertible", "invertibility"), "classify"),
    **dict.fromkeys(("stable", "stability"), "classify"),
    **dict.fromkeys(("predict", "prediction"), "forecast"),
    "partial-autocorrelation": "pacf",
    "spectral-density": "spectrum",
    "eigenvalues": "roots",
    "irf": "impulse-response",
    "fevd": "decomposition",
}
"""The topic that answers what people also ask for by these words."""


def topics() -> list[str]:
    """Every topic, in the order of a worksheet."""
    return list(dict.fromkeys([*TOPICS, *(row.topic for row in ROWS)]))


def methods(topic: str) -> list[str]:
    """The methods of a topic, over all kinds of model."""
    return list(dict.fromkeys(row.method for row in ROWS if row.topic == topic))


@overload
def derive(
    model: Any, topic: None = None, method: None = None, *, conventions: ConventionsLike = None, **options: Any
) -> Worksheet: ...
@overload
def derive(
    model: Any, topic: str, method: str | None = None, *, conventions: ConventionsLike = None, **options: Any
) -> Derivation: ...
def derive(
    model: Any,
    topic: str | None = None,
    method: str | None = None,
    *,
    conventions: ConventionsLike = None,
    **options: Any,
) -> Derivation | Worksheet:
    """Derive one topic for a model or its text, by its most natural method unless one is named.

    With no topic, the result is the worksheet of every topic that applies.
    """
    if topic is None:
        return worksheet(model, (), method, conventions=conventions, **options)
    return _derivation(subject_of(model, conventions), _chosen("topic", topic, topics()), method, options, True)


def worksheet(
    model: Any,
    wanted: Iterable[str] = (),
    method: str | None = None,
    *,
    conventions: ConventionsLike = None,
    **options: Any,
) -> Worksheet:
    """The `wanted` topics, each of which must apply, or else all that do. An option goes to the topics that take it."""
    chosen = [_chosen("topic", topic, topics()) for topic in wanted]
    subject = subject_of(model, conventions)
    if method is not None and not chosen:
        raise InputError("a method needs a topic: name one of " + ", ".join(topics()))
    rows = [row for row in _rows(subject) if (row.topic in chosen if chosen else row.on_worksheet)]
    _require_options(options, rows)
    if chosen:
        return Worksheet(subject, tuple(_derivation(subject, topic, method, options, False) for topic in chosen))
    found, omitted = [], []
    for topic in (topic for topic in topics() if any(row.topic == topic for row in rows)):
        try:
            found.append(_derivation(subject, topic, None, options, False))
        except (DoesNotExistError, NotApplicableError, UndecidedError, LimitError) as error:
            omitted.append((topic, str(error).rstrip(".")))
    return Worksheet(subject, tuple(found), tuple(omitted))


def subject_of(model: Any, conventions: ConventionsLike = None) -> Subject:
    """A model, its text or its system, as recipes see it."""
    if isinstance(model, str):
        from symtsa.language.models.reader import read_system

        return Subject(read_system(model, conventions_of(conventions)), conventions_of(conventions))
    if isinstance(model, System):
        return Subject(model, conventions_of(conventions))
    if not isinstance(getattr(model, "system", None), System):
        raise InputError(f"expected a model or its text, not {type(model).__name__}")
    own = getattr(model, "conventions", None)
    return Subject(model.system, conventions_of(own if conventions is None else conventions), model)


def _rows(subject: Subject) -> list[Row]:
    return [row for row in ROWS if subject.kind in row.kinds.split()]


def _recipe(row: Row) -> Callable[..., Working]:
    module, _, name = row.recipe.partition(":")
    recipe: Callable[..., Working] = getattr(import_module(f"symtsa.derivation.recipes.{module}"), name)
    return recipe


def _options(row: Row) -> list[str]:
    return list(signature(_recipe(row)).parameters)[1:]


def _require_options(options: Mapping[str, Any], rows: list[Row]) -> None:
    for name in options:
        _chosen("option", name, list(dict.fromkeys(option for row in rows for option in _options(row))))


def _chosen(what: str, given: object, known: list[str]) -> str:
    for spelling in (given, str(given).strip().lower().replace("_", "-").replace(" ", "-").replace("–", "-")):
        if spelling in known:
            return str(spelling)
    if _SYNONYMS.get(str(spelling)) in known:
        return _SYNONYMS[str(spelling)]
    near = get_close_matches(str(given).lower(), known, 1, 0.5)
    choices = f"choose from {', '.join(known)}" if known else "there are none"
    raise InputError(f"{given!r} is not a known {what}: {choices}." + (f" Did you mean '{near[0]}'?" if near else ""))


def _run(row: Row, subject: Subject, options: Mapping[str, Any]) -> Derivation:
    working = _recipe(row)(subject, **{name: value for name, value in options.items() if name in _options(row)})
    return Derivation(row.topic, row.method, working.title, working.steps, working.conclusion, subject, working.outcome)


def _derivation(
    subject: Subject, topic: str, method: str | None, options: Mapping[str, Any], strict: bool
) -> Derivation:
    method = None if method is None else _chosen(f"method for {topic}", method, methods(topic))
    rows = [row for row in _rows(subject) if row.topic == topic]
    if not rows:
        others = ", ".join(dict.fromkeys(row.topic for row in _rows(subject)))
        raise NotApplicableError(f"{topic} is not a topic for {_KINDS[subject.kind]}: choose from {others}")
    if strict:
        _require_options(options, rows)
    reasons = []
    for row in (row for row in rows if method in (None, row.method)):
        try:
            return _run(row, subject, options)
        except NotApplicableError as error:
            reasons.append(str(error).rstrip("."))
    if method is None:
        raise NotApplicableError(reasons[-1])
    reason = reasons[-1] if reasons else f"it is not for {_KINDS[subject.kind]}"
    working = next((row.method for row in rows if row.method != method and _applies(row, subject)), None)
    advice = f" Use the method '{working}'." if working else ""
    raise NotApplicableError(f"the method '{method}' does not apply: {reason}.{advice}")


def _applies(row: Row, subject: Subject) -> bool:
    try:
        _run(row, subject, {})
    except SymtsaError:
        return False
    return True
