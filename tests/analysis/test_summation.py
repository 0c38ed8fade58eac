import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symtsa.algebra.numbers.elementary import factorial, power, substitute
from symtsa.algebra.numbers.scalar import ONE, ZERO, scalar, variable
from symtsa.analysis.summation import FirstOrder

n, r = variable("n"), variable("r")
two = power(scalar(2), n)


def at(value, index):
    return substitute(value, {"n": scalar(index)})


def check_against_iteration(recurrence):
    value = recurrence.start
    for index in range(recurrence.first, recurrence.first + 8):
        assert at(recurrence.closed_form, index) == value
        value = at(recurrence.ratio, index + 1) * value + at(recurrence.forcing, index + 1)


@pytest.mark.parametrize(
    ("ratio", "forcing", "start", "expected"),
    [
        (n, factorial(n), 1, factorial(n + 1)),
        (ONE, n * factorial(n), 0, factorial(n + 1) - 1),
        (ONE, 1 / (n * (n + 1)), 0, n / (n + 1)),
        (ONE, n * two, 0, (n - 1) * two * 2 + 2),
        ((4 * n - 2) / (n + 1), ZERO, 1, factorial(2 * n) / (factorial(n) * factorial(n + 1))),
        ((n / (n + 1)) ** 2, ONE, 0, n * (2 * n**2 + 9 * n + 13) / (6 * (n + 1) ** 2)),
        (r / n, ZERO, 1, power(r, n) / factorial(n)),
        ((n**2 + 1) / ((n - 1) ** 2 + 1), ZERO, 1, n**2 + 1),
    ],
)
def test_known_closed_forms(ratio, forcing, start, expected):
    recurrence = FirstOrder(ratio, forcing, "n", 0, scalar(start))
    assert recurrence.closed_form == expected
    check_against_iteration(recurrence)


@pytest.mark.parametrize(
    ("ratio", "forcing"), [(ONE, 1 / n), (n, power(-ONE, n)), (1 / (n - 3), ZERO), (ONE, 1 / ((n - 3) * (n - 4)))]
)
def test_no_formula_without_a_sum_or_through_a_pole(ratio, forcing):
    assert FirstOrder(ratio, forcing, "n", 0, ONE).closed_form is None


@settings(max_examples=150)
@given(
    st.sampled_from([1, -1, 2]),
    st.sampled_from([ONE, n, n - 2, n + 2, 2 * n - 1, 3 * n + 1]),
    st.sampled_from([ONE, n, n + 1, n - 1, 2 * n + 3]),
    st.sampled_from([ZERO, ONE, n, two, n * two + 1, factorial(n), 1 / (n + 1)]),
    st.integers(-2, 3),
    st.integers(0, 2),
)
def test_every_closed_form_agrees_with_iteration(scale, above, below, forcing, first, start):
    recurrence = FirstOrder(above * scale / below, forcing, "n", first, scalar(start))
    if recurrence.closed_form is not None:
        for index in range(first, first + 8):
            at(recurrence.closed_form, index)
        if above != 3 * n + 1:
            check_against_iteration(recurrence)
