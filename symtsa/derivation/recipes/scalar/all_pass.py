"""Passing to the causal, or causal and invertible, model that the same series satisfies in a new noise."""

from symtsa.algebra.numbers.polynomial import Polynomial, product
from symtsa.algebra.numbers.scalar import ZERO
from symtsa.algebra.sequences.sequence import Sequence
from symtsa.analysis.forcing import filtered
from symtsa.derivation.equation import Equation, inverse
from symtsa.derivation.prose import mention, say
from symtsa.derivation.recipes.scalar.preparation import cancelling
from symtsa.derivation.steps import Step, step
from symtsa.derivation.subject import Subject
from symtsa.errors import UndecidedError
from symtsa.notation import build
from symtsa.notation.tree import Name, Node


def fresh_noise(equation: Equation) -> str:
    taken = [equation.lag, equation.index, equation.argument]
    return equation.free("u", "v", "eta", "xi", avoid=taken).text


def white(equation: Equation) -> Node:
    """u_t ~ WN(0, its variance)."""
    return build.relation(equation.noise(), "sim", build.call(Name("WN"), 0, equation.value(equation.variance)))


def retiming(equation: Equation) -> tuple[list[Step], Equation]:
    """The step that renames a noise which enters early or late, so that the first shock is at time t."""
    if not equation.ma.start:
        return [], equation
    retimed = equation.restated(ma=equation.ma.shifted(-equation.ma.start), noise=fresh_noise(equation))
    meaning = retimed.noise(), equation.noise(equation.ma.start)
    text = "The shifted noise {} is white, with the same variance. In terms of it,"
    renamed = step("retime", say(text, build.equal(*meaning)), retimed.operator_form(), defines=[meaning])
    return equation.speaking([renamed]), retimed


def twinning(equation: Equation, invertible: bool = False) -> tuple[list[Step], Equation]:
    """The steps to the causal model, or the causal and invertible one, that the same centred series satisfies."""
    sides = equation.steady.invertible_sides if invertible else equation.steady.sides
    ar = [sides.flip(factor) for factor in equation.ar_factors]
    ma = [sides.flip(factor) if invertible else (factor, ZERO + 1) for factor in equation.ma_factors]
    above: list[Polynomial] = []
    below: list[Polynomial] = []
    variance, scale = equation.variance * equation.ma.numerator[0] ** 2, equation.ma.numerator[0]
    twin_ma = Polynomial([1])
    for old, (new, gain) in zip(equation.ar_factors, ar, strict=True):
        shared = old.gcd(new)
        above, below, variance = [*above, new // shared], [*below, old // shared], variance / gain
    for old, (new, gain) in zip(equation.ma_factors, ma, strict=True):
        shared = old.gcd(new)
        above, below, variance, twin_ma = (
            [*above, old // shared],
            [*below, new // shared],
            variance * gain,
            twin_ma * new,
        )
    factors = [new for new, _ in ar]
    # With a unit root the series is not centred, and its drift must stay as it is.
    constant = filtered(Sequence(product(factors)), equation.steady.trend(), equation.system.letters.time)
    noise = fresh_noise(equation)
    twin = equation.restated(factors, Sequence(twin_ma), constant=constant, noise=noise, variance=variance)
    inverses = [inverse(equation.polynomial(factor)) for factor in below if factor.degree > 0]
    shock = build.mul(equation.value(scale), equation.factored(above), *inverses, equation.noise(equation.ma.start))
    meaning = twin.noise(), shock
    if not inverses:
        opening = say("Rescale and shift the noise:")
        reason = say("This is white noise too:")
    else:
        opening = say("Replace each root inside the unit circle by its reciprocal, and define a new noise by")
        circle = mention(build.call(Name("abs"), equation.argument), "=", 1)
        text = (
            "On the unit circle {} a factor and its replacement differ in modulus only by a constant. "
            "So this filter has constant gain, and the new noise is white:"
        )
        reason = say(text, circle)
    steps = [
        step("all-pass", opening, build.equal(*meaning), defines=[meaning]),
        step("white", reason, white(twin)),
        step("twin", say("In terms of it the series satisfies"), twin.operator_form()),
    ]
    cancelled, reduced = cancelling(twin)
    return equation.speaking(steps) + twin.speaking(cancelled), reduced


def needs_twin(equation: Equation) -> bool:
    """Whether a root lies inside the unit circle, or the first shock is not at time t."""
    steady = equation.steady
    parts = [*equation.located, *steady.invertible_sides.locate(equation.ma.numerator.normalised())]
    if any(part.side == "both" for part in parts):
        raise UndecidedError("a factor has roots on both sides of the unit circle that no formula separates")
    inside = not all(map(steady.invertible_sides.is_outside_or_on, (equation.ar, equation.ma.numerator.normalised())))
    return inside or bool(equation.ma.start)


def with_level(equation: Equation, subject: Subject) -> Equation:
    """`equation` for the first series of `subject`, with the constant that gives it the same trend."""
    constant = filtered(Sequence(equation.ar), subject.steady.trend(), subject.system.letters.time)
    return equation.restated(constant=constant, series=subject.system.series[0])
