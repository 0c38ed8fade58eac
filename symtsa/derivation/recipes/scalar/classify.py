"""Naming the model: common factors, differences, orders, and whether it is causal, stationary and invertible."""

from collections import Counter

from symtsa.algebra.numbers.polynomial import Polynomial
from symtsa.algebra.regions.conditions import FALSE, TRUE, Condition, all_of
from symtsa.algebra.regions.location import count_roots
from symtsa.algebra.regions.roots import roots
from symtsa.analysis.naming import Orders
from symtsa.derivation.equation import Equation
from symtsa.derivation.prose import Sentence, listing, say, sentences
from symtsa.derivation.recipes.scalar.preparation import cancelling, differences, differencing, with_operators
from symtsa.derivation.solving.locating import locating, vanishing
from symtsa.derivation.steps import Step, Working, step
from symtsa.derivation.subject import Subject
from symtsa.derivation.writing.lines import statements
from symtsa.derivation.writing.symbols import gamma
from symtsa.errors import SymtsaError
from symtsa.families.process import PropertyName
from symtsa.notation import build
from symtsa.notation.tree import Group, Logic, Mul, Name, Node, Property, Sub

_PROPERTIES: tuple[PropertyName, ...] = ("causal", "stationary", "invertible")
_LONGEST_CONDITION = 6
"""Beyond this many symbolic coefficients in one factor, the inequalities fill pages."""


def classification(subject: Subject) -> Working:
    original = Equation.of(subject)
    cancelled, equation = cancelling(original)
    orders = original.steady.orders()
    steps = [with_operators(original), *cancelled]
    differenced, core = _differencing(equation, orders)
    name = build.relation(original.series(), "sim", model_name(orders))
    steps += equation.speaking(differenced)
    when = "For general values of the parameters, there" if equation.transfer.variables else "There"
    may_share = not cancelled and equation.ar.degree and equation.ma_factors
    coprime = say("{} is no common factor.", when) if may_share else ()
    steps.append(step("orders", sentences(coprime, say("The degrees of the operators give the orders: {}.", name))))
    conditions = {p: condition for p in _PROPERTIES if (condition := _condition(original, p)) is not None}
    steps += equation.speaking(
        [*_ar_side(equation, core, conditions), *_ma_side(equation), *_dependence(equation, conditions)]
    )
    verdicts = [_verdict(original, p, condition) for p, condition in conditions.items()]
    dependence = original.steady.dependence() if conditions.get("stationary") == TRUE else None
    if dependence is not None:
        verdicts.append(Property("dependent", False, original.series(), build.node(dependence)))
    steps.append(step("result", say("In summary:"), name, *verdicts, boxed=True))
    outcome: dict[str, object] = {"orders": orders._asdict(), "dependence": dependence}
    outcome.update(conditions.items())
    return Working(say("Classifying {}", original.series()), tuple(steps), statements(name, *verdicts), outcome)


def model_name(orders: Orders) -> Node:
    """AR(p), MA(q), ARMA(p,q), ARIMA(p,d,q) or ARIMA(p,d,q) × (P,D,Q)_s."""
    p, d, q = orders[:3]
    if orders.is_seasonal:
        seasonal = Sub(Group(tuple(map(build.node, orders[3:6]))), (build.node(orders.s),))
        return Mul((build.call(Name("ARIMA"), p, d, q), seasonal), dotted=True)
    if d:
        return build.call(Name("ARIMA"), p, d, q)
    return build.call(Name("ARMA"), p, q) if bool(p) == bool(q) else build.call(Name("AR" if p else "MA"), p or q)


def _differencing(equation: Equation, orders: Orders) -> tuple[list[Step], Equation]:
    """The step that takes the differences out of the AR operator, and the model of the differenced series."""
    if not (units := differences(orders)):
        return [], equation
    named, core = differencing(equation, units, say("The differenced series"))
    if Counter([*core.ar_factors, *units]) == Counter(equation.ar_factors):
        return [named], core
    line = build.equal(equation.ar_operator(), build.mul(core.ar_operator(), equation.factored(units)))
    return [step("unit-roots", say("Take the differences out of the AR operator:"), line), named], core


def _condition(equation: Equation, name: PropertyName) -> Condition | None:
    """TRUE or FALSE if the stated conditions settle the property, else its condition. None if out of reach."""
    factors = equation.ma_factors if name == "invertible" else equation.ar_factors
    if any(sum(not c.is_number for c in factor) > _LONGEST_CONDITION for factor in factors):
        return None
    try:
        condition = equation.steady.condition(name)
        if name == "stationary" and equation.conventions.stationary == "causal":
            condition = all_of(condition, equation.steady.condition("causal"))
    except SymtsaError:
        return None
    settled = equation.system.region.decide(condition)
    return condition if settled is None else TRUE if settled else FALSE


def _verdict(equation: Equation, name: str, condition: Condition) -> Node:
    stated = Property(name, condition == FALSE, equation.series())
    return stated if condition in (TRUE, FALSE) else Logic("iff", (stated, equation.condition(condition)))


