"""A forum's own words for what its rules name: a line such as «атака: рублю, секу» for each."""

import re

from forums.errors import Refusal
from forums.limits import MAX_NAME
from forums.phrases import gettext as _


def synonyms_in(text: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for number, line in enumerate(text.splitlines(), start=1):
        name, *rest = (part.strip() for part in re.split(r"[:=—]| [-–] ", line, maxsplit=1))
        others = [word.strip() for word in re.split("[,;]", "".join(rest)) if word.strip()]
        if name and others and all(len(word) <= MAX_NAME for word in others):
            found.setdefault(name, []).extend(others)
        elif line.strip():
            cause = _(
                "Line %(number)s: write a name, a colon, and other words with commas between."
            )
            raise Refusal(cause % {"number": number})
    return found
