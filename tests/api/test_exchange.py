import numpy as np
import pytest
from statsmodels.tsa import api as tsa

import symtsa as ts
from symtsa.api.symbolic import to_sympy

pytestmark = pytest.mark.filterwarnings("ignore")

N = 80
DATA = np.random.default_rng(1).standard_normal((N, 2)) + 0.05 * np.arange(N)[:, None] + 2
Y = DATA[:, 0]


def predicted(model, data, noise=None):
    """The next value of each series, from the model's equations at t = N + 1."""
    system, columns = model.system, data.reshape(N, -1).T
    known = dict(zip(system.series, columns, strict=True)) | dict.fromkeys(system.noises, noise)
    return [
        -float(to_sympy(equation.constant, {}).subs(model.t, N + 1))
        - sum(float(c.fraction) * known[name][time] for name, time, c in equation.terms() if time)
        for equation in system.equations
    ]


def at(model, coefficients):
    """A state-space result at given coefficients, taken in the order of `param_names`."""
    return model.filter(coefficients[: len(model.param_names)])


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (tsa.ARIMA, {"order": (2, 0, 1)}),
        (tsa.ARIMA, {"order": (1, 0, 1), "trend": "ct", "trend_offset": 5}),
        (tsa.ARIMA, {"order": (1, 1, 0), "trend": "t"}),
        (tsa.ARIMA, {"order": (1, 1, 0), "seasonal_order": (1, 1, 0, 4), "trend": [0, 0, 1]}),
        (tsa.SARIMAX, {"order": ([1, 3], 0, [2]), "trend": "c"}),
        (tsa.SARIMAX, {"order": (1, 0, 0), "trend": "ct"}),
        (tsa.SARIMAX, {"order": (1, 1, 0), "trend": [1, 0, 1], "trend_offset": 3}),
        (tsa.SARIMAX, {"order": (0, 1, 1), "seasonal_order": (1, 1, 1, 2), "trend": "c"}),
        (tsa.SARIMAX, {"order": (2, 0, 0), "trend": "ct", "hamilton_representation": True}),
        (tsa.SARIMAX, {"order": (1, 0, 0), "concentrate_scale": True}),
    ],
)
def test_state_space_forecasts_agree(kind, options):
    # Missing values stand for the future, because ARIMA's own forecasts lose the `trend_offset`.
    result = at(kind(np.r_[Y, [np.nan] * 3], **options), [0.3, 0.2, 0.25, 0.15, 0.35, 0.4])
    model, forecast = ts.from_statsmodels(result), result.get_prediction(N)
    assert predicted(model, Y, result.resid[:N]) == pytest.approx(forecast.predicted_mean[:1])
    assert [float(v) for v in model.forecast_variance([1, 2, 3])] == pytest.approx(forecast.var_pred_mean)


def test_simple_differencing_gives_the_model_of_the_original_series():
    result = at(tsa.SARIMAX(Y, order=(1, 1, 0), trend="ct", simple_differencing=True), [0.3, 0.2, 0.25, 1])
    assert predicted(ts.from_statsmodels(result), Y) == pytest.approx(Y[-1] + result.forecast(1))


def test_the_constant_is_a_mean_in_arima_and_an_intercept_in_sarimax():
    assert ts.from_statsmodels(at(tsa.ARIMA(Y, order=(1, 0, 0)), [3, 0.5, 1])).mean() == 3
    assert ts.from_statsmodels(at(tsa.SARIMAX(Y, order=(1, 0, 0), trend="c"), [3, 0.5, 1])).mean() == 6


def test_a_fit_to_a_pandas_series():
    import pandas as pd

    result = tsa.ARIMA(pd.Series(Y), order=(1, 0, 1)).fit()
    expected = tsa.ArmaProcess(result.polynomial_ar, result.polynomial_ma).acovf(3) * result.params["sigma2"]
    assert [float(v) for v in ts.from_statsmodels(result).acvf(range(3))] == pytest.approx(expected)


