"""The SymPy edge. Importing SymPy is slow, so nothing else in the algebra imports this module or its siblings."""

from symtsa.api.symbolic.closed_forms import closed_form_to_sympy
from symtsa.api.symbolic.reading import assumed, condition_from_sympy, from_sympy, symbols_of
from symtsa.api.symbolic.scalars import Symbols, condition_to_sympy, to_sympy

__all__ = [
    "Symbols",
    "assumed",
    "closed_form_to_sympy",
    "condition_from_sympy",
    "condition_to_sympy",
    "from_sympy",
    "symbols_of",
    "to_sympy",
]
