"""Rational functions for the tests of roots, expansions and closed forms."""

from fractions import Fraction

import sympy
from hypothesis import strategies as st

from symtsa.algebra.numbers.polynomial import Polynomial, product
from symtsa.algebra.regions.region import Region
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.api.symbolic import condition_from_sympy, from_sympy

z = sympy.Symbol("z")


def polynomial(expression):
    return Polynomial.in_variable(from_sympy(expression), "z")


def function(above, below, start=0):
    return Sequence(polynomial(above), polynomial(below), start)


def region(condition=True):
    return Region(condition_from_sympy(condition))


OFF_CIRCLE = [
    1 - z / 2,
    1 + 0.999999 * z,
    1 - 3 * z,
    1 - z - z**2,
    1 - 1.5 * z + 0.75 * z**2,
    1 + z + 2 * z**2,
    1 - z / 2 - z**2 / 3,
    1 - z / 2 - z**5 / 4,
    1 - 2 * z + z**3 / 3 - z**5 / 4,
    1 - z - z**2 - z**3,
    1 + z + 7 * z**2 + z**3 + z**4,
    1 - z**4 / 3,
    1 + 2 * z**3,
    1 - 3 * z**4 + z**8,
]
ON_CIRCLE = [1 - z, 1 + z, 1 + z**2, 1 - z**12, 1 + z + z**2 + z**3 + z**4, 1 - z - z**2 - z**3 + z**4]


def products(factors):
    return st.lists(st.sampled_from([polynomial(f) for f in factors]), min_size=1, max_size=3).map(product)


def functions(factors):
    coefficients = st.integers(-6, 6).map(lambda n: Polynomial([Fraction(n, 2)])[0])
    numerators = st.dictionaries(st.sampled_from([0, 1, 2, 3, 5, 14]), coefficients, min_size=1, max_size=3)
    return st.builds(Sequence, numerators.map(Polynomial.sparse), products(factors), st.integers(-4, 4))


def recursion(sequence, index):
    """The term at `index` of a rational power series, by the recurrence, in fractions."""
    above, below = ([c.fraction for c in p] for p in (sequence.numerator, sequence.denominator))
    terms = []
    for n in range(index - sequence.start + 1):
        feedback = sum(c * terms[n - m] for m, c in enumerate(below) if 0 < m <= n)
        terms.append((above[n] if n < len(above) else 0) - feedback)
    return terms[-1] if terms else Fraction(0)
