"""What bars, line breaks, wide spaces, full stops and small words stand for, judged by their neighbours."""

from symtsa import limits
from symtsa.errors import InputError
from symtsa.notation.read.lexer.token import (
    BREAKS,
    ENDS_OPERAND,
    GAPS,
    INEQUALITIES,
    NOTHING,
    OPENS_OPERAND,
    STATES,
    Token,
    at,
)
from symtsa.notation.vocabulary import INDICES, MODELS, WORDS

_OPERATORS = frozenset({"SIGN", "TIMES", "SLASH", "RELATION", "JOIN", "TILDE", "IS", "NOT"})
_ENDS_CLAUSE = ENDS_OPERAND | {"PROPERTY"}
_SEPARATE = GAPS | {"JOIN", "STOP"}
_PLAIN = ENDS_OPERAND | {"SIGN", "TIMES", "SLASH", "BIG"}
_LAWS = MODELS | {"N", "WN", "iid"}


def pair_bars(items: list[Token]) -> list[Token]:
    """`items` with each |x| as a group. A bar that is left over after an operand means "given"."""
    left = [token.type for token in items].count("BAR")
    if not left:
        return items
    levels: list[list[Token]] = [[]]
    openers: list[Token] = []
    for token in items:
        if token.type != "BAR":
            levels[-1].append(token)
            continue
        follows_operand = bool(levels[-1]) and levels[-1][-1].type in ENDS_OPERAND
        if follows_operand and openers:
            inside = levels.pop()
            levels[-1].append(Token("GROUP", "abs", openers.pop().start, token.end, inside))
        elif follows_operand and left % 2:
            levels[-1].append(token.turned("JOIN", "|"))
        else:
            openers.append(token)
            levels.append([])
            limits.require(len(openers), limits.NESTING, "the nesting of brackets")
        left -= 1
    if openers:
        raise InputError("this '|' is never closed", None, openers[-1].start)
    return levels[0]


def punctuate(items: list[Token]) -> list[Token]:
    """`items` with only the tokens that the grammar knows."""
    kinds = {token.type for token in items}
    if kinds <= _PLAIN:
        return items
    if kinds & BREAKS:
        items = _join_rows(items)
    done: list[Token] = []
    stated = False
    for place, token in enumerate(items):
        if token.type in _PLAIN and token.type not in ("GROUP", "NAME"):
            done.append(token)
            continue
        for settled in _settle(items, place, done, stated):
            if settled.type == "JOIN":
                _add_join(settled, done)
            else:
                done.append(settled)
            stated = settled.type in STATES or (stated and settled.type != "JOIN")
    while done and done[-1].type == "JOIN" and done[-1].value in (",", ";"):
        done.pop()
    return done


def _add_join(join: Token, done: list[Token]) -> None:
    """Add a connective. A comma beside a stronger one, and a `for` after a `for`, add nothing."""
    last = at(done, len(done) - 1)
    if last is NOTHING or last.value in (";", "row"):
        if join.value in ("for", "where"):
            done.append(join.turned("_LEADING", ""))
        elif join.value not in (";", "implies") and not (join.value in (",", "and") and done):
            done.append(join)
    elif last.type == "_LEADING" and join.value == "for":
        return
    elif last.type != "JOIN" or "cell" in (last.value, join.value):
        done.append(join)
    elif last.value == "," or join.value == ";" or (last.value == "for" and join.value in ("implies", "iff")):
        done[-1] = join
    elif join.value != "," and not (join.value in ("for", "where") and last.value in ("for", "where")):
        done.append(join)


def _settle(items: list[Token], place: int, done: list[Token], stated: bool) -> list[Token]:
    """What `items[place]` stands for. `stated` says whether the clause so far has a relation or a property."""
    token, last, following = items[place], at(done, len(done) - 1), at(items, place + 1)
    kind = token.type
    if kind == "NAME":
        return _name(token, done, following, stated)
    if kind == "GROUP" and at(token.inside, 0).means("RELATION", "mod") and token.value == "(":
        return token.inside
    if kind == "GROUP":
        return _range(token, last, following) if stated and token.value == "(" else [token]
    if kind in GAPS:
        return _gap(items, place, last, stated)
    if kind == "STOP":
        if following is NOTHING or following.type in _SEPARATE:
            return []
        if stated and following.start > token.end == last.end + 1 and _statement_ahead(items, place + 1):
            return [token.turned("JOIN", ";")]
        raise InputError("a full stop cannot stand here; write a product with *", None, token.start)
    if kind == "TILDE":
        signed = following.type == "SIGN" and following.start > token.end
        between = last.type in ENDS_OPERAND and (following.type in OPENS_OPERAND or signed)
        return [token.turned("RELATION", "sim")] if between else []
    if kind == "IS":
        ahead = [later for later in items[place + 1 : place + 7] if later.type not in GAPS]
        if at(ahead, 0).type in ("NOT", "PROPERTY") or at(ahead, 1).type == "DEPENDENT":
            return [token.turned("_IS", "")] if last.type in ENDS_OPERAND else []
        return [token.turned("RELATION", "sim" if at(ahead, 0).names(_LAWS) else "=")]
    if kind == "DEPENDENT" and last.type in ("NUMBER", "NAME", "GROUP"):
        return [token, done.pop()]
    if token.means("PROPERTY", "otherwise") and done:
        return [token.turned("JOIN", "for"), token]
    if kind in ("PROPERTY", "NOT") and last.type == "PROPERTY":
        return [token.turned("JOIN", "and"), token]
    return [token]


