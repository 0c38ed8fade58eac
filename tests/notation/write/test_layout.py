import cmath
import operator
from fractions import Fraction
from itertools import product
from math import prod

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symtsa.algebra.numbers.balls import approximate
from symtsa.algebra.numbers.scalar import scalar
from symtsa.algebra.regions.roots import roots
from symtsa.algebra.sequences.closed_form import closed_form
from symtsa.algebra.sequences.two_sided import TwoSided, expand
from symtsa.api.symbolic import condition_from_sympy, from_sympy
from symtsa.notation import build, tree
from symtsa.notation.write import layout
from symtsa.notation.write.layout import Style
from symtsa.notation.write.unicode import unicode
from tests.algebra.denominators import OFF_CIRCLE, ON_CIRCLE, function, functions, polynomial, region, z

phi, theta, Phi, sigma, a, b, h, n, t = sympy.symbols("phi theta Phi sigma a b h n t")
STYLE = Style(order=("phi", "theta"), last=frozenset(["sigma"]))
K = build.node("k")

FUNCTIONS = {"abs": abs, "Re": lambda x: x.real, "arccos": cmath.acos, **vars(cmath)}
RELATIONS = {"=": operator.eq, "<=": operator.le, ">=": operator.ge, "in": lambda *_: True}


def evaluate(node, known):
    """A tree in floating point, sharing no code with the layout."""
    match node:
        case tree.Number(value):
            return value.numerator if value.denominator == 1 else float(value)
        case tree.Name(text):
            return {"pi": cmath.pi, "i": 1j, "integers": None, **known}[text]
        case tree.Sub(base, (index,)):
            return known[base.text, evaluate(index, known)]
        case tree.Neg(operand):
            return -evaluate(operand, known)
        case tree.PlusMinus(operand):
            return known["sign"] * evaluate(operand, known)
        case tree.Add(terms):
            return sum(evaluate(term, known) for term in terms)
        case tree.Mul(factors):
            return prod(evaluate(factor, known) for factor in factors)
        case tree.Div(above, below):
            return evaluate(above, known) / evaluate(below, known)
        case tree.Power(base, exponent):
            return evaluate(base, known) ** evaluate(exponent, known)
        case tree.Call(head, (argument,)):
            return FUNCTIONS[head.text](evaluate(argument, known))
        case tree.Big("sum", index, lower, upper, body):
            bounds = range(evaluate(lower, known), evaluate(upper, known) + 1)
            return sum(evaluate(body, {**known, index.text: i}) for i in bounds)
        case tree.Relation(operands, operators):
            values = [evaluate(operand, known) for operand in operands]
            return all(RELATIONS[name](x, y) for name, x, y in zip(operators, values, values[1:], strict=False))
        case tree.Logic(",", parts):
            return all(evaluate(part, known) for part in parts)
    raise AssertionError(node)


def plain(node):
    return unicode(node).replace(" ", "")


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (1 - phi**2, "1−φ²"),
        (sigma**2 / (1 - phi**2), "σ²/(1−φ²)"),
        (sigma**2 / (phi**2 - 1), "σ²/(φ²−1)"),
        (sigma**2 * (phi - theta) * (1 - phi * theta) / (1 - phi**2), "((φ−θ)(1−φθ)/(1−φ²))σ²"),
        (theta - phi, "θ−φ"),
        (1 + phi**2 + phi**4 + phi**6, "1+φ²+φ⁴+φ⁶"),
        ((1 + sympy.sqrt(5)) / 2, "(1+√5)/2"),
        (sympy.sqrt(6), "√6"),
        (1 + sympy.I / sympy.sqrt(3), "1+i/√3"),
        (1 / (abs(phi) - 1), "1/(|φ|−1)"),
        (a + b * t, "a+bt"),
        (h - 1, "h−1"),
        ((1 - a ** (n + 1)) / (1 - a), "(1−aⁿ⁺¹)/(1−a)"),
    ],
)
def test_values_are_in_textbook_order(expression, text):
    assert plain(layout.value(from_sympy(expression), STYLE)) == text


ATOMS = [phi, theta, sigma**2, h, 1, 2, sympy.Rational(-1, 2), 0.3, sympy.sqrt(6), sympy.I, abs(phi), 2**h, theta**h]
ATOMS += [sympy.sqrt(1 + phi), sympy.cos(theta), 1 - phi, 1 + phi]
SUMS = st.lists(st.tuples(st.sampled_from(ATOMS), st.sampled_from(ATOMS)), min_size=1, max_size=3).map(
    lambda pairs: sum((from_sympy(x) * from_sympy(y) for x, y in pairs), scalar(0))
)


