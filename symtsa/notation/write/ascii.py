"""Spells the Unicode writer's characters in ASCII, for places that cannot show them."""

import re
import unicodedata

from symtsa.notation.vocabulary import LETTERS, SETS, SUBSCRIPTS, SUPERSCRIPTS

_WORDS = {sign: name for name, sign in LETTERS.items()} | {"∑": "sum", "∏": "prod", "√": "sqrt", "∈": "in"}
_SIGNS = {
    **dict(zip("−–—·×∼─═│┌┐└┘“”’′‹›", "---**~-=|++++\"\"''<>", strict=True)),
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "≈": "~=",
    "±": "+-",
    "∓": "-+",
    "→": "->",
    "⇒": "=>",
    "⇔": "<=>",
    "…": "...",
    "⋯": "...",
    "⋮": ":",
    "⌊": "floor(",
    "⌈": "ceil(",
    "⌋": ")",
    "⌉": ")",
    "\u0302": "hat",
    "\u0304": "bar",
    "\u0303": "tilde",
    **{sign: letter for letter, sign in SETS.values()},
}
_SCRIPTS = {
    mark: {sign: plain for plain, sign in table.items()} for mark, table in (("^", SUPERSCRIPTS), ("_", SUBSCRIPTS))
}
_PIECE = re.compile("|".join([*(f"[{''.join(table)}]+" for table in _SCRIPTS.values()), r"[^\x00-\x7f]"]))


def in_ascii(text: str) -> str:
    """`text` with ρₖ as rho_k and σ² as sigma^2. A character that is not mathematics becomes its escape code."""
    return _PIECE.sub(_spelt, unicodedata.normalize("NFD", text.replace("≠", "!=")))


def _spelt(match: re.Match[str]) -> str:
    piece, before, after = match[0], match.string[match.start() - 1 : match.start()], match.string[match.end() :][:1]
    gap = " " if after.isalnum() and not any(after in table for table in _SCRIPTS.values()) else ""
    for mark, table in _SCRIPTS.items():
        if piece[0] in table:
            inside = "".join(map(table.__getitem__, piece))
            return mark + (inside if len(inside) == 1 else f"{{{inside}}}") + gap
    if piece in _WORDS:
        return " " * (before.isascii() and before.isalpha()) + _WORDS[piece] + gap
    return _SIGNS.get(piece) or piece.encode("ascii", "backslashreplace").decode()
