"""The file of problems."""

import tomllib
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from symtsa.coursework.grading.asking import ask_of
from symtsa.errors import InputError, SymtsaError
from symtsa.families.model.conventions import Conventions, conventions_of
from symtsa.files import FilePath, read_text

_KEYS = ("model", "ask", "points", "digits")
_RESERVED = ("student", "total", "review")
_QUOTES = "write LaTeX between single quotes, where a backslash stays as it is"


@dataclass(frozen=True)
class Problem:
    name: str
    model: str
    ask: str
    conventions: Conventions
    points: Decimal = Decimal(1)
    digits: int | None = None
    """The fewest significant digits that a rounded answer needs."""


def column_key(name: str) -> str:
    """What two spellings of a column's name have in common."""
    return " ".join(name.split()).casefold()


def read_problems(path: FilePath) -> list[Problem]:
    """Each table is a question. `book`, or a table `conventions`, holds for all of them."""
    try:
        table = tomllib.loads(read_text(path), parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}" + (f"; {_QUOTES}" if "\\" in str(error) else "")) from None
    place = f"{path}"
    try:
        if "book" in table and "conventions" in table:
            raise InputError("give a book or conventions, and not both")
        conventions, problems = conventions_of(table.pop("book", None) or table.pop("conventions", None)), []
        taken = set(_RESERVED)
        for name, fields in table.items():
            place = f"{path}: [{name}]"
            if columns := taken & {column_key(name), column_key(f"{name}_feedback")}:
                raise InputError(f"the column '{columns.pop()}' is already in use; give the question another name")
            taken |= {column_key(name), column_key(f"{name}_feedback")}
            problems.append(_problem(name, fields, conventions))
    except SymtsaError as error:
        raise InputError(f"{place}: {error}") from None
    if not problems:
        raise InputError(f"{path}: there are no questions; each is a table such as [q1], with `model` and `ask`")
    return problems


def _problem(name: str, fields: Any, conventions: Conventions) -> Problem:
    if not isinstance(fields, dict):
        raise InputError("a question is a table with `model` and `ask`; only `book` and `conventions` stand outside")
    for key in fields:
        if key not in _KEYS:
            raise InputError(f"`{key}` is not a key of a question, which has {', '.join(_KEYS)}")
    for key in ("model", "ask"):
        if not isinstance(fields.get(key), str):
            raise InputError(f"`{key}` must be given, as text")
        if set(fields[key].replace("\r\n", "\n")) & set("\b\f\r") or "\theta" in fields[key]:
            raise InputError(f"`{key}` has lost a backslash: {_QUOTES}")
    points, digits = fields.get("points", 1), fields.get("digits")
    if type(points) not in (int, Decimal) or not Decimal(points).is_finite() or points < 0:
        raise InputError("`points` must be a number that is not negative")
    if digits is not None and (type(digits) is not int or digits < 1):
        raise InputError("`digits` must be a whole number from 1 up")
    ask_of(fields["model"], fields["ask"], conventions)
    return Problem(name, fields["model"], fields["ask"], conventions, Decimal(points), digits)
