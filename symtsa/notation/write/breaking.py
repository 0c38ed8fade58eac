"""Breaks a formula into rows that fit the page.

Each function returns lines of LaTeX no wider than the room that it is given. A line that goes on from the one before
opens with an operator or follows a comma, which is how the reader knows to join them.
"""

from dataclasses import replace
from fractions import Fraction

from symtsa.notation.tree import (
    Add,
    Array,
    Big,
    Call,
    Cases,
    Div,
    Group,
    Logic,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    PlusMinus,
    Power,
    Relation,
    Transpose,
)
from symtsa.notation.write import typeset
from symtsa.notation.write.brackets import bracketed
from symtsa.notation.write.numerals import digits
from symtsa.notation.write.typeset import FENCES, RELATIONS, write
from symtsa.notation.write.widths import width

_INDENT = 28.0
"""A \\quad and the sign that opens a continued line."""
_LEAST = 70.0
"""No formula is given less room than this, however deep it lies."""
_SHORT = 0.35
"""The share of a line that may stand before a broken formula without taking a line of its own."""


def rows(node: Node, room: float) -> list[str]:
    """The rows of `node`, which has its brackets, each with one `&`."""
    statements = node.parts if isinstance(node, Logic) and node.connective == ";" else (node,)
    if width(write(node)) <= room:
        left = _left_side(node)
        return [f"{left} &{write(node)[len(left) + 1 :]}" if left else "&" + write(node)]
    lefts = [_left_side(statement) for statement in statements]
    margin = max(map(width, lefts))
    if margin > _SHORT * room or not all(lefts):
        lefts, margin = [""] * len(lefts), 0.0
    found: list[str] = []
    for statement, left in zip(statements, lefts, strict=True):
        first, *rest = _lines(_without_left(statement) if left else statement, room - margin)
        if found and not left:
            found[-1] += ";"
        found += [f"{left} &{first.strip()}".strip(), *map(_continued, rest)]
    return found


_NO_SIDE = Group((), "")
"""Stands for a left side that is set in the column before the `&`. It prints as nothing."""


def _left_side(node: Node) -> str:
    if isinstance(node, Logic) and node.connective != ";":
        return _left_side(node.parts[0])
    return write(node.operands[0]) if isinstance(node, Relation) else ""


def _without_left(node: Node) -> Node:
    if isinstance(node, Logic):
        return replace(node, parts=(_without_left(node.parts[0]), *node.parts[1:]))
    assert isinstance(node, Relation)
    return replace(node, operands=(_NO_SIDE, *node.operands[1:]))


def _continued(line: str) -> str:
    opening = line.split(" ", 1)[0]
    level = opening in ("=", "<", ">", r"\Longrightarrow", r"\iff") or opening in RELATIONS.values()
    return "&" + line if level else r"&\quad " + line


def _lines(node: Node, room: float) -> list[str]:
    text = write(node)
    room = max(room, _LEAST)
    if width(text) <= room:
        return [text]
    match node:
        case Logic():
            return _logic(node, room)
        case Relation():
            return _chain(node, room)
        case Add(terms):
            rest = [_after(sign + " ", _lines(size, room - _INDENT)) for sign, size in typeset.signed(terms[1:])]
            return _filled([_lines(terms[0], room - _INDENT), *rest], room)
        case Neg(operand) | PlusMinus(operand):
            return _after(typeset.signed([node])[0][0] + " ", _lines(operand, room - 10))
        case Mul():
            return _product(node, room)
        case Div(above, below, slash):
            if not slash:
                return _lines(bracketed(Div(above, below, True), stacked=True), room)
            top = _lines(above, room - _INDENT) if width(write(above)) > room - _INDENT else [write(above, last=False)]
            return _filled([_closed(top, above), _after(r"\big/ ", _lines(below, room - _INDENT))], room)
        case Power(base, exponent):
            script = "^{" + write(exponent, True) + "}"
            return _before(_lines(_enclosed(base), room - width(script)), script)
        case Transpose(operand):
            return _before(_lines(_enclosed(operand), room - 4), "'")
        case Group(items, bracket):
            return _fenced(bracket, items, room) if bracket else _listed(items, room)
        case Call(Name("sqrt"), (argument,)):
            return _lines(Power(Group((argument,)), Div(Number(Fraction(1)), Number(Fraction(2)), True)), room)
        case Call(Name("abs" | "floor" | "ceil" as kind), arguments):
            return _fenced(kind, arguments, room)
        case Call(head, arguments) if head not in (Name("factorial"), Name("binom")):
            return _after(typeset.head(head), _fenced(node.bracket, arguments, room - width(typeset.head(head))))
        case Big():
            sign = typeset.big_sign(node) + " "
            return _after(sign, _lines(node.body, room - width(sign) - 2))
        case Array(entries):
            return _fenced("[", tuple(Group(row, "[") for row in entries), room)
        case Cases():
            return [_cases(node, room)]
        case Number():
            return (
                _lines(_in_parts(node, max(int((room - 3 * _INDENT - 40) / width("0")), 1)), room)
                if room > 150
                else [text]
            )
    return [text]


def _after(lead: str, lines: list[str]) -> list[str]:
    return [lead + lines[0], *lines[1:]]


def _before(lines: list[str], tail: str) -> list[str]:
    return [*lines[:-1], lines[-1] + tail]


