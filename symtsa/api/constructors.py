"""The ways to make a model: from text, from coefficients, from operators and from autocorrelations.

Signs are as in R: Y_t = c + Σ ar_j Y_{t-j} + e_t + Σ ma_j e_{t-j}. With no `sigma2`, the variance is sigma_e².
`assume` is a SymPy condition on the parameters, or a list of them.
"""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

import sympy

from symtsa import limits
from symtsa.algebra.numbers.matrix import Matrix
from symtsa.algebra.numbers.polynomial import Polynomial, difference, product
from symtsa.algebra.numbers.scalar import ONE, ZERO
from symtsa.algebra.regions.conditions import TRUE, Condition, all_of
from symtsa.algebra.regions.region import Region
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.analysis.forcing import filtered
from symtsa.analysis.identification import from_autocorrelations
from symtsa.api.arguments import coefficients, conditions, is_list, listed, whole
from symtsa.api.model import Model, model_of
from symtsa.api.operators import B, factors_of
from symtsa.api.recurrence_model import Recurrence
from symtsa.api.scalar_model import ScalarModel
from symtsa.api.symbolic import Symbols, from_sympy, symbols_of
from symtsa.api.varying_model import VaryingModel
from symtsa.api.vector_model import VectorModel
from symtsa.errors import InputError
from symtsa.families.model.assembly import scalar_system, vector_system
from symtsa.families.model.conventions import Conventions, conventions_of
from symtsa.families.model.statements import statements_of
from symtsa.families.model.system import System

FACES = (Recurrence, ScalarModel, VaryingModel, VectorModel)
"""`model_of` chooses among these, which must have been imported by then."""
_LARGEST_MOMENT_SYSTEM = 200


def model(text: str | Model, conventions: Mapping[str, str] | str | Conventions | None = None) -> Any:
    """The model that `text` states in LaTeX, ASCII or Unicode, or names, as "ARMA(1,1)" does.

    `conventions` is a mapping or a book's name. A model that is passed in comes back with those conventions.
    """
    chosen = conventions_of(conventions)
    if isinstance(text, Model):
        return text if conventions is None else model_of(text.system, text.symbols, chosen, text.setting.subject)
    # The reader's grammar takes time to load, and models made from coefficients do not need it.
    from symtsa.language.models.reader import read_system

    return model_of(read_system(text, chosen), {}, chosen)


def AR(ar: Any, sigma2: Any = None, *, intercept: Any = None, mean: Any = None, assume: Any = None) -> Any:
    """Y_t = intercept + Σ ar_j Y_{t-j} + e_t."""
    return SARIMA(ar, sigma2=sigma2, intercept=intercept, mean=mean, assume=assume)


def MA(ma: Any, sigma2: Any = None, *, intercept: Any = None, mean: Any = None, assume: Any = None) -> Any:
    """Y_t = intercept + e_t + Σ ma_j e_{t-j}."""
    return SARIMA((), ma, sigma2=sigma2, intercept=intercept, mean=mean, assume=assume)


def ARMA(
    ar: Any = (), ma: Any = (), sigma2: Any = None, *, intercept: Any = None, mean: Any = None, assume: Any = None
) -> Any:
    """Y_t = intercept + Σ ar_j Y_{t-j} + e_t + Σ ma_j e_{t-j}. Give the intercept or the mean, and not both."""
    return SARIMA(ar, ma, sigma2=sigma2, intercept=intercept, mean=mean, assume=assume)


def ARIMA(
    ar: Any = (),
    ma: Any = (),
    d: int = 0,
    sigma2: Any = None,
    *,
    intercept: Any = None,
    mean: Any = None,
    assume: Any = None,
) -> Any:
    """The model whose dth difference is the ARMA model. `mean` is that of the differenced series."""
    return SARIMA(ar, ma, d, sigma2=sigma2, intercept=intercept, mean=mean, assume=assume)


def SARIMA(
    ar: Any = (),
    ma: Any = (),
    d: int = 0,
    sar: Any = (),
    sma: Any = (),
    D: int = 0,
    period: int | None = None,
    sigma2: Any = None,
    *,
    intercept: Any = None,
    mean: Any = None,
    assume: Any = None,
) -> Any:
    """φ(B) Φ(B^s) (1 - B)^d (1 - B^s)^D Y_t = intercept + θ(B) Θ(B^s) e_t, where s is the `period`."""
    named = {"ar": ar, "ma": ma, "sar": sar, "sma": sma}
    given = {name: listed(values, "coefficients") if is_list(values) else values for name, values in named.items()}
    parts = {name: coefficients(values, name) for name, values in given.items()}
    d, seasonal_d = whole(d, "d", 0), whole(D, "D", 0)
    if period is None and (parts["sar"] or parts["sma"] or seasonal_d):
        raise InputError("a seasonal model needs its period, as in period=12")
    s = whole(1 if period is None else period, "the period", 1)
    limits.require(d + s * max(seasonal_d + len(parts["sar"]), len(parts["sma"])), limits.ORDER, "the order")
    left = [Polynomial([ONE, *(-c for c in parts[name])]).inflated(step) for name, step in (("ar", 1), ("sar", s))]
    right = [Polynomial([ONE, *parts[name]]).inflated(step) for name, step in (("ma", 1), ("sma", s))]
    differences = [difference()] * d + [difference(s)] * seasonal_d
    return _scalar(left, differences, right, list(given.values()), sigma2, intercept, mean, assume)


