"""Writes a tree as LaTeX that needs only amsmath and amssymb, and that reads back with the same meaning."""

from symtsa.notation.tree import Node
from symtsa.notation.write.brackets import bracketed
from symtsa.notation.write.breaking import rows
from symtsa.notation.write.typeset import write

PAGE_WIDTH = 435.0
"""In points: A4 with 25 mm margins is 455 wide, less room for a box and a closing full stop."""


def latex(node: Node) -> str:
    """`node` as one line of LaTeX, for math mode."""
    return write(bracketed(node, stacked=True))


def latex_lines(node: Node, width: float = PAGE_WIDTH) -> list[str]:
    """The rows of `node` for `aligned` or `align*`, each with its `&`, to fit `width` points at 11pt."""
    return rows(bracketed(node, stacked=True), width)
