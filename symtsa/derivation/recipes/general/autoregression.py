"""An autoregression of symbolic order p, and the formulas with Σ, Π and dots in which it is written."""

from collections.abc import Callable
from dataclasses import dataclass

from symtsa.algebra.numbers.elementary import lone_generator
from symtsa.derivation.equation import Equation
from symtsa.derivation.prose import mention, say
from symtsa.derivation.solving.root_names import Roots
from symtsa.derivation.steps import Step, Working, step
from symtsa.derivation.subject import NotApplicableError, Subject
from symtsa.notation import build
from symtsa.notation.names import symbol_node
from symtsa.notation.tree import Add, Group, Mul, Name, Neg, Node, Sub, children


@dataclass(frozen=True)
class General:
    """Y_t = c + sign · Σ φ_i Y_{t-i} + e_t, in the model's letters."""

    equation: Equation
    letter: Node
    sign: int

    @staticmethod
    def of(subject: Subject) -> "General":
        equation, system = Equation.of(subject), subject.system
        is_single = len(system.series) == len(system.noises) == 1 and not any(system.means)
        is_plain = is_single and equation.is_pure and system.letters.time not in equation.constant.variables
        for sign in (1, -1):
            found = [lone_generator(-sign * c) for c in equation.ar.coefficients[1:]]
            names = [symbol_node(generator.name) for generator in found if generator]
            stem = names[0].base if names and isinstance(names[0], Sub) else None
            if is_plain and stem and names == [build.sub(stem, n) for n in range(1, len(found) + 1)]:
                return General(equation, stem, sign)
        raise NotApplicableError("a symbolic order is worked for a plain autoregression; give the order a value")

    @property
    def p(self) -> Node:
        return build.node(self.equation.system.order or "")

    @property
    def i(self) -> Name:
        return Roots(self.equation).counter

    @property
    def each(self) -> Node:
        return build.relation(1, "<=", self.i, "<=", self.p)

    def phi(self, index: build.Part) -> Node:
        return build.mul(self.sign, build.sub(self.letter, index))

    def root(self, index: build.Part) -> Node:
        return Roots(self.equation).root(index)

    def dotted(self, term: Callable[[Node], Node], sign: int = 1) -> Node:
        """± (φ_1 term(1) + … + φ_p term(p))."""
        first, last = (build.mul(sign, self.phi(n), term(n)) for n in (build.ONE, self.p))
        return Add((first, Neg(build.DOTS) if sign * self.sign < 0 else build.DOTS, last))

    def summed(self, term: Node, last: Node | None = None) -> Node:
        """Σ φ_i term."""
        body = build.mul(build.sub(self.letter, self.i), term)
        return build.mul(self.sign, build.total(self.i, 1, last or self.p, body))

    def over_roots(self, factor: Node) -> Node:
        return build.product(self.i, 1, self.p, factor)

    def polynomial(self, x: Node) -> Node:
        return build.add(1, build.mul(-1, self.summed(build.power(x, self.i))))

    @property
    def mean(self) -> Node:
        intercept = self.equation.value(self.equation.constant)
        return build.div(intercept, build.minus(1, self.summed(build.ONE)))

    def opening(self) -> list[Step]:
        equation, x = self.equation, self.equation.argument
        right = build.add(equation.value(equation.constant), equation.noise())
        line = build.equal(build.mul(equation.ar_at(equation.operator), equation.series()), right)
        defined = build.equal(
            equation.ar_at(x), build.add(1, self.dotted(lambda n: build.power(x, n), -1)), self.polynomial(x)
        )
        meanings = [
            *Roots(equation).definitions,
            *([(equation.ar_at(x), self.polynomial(x))] * bool(equation.polynomial_names)),
        ]
        text = "With the backshift operator, the equation is {}, where"
        return [step("operator-form", say(text, line), defined, defines=meanings)]

    def factoring(self, boxed: bool) -> list[Step]:
        equation, x, z = self.equation, self.equation.argument, self.root(self.i)
        lead = build.neg(self.phi(self.p))
        monic = build.mul(lead, self.over_roots(Group((build.minus(x, z),))))
        constant = build.equal(1, build.mul(lead, self.over_roots(Group((build.neg(z),)))))
        first, last = (Group((build.minus(1, build.div(x, self.root(n))),)) for n in (build.ONE, self.p))
        normalised = build.equal(*children(self.factors), Mul((first, build.DOTS, last)))
        roots = Group((self.root(1), build.DOTS, self.root(self.p)), "")
        text = "Suppose that {}. Then the polynomial has {} complex roots {}, counted with multiplicity, and"
        sentence = say(text, mention(build.sub(self.letter, self.p), "!=", 0), self.p, roots)
        return [
            step("factor-theorem", sentence, build.equal(equation.ar_at(x), monic)),
            step("constant-term", say("Put {}. This also shows that no root is zero:", mention(x, "=", 0)), constant),
            step("normalise", say("Take {} out of each factor:", build.neg(z)), normalised, boxed=boxed),
        ]

    @property
    def factors(self) -> Node:
        x = self.equation.argument
        return build.equal(
            self.equation.ar_at(x), self.over_roots(Group((build.minus(1, build.div(x, self.root(self.i))),)))
        )

    def working(self, title: str, steps: list[Step], conclusion: Node) -> Working:
        return Working(say("{} of an AR({}) process", title, self.p), tuple(steps), conclusion, conclusion)
