"""From a model and a topic to a derivation."""

import shlex
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from importlib import import_module
from inspect import signature
from typing import Any

from symtsa import limits
from symtsa.derivation.derivation import Derivation, Worksheet
from symtsa.derivation.steps import Working
from symtsa.derivation.subject import NotApplicableError, Subject
from symtsa.errors import DoesNotExistError, InputError, LimitError, SymtsaError, UndecidedError
from symtsa.families.model.conventions import Conventions
from symtsa.language.claims.questions import observing
from symtsa.language.models.reader import read_system
from symtsa.quantities.registry import as_word, topics, words
from symtsa.quantities.topic import Recipe, Topic


def methods(topic: Topic) -> list[str]:
    """The methods of a topic, over all families."""
    return list(dict.fromkeys(recipe.method for recipe in topic.recipes))


def options_of(recipe: Recipe) -> list[str]:
    return list(signature(_function(recipe)).parameters)[1:]


def topic_of(word: object, subject: Subject) -> Topic:
    """The topic of this name, or the one that works out the quantity of this name."""
    spelt = as_word(str(word))
    if spelt not in topics() and spelt in words() and (own := words()[spelt].topics):
        return next((topic for topic in own if topic.recipes_for(subject.setting.family)), own[0])
    return topics()[_chosen("topic", word, list(topics()))]


def derivation(subject: Subject, word: str, method: str | None = None, **options: Any) -> Derivation:
    """One topic, by its most natural method unless one is named."""
    topic = topic_of(word, subject)
    if found := topic.recipes_for(subject.setting.family):
        _require_options(options, found)
    return _derivation(subject, topic, method, options)


def worksheet(subject: Subject, wanted: Iterable[str] = (), method: str | None = None, **options: Any) -> Worksheet:
    """The `wanted` topics, each of which must apply, or else all that do. An option goes to the topics that take it."""
    family, chosen = subject.setting.family, [topic_of(word, subject) for word in wanted]
    if method is not None and not chosen:
        raise InputError("a method needs a topic: name one of " + ", ".join(topics()))
    usual = [topic for topic in topics().values() if any(r.on_worksheet for r in topic.recipes_for(family))]
    _require_options(options, [recipe for topic in chosen or usual for recipe in topic.recipes_for(family)])
    if chosen:
        return Worksheet(subject, tuple(_derivation(subject, topic, method, options) for topic in chosen))
    found, omitted = [], []
    for topic in usual:
        try:
            found.append(_derivation(subject, topic, None, options))
        except (DoesNotExistError, NotApplicableError, UndecidedError, LimitError) as error:
            omitted.append((topic.name, str(error).rstrip(".")))
    return Worksheet(subject, tuple(found), tuple(omitted))


def working_command(
    model: str, conventions: Conventions, book: str | None, names: tuple[str, ...], series: str
) -> str | None:
    """The command for the first of these topics that can be derived of `series`, if one can."""
    with suppress(SymtsaError):
        subject = Subject(read_system(model, conventions), conventions)
        is_usual = not series or subject.system.is_vector or series == observing(subject.setting).series
        options = {} if is_usual else {"series": series}
        for name in names:
            with suppress(SymtsaError), limits.budget(limits.WORK):
                derivation(subject, name, None, **options)
                flags = [*(("--series", series) if options else ()), *(("--book", book) if book else ())]
                return shlex.join(["symtsa", "derive", model, name, *flags])
    return None


def _function(recipe: Recipe) -> Callable[..., Working]:
    module, _, name = recipe.function.partition(":")
    function: Callable[..., Working] = getattr(import_module(f"symtsa.derivation.recipes.{module}"), name)
    return function


def _require_options(options: Mapping[str, Any], found: list[Recipe]) -> None:
    for name in options:
        _chosen("option", name, list(dict.fromkeys(option for recipe in found for option in options_of(recipe))))


def _chosen(what: str, given: object, known: list[str]) -> str:
    for spelling in (given, as_word(str(given))):
        if spelling in known:
            return str(spelling)
    near = get_close_matches(str(given).lower(), known, 1, 0.5)
    choices = f"choose from {', '.join(known)}" if known else "there are none"
    raise InputError(f"{given!r} is not a known {what}: {choices}." + (f" Did you mean '{near[0]}'?" if near else ""))


def _run(topic: Topic, recipe: Recipe, subject: Subject, options: Mapping[str, Any]) -> Derivation:
    taken = options_of(recipe)
    working = _function(recipe)(subject, **{name: value for name, value in options.items() if name in taken})
    return Derivation(
        topic.name, recipe.method, working.title, working.steps, working.conclusion, subject, working.outcome
    )


def _derivation(subject: Subject, topic: Topic, method: str | None, options: Mapping[str, Any]) -> Derivation:
    method = None if method is None else _chosen(f"method for {topic.name}", method, methods(topic))
    family = subject.setting.family
    if not (found := topic.recipes_for(family)):
        others = ", ".join(name for name, other in topics().items() if other.recipes_for(family))
        raise NotApplicableError(f"{topic.name} is not a topic for {family.description}: choose from {others}")
    reasons = []
    for recipe in (recipe for recipe in found if method in (None, recipe.method)):
        try:
            return _run(topic, recipe, subject, options)
        except NotApplicableError as error:
            reasons.append(str(error).rstrip("."))
    if method is None:
        raise NotApplicableError(reasons[-1])
    reason = reasons[-1] if reasons else f"it is not for {family.description}"
    working = next((r.method for r in found if r.method != method and _applies(topic, r, subject)), None)
    advice = f" Use the method '{working}'." if working else ""
    raise NotApplicableError(f"the method '{method}' does not apply: {reason}.{advice}")


def _applies(topic: Topic, recipe: Recipe, subject: Subject) -> bool:
    try:
        _run(topic, recipe, subject, {})
    except SymtsaError:
        return False
    return True
