"""Models are shared between threads, and so is FLINT's one precision."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy as sp
from flint import ctx

import symtsa as ts


@pytest.fixture
def together():
    """Runs a function in four threads that switch as often as Python allows."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    with ThreadPoolExecutor(4) as pool:
        yield lambda work: list(pool.map(work, range(4)))
    sys.setswitchinterval(interval)


@pytest.mark.parametrize(
    ("name", "count"), [("psi", 1500), ("acf", 400), ("pacf", 60), ("forecast_variance", 200), ("pi", 400)]
)
def test_terms_that_are_kept(name, count, together):
    shared, alone = (getattr(ts.ARMA([0.5, -0.25], [0.4], 1), name) for _ in range(2))
    expected = alone(range(count))
    assert together(lambda _: shared(range(count))) == [expected] * 4
    assert shared(range(count)) == expected


def test_a_recurrence_finds_its_closed_form_in_every_thread(together):
    m = ts.model("c_n = c_{n-1} + 2 c_{n-2} + n^5; c_0 = 3; c_1 = 1")
    assert len(set(together(lambda _: m.closed_form()))) == 1


def test_the_precision_is_left_as_it_was(together):
    def work(seed):
        models = (ts.AR([sp.Rational(1, n), 0, sp.Rational(1, 5 + seed)], 1) for n in range(3, 20))
        return [max(abs(complex(root)) for root in m.poles()) < 1 for m in models]

    before = ctx.prec
    assert all(map(all, together(work)))
    assert ctx.prec == before
