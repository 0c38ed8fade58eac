import shutil
import subprocess
import sys
from pathlib import Path

import symtsa as ts

QUANTITY = """
from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.families.steady.steady import Univariate
from symtsa.quantities.query import Quantity
from symtsa.quantities.rules import sequenced
from symtsa.quantities.topic import Topic, recipes

TOPIC = Topic("step-response", "The response to a step", 55, recipes(Univariate, {"sum": "steps:by_sum"}))
STEP = Quantity(
    "step_response",
    "The response to a step",
    ("index",),
    {Univariate: sequenced(lambda r: r.steady.psi(r.name).ahead * Sequence(Polynomial([1]), Polynomial([1, -1])))},
    first=0,
    letters={"lag": ("Lambda",)},
    words={"step-response": "Lambda_j"},
    topics=(TOPIC,),
)
"""
RECIPE = """
from symtsa.derivation.prose import say
from symtsa.derivation.steps import Working, step
from symtsa.notation import build

def by_sum(subject):
    value = subject.answer("step_response", 1).at()
    line = build.equal(build.sub("Lambda", 1), subject.value(value))
    return Working(say("The response to a step"), (step("sum", say("Add the weights:"), line),), line, value)
"""
USE = """
import symtsa as ts
model = "Y_t = 0.5 Y_{t-1} + e_t"
print(ts.ask(model, "step-response"))
print(ts.check(model, "Lambda_j = 2 - 0.5^j").headline)
print(ts.check(model, "Lambda_j = 2 - 0.5^j + binom(j, 40)").counterexample.lag)
print(ts.derive(model, "step-response").verify().status)
"""


def test_a_new_quantity_is_one_file_and_its_recipe(tmp_path):
    package = Path(shutil.copytree(Path(ts.__file__).parent, tmp_path / "symtsa"))
    (package / "quantities/weights/step_response.py").write_text(QUANTITY)
    (package / "derivation/recipes/steps.py").write_text(RECIPE)
    ran = subprocess.run([sys.executable, "-c", USE], cwd=tmp_path, capture_output=True, text=True)
    assert ran.stdout.splitlines() == ["2 - 1/2**j", "correct (proved)", "40", "correct"], ran.stderr
