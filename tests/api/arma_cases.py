"""Generated ARMA models, and numerics for them that share no code with the package."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import sympy as sp
from hypothesis import strategies as st

import symtsa as ts

GRID = 2**13
OMEGA = 2 * np.pi * np.arange(GRID) / GRID
INSIDE = [Fraction(n, 10) for n in (-9, -7, -5, -2, 3, 4, 5, 8)]
OUTSIDE = [Fraction(n, 2) for n in (-5, -3, 3, 4, 7)]
PAIRS = [[1, Fraction(-1), Fraction(1, 2)], [1, Fraction(3, 5), Fraction(4, 5)], [1, Fraction(-1, 2), Fraction(-1, 4)]]
UNSTABLE_PAIRS = [[1, -1, -1], [1, -1, 2]]


def multiplied(factors):
    result = [Fraction(1)]
    for factor in factors:
        result = list(np.convolve(np.array(result, dtype=object), np.array(factor, dtype=object)))
    return result


def operators(causal=True, most=2):
    """Products of linear, repeated, quadratic and seasonal factors."""
    roots = st.sampled_from(INSIDE if causal else INSIDE + OUTSIDE)
    factor = st.one_of(
        roots.map(lambda r: [1, -r]),
        roots.map(lambda r: [1, -2 * r, r * r]),
        st.sampled_from(PAIRS if causal else PAIRS + UNSTABLE_PAIRS),
        roots.map(lambda r: [1, 0, 0, 0, -r]),
    )
    return st.lists(factor, max_size=most).map(multiplied)


@dataclass
class Case:
    ar: list
    ma: list
    sigma2: int = 2

    def model(self, **more):
        return ts.ARMA([-c for c in self.ar[1:]], self.ma[1:], self.sigma2, **more)

    def response(self, omega=OMEGA):
        z = np.exp(-1j * np.asarray(omega))
        return np.polyval(np.array(self.ma[::-1], float), z) / np.polyval(np.array(self.ar[::-1], float), z)

    def psi(self):
        """The weights by quadrature on the unit circle. Negative lags index from the end."""
        return np.fft.ifft(self.response()).real

    def acvf(self):
        return np.fft.ifft(self.sigma2 * abs(self.response()) ** 2).real

    def toeplitz(self, size):
        return self.acvf()[abs(np.subtract.outer(np.arange(size), np.arange(size)))]


def cases(causal=True, most=2):
    return st.builds(Case, operators(causal, most), operators(causal, 1))


def floats(values):
    return np.array([complex(sp.N(value, 30)).real for value in values])


def on_array(formula, symbol, values):
    values = np.asarray(values)
    with np.errstate(all="ignore"):
        return np.broadcast_to(sp.lambdify(symbol, formula, "numpy")(values), values.shape)


def close(actual, expected, tolerance=1e-7):
    expected = np.asarray(expected)
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance * max(1e-3, np.abs(expected).max()))