def _ar_side(equation: Equation, core: Equation, conditions: dict[PropertyName, Condition]) -> list[Step]:
    series = equation.series()
    leads = [step("leads", say("The right side has a future shock, so {} is not causal.", series))] * (
        equation.ma.start < 0
    )
    moving = equation.system.letters.time in equation.constant.variables
    trend = [step("trend", say("The mean moves with time, so {} itself is not stationary.", series))] * (
        moving and core is equation
    )
    if core is not equation:
        steps = [
            step(
                "unit-root",
                say("A difference has its roots on the unit circle, so {} has no stationary solution.", series),
            )
        ]
        return steps + (core.speaking(_located(core)) if core.ar.degree else [])
    if not equation.ar.degree:
        return [
            step("finite", say("A finite sum of shocks has constant variance and autocovariances.")),
            *leads,
            *trend,
        ]
    return [*_located(equation), *leads, *trend]


def _located(equation: Equation) -> list[Step]:
    x = equation.argument
    if equation.steady.assumed == TRUE and _has_side(equation):
        consequence = {
            "outside": say("the AR operator has a causal inverse"),
            "on": say("there is no stationary solution"),
        }.get(equation.side, say("the solution that does not blow up depends on future shocks"))
        return locating(equation, consequence)
    text = (
        "A stationary solution needs every root of {} to be off the unit circle, and a causal one needs them all "
        "outside it."
    )
    sentence = say(text, build.equal(equation.ar_at(x), equation.ar_operator(x)))
    return [
        step("criterion", sentences(sentence, _test(equation, equation.ar_factors)), defines=equation.polynomial_names)
    ]


def _has_side(equation: Equation) -> bool:
    try:
        return bool(equation.side)
    except SymtsaError:
        return False


def _test(equation: Equation, factors: list[Polynomial]) -> Sentence:
    """How the place of the roots turns into inequalities."""
    symbolic = [factor for factor in dict.fromkeys(factors) if factor.variables]
    if all(len(factor.terms) == 2 for factor in symbolic):
        return (
            vanishing(equation, factors) if all(len(f.terms) == 2 for f in factors) else vanishing(equation, symbolic)
        )
    if all(factor.degree <= 2 * factor.period for factor in symbolic):
        text = (
            "A quadratic that is {} at {} has both roots outside exactly when it is positive at {} and at {} and its "
            "leading coefficient is less than {} in modulus. These inequalities bound a triangle."
        )
        return say(text, 1, 0, 1, -1, 1)
    return say("The Schur–Cohn test turns this into inequalities in the coefficients.")


def _ma_side(equation: Equation) -> list[Step]:
    p, x = equation.ma.numerator.normalised(), equation.argument
    if (delay := equation.transfer.start) > 0:
        # The equation is solved for its latest value of the series, which may be later than its shock.
        shock, series = equation.noise(), equation.series(-delay)
        text = "The earliest equation that holds the shock {} is that of {}, so the past of the series cannot give it."
        return [step("delay", say(text, shock, series))]
    if p.degree < 1:
        return [step("invertible", say("The equation itself gives the shock from finitely many values of the series."))]
    polynomial = build.equal(equation.ma_at(x), equation.factored(equation.ma_factors, x))
    opening = say("Invertibility needs every root of {} to lie outside the unit circle.", polynomial)
    if p.variables:
        return [
            step(
                "criterion", sentences(opening, _test(equation, equation.ma_factors)), defines=equation.polynomial_names
            )
        ]
    if all(len(factor.terms) == 2 for factor in equation.ma_factors):
        reason = vanishing(equation, equation.ma_factors)
    elif p.degree == 2:
        reason = say(
            "They are {}.", listing(dict.fromkeys(equation.value(root.value) for root in roots(p, equation.region)))
        )
    else:
        reason = ()
    inside, on, _ = count_roots(p)
    places = [
        say("{} {} {} it", count, "lies" if count == 1 else "lie", word)
        for count, word in ((inside, "inside"), (on, "on"))
        if count
    ]
    count = say("Of these roots, {}.", listing(places)) if places else say("No root lies on or inside the circle.")
    if p.degree == 1:
        count = say("This root lies {} the circle.", "inside" if inside else "on" if on else "outside")
    return [step("ma-roots", sentences(opening, reason, count), defines=equation.polynomial_names)]


def _dependence(equation: Equation, conditions: dict[PropertyName, Condition]) -> list[Step]:
    if conditions.get("stationary") == FALSE:
        return []
    k, q = equation.lag, equation.free("q", "m", avoid=[equation.lag])
    reach = equation.steady.dependence()
    if reach is None:
        opening = "For general values of the parameters, the" if equation.ar.variables else "The"
        text = "{} autocovariances never end, so the series is not {}-dependent for any {}."
        return [step("dependence", say(text, opening, q, q))]
    zeros = build.where(build.equal(gamma(k), 0), build.relation(k, ">", reach))
    reason = (
        "Values that are further apart than the longest lag share no shock"
        if not equation.ar.degree
        else "The AR factors cancel in the spectrum"
    )
    return [step("dependence", say("{}, so {}.", reason, zeros))]
