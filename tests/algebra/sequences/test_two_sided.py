import numpy
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symtsa.algebra.numbers.balls import approximate
from symtsa.algebra.numbers.scalar import total, variable
from symtsa.algebra.sequences.two_sided import TwoSided, expand, flip
from symtsa.errors import DoesNotExistError, UndecidedError
from tests.algebra.denominators import OFF_CIRCLE, ON_CIRCLE, function, functions, products, region, z

CIRCLE = numpy.exp(2j * numpy.pi * numpy.arange(2048) / 2048)
WELL_OFF = [f for f in OFF_CIRCLE if f != 1 + 0.999999 * z]
phi = sympy.Symbol("phi")


def on_circle(p):
    return numpy.polyval([approximate(c) for c in p][::-1], CIRCLE)


@given(functions(WELL_OFF))
def test_the_expansion_matches_quadrature_on_the_circle(f):
    values = on_circle(f.numerator) / on_circle(f.denominator) * CIRCLE**f.start
    two = expand(f, region())
    for k in (-9, -2, -1, 0, 1, 3, 16):
        assert approximate(two[k]) == pytest.approx(numpy.mean(values * CIRCLE**-k), abs=1e-7)


@given(functions(OFF_CIRCLE))
def test_the_recurrence_holds_formally_across_zero(f):
    two = expand(f, region())
    for k in range(-6, 8):
        assert total(c * two[k - n] for n, c in f.denominator.terms) == f.numerator[k - f.start]


@given(functions(WELL_OFF), st.integers(-7, 7))
def test_shifting_mirroring_and_adding(f, count):
    two = TwoSided.one_sided(f) + TwoSided.symmetric(f) * 2
    for k in range(-9, 9):
        assert two[k] == f[k] + 2 * f[abs(k)] == two.shifted(count)[k + count] == two.mirrored()[-k]


@given(products(WELL_OFF + ON_CIRCLE))
def test_flipping_keeps_the_modulus_and_empties_the_circle(p):
    q, c = flip(p * 3, region())
    assert q[0] == 1
    assert abs(3 * on_circle(p)) ** 2 == pytest.approx(approximate(c).real * abs(on_circle(q)) ** 2, abs=1e-6)
    assert min(abs(numpy.roots([approximate(x) for x in q][::-1]))) > 0.999


def test_autocovariances_over_named_roots_are_formally_symmetric():
    f = function(1, 1 - 2 * z + z**3 / 3 - z**5 / 4)
    assert expand(f * f.mirrored(), region()).is_symmetric


def test_the_region_chooses_the_direction():
    f = function(1, 1 - phi * z)
    assert expand(f, region(abs(phi) < 1)).terms(-1, 2) == [0, 1, variable("phi")]
    assert expand(f, region(abs(phi) > 1)).terms(-1, 2) == [-1 / variable("phi"), 0, 0]
    with pytest.raises(UndecidedError):
        expand(f, region())


def test_a_pole_on_the_circle_is_refused_unless_it_cancels():
    assert expand(function(1 - z**2, 1 - z), region()).terms(0, 3) == [1, 1, 0]
    with pytest.raises(DoesNotExistError):
        expand(function(1, 1 - z), region())
