"""The value of each quantity under a model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from symtsa.algebra.numbers import elementary
from symtsa.algebra.numbers.matrix import Matrix
from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.numbers.scalar import ONE, ZERO, Scalar, scalar, total, variable
from symtsa.algebra.regions.location import all_outside
from symtsa.algebra.regions.region import Region
from symtsa.algebra.regions.roots import roots
from symtsa.algebra.sequences.form import Form
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.errors import DoesNotExistError, InputError, UndecidedError
from symtsa.evaluation import values
from symtsa.evaluation.evaluator import BACKSHIFT, Bindings, Evaluator
from symtsa.evaluation.growth import Growth
from symtsa.evaluation.relations import condition_of
from symtsa.evaluation.shape import Direction
from symtsa.evaluation.values import Grid, Quadratic, Value, as_form, as_grid
from symtsa.families.recurrences.iterated import Iterated
from symtsa.families.recurrences.recurrent import Recurrent
from symtsa.notation.tree import Name, Node, walk
from symtsa.notation.write import layout
from symtsa.notation.write.unicode import unicode
from symtsa.quantities.growths import growth_of
from symtsa.quantities.query import Query
from symtsa.quantities.setting import Setting

_IN_MOMENT = "#moment"
_CONSTANTS: Mapping[str, Scalar] = {"i": elementary.I, "e": elementary.E, "I": ONE}


@dataclass
class Notes:
    """What the evaluation of a claim has relied on."""

    conventions: set[str] = field(default_factory=set)
    invertible: bool = False
    """Whether symbolic MA factors were taken as invertible."""
    forecasts: bool = False
    orders: str = ""
    """The values at which a symbolic order was tried."""


class ModelEvaluator(Evaluator):
    """Evaluates bound trees. With `observe`, the series outside moments take their observed values."""

    def __init__(self, setting: Setting, notes: Notes, *, observe: bool = False) -> None:
        self.setting = setting
        self.process = setting.process
        self.system = setting.system
        self.time = self.system.letters.time
        self.notes = notes
        self.observe = observe
        self.formal: frozenset[str] = frozenset()
        """The variables of generating functions, in which a power series need not converge."""
        self.nominal: Mapping[str, Scalar] = {}
        """The typed value of each decimal that has been freed to a variable."""

    @property
    def region(self) -> Region:
        region = self.setting.steady.invertible_region if self.notes.invertible else self.process.region
        return region.restricted(self.setting.extra)

    def convention(self, key: str) -> str:
        self.notes.conventions.add(key)
        return self.setting.conventions.get(key)

    def meaning(self, node: Node, bindings: Bindings) -> Value | None:
        if not isinstance(node, Query):
            return None
        value = self._quantity(node, bindings)
        if self.setting.restored:
            return values.map_scalars(value, lambda x: elementary.substitute(x, self.setting.restored))
        return value

    def _product(self, factors: tuple[Node, ...], bindings: Bindings) -> Value:
        """An operator acts on a series before its observed values are put in."""
        if not self.observe or _IN_MOMENT in bindings or not any(map(_has_operator, factors)):
            return super()._product(factors, bindings)
        return self._observed(super()._product(factors, {**bindings, _IN_MOMENT: ONE}), bindings)

    def undefined(self, node: Node, bindings: Bindings) -> Value:
        if isinstance(node, Name):
            return _CONSTANTS.get(node.text) or variable(node.text)
        raise InputError("this has no meaning here")

    def growth(self, node: Node, along: Direction) -> Growth | None:
        return growth_of(self, node, along) if isinstance(node, Query) else None

    def holds(self, condition: Node, bindings: Bindings) -> bool:
        decided = self.region.decide(condition_of(self, condition, bindings))
        if decided is None:
            raise UndecidedError("which row of the cases applies depends on the parameters")
        return decided

    def require_convergence(self, denominator: Polynomial) -> None:
        denominator = denominator.map(lambda c: elementary.substitute(c, self.nominal))
        if denominator.variables & self.formal:
            return
        needed = all_outside(denominator)
        decided = self.region.decide(needed)
        if decided is None and self._decays_with_the_model(denominator):
            return
        if decided is None and self.setting.has_steady and self.setting.steady.invertible_region.decide(needed):
            self.notes.invertible = True
        elif decided is None:
            shown = unicode(layout.condition(needed, self.system.letters.style))
            raise UndecidedError(f"an infinite sum or a limit here exists only if {shown}, which is not known")
        elif not decided:
            raise DoesNotExistError("an infinite sum or a limit here does not converge")

    def _decays_with_the_model(self, denominator: Polynomial) -> bool:
        """Whether the modes of `denominator` are those of a causal model, or products of two of them."""
        if not self.setting.has_steady or not self.region.decide(all_outside(ar := self.setting.steady.determinant)):
            return False
        if denominator.degree == 1 and -1 / denominator[1] in _listed(ar, self.region):
            return True
        weights = Sequence(Polynomial([1]), ar)
        return not ar % denominator or not weights.termwise(weights).denominator % denominator

    def _quantity(self, node: Query, bindings: Bindings) -> Value:
        arguments = node.arguments
        match node.kind:
            case "value" if node.value is not None:
                return node.value
            case "parameter":
                return self._parameter(node.name)
            case "operator":
                return BACKSHIFT
            case "entry":
                return self._entry(node.name, self.scalar(arguments[0], bindings))
            case "series":
                return self._observed(self._series(node.name, [self.integer(a, bindings) for a in arguments]), bindings)
            case "length":
                return self.value(arguments[0], bindings)
            case "sample_mean":
                count = self.integer(arguments[0], bindings)
                return Form.of((node.name, time, ONE) for time in range(1, count + 1)) * (ONE / count)
            case "forecast":
                return self._observed(self._forecast(node, bindings), bindings)
            case "E" | "Cov" | "Corr":
                inside = {**bindings, _IN_MOMENT: ONE}
                first = self.value(arguments[0], inside)
                if node.kind == "E":
                    return self._expectation(first)
                second = first if arguments[0] is arguments[1] else self.value(arguments[1], inside)
                return self._matrix(first, second, correlate=node.kind == "Corr")
            case "function":
                return self._function_of(node, self.value(arguments[0], bindings))
            case "spectrum":
                point, steady = self.scalar(arguments[0], bindings), self.setting.steady
                if self.convention("spectrum") == "cycles":
                    return steady.spectrum(node.name, 2 * elementary.PI * point)
                return steady.spectrum(node.name, point) * (self.setting.density_scale or 1 / (2 * elementary.PI))
            case "peak":
                return self.setting.steady.peak_frequency(node.name) / (
                    2 * elementary.PI if node.detail == "cycles" else 1
                )
        indices = [self.integer(argument, bindings) for argument in arguments]
        if node.kind in ("root", "reciprocal_root"):
            found = self.roots("eigenvalues" if node.kind == "reciprocal_root" else node.detail or "roots")
            if not 0 < indices[0] <= len(found):
                raise UndecidedError(f"there are {len(found)} roots, and no root number {indices[0]}")
            return found[indices[0] - 1]
        return self._indexed(node, *indices) if node.name else Grid(self._of_vector(node, indices[0]).rows)

    def _parameter(self, name: str) -> Value:
        if name in self.system.statics:
            return Form.at(name, 0)
        return self.system.definitions[name] if name in self.system.definitions else variable(name)

    def _entry(self, family: str, index: Scalar) -> Value:
        if not index.is_integer:
            return elementary.indexed(variable(family), index)
        period = self.system.sequences.get(family)
        name = f"{family}_{(int(index) - 1) % period + 1 if period else int(index)}"
        if family not in self.system.sequences and name not in (*self.system.parameters, *self.system.definitions):
            if family in ("phi", "theta") and int(index) > 0:
                return ZERO
            raise UndecidedError(f"the model has no {name}")
        return self._parameter(name)

    def _series(self, name: str, times: list[int]) -> Value:
        if components := self.system.letters.vectors.get(name) if name else self.system.own_series:
            return Grid.column(self._series(component, times) for component in components)
        if isinstance(self.process, Iterated):
            return self.process.entry(*times)
        return self.process.term(name, times[0]) if isinstance(self.process, Recurrent) else Form.at(name, times[0])

    def _observed(self, value: Value, bindings: Bindings) -> Value:
        if not self.observe or _IN_MOMENT in bindings:
            return value
        if isinstance(value, Grid):
            return value.map(lambda entry: self._observed(entry, bindings))
        return values.settled(self.process.observed(value)) if isinstance(value, Form) else value

    def _forecast(self, node: Query, bindings: Bindings) -> Value:
        self.notes.forecasts = True
        self.notes.invertible |= self.setting.is_steady
        origin = self.integer(node.arguments[1], bindings)
        predict = self.setting.steady.forecast_forward if self.setting.forward else self.process.forecast
        targets = as_grid(self.value(node.arguments[0], {**bindings, _IN_MOMENT: ONE}))
        if any(isinstance(target, Quadratic) for target in targets.entries):
            raise UndecidedError("only linear combinations are forecast: write a conditional variance as Var")
        return values.settled(targets.map(lambda target: values.settled(predict(as_form(target), origin))))

    def _expectation(self, value: Value) -> Value:
        if isinstance(value, Grid):
            return value.map(self._expectation)
        if not isinstance(value, Quadratic):
            return self._mean(as_form(value))

        def product(first: Form, second: Form) -> Scalar:
            first, second = sorted((first, second), key=lambda form: not set(form.filters) <= set(self.system.noises))
            mean = self._mean(first)
            return self._covariance(first, second) + (mean * self._mean(second) if mean else ZERO)

        return total(product(*pair) for pair in value.pairs)

    def _mean(self, form: Form) -> Scalar:
        return self.process.mean(form) if form.filters else form.constant

    def _covariance(self, first: Form, second: Form) -> Scalar:
        return self.process.covariance(first, second) if first.filters and second.filters else ZERO

    def _matrix(self, first: Value, second: Value, *, correlate: bool) -> Value:
        def entry(a: Form, b: Form) -> Scalar:
            if not correlate:
                return self._covariance(a, b)
            spread, other = self._covariance(a, a), self._covariance(b, b)
            scale = spread if spread == other else self.region.simplify(elementary.sqrt(spread * other))
            return self._covariance(a, b) / scale

        if any(isinstance(entry, Quadratic) for value in (first, second) for entry in as_grid(value).entries):
            raise UndecidedError("the variance of a product needs fourth moments, which the model does not give")
        rows, columns = ([as_form(value) for value in as_grid(side).entries] for side in (first, second))
        return values.settled(Grid(tuple(tuple(entry(a, b) for b in columns) for a in rows)))

    def _indexed(self, node: Query, index: int, other: int = 0) -> Scalar:
        steady, name = self.setting.steady, node.name
        match node.kind:
            case "acvf":
                return steady.acvf(name)[index]
            case "acf":
                return steady.acf(name)[index]
            case "psi":
                return steady.psi(name)[index]
            case "bartlett":
                return steady.bartlett(name, index, other)
            case "coefficient":
                if node.detail == "ar":
                    return -steady.determinant[index]
                return steady.ma_determinant[index] * (1 if self.convention("ma") == "plus" else -1)
            case "pi":
                self.notes.invertible = True
                return steady.pi(name)[index] * (1 if self.convention("pi") == "filter" else -1)
            case "mse":
                self.notes.invertible = self.notes.forecasts = True
                if self.setting.forward:
                    error = Form.at(name, index) - steady.forecast_forward(Form.at(name, index), 0)
                    return steady.covariance(error, error)
                return steady.forecast_variance(name)[index]
        if index < 1 or (node.kind == "predictor" and not 0 < other <= index):
            if node.kind == "pacf" and index == 0:
                return ONE
            raise ZeroDivisionError("an index outside the quantity's range")
        if node.kind == "mean_variance":
            return steady.sample_mean_variance(name)[index] / index**2
        return steady.pacf(name, index) if node.kind == "pacf" else steady.predictor(name, index)[0][other - 1]

    def _of_vector(self, node: Query, index: int) -> Matrix:
        process = self.setting.vector
        if node.kind == "coefficient":
            if node.detail != "ar" or not 0 < index <= len(process.coefficients):
                raise UndecidedError(node.doubt)
            return process.coefficients[index - 1]
        methods = {
            "Gamma": process.gamma,
            "correlation": process.correlation,
            "Psi": process.psi_matrix,
            "response": process.response,
            "error_covariance": process.error_covariance,
            "decomposition": process.decomposition,
        }
        return methods[node.kind](index)

    def _rational_function(self, node: Query) -> Sequence:
        if node.detail == "named":
            return Sequence(self.system.operators[node.name])
        if node.detail == "characteristic":
            return Sequence(self.setting.recurrent.characteristic)
        if node.detail == "generating":
            if (sequence := self.setting.recurrent.sequence(node.name)) is None:
                raise UndecidedError("the generating function of this recurrence is not rational")
            return sequence
        steady = self.setting.steady
        match node.detail:
            case "ar":
                return Sequence(steady.determinant)
            case "ma":
                return Sequence(steady.ma_determinant)
            case "autocovariance":
                return steady.autocovariance_function(node.name)
            case "pi":
                self.notes.invertible = True
                return steady.pi(node.name)
        first, *others = steady.transfer(node.name).values()
        if others:
            raise DoesNotExistError("a series driven by several noises has no single filter; ask for its Wold form")
        return first

    def _function_of(self, node: Query, point: Value) -> Value:
        function = self._rational_function(node)
        if node.detail in ("gain", "phase"):
            response = function(elementary.exp(-elementary.I * values.as_scalar(point)))
            return elementary.absolute(response) if node.detail == "gain" else elementary.argument(response)
        if isinstance(point, Scalar):
            return function(point)
        if point == BACKSHIFT:
            return values.settled(function)
        above, below = (
            values.add_all(values.multiply(c, values.power(point, scalar(n + start))) for n, c in part.terms)
            for part, start in ((function.numerator, function.start), (function.denominator, 0))
        )
        return values.multiply(values.reciprocal(below), above)

    def roots(self, word: str) -> tuple[Scalar, ...]:
        """The list that `roots`, `MAroots`, `eigenvalues` and the like stand for, with multiplicity."""
        if not self.system.noises:
            return tuple(z.inverse() for z in _listed(self.setting.recurrent.equations.determinant, self.region))
        steady = self.setting.steady
        is_ma = word in ("MAroots", "zeros") or (word == "roots" and steady.determinant.degree == 0)
        found = _listed(steady.ma_determinant if is_ma else steady.determinant, self.region)
        if word != "eigenvalues":
            return found
        missing = self.setting.vector.characteristic.degree - len(found) if self.system.is_vector else 0
        return (*(root.inverse() for root in found), *[ZERO] * missing)


def _has_operator(node: Node) -> bool:
    return any(
        inner == Name("nabla") or (isinstance(inner, Query) and inner.kind == "operator") for inner in walk(node)
    )


@lru_cache(maxsize=256)
def _listed(polynomial: Polynomial, region: Region) -> tuple[Scalar, ...]:
    return tuple(root.value for root in roots(polynomial, region) for _ in range(root.multiplicity))
