"""The processes that a system can mean, through the interface that the checker uses."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symtsa.algebra.numbers.elementary import binomial, factorial, power
from symtsa.algebra.numbers.scalar import ONE, scalar, variable
from symtsa.algebra.regions.conditions import FALSE, TRUE, compare
from symtsa.algebra.sequences.form import Form
from symtsa.errors import DoesNotExistError, InputError, LimitError, UndecidedError
from symtsa.families.solution import solutions
from symtsa.language.models.reader import read_system

phi, theta, v = variable("phi"), variable("theta"), variable("sigma_e") ** 2


def solve(text):
    return solutions(read_system(text))[0]


def y(time):
    return Form.at("Y", time)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Y_t = 0.5 Y_{t-1} + e_t; Y_0 = 1", ["Started"]),
        ("Y_t = 0.5 Y_{t-1} + e_t; Y_1 = e_1", ["Started"]),
        ("Y_t = 0.5 Y_{t-1} + e_t; Y_2 = 1", ["Univariate"]),
        ("Y_t = 0.5 Y_{t-1} + e_t; Y_T = 1", ["Univariate"]),
        ("Y_t = 0.5 Y_{t-1} + e_t; Y_1 = 1", ["Univariate", "Started"]),
        ("Y_t = Y_{t-1} + e_t; Y_1 = 0", ["Started", "Univariate"]),
        ("Y_t = Y_{t-1} + e_t - 0.5 e_{t-1}; Y_0 = 0", ["Started", "Started"]),
        ("Y_t = Y_{t-1} + e_t - 0.5 e_{t-1}; Y_0 = 0; e_0 = 0", ["Started"]),
        ("Y_t = 0.5 (-1)^t Y_{t-1} + e_t", ["Periodic"]),
        ("Y_t = Y_{t-1}/t + e_t; Y_1 = 1", ["TimeVarying"]),
        ("a_n = 2 a_{n-1}", ["Recurrent"]),
        ("u_n = u_{n-1}^2; u_0 = 2", ["Iterated"]),
    ],
)
def test_readings_of_given_values(text, kinds):
    system = read_system(text)
    found = solutions(system)
    assert [type(process).__name__ for process in found] == kinds
    assert all(bool(process.reading) == (len(found) > 1) for process in found)
    assert solutions(system) is found


def test_noise_before_the_start_is_random_or_zero():
    random, zero = solutions(read_system(r"Y_t = Y_{t-1} + e_t - \theta e_{t-1}; Y_0 = 0"))
    assert (random.covariance(y(1), y(1)), zero.covariance(y(1), y(1))) == (v * (1 + theta**2), v)
    assert zero.forecast(y(5), 3) == y(3) - Form.at("e", 3) * theta
    error = y(4) - random.forecast(y(4), 3)
    assert not any(random.covariance(error, y(time)) for time in range(4))


def test_missing_and_absent_values():
    with pytest.raises(UndecidedError, match="Y_-1"):
        solve("Y_t = Y_{t-1} - 0.5 Y_{t-2} + e_t; Y_0 = 0").mean(y(3))
    with pytest.raises(UndecidedError, match="start value"):
        solve("Y_t = Y_{t-1}/t + e_t").mean(y(3))
    with pytest.raises(DoesNotExistError):
        solve("Y_t = Y_{t-1} + e_t; Y_0 = 0").mean(y(-1))


def test_later_observations_condition_forecasts_only():
    process = solve("Y_t = Y_{t-1} + e_t - 0.5 e_{t-1}; Y_0 = 0; e_0 = 0; Y_1 = 2; Y_2 = 4")
    assert process.mean(y(2)) == 0
    assert process.observed(process.forecast(y(3), 2)) == Form(constant=scalar(Fraction(5, 2)))


def test_a_measurement_is_forecast_from_its_own_past():
    process = solve("Y_t = X_t + e_t; X_t = X_{t-1} + u_t; X_0 = 0")
    forecast = process.forecast(y(4), 3)
    assert set(forecast.filters) == {"Y"}
    assert not any(process.covariance(y(4) - forecast, y(time)) for time in range(4))


def test_a_far_time():
    assert solve("Y_t = Y_{t-1} + e_t; Y_0 = 0").covariance(y(2000), y(2500)) == 2000 * v


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Y_t = Y_{t-1} + e_t; Y_0 = 0", FALSE),
        ("Y_t = 0.5 Y_{t-1} + e_t; Y_0 = 0", FALSE),
        (r"Y_t = \phi Y_{t-1} + e_t; Y_0 = e_0/\sqrt{1 - \phi^2}; |\phi| < 1", TRUE),
        (r"Y_t = A \cos(wt) + B \sin(wt); A \sim N(0, 1); B \sim N(0, 1)", TRUE),
        (r"Y_t = A \cos(\pi t/3) + B \sin(\pi t/3); A \sim N(0, 1); B \sim N(0, 2)", FALSE),
        ("Y_t = (-1)^t e_t", TRUE),
        ("Y_t = (-1)^t e_t + e_{t-1}", FALSE),
        ("Y_t = t e_t", FALSE),
    ],
)
def test_stationarity(text, expected):
    assert solve(text).condition("stationary") == expected


def test_the_differences_of_a_started_walk_are_stationary():
    assert solve("Y_t = Y_{t-1} + e_t; Y_0 = 0").condition("stationary", y(0) - y(-1)) == TRUE


tenths = st.integers(-3, 3).map(lambda n: f"({n}/10)")


@given(tenths, tenths, tenths, st.integers(-3, 3), st.integers(0, 3))
def test_periodic_moments_are_the_limit_of_started_ones(a, b, c, time, lag):
    text = (
        rf"Y_t = 1 + (-1)^t + ({a} + 0.2 \cos(2 \pi t/3)) Y_{{t-1}} + {b} Y_{{t-2}} + e_t + {c} e_{{t-1}};"
        r"e_t \sim WN(0, 2 + (-1)^t)"
    )
    periodic, started, late = solve(text), solve(text + "; Y_0 = 0; Y_{-1} = 0"), 120 + time
    assert periodic.period == 6
    assert abs((periodic.mean(y(time)) - started.mean(y(late))).fraction) < 1e-6
    gap = periodic.covariance(y(time), y(time - lag)) - started.covariance(y(late), y(late - lag))
    assert abs(gap.fraction) < 1e-6


def test_periodic_stability():
    process = solve(r"Y_t = \phi_t Y_{t-1} + e_t; \phi_{t+2} = \phi_t")
    first, second = variable("phi_1"), variable("phi_2")
    assert process.assumed == process.condition("stable")
    assert process.region.decide(compare((first * second) ** 2, "<", 1))
    assert process.covariance(y(1), y(1)) == v * (1 + first**2) / (1 - (first * second) ** 2)
    with pytest.raises(DoesNotExistError):
        solve(r"Y_t = \phi_t Y_{t-1} + e_t; \phi_{t+2} = \phi_t; \phi_1 = 2; \phi_2 = 0.5").mean(y(0))


def test_start_values_at_any_indices():
    process = solve("F_n = F_{n-1} + F_{n-2}; F_1 = 1; F_{300} = x")
    assert process.term("F", 300) == variable("x") and not process.unknown_starts
    process = solve("F_n = F_{n-1} + F_{n-2}; F_1 = 1; F_{10} = 55")
    assert [process.term("F", n) for n in range(-3, 4)] == [2, -1, 1, 0, 1, 1, 2]
    assert process.term("F", 100_000).rational.p.bit_length() == 69424
    assert solve("a_n = a_{n-1} + a_{n-2}").unknown_starts == ("a_0", "a_1")
    assert solve("a_n = a_{n-2}; a_0 = 1; a_4 = 1").unknown_starts == ("a_1",)
    with pytest.raises(InputError, match="contradict"):
        solve("a_n = 2 a_{n-1}; a_0 = 1; a_3 = 7")
    with pytest.raises(DoesNotExistError):
        solve("a_n = n a_{n-1}; a_0 = 1").term("a", -1)


def test_induction_steps():
    process = solve("a_n = n a_{n-1} + n!; a_0 = 1")
    assert process.satisfied_by(lambda at: factorial(at[0] + 1))
    assert not process.satisfied_by(lambda at: factorial(at[0]))
    exceptional = solve(r"a_n = 2 a_{n-1}, n \ge 2; a_0 = 1; a_1 = 1")
    assert exceptional.term("a", 3) == 4
    assert not exceptional.satisfied_by(lambda at: power(scalar(2), at[0]))
    pair = solve("a_n = 2 a_{n-1} + b_{n-1}; b_n = a_{n-1} + 2 b_{n-1}; a_0 = 1; b_0 = 0")
    assert pair.order == 2 and pair.satisfied_by(lambda at: (power(scalar(3), at[0]) + 1) / 2)


def test_rules():
    pascal = solve("C(n, k) = C(n-1, k-1) + C(n-1, k); C(n, 0) = 1; C(n, n) = 1")
    assert pascal.entry(30, 12) == 86493225
    assert pascal.satisfied_by(lambda at: binomial(*at))
    assert not pascal.satisfied_by(lambda at: 2 * binomial(*at))
    with pytest.raises(DoesNotExistError):
        pascal.entry(2, 3)
    fraction = solve("u_{n+1} = u_n/(1 + u_n); u_0 = 1")
    assert fraction.term("u", 3000) == ONE / 3001
    assert fraction.order == 1 and fraction.satisfied_by(lambda at: 1 / (at[0] + 1))
    assert solve(r"C_n = \sum_{i=0}^{n-1} C_i C_{n-1-i}; C_0 = 1").term("C", 10) == 16796
    with pytest.raises(LimitError):
        solve("u_n = u_{n-1}^2 + 1; u_0 = 1").term("u", 40)
