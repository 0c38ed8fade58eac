"""The table of answers, as spreadsheets and course platforms save it."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from io import StringIO

from symtsa.coursework.grading.problems import column_key
from symtsa.errors import InputError
from symtsa.files import FilePath, read_text

_SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Submission:
    student: str
    line: int
    answers: tuple[str, ...]
    """In the order of the questions."""


def read_answers(path: FilePath, questions: list[str]) -> list[Submission]:
    """The rows under the header, which is the row that has the most of the known column names."""
    text, names = read_text(path), ["student", *questions]
    # One very long cell must be flagged like any other unreadable answer, and not end the run.
    limit = csv.field_size_limit(max(len(text), 1))
    try:
        separator, line, header = _header(path, text, names)
        records = [record for record in _records(path, text, separator, line) if any(map(str.strip, record[1]))]
    finally:
        csv.field_size_limit(limit)
    columns = [header.index(column_key(name)) for name in names]
    widths, rows = {len(cells) for _, cells in records}, []
    for line, cells in records:
        if len(cells) > len(header) and (len(widths) > 1 or any(map(str.strip, cells[len(header) :]))):
            raise InputError(
                f"{path}:{line}: this row has {len(cells)} cells and the header has {len(header)}; put double quotes "
                f"round an answer that holds {separator!r}"
            )
        own = [cells[column] if column < len(cells) else "" for column in columns]
        if list(map(column_key, own)) != list(map(column_key, names)):
            rows.append(Submission(own[0], line, tuple(map(str.strip, own[1:]))))
    if not rows:
        raise InputError(f"{path}: there are no students under the header")
    return rows


def _header(path: FilePath, text: str, names: list[str]) -> tuple[str, int, list[str]]:
    """The separator, the line on which the header ends, and the keys of its columns."""
    wanted = set(map(column_key, names))
    readers = ((mark, csv.reader(StringIO(text), delimiter=mark, skipinitialspace=True)) for mark in _SEPARATORS)
    candidates = ((mark, reader.line_num, list(map(column_key, cells))) for mark, reader in readers for cells in reader)
    separator, line, header = max(candidates, key=lambda row: len(wanted.intersection(row[2])), default=(",", 1, []))
    if not wanted.intersection(header):
        raise InputError(f"{path}: no row is a header with the columns {', '.join(names)}")
    if missing := [name for name in names if column_key(name) not in header]:
        raise InputError(f"{path}:{line}: the header has no column {', '.join(missing)}")
    if repeated := [name for name in names if header.count(column_key(name)) > 1]:
        raise InputError(f"{path}:{line}: the header has the column {repeated[0]} more than once")
    return separator, line, header


def _records(path: FilePath, text: str, separator: str, skipped: int) -> Iterator[tuple[int, list[str]]]:
    """Each row after the first `skipped` lines, with the line on which it starts."""
    reader = csv.reader(list(StringIO(text))[skipped:], delimiter=separator, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error:
        raise InputError(f"{path}:{line}: a double quote in this row does not close at the end of its cell") from None
