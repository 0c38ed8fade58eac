"""A run of ASCII letters as tokens: a known word, a phrase, or a product of letters."""

import re

from symtsa.errors import InputError
from symtsa.notation.read.lexer.token import Token
from symtsa.notation.vocabulary import ELEMENTARY, GREEK, MODELS, WORDS

_SPELLINGS = {
    ("NAME", "Var"): "variance",
    ("NAME", "Cov"): "covariance",
    ("NAME", "Corr"): "cor correlation",
    ("NAME", "sd"): "std stdev",
    ("NAME", "MSE"): "mspe msfe",
    ("NAME", "N"): "nid normal gaussian gwn iidn niid",
    ("NAME", "roots"): "root",
    ("NAME", "eigenvalues"): "eigenvalue eig",
    ("NAME", "poles"): "pole",
    ("NAME", "zeros"): "zeroes",
    ("NAME", "tr"): "trace",
    ("NAME", "log"): "ln",
    ("NAME", "sign"): "sgn",
    ("NAME", "arctan"): "atan",
    ("NAME", "arccos"): "acos",
    ("NAME", "arcsin"): "asin",
    ("NAME", "infty"): "inf infty infinity oo",
    ("NAME", "nabla"): "nabla",
    ("NAME", "ell"): "ell",
    ("NAME", "epsilon"): "eps",
    ("BIG", "sum"): "sum",
    ("BIG", "prod"): "prod",
    ("BIG", "lim"): "lim",
    ("UNARY", "hat"): "hat",
    ("UNARY", "bar"): "bar",
    ("UNARY", "tilde"): "tilde",
    ("RELATION", "approx"): "approx approximately",
    ("RELATION", "="): "equals",
    ("RELATION", "mod"): "mod modulo",
    ("JOIN", "for"): "for forall when whenever",
    ("JOIN", "where"): "where with provided assuming",
    ("JOIN", "and"): "and but",
    ("JOIN", "iff"): "iff",
    ("JOIN", "implies"): "implies hence thus therefore",
    ("JOIN", ":"): "then",
    ("NOT", "not"): "not non",
    ("IS", ""): "are",
    ("PROPERTY", "otherwise"): "otherwise else elsewhere",
    **{("PROPERTY", name): name for name in ("causal", "stationary", "invertible", "stable", "even", "odd")},
}
_ANY_CASE = {word.lower(): ("NAME", word) for word in WORDS - MODELS - {"Re", "Im", "WN"}} | {
    spelling: meaning for meaning, spellings in _SPELLINGS.items() for spelling in spellings.split()
}
_EXACT = {word: ("NAME", word) for word in (*GREEK, *MODELS, "Re", "Im", "WN", "Var", "Cov", "Corr")} | {
    word.lower(): ("NAME", word) for word in ("ARMA", "ARIMA", "SARIMA", "SARMA", "VARMA")
}
_SHORT = {
    "if": ("JOIN", "for"),
    "or": ("JOIN", "or"),
    "is": ("IS", ""),
    "in": ("RELATION", "in"),
    "at": ("JOIN", "for"),
    "as": ("JOIN", "for"),
    "so": ("JOIN", "implies"),
}
"""Words that are also products of two letters, as in e^{in\\omega}. They count only when they stand apart."""
_ENGLISH = frozenset("the all any has lag yes was its let see set use per two one nor due via".split())  # noqa: SIM905
_SHORT_ENGLISH = frozenset({"of", "to", "by", "be", "it", "we", "no", "on", "an", "eq"})

_GAP = r"(?:\s|\\[ ,;]|~)+"
_PHRASES = [
    (r"i\.\s?i\.\s?d\b\.?", ("NAME", "iid")),
    (r"o\.w\b\.?|o/w(?=\s*(?:\}|\\\\|$))", ("PROPERTY", "otherwise")),
    (r"if and only if\b", ("JOIN", "iff")),
    (r"for (?:all|any|every|each) other(?: lags| [a-z])?\b", ("PROPERTY", "otherwise")),
    (r"for(?: (?:all|any|every|each))?(?: (?:integers?|lags?))?\b", ("JOIN", "for")),
    (r"(?:independent|uncorrelated) (?:of|with|from)\b", ("CAUSES", "independent")),
    (r"independent(?:ly)?(?: and)? identically distributed\b", ("NAME", "iid")),
    (r"independent(?=[\s}$]*(?:\\\W\s*)?(?:\\[a-z]+\{)?(?:N|WN|normal|gaussian)\b)", ("NAME", "iid")),
    (r"(?:mutually )?(?:independent|uncorrelated)\b", ("PROPERTY", "independent")),
    (r"such that\b|provided that\b", ("JOIN", "where")),
    (r"(?:the )?MA[-_]?(?: )?roots?\b", ("NAME", "MAroots")),
    (r"(?:the )?AR[-_]?(?: )?roots?\b", ("NAME", "ARroots")),
    (r"(?:gaussian )?white(?: |-)noise\b", ("NAME", "WN")),
    (r"(?:(?:the|this) )?(?:process|model|series|system|filter|it) is(?: an?\b(?! *-))?\b", ("SPACE", "")),
    (r"(?:process|model)\b(?=[\s.}]*$)", ("SPACE", "")),
    (r"(?:mean (?:0|zero)|zero mean) and (?=variance)", ("SPACE", "")),
    (r"(?<=with\s)drift\b", ("PROPERTY", "drift")),
    (r"the (?=roots|eigenvalues|poles|zeros)", ("SPACE", "")),
    (r"(?:is )?not (?:an? (?:integer )?multiple of|divisible by)\b", ("RELATION", "no multiple")),
    (r"(?:is )?(?:(?:an? )?(?:integer )?multiple of|divisible by)\b", ("RELATION", "multiple")),
    (r"is an? (?=[a-z]{2})", ("IS", "")),
    (r"(?:weakly|weak|covariance|wide-sense|second-order)(?: |-)(?=stationary)", ("SPACE", "")),
    (r"do(?:es)?(?: not|n['’]t) (?=Granger)", ("NOT", "not")),
    (r"Granger(?: |-|–)?causes?\b", ("CAUSES", "granger")),
    (r"non-|(?:non|un)(?=causal|stationary|invertible|stable)", ("NOT", "not")),
    *(
        (f"{band}(?: |-)?{effect}(?: filter)?\\b", ("PROPERTY", f"{band}-{effect}"))
        for band, effect in (("low", "pass"), ("high", "pass"), ("band", "pass"), ("band", "stop"), ("all", "pass"))
    ),
]
_PHRASE = "(?i)" + "|".join(
    f"({pattern})".replace("(?! *-)", r"(?!\s*-)").replace(" ", _GAP) for pattern, _ in _PHRASES
)
_GREEK = "|".join(sorted(GREEK, key=len, reverse=True))
_ACCENTED = f"({_GREEK}|[A-Za-z])(hat|bar|tilde)"
_PIECES = f"^(?:{'|'.join(sorted(ELEMENTARY | {'sqrt'}, key=len, reverse=True))})|{_GREEK}|."


