"""What a thing may be called, and how a formula or a file finds it."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

from forums.errors import Refusal
from forums.phrases import gettext as _
from forums.text import search_key


def spellings(**russian: str) -> dict[str, str]:
    """From a word in either language to its English."""
    english = {word.rstrip("_"): other for word, other in russian.items()}
    return {word: word for word in english} | {other: word for word, other in english.items()}


LOGIC = spellings(or_="или", and_="и", not_="не")
OWNERS = spellings(target="цель", actor="атакующий", other="противник")
BUILT_IN = spellings(round="раунд", mutual="взаимно", action="действие")
DIE = re.compile(r"[dкд]([0-9]*)")

_NAME = re.compile(r"[^\W\d_](?:[^\W_]|[ -])*")
# Options and actions are quoted, so they keep their spaces and hyphens.
word_key = lru_cache(maxsize=4096)(search_key)


def spelt(name: str) -> str:
    """As a formula writes it."""
    return name.replace(" ", "_").replace("-", "_")


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A name as a formula writes it, without the differences that never matter."""
    return spelt(search_key(name))


def check_name(name: str) -> str:
    key = name_key(name)
    if not _NAME.fullmatch(name):
        cause = _(
            "“%(name)s” cannot be a name. A name starts with a letter, and has only letters, "
            "digits, spaces and hyphens."
        )
    elif (die := DIE.fullmatch(key)) and die[1]:
        cause = _("“%(name)s” reads as a die, so it cannot be a name.")
    elif key in LOGIC or key in OWNERS or key in BUILT_IN:
        cause = _("“%(name)s” has a meaning of its own in formulas, so it cannot be a name.")
    else:
        return name
    raise Refusal(cause % {"name": name})


def unknown(template: str, written: str, known: Iterable[str], **details: str) -> Refusal:
    """`template` says that `%(name)s` is not known. The nearest known name is added to it."""
    cause = template % {"name": written, **details}
    by_key = {name_key(name): name for name in known}
    for nearest in get_close_matches(name_key(written), by_key, n=1):
        cause += " " + _("Did you mean “%(name)s”?") % {"name": by_key[nearest]}
    return Refusal(cause)
