"""Other models of the same series. They are derived, and have no value of their own."""

from symtsa.families.steady.steady import Univariate
from symtsa.families.steady.vector import Superposition, Vector
from symtsa.quantities.topic import Topic, recipes

WOLD = Topic("wold", "The Wold decomposition", 120, recipes(Univariate, {"all-pass": "scalar.wold:decomposition"}))
COMPONENTS = Topic(
    "components", "The ARMA form of each series", 190, recipes(Vector, {"adjugate": "vectors.structure:components"})
)
ARMA_FORM = Topic(
    "arma-form",
    "The ARMA model with one noise",
    210,
    recipes(Superposition, {"matching": "scalar.arma_form:by_matching"}),
)
TWIN = Topic(
    "twin",
    "The causal, invertible model with the same ACVF",
    260,
    recipes(Univariate, {"all-pass": "scalar.twin:by_flipping"}, on_worksheet=False),
)
PARAMETERS = Topic(
    "parameters",
    "Coefficients from autocorrelations",
    270,
    recipes(Univariate, {"moments": "scalar.parameters:by_moments"}, on_worksheet=False),
)
