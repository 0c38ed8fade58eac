import pickle
from decimal import Decimal
from fractions import Fraction

import numpy
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symtsa.algebra.numbers.balls import approximate
from symtsa.algebra.numbers.elementary import substitute
from symtsa.algebra.numbers.scalar import common_field, scalar, total, variable
from symtsa.algebra.regions.conditions import TRUE, compare
from symtsa.algebra.regions.roots import roots
from symtsa.algebra.sequences.closed_form import closed_form
from symtsa.algebra.sequences.two_sided import expand
from symtsa.api.symbolic import (
    assumed,
    closed_form_to_sympy,
    condition_from_sympy,
    condition_to_sympy,
    from_sympy,
    symbols_of,
    to_sympy,
)
from symtsa.api.symbolic.assembly import (
    polynomial_expression,
    product_expression,
    series_expression,
    sum_expression,
    times,
)
from symtsa.api.symbolic.roots import Modulus, NamedRoot, Re
from symtsa.errors import InputError
from tests.algebra.denominators import OFF_CIRCLE, ON_CIRCLE, function, functions, polynomial, region, z

phi, theta, sigma, phi_1, phi_2 = sympy.symbols("phi theta sigma_e phi_1 phi_2")
k, natural = sympy.Symbol("k", integer=True), sympy.Symbol("k", integer=True, nonnegative=True)
LAGS = numpy.array([-70, -13, -2, -1, 0, 1, 2, 5, 12, 17, 70])

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


ROOT = NamedRoot(sympy.Symbol("x") ** 3 + sympy.Symbol("x") + 1, 1)
BASES = [sympy.Symbol("a", positive=True), sympy.Symbol("b"), sympy.Symbol("c", real=True)]
BASES += [ROOT, Re(ROOT), Re(1 + ROOT**2), Modulus(ROOT), sympy.sqrt(1 + phi), sympy.sqrt(phi**2 + theta), abs(k)]
BASES += [sympy.floor(k / 12)]


@given(
    st.dictionaries(
        st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(0, 1)),
        st.fractions(-4, 4, max_denominator=3),
        max_size=12,
    ),
    st.lists(st.sampled_from(BASES), min_size=3, max_size=3, unique=True),
)
def test_the_tree_built_by_hand_is_the_one_that_sympy_builds(terms, bases):
    a, b, c = letters = list(map(variable, "abc"))
    value = total(a**i * b**j * c**n * x for (i, j, n), x in terms.items()) + a**5 * b * c
    built = polynomial_expression(value.polynomials(common_field(letters))[0], bases)
    products = (sympy.Mul(x, *(s**n for s, n in zip(bases, powers, strict=True))) for powers, x in terms.items())
    public = sympy.Add(*products, bases[0] ** 5 * bases[1] * bases[2])
    assert built == public
    assert hash(built) == hash(public)


def test_the_series_built_by_hand_is_the_one_that_sympy_builds():
    built, public = series_expression(2**-k, k, 0, sympy.oo), sympy.Sum(2**-k, (k, 0, sympy.oo))
    assert (built, hash(built), built.doit()) == (public, hash(public), 2)


@given(st.fractions(-2, 2, max_denominator=2).filter(bool), st.tuples(*[st.integers(-2, 2)] * 5))
def test_the_product_built_by_hand_is_the_one_that_sympy_builds(constant, exponents):
    bases = [theta, 1 - phi**2, sigma, phi + theta, 1 + 2 * phi * theta + theta**2]
    factors = [(base, n) for base, n in zip(bases, exponents, strict=True) if n]
    built, public = product_expression(sympy.S(constant), factors), sympy.Mul(constant, *(b**n for b, n in factors))
    assert (built, hash(built)) == (public, hash(public))


_ROOT = NamedRoot(phi**3 - phi - 1, 0)
_FACTORS = [
    sympy.S(0),
    sympy.S(-2) / 3,
    k,
    2**k,
    3**k,
    _ROOT,
    5 / _ROOT**2,
    (1 / _ROOT) ** k,
    1 + _ROOT,
    sympy.cos(k),
    sympy.I,
]


