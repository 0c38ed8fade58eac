"""The quantities that a claim can speak of, in one spelling each."""

from dataclasses import dataclass
from typing import Literal

from symtsa.algebra.numbers.scalar import Scalar
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.notation.tree import Call, Name, Node, walk

Kind = Literal[
    "parameter", "entry", "operator", "coefficient", "value",
    "series", "forecast", "sample_mean", "length",
    "E", "Cov", "Corr",
    "acvf", "acf", "psi", "pi", "pacf", "predictor", "bartlett", "mse", "mean_variance",
    "spectrum", "function", "root", "reciprocal_root", "peak",
    "Gamma", "correlation", "Psi", "response", "error_covariance", "decomposition",
]  # fmt: skip


@dataclass(frozen=True)
class Query(Call):
    """A quantity of the series `name`, or the parameter of that name. Its `arguments` are formulas.

    - series: (time). forecast: (the random variable, the origin). length, sample_mean and mean_variance: (n).
    - entry: (index) of the family `name`, such as phi_i. coefficient: (lag) of the `detail` side, "ar" or "ma".
    - function: (point) of the polynomial, filter or generating function `detail`.
    - root and reciprocal_root: (place), counted from 1.
    """

    kind: Kind = "parameter"
    name: str = ""
    detail: str = ""
    doubt: str = ""
    """Why the notation may mean something else. A claim that fails in this reading is then undecided."""
    value: Scalar | Sequence | None = None


def quantity(kind: Kind, name: str = "", *arguments: Node, detail: str = "", doubt: str = "") -> Query:
    return Query(Name("@"), arguments, kind=kind, name=name, detail=detail, doubt=doubt)


def known_value(value: Scalar | Sequence) -> Query:
    """A value that is already computed, as a part of a tree."""
    return Query(Name("@"), (), kind="value", value=value)


def quantities_in(node: Node) -> list[Query]:
    return [inner for inner in walk(node) if isinstance(inner, Query)]


FIRST_INDEX: dict[Kind, int] = {
    **dict.fromkeys(("acvf", "acf", "psi", "Gamma", "correlation", "Psi", "response"), 0),
    **dict.fromkeys(("pi", "pacf", "predictor", "bartlett", "mse", "error_covariance", "decomposition"), 1),
    **dict.fromkeys(("length", "sample_mean", "mean_variance", "root", "reciprocal_root", "entry", "coefficient"), 1),
}
"""Where the natural range of each indexed quantity starts."""

SYMBOLS: frozenset[Kind] = frozenset(["parameter", "entry", "operator", "coefficient"])
"""The kinds that only name a part of the model's own text."""

TOPICS: dict[Kind, str] = {
    **dict.fromkeys(("acvf", "Cov", "Gamma"), "acvf"),
    **dict.fromkeys(("acf", "Corr", "correlation"), "acf"),
    **dict.fromkeys(("psi", "Psi", "response", "series"), "psi"),
    **dict.fromkeys(("pacf", "predictor"), "pacf"),
    **dict.fromkeys(("forecast", "mse", "error_covariance", "decomposition"), "forecast"),
    **dict.fromkeys(("root", "reciprocal_root"), "roots"),
    **dict.fromkeys(("spectrum", "peak"), "spectrum"),
    "pi": "pi",
    "E": "mean",
    "function": "factor",
    "bartlett": "bartlett",
    "mean_variance": "sample-mean",
}
"""The derivation that works each quantity out."""
