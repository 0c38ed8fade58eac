from fractions import Fraction

from flint import fmpz
from hypothesis import given
from hypothesis import strategies as st

from symtsa.algebra.numbers.elementary import sqrt
from symtsa.algebra.numbers.polynomial import UNIT, Polynomial
from symtsa.algebra.numbers.scalar import scalar, variable
from symtsa.algebra.sequences.sequence import Sequence

coefficients = st.lists(st.fractions(-2, 2, max_denominator=4), max_size=3)
sequences = st.builds(
    lambda above, below, start: Sequence(Polynomial([1, *above]), Polynomial([1, *below]), start),
    coefficients,
    coefficients,
    st.integers(-2, 3),
)


@given(coefficients, coefficients)
def test_terms_follow_the_recursion(above, below):
    terms = []
    for n in range(200):
        forcing = above[n] if n < len(above) else Fraction(0)
        terms.append(forcing - sum(c * terms[n - 1 - m] for m, c in enumerate(below) if m < n))
    sequence = Sequence(Polynomial(above), Polynomial([1, *below]))
    assert sequence[199] == terms[199]
    assert sequence.terms(0, 20) == terms[:20]


@given(sequences, sequences)
def test_operations_act_on_the_terms(s, t):
    total, both, square, sums = s + t, s.termwise(t), s.termwise(s), s.partial_sums()
    section, tail = s.section(3, 1), s.tail(4)
    for n in range(25):
        assert total[n] == s[n] + t[n]
        assert both[n] == s[n] * t[n]
        assert square[n] == s[n] ** 2
        assert section[n] == s[3 * n + 1]
        assert sums[n] == sum(s.terms(s.start, n + 1))
        assert tail[n] == (s[n] if n >= 4 else 0)


@given(sequences)
def test_a_sequence_is_found_again_from_its_terms(s):
    assert Sequence.fitted(s.terms(s.start, s.start + 8), s.start) == s
    assert Sequence.fitted((s * variable("a")).terms(s.start, s.start + 30), s.start) == s * variable("a")
    assert s.mirrored()(7) == s(Fraction(1, 7))


def test_a_far_term_is_exact():
    assert Sequence(UNIT, Polynomial([1, -1, -1]), 1)[100_000] == scalar(fmpz.fib_ui(100_000))


def test_factors_see_parameters_and_radicals():
    linear, surd = Polynomial([1, -variable("phi")]), Polynomial([1, sqrt(scalar(2))])
    assert set((linear**2 * Polynomial([1, -1])).factors()) == {(linear, 2), (Polynomial([1, -1]), 1)}
    assert (surd**2).factors() == [(surd, 2)]
    assert Sequence(surd, Polynomial([1, 0, -2])).reduced().denominator.degree == 1
    assert (linear.inverse_modulo(surd**2) * linear) % surd**2 == UNIT