def read_word(text: str, start: int, end: int, prose: bool) -> tuple[list[Token], int]:
    """The tokens of the letters from `start` to `end`, and where reading goes on. `prose` is true inside \\text."""
    word = text[start:end]
    scripted = text[end : end + 1] in ("_", "^")
    if word in _EXACT and word not in ("AR", "MA") and not (scripted and word in ("Re", "Im", "WN")):
        return [Token("NAME", _EXACT[word][1], start, end)], end
    if (len(word) > 2 or not scripted or word.isupper()) and (phrase := re.compile(_PHRASE).match(text, start)):
        meaning = _PHRASES[(phrase.lastindex or 0) - 1][1]
        return [] if meaning[0] == "SPACE" else [Token(meaning[0], meaning[1], start, phrase.end())], phrase.end()
    if not (len(word) == 2 and scripted) and (known := _meaning(text, start, end, prose)):
        return [Token(known[0], known[1], start, end)], end
    if (accented := re.fullmatch(_ACCENTED, word)) and word not in ("that", "what", "That", "What"):
        middle = start + accented.end(1)
        return [Token("UNARY", accented[2], start, middle), Token("NAME", accented[1], start, end)], end
    pieces = re.findall(_PIECES, word)
    apart = word in _SHORT_ENGLISH and _stands_apart(text, start, end)
    if len(word) > 1 and (apart or _is_english(word, pieces) or (prose and not word.isupper())):
        advice = "write E(Y_t)" if word.lower() in ("mean", "expectation") else "write a product with spaces or *"
        raise InputError(f"the word '{word}' is not known; {advice}", text, start)
    tokens = []
    for piece in pieces:
        tokens.append(Token("NAME", piece, start, start + len(piece)))
        start += len(piece)
    return tokens, end


def is_known(word: str) -> bool:
    return word in _EXACT or word.lower() in _ANY_CASE or word.lower() in _SHORT


def _meaning(text: str, start: int, end: int, prose: bool) -> tuple[str, str] | None:
    word = text[start:end]
    if word.lower() in _SHORT:
        leads = word.lower() in ("if", "so") and text[end : end + 1] == " " and text[start - 1 : start] != "{"
        return _SHORT[word.lower()] if prose or leads or _stands_apart(text, start, end) else None
    if word in _EXACT:
        return _EXACT[word]
    if len(word) == 2 and word[0].islower() and word[1].isupper():
        return None
    return _ANY_CASE.get(word.lower())


def _stands_apart(text: str, start: int, end: int) -> bool:
    """Whether the letters have space on both sides, and no operator before them that would make them an operand."""
    before, after = text[max(start - 40, 0) : start], text[end : end + 2]
    spaced = before.endswith((" ", "\n", "\t", "$", "\\;", "\\,", "~")) and after.startswith(
        (" ", "\n", "\t", "$", "\\ ", "\\;", "\\,", "~")
    )
    return spaced and not before.rstrip().endswith((*"=+-−*/({[<>", "\\pi", "\\cdot"))


def _is_english(word: str, pieces: list[str]) -> bool:
    """Whether `word` is more likely prose than a product such as `bt`, `phiB` or `coswt`."""
    if word.lower() in _ENGLISH:
        return True
    if len(word) < 4:
        return False
    loose = "".join(piece for piece in pieces if len(piece) == 1)
    if len(loose) == len(word):
        return bool(set(word.lower()) & set("aeiouy")) and (word[1:].islower() or word.isupper())
    small = [letter for letter in loose if letter.islower()]
    if pieces[0] in ELEMENTARY:
        return len(small) > 2 or bool(set(small) & set("aeiou"))
    return len(small) > 1
