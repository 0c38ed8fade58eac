"""The orthogonalised impulse response Ψ_j P of a vector model, where P is the Cholesky factor of Σ."""

from symtsa.algebra.numbers.matrix import Matrix
from symtsa.evaluation.formula import exact
from symtsa.families.process import Process
from symtsa.families.steady.vector import Vector
from symtsa.notation import build
from symtsa.notation.tree import Node
from symtsa.quantities.query import Quantity, Request
from symtsa.quantities.rules import array, matrices
from symtsa.quantities.topic import Topic, recipes
from symtsa.quantities.weights.psi import general_matrix, reaches_ahead, weight_matrix

RESPONSE_TOPIC = Topic(
    "impulse-response",
    "Orthogonalised responses",
    160,
    recipes(Vector, {"cholesky": "vectors.responses:orthogonalised"}),
)


def _response(request: Request, lag: int) -> Matrix:
    return weight_matrix(request, lag) @ request.setting.vector.cholesky


def _general(request: Request) -> Node:
    columns = request.setting.vector.cholesky.transposed().rows
    return array(
        (build.add(*map(build.mul, row, map(exact, column))) for column in columns) for row in general_matrix(request)
    )


RESPONSE = Quantity(
    "response",
    "The orthogonalised impulse response",
    ("index",),
    {},
    of_vector={Process: matrices(_response, _general)},
    first=0,
    is_signed=reaches_ahead,
    letters={"matrix": ("Theta", "IRF")},
    words=dict.fromkeys(("impulse-response", "irf"), "IRF(j)"),
    topics=(RESPONSE_TOPIC,),
)
