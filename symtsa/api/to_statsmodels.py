"""Models for statsmodels, which is imported only when it is used."""

from functools import cache
from importlib import import_module
from typing import Any

from symtsa.algebra.numbers.matrix import Matrix
from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.numbers.scalar import ONE
from symtsa.algebra.sequences.form import Form
from symtsa.errors import InputError, SymtsaError
from symtsa.families.model.numeric import real
from symtsa.families.steady.vector import Multivariate
from symtsa.quantities.setting import Setting


def library(name: str) -> Any:
    try:
        return import_module(f"statsmodels.tsa.{name}")
    except ImportError:
        raise SymtsaError("this needs statsmodels: pip install statsmodels") from None


def to_statsmodels(setting: Setting) -> Any:
    """See `Model.to_statsmodels`. The setting has numbers for all its parameters."""
    if not setting.is_steady:
        raise InputError("statsmodels has no process for a recurrence, or a started or time-varying model")
    if not (name := setting.series):
        return _to_vector(setting.vector)
    process = setting.steady
    arma, mean = process.arma(name), process.trend(name)
    if not process.sides.is_outside_or_on(arma.ar):
        raise InputError("statsmodels gives wrong moments for a model that is not causal: convert its wold() instead")
    if mean.variables:
        raise InputError("an ArmaProcess of statsmodels cannot represent a trend or a drift: convert its difference()")
    return _arma_process(_coefficients(arma.ar), _coefficients(arma.ma), real(mean), real(arma.variance))


def _arma_process(ar: list[float], ma: list[float], mean: float, sigma2: float) -> Any:
    process = _scaled_process()(ar, ma)
    process.mean, process.sigma2 = mean, sigma2
    return process


_arma_process.__module__ = "symtsa"


@cache
def _scaled_process() -> Any:
    base: Any = library("arima_process").ArmaProcess

    class ScaledArmaProcess(base):  # type: ignore[misc]
        """statsmodels' own class takes the mean to be 0 and the variance of the noise to be 1."""

        mean, sigma2 = 0.0, 1.0

        def acovf(self, nobs: int | None = None) -> Any:
            return self.sigma2 * super().acovf(nobs)

        def periodogram(self, nobs: int | None = None) -> Any:
            frequencies, density = super().periodogram(nobs)
            return frequencies, self.sigma2 * density

        def generate_sample(self, nsample: Any = 100, scale: float | None = None, *others: Any, **named: Any) -> Any:
            scale = self.sigma2**0.5 if scale is None else scale
            return self.mean + super().generate_sample(nsample, scale, *others, **named)

        def __reduce__(self) -> tuple[Any, ...]:
            return _arma_process, (self.ar.tolist(), self.ma.tolist(), self.mean, self.sigma2)

    return ScaledArmaProcess


def _coefficients(polynomial: Polynomial) -> list[float]:
    return list(map(real, polynomial.coefficients))


def _array(matrix: Matrix) -> list[list[float]]:
    return [list(map(real, row)) for row in matrix.rows]


def _to_vector(process: Multivariate) -> Any:
    module = library("vector_ar.var_model")
    import numpy as np

    loading, *lagged = process.ma_coefficients
    if lagged:
        raise InputError("a VARProcess of statsmodels cannot represent moving-average terms")
    if not process.sides.is_outside_or_on(process.determinant):
        raise InputError("statsmodels gives wrong moments for a model that is not causal")
    names, size = process.names, len(process.names)
    forms = (
        Form.of(
            [(name, 0, ONE)]
            + [
                (other, -lag, -a[i, j])
                for lag, a in enumerate(process.coefficients, 1)
                for j, other in enumerate(names)
            ]
        )
        for i, name in enumerate(names)
    )
    constants = [process.level(form) for form in forms]
    if any(constant.variables for constant in constants):
        raise InputError("a VARProcess of statsmodels cannot represent a trend")
    return module.VARProcess(
        np.array([*map(_array, process.coefficients)] or np.zeros((1, size, size))),
        np.array([[real(constant)] for constant in constants]),
        np.array(_array(loading @ process.system.covariance @ loading.transposed())),
        names=list(names),
        _params_info={"k_trend": 1, "k_exog_user": 0},
    )