def _closed(lines: list[str], node: Node) -> list[str]:
    """The lines of a factor that another follows: in a bracket if it was broken and could take that one in."""
    if len(lines) == 1 or isinstance(node, Group | Power | Transpose):
        return lines
    return _before(_after(r"\bigl( ", lines), r" \bigr)")


def _enclosed(node: Node) -> Node:
    return node if isinstance(node, Group | Array) else Group((node,))


def _filled(parts: list[list[str]], room: float) -> list[str]:
    """The parts in order, each on the line of the one before when it fits there whole."""
    lines = list(parts[0])
    used = width(lines[-1]) + (_INDENT / 2 if len(lines) > 1 else 0)
    for part in parts[1:]:
        needed = width("x " + part[0]) - width("x")
        if len(part) == 1 and used + needed <= room:
            lines[-1] += " " + part[0]
            used += needed
        else:
            lines += part
            used = width(part[-1]) + _INDENT / 2 + 5
    return lines


def _logic(node: Logic, room: float) -> list[str]:
    parts = [_lines(node.parts[0], room - 4)]
    for place, part in enumerate(node.parts[1:], 1):
        joint = typeset.connective(node, place).strip()
        if joint[0] in ",;":
            parts[-1] = _before(parts[-1], joint[0])
            parts.append(_after(r"\quad ", _lines(part, room - _INDENT)))
        else:
            joint = r"\Longrightarrow " if node.connective == "implies" else joint + " "
            parts.append(_after(joint, _lines(part, room - width(joint) - _INDENT / 2)))
    if node.connective in ("implies", "iff"):
        return [line for part in parts for line in part]
    return [line.removeprefix(r"\quad ") for line in _filled(parts, room)]


def _chain(node: Relation, room: float) -> list[str]:
    lines = _lines(node.operands[0], room)
    for place, (operator, operand) in enumerate(zip(node.operators, node.operands[1:], strict=True)):
        sign = RELATIONS.get(operator, operator) + " "
        beside = place == 0 and len(lines) == 1 and width(lines[0]) <= _SHORT * room
        link = _after(sign, _lines(operand, room - 15 - (width(lines[0]) if beside else 0)))
        if place == 0 and (
            beside or (len(lines) == len(link) == 1 and width(f"{lines[-1]} {link[0]}") <= room - _INDENT)
        ):
            lines = lines[:-1] + _after(lines[-1] + " ", link)
        else:
            lines += link
    return lines


def _product(node: Mul, room: float) -> list[str]:
    lines: list[str] = []
    inner = room - _INDENT
    for place, (factor, (gap, text)) in enumerate(zip(node.factors, typeset.factors(node), strict=True)):
        used = width(lines[-1] + gap) + (_INDENT / 2 if len(lines) > 1 else 0) if lines else 0.0
        if lines and used + width(text) + 4 <= room:
            lines[-1] += gap + text
            continue
        beside = bool(lines) and used <= _SHORT * room and width(text) > inner
        whole = isinstance(factor, Group | Power | Transpose) or (isinstance(factor, Big | Cases) and not node.dotted)
        if width(text) <= inner:
            part = [text]
        else:
            final = place == len(node.factors) - 1 and isinstance(factor, Call)
            part = _lines(factor if whole or final else Group((factor,)), room - used - 4 if beside else inner)
        lines = (
            lines[:-1] + _after(lines[-1] + gap, part) if beside else lines + _after(r"\times " if lines else "", part)
        )
    return lines


def _listed(items: tuple[Node, ...], room: float) -> list[str]:
    parts = [
        _lines(item, room - _INDENT / 2 - 5) if write(item) == typeset.item(item) else [r"\ldots"] for item in items
    ]
    return _filled([*(_before(part, ",") for part in parts[:-1]), parts[-1]], room)


def _fenced(kind: str, items: tuple[Node, ...], room: float) -> list[str]:
    """A bracket that may open on one line and close on another, which \\left and \\right cannot."""
    left, right = (fence.strip() for fence in FENCES[kind])
    lines = _lines(items[0], room - 17) if len(items) == 1 else _listed(items, room - 17)
    size = r"\bigg" if any(r"\frac" in line or r"\sum" in line for line in lines) else r"\big"
    return _before(_after(f"{size}l{left} ", lines), f" {size}r{right}")


def _cases(node: Cases, room: float) -> str:
    conditions = [_stacked(when, room * 0.4) if when else typeset.no_condition(value) for value, when in node.rows]
    left = room - max(map(width, conditions)) - 28
    return typeset.case_rows(
        [(_stacked(value, left), text) for (value, _), text in zip(node.rows, conditions, strict=True)]
    )


def _stacked(node: Node, room: float) -> str:
    # Fractions are larger inside `aligned` than in a plain row of cases, so a row that fits as it is stays out of it.
    first, *rest = _lines(node, room)
    if not rest:
        return first
    return r"\begin{aligned} &" + r" \\ ".join([first, *map(_continued, rest)]) + r" \end{aligned}"


def _in_parts(number: Number, length: int) -> Node:
    """A number that is longer than a line, as a sum of runs of `length` digits times powers of ten."""
    text = digits(number).replace(".", "")
    places = len(digits(number).partition(".")[2])
    terms: list[Node] = []
    for start in range(0, len(text), length):
        run = Number(Fraction(int(text[start : start + length])))
        scale = max(len(text) - start - length, 0) - places
        size = Number(Fraction(abs(scale)))
        terms.append(Mul((run, Power(Number(Fraction(10)), size if scale > 0 else Neg(size))), True) if scale else run)
    return Group((Add(tuple(terms)),))
