"""The same look with simpler nesting: no inline tag inside itself, and none around a block."""

from collections.abc import Iterable, Iterator, Sequence

from forums.markup.tags import INLINE, Tag, Token

# A long link around hundreds of blocks would be repeated in each. No forum takes this much.
MOST_SPENT_ON_TAGS = 100_000

_STANDS_IN_A_LINE = frozenset({"img", "nobbc"})
_SAME_TAG = {"colour": "color"}


def unnested(stream: Iterable[Token]) -> Iterator[Token]:
    """Takes paired tokens. `[i]a[quote]b[/quote][/i]` gives `[i]a[/i][quote][i]b[/i][/quote]`."""
    typed: dict[str, list[Tag]] = {}  # the inline tags that are open in the GM's text
    written: list[Tag] = []  # and in ours
    verbatim, spent = False, 0
    for token in stream:
        if isinstance(token, Tag) and token.name in INLINE:
            name = _SAME_TAG.get(token.name, token.name)
            if token.role == "open":
                typed.setdefault(name, []).append(token)
            elif len(typed[name]) > 1:
                typed[name].pop()
            else:
                del typed[name]
            continue
        if not verbatim:
            wanted = _around(token, typed, written) if spent < MOST_SPENT_ON_TAGS else []
            for tag in _changes(written, wanted):
                spent += len(tag.source)
                yield tag
            written = wanted
        if isinstance(token, Tag):
            verbatim = token.opens_verbatim
        yield token
    yield from _changes(written, [])


def _around(token: Token, typed: dict[str, list[Tag]], written: list[Tag]) -> list[Tag]:
    if isinstance(token, Tag) and token.name not in _STANDS_IN_A_LINE:
        return []
    # A link that is its own address can hold no tags, so it goes innermost.
    wanted = sorted((tags[-1] for tags in typed.values()), key=lambda tag: tag.source == "[url]")
    if isinstance(token, str) and token.isspace():
        # Nothing is opened for the blank between a table's rows or a list's items.
        return wanted[: _shared(written, wanted)]
    return wanted


def _changes(written: Sequence[Tag], wanted: Sequence[Tag]) -> Iterator[Tag]:
    kept = _shared(written, wanted)
    for tag in reversed(written[kept:]):
        yield Tag("close", tag.name, source=f"[/{tag.name}]")
    yield from wanted[kept:]


def _shared(one: Sequence[Tag], other: Sequence[Tag]) -> int:
    different = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(different, min(len(one), len(other)))