@pytest.mark.parametrize(("lags", "trend"), [(2, "c"), ([1, 4], "ct"), (1, "t"), (1, "ctt"), (1, "n"), (0, "c")])
def test_autoreg(lags, trend):
    result = tsa.AutoReg(Y, lags, trend=trend).fit()
    model = ts.from_statsmodels(result)
    assert predicted(model, Y) == pytest.approx(result.forecast(1))
    assert float(model.forecast_variance(1)) == pytest.approx(result.sigma2)


@pytest.mark.parametrize("trend", ["n", "c", "ct", "ctt"])
def test_var(trend):
    result = tsa.VAR(DATA).fit(2, trend=trend)
    model = ts.from_statsmodels(result)
    assert predicted(model, DATA) == pytest.approx(result.forecast(DATA, 1)[0])
    # statsmodels runs an explosive fit forward, and here the weights are those of its stationary solution.
    assert np.allclose(np.array(model.irf(2), float), result.orth_ma_rep(2)[-1]) == result.is_stable()


def test_an_explosive_fit_comes_with_a_warning():
    with pytest.warns(UserWarning, match="explosive"):
        assert not ts.from_statsmodels(tsa.AutoReg(Y + 1.1 ** np.arange(N), 1).fit()).is_causal


def test_a_var_goes_there_and_back():
    model = ts.VAR([[0.5, 0.1], [0.4, 0.5]], sigma=[[2, 0.5], [0.5, 1]], intercept=[1, 2])
    process = model.to_statsmodels()
    assert process.acf(1)[1] == pytest.approx(np.array(model.acvf(1), float))
    assert process.mean() == pytest.approx(np.array(model.mean(), float).ravel())
    assert ts.from_statsmodels(process) == model


def test_an_arma_goes_there_and_back():
    model = ts.ARMA([0.5, -0.2], [0.4], 1)
    process = model.to_statsmodels()
    assert process.acovf(4) == pytest.approx([float(v) for v in model.acvf(range(4))])
    assert ts.from_statsmodels(process) == model


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: at(tsa.ARIMA(Y, DATA[:, 1], order=(1, 0, 0)), [0.5] * 4), "exog"),
        (lambda: at(tsa.SARIMAX(Y, measurement_error=True), [0.5] * 3), "measurement_error"),
        (lambda: tsa.AutoReg(Y, 1, seasonal=True, period=4).fit(), "seasonal"),
        (lambda: tsa.VAR(DATA, exog=np.sin(np.arange(N))).fit(1), "exog"),
        (lambda: tsa.ARIMA(Y), "fit"),
        (lambda: at(tsa.UnobservedComponents(Y, "llevel"), [1, 1]), "UnobservedComponents"),
        (lambda: tsa.ArmaProcess([1, np.nan]), "nan"),
    ],
)
def test_what_cannot_be_represented_is_named(make, message):
    with pytest.raises(ts.InputError, match=message):
        ts.from_statsmodels(make())


@pytest.mark.parametrize(
    ("text", "message"),
    [("AR(1)", "phi"), ("Y_t = 2 Y_{t-1} + e_t", "not causal"), ("Y_t = Y_{t-1} + e_t; Y_0 = 0", "started")],
)
def test_what_statsmodels_cannot_hold_is_named(text, message):
    with pytest.raises(ts.InputError, match=message):
        ts.model(text).to_statsmodels()


def test_a_converted_process_keeps_its_mean_and_variance():
    m = ts.ARMA([0.5], [0.3], 4, mean=10)
    process = m.to_statsmodels()
    assert process.acovf(3) == pytest.approx([float(value) for value in m.acvf(range(3))])
    sample = process.generate_sample(20_000, distrvs=np.random.default_rng(0).standard_normal, burnin=100)
    assert (sample.mean(), sample.var()) == pytest.approx((10, float(m.variance())), rel=0.05)
    assert ts.from_statsmodels(process).mean() == 10 and ts.from_statsmodels(process).sigma2 == 4
    with pytest.raises(ts.InputError, match="trend"):
        ts.model("Y_t = t + 0.5 Y_{t-1} + e_t; Var(e_t) = 1").to_statsmodels()
