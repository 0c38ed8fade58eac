"""The operators of a scalar model: its roots, its name, and the models related to it."""

from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import sympy

from symtsa.algebra.numbers.elementary import absolute, maximum
from symtsa.algebra.numbers.polynomial import UNIT, Polynomial, difference
from symtsa.algebra.numbers.scalar import Scalar, variable
from symtsa.algebra.regions.conditions import TRUE, Condition, compare
from symtsa.algebra.regions.counting import RootCount, count_roots
from symtsa.algebra.regions.region import Region
from symtsa.algebra.regions.roots import decay_rate, roots
from symtsa.algebra.sequences.form import Form
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.analysis.arma import Arma, causal_twin, invertible_twin
from symtsa.analysis.forcing import at_time, filtered
from symtsa.analysis.naming import Orders
from symtsa.api.arguments import exact, whole
from symtsa.api.operators import B
from symtsa.api.steady_model import SteadyModel
from symtsa.api.symbolic import Symbols
from symtsa.errors import InputError
from symtsa.families.model.assembly import scalar_system
from symtsa.families.model.conventions import Conventions
from symtsa.families.model.statements import statements_of
from symtsa.families.model.system import System
from symtsa.families.process import PropertyName


class Structure(SteadyModel):
    """The part of `ScalarModel` that is about Φ(B) and Θ(B). It describes the series `name`, by default the first."""

    def __init__(
        self,
        system: System,
        symbols: Symbols | None = None,
        conventions: Conventions | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(system, symbols, conventions)
        self.name = name or system.series[0]

    def _key(self) -> tuple[Any, ...]:
        return *super()._key(), self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.system, self.symbols, self.conventions, self.name)

    def of(self, series: Any) -> Self:
        """The same model as a description of another of its series, given by name or as an `IndexedBase`."""
        return self._scalar(self.system, self.steady.named(str(series)))

    def _scalar(self, system: System, name: str | None = None) -> Self:
        return type(self)(system, self.symbols, self.conventions, name)

    def subs(self, values: Any, value: Any = None) -> Any:
        changed = super().subs(values, value)
        return changed.of(self.name) if isinstance(changed, Structure) and changed.name != self.name else changed

    @property
    def series(self) -> Any:
        """The series as an `IndexedBase`, so that `m.series[m.t - 1]` is its last value."""
        return sympy.IndexedBase(self.name)

    def _holds(self, name: PropertyName) -> Condition:
        return self.steady.condition(name, None if len(self.system.series) == 1 else Form.at(self.name, 0))

    @cached_property
    def _typed(self) -> Arma:
        """The operators as they were given, uncancelled. With other series or several noises, the reduced ones."""
        filters = dict(self.steady.solver.equations[self.name].filters)
        own = filters.pop(self.name)
        if len(filters) != 1 or (noise := next(iter(filters))) not in self.system.noises:
            return self.steady.arma(self.name)
        transfer = Sequence(-filters[noise].numerator, own.numerator, filters[noise].start)
        return Arma.of(transfer, self.system.covariance[(self.system.noises.index(noise),) * 2])

    @cached_property
    def _ar(self) -> Polynomial:
        """Φ, which needs no spectral factorisation."""
        alone = self.steady.solver.upstream(self.name) == (self.name,)
        return self.steady.solver.determinant([self.name]) if alone else self.steady.spectrum_of(self.name).left

    def _polynomial(self, p: Polynomial, at: Any) -> Any:
        return sympy.Add(*(self._convert(c) * at**n for n, c in p.terms))

    @property
    def ar(self) -> list[Any]:
        """φ_1, …, φ_p of Φ(B) = 1 - Σ φ_j B^j, with seasonal factors and differences multiplied out."""
        return [self._convert(-c) for c in self._ar.coefficients[1:]]

    @property
    def ma(self) -> list[Any]:
        """θ_1, …, θ_q of Θ(B) = 1 + Σ θ_j B^j."""
        return [self._convert(c) for c in self._typed.ma.coefficients[1:]]

    @property
    def sigma2(self) -> Any:
        """The variance of the noise in Φ(B) Y_t = c + Θ(B) e_t."""
        return self._convert(self._typed.variance)

    def ar_polynomial(self, z: Any = B) -> Any:
        """Φ(z)."""
        return self._polynomial(self._ar, exact(z))

    def ma_polynomial(self, z: Any = B) -> Any:
        """Θ(z)."""
        return self._polynomial(self._typed.ma, exact(z))

    def _roots(self, p: Polynomial) -> list[Any]:
        found = roots(p, self._region_for(p))
        return [self._convert(root.value) for root in found for _ in range(root.multiplicity)]

    def _region_for(self, p: Polynomial) -> Region:
        return self.system.region if p.variables else Region()

    @property
    def _main(self) -> Polynomial:
        return self._ar if self._ar.degree else self._typed.ma

    def roots(self) -> list[Any]:
        """The roots of Φ, or of Θ for a pure moving average, each as often as it occurs. Numbers go by modulus."""
        return self._roots(self._main)

    def ar_roots(self) -> list[Any]:
        """The roots of Φ."""
        return self._roots(self._ar)

    def ma_roots(self) -> list[Any]:
        """The roots of Θ."""
        return self._roots(self._typed.ma)

    def root_counts(self) -> RootCount:
        """How many of `roots()` lie inside, on and outside the unit circle. It is exact, and finds no root."""
        return count_roots(self._main)

    def factor(self, z: Any = B) -> Any:
        """∏ (1 - z/z_i) over `roots()`, unexpanded."""

        def reciprocal(root: Scalar) -> Any:
            plain = all(g.arguments is None or g.name == "sqrt" for g in root.generators)
            return self._convert(root.inverse()) if plain else 1 / self._convert(root)

        found = roots(self._main, self._region_for(self._main))
        return sympy.Mul(*((1 - reciprocal(root.value) * exact(z)) ** root.multiplicity for root in found))

    def decay_rate(self) -> Any:
        """The least r such that γ_k and ψ_k are bounded by a polynomial times r^|k|. It is 0 for a moving average."""
        self.steady.require_settled(Form.at(self.name, 0), "rate of decay")
        parts = self.steady.sides.locate(self.steady.spectrum_of(self.name).left)
        rates = []
        for part in parts:
            factor = part.factor.reversed().normalised() if part.side == "inside" else part.factor
            if part.side == "both":
                moduli = (absolute(root.value) for root in roots(factor, Region()))
                rates += [m if compare(m, "<", 1) == TRUE else m.inverse() for m in moduli]
            else:
                rates.append(decay_rate(factor, self.steady.sides.region_for(factor)))
        return self._convert(maximum(*rates)) if rates else sympy.S.Zero

    def intercept(self) -> Any:
        """The c of Φ(B) Y_t = c + Θ(B) e_t, with a noise of mean zero. For a constant mean μ it is Φ(1) μ."""
        return self._convert(filtered(Sequence(self._ar), self.steady.trend(self.name), self.system.letters.time))

    def orders(self) -> Orders:
        """p, d, q, and the seasonal P, D, Q and s, after cancelling. It prints as the name of the model."""
        return self.steady.orders(self.name)

    def dependence(self) -> int | None:
        """The least q for which the series is q-dependent (uncorrelated beyond lag q), or None if there is none."""
        return self.steady.dependence(self.name)

    def common_factor(self, z: Any = B) -> Any:
        """The greatest common divisor of Φ and Θ."""
        return self._polynomial(self._ar.gcd(self._typed.ma), exact(z))

    def cancel(self) -> Self:
        """The model with common factors cancelled. For a sum of processes, its ARMA form with one noise."""
        return self._related(self.steady.arma(self.name), renewed=len(self.steady.transfer(self.name)) > 1)

    def difference(self, d: int = 1, period: int = 1) -> Self:
        """The model of (1 - B^period)^d Y_t, which is then called W_t."""
        operator = difference(whole(period, "the period", 1)) ** whole(d, "the number of differences", 0)
        arma, several = self.steady.arma(self.name), len(self.steady.transfer(self.name)) > 1
        return self._related(Arma.of(arma.transfer * Sequence(operator), arma.variance), several, operator)

    def wold(self) -> Self:
        """The Wold form: the model of this series with no root inside the unit circle.

        Its noise is the error of the one-step forecast. If that is not the original noise, it has a new letter.
        """
        return self._twin(self.steady.wold(self.name), self.steady.invertible_region)

    def causal_twin(self) -> Self:
        """The model with the same autocovariances in which each AR root inside the circle is replaced by 1/root."""
        return self._twin(causal_twin(self.steady.arma(self.name), self.steady.sides), self.steady.region)

    def invertible_twin(self) -> Self:
        """The model with the same autocovariances in which each MA root inside the circle is replaced by 1/root."""
        arma, several = self.steady.arma(self.name), len(self.steady.transfer(self.name)) > 1
        twin = arma if several else invertible_twin(arma, self.steady.invertible_sides)
        return self._twin(twin, self.steady.invertible_region)

    def _twin(self, twin: Arma, region: Region) -> Self:
        renewed = twin != self.steady.arma(self.name) or len(self.steady.transfer(self.name)) > 1
        return self._related(twin, renewed, region=region)

    def _related(self, arma: Arma, renewed: bool, operator: Polynomial = UNIT, region: Region | None = None) -> Self:
        """The model of operator(B) Y_t with this form. It has no observations. A `renewed` noise gets a new letter."""
        steady, old = self.steady, self.system
        intercept = filtered(Sequence(arma.ar * operator), steady.trend(self.name), old.letters.time)
        system = scalar_system(
            [UNIT.shifted(max(arma.lead, 0)), *steady.sides.factored(arma.ar)],
            [UNIT.shifted(max(-arma.lead, 0)), *steady.invertible_sides.factored(arma.ma)],
            arma.variance,
            at_time(intercept, old.letters.time, variable("t")),
            (region or (steady.invertible_region if renewed else old.region)).condition,
        )
        taken = {*old.series, *old.noises, *old.parameters}
        name = self.name if operator == UNIT else _unused("WXZV", taken)
        noises = list(steady.transfer(self.name)) or ["e"]
        noise = _unused("uvwae", taken) if renewed else noises[0]
        filters = system.equations[0].filters
        equation = Form({name: filters["Y"], noise: filters["e"]}, system.equations[0].constant)
        style = replace(system.letters.style, decimals=old.letters.style.decimals)
        letters = replace(system.letters, operator=old.letters.operator, labelled=old.letters.labelled, style=style)
        system = replace(system, series=(name,), noises=(noise,), equations=(equation,), letters=letters)
        return self._scalar(replace(system, statements=statements_of(system)))


def _unused(letters: str, taken: set[str]) -> str:
    if free := [letter for letter in letters if letter not in taken]:
        return free[0]
    raise InputError(
        f"the model uses all of {', '.join(letters)}, so there is no letter left for a new series or noise"
    )
