"""Checks on the options that recipes take."""

from operator import index
from typing import Any

from symtsa.derivation.subject import Subject
from symtsa.errors import InputError

_MOST_WRITTEN = 200


def counted(value: Any, option: str, least: int = 1, most: int = _MOST_WRITTEN) -> int:
    """An option that counts terms, lags or horizons."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or not least <= index(value) <= most:
        raise InputError(f"the option '{option}' must be a whole number from {least} to {most}, not {value!r}")
    return index(value)


def named_series(subject: Subject, series: str | None) -> str:
    """The series that the option names, or else the first."""
    known = subject.system.series
    if series is not None and series not in known:
        raise InputError(f"{series!r} is not a series of the model: choose from {', '.join(known)}")
    return series or subject.chosen or known[0]
