"""From trees to posts that are ready to copy: measured, split and previewed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal, NamedTuple

from forums.markup.dialects import Dialect
from forums.markup.literal import without_open_values
from forums.markup.markdown import MarkdownWriter
from forums.markup.preview import preview
from forums.markup.prose import mended, prose_halves
from forums.markup.style import PostStyle
from forums.markup.tree import Heading, Post, Prose, Spoiler, Table, fill
from forums.markup.writer import Writer
from forums.phrases import gettext as _

BETWEEN_SECTIONS = "\n\n"
NEAR_LIMIT = 0.8


@dataclass(frozen=True, slots=True)
class Published:
    source: str
    html: str  # safe to put in a page
    length: int
    limit: int
    unit: Literal["bytes", "characters"]
    problems: tuple[str, ...]

    @property
    def is_near_limit(self) -> bool:
        return self.length >= NEAR_LIMIT * self.limit


class _Piece(NamedTuple):
    post: Post
    source: str
    length: int
    images: int


def publish(sections: Sequence[Post], style: PostStyle) -> tuple[Published, ...]:
    """One post, or numbered posts when it is too long. A section is cut only if it has to be."""
    writer = writer_for(style)
    pieces = [piece for section in sections if (piece := _piece(section, writer)).source]
    parts = [pieces]
    length = sum(piece.length for piece in pieces) + _gap(style) * (len(pieces) - 1)
    if not _fits(length, sum(piece.images for piece in pieces), style.longest, style):
        room = style.longest - _piece(_number(99_999, 99_999), writer).length - _gap(style)
        cut = (small for piece in pieces for small in _cut(piece, room, writer))
        parts = list(_packed(cut, room, style))
    notes: list[str] = []
    if len(parts) > 1:
        notes += _why_split(pieces, style.engine)
        for number, part in enumerate(parts, 1):
            part.insert(0, _piece(_number(number, len(parts)), writer))
    return tuple(
        published(
            without_open_values(BETWEEN_SECTIONS.join(piece.source for piece in part)),
            style,
            chain(notes, *(_prose_problems(piece.post, style) for piece in part)),
        )
        for part in parts
    )


def published(source: str, style: PostStyle, problems: Iterable[str] = ()) -> Published:
    engine = style.engine
    length, limit = engine.length(source), style.longest
    found = list(dict.fromkeys(problems))
    if length > limit:
        found.append(
            _("This is longer than the forum allows and cannot be split further. Shorten the text.")
        )
    if engine.most_images and engine.images(source) > engine.most_images:
        found.append(
            _("This post has more images than the forum usually allows (%(most)s).")
            % {"most": engine.most_images}
        )
        if engine.smilies(source):
            found.append(_smilies_count(engine))
    unit: Literal["bytes", "characters"] = "bytes" if engine.encoding else "characters"
    return Published(source, preview(source, style), length, limit, unit, tuple(found))


def writer_for(style: PostStyle) -> Writer:
    return MarkdownWriter(style) if style.engine.markdown else Writer(style)


def _piece(post: Post, writer: Writer) -> _Piece:
    source = without_open_values(writer.post(post))
    return _Piece(post, source, writer.engine.length(source), writer.engine.images(source))


def _why_split(pieces: Sequence[_Piece], engine: Dialect) -> Iterator[str]:
    """A short post in two parts would puzzle a GM who has put no picture in it."""
    too_many = sum(piece.images for piece in pieces) > (engine.most_images or 0)
    if too_many and any(engine.smilies(piece.source) for piece in pieces):
        yield _smilies_count(engine)


def _smilies_count(engine: Dialect) -> str:
    return _("This forum counts smilies as images, and one post may hold %(most)s in all.") % {
        "most": engine.most_images
    }


def _fits(length: int, images: int, room: int, style: PostStyle) -> bool:
    return length <= room and images <= (style.engine.most_images or images)


def _number(number: int, count: int) -> Post:
    return (Heading(fill(_("Part %(number)s of %(count)s"), number=number, count=count)),)


def _gap(style: PostStyle) -> int:
    return style.engine.length(BETWEEN_SECTIONS)


def _packed(pieces: Iterable[_Piece], room: int, style: PostStyle) -> Iterator[list[_Piece]]:
    part: list[_Piece] = []
    length = images = 0
    for piece in pieces:
        if part and not _fits(length + piece.length, images + piece.images, room, style):
            yield part
            part, length, images = [], 0, 0
        part.append(piece)
        length += piece.length + _gap(style)
        images += piece.images
    yield part


def _cut(piece: _Piece, room: int, writer: Writer) -> Iterator[_Piece]:
    """Cut the tree, never the text, so that each half closes its own tags."""
    fits = _fits(piece.length, piece.images, room, writer.style)
    halves = () if fits else _halves(piece.post, writer.style)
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


def _prose_problems(post: Post, style: PostStyle, *, folded: bool = False) -> Iterator[str]:
    for block in post:
        if isinstance(block, Prose):
            yield from mended(block.source, style, folded=folded).problems
        elif isinstance(block, Spoiler):
            yield from _prose_problems(block.content, style, folded=True)
