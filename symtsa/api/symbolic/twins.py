"""Twins of SymPy's classes. A twin equals its plain class and prints like it, but evaluates or lambdifies better."""

from collections.abc import Callable
from typing import Any

import sympy

STORED: dict[str, Callable[..., Any]] = {}
"""What makes each of our SymPy objects from its arguments, by its name in pickles. A name is never changed."""


def _sympy_part(name: str, *arguments: Any) -> Any:
    return STORED[name](*arguments)


_sympy_part.__module__ = "symtsa"


def stored(name: str) -> Callable[[Any], Any]:
    """A class decorator. Its objects pickle under `name`, and not under the path of the class."""

    def register(kind: Any) -> Any:
        STORED[name] = getattr(kind, "rebuilt", kind)
        kind.__reduce_ex__ = lambda self, _: (_sympy_part, (name, *getattr(self, "parts", self.args)))
        return kind

    return register


class Twin(type):
    """The metaclass of twins. Each names its `plain` class, or None if it equals none."""

    plain: Any

    def __init__(cls, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if cls.plain:
            # SymPy hashes, orders and prints expressions by this name.
            cls.__name__ = cls.plain.__name__

    def __ne__(cls, other: object) -> bool:
        """Two expressions are equal only if `!=` finds no difference between their types."""
        return cls is not other and (cls.plain is None or cls.plain is not other)


class FunctionTwin(Twin, sympy.FunctionClass):  # type: ignore[misc]
    pass


def plain_type(expression: Any) -> Any:
    """The class of an expression, with SymPy's own in place of a twin."""
    kind = type(expression)
    return (isinstance(kind, Twin) and kind.plain) or kind
