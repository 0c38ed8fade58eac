"""Closed forms under `lambdify` with arrays of lags, against the exact value at each lag."""

import pickle

import numpy as np
import pytest
import sympy as sp

import symtsa as ts
from symtsa.api.symbolic import from_sympy

k = sp.Symbol("k", integer=True)
h = sp.Symbol("h", integer=True, positive=True)
j = sp.Symbol("j", integer=True)
phi, a, b, c = sp.symbols("phi a b c")
LAGS = np.array([1, 2, 3, 8, 40])

pytestmark = pytest.mark.filterwarnings("error")


def assert_agrees(formula, term, values=None):
    values = values or {}
    expected = np.stack([np.array(term(int(n)).subs(values), dtype=float) for n in LAGS], axis=-1)
    for modules in ("numpy", None):
        found = sp.lambdify([h, *values], formula, modules)(LAGS, *values.values())
        assert found.dtype == float
        np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-13)


@pytest.mark.parametrize("name", ["psi", "acvf", "acf", "irf", "forecast_variance"])
def test_constant_entries_of_a_matrix_spread_over_the_lags(name):
    method = getattr(ts.VAR([[0.5, 0], [0, 0]], sigma=[[1, 0], [0, 1]]), name)
    assert_agrees(method(h), method)


@pytest.mark.parametrize(
    "step", ["n a_{n-1}", "n a_{n-1} + 1", "(n^2 + 1) a_{n-1}", "a_{n-1} + 1/n", "(n + 1/2) a_{n-1} + n"]
)
def test_factorials_sums_and_products(step):
    recurrence = ts.model(f"a_n = {step}; a_0 = 1")
    assert_agrees(recurrence.term(h), recurrence.term)


def test_a_sum_over_a_series_takes_the_series_as_an_array():
    m, noise = ts.AR([0.5]), np.cos(np.arange(60.0))
    found = sp.lambdify([h, m.t, m.noise], m.forecast_error(h), "numpy")(LAGS, 3, noise)
    np.testing.assert_allclose(found, [sum(noise[3 + n - i] / 2**i for i in range(n)) for n in LAGS])


@pytest.mark.parametrize("name", ["acvf", "acf", "psi", "forecast_variance"])
@pytest.mark.parametrize("ma", [[], [b]])
def test_a_form_stays_safe_after_subs(name, ma):
    values = {b: sp.Rational(1, 3), phi: sp.Rational(1, 8)}
    m = ts.ARMA([phi], ma, 1)
    assert_agrees(getattr(m, name)(h).subs(values), getattr(m.subs(values), name))


def test_a_whole_number_for_a_parameter():
    m = ts.AR([phi], 1, assume=abs(phi) > 1)
    assert_agrees(m.acf(h), m.acf, {phi: 7})


@pytest.mark.parametrize(
    "values", [{a: 0.0, b: -0.5}, {a: 0.0, b: 0.5}, {a: 0.5, b: -0.5}, {a: 1.0, b: -0.25}, {a: 0.5, b: -0.3, c: 0.1}]
)
def test_a_symbolic_forecast_variance_is_real(values):
    m = ts.AR(list(values), 1)
    assert_agrees(m.forecast_variance(h), m.subs(values).forecast_variance, values)


@pytest.mark.parametrize("ar", [[0, -(a**2)], [a, -(a**2)]])
@pytest.mark.parametrize("value", [0.5, -0.5, 0.0])
def test_a_pair_whose_modulus_is_a_parameter_of_either_sign(ar, value):
    m = ts.AR(ar, 1)
    assert_agrees(m.psi(h), m.psi, {a: value})


@pytest.mark.parametrize(
    ("found", "textbook"),
    [
        (lambda: ts.AR([phi]).acf(k), phi ** abs(k)),
        (lambda: ts.AR([phi], 1).acvf(h), phi**h / (1 - phi**2)),
        (lambda: ts.model("a_n = n a_{n-1}; a_0 = 1").term(h), sp.factorial(h)),
        (lambda: ts.model("a_n = a_{n-1} + 1/n; a_0 = 0").term(h), sp.Sum(1 / j, (j, 1, h))),
        (lambda: ts.model("a_n = (n^2 + 1) a_{n-1}; a_0 = 1").term(h), sp.Product(j**2 + 1, (j, 1, h))),
    ],
)
def test_a_form_behaves_as_the_plain_expression(found, textbook):
    found, point = found(), {phi: 0.5, h: 3, k: 2}
    assert found == textbook == pickle.loads(pickle.dumps(found))
    assert hash(found) == hash(textbook)
    assert found - textbook == 0
    assert (sp.srepr(found), sp.latex(found)) == (sp.srepr(textbook), sp.latex(textbook))
    assert float(found.subs(point)) == float(found.evalf(subs=point)) == pytest.approx(float(textbook.subs(point)))
    assert sp.simplify(found) == sp.simplify(textbook)
    if not found.has(sp.Sum, sp.Product):
        assert from_sympy(found) == from_sympy(textbook)


def test_a_matrix_behaves_as_the_plain_one():
    found, textbook = ts.VAR([[a, 0], [0, b]]).psi(h), sp.diag(a**h, b**h)
    assert isinstance(found, sp.Matrix)
    assert found == textbook == pickle.loads(pickle.dumps(found))
    assert (str(found), found.as_immutable()) == (str(textbook), textbook.as_immutable())
