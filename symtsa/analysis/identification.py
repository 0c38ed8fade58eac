"""Parameters from autocorrelations: the method of moments, on the invertible branch."""

from collections.abc import Sequence as Values

from symtsa.algebra.numbers.matrix import Matrix
from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.numbers.scalar import ONE, Scalar
from symtsa.algebra.regions.conditions import FALSE, Condition, all_of, compare
from symtsa.algebra.regions.location import all_outside
from symtsa.algebra.regions.region import Region
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.analysis.arma import Arma, spectral_factor
from symtsa.analysis.sides import Sides
from symtsa.analysis.spectrum import squared_modulus
from symtsa.errors import DoesNotExistError


def from_autocorrelations(correlations: Values[Scalar], p: int, q: int, region: Region) -> tuple[Arma, Condition]:
    """The causal ARMA(p, q) with variance 1 that has ρ_1, …, ρ_{p+q}, and the condition for its roots to be real.

    The Yule–Walker equations at lags q + 1, …, q + p give Φ. Then Φ(B) y_t is a moving average with known
    autocovariances, and spectral factorisation gives Θ with no root inside the circle (Box and Jenkins).
    """
    rho = [ONE, *correlations]
    toeplitz = Matrix.of([rho[abs(q + i - j)] for j in range(p)] for i in range(p))
    try:
        phi = toeplitz.solve(Matrix.of([rho[q + 1 + i]] for i in range(p)))
    except ZeroDivisionError:
        raise DoesNotExistError(
            f"these autocorrelations do not determine an ARMA({p},{q}); try a lower order"
        ) from None
    ar = Polynomial([ONE, *(-row[0] for row in phi.rows)])
    if not ar.variables and all_outside(ar) == FALSE:
        raise DoesNotExistError(f"no causal ARMA({p},{q}) has these autocorrelations")
    ma, variance = spectral_factor(filtered_correlations(ar, correlations, q), Sides(region, [ar]))
    radicals = (g.square for c in ma for g in c.generators if g.name == "sqrt" and g.square is not None)
    return Arma(ar, ma, variance), all_of(*(compare(square, ">=", 0) for square in radicals))


def filtered_correlations(ar: Polynomial, correlations: Values[Scalar], q: int) -> Sequence:
    """The autocovariances of ar(B) y_t up to lag q, where y_t has variance 1 and these first autocorrelations."""
    both = Sequence(Polynomial([*correlations[::-1], ONE, *correlations]), start=-len(correlations))
    return Sequence(Polynomial((squared_modulus(ar) * both).terms(-q, q + 1)), start=-q)
