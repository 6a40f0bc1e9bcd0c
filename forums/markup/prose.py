"""The GM's own words. Their markup passes, but may not spill into the rest of the post."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from forums.markup import literal
from forums.markup.dialects import DIALECTS, FEATURE_TAGS
from forums.markup.repairs import Repairs
from forums.markup.style import PostStyle
from forums.markup.tags import TAG, Tag, Token, paired, tokens, with_forgotten_slashes
from forums.phrases import gettext as _

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_FENCE = re.compile(r"^ {0,3}(`{3,}(?=[^`\n]*$)|~{3,})(.*)", re.MULTILINE)
_SPACE = re.compile(r"[\n ]")
_KNOWN_SOMEWHERE = frozenset(
    " ".join(dialect.other_tags for dialect in DIALECTS.values()).split()
).union(*FEATURE_TAGS.values())


class Mended(NamedTuple):
    source: str
    problems: tuple[str, ...]


def mended(typed: str, style: PostStyle, *, folded: bool = False) -> Mended:
    """The text as the board will accept it, and what the GM should know about it."""
    source = _CONTROLS.sub("", typed.replace("\r\n", "\n").replace("\r", "\n")).strip()
    repairs = Repairs(style, folded=folded)
    if style.engine.markdown and (fence := _open_fence(source)):
        source += "\n" + fence
        repairs.unclosed(fence)
    if style.engine.grammar:
        source = literal.readable_hosts(source)
    written = "".join(map(_source, repairs.of(_read(source, style))))
    problems = (*_foreign_tags(source, style.tags), *repairs.problems)
    return Mended(written, tuple(dict.fromkeys(problems)))


def prose_halves(source: str, style: PostStyle) -> tuple[str, ...]:
    """The text cut near its middle, at a line break or else a space that is inside no tag."""
    if style.engine.markdown and _FENCE.search(source):
        return ()
    source = source.strip()
    cuts: dict[str, list[int]] = {"\n": [], " ": []}
    position = depth = 0
    for token in _read(source, style):
        if isinstance(token, Tag):
            depth += {"open": 1, "close": -1}.get(token.role, 0)
        elif not depth:
            for space in _SPACE.finditer(token):
                cuts[space[0]].append(position + space.start())
        position += len(_source(token))
    if not (places := cuts["\n"] or cuts[" "]):
        return ()
    cut = min(places, key=lambda place: abs(place - len(source) // 2))
    return source[:cut], source[cut:]


def _read(source: str, style: PostStyle) -> Iterator[Token]:
    return paired(with_forgotten_slashes(tokens(source, style.tags)))


def _source(token: Token) -> str:
    return token if isinstance(token, str) else token.source


def _foreign_tags(source: str, known: frozenset[str]) -> Iterator[str]:
    names = dict.fromkeys(match["name"].lower() for match in TAG.finditer(source))
    for name in names:
        if name in _KNOWN_SOMEWHERE and name not in known:
            yield _("This forum may not know the tag %(tag)s and show it as text.") % {
                "tag": f"[{name}]"
            }


def _open_fence(source: str) -> str:
    fence = ""
    for signs, rest in _FENCE.findall(source):
        if not fence:
            fence = signs
        elif signs.startswith(fence) and not rest.strip():
            fence = ""
    return fence
