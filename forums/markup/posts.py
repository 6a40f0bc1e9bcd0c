"""From trees to posts that are ready to copy: measured, split and previewed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from forums.markup.markdown import MarkdownWriter
from forums.markup.preview import preview
from forums.markup.prose import mended, prose_halves
from forums.markup.style import PostStyle
from forums.markup.tree import Heading, Post, Prose, Spoiler, Table, fill
from forums.markup.writer import Writer
from forums.phrases import gettext as _

BETWEEN_SECTIONS = "\n\n"


@dataclass(frozen=True, slots=True)
class Published:
    source: str
    html: str  # safe to put in a page
    length: int
    limit: int
    unit: Literal["bytes", "characters"]
    problems: tuple[str, ...]


class _Piece(NamedTuple):
    post: Post
    source: str
    length: int


def publish(sections: Sequence[Post], style: PostStyle) -> tuple[Published, ...]:
    """One post, or numbered posts when it is too long. A section is cut only if it has to be."""
    writer = writer_for(style)
    limit = style.limit or style.engine.limit
    pieces = [piece for section in sections if (piece := _piece(section, writer)).source]
    parts = list(_packed(pieces, limit, style))
    if len(parts) > 1 or (pieces and pieces[0].length > limit):
        room = limit - _piece(_number(9999, 9999), writer).length - _gap(style)
        cut = [small for piece in pieces for small in _cut(piece, room, writer)]
        parts = list(_packed(cut, room, style))
    if len(parts) > 1:
        for number, part in enumerate(parts, 1):
            part.insert(0, _piece(_number(number, len(parts)), writer))
    return tuple(
        published(
            BETWEEN_SECTIONS.join(piece.source for piece in part),
            style,
            (problem for piece in part for problem in _prose_problems(piece.post, style)),
        )
        for part in parts
    )


def published(source: str, style: PostStyle, problems: Iterable[str] = ()) -> Published:
    engine = style.engine
    html = preview(source, style)
    length, limit = engine.length(source), style.limit or engine.limit
    found = list(dict.fromkeys(problems))
    if length > limit:
        found.append(
            _("This is longer than the forum allows and cannot be split further. Shorten the text.")
        )
    if engine.most_images and html.count('class="post-image"') > engine.most_images:
        found.append(
            _("This post has more images than the forum usually allows (%(most)s).")
            % {"most": engine.most_images}
        )
    unit: Literal["bytes", "characters"] = "bytes" if engine.encoding else "characters"
    return Published(source, html, length, limit, unit, tuple(found))


def writer_for(style: PostStyle) -> Writer:
    return MarkdownWriter(style) if style.engine.markdown else Writer(style)


def _piece(post: Post, writer: Writer) -> _Piece:
    source = writer.post(post)
    return _Piece(post, source, writer.engine.length(source))


def _number(number: int, count: int) -> Post:
    return (Heading(fill(_("Part %(number)s of %(count)s"), number=number, count=count)),)


def _gap(style: PostStyle) -> int:
    return style.engine.length(BETWEEN_SECTIONS)


def _packed(pieces: Iterable[_Piece], room: int, style: PostStyle) -> Iterator[list[_Piece]]:
    part: list[_Piece] = []
    used, gap = 0, _gap(style)
    for piece in pieces:
        if part and used + piece.length > room:
            yield part
            part, used = [], 0
        part.append(piece)
        used += piece.length + gap
    yield part


def _cut(piece: _Piece, room: int, writer: Writer) -> Iterator[_Piece]:
    """Cut the tree, never the text, so that each half closes its own tags."""
    halves = _halves(piece.post, writer.style) if piece.length > room else ()
    for half in halves:
        yield from _cut(_piece(half, writer), room, writer)
    if piece.source and not halves:
        yield piece


def _halves(post: Post, style: PostStyle) -> tuple[Post, ...]:
    match post:
        case (_, _, *_):
            return post[: len(post) // 2], post[len(post) // 2 :]
        case (Spoiler(title, content),):
            return tuple((Spoiler(title, half),) for half in _halves(content, style))
        case (Table(rows=rows) as table,) if len(rows) > 1:
            halves = rows[: len(rows) // 2], rows[len(rows) // 2 :]
            return tuple((replace(table, rows=half),) for half in halves)
        case (Prose(source),):
            return tuple((Prose(half),) for half in prose_halves(source, style))
    return ()


def _prose_problems(post: Post, style: PostStyle) -> Iterator[str]:
    for block in post:
        if isinstance(block, Prose):
            yield from mended(block.source, style).problems
        elif isinstance(block, Spoiler):
            yield from _prose_problems(block.content, style)
