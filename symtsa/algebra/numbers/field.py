"""Generators, and the polynomial rings over Q that they span."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Any

from flint import fmpq_mpoly_ctx

_LONGEST_KEY = 120


class Generator:
    """A variable (no `arguments`), or a function value such as sqrt(2), pi or cos(w) that rides as one.

    A generator with a `square` is algebraic of degree two over the others, and arithmetic reduces by that relation.
    No other relation is known, so a scalar that is not formally zero may still be zero in value.
    The arguments and the square are scalars, which are themselves built from generators.
    """

    def __init__(self, name: str, arguments: tuple[Any, ...] | None = None, square: Any = None):
        self.name = name
        self.arguments = arguments
        self.square = square
        plain = name.encode("unicode_escape").decode()
        self.key = plain if arguments is None else f"~{plain}({','.join(map(str, arguments))})"
        if len(self.key) > _LONGEST_KEY:
            self.key = f"{self.key[:_LONGEST_KEY]}{sha256(self.key.encode()).hexdigest()}"
        self.depth: int = 0 if square is None else 1 + max((g.depth for g in square.generators), default=0)
        self.variables: frozenset[str] = (
            frozenset([name]) if arguments is None else frozenset().union(*(a.variables for a in arguments))
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Generator) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return self.key

    def __reduce__(self) -> tuple[Any, ...]:
        return Generator, (self.name, self.arguments, self.square)


class Field:
    """Q extended by some generators. Deeper radicals come first, so that g² leads the relation of g in lex order."""

    def __init__(self, generators: frozenset[Generator]) -> None:
        self.generators = tuple(sorted(generators, key=lambda g: (-g.depth, g.key)))
        self.ring = fmpq_mpoly_ctx.get(tuple(g.key for g in self.generators), "lex")
        self.one = self.ring.constant(1)
        self.has_roots = any(g.name == "root" and g.arguments for g in self.generators)

    @cached_property
    def relations(self) -> tuple[tuple[int, Any], ...]:
        """The index of each quadratic generator g, with the polynomial g² - square."""
        return tuple(
            (index, self.ring.gen(index) ** 2 - g.square.polynomials(self)[0])
            for index, g in enumerate(self.generators)
            if g.square is not None
        )

    def reduce(self, polynomial: Any) -> Any:
        """`polynomial` with every quadratic generator to at most the first power."""
        for index, relation in self.relations:
            if polynomial.degrees()[index] > 1:
                polynomial %= relation
        return polynomial


@lru_cache(maxsize=4096)
def _field(generators: frozenset[Generator]) -> Field:
    return Field(generators)


def field_of(generators: Iterable[Generator]) -> Field:
    """The field of `generators` and of whatever their relations mention."""
    found, pending = set(), list(generators)
    while pending:
        generator = pending.pop()
        found.add(generator)
        if generator.square is not None:
            pending.extend(generator.square.generators)
    return _field(frozenset(found))


@lru_cache(maxsize=4096)
def join(first: Field, second: Field) -> Field:
    """The smallest field that holds both."""
    return _field(frozenset(first.generators + second.generators))
