from fractions import Fraction

import pytest

from symtsa.algebra.numbers.scalar import scalar
from symtsa.algebra.regions.region import holds
from symtsa.errors import InputError
from symtsa.evaluation.evaluator import Evaluator
from symtsa.evaluation.relations import condition_of
from symtsa.notation.read.reader import read

HALF = Fraction(1, 2)


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("-1 < a < 1", (0, 0), (1, 0)),
        ("|a|, |b| < 1", (HALF, -HALF), (HALF, -2)),
        (r"a \ne \pm 1", (0, 0), (-1, 0)),
        (r"a = \pm 1", (-1, 0), (0, 0)),
        (r"a \ne 0, 1", (2, 0), (1, 0)),
        ("a, b = 1, 2", (1, 2), (2, 1)),
        (r"a \in (0, 1)", (HALF, 0), (1, 0)),
        (r"a \in [0, 1]", (1, 0), (2, 0)),
        (r"a \in (0, \infty)", (9, 0), (0, 0)),
        (r"a \in \{1, 3\}", (3, 0), (2, 0)),
        ("a > 1 or a < 0 and b > 0", (-1, 1), (-1, -1)),
    ],
)
def test_condition_separates_points(text, inside, outside):
    condition = condition_of(Evaluator(), read(text), {})
    at = [holds(condition, dict(zip("ab", map(scalar, point), strict=True))) for point in (inside, outside)]
    assert at == [True, False]


@pytest.mark.parametrize("text", ["a + b", r"a \approx 1", r"a \in b", r"\sqrt{-1} < a"])
def test_what_is_no_condition_is_refused(text):
    with pytest.raises(InputError):
        condition_of(Evaluator(), read(text), {})
