from fractions import Fraction as F
from itertools import product as grid

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symtsa.algebra.numbers import balls
from symtsa.algebra.numbers.elementary import PI, I, absolute, cos, sqrt, substitute
from symtsa.algebra.numbers.polynomial import Polynomial, product
from symtsa.algebra.numbers.scalar import ONE, scalar, variable
from symtsa.algebra.regions.conditions import FALSE, TRUE, all_of, compare
from symtsa.algebra.regions.location import all_inside, all_outside, count_roots, locate, none_on_circle, step_down
from symtsa.algebra.regions.region import Region, holds
from symtsa.errors import DoesNotExistError, LimitError, UndecidedError

a, b = variable("a"), variable("b")
ROOT_TWO = sqrt(scalar(2))


def lag(coefficient, period=1):
    return Polynomial([1, -coefficient]).inflated(period)


def generic(degree):
    return Polynomial([1, *(variable(f"c{n}") for n in range(1, degree + 1))])


def point_of(p):
    return {f"c{n}": c for n, c in enumerate(p)}


# Each factor comes with the modulus of its reciprocal roots.
moduli = st.sampled_from([F(1, 3), F(1, 2), F(9, 10), F(1), F(10, 9), F(2), F(3)])
real_factors = st.builds(lambda r, sign: (lag(sign * r), r), moduli, st.sampled_from([1, -1]))
complex_factors = st.builds(lambda r, c: (Polynomial([1, F(c, 2) * r, r * r]), r), moduli, st.integers(-3, 3))
factors = real_factors | complex_factors


def expected_count(drawn):
    tests = (lambda r: r > 1, lambda r: r == 1, lambda r: r < 1)
    return tuple(sum(f.degree for f, r in drawn if test(r)) for test in tests)


@given(st.lists(st.tuples(factors, st.sampled_from([1, 1, 4])), max_size=6))
def test_known_roots_are_counted_and_located(drawn):
    drawn = [(f.inflated(period), r) for (f, r), period in drawn]
    p = product(f for f, _ in drawn)
    assert count_roots(p) == expected_count(drawn)
    located = locate(p * 3, Region())
    assert product(part.factor**part.multiplicity for part in located) == p
    sides = ("inside", "on", "outside")
    assert count_roots(p) == tuple(sum(f.factor.degree * f.multiplicity for f in located if f.side == s) for s in sides)


@given(st.lists(st.integers(-2, 2), min_size=1, max_size=9), st.sampled_from([1, -1, 2]))
def test_small_integer_polynomials_against_mpmath(middle, last):
    p = Polynomial([1, *middle, last])
    with mpmath.workdps(40):
        sizes = [
            abs(root) - 1
            for f, multiplicity in p.factors()
            for root in multiplicity
            * mpmath.polyroots([int(c) for c in f.reversed().rational.numer().coeffs()], maxsteps=500, extraprec=200)
        ]
    inside, outside = sum(size < -1e-25 for size in sizes), sum(size > 1e-25 for size in sizes)
    assert count_roots(p) == (inside, p.degree - inside - outside, outside)


@pytest.mark.parametrize(
    ("p", "count"),
    [
        (lag(1 - F(1, 10**17)) * lag(1 + F(1, 10**40)) * lag(-1), (1, 1, 1)),
        (lag(F(9, 10)) * lag(F(4, 5), 365) * lag(1), (0, 1, 366)),
        (lag(2) * lag(1) * lag(1, 365), (1, 366, 0)),
        (Polynomial([1, 1, 0, -1, -1, -1, -1, -1, 0, 1, 1]), (1, 8, 1)),
        (Polynomial([1, -ROOT_TWO, 1]) * lag(ROOT_TWO), (1, 2, 0)),
        (Polynomial([1, -2 * cos(2 * PI / 7), 1]) ** 2, (0, 4, 0)),
        (lag(I / 2) * lag(2 + I), (1, 0, 1)),
        (lag(PI / 3) * lag(3 / PI), (1, 0, 1)),
    ],
)
def test_hard_counts(p, count):
    assert count_roots(p) == count


@given(st.lists(factors, min_size=1, max_size=3), st.integers(0, 1))
def test_conditions_at_known_roots(drawn, spare):
    p = product(f for f, _ in drawn)
    symbolic = generic(p.degree + spare)
    point = point_of(p) | {f"c{p.degree + 1}": scalar(0)}
    inside, on, outside = expected_count(drawn)
    assert holds(all_outside(symbolic), point) == (outside == p.degree)
    assert holds(all_inside(symbolic), point) == (inside == symbolic.degree)
    if symbolic.degree <= 5:
        assert holds(none_on_circle(symbolic), point) == (not on)


