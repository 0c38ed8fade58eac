import numpy
import pytest
import sympy
from hypothesis import given

from symtsa.algebra.numbers.balls import approximate
from symtsa.algebra.numbers.elementary import PI, I, sqrt, substitute
from symtsa.algebra.numbers.scalar import ONE, scalar, variable
from symtsa.algebra.regions.roots import Polar, Root, decay_rate, polar, polar_form, roots
from tests.algebra.denominators import OFF_CIRCLE, ON_CIRCLE, polynomial, products, region, z

a, b = sympy.symbols("a b")


def rebuilt(found, point=None):
    values = [approximate(root.value, point) for root in found for _ in range(root.multiplicity)]
    return numpy.poly([1 / value for value in values])


@given(products(OFF_CIRCLE + ON_CIRCLE))
def test_roots_rebuild_the_polynomial_and_rise_in_modulus(p):
    found = roots(p, region())
    assert rebuilt(found) == pytest.approx([approximate(c) for c in p], abs=1e-7)
    moduli = [abs(approximate(root.value)) for root in found]
    assert all(numpy.diff(moduli) > -1e-12)
    assert approximate(decay_rate(p, region())) == pytest.approx(1 / moduli[0])


@pytest.mark.parametrize("p", [1 - a * z - b * z**2, 1 - a * z**5, (1 - a * z) ** 2 * (1 - z - b * z**3)])
@pytest.mark.parametrize("point", [{"a": ONE / 2, "b": ONE / 3}, {"a": -ONE / 2, "b": -ONE}])
def test_symbolic_roots_hold_at_points(p, point):
    p = polynomial(p)
    found = roots(p, region())
    assert rebuilt(found, point) == pytest.approx([approximate(c, point) for c in p], abs=1e-9)
    rate = max(1 / abs(approximate(root.value, point)) for root in found)
    assert approximate(substitute(decay_rate(p, region()), point)) == pytest.approx(rate)


def test_a_complex_pair_has_an_exact_polar_form():
    p, root = polynomial(1 - 1.5 * z + 0.75 * z**2), 1 + I / sqrt(scalar(3))
    assert roots(p, region())[0] == Root(root, 1)
    assert polar_form(p, region()) == polar(root) == Polar(2 / sqrt(scalar(3)), PI / 6)
    assert polar_form(polynomial(1 - z - z**2), region()) is None


def test_a_discriminant_that_vanishes_on_the_region_gives_a_double_root():
    found = roots(polynomial(1 - a * z - b * z**2), region(sympy.Eq(a**2 + 4 * b, 0)))
    assert found == [Root(2 / variable("a"), 2)]


def test_binomials_need_no_named_roots():
    found = roots(polynomial(1 - z**365 / 2), region())
    assert len(found) == 365
    assert not any(g.name == "root" for root in found for g in root.value.generators)
