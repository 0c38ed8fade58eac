import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

from symtsa.algebra.numbers.balls import approximate
from symtsa.algebra.numbers.polynomial import UNIT, Polynomial
from symtsa.algebra.numbers.scalar import scalar
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.analysis.forcing import filtered, sequence_of
from symtsa.api.symbolic import from_sympy
from symtsa.errors import UndecidedError

t = sp.Symbol("t")
waves = [
    1,
    sp.cos(sp.pi * t / 2),
    sp.sin(sp.pi * t / 3 + 1),
    sp.cos(2 * sp.pi * t / 7),
    sp.sin(t) ** 2,
    sp.cos(sp.pi * t),
]
forcing = st.builds(
    sp.Mul, st.sampled_from([1, t, t**2 - 3]), st.sampled_from([1, 2**t, 3**-t, (-1) ** t]), st.sampled_from(waves)
)
operators = st.sampled_from([[1, -1], [1, -2, 1], [1, -2], [1, 0, 1], [1, -1, 1], [1, 0, 0, 0, 0, 0, 0, -1], [1, 1]])


def values(expression, times):
    return [complex(sp.S(expression).subs(t, time)) for time in times]


@given(forcing)
def test_the_sequence_has_the_values(term):
    found = [approximate(x) for x in sequence_of(from_sympy(term + 1), "t").terms(0, 12)]
    np.testing.assert_allclose(found, values(term + 1, range(12)), atol=1e-8)


@given(forcing, operators)
def test_the_particular_solution_solves_the_equation_also_at_resonance(term, operator):
    solution = filtered(Sequence(UNIT, Polynomial(operator)), from_sympy(term), "t")
    path = [approximate(solution, {"t": scalar(time)}) for time in range(12)]
    np.testing.assert_allclose(np.convolve(path, operator)[7:12], values(term, range(7, 12)), atol=1e-6)


@pytest.mark.parametrize("term", [1 / (t + 1), 2 ** (t**2), sp.log(t), sp.cos(t**2), t**t])
def test_other_terms_are_refused(term):
    with pytest.raises(UndecidedError):
        sequence_of(from_sympy(term), "t")