@given(st.lists(st.tuples(SUMS, st.sampled_from([1, 1, 2, -1])), min_size=1, max_size=3), st.booleans())
def test_the_layout_keeps_the_value(factors, decimals):
    x = prod((factor**power for factor, power in factors if factor), start=scalar(-1))
    point = {"phi": Fraction(-3, 7), "theta": Fraction(5, 11), "sigma": Fraction(13, 9), "h": Fraction(3)}
    node = layout.value(x, Style(decimals, STYLE.order, STYLE.last))
    expected = approximate(x, {name: scalar(value) for name, value in point.items()})
    assert evaluate(node, {name: float(value) for name, value in point.items()}) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (sympy.Rational(6, 7), "0.8571"),
        (-2 / sympy.sqrt(3), "−1.155"),
        (0.99996, "1.000"),
        (0.12345, "0.1235"),
        (sympy.sqrt(2) - sympy.I * sympy.pi, "1.414−3.142i"),
        (sympy.CRootOf(z**3 - z - 1, 0), "1.325"),
        *((easy, None) for easy in (0.25, 12, sympy.Rational(1, 3), phi / 7)),
    ],
)
def test_approximations_are_correctly_rounded(expression, text):
    node = layout.approximation(from_sympy(expression))
    assert (node and plain(node)) == text


def test_operators_ascend_and_conditions_read_as_in_a_book():
    backshift = build.node("B")
    assert plain(layout.polynomial(polynomial(1 - (phi + theta) * z + 0.5 * z**2), backshift, Style(True))) == (
        "1−(φ+θ)B+0.5B²"
    )
    assert plain(layout.rational_function(function(z, 1 - phi * z), backshift, STYLE)) == "B/(1−φB)"
    assert plain(layout.condition(condition_from_sympy(1 - phi**2 > 0), STYLE)) == "|φ|<1"


def assert_rows_hold(source, denominator, first):
    found = [root.value for root in roots(denominator, region()) for _ in range(root.multiplicity)]
    pairs = [
        ((letter, i), root**power) for i, root in enumerate(found, 1) for letter, power in (("z", 1), ("lambda", -1))
    ]
    style = Style(names=tuple((x, build.sub(*name)) for name, x in pairs))
    known = {name: approximate(x) for name, x in pairs}
    rows = layout.closed_form(closed_form(source, region(), first), K, style)
    for k in (-17, -6, -2, -1, 0, 1, 2, 3, 4, 11, 13, 20):
        if first is None or k >= first:
            places = [{**known, "k": k, "m": m, "sign": sign} for m, sign in product(range(-11, 12), (1, -1))]
            values = [evaluate(f, at) for f, bounds in rows if bounds for at in places if evaluate(bounds, at)][::5]
            assert values or rows[-1] == (build.ZERO, None)
            assert all(x == pytest.approx(approximate(source[k]), rel=1e-5, abs=1e-5) for x in values or [0])


WELL_APART = [f for f in OFF_CIRCLE if f not in (1 + 0.999999 * z, 1 - 3 * z**4 + z**8)]


@given(functions(WELL_APART + ON_CIRCLE), st.sampled_from([None, 0, 2]), st.booleans())
def test_printed_power_series_hold_row_by_row(f, first, symmetric):
    assert_rows_hold(TwoSided.symmetric(f) if symmetric else f, f.denominator, first)


@given(functions(WELL_APART), st.sampled_from([None, -3]))
def test_printed_two_sided_sequences_hold_row_by_row(f, first):
    assert_rows_hold(expand(f, region()), f.denominator, first)


def statement(source, known=True, first=0):
    form = closed_form(source, region(known), first)
    return plain(layout.closed_form_statement(build.sub("rho", "k"), form, K, STYLE))


def autocorrelations(f, known=True):
    two = expand(f * f.mirrored(), region(known))
    return two * (1 / two[0])


def test_the_textbook_closed_forms():
    assert statement(function(1 - theta * z, 1 - phi * z)) == "ρₖ={1ifk=0;(φ−θ)φᵏ⁻¹ifk≥1}"
    assert statement(autocorrelations(function(1, 1 - 1.5 * z + 0.75 * z**2))) == (
        "ρₖ=(√3/2)ᵏ(cos(πk/6)+(√3/7)sin(πk/6)),k≥0"
    )
    seasonal = autocorrelations(function(1 + theta * z, 1 - Phi * z**12), abs(Phi) < 1)
    assert statement(seasonal, first=None) == "ρₖ={Φᵐif|k|=12m,m≥0;(θ/(1+θ²))Φᵐif|k|=12m±1,m≥0;0otherwise}"
