import operator
import pickle
from fractions import Fraction as F
from itertools import product

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from symtsa.algebra.numbers import balls
from symtsa.algebra.numbers.elementary import PI, I, absolute, cos, exp, named_root, sin, sqrt
from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.numbers.scalar import scalar, variable
from symtsa.algebra.regions.conditions import FALSE, TRUE, all_of, any_of, compare
from symtsa.algebra.regions.location import all_outside
from symtsa.algebra.regions.region import Region, holds
from symtsa.errors import UndecidedError

x, y, z, w = map(variable, "xyzw")
TRIANGLE = all_of(compare(x + y, "<", 1), compare(y - x, "<", 1), compare(absolute(y), "<", 1))
GAP = sqrt(x**2 + 4 * y)
OPERATORS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def within_one(value):
    return compare(absolute(value), "<", 1)


def autoregression(order):
    return all_outside(Polynomial([1, *(-variable(f"phi_{n + 1}") for n in range(order))]))


@pytest.mark.parametrize(
    "spelling",
    [
        all_of(compare(absolute(x), "<", 1 - y), compare(y, ">", -1)),
        all_of(compare(x**2, "<", (1 - y) ** 2), compare(y**2, "<", 1)),
        all_of(within_one(x / (1 - y)), within_one(y)),
        all_of(within_one((x + GAP) / 2), within_one((x - GAP) / 2)),
    ],
)
def test_spellings_of_the_triangle_agree(spelling):
    assert Region(TRIANGLE).decide(spelling) is True
    assert Region(spelling).decide(TRIANGLE) is True


def test_regions_that_differ_only_on_a_boundary():
    closed = Region(all_of(compare(absolute(x), "<", 1 - y), compare(y, ">=", -1)))
    assert closed.decide(TRIANGLE) is None
    assert closed.find(compare(absolute(y), ">=", 1))["y"] == -1


@pytest.mark.parametrize(
    "square", [(x**2 - 2) ** 2 + (y - x) ** 2, (x**3 - 2) ** 2 + (y**2 - x) ** 2, (x**5 - x - 1) ** 2 + y**2]
)
def test_isolated_irrational_points_are_found(square):
    condition = compare(square, "<=", 0)
    point = Region(condition).find()
    assert holds(condition, point)
    assert abs(balls.approximate(square, point)) < 1e-20
    assert Region().decide(compare(square, ">", 0)) is None
    assert Region(condition).find(compare(x, ">", 2)) is None


def test_signs_at_algebraic_points_are_exact():
    root = named_root(scalar(0), *map(scalar, [-2, 0, 0, 1]))
    assert holds(compare(x**3, "=", 2), {"x": root})
    assert holds(compare(x**3, "<", 2 + F(1, 10**200)), {"x": root})
    assert not holds(compare(1 / (x**3 - 2), "!=", 0), {"x": root})
    assert holds(compare(8 * x**3 - 4 * x**2 - 4 * x, "=", -1), {"x": cos(PI / 7)})


def test_undefined_and_complex_values():
    assert not holds(compare(1 / x, "!=", 0), {"x": scalar(0)})
    assert not holds(compare(sqrt(x), ">=", 0), {"x": scalar(-1)})
    assert holds(compare(sqrt(x), "!=", 0), {"x": scalar(-1)})
    assert Region().decide(compare(1 / x**2, ">", 0)) is None
    assert Region().sign(1 / x**2) == 1
    assert Region().decide(compare(sqrt(x), ">=", 0)) is None
    assert Region().find(compare(sqrt(x), "=", 2 * I)) == {"x": -4}
    assert Region().find(compare(sqrt(x), "=", -2)) is None


def test_signs_on_textbook_regions():
    arma = Region(all_of(within_one(x), within_one(y), compare(z, ">", 0)))
    assert arma.sign(z**2 * (1 + 2 * x * y + y**2) / (1 - x**2)) == 1
    assert arma.sign(x + y) is None
    assert arma.simplify(sqrt(z**2 * (x - 1) ** 2 * y**2)) == z * (1 - x) * absolute(y)
    assert Region(compare(x, "=", y)).sign(x**2 - y**2) == 0
    assert Region(compare(x, ">", sqrt(scalar(2)))).sign(x**2 - 2) == 1