def _name(token: Token, done: list[Token], following: Token, stated: bool) -> list[Token]:
    last = at(done, len(done) - 1)
    if last.type == "PROPERTY" and last.value in ("even", "odd"):
        return [token, done.pop()]
    if last.type == "PROPERTY" and token.value in MODELS:
        return [token.turned("JOIN", ","), token]
    ranged = following.type == "RELATION" and following.value in INEQUALITIES and token.value in "kjhn"
    if stated and ranged and last.type in ENDS_OPERAND and last.end < token.start:
        earlier = next((before for before in reversed(done) if before.type in STATES), NOTHING)
        if earlier.value not in INEQUALITIES:
            raise InputError("put a comma before this range, or * if it is a factor", None, token.start)
    return [token]


def _range(group: Token, last: Token, following: Token) -> list[Token]:
    """A bracketed condition that ends a statement, as a `for` and that condition."""
    attached = last.names(WORDS | _LAWS) or (last.type in ("NAME", "NUMBER") and last.end == group.start)
    ends = following is NOTHING or following.type in _SEPARATE
    if attached or not ends or last.type not in _ENDS_CLAUSE:
        return [group]
    conditional = any(token.type in STATES or token.value == "for" for token in group.inside)
    given = any(token.value == "|" and token.type == "JOIN" for token in pair_bars(group.inside))
    if not conditional or given:
        return [group]
    while group.inside[0].type == "JOIN" and len(group.inside) > 1:
        del group.inside[0]
    return [group.turned("JOIN", "for"), group]


def _gap(items: list[Token], place: int, last: Token, stated: bool) -> list[Token]:
    """Between two statements, `&&` is "and", and a wide space or `&` is a comma. Elsewhere they are nothing."""
    token, following = items[place], at(items, place + 1)
    if last.type not in _ENDS_CLAUSE or following.type in _OPERATORS - {"SIGN", "NOT"}:
        return []
    if token.means("AMPERSAND", "") and following.type == "AMPERSAND" and _statement_ahead(items, place + 2):
        return [token.turned("JOIN", "and")]
    ahead = _statement_ahead(items, place + 1)
    if ahead is None or ahead.type == "DEPENDENT" or (token.value == "math" and not stated):
        return []
    if following.type == "SIGN" and ahead.value not in INEQUALITIES:
        return []
    if following.type in ("PROPERTY", "NOT") and not stated:
        return []
    return [token.turned("JOIN", ",")] if stated or token.type == "QUAD" else []


def _statement_ahead(items: list[Token], start: int) -> Token | None:
    """The first relation or property in the clause that begins at `start`."""
    for place in range(start, len(items)):
        token = items[place]
        if token.type in STATES:
            return token
        if token.type in _SEPARATE and not (token.type == "AMPERSAND" and at(items, place + 1).type == "RELATION"):
            break
    return None


def _join_rows(items: list[Token]) -> list[Token]:
    """`items` with a `;` for each line break that the text does not visibly run across."""
    rows: list[list[Token]] = [[]]
    for token in items:
        if token.type in BREAKS:
            rows.append([])
        else:
            rows[-1].append(token)
    joined: list[Token] = []
    stated = False
    for row in rows:
        content = [token for token in row if token.type not in GAPS]
        if not content:
            continue
        while joined and (joined[-1].type in GAPS or joined[-1].type == "STOP"):
            joined.pop()
        if joined and not _continues(joined[-1], row, content, stated):
            joined.append(content[0].turned("JOIN", ";"))
            stated = False
        joined += row[row.index(content[0]) :]
        stated = stated or any(token.type in STATES for token in content)
    return joined


def _continues(last: Token, row: list[Token], content: list[Token], stated: bool) -> bool:
    first = content[0]
    relation = next((token for token in content if token.type in STATES or token.type == "JOIN"), NOTHING)
    labelled = any(token.means("JOIN", ":") for token in content)
    if first.means("JOIN", "for"):
        return not labelled
    if last.means("JOIN", ","):
        indented = any(token.means("QUAD", "quad") for token in row[: row.index(first)])
        ranged = (first.names(INDICES) and at(content, 1) is relation) or relation.value in INEQUALITIES
        return not labelled and (indented or ranged or relation.type not in STATES)
    if last.type in _OPERATORS or first.type in _OPERATORS - {"SIGN", "NOT"} or first.type == "STOP":
        return True
    if first.type != "SIGN":
        return False
    if not stated or relation.type != "RELATION" or first.value == "+":
        return True
    if relation.value in INEQUALITIES:
        return False
    if any(token.type == "AMPERSAND" for token in row):
        return row[0].type in GAPS
    raise InputError("this line could go on from the last or stand alone; end the last with ';'", None, first.start)
