"""Naming, spectral factorisation, identification and the filter view, through the public models."""

from itertools import groupby

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

import symtsa as ts
from symtsa import B, Orders
from tests.api.arma_cases import INSIDE, PAIRS, Case, cases, close, floats

KINDS = {(): "all-pass", (-1,): "low-pass", (1,): "high-pass", (1, -1): "band-pass", (-1, 1): "band-stop"}


@pytest.mark.parametrize(
    ("ar", "ma", "name"),
    [
        (1, 1, "ARMA(0,0)"),
        ((1 - B) * (1 - B / 2), 1 - B / 2, "ARIMA(0,1,0)"),
        (1 - B**2 / 4, 1, "AR(2)"),
        ((1 - B / 2) * (1 - B**4), 1 - B / 3, "ARIMA(1,0,1)x(0,1,0)_4"),
        ((1 - B) * (1 - B**12), (1 - B / 2) * (1 + B**12 / 3), "ARIMA(0,1,1)x(0,1,1)_12"),
        (1 - B**12 / 2 + B**24 / 5, 1 + B / 2, "ARIMA(0,0,1)x(2,0,0)_12"),
        (1, 1 + B / 2 + B**12 / 3, "MA(12)"),
    ],
)
def test_names(ar, ma, name):
    assert str(ts.from_operators(sp.expand(ar), sp.expand(ma)).orders()) == name


def test_claimed_orders():
    seasonal = ts.SARIMA([0.5], [0.3], D=1, period=4).process
    assert all(seasonal.fits_orders(None, o) for o in (Orders(1, 0, 1, 0, 1, 0, 4), Orders(5, 0, 1)))
    assert not any(
        seasonal.fits_orders(None, o) for o in (Orders(1, 0, 1, 1, 0, 0, 4), Orders(1, 1, 1), Orders(4, 1, 1))
    )
    assert not ts.ARIMA([0.5], d=1).process.fits_orders(None, Orders(2, 0, 0))
    assert ts.SARIMA(sar=[0.5], period=2).process.fits_orders(None, Orders(0, 0, 0, 1, 0, 0, 2))


@settings(max_examples=12)
@given(st.sampled_from([*PAIRS, *([1, -r] for r in [*INSIDE, 2])]), st.integers(1, 3))
def test_the_arma_form_of_signal_plus_noise(ar, variance):
    lags = " + ".join(f"({-c}) X_{{t-{j}}}" for j, c in enumerate(ar) if j)
    m = ts.model(f"Y_t = X_t + e_t; X_t = {lags} + u_t; Var(u_t) = 2; Var(e_t) = {variance}")
    wold = m.wold()
    twin = Case([1, *-floats(wold.ar)], [1, *floats(wold.ma)], floats([wold.sigma2])[0])
    expected = Case(ar, [1]).acvf()[:5] + variance * np.eye(5)[0]
    close(twin.acvf()[:5], expected)
    close(floats(m.acvf(range(5))), expected)
    assert min(abs(np.roots(twin.ma[::-1]))) > 1


def test_a_sum_beyond_radicals_still_has_a_name():
    m = ts.model("Y_t = e_t + 0.5e_{t-1} + 0.3e_{t-3} + u_t; Var(e_t) = 1; Var(u_t) = 1")
    assert str(m.orders()) == "MA(3)"
    with pytest.raises(ts.UndecidedError):
        m.wold()


@given(cases(most=1))
def test_parameters_come_back_from_autocorrelations(case):
    m = case.model().cancel()
    p, q = len(m.ar), len(m.ma)
    found = ts.from_acf(m.acf(range(1, p + q + 1)), p, q, variance=m.variance())
    assert (found.ar, found.ma, found.sigma2) == (m.ar, m.ma, 2)


def test_impossible_autocorrelations():
    assert ts.from_acf([0.5], q=1).ma == [1]
    for values, q in (([0.6], 1), ([0.9, -0.9], 0), ([0.1, 0.9], 2)):
        with pytest.raises(ts.DoesNotExistError):
            ts.from_acf(values, q=q)


@given(cases(causal=False, most=1))
def test_filter_type_and_peak_match_a_grid(case):
    m, omega = case.model(), np.linspace(0, np.pi, 2001)
    power = abs(case.response(omega)) ** 2
    steps = np.diff(power)
    moves = tuple(move for move, _ in groupby(np.sign(steps[abs(steps) > 1e-12 * power.max()])))
    assert m.filter_type() == KINDS.get(moves, "mixed")
    if moves:
        close([abs(case.response(float(m.peak_frequency()))) ** 2], [power.max()], 1e-3)


@pytest.mark.parametrize("values", [(1, -0.5), (0.1, 0.8), (-0.1, 0.8), (0.5, -0.1), (-1.2, -0.6)])
def test_the_symbolic_peak_of_an_ar2(values):
    m = ts.model("AR(2)")
    point = dict(zip(m.parameters, map(sp.nsimplify, values), strict=False))
    assert float(m.peak_frequency().subs(point)) == pytest.approx(float(m.subs(point).peak_frequency()))


def test_filter_type_under_conditions():
    phi = sp.Symbol("phi")
    assert ts.AR([0.1, 0.8]).filter_type() == "band-stop"
    assert ts.AR([phi], assume=phi < 0).filter_type() == "high-pass"
    assert ts.ARMA([0.5], [-2]).filter_type() == "all-pass"
    with pytest.raises(ts.UndecidedError):
        ts.AR([phi]).filter_type()
