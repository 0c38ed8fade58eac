"""A path is linear in its normal draws, so its exact mean and covariance can be read off, with no sampling error."""

import numpy as np
import pytest
import sympy as sp

import symtsa as ts


class Impulse(np.random.Generator):
    """Every draw is zero, apart from a 1 at one place."""

    def __init__(self, place):
        super().__init__(np.random.PCG64(0))
        self.place, self.drawn = place, 0

    def standard_normal(self, size):
        draws = np.zeros(size)
        if 0 <= self.place - self.drawn < draws.size:
            draws.flat[self.place - self.drawn] = 1
        self.drawn += draws.size
        return draws


def law(model, n):
    silent = Impulse(-1)
    mean = model.simulate(n, seed=silent).ravel()
    loadings = np.array([model.simulate(n, seed=Impulse(place)).ravel() - mean for place in range(silent.drawn)])
    return mean, loadings.T @ loadings


@pytest.mark.parametrize(
    "text",
    [
        "Y_t = 2 + 0.5 Y_{t-1} + e_t + 0.3 e_{t-1}; Var(e_t) = 4",
        "Y_t = 0.999999999 Y_{t-1} + e_t; Var(e_t) = 1",
        "(1 - 0.9999 B)^3 Y_t = e_t; Var(e_t) = 1",
        "Y_t = 2 Y_{t-1} + e_t; Var(e_t) = 1",
        "Y_t = Y_{t-1} + Y_{t-2} + e_t + 3 e_{t-1}; Var(e_t) = 1",
        "(1 - 0.5 B)(1 - 0.9 B^4) Y_t = (1 + 0.4 B^4) e_t; Var(e_t) = 1",
        "Y_t = e_{t+1} - e_{t-1}; Var(e_t) = 1",
        "Y_t = X_t + u_t; X_t = 0.8 X_{t-1} + e_t; Var(e_t) = 1; Var(u_t) = 2",
    ],
)
def test_the_path_is_stationary_from_its_first_value(text):
    model, n = ts.model(text), 7
    mean, covariance = law(model, n)
    gamma = np.array([float(value) for value in model.acvf(range(n))])
    assert mean == pytest.approx(float(model.mean()))
    assert covariance == pytest.approx(gamma[abs(np.arange(n)[:, None] - np.arange(n))], abs=1e-12 * gamma[0])


@pytest.mark.parametrize("ar", [[[0.5, 0.1], [0.4, 0.5]], [[2, 0.5], [0.1, 0.3]], [[0.99999, 1], [0, 0.99999]]])
def test_a_vector_path_has_the_right_cross_covariances(ar):
    model = ts.VAR(ar, [[0.2, 0], [0.7, 0.1]], sigma=[[2, 0.5], [0.5, 1]], intercept=[1, 2])
    mean, covariance = law(model, 3)
    assert model.simulate(3, seed=1).shape == (3, 2)
    assert mean[:2] == pytest.approx(np.array(model.mean(), float).ravel())
    for lag in range(3):
        assert covariance[2 * lag : 2 * lag + 2, :2] == pytest.approx(np.array(model.acvf(lag), float), rel=1e-5)


@pytest.mark.parametrize(
    ("text", "means", "variances"),
    [
        ("Y_t = 2 + Y_{t-1} + e_t", [2, 4, 6], [1, 2, 3]),
        ("Y_t = 1 + 2t + e_t", [3, 5, 7], [1, 1, 1]),
        ("Y_t = 2 Y_{t-1} + e_t; Y_0 = 1", [2, 4, 8], [1, 5, 21]),
        ("Y_t = 0.5 Y_{t-1} + e_t; Y_1 = e_1", [0, 0, 0], [1, 1.25, 1.3125]),
        ("Y_t = Y_{t-1}/t + e_t; Y_0 = 6", [6, 3, 1], [1, 1.25, 1 + 1.25 / 9]),
        ("Y_t = t e_t", [0, 0, 0], [1, 4, 9]),
        (
            r"Y_t = \phi_t Y_{t-1} + e_t; \phi_{t+2} = \phi_t; \phi_1 = 2; \phi_2 = 0.25",
            [0] * 3,
            [20 / 3, 17 / 12, 20 / 3],
        ),
    ],
)
def test_moments_that_change_with_time(text, means, variances):
    mean, covariance = law(ts.model(text), 3)
    assert mean == pytest.approx(means)
    assert np.diag(covariance) == pytest.approx(variances)


def test_a_seed_fixes_the_path():
    model = ts.AR([0.5], 1)
    path = model.simulate(5000, seed=1)
    assert (path == model.simulate(5000, seed=1)).all()
    assert (path != model.simulate(5000, seed=2)).all()
    assert path.var() == pytest.approx(4 / 3, rel=0.1)


def test_a_recurrence_gives_its_terms():
    assert ts.model("F_n = F_{n-1} + F_{n-2}; F_0 = 0; F_1 = 1").simulate(6).tolist() == [1, 1, 2, 3, 5, 8]


@pytest.mark.parametrize(
    ("model", "n", "seed", "message"),
    [
        ("AR(2)", 5, 0, "phi_1, phi_2"),
        ("AR(p)", 5, 0, "values for p"),
        (ts.AR([0.5], sp.Symbol("sigma") ** 2), 5, 0, "values for sigma"),
        (ts.AR([0.5]), 0, 0, "the length"),
        (ts.AR([0.5]), 5, -1, "the seed"),
        ("Y_t = 10 Y_{t-1} + e_t; Y_0 = 1", 400, 0, "outgrows floating point at time 30"),
    ],
)
def test_refusals(model, n, seed, message):
    with pytest.raises(ts.InputError, match=message):
        ts.model(model).simulate(n, seed=seed)
