"""Discourse: writing its Markdown, and reading it back for the preview."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token as MarkdownToken

from forums.markup.literal import JOINER
from forums.markup.tags import TAG, Tag, Token, tag_from
from forums.markup.tree import Block, Heading, Inlines, Line
from forums.markup.writer import Writer

# Markdown's own signs, then what the typographer and the link finder would change.
_SIGN = re.compile(r"[\\`*_\[\]<>~|#$]|(?<=[-+])-|(?<=\.)\.|(?<=\w)\.(?=[A-Za-z])")
_LINE_START = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[-+=:]))")
_NEEDLESS_JOINER = re.compile(rf"(?<!\S)(\*+){JOINER}(?!\*)|(?<!\*){JOINER}(\*+)(?!\S)")
_FENCE_OR_BLOCK_TAG = re.compile(
    r"^ {0,3}(?:(```|~~~).*|(\[/?(?:details|quote|code)\b[^\n]*\]) *)$",
    re.MULTILINE | re.IGNORECASE,
)
_TAG_OF = {
    "strong": "b",
    "em": "i",
    "s": "s",
    "link": "url",
    "blockquote": "quote",
    "bullet_list": "list",
    "ordered_list": "list",
    "list_item": "li",
    "paragraph": "paragraph",
    "heading": "heading",
    **{name: name for name in ("table", "tr", "th", "td")},
}


class MarkdownWriter(Writer):
    def stacked(self, written: Sequence[tuple[Block, str]]) -> str:
        """Only lines may touch: a table swallows the next line, and a rule makes a heading."""
        pieces: list[str] = []
        after_line = False
        for block, text in written:
            is_line = bool(text) and isinstance(block, Line | Heading)
            if text:
                pieces += ("\n" if is_line and after_line else "\n\n", text.strip("\n"))
            after_line = is_line
        return "".join(pieces[1:])

    def line(self, content: Inlines) -> str:
        return _LINE_START.sub(r"\1\\", super().line(content))

    def inline(self, content: Inlines) -> str:
        return _NEEDLESS_JOINER.sub(r"\1\2", super().inline(content))

    def text(self, text: str) -> str:
        return _SIGN.sub(r"\\\g<0>", super().text(text))

    def side_by_side(self, pieces: Sequence[str]) -> str:
        joined = list(pieces[:1])
        for piece in pieces[1:]:
            would_merge = joined[-1][-1:] + piece[:1] in {"**", "![", "](", "][", "]:"}
            joined.append(JOINER + piece if would_merge else piece)
        return "".join(joined)

    def headed(self, heading: str, body: str) -> str:
        return f"{heading}\n\n{body}" if heading else body

    def emphasis(self, text: str, *, strong: bool) -> str:
        # Asterisks between a letter and punctuation do nothing; a joiner passes for a letter.
        before = "" if text[0].isalnum() else JOINER
        after = "" if text[-1].isalnum() else JOINER
        stars = "**" if strong else "*"
        return f"{stars}{before}{text}{after}{stars}"

    def link(self, url: str, text: str) -> str:
        return f"<{url}>" if text == url else f"[{text}]({url})"

    def image(self, url: str) -> str:
        return f"![]({url})"

    def quote(self, body: str) -> str:
        return f"[quote]\n{body}\n\n[/quote]"

    def fold(self, body: str, title: str) -> str:
        value = f'="{title}"' if title else ""
        # A table needs a blank line after it, or the closing tag becomes its last row.
        end = "\n\n" if body.endswith("|") else "\n"
        return f"[details{value}]\n{body}{end}[/details]"

    def grid(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        width = len(rows[0])
        lines = (header or [" "] * width, ["---"] * width, *rows)
        return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def markdown_tokens(source: str, known: frozenset[str]) -> Iterator[Token]:
    """The text in the same tokens as BBCode, so that one preview draws both."""
    position = 0
    fence = ""
    for line in _FENCE_OR_BLOCK_TAG.finditer(source):
        if line[1]:
            fence = "" if line[1] == fence else fence or line[1]
        elif not fence and (match := TAG.fullmatch(line[2])) and match["name"].lower() in known:
            yield from _converted(_parser().parse(source[position : line.start()], {"tags": known}))
            yield tag_from(match)
            position = line.end()
    yield from _converted(_parser().parse(source[position:], {"tags": known}))


def _converted(stream: Iterable[MarkdownToken]) -> Iterator[Token]:
    for token in stream:
        name = _TAG_OF.get(token.type.rpartition("_")[0], "")
        match token.type:
            case "inline":
                yield from _converted(token.children or ())
            case "bbcode":
                yield token.meta["tag"]
            case "softbreak" | "hardbreak":
                yield "\n"
            case "hr":
                yield Tag("lone", "hr")
            case "image":
                yield from (Tag("open", "img"), str(token.attrs["src"]), Tag("close", "img"))
            case "code_inline" | "code_block" | "fence":
                name = "tt" if token.type == "code_inline" else "code"
                yield from (Tag("open", name), token.content, Tag("close", name))
            case _ if name and not token.hidden:
                role = token.nesting > 0
                yield Tag("open" if role else "close", name, str(token.attrs.get("href", "")))
            case _ if token.content:
                yield token.content


def _inline_tag(state: StateInline, silent: bool) -> bool:
    match = TAG.match(state.src, state.pos, state.posMax)
    if silent or not match or match["name"].lower() not in state.env["tags"]:
        return False
    state.push("bbcode", "", 0).meta["tag"] = tag_from(match)
    state.pos = match.end()
    return True


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"maxNesting": 20})  # bounds the work on a run of "["
    parser.inline.ruler.after("link", "bbcode", _inline_tag)
    return parser
