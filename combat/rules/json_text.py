"""The JSON of a fight's or a system's file, with refusals that name the cause."""

import json
import re
from contextlib import suppress
from typing import Any

from combat.rules.long_file import parse_long
from forums.errors import Refusal
from forums.limits import MAX_NAME
from forums.phrases import gettext as _
from forums.records import Json
from forums.text import one_line

MAX_DEPTH = 50  # a defined system's tables lie deep
# Past so many characters, a file's rounds are kept packed.
LONG_FILE = 2_000_000
_ESCAPED_NUL = re.compile(r"(?<!\\)(?>(?:\\\\)*)\\u0000")


def read_json(text: str) -> object:
    if _ESCAPED_NUL.search(text):
        raise Refusal(_("The file holds a NUL character, which cannot be stored."))
    try:
        document = _parsed(text)
        _check_depth(document)
    except json.JSONDecodeError as error:
        place = {"line": error.lineno, "column": error.colno}
        raise Refusal(_("Line %(line)s, column %(column)s: this is not JSON.") % place) from error
    except Refusal:
        raise
    except (RecursionError, ValueError) as error:
        raise Refusal(_("The JSON is nested too deeply or holds too long a number.")) from error
    return document


def values_in(text: str) -> int:
    return sum(map(text.count, "{[,"))


def _parsed(text: str) -> object:
    if len(text) > LONG_FILE:
        with suppress(ValueError):
            decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
            return parse_long(text, decoder, lambda record: _check_depth([[record]]))
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError:
        # A forum or an editor indents with no-break spaces. In a sound file they are left alone,
        # because inside a text they count towards the fingerprint.
        spaced = text.replace("\N{NO-BREAK SPACE}", " ")
        return json.loads(spaced, object_pairs_hook=_without_repeats)


def _check_depth(document: object) -> None:
    """What the parser only just managed would overflow the stack of whatever reads it next."""
    level = [document]
    for _depth in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
        ]
    if level:
        raise RecursionError


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    found: Json = {}
    for key, value in pairs:
        if key in found:
            cause = _("The key “%(key)s” is given twice.")
            raise Refusal(cause % {"key": one_line(key[:MAX_NAME])})
        found[key] = value
    return found