def from_operators(
    ar: Any = 1, ma: Any = 1, sigma2: Any = None, *, intercept: Any = None, mean: Any = None, assume: Any = None
) -> Any:
    """ar(B) Y_t = intercept + ma(B) e_t, for polynomials in `B` and 1/B. Their factors are kept as written."""
    (left, under_left), (right, under_right) = factors_of(ar), factors_of(ma)
    if any(len(factor.terms) > 1 for factor in under_left + under_right):
        raise InputError("the operators must be polynomials in B; multiply both sides by the denominator")
    # Both sides are multiplied by what is below the line, and the intercept with them.
    scale = Sequence(product(under_left + under_right))
    return _scalar(left + under_right, [], right + under_left, [ar, ma], sigma2, intercept, mean, assume, scale=scale)


def from_acf(
    acf: Any, p: int | None = None, q: int = 0, *, variance: Any = None, mean: Any = None, assume: Any = None
) -> Any:
    """The causal, invertible ARMA(p, q) with the autocorrelations ρ_1, …, ρ_{p+q}, and γ_0 = `variance` if given.

    By default p is the number of values less q. The list may also open with ρ_0 = 1.
    """
    acf = listed(acf, "autocorrelations") if is_list(acf) else [acf]
    values, q = coefficients(acf, "acf"), whole(q, "q", 0)
    values = values[1:] if values[:1] == [ONE] and len(values) > 1 else values
    p = max(len(values) - q, 0) if p is None else whole(p, "p", 0)
    if p + q != len(values):
        raise InputError(f"an ARMA({p},{q}) is fixed by {p + q} autocorrelations from lag 1, not {len(values)}")
    limits.require(p + q, _LARGEST_MOMENT_SYSTEM, "the number of autocorrelations")
    arma, real = from_autocorrelations(values, p, q, Region(conditions(assume, symbols_of(acf, assume))))
    sigma2 = None if variance is None else from_sympy(variance) * arma.variance
    return _scalar([arma.ar], [], [arma.ma], [acf, variance], sigma2, None, mean, assume, condition=real)


def _scalar(
    left: list[Polynomial],
    differences: list[Polynomial],
    right: list[Polynomial],
    sources: list[Any],
    sigma2: Any,
    intercept: Any,
    mean: Any,
    assume: Any,
    *,
    scale: Sequence = Sequence.constant(1),  # noqa: B008
    condition: Condition = TRUE,
) -> Any:
    symbols = {n: s for n, s in symbols_of(sources, sigma2, intercept, mean, assume).items() if s != B}
    constant = ZERO if intercept is None else filtered(scale, from_sympy(intercept), "t")
    if mean is not None:
        if intercept is not None:
            raise InputError("give the intercept or the mean, not both")
        if not product(left)(1):
            raise InputError("a model with a unit root has no mean; give its intercept, or take the root out with d")
        constant = filtered(Sequence(product(left)), from_sympy(mean), "t")
    lag = sum(factor.valuation for factor in left)
    constant = filtered(Sequence.constant(1, -lag), constant, "t")
    variance = None if sigma2 is None else from_sympy(sigma2)
    stated = all_of(_stated(assume, symbols), condition)
    system = scalar_system(left + differences, right, variance, constant, stated)
    return model_of(_in_decimals(system) if _has_decimal([sources, sigma2, intercept, mean]) else system, symbols)


def _has_decimal(value: Any) -> bool:
    if is_list(value):
        return any(map(_has_decimal, value))
    return isinstance(value, float | Decimal) or (isinstance(value, sympy.Basic) and value.has(sympy.Float))


def _in_decimals(system: System) -> System:
    """The system, shown with decimals where its numbers allow."""
    system = replace(system, letters=replace(system.letters, style=replace(system.letters.style, decimals=True)))
    return replace(system, statements=statements_of(system))


def _stated(assume: Any, symbols: Symbols) -> Condition:
    return conditions(assume, {name: symbol for name, symbol in symbols.items() if name != "t"})


def VAR(ar: Any, ma: Any = (), sigma: Any = None, *, intercept: Any = None, assume: Any = None) -> Any:
    """y_t = intercept + Σ ar_j y_{t-j} + e_t + Σ ma_j e_{t-j}, with Var e_t = `sigma`, which is symbolic by default.

    `ar` and `ma` are each one square matrix or a list of them.
    """
    symbols = symbols_of(ar, ma, sigma, intercept, assume)
    covariance = None if sigma is None else _matrix(sigma)
    constant = None if intercept is None else Matrix.of([value] for value in _vector(intercept))
    return model_of(
        vector_system(_matrices(ar), _matrices(ma), covariance, constant, _stated(assume, symbols)), symbols
    )


def _rows(value: Any) -> list[Any]:
    if not is_list(value):
        raise InputError(f"expected a matrix, as a SymPy Matrix, an array or a list of rows, not {value!r}")
    return value.tolist() if isinstance(value, sympy.MatrixBase) else listed(value, "rows")


def _vector(value: Any) -> list[Any]:
    return [from_sympy(entry) for row in _rows(value) for entry in (row if is_list(row) else [row])]


def _matrix(value: Any) -> Matrix:
    return Matrix.of(map(from_sympy, _rows(row)) for row in _rows(value))


def _matrices(value: Any) -> list[Matrix]:
    items = _rows(value)
    nested = bool(items) and any(map(is_list, _rows(items[0])))
    return [_matrix(item) for item in items] if nested or not items else [_matrix(value)]
