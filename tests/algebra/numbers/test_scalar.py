import math
import pickle
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symtsa.algebra.numbers import balls
from symtsa.algebra.numbers import elementary as el
from symtsa.algebra.numbers.scalar import ONE, scalar, variable
from symtsa.errors import LimitError

a, b, n = variable("a"), variable("b"), variable("n")
fractions = st.fractions(-5, 5, max_denominator=12)


def test_fractions_are_in_lowest_terms():
    assert (a**2 - b**2) / (a - b) == a + b
    assert 1 / (1 - a) + 1 / (1 + a) == 2 / (1 - a**2)
    assert (a + b - b).variables == {"a"}
    assert hash(a + b - b) == hash(a)
    assert (a / a).is_rational


def test_radicals_obey_their_relations():
    two, three, five = (el.sqrt(scalar(v)) for v in (2, 3, 5))
    assert two * three == el.sqrt(scalar(6))
    assert 1 / (two + three) == three - two
    assert el.sqrt(6 + 2 * five) == 1 + five
    assert el.sqrt(scalar(-12)) == 2 * three * el.I
    assert el.sqrt(a**2 + 4 * b) ** 2 == a**2 + 4 * b
    assert el.sqrt(4 * a**2) == 2 * el.absolute(a)
    assert el.sqrt(1 + two) ** 4 == 3 + 2 * two


def test_the_usual_identities_are_formal():
    assert el.power(a, n + 1) == a * el.power(a, n)
    assert el.cos(2 * a) == 1 - 2 * el.sin(a) ** 2
    assert el.exp(el.I * a) + el.exp(-el.I * a) == 2 * el.cos(a)
    assert el.factorial(n + 1) == (n + 1) * el.factorial(n)
    assert el.cos(el.PI * 7 / 6) == -el.sqrt(scalar(3)) / 2
    assert el.cos(2 * el.arccos(a)) == 2 * a**2 - 1
    assert el.arctan(ONE) == el.PI / 4


@given(fractions, fractions)
def test_substitution_and_balls_agree_with_floats(x, y):
    value = el.cos(3 * a + b / 2) * el.sqrt(1 + a**2) + el.absolute(a - b) / (2 + el.sin(b))
    point = {"a": scalar(x), "b": scalar(y)}
    expected = math.cos(3 * x + y / 2) * math.sqrt(1 + x**2) + abs(x - y) / (2 + math.sin(y))
    assert balls.approximate(value, point) == pytest.approx(expected)
    assert balls.approximate(el.substitute(value, point)) == pytest.approx(expected)


def test_substitution_is_simultaneous():
    assert el.substitute(a / b**2, {"a": b, "b": a}) == b / a**2
    assert el.substitute(a * b, {"a": b, "b": scalar(2)}) == 2 * b


def test_named_roots_are_ordered_by_modulus():
    coefficients = [scalar(c) for c in (1, -1, 0, 3)]
    roots = [el.named_root(scalar(i), *coefficients) for i in range(3)]
    assert balls.approximate(roots[0]).imag > 0 > balls.approximate(roots[1]).imag
    assert balls.nonzero(roots[0] * roots[1] * roots[2] + Fraction(1, 3)) is False


def test_scalars_pickle():
    value = el.sqrt(a + 2) / (1 - b) + el.PI
    assert pickle.loads(pickle.dumps(value)) == value


@pytest.mark.parametrize("base, exponent", [(scalar(9), 9**9), (a + b + n + variable("d"), 5000), (a, 10**9)])
def test_huge_powers_are_refused(base, exponent):
    with pytest.raises(LimitError):
        base**exponent
