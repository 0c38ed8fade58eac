"""The model as a filter: ψ(z) = Σ ψ_j z^j, its inverse π(z), the transfer function H(z) = ψ(1/z), gain and phase."""

from symtsa.algebra.numbers import elementary
from symtsa.algebra.numbers.scalar import Scalar
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.evaluation.formula import Exact, exact
from symtsa.families.process import Process
from symtsa.families.steady.steady import Steady, Univariate
from symtsa.notation import build
from symtsa.notation.tree import Add, Name, Node
from symtsa.quantities.frequency.spectrum import squared_size, turn, waves
from symtsa.quantities.query import Quantity, Request, Rule
from symtsa.quantities.rules import functional, in_factors
from symtsa.quantities.structure.properties import subject_series
from symtsa.quantities.topic import Topic, recipes
from symtsa.quantities.weights.pi import PI_TOPIC, pi_weights
from symtsa.quantities.weights.psi import PSI_TOPIC

FILTER_TOPIC = Topic(
    "filter",
    "Transfer function, gain, phase and pass band",
    230,
    recipes(Univariate, {"extrema": "scalar.frequency.response:response"}),
)


def _filter(request: Request) -> Sequence:
    return request.steady.single_filter(request.name, "transfer function")


def _inverse(request: Request) -> Sequence:
    """In the regression form it is 1 - Σ π_j z^j."""
    return pi_weights(request) * (1 if request.convention == "filter" else -1)


def _response(request: Request) -> Scalar:
    return _filter(request)(elementary.exp(-elementary.I * request.scalar() * turn(request)))


def _gain(request: Request) -> Node:
    function, angle = _filter(request), request.scalar() * turn(request)
    above = build.mul(exact(function.numerator[0] ** 2), squared_size(request, function.numerator, angle))
    return build.call(Name("sqrt"), build.div(above, squared_size(request, function.denominator, angle)))


def _phase(request: Request) -> Node:
    """The argument of Θ(e^-iω) Φ(e^iω), in (-π, π]."""
    function, angle = _filter(request), request.scalar() * turn(request)
    turned = Sequence(function.numerator, start=function.start) * Sequence(function.denominator).mirrored()
    terms = [(-n - turned.start, c) for n, c in turned.numerator.terms]
    imaginary = build.mul(Exact(elementary.I), waves(terms, angle, "sin"))
    return build.call(Name("arg"), Add((waves(terms, angle), imaginary)))


PSI_FUNCTION = Quantity(
    "psi_function",
    "The generating function of the ψ weights",
    ("point",),
    {Process: functional(_filter, lambda r: in_factors(r, _filter(r), exact(r.scalar())))},
    letters={"function": ("psi", "Psi")},
    topics=(PSI_TOPIC,),
)
PI_FUNCTION = Quantity(
    "pi_function",
    "The generating function of the π weights",
    ("point",),
    {Process: functional(_inverse, lambda r: in_factors(r, _inverse(r), exact(r.scalar())))},
    letters={"function": ("pi", "Pi")},
    convention="pi",
    topics=(PI_TOPIC,),
)
TRANSFER_FUNCTION = Quantity(
    "transfer_function",
    "The transfer function",
    ("point",),
    {
        Process: functional(
            lambda r: _filter(r).mirrored(), lambda r: in_factors(r, _filter(r), build.div(1, exact(r.scalar())))
        )
    },
    letters={"function": ("H",)},
    words={"transfer-function": "H(z)"},
    topics=(FILTER_TOPIC,),
)
GAIN = Quantity(
    "gain",
    "The gain",
    ("point",),
    {Process: Rule(lambda request: elementary.absolute(_response(request)), general=_gain)},
    letters={"function": ("gain",)},
    words={"gain": r"gain(\omega)"},
    convention="spectrum",
    topics=(FILTER_TOPIC,),
)
PHASE = Quantity(
    "phase",
    "The phase",
    ("point",),
    {Process: Rule(lambda request: elementary.argument(_response(request)), general=_phase)},
    letters={"function": ("phase",)},
    words={"phase": r"phase(\omega)"},
    convention="spectrum",
    topics=(FILTER_TOPIC,),
)
FILTER_TYPE = Quantity(
    "filter_type",
    "Which frequencies the filter passes",
    ("variable",),
    {Process: Rule(lambda request: Steady.filter_kind(*subject_series(request)))},
    words={"filter-type": ""},
    topics=(FILTER_TOPIC,),
)
