from dataclasses import replace

import pytest

import symtsa as ts
from symtsa.algebra.numbers.matrix import Matrix
from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.numbers.scalar import ONE, ZERO, scalar, variable
from symtsa.algebra.regions.conditions import compare
from symtsa.errors import InputError
from symtsa.families.model.assembly import scalar_system, substituted, vector_system
from symtsa.language.models.reader import at_order, read_system
from symtsa.notation.write.latex import latex

PHI = variable("phi")
A = Matrix.of([[PHI, 1], [0, ONE / 2]])


def assert_reads_back(system):
    read = read_system("; ".join(map(latex, system.statements)))
    fields = ("equations", "covariance", "means", "ar_factors", "ma_factors", "given", "origin", "first_time", "rule")
    assert replace(system, **{name: getattr(read, name) for name in fields}) == system


def test_factors_are_normalised():
    system = scalar_system([Polynomial([2, -1]), Polynomial([1, -1])], [Polynomial([0, 4, 2])], None, scalar(6))
    typed = read_system("(1 - B/2)(1 - B) Y_t = 3 + 2 (1 + B/2) e_{t-1}")
    assert (system.equations, system.ar_factors, system.region) == (typed.equations, typed.ar_factors, typed.region)
    assert_reads_back(system)


def test_a_symbolic_variance_is_positive():
    system = scalar_system([Polynomial([1, -PHI])], [], variable("v"), ZERO)
    assert (system.parameters, system.region.sign(variable("v"))) == (("phi", "v"), 1)
    with pytest.raises(InputError, match="positive"):
        scalar_system([], [], -ONE, ZERO)


def test_vector_system():
    system = vector_system([A], [A], None, Matrix.of([[1], [2]]))
    typed = read_system(r"y_t = (1, 2)' + A y_{t-1} + e_t + A e_{t-1}; A = [[\phi, 1], [0, 1/2]]")
    assert (system.equations, system.covariance, system.region) == (typed.equations, typed.covariance, typed.region)
    assert_reads_back(system)


@pytest.mark.parametrize(
    ("rows", "cause"), [([[1, 2], [2, 1]], "semidefinite"), ([[1, 1], [0, 1]], "symmetric"), ([[1]], "shapes")]
)
def test_bad_covariances(rows, cause):
    with pytest.raises(InputError, match=cause):
        vector_system([A], [], Matrix.of(rows), None)


@pytest.mark.parametrize(
    "text",
    [
        r"Y_t = c + \phi Y_{t-1} + e_t; |\phi| < 1; c > 0; Y_T = \phi",
        r"(1 - \phi B)(1 - B) Y_t = e_t, t \ge 1; Y_0 \sim N(0, 2)",
        r"Y_t = X_t + e_t; X_t = \phi X_{t-1} + u_t; Cov(e_t, u_t) = c",
        r"Y_t = \phi Y_{t-1} + \mu_t + e_t; \mu_{t+2} = \mu_t; \mu_1 = 3",
        r"x_{n+1} = \phi x_n (1 - x_n); x_0 = 0.2",
    ],
)
def test_substitution_recomputes_the_statements(text):
    system = substituted(read_system(text), {"phi": scalar(2)})
    assert "phi" not in system.parameters
    assert_reads_back(system)


def test_only_falsified_conditions_are_dropped():
    system = read_system(r"AR(2); |\phi_2| < 1; \phi_1 + \phi_2 < 1; \phi_1 > 0")
    assert substituted(system, {"phi_2": scalar(-2)}).region.decide(compare(variable("phi_1"), "<", 3))
    assert substituted(system, {"phi_1": scalar(5)}).region.find() is not None


def test_a_negative_variance_is_refused():
    with pytest.raises(InputError, match="negative"):
        substituted(read_system(r"Y_t = e_t; e_t \sim WN(0, v)"), {"v": -ONE})


def test_values_carry_over_to_other_orders():
    system = substituted(read_system("AR(p)"), {"phi_1": ONE / 2, "sigma": scalar(2)})
    assert at_order(system, 2).parameters == ("phi_2",)


def test_a_model_keeps_the_law_of_its_noise():
    m = ts.model(r"Y_t = \phi Y_{t-1} + e_t; e_t \sim N(0, 3)").subs({"phi": 0.5})
    assert ts.check(m, r"Y_t \sim N(0, 4)")
    assert ts.model(m.text) == m != ts.AR([0.5], 3)
    assert len({m.system, replace(m.system)}) == 1
