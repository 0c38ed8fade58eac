"""Every solution of a recurrence, whatever its start values. Roots that depend on parameters are taken as distinct."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from symtsa.algebra.numbers import balls
from symtsa.algebra.numbers.polynomial import UNIT
from symtsa.algebra.numbers.scalar import Scalar, variable
from symtsa.algebra.regions.roots import polar
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.analysis.forcing import filtered
from symtsa.errors import InputError, UndecidedError
from symtsa.evaluation.formula import exact
from symtsa.families.recurrences.recurrent import Recurrent
from symtsa.notation import build
from symtsa.notation.tree import Name, Node
from symtsa.quantities.query import Quantity, Request, Rule
from symtsa.quantities.structure.roots import ROOTS
from symtsa.quantities.weights.series import CLOSED_FORM


def _modes(request: Request, n: Scalar) -> Iterator[Node]:
    """A basis of the solutions of the homogeneous equation, which is real for real numerical coefficients."""
    is_real = request.setting.recurrent.characteristic.is_rational
    for root, multiplicity in Counter(ROOTS.of(request.name).answer(request.evaluator, {})).items():
        if not is_real or (imaginary := balls.ball(root).imag).contains(0):
            modes = [build.power(exact(root), exact(n))]
        elif imaginary > 0:
            form = polar(root)
            size, phase = build.power(exact(form.modulus), exact(n)), build.mul(exact(form.angle), exact(n))
            modes = [build.mul(size, build.call(Name(wave), phase)) for wave in ("cos", "sin")]
        else:
            modes = []
        yield from (build.mul(build.power(exact(n), j), mode) for j in range(multiplicity) for mode in modes)


def _general(request: Request) -> Node:
    process, system, n = request.setting.recurrent, request.system, request.scalar()
    if len(system.own_series) > 1:
        raise UndecidedError("for several equations, leave out the start values and ask for closed_form")
    constants = (variable(name) for number in count(1) if (name := f"C{number}") not in system.parameters)
    if process.equations.varying_coefficients and (recurrence := process.first_order(request.name)):
        return request.write.first_order(replace(recurrence, start=next(constants)), n)
    equation = process.equations.own[0]
    forcing = -equation.constant / equation.filters[request.name][0]
    particular = filtered(Sequence(UNIT, process.equations.determinant), forcing, system.letters.time)
    free = (build.mul(exact(next(constants)), mode) for mode in _modes(request, n))
    return build.add(request.write.value(particular, n), *free)


def _no_value(_: Request) -> Scalar:
    raise InputError("the general solution needs a symbol for its index")


GENERAL_SOLUTION = Quantity(
    "general_solution",
    "The general solution of a recurrence",
    ("time",),
    {Recurrent: Rule(_no_value, general=_general)},
    words={"general-solution": ""},
    topics=(CLOSED_FORM,),
)