@pytest.mark.parametrize(
    "p",
    [
        Polynomial([1, -a, -b]),
        Polynomial([1, a, F(1, 2), b]),
        Polynomial([1, a, 0, 0, b]),
        Polynomial([1, a, b, a, 1]),
        Polynomial([1, a, 0, b, 0, a * b]),
        Polynomial([1, a / (1 + b**2), ROOT_TWO / 2, b / 2]),
        lag(a) * lag(b, 4) * lag(F(1, 2)),
        Polynomial.sparse({0: ONE, 1: -a, 12: -b}),
    ],
)
def test_mixed_conditions_on_a_grid(p):
    for values in grid([-2, -1, F(-1, 2), 0, F(1, 3), F(3, 5), 1], repeat=2):
        point = dict(zip("ab", map(scalar, values), strict=True))
        inside, on, _ = count_roots(p.map(lambda c, point=point: substitute(c, point)))
        assert holds(all_outside(p), point) == (not inside and not on)
        if p.degree < 12:
            assert holds(none_on_circle(p), point) == (not on)


@pytest.mark.parametrize(
    "terms, counts", [({0: 1, 1: 2, 2: 2, 3: -1}, (2, 0, 1)), ({0: 1, 20: 1, 73: -1}, (30, 2, 41))]
)
def test_a_singular_table(terms, counts):
    assert count_roots(Polynomial(terms.get(n, 0) for n in range(max(terms) + 1))) == counts


def test_textbook_shapes():
    assert all_outside(lag(a, 12)) == compare(absolute(a), "<", 1)
    assert all_inside(lag(a)) == compare(absolute(a), ">", 1)
    triangle = compare(a + b, "<", 1), compare(b - a, "<", 1), compare(absolute(b), "<", 1)
    assert all_outside(Polynomial([1, -a, -b])) == all_of(*triangle)
    assert all_outside(lag(1 / (2 + a**2))) == TRUE
    assert all_outside(Polynomial([1, a, 1])) == FALSE
    assert all_outside(lag(a) * lag(1)) == FALSE


def test_large_symbolic_factors_are_refused():
    for p in (generic(12), Polynomial.sparse({0: ONE, 1: a, 365: b})):
        with pytest.raises(LimitError):
            all_outside(p)
    with pytest.raises(UndecidedError):
        none_on_circle(generic(6))


def test_step_down_is_the_pacf():
    assert step_down(Polynomial([1, -a, -b])) == [a / (1 - b), b]
    assert step_down(lag(a, 3)) == [0, 0, a]
    with pytest.raises(DoesNotExistError):
        step_down(Polynomial([1, a, 1]))


@pytest.mark.parametrize(("p", "side"), [(lag(F(1, 2), 12), "outside"), (lag(1, 12), "on"), (lag(16, 4), "inside")])
def test_seasonal_factors_stay_whole(p, side):
    assert [(part.factor, part.side) for part in locate(p, Region())] == [(p, side)]
    mixed = locate(p * lag(a), Region(compare(a, ">", 3)))
    assert {(part.factor, part.side) for part in mixed} == {(p, side), (lag(a), "inside")}


@pytest.mark.parametrize(
    ("p", "condition"),
    [
        (Polynomial([1, -1, -1]), TRUE),
        (Polynomial([1, 3, 1]).inflated(4), TRUE),
        (Polynomial([1, -a, 1]), compare(absolute(a), ">", 2)),
        (Polynomial([1, -a, -b]), all_of(compare(a + b, ">", 1), compare(b - a, "<", 1))),
    ],
)
def test_quadratics_split_across_the_circle(p, condition):
    region = Region(condition)
    located = {part.side: part.factor for part in locate(p, region)}
    assert located["inside"] * located["outside"] == p
    for point in region.samples(p.variables):
        sizes = {side: abs(balls.approximate(f[p.period], point)) for side, f in located.items()}
        assert sizes["outside"] < 1 < sizes["inside"]


def test_sides_that_do_not_split():
    assert [part.side for part in locate(Polynomial([1, -1, -1, -1]), Region())] == ["both"]
    assert [part.side for part in locate(Polynomial([1, a, 1]), Region(compare(a**2, "<=", 4)))] == ["on"]
    assert [part.side for part in locate(generic(7), Region(all_outside(generic(7))))] == ["outside"]
    with pytest.raises(UndecidedError, match="depends on a"):
        locate(lag(a), Region(compare(a, ">", 0)))
