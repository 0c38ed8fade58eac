"""Marking every claim in a document against the model in whose scope it stands."""

from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path

from symtsa.coursework.auditing.findings import Annotation, Audit
from symtsa.coursework.auditing.passages import Boundary, Sentence, passages
from symtsa.coursework.auditing.premises import Premises, assembled
from symtsa.coursework.auditing.reading import read_sentence
from symtsa.coursework.auditing.scope import Outline, Reach
from symtsa.coursework.auditing.sources import dialect_of, lines_of
from symtsa.errors import InputError
from symtsa.families.model.conventions import Conventions
from symtsa.files import FilePath

__all__ = ["Annotation", "Audit", "audited"]


def audited(path: FilePath, model: str | None, chosen: Conventions) -> Audit:
    """`model` holds wherever the document states none of its own."""
    if not isinstance(path, str | PathLike):
        raise InputError(f"the path of a file is needed, not {type(path).__name__}")
    file = Path(path)
    scope = Reach() if model is None else Reach(Premises((model,)), "supplied", lasting=True)
    lines = lines_of(file)
    unread = [Annotation(x.place.file, x.place.line, "skipped", None, x.text, x.trouble) for x in lines if x.trouble]
    found = _findings(list(passages(lines, dialect_of(file))), scope, chosen)
    return Audit(str(file), (*unread, *found), chosen)


def _findings(stream: list[Sentence | Boundary], scope: Reach, conventions: Conventions) -> Iterator[Annotation]:
    outline, offered = Outline(), False
    is_sole = sum(isinstance(item, Boundary) and item.kind == "directive" for item in stream) == 1
    waiting: Reach | None = None
    """The scope of a comment that no formula has followed yet. It belongs to the problem that opens next."""
    for item in stream:
        if isinstance(item, Sentence):
            scope, found = read_sentence(item, scope, conventions, offered)
            waiting = None if found else waiting
            yield from found
            continue
        offered = item.kind == "choice"
        if item.kind == "directive":
            premises = Premises((item.label,))
            scope = waiting = Reach(premises, "supplied", is_sole, definitions=scope.definitions)
            if trouble := assembled(premises, conventions).trouble:
                message = f"the model in this comment cannot be read: {trouble}"
                yield Annotation(item.place.file, item.place.line, "undecided", None, item.label, message)
        elif item.kind in ("paragraph", "choice"):
            scope = replace(scope, passing=())
        else:
            scope = outline.crossed(item, scope)
            if waiting and item.kind != "solution":
                scope, waiting = replace(waiting, definitions=()), None