def test_other_functions():
    assert Region(within_one(x)).sign(1 + x**2 - 2 * x * cos(w)) == 1
    assert Region().decide(compare(sin(w) + cos(w), "<", 2)) is True
    assert Region().sign(exp(x) + y**2) == 1
    for condition in (compare(cos(w), "=", F(1, 3)), all_of(compare(w, "<", PI), compare(w, ">", F(314, 100)))):
        assert holds(condition, Region(condition).find())
    with pytest.raises(UndecidedError):
        Region().find(compare(exp(x), "<", x))


def test_many_variables():
    causal = autoregression(7)
    region = Region(causal)
    assert region.decide(causal) is True
    assert region.sign(sum(variable(f"phi_{n + 1}") for n in range(7)) - 1) == -1
    assert holds(causal, region.find(compare(variable("phi_7"), "<", 0)))
    assert Region(autoregression(3)).decide(within_one(variable("phi_3"))) is True
    sphere = compare(x**2 + y**2 + z**2 + w**2, "=", 1)
    assert holds(sphere, Region(sphere).find())


def test_empty_and_whole():
    assert Region().find() == {}
    assert Region(FALSE).find() is None
    assert Region(all_of(compare(x, ">", 1), within_one(x))).find(compare(y, ">", 0)) is None
    assert Region().decide(TRUE) is True
    assert Region().decide(FALSE) is False
    assert list(Region().samples([])) == [{}]
    assert list(Region(compare(x**2, "<", 0)).samples(["y"])) == []


def test_regions_are_values():
    region = Region(TRIANGLE)
    region.find()["x"] = None
    copy = pickle.loads(pickle.dumps(region))
    assert copy == region
    assert hash(copy) == hash(region)
    assert holds(TRIANGLE, copy.find())


def test_samples_are_varied():
    points = list(Region(TRIANGLE).samples(["x", "z"], [x**2 + 4 * y]))
    assert all(holds(TRIANGLE, point) and set(point) == set("xyz") for point in points)
    assert len({*points[0].values(), *map(scalar, [0, 1, -1])}) == 6
    assert {balls.sign(x**2 + 4 * y, point) for point in points} == {-1, 0, 1}
    assert max(abs(point["z"].fraction) for point in points) > 10


def test_samples_reach_components_boundaries_and_curves():
    pieces = any_of(compare(x, "<=", -7), compare((x - 50) ** 2, "<", F(1, 100)))
    values = [point["x"].fraction for point in Region(pieces).samples("x")]
    assert -7 in values
    assert max(values) > 49
    for equation in (compare(x**2 + 4 * y, "=", 0), compare(x**2 + y**2, "=", 1), compare(x * y * z, "=", 1)):
        points = list(Region(equation).samples("x"))
        assert len(points) > 8
        assert all(holds(equation, point) for point in points)


def conic(c, a, b, modulus):
    return c[0] + c[1] * a + c[2] * b + c[3] * a * b + c[4] * a**2 + c[5] * b**2 + c[6] * modulus(a - b)


atoms = st.tuples(st.lists(st.integers(-2, 2), min_size=7, max_size=7), st.sampled_from(sorted(OPERATORS)))


@given(st.lists(atoms, min_size=2, max_size=3))
def test_find_against_a_grid(drawn):
    condition = all_of(*(compare(conic(c, x, y, absolute), relation, 0) for c, relation in drawn))
    try:
        point = Region(condition).find()
    except UndecidedError:
        reject()
    if point is None:
        grid = product([F(n, 4) for n in range(-10, 11)], repeat=2)
        assert not any(all(OPERATORS[r](conic(c, a, b, abs), 0) for c, r in drawn) for a, b in grid)
    else:
        a, b = (balls.approximate(point.get(name, scalar(0))).real for name in "xy")
        values = [(conic(c, a, b, abs), relation) for c, relation in drawn]
        assert all(OPERATORS[relation](round(value, 9), 0) for value, relation in values)


@settings(max_examples=8)
@given(st.lists(st.integers(-3, 3), min_size=6, max_size=6), st.integers(-4, 4))
def test_a_planted_point_with_roots_is_never_denied(c, planted):
    value = c[0] + c[1] * x + c[2] * sqrt(x + c[3]) + c[4] * sqrt(c[5] - x)
    for relation in OPERATORS:
        condition = compare(value * (x**2 + 1), relation, 0) if value else TRUE
        pinned = all_of(compare(x, ">=", planted), compare(x, "<=", planted), condition)
        assert (Region(pinned).find() is not None) == holds(condition, {"x": scalar(planted)})
