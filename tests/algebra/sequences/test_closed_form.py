import subprocess
import sys

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symtsa.algebra.numbers.balls import approximate, ball
from symtsa.algebra.numbers.elementary import substitute
from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.numbers.scalar import ONE, scalar, variable
from symtsa.algebra.regions.conditions import TRUE
from symtsa.algebra.sequences.closed_form import Geometric, RootSum, closed_form
from symtsa.algebra.sequences.two_sided import expand
from symtsa.api.symbolic import condition_to_sympy
from symtsa.errors import UndecidedError
from tests.algebra.denominators import OFF_CIRCLE, ON_CIRCLE, function, functions, recursion, region, z

phi, theta, Phi = sympy.symbols("phi theta Phi")


def agree(first, second, point=None):
    difference = ball(first, point) - ball(second, point)
    return difference.contains(0) and difference.rad() < 1e-15


@given(functions(OFF_CIRCLE + ON_CIRCLE), st.sampled_from([None, -2, 0, 3]), st.booleans())
def test_closed_forms_match_the_recursion(f, first, seasonal):
    form = closed_form(f, region(), first, seasonal)
    for k in (-5, -2, -1, 0, 1, 2, 3, 7, 13, 18, 25):
        assert (first is not None and k < first) or agree(form[k], scalar(recursion(f, k)))


@given(functions(OFF_CIRCLE), st.sampled_from([None, -2, 1]), st.integers(-2, 2))
def test_two_sided_closed_forms_match_their_terms_and_only_decay(f, first, count):
    two = expand(f, region()).mirrored().shifted(count) * 2
    form = closed_form(two, region(), first)
    for k in (-20, -5, -2, -1, 0, 1, 2, 6, 19):
        assert (first is not None and k < first) or agree(form[k], two[k])
    for mode in form.pieces[-1].term.modes if form.pieces and form.pieces[-1].last is None else ():
        assert not isinstance(mode, RootSum) or all(abs(approximate(base)) < 1 for base in mode.bases)


@pytest.mark.parametrize(
    "below",
    [
        1 - phi * z - Phi * z**2,
        (1 - phi * z - Phi * z**2) ** 2,
        (1 - phi * z) ** 3 * (1 - z),
        1 - 2 * Phi * sympy.cos(phi) * z + Phi**2 * z**2,
        1 - phi * z - Phi * z**3,
        (1 - phi * z) * (1 - Phi * z**4),
        (1 - phi * z) * (1 - phi**3 * z**3),
        1 - phi * z**3 - Phi * z**6,
        (1 - sympy.sqrt(2) * z) * (1 - z - z**2),
    ],
)
@pytest.mark.parametrize("point", [{"phi": ONE / 2, "Phi": ONE / 5}, {"phi": -ONE / 3, "Phi": -ONE * 2}])
def test_symbolic_closed_forms_hold_at_points(below, point):
    f = function(1 + z / 3 + 2 * z**4, below)
    form = closed_form(f, region())
    assert all(agree(form[k], f[k], point) for k in range(-1, 10))


def test_the_tail_is_one_scalar_in_the_index():
    f = function(1 + z, (1 - z / 2) ** 2 * (1 - z + z**2 / 2) * (1 - z / 2 - z**3 / 4))
    tail = closed_form(f, region()).tail(variable("h"))
    assert agree(tail, f[9], {"h": scalar(9)})
    assert agree(substitute(tail, {"h": scalar(4)}), f[4])
    with pytest.raises(UndecidedError):
        closed_form(function(1, 1 - z**4 / 2), region()).tail(variable("h"))


def test_the_formula_does_not_divide_by_the_parameter():
    form = closed_form(function(1 - theta * z, 1 - phi * z), region())
    weight = Polynomial([variable("phi") - variable("theta")])
    assert form.pieces[-1].term.modes == (Geometric(weight, variable("phi"), 1),)
    assert form.provided == TRUE


@pytest.mark.parametrize(
    ("below", "known", "provided"),
    [
        ((1 - phi * z) * (1 - z), True, sympy.Ne(phi, 1)),
        ((1 - phi * z) * (1 - z), abs(phi) < 1, True),
        (1 - phi * z - Phi * z**2, True, sympy.Ne(phi**2 + 4 * Phi, 0)),
        (1 - phi * z - Phi * z**2, phi**2 + 4 * Phi < 0, True),
        (1 - z - phi * z**3, True, sympy.Ne(phi, 0) & sympy.Ne(phi, sympy.Rational(-4, 27))),
    ],
)
def test_special_values_are_excluded_unless_the_region_does_so(below, known, provided):
    assert condition_to_sympy(closed_form(function(1, below), region(known)).provided, {}) == provided


@pytest.mark.parametrize(
    "below", [(1 - z / 2) * (1 - z**365 / 3), (1 - z) * (1 - z**365), sum(z**n for n in range(52))]
)
def test_long_seasons_go_by_residue_class(below):
    f = function(1 - z / 4, below)
    form = closed_form(f, region())
    assert form.pieces[-1].term.period in (52, 365)
    assert all(form[k] == f[k] for k in (0, 1, 52, 364, 365, 366, 800))


def test_closed_forms_and_their_layout_do_not_import_sympy():
    code = "import sys, symtsa.notation.write.layout; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