@given(st.lists(st.sampled_from(_FACTORS), max_size=3))
def test_any_product_is_the_one_that_sympy_builds(factors):
    assert times(*factors) == sympy.Mul(*factors)


@given(st.dictionaries(st.integers(-4, 0), st.fractions(-2, 2, max_denominator=2).filter(bool)))
def test_a_polynomial_in_a_named_root_is_the_one_that_sympy_builds(terms):
    built = sum_expression(product_expression(sympy.S(c), [(_ROOT, n)]) for n, c in terms.items())
    assert built == sympy.Add(*(sympy.S(c) * _ROOT**n for n, c in terms.items()))


@pytest.mark.parametrize(
    "expression",
    [
        sigma**2 / (1 - phi**2),
        (phi - theta) * (1 - phi * theta) / (1 - phi**2),
        -theta / (1 + theta**2),
        (1 + sympy.sqrt(5)) / 2,
        1 / sympy.sqrt(phi_1**2 + 4 * phi_2),
        1 / (abs(phi) - 1),
        sympy.cos(theta) / sympy.pi,
        sympy.exp(-phi) * sympy.factorial(k),
        sympy.IndexedBase("c")[k - 1] * sympy.IndexedBase("c")[3],
        sympy.Function("c")(k),
        sympy.Symbol("s", positive=True) ** k,
        sympy.Integer(10) ** 5000 * phi,
    ],
    ids=lambda _: "",
)
def test_textbook_expressions_come_back_unchanged(expression):
    assert to_sympy(from_sympy(expression), symbols_of(expression)) == expression


def test_long_values_keep_their_value():
    x, y, w = map(variable, "xyw")
    values = [(1 + x + y / 2 + w) ** 9 * x**n / (3 - x * y) ** 2 for n in range(2)]
    assert [from_sympy(to_sympy(value, {})) for value in values] == values


@pytest.mark.parametrize(
    "number", [0.7, numpy.float64(0.7), numpy.float32(0.7), sympy.Float(0.7), Decimal("0.70"), Fraction(7, 10)]
)
def test_a_float_is_the_decimal_that_it_spells(number):
    assert from_sympy(number) == Fraction(7, 10)


@pytest.mark.parametrize(
    "bad",
    ["1 + 1", None, True, float("nan"), sympy.oo, sympy.nan, sympy.zoo, sympy.gamma(phi), [1], Decimal("1e9999999")],
)
def test_anything_else_is_refused(bad):
    with pytest.raises(InputError):
        from_sympy(bad)


def test_two_symbols_cannot_share_a_name():
    assert symbols_of([1 - phi, {"x": sympy.Matrix([theta])}], 2) == {"phi": phi, "theta": theta}
    with pytest.raises(InputError, match="phi"):
        symbols_of(phi, sympy.Symbol("phi", real=True))


@pytest.mark.parametrize(
    ("given_as", "shown"),
    [
        (1 - phi**2 > 0, abs(phi) < 1),
        ((phi > 1) | (phi < -1), abs(phi) > 1),
        ((1 - phi_1 - phi_2 > 0) & (1 + phi_2 > 0) & (phi_2 < 1), (phi_1 + phi_2 < 1) & (abs(phi_2) < 1)),
        (~sympy.Eq(phi - theta, 0), sympy.Ne(phi, theta)),
        (True, sympy.true),
    ],
)
def test_conditions_take_their_textbook_shape(given_as, shown):
    assert condition_to_sympy(condition_from_sympy(given_as), {}) == shown


@given(st.lists(st.integers(-4, 4), min_size=4, max_size=4), st.sampled_from(["<", "<=", "==", "!=", ">", ">="]))
def test_shaping_a_condition_keeps_its_truth(c, operator):
    condition = sympy.Rel(c[0] + c[1] * phi**2 + c[2] * (c[3] % 2) * theta, 0, operator)
    shaped = condition_to_sympy(condition_from_sympy(condition), {})
    for point in ({phi: sympy.Rational(a, 2), theta: b} for a in range(-4, 5) for b in (-1, 0, 2)):
        assert shaped.subs(point) == condition.subs(point)


