"""The GM's own words. Their markup passes, but may not spill into the rest of the post."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from forums.markup import literal
from forums.markup.dialects import DIALECTS, FEATURE_TAGS
from forums.markup.style import PostStyle
from forums.markup.tags import TAG, Tag, paired, tokens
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


def mended(typed: str, style: PostStyle) -> Mended:
    """Close what was left open and disarm what closes nothing, and say so."""
    source = _CONTROLS.sub("", typed.replace("\r\n", "\n").replace("\r", "\n")).strip()
    problems = list(_foreign_tags(source, style.tags))
    if style.engine.markdown and (fence := _open_fence(source)):
        source += "\n" + fence
        problems.append(_unclosed(fence))
    pieces = []
    for token in paired(tokens(source, style.tags)):
        if isinstance(token, str):
            pieces.append(token)
        elif token.role == "stray":
            pieces.append(literal.alone(token.source, style.escaping))
            problems.append(
                _("%(tag)s in your text closes nothing, so it will show as text.")
                % {"tag": f"[/{token.name}]"}
            )
        elif token.source:
            pieces.append(token.source)
        else:
            pieces.append(_closer(token, style))
            problems.append(_unclosed(f"[{token.name}]"))
    return Mended("".join(pieces), tuple(dict.fromkeys(problems)))


def prose_halves(source: str, style: PostStyle) -> tuple[str, ...]:
    """The text cut near its middle, at a line break or else a space that is inside no tag."""
    if style.engine.markdown and _FENCE.search(source):
        return ()
    source = source.strip()
    cuts: dict[str, list[int]] = {"\n": [], " ": []}
    position = depth = 0
    for token in paired(tokens(source, style.tags)):
        if isinstance(token, Tag):
            depth += {"open": 1, "close": -1}.get(token.role, 0)
        elif not depth:
            for space in _SPACE.finditer(token):
                cuts[space[0]].append(position + space.start())
        position += len(token if isinstance(token, str) else token.source)
    if not (places := cuts["\n"] or cuts[" "]):
        return ()
    cut = min(places, key=lambda place: abs(place - len(source) // 2))
    return source[:cut], source[cut:]


def _unclosed(tag: str) -> str:
    return _("%(tag)s in your text is not closed. The post closes it for you: check where.") % {
        "tag": tag
    }


def _closer(tag: Tag, style: PostStyle) -> str:
    on_its_own_line = style.engine.markdown and tag.name in {"details", "quote", "code"}
    return f"\n[/{tag.name}]" if on_its_own_line else f"[/{tag.name}]"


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
