import pytest
import sympy as sp

import symtsa as ts

s, t, j = sp.symbols("s t j", integer=True)
h = sp.Symbol("h", integer=True, positive=True)
sigma = sp.Symbol("sigma_e")
PERIODIC = r"Y_t = \mu_t + \phi_t Y_{t-1} + e_t; \phi_{t+2} = \phi_t; \mu_{t+2} = \mu_t"

MODELS = [
    r"Y_t = 2 + Y_{t-1} + e_t; Y_0 = 1",
    r"Y_t = t + \phi Y_{t-1} + e_t; Y_0 \sim N(1, 2)",
    r"Y_t = 2 Y_{t-1} + e_t + 0.5 e_{t-2}; Y_0 = 1; e_0 = 0; e_{-1} = 1",
    r"Y_t = Y_{t-1} + e_t - 0.5 e_{t-1}; Y_0 = 0",
    r"Y_t = 2 Y_{t-1} - Y_{t-2} + e_t; Y_{-1} = 0; Y_0 = 1; e_t \sim WN(1, 2)",
    r"Y_t = Y_{t-3} + e_t; Y_1 = e_1; Y_2 = e_2; Y_3 = e_3",
    r"Y_t = X_t + e_t; X_t = X_{t-1} + u_t; X_0 = 0",
    r"Y_t = 0.5 Y_{t-1} + A t + e_t; A \sim N(1, 1); Y_0 = 0",
    r"Y_t = 1 + \frac{t}{t+1} Y_{t-1} + e_t; Y_0 = 3",
    r"Y_t = t Y_{t-1} + e_t/t; Y_0 = 1",
    r"Y_t = 0.5 Y_{t-1} + e_t; e_t \sim WN(0, t); Y_0 = 0",
    r"Y_t = t^2 + t e_t + e_{t-1} + A t; A \sim N(0, 1)",
    PERIODIC,
    PERIODIC + "; Y_0 = 0",
    r"Y_t = (0.3 + 0.2 (-1)^t) Y_{t-1} + e_t + 0.5 e_{t-1}",
]


def agree(formula, point, value):
    return sp.cancel(sp.expand(formula.subs(point).doit() - value)) == 0


@pytest.mark.parametrize("text", MODELS)
def test_formulas_in_time_agree_with_iteration(text):
    m = ts.model(text)
    first = m.first_time or 0
    mean, covariance, weight = m.mean(t), m.cov(s, t), m.psi(j, t)
    for a, b in [(0, 0), (0, 2), (1, 1), (4, 1), (3, 4), (5, 5), (2, 6)]:
        assert agree(mean, {t: first + a}, m.mean(first + a))
        assert agree(covariance, {s: first + a, t: first + b}, m.cov(first + a, first + b))
    for lag in (-1, 0, 1, 3):
        assert agree(weight, {j: lag, t: 7}, m.psi(lag, 7))
        assert agree(m.psi(lag, t), {t: 7}, m.psi(lag, 7))
    if m.period is None:
        solution = m.solution(t)
        assert all(agree(solution, {t: time}, m.solution(time)) for time in (first, first + 1, first + 4))


@pytest.mark.parametrize("text", [text for text in MODELS if "t e_t" not in text])
def test_forecast_formulas_agree_with_iteration(text):
    m = ts.model(text)
    for method in (m.forecast, m.forecast_variance):
        formula = method(h, 3)
        assert all(agree(formula, {h: steps}, method(steps, 3)) for steps in (1, 4))
        try:
            general = method(h), method(2)
        except ts.UndecidedError:
            continue
        assert all(agree(formula, {h: 2, m.t: 3}, method(2, 3)) for formula in general)


def test_the_random_walk():
    m = ts.model("Y_t = Y_{t-1} + e_t; Y_0 = 0")
    assert m.cov(s, t) == sigma**2 * sp.Min(s, t)
    assert m.variance(range(3)) == [0, sigma**2, 2 * sigma**2]
    assert m.corr(2, 8) == m.corr(s, t).subs({s: 2, t: 8}) == sp.Rational(1, 2)
    assert m.is_stationary == m.is_stable == sp.false
    with pytest.raises(ts.DoesNotExistError, match="at given times"):
        m.acvf(1)


def test_a_closed_form_with_varying_coefficients():
    m = ts.model(r"X_t = \frac{t}{t+1} X_{t-1} + e_t; X_0 = 0")
    assert m.variance(t) == sigma**2 * t * (2 * t**2 + 9 * t + 13) / (6 * (t + 1) ** 2)


def test_an_unknown_sequence_of_coefficients():
    mean = ts.model(r"X_t = \phi_t X_{t-1} + e_t; X_0 = 1").mean(t)
    phi = sp.IndexedBase("phi")
    assert mean.subs(t, 2).doit() == phi[1] * phi[2]


def test_a_random_sinusoid_is_stationary():
    m = ts.model(r"Y_t = A \cos(wt) + B \sin(wt); A \sim N(0, 1); B \sim N(0, 1)")
    assert m.acvf(h) == m.acf(h) == sp.cos(sp.Symbol("w") * h)


def test_values_for_a_periodic_sequence():
    m = ts.model(PERIODIC)
    assert m.subs({"phi_1": 0.5, "phi_2": 0.2}).variance(1) == 125 * sigma**2 / 99
    assert m.subs({"phi_1": 0.5}) != m.subs({"phi_1": 0.2})
