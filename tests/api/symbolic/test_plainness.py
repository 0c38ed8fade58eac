"""Results behave as plain SymPy: under `lambdify` with each module, and through `srepr`."""

import numpy as np
import pytest
import sympy as sp

import symtsa as ts

k = sp.Symbol("k", integer=True, positive=True)
a, b, c = sp.symbols("a b c")
AT = {a: sp.Rational(1, 2), b: sp.Rational(-1, 4), c: sp.Rational(1, 5)}
FORMULAS = {
    "sixth powers": ts.model("a_n = a_{n-1} + n^6; a_0 = 0").term,
    "doubling": ts.model("a_n = 2 a_{n-1} + 1; a_0 = 0").term,
    "factorial": ts.model("a_n = n a_{n-1}; a_0 = 1").term,
    "sum": ts.model("a_n = a_{n-1} + 1/n; a_0 = 0").term,
    "cases": ts.ARMA([0.5], [0.25, 0.5], 1).acf,
    "seasons": ts.SARIMA(sar=[0.5], period=4).psi,
    "cubic": ts.AR([0.5, 0, 0.25]).acf,
    "quintic": ts.AR([0.5, 0, 0, 0, 0.25]).psi,
    "surds": ts.AR([-2.8, -1.56, 0.56, -0.04], 1).forecast_variance,
    "open quadratic": ts.AR([a, b]).psi,
    "open cubic": ts.AR([a, b, c]).acf,
}


def exact(name, lags):
    return [complex(value.subs(AT).evalf(maxn=1000)) for value in FORMULAS[name](lags)]


@pytest.mark.parametrize("module", ["numpy", "scipy", ["scipy", "numpy"]], ids=str)
@pytest.mark.parametrize("name", FORMULAS)
def test_arrays_of_lags(name, module):
    found = sp.lambdify([k, *AT], FORMULAS[name](k), module)(np.array([1, 2, 7, 70]), *map(float, AT.values()))
    assert np.allclose(found, exact(name, [1, 2, 7, 70]), rtol=1e-8, atol=1e-12)


@pytest.mark.parametrize("kind", [np.int32, np.int64])
def test_whole_numbers_do_not_overflow(kind):
    formula = FORMULAS["sixth powers"](k)
    assert sp.lambdify(k, formula)(np.array([100_000], kind)) == pytest.approx([float(formula.subs(k, 100_000))])


@pytest.mark.parametrize("name", [name for name in FORMULAS if name != "surds"])
def test_srepr_is_read_by_sympy_alone(name):
    formula = FORMULAS[name](k)
    sp.core.cache.clear_cache()
    copy = sp.sympify(sp.srepr(formula))
    assert all(type(part).__module__.startswith("sympy") for part in sp.preorder_traversal(copy))
    assert copy == formula or name in ("quintic", "open cubic")
    value = copy.xreplace({root: root.eval_approx(20) for root in copy.atoms(sp.CRootOf)}).subs(AT).subs(k, 3)
    assert [complex(value.doit())] == pytest.approx(exact(name, [3]))


def test_a_matrix_power_can_be_differentiated():
    m = ts.AR([a, b, c])
    assert m.psi(k).diff(b).subs(k, 9).expand() == m.psi(9).diff(b).expand()


@pytest.mark.parametrize("value", [sp.Rational(1, 2), sp.Rational(1, 3), 0])
def test_roots_may_meet_where_no_parameter_can_be_solved_for(value):
    m = ts.from_operators((1 - a**2 * ts.B) * (1 - b**2 * ts.B) * (1 - (a**2 + c**2) * ts.B))
    at = {a: sp.Rational(1, 2), b: value, c: sp.Rational(1, 4)}
    assert m.psi(k).subs(at).subs(k, 4) == m.psi(4).subs(at)


@pytest.mark.parametrize(
    "quantity",
    [
        ts.ARMA([a, b, c], [0.5, 0, 0, 0, 2], 1).psi,
        ts.ARMA([a, b, c], [0] * 11 + [2], 1).psi,
        ts.ARMA([a, b, c], [0.5, 0, 0, 2], 1).acvf,
        ts.SARIMA(sar=[a, b, c], period=2).psi,
        ts.model("Y_t = a Y_{t-1} + b Y_{t-2} + c Y_{t-3} + e_t; X_t = Y_{t-1} + 0.5 Y_{t-3}; Var(e_t) = 1").ccvf,
    ],
)
def test_a_matrix_power_holds_on_every_piece(quantity):
    n, lags = sp.Symbol("n", integer=True), range(-16, 17)
    formula = quantity(n)
    assert [formula.subs(AT).subs(n, lag) for lag in lags] == [value.subs(AT) for value in quantity(lags)]
    assert "matrix" in sp.latex(formula)
