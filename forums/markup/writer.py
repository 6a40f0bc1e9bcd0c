"""A post's tree written as BBCode or plain text, with whatever the board has."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, zip_longest
from typing import Any

from forums.markup import literal
from forums.markup.dialects import Feature
from forums.markup.local_links import has_links, is_local, without_local_links
from forums.markup.prose import mended
from forums.markup.spans import PLAIN, Look, Span, spans
from forums.markup.style import PostStyle
from forums.markup.tree import (
    Block,
    Bold,
    Divider,
    Heading,
    Image,
    Inlines,
    Line,
    Link,
    Post,
    Prose,
    Spoiler,
    Table,
    UserText,
    Words,
)

DASHES = "— — —"


class Writer:
    def __init__(self, style: PostStyle) -> None:
        self.style = style
        self.engine = style.engine
        self.features: frozenset[Feature] = style.features

    def post(self, post: Post, *, folded: bool = False) -> str:
        """`folded` is set inside a spoiler or what stands in for one."""
        written = ((block, self.block(block, folded=folded)) for block in post)
        return self.stacked([(block, text) for block, text in written if text or block == Line()])

    def stacked(self, written: Sequence[tuple[Block, str]]) -> str:
        return "\n".join(text for _, text in written).strip("\n")

    def block(self, block: Block, *, folded: bool) -> str:
        match block:
            case Line(content):
                return self.line(content)
            case Heading(content):
                return self.line((Bold(content),))
            case Spoiler():
                return self.spoiler(block, folded=folded)
            case Table():
                return self.table(block, folded=folded)
            case Prose(source):
                return mended(source, self.style, folded=folded).source
            case Image(url) if not self.style.local_links and is_local(url):
                return ""
            case Image(url):
                url = literal.address(url)
                return url and (
                    self.image(url) if "image" in self.features else self.line((Link(url, ()),))
                )
            case Divider():
                return self.engine.rule if "rule" in self.features else DASHES

    def spoiler(self, spoiler: Spoiler, *, folded: bool) -> str:
        body = self.post(spoiler.content, folded=True)
        if not body:
            return ""
        can_fold = "spoiler" in self.features and not folded
        title = literal.attribute(spoiler.title, self.style.escaping)
        if can_fold and title and "spoiler_title" in self.features:
            return self.fold(body, title)
        heading = self.line((Bold((UserText(spoiler.title),)),))
        if can_fold:
            return self.headed(heading, self.fold(body, ""))
        if folded:
            return self.headed(heading, body)
        if "quote" in self.features:
            return self.quote(self.headed(heading, body))
        return f"\n{self.headed(heading, body)}\n"

    def table(self, table: Table, *, folded: bool) -> str:
        width = max(map(len, (table.header, *table.rows)))
        if not table.rows or not width:
            return ""
        if "table" not in self.features or (folded and "folded_table" not in self.features):
            return "\n".join(filter(None, (self.row_as_line(table, row) for row in table.rows)))

        def cells(row: Sequence[Inlines], blank: str) -> list[str]:
            return [self.inline(cell).strip() or blank for cell in row] + [blank] * (
                width - len(row)
            )

        header = table.header
        if not self.engine.header_cells:
            header = tuple((Bold(cell),) for cell in header)
        rows = [cells(row, "—") for row in table.rows]
        return self.grid(cells(header, "\u00a0") if header else [], rows)

    def row_as_line(self, table: Table, row: Sequence[Inlines]) -> str:
        """As "Oniwa — Health: 18/18; Streak: 1", where the first cell names the row."""
        facts: list[Inlines] = []
        for label, cell in zip_longest(table.header[1:], row[1:], fillvalue=()):
            if self.inline(cell).strip():
                facts.append((*label, Words(": "), *cell) if self.inline(label) else cell)
        content = [*row[0]] if row else []
        for index, fact in enumerate(facts):
            content.extend((Words("; " if index else " — "), *fact) if content else fact)
        return self.line(tuple(content))

    def line(self, content: Inlines) -> str:
        kind: Any = type(self)
        return _line(kind, self.style, content)

    def inline(self, content: Inlines) -> str:
        if not self.style.local_links and has_links(content):
            content = without_local_links(content)
        flat = [span for span in spans(content, self.features, self.style.escaping) if span.text]
        return self.nested(flat, 0).replace("  ", " ")

    def nested(self, flat: Sequence[Span], level: int) -> str:
        """Group the spans by one side of their look after another, and tag each group."""
        if all(span.look[level:] == PLAIN[level:] for span in flat):
            text = "".join(span.text for span in flat)
            url = flat[0].look.url if flat else ""
            return url if url and all(span.text == url for span in flat) else self.text(text)
        pieces = []
        for marked, run in groupby(flat, key=lambda span: span.look[level]):
            group = list(run)
            text = self.nested(group, level + 1)
            if marked and (core := text.strip()):
                tagged = self.marked(Look._fields[level], core, group[0].look)
                text = text.replace(core, tagged, 1)
            pieces.append(text)
        return self.side_by_side(pieces)

    def marked(self, side: str, text: str, look: Look) -> str:
        if side == "colour":
            return f"[color={look.colour}]{text}[/color]"
        if side == "url":
            return self.link(look.url, text)
        return self.emphasis(text, strong=side == "bold")

    # The signs themselves, which are all that Markdown has to change.

    def text(self, text: str) -> str:
        return literal.defused(text, self.style.escaping)

    def side_by_side(self, pieces: Sequence[str]) -> str:
        return "".join(pieces)

    def headed(self, heading: str, body: str) -> str:
        return f"{heading}\n{body}" if heading else body

    def emphasis(self, text: str, *, strong: bool) -> str:
        return f"[b]{text}[/b]" if strong else f"[i]{text}[/i]"

    def link(self, url: str, text: str) -> str:
        # The spaces keep our next word or sign out of a bare address.
        return f"[url={url}]{text}[/url]" if "link" in self.features else f" {url} "

    def image(self, url: str) -> str:
        return f"[img]{url}[/img]"

    def quote(self, body: str) -> str:
        return f"[quote]{body}[/quote]"

    def fold(self, body: str, title: str) -> str:
        mark = self.engine.title_quote
        value = f"={mark}{title}{mark}" if title else ""
        return f"[spoiler{value}]{body}[/spoiler]"

    def grid(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        def row(cells: Sequence[str], tag: str) -> str:
            return "[tr]" + "".join(f"[{tag}]{cell}[/{tag}]" for cell in cells) + "[/tr]"

        # All on one line: some engines turn a line break between table tags into a gap.
        top = row(header, "th" if self.engine.header_cells else "td") if header else ""
        body = "".join(row(cells, "td") for cells in rows)
        return f"[table{self.engine.table_options}]{top}{body}[/table]"


@lru_cache(maxsize=256)
def _line(kind: type[Writer], style: PostStyle, content: Inlines) -> str:
    """Most lines of a post were in it a keystroke or a round ago."""
    return kind(style).inline(content).strip()
