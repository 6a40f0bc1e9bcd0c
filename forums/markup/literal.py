"""Keeping text as text: no tag, smiley, entity or bullet may grow out of it."""

import re
import unicodedata
from urllib.parse import quote, unquote

from forums.markup.style import Escaping

JOINER = "\u2060"  # shows as nothing, and is the one such character that every engine keeps

_BRACKETS: dict[Escaping, dict[int, str]] = {
    "invisible": {ord("["): "[" + JOINER},
    "round": {ord("["): "(", ord("]"): ")"},
    "wide": {ord("["): "［", ord("]"): "］"},
}
_IN_ATTRIBUTE = str.maketrans("[]\"\\<>&'", "()»/‹›+’")
_UNSEEN = frozenset({"Cc", "Cf", "Co", "Cn", "Cs"})

# The first character of something that a stock board replaces.
_TRIGGER = re.compile(
    r"""
      [:;] (?=[^\s\d\u2060])            # :D  ;)  :skull:
    | = (?=[^\s\w\u2060]|D|[POop]\b)    # =)  =D
    | : (?<!\d:) (?=\d) | : (?=\w+:)    # :3  1:100:2, but not 12:30
    | [8B-] (?=\))                      # 8)  B)  8-)
    | \( (?=(?i:c|r|tm)\))              # (c)
    | [<>^-] (?=_) | \^ (?=\^)          # <_<  ^^
    | \? (?=\?)                         # ???
    | [&@] (?=[\#\w])                   # entities, mentions and addresses
    | \. (?<=(?i:www|ftp)\.) (?=\S)     # a link without a scheme
    | \. (?<=[^\s.]\.) (?=[^\W\d_]{2})  # a bare domain, as SMF sees in Dr.No
    | / (?<!\S/) (?=(?i:me|slap)\b)     # an action line
    """,
    re.VERBOSE,
)
# Admins add smilies of their own, so where it costs nothing to see we part more than we must.
_SUSPECT = re.compile(r"[:;=(?^&](?=\S)|/(?=[^\s\d])")
# phpBB and SMF take a joiner after these for part of an address, so one comes before the sign too.
_LINK_START = re.compile(
    r"(?:www|ftp)(?=\.\S)"
    r"|\b(?:about|callto|file|geo|gg|magnet|mailto|maps|news|nih?|service|skype|sms|tel|tv)(?=:\S)",
    re.IGNORECASE | re.ASCII,
)
_AFRO = re.compile(r"\bO(?=0)")
_AFTER_A_BRACKET = re.compile(r"\[\u2060[^\[\]]*")
_QUOTED_VALUE = re.compile(r"""=[^"'=]*(?:"[^"]*"|'[^']*')""")
_CURLY = str.maketrans("\"'", "”’")
_ADDRESS = re.compile(r"https?://\S", re.IGNORECASE)
_HOST = re.compile(r"(?<=://)[\w.%:@-]+")
_ENCODED_LETTERS = re.compile(r"(?:%[89a-f][0-9a-f])+", re.IGNORECASE)


def visible(text: str) -> str:
    """One line, without the characters that hide or reorder their neighbours."""
    line = " ".join(text.split())
    if line.isprintable():
        return line
    return " ".join("".join(c for c in line if unicodedata.category(c) not in _UNSEEN).split())


def user_text(text: str, escaping: Escaping) -> str:
    """Prepare what a user typed. It still needs `defused`, together with the words around it."""
    line = visible(text)
    if "[" in line or "]" in line:
        line = line.translate(_BRACKETS[escaping])
    return _SUSPECT.sub(_with_joiner, line) if escaping == "invisible" else line


def our_words(text: str, escaping: Escaping) -> str:
    """A "[ dice ]" that a player is to copy stays as it is; "[0]" would be a bullet on SMF."""
    tight = text.count("[") > text.count("[ ")
    return text.translate(_BRACKETS[escaping]) if tight else text


def defused(text: str, escaping: Escaping) -> str:
    if "O0" in text:
        # SMF drops a joiner that stands between two letters or digits.
        text = _AFRO.sub(JOINER + "O" if escaping == "invisible" else "O ", text)
    if escaping != "invisible":
        return _TRIGGER.sub(_with_space, text)
    text = _TRIGGER.sub(_with_joiner, text)
    return _LINK_START.sub(_with_joiner, text) if JOINER in text else text


def alone(text: str, escaping: Escaping) -> str:
    """What a user typed, where no words of ours stand next to it."""
    return defused(user_text(text, escaping), escaping)


def attribute(text: str, escaping: Escaping) -> str:
    """Engines have no common way to escape inside a tag, so look-alikes stand in."""
    return alone(text.translate(_IN_ATTRIBUTE), escaping)


def without_open_values(source: str) -> str:
    """After a name's "[", a lenient parser takes `="` for a value that runs over our own tags."""

    def curled(match: re.Match[str]) -> str:
        rest = _QUOTED_VALUE.sub("", match[0]).partition("=")[2]
        return match[0].translate(_CURLY) if '"' in rest or "'" in rest else match[0]

    return _AFTER_A_BRACKET.sub(curled, source)


def gap(escaping: Escaping) -> str:
    return JOINER if escaping == "invisible" else " "


def address(url: str) -> str:
    """The address in a form that cannot end its tag, or "" if it is not a web address."""
    url = visible(url)
    return readable_hosts(quote(url, safe="/:?&=#%@+,")) if _ADDRESS.match(url) else ""


def readable_hosts(text: str) -> str:
    """phpBB makes no link of a host like форум.рф once its letters are percent-encoded."""

    def decoded(match: re.Match[str]) -> str:
        letters = unquote(match[0])
        return letters if letters.isalnum() else match[0]

    return _HOST.sub(lambda host: _ENCODED_LETTERS.sub(decoded, host[0]), text)


def _with_joiner(match: re.Match[str]) -> str:
    return match[0] + JOINER


def _with_space(match: re.Match[str]) -> str:
    return match[0] + " "
