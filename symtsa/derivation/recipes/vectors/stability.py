"""The companion matrix of a vector model, its eigenvalues, and its stability."""

from symtsa.algebra.numbers.matrix import Matrix
from symtsa.algebra.numbers.scalar import ZERO
from symtsa.algebra.regions.location import all_outside
from symtsa.derivation.prose import mention, say
from symtsa.derivation.recipes.vectors.form import VectorForm
from symtsa.derivation.recipes.vectors.matrices import fits, showing, written
from symtsa.derivation.steps import Step, Working, step
from symtsa.derivation.subject import Subject
from symtsa.derivation.writing.lines import equalities, statements, verdict_on
from symtsa.derivation.writing.values import listed_values
from symtsa.errors import DoesNotExistError
from symtsa.notation import build, tree
from symtsa.notation.tree import Name, Node, Property

_LONGEST_DETERMINANT = 200


def _determinant(form: VectorForm) -> Node:
    z = form.variable
    entries = (
        [
            form.combination([(one, build.ONE), *((-m[i, j], build.power(z, lag)) for lag, (_, m) in form.ar.items())])
            for j, one in enumerate(row)
        ]
        for i, row in enumerate(Matrix.identity(form.size).rows)
    )
    spelt = build.call(Name("det"), tree.Array(tuple(map(tuple, entries))))
    named = build.call(Name("det"), form.ar_polynomial(z))
    return equalities(named, *[spelt] * fits(spelt), form.polynomial(form.vector.determinant, z))


def _finding(form: VectorForm, boxed: bool) -> list[Step]:
    vector, roots, steps = form.vector, form.characteristic, form.setting_up()
    matrix = form.ar[form.order][0]
    if form.order > 1:
        matrix = form.free("F", "G", "H")
        stacking = say(
            "Stacked in one vector, {} to {} follow a model of order one, with the companion matrix",
            form.y(),
            form.y(form.order - 1),
        )
        opening = step("companion", stacking, defines=[(matrix, written(form, vector.companion))])
        steps += showing(form, opening, (vector.companion, (matrix,)))
    text = "The non-zero eigenvalues of {} are the reciprocals of the roots of"
    if sum(c.size for c in vector.determinant) > _LONGEST_DETERMINANT:
        named = build.call(Name("det"), form.ar_polynomial(form.variable))
        return [*steps, step("determinant", say(text + " {}.", matrix, named))]
    steps.append(
        step(
            "determinant",
            say(text, matrix),
            _determinant(form),
            defines=roots.roots.definitions,
            boxed=boxed and not roots.can_list,
        )
    )
    if roots.can_list:
        steps.append(
            step(
                "eigenvalues",
                say(
                    "So the non-zero eigenvalues are" if len(roots.values) > 1 else "So the one non-zero eigenvalue is"
                ),
                *roots.lines(),
                boxed=boxed,
            )
        )
    if zeros := vector.characteristic.degree - vector.determinant.degree:
        words = say("The other {} eigenvalues are zero.", zeros) if zeros > 1 else say("One more eigenvalue is zero.")
        steps.append(step("zeros", words if vector.determinant.degree else say("It has no roots.")))
    return steps


def eigenvalues(subject: Subject) -> Working:
    form = VectorForm.of(subject)
    if not form.ar:
        raise DoesNotExistError("a vector moving average has no autoregressive roots")
    roots, zeros = form.characteristic, form.vector.characteristic.degree - form.vector.determinant.degree
    listed = roots.can_list or not roots.ar.degree
    conclusion = (
        listed_values(roots, "eigenvalues", [*roots.values, *[ZERO] * zeros])
        if listed
        else form.in_full(_determinant(form))
    )
    return Working(
        say("The eigenvalues"), tuple(_finding(form, True)), conclusion, lambda: [*roots.values, *[0] * zeros]
    )


def _invertibility(form: VectorForm) -> tuple[Step, Node]:
    determinant, z = form.vector.ma_determinant, form.variable
    statement = verdict_on(form, "invertible", all_outside(determinant))
    line = build.equal(
        build.call(Name("det"), form.ma_polynomial(z)), form.polynomial(determinant * form.ma[0][1].determinant(), z)
    )
    text = say("Invertibility needs every root of {} to lie outside the unit circle. So the model is", line)
    return step("invertibility", text, statement, boxed=True), statement


def classification(subject: Subject) -> Working:
    form = VectorForm.of(subject)
    p, q, roots = form.order, form.ma_order, form.characteristic
    family, orders = ("VARMA", (p, q)) if p and q else ("VMA", (q,)) if q else ("VAR", (p,))
    name = step("name", say("This is a {} model of {} series.", mention(build.call(Name(family), *orders)), form.size))
    if p:
        stability, known = roots.stability("eigenvalue")
        verdict = known or form.in_full(_determinant(form))
        steps = [name, *_finding(form, False), *stability]
    else:
        verdict = Property("stable")
        steps = [
            name,
            *form.setting_up(),
            step("stability", say("No series depends on its past, so it is"), verdict, boxed=True),
        ]
    verdicts = [verdict]
    if q and 0 in form.ma and len(form.system.noises) == form.size and form.ma[0][1].determinant():
        invertibility, verdict = _invertibility(form)
        steps, verdicts = [*steps, invertibility], [*verdicts, verdict]
    return Working(say("Order and stability"), tuple(steps), statements(*verdicts), lambda: {"stable": roots.stable})
