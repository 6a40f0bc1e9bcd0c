"""A formula's text, cut into numbers, words, quotations and signs."""

import re
from typing import Literal, NamedTuple

from combat.systems.custom.rules.names import DIE, LOGIC, name_key
from forums.errors import Refusal
from forums.phrases import gettext as _

# A phone's keyboard puts in its own dashes and quotation marks.
_TOKEN = re.compile(
    r"""
      (?P<number>[0-9]+(?:[.,][0-9]+)?)
    | (?P<word>[^\W\d_][\w\u0300-\u036f]*)
    | (?P<quoted>"[^"]*"|«[^»]*»|“[^”]*”|„[^“]*“)
    | (?P<sign><=|>=|!=|[-+*/=<>();,.≠≤≥×÷−–—])
    | (?P<stray>\S)
    """,
    re.VERBOSE,
)
_SIGNS = {"≠": "!=", "≤": "<=", "≥": ">=", "×": "*", "÷": "/", "−": "-", "–": "-", "—": "-"}


class Token(NamedTuple):
    kind: Literal["number", "word", "die", "quoted", "sign", "end"]
    key: str  # a sign in ASCII; `and`, `or` and `not` are signs; a die's sides; a word's key
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def tokens_of(text: str) -> list[Token]:
    return [*map(_token, _TOKEN.finditer(text)), Token("end", "", "", len(text))]


def legible_tokens(text: str) -> list[Token]:
    """Of a formula that may be unfinished: a sign that means nothing is passed over."""
    return [_token(found) for found in _TOKEN.finditer(text) if found.lastgroup != "stray"]


def _token(found: re.Match[str]) -> Token:
    text, start = found[0], found.start()
    match found.lastgroup:
        case "number":
            return Token("number", text.replace(",", "."), text, start)
        case "quoted":
            return Token("quoted", text[1:-1], text, start)
        case "sign":
            return Token("sign", _SIGNS.get(text, text), text, start)
        case "word":
            key = name_key(text)
            if key in LOGIC:
                return Token("sign", LOGIC[key], text, start)
            die = DIE.fullmatch(key)
            if die and (die[1] or found.string[found.end() :].lstrip().startswith("(")):
                return Token("die", die[1], text, start)
            return Token("word", key, text, start)
    if text in '"«“„':
        raise Refusal(_("A quotation mark is not closed."))
    raise Refusal(_("A formula cannot have the sign “%(sign)s”.") % {"sign": text})
