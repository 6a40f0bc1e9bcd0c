"""Which spellings and nestings of a tag an engine accepts, where its parser could be studied."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

_COLOUR = r"[a-z]{3,20}|#[0-9a-f]{3}|#[0-9a-f]{6}"
_RGB = r"rgb\(\d{1,3}(, ?\d{1,3}){2}\)"
_SIZE_WORD = r"(xx?-)?(small|large)|medium"
_ADDRESS = r"""((https?|ftp)://[^\s"'<>\[\]]+|[^\s"'<>\[\]:]+)"""
_NAME = r"(=[^\[\]]+)?"
_EVERYWHERE = {"url": f"(={_ADDRESS})?", "email": r"(=[\w.+-]+@[\w.-]+)?", "spoiler": ".*"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Grammar:
    # For each tag, a pattern for what may stand between its name and its "]". Others take nothing.
    options: Mapping[str, str]
    deepest: Mapping[str, int] = field(default_factory=dict)  # how far a block goes inside itself
    not_in_lists: frozenset[str] = frozenset()
    size_unit: str = ""
    largest_size: int = 0

    def accepts(self, name: str, options: str) -> bool:
        pattern = self.options.get(name) or _EVERYWHERE.get(name, "")
        return bool(re.fullmatch(pattern, options, re.IGNORECASE))


PHPBB = Grammar(
    options={
        "color": f"=({_COLOUR}|{_RGB})",
        "size": r"=([1-9]\d?|1\d\d|200)",
        "quote": ".*",
        "list": "(=([1ai]|disc|circle|square))?",
        "code": r"(=\w+)?",
    },
    deepest={"quote": 3, "list": 10},
    largest_size=200,
)
MYBB = Grammar(
    options={
        "color": f"=({_COLOUR})",
        "size": rf"=([+-]?\d+|{_SIZE_WORD})",
        "font": "=[a-z0-9 ,_-]+",
        "align": "=(left|center|right|justify)",
        "quote": _NAME,
        "list": "(=[1ai])?",
        "img": r"(=[1-9]\d*x[1-9]\d*)?( align=(left|right))?",
    },
    largest_size=50,
)
SMF = Grammar(
    options={
        "color": f"=({_COLOUR}|{_RGB})",
        "size": rf"=(?-i:[1-7]|[1-9]\d?p[xt]|(0\.[1-9]|[1-9](\.\d\d?)?)em|{_SIZE_WORD})",
        "font": "=[a-z0-9 ,_-]+",
        "quote": f"( author)?{_NAME}",
        "list": "( type=[a-z-]+)?",
        "img": r"( (width|height)=\d+| (alt|title)=[^=]+)*",
        "code": "(=.+)?",
    },
    size_unit="px",
    largest_size=99,
)
PUNBB = Grammar(
    options={
        "color": f"=({_COLOUR})",
        "colour": f"=({_COLOUR})",
        "quote": _NAME,
        "list": "(=(?-i:[1a*]))?",
        "img": _NAME,
    },
    deepest={"quote": 3, "list": 5, "h": 1},
    not_in_lists=frozenset({"quote", "code", "h"}),
)
