import pickle
import subprocess
import sys

import pytest
import sympy as sp

import symtsa as ts
from symtsa import B

phi, k, w, t = sp.symbols("phi k w t")
Y, e = sp.IndexedBase("Y"), sp.IndexedBase("e")
half = sp.Rational(1, 2)


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, symtsa; assert not {'sympy', 'flint', 'lark'} & set(sys.modules)"
    code += "; import symtsa.families.steady.steady; assert 'sympy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_models_compare_pickle_and_read_back():
    m = ts.SARIMA([phi], [0.4], 1, sma=[half], D=1, period=4, sigma2=2, assume=phi > 0)
    assert m == pickle.loads(pickle.dumps(m)) == ts.model(m.text)
    assert len({ts.AR([half]), ts.from_operators(1 - B / 2), ts.model("Y_t = 0.5Y_{t-1} + e_t")}) == 1
    assert "φ" in repr(m) and r"\phi" in m._repr_latex_()


def test_values_are_in_the_callers_symbols():
    a = sp.Symbol("a", positive=True)
    m = ts.AR([a], 1)
    assert m.parameters == (a,) and m.acf(2) == a**2
    assert m.subs({a: 2}).variance() == sp.Rational(1, 3)


def test_a_lag_may_be_any_integer_expression():
    m = ts.SARIMA(sar=[phi], period=12)
    assert m.acf(12 * k).subs(k, -2) == phi**2
    assert m.acf(12 * sp.Symbol("k", integer=True, positive=True) + 1) == 0


@pytest.mark.parametrize("lag", [4 * k, 4 * k + 1, 4 * k - 1, 2 * k, 1 - k])
def test_seasonal_closed_forms_at_multiples_of_the_period(lag):
    m = ts.SARIMA(ma=[half], sar=[-half], period=4, sigma2=1)
    for method in (m.acvf, m.psi):
        assert [method(lag).subs(k, n) for n in range(-3, 4)] == method([lag.subs(k, n) for n in range(-3, 4)])


def test_a_decimal_is_exact():
    assert ts.AR([0.7, 0.3]).is_stationary == sp.false


def test_conventions():
    text = "Y_t = 0.5Y_{t-1} + e_t; Var(e_t) = 1"
    assert ts.model(text).pi(1) == -half == -ts.model(text, {"pi": "regression"}).pi(1)
    assert ts.model(text).spectrum(0) == 2 / sp.pi and ts.model(text, {"spectrum": "cycles"}).spectrum(1) == 4
    assert ts.model("Y_t = 2Y_{t-1} + e_t", {"stationary": "causal"}).is_stationary == sp.false


def test_related_models():
    m = ts.from_operators((1 - B) * (1 - B / 2), (1 - B / 2) * (1 + 2 * B), 1, intercept=3)
    assert (m.common_factor(), m.cancel().ar, m.cancel().intercept()) == (1 - B / 2, [1], 6)
    assert (m.difference().mean(), m.difference().dependence(), m.dependence()) == (6, 1, None)
    assert (m.invertible_twin().ma, m.invertible_twin().sigma2) == ([half], 4)
    with pytest.raises(ts.DoesNotExistError, match="not invertible"):
        m.pi(1)


def test_b_acts_on_series():
    f, j = sp.Function("f"), sp.Symbol("j", integer=True, nonnegative=True)
    assert ts.apply((1 - B) ** 2 + 1 / B, f(t)) == f(t + 1) + f(t) - 2 * f(t - 1) + f(t - 2)
    forward = ts.apply(1 / (1 - phi * B), e[t], assume=abs(phi) > 1)
    assert forward.function.subs(forward.variables[0], 2) == -e[t + 2] / phi**2
    nested = ts.apply(sp.Sum((2 * B) ** j, (j, 0, 1)), sp.Sum(Y[t - j], (j, 0, 1)))
    assert nested.doit().expand() == Y[t] + 3 * Y[t - 1] + 2 * Y[t - 2]


def test_a_symbolic_order_must_be_chosen():
    with pytest.raises(ts.SymtsaError, match="choose p"):
        ts.model("AR(p)").acf(1)
    assert len(ts.model("AR(p)").subs({"p": 4}).ar) == 4


@pytest.mark.parametrize(
    "call",
    [
        lambda: ts.model(None),
        lambda: ts.AR(2),
        lambda: ts.AR(["0.5"]),
        lambda: ts.AR([[1, 2]]),
        lambda: ts.AR([float("nan")]),
        lambda: ts.AR([half], -1),
        lambda: ts.AR([half], mean=1, intercept=1),
        lambda: ts.AR([phi], assume="phi < 1"),
        lambda: ts.ARIMA(d=-1),
        lambda: ts.SARIMA(sar=[half]),
        lambda: ts.VAR([1, 2]),
        lambda: ts.VAR([[1, 2], [3]]),
        lambda: ts.from_operators(sp.exp(B)),
        lambda: ts.from_operators(0),
        lambda: ts.from_acf([half], 2),
        lambda: ts.expand_inverse(1 - B / 2, terms=-1),
        lambda: ts.apply(sp.sqrt(B), Y[t]),
        lambda: ts.apply(sp.sin(B), Y[t]),
        lambda: ts.AR([half]).acf(1.5),
        lambda: ts.AR([half]).acf(k / 2),
        lambda: ts.AR([half]).acf(None),
        lambda: ts.AR([half]).acf(10**12),
        lambda: ts.AR([phi]).acf(phi),
        lambda: ts.AR([half]).forecast(-1),
        lambda: ts.AR([half]).forecast(1, []),
        lambda: ts.AR([half]).forecast(1, {"a": 1}),
        lambda: ts.AR([half]).forecast_interval(1, 95),
        lambda: ts.AR([half]).spectrum("w"),
        lambda: ts.AR([half]).var(sp.IndexedBase("X")[t]),
        lambda: ts.AR([half]).ccf(1, "X"),
        lambda: ts.AR([phi]).subs({"psi": 1}),
        lambda: ts.AR([phi]).subs(3),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(ts.InputError):
        call()


def test_root_counts():
    assert ts.model("(1 - B^4)(1 - 2B)(1 - 0.5B)^2 Y_t = e_t").root_counts() == (1, 4, 2)
    with pytest.raises(ts.UndecidedError):
        ts.model("AR(1)").root_counts()