def test_assumptions_become_conditions():
    assert assumed(sympy.Symbol("s", positive=True)) == compare(variable("s"), ">", 0)
    assert assumed(phi) == TRUE


def test_named_roots_are_the_roots_that_sympy_means():
    for root in roots(polynomial(1 - z / 2 - z**5 / 4), region()):
        named = to_sympy(root.value, {})
        assert complex(named) == pytest.approx(complex(sympy.CRootOf(*named.args).eval_approx(12)))
        assert complex(named.conjugate()) == pytest.approx(approximate(root.value).conjugate())
        assert from_sympy(named) == root.value


def assert_usable(expression, terms):
    expected = [approximate(terms[int(lag)]).real for lag in LAGS]
    copy = pickle.loads(pickle.dumps(expression))
    assert copy == expression
    for values in (sympy.lambdify(k, expression, "numpy")(LAGS), sympy.lambdify(k, copy)(LAGS)):
        assert not numpy.iscomplexobj(values)
        assert values + 0 * LAGS == pytest.approx(expected, rel=1e-6, abs=1e-6 * (1 + max(map(abs, expected[:-1]))))
    assert float(sympy.N(expression.subs(k, 5))) == pytest.approx(expected[7], abs=1e-9)
    assert sympy.latex(expression)


@settings(max_examples=15)
@given(functions(OFF_CIRCLE + ON_CIRCLE))
def test_power_series_work_on_arrays_of_lags(f):
    assert_usable(closed_form_to_sympy(closed_form(f, region()), k, {}), f)


@settings(max_examples=15)
@given(functions(OFF_CIRCLE))
def test_two_sided_sequences_work_on_arrays_of_lags(f):
    two = expand(f, region())
    assert_usable(closed_form_to_sympy(closed_form(two, region()), k, {}), two)


def test_the_index_assumptions_decide_the_shape():
    causal, f = region(abs(phi) < 1), function(1, 1 - phi * z)
    form = closed_form(expand(f * f.mirrored(), causal) * from_sympy(1 - phi**2), causal)
    assert closed_form_to_sympy(form, k, {}) == phi ** abs(k)
    assert closed_form_to_sympy(form, natural, {}) == phi**natural
    assert closed_form_to_sympy(closed_form(function(3, 1 - 2 * z), region()), natural, {}) == 3 * 2**natural


@pytest.mark.parametrize(
    ("below", "values"),
    [
        *((1 - phi * z - theta * z**2, values) for values in [(1, -0.25), (1, -0.5), (0.5, 0.25), (0, 0)]),
        ((1 - phi * z) * (1 - theta * z) * (1 - z), (1, 1)),
        (1 - phi * z - theta * z**3, (0.5, -0.25)),
    ],
)
def test_symbolic_forms_survive_substitution_of_special_values(below, values):
    f = function(1, below)
    expression = closed_form_to_sympy(closed_form(f, region()), natural, {})
    point = {"phi": from_sympy(values[0]), "theta": from_sympy(values[1])}
    expected = [approximate(substitute(f[n], point)).real for n in range(6)]
    fixed = expression.subs({phi: sympy.Rational(values[0]), theta: sympy.Rational(values[1])})
    assert [float(fixed.subs(natural, n)) for n in range(6)] == pytest.approx(expected)
    computed = sympy.lambdify((natural, phi, theta), expression, "numpy")(numpy.arange(6), *map(numpy.float64, values))
    assert computed == pytest.approx(expected)


def test_sums_over_symbolic_roots_can_be_differentiated():
    f = function(1, 1 - phi * z - z**3 / 4)
    slope = closed_form_to_sympy(closed_form(f, region()), natural, {}).diff(phi)
    exact = to_sympy(f[5], {}).diff(phi).subs(phi, 0.5)
    assert float(slope.subs({natural: 5, phi: sympy.Rational(1, 2)})) == pytest.approx(float(exact))
    assert to_sympy(scalar(0), {}) == 0
