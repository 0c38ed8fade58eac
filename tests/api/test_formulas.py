"""Formulas as a user handles them: their shape, special values, NumPy, and the letters in them."""

import pickle

import numpy as np
import pytest
import sympy as sp

import symtsa as ts
from symtsa import B
from symtsa.families.steady import horizons

a, b, c, phi, theta, omega, plain = sp.symbols("a b c phi theta omega k")
k, h = sp.Symbol("k", integer=True), sp.Symbol("h", integer=True, positive=True)
half = sp.Rational(1, 2)


def test_formulas_have_the_textbook_shape():
    m = ts.AR([phi], 1, intercept=c)
    assert m.forecast_variance(h) == (1 - phi ** (2 * h)) / (1 - phi**2)
    assert m.forecast(h) == c * (1 - phi**h) / (1 - phi) + phi**h * m.series[m.t]
    assert ts.MA([theta]).pacf(h).args[-1].expr == -((-theta) ** h) * (1 - theta**2) / (1 - theta ** (2 * h + 2))
    assert ts.MA([theta]).acf(k).args[0].cond == sp.Eq(k, 0)


def test_cases_equal_plain_ones():
    found, expected = ts.AR([phi]).psi(k), sp.Piecewise((phi**k, k >= 0), (0, True))
    assert found == expected == pickle.loads(pickle.dumps(found))
    assert len({found, expected}) == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("values", [(0, 0), (1, -0.25), (0.5, 0), (1, -0.5), (0, 0.5)])
def test_rows_that_do_not_apply_leave_numpy_quiet(values):
    lags, m = np.arange(-2, 6), ts.ARMA([a, b], [half], 1)
    for quantity in ("psi", "acvf"):
        found = sp.lambdify((k, a, b), getattr(m, quantity)(k), "numpy")(lags, *values)
        expected = getattr(m.subs(dict(zip((a, b), values, strict=True))), quantity)(lags)
        assert np.isrealobj(found) and np.allclose(found, np.array(expected, float))


def test_a_parameter_that_vanishes_has_its_own_case():
    psi = ts.from_operators((1 - a * B) ** 2, 1 + B**3 / 2).psi(k).subs(a, 0)
    assert [psi.subs(k, j) for j in range(5)] == [1, 0, 0, half, 0]
    assert complex(ts.AR([a, b, c]).psi(k).subs({a: half, b: half**2, c: 0, k: 2})) == pytest.approx(0.5)
    assert ts.VAR([[[a, 1], [0, c]]]).psi(k).subs({a: 0, c: 0}).subs(k, 0) == sp.eye(2)


@pytest.mark.parametrize("values", [(3 * half, -3 * half**2, half**3), (half, half**2, -(half**3)), (half, 0, 0)])
def test_a_symbolic_cubic_holds_at_repeated_roots(values):
    m, lags = ts.AR([a, b, c], 1), range(1, 7)
    at = dict(zip((a, b, c), values, strict=True))
    for quantity in ("psi", "acf", "acvf"):
        formula, expected = getattr(m, quantity)(h), getattr(m.subs(at), quantity)(lags)
        assert [formula.subs(at).subs(h, n) for n in lags] == expected
        found = sp.lambdify((a, b, c, h), formula, "numpy")(*map(float, values), np.array(lags))
        assert np.allclose(found, np.array(expected, float))


def test_a_product_of_parameters_may_resonate():
    assert ts.model("y_n = a b y_{n-1} + 1; y_0 = 1").term(h).subs({a: 2, b: half}) == h + 1


@pytest.mark.parametrize("forcing", ["", " + 1 - n - c"])
def test_a_rising_product_has_no_poles(forcing):
    m = ts.model(f"y_n = (n + c) y_{{n-1}}{forcing}; y_0 = 2")
    formula = m.term(plain).subs(c, -2)
    assert [formula.subs(plain, n).doit() for n in range(4)] == m.subs(c, -2).term(range(4))


@pytest.mark.parametrize("quantity", ["acvf", "acf", "psi", "irf", "forecast", "forecast_variance", "fevd"])
def test_vector_formulas_take_a_plain_symbol(quantity):
    method = getattr(ts.VAR([[[half, 1], [0, half**2]]], sigma=sp.eye(2)), quantity)
    assert (method(plain).subs(plain, 3) - method(3)).expand().is_zero_matrix


def test_impulse_responses_take_integer_arrays():
    m = ts.VAR([[[half, 1], [0, half**2]]], sigma=[[4, 2], [2, 2]])
    found = sp.lambdify(h, m.irf(h)[0, 0], "numpy")(np.arange(1, 4))
    assert np.allclose(found, [float(matrix[0, 0]) for matrix in m.irf(range(1, 4))])


def test_a_long_seasonal_forecast_is_a_few_sums(monkeypatch):
    monkeypatch.setattr(horizons, "_MOST_ROWS", 10)
    m = ts.SARIMA([half], [0.3], 1, sma=[0.2], D=1, period=4, intercept=1)
    formula = m.forecast(h)
    assert formula.has(sp.Sum)
    assert all((formula.subs(h, n).doit() - m.forecast(n)).expand() == 0 for n in (1, 9))


def test_bartlett_at_a_general_lag():
    m = ts.ARMA([half], [half**2])
    assert [m.bartlett(k).subs(k, i) for i in range(-1, 4)] == m.bartlett(range(-1, 4))


def test_a_periodic_autoregression_is_stationary_when_its_seasons_agree():
    condition = ts.model(r"Y_t = \phi_t Y_{t-1} + e_t; \phi_{t+12} = \phi_t").is_stationary
    same = dict.fromkeys(sp.symbols("phi_1:13"), half)
    assert condition.subs(same) and not condition.subs(same | {sp.Symbol("phi_7"): -half})
    assert ts.model("Y_t = 0.5Y_{t-1} + (-1)^t e_t").is_stationary
    assert not ts.model("Y_t = 0.5Y_{t-1} + (2 + (-1)^t) e_t").is_stationary


def test_a_started_model_has_a_pacf_only_if_it_is_stationary():
    m = ts.model(r"Y_t = 0.5Y_{t-1} + e_t; Y_0 \sim N(0, 4/3); e_t \sim WN(0, 1)")
    assert (m.pacf(range(3)), m.roots()) == ([1, half, 0], [2])
    walk = ts.model("Y_t = Y_{t-1} + e_t; Y_0 = 0")
    for method in (walk.pacf, walk.spectrum):
        with pytest.raises(ts.DoesNotExistError, match="ask for"):
            method(1)


@pytest.mark.parametrize(
    "call",
    [
        lambda: ts.AR([sp.cos(omega), -(half**2)]).spectrum(),
        lambda: ts.AR([sp.Symbol("z")]).generating_function(),
        lambda: ts.model("a_n = x a_{n-1}").characteristic_polynomial(),
        lambda: ts.AR([sp.Symbol("a", imaginary=True)]),
        lambda: ts.AR([half]).spectrum(sp.nan),
        lambda: ts.AR([half]).acf(sp.IndexedBase("Y")),
        lambda: ts.model("a_n = 2a_{n-1}").term(1, series=np.zeros(2)),
        lambda: ts.geometric_sum(1, half, np.zeros((2, 2))),
    ],
)
def test_misleading_arguments_are_refused(call):
    with pytest.raises(ts.InputError):
        call()


def test_a_pole_is_not_a_value():
    with pytest.raises(ts.DoesNotExistError):
        ts.AR([half]).generating_function(2)
