"""The weights that give the shock from the series: e_t = Σ π_j y_{t-j}."""

from symtsa.algebra.sequences.sequence import Sequence
from symtsa.families.process import Process
from symtsa.families.steady.steady import Univariate
from symtsa.quantities.query import Quantity, Request
from symtsa.quantities.rules import sequenced
from symtsa.quantities.topic import Topic, recipes

PI_TOPIC = Topic(
    "pi",
    "The shock in terms of the series",
    60,
    recipes(Univariate, {"operator": "scalar.weights.pi:by_operator", "matching": "scalar.weights.pi:by_matching"}),
)


def pi_weights(request: Request) -> Sequence:
    """Under the convention `regression` they are those of y_t = Σ π_j y_{t-j} + error, with π_0 = -1."""
    request.assume_invertible()
    steady = request.steady
    return steady.pi(request.name) if request.convention == "filter" else steady.regression_weights(request.name)


PI_WEIGHT = Quantity(
    "pi",
    "The weight of a past value in the shock",
    ("index",),
    {Process: sequenced(pi_weights)},
    first=1,
    letters={"lag": ("pi",)},
    words={"pi": r"\pi_j"},
    convention="pi",
    topics=(PI_TOPIC,),
)
