"""The preview, drawn from the very text that is copied, so that the two cannot differ.

Every element and class comes from this file. Typed text reaches the page only escaped, a link
cannot be followed and an image is named, not loaded.
"""

import re
from html import escape

from forums.markup.markdown import markdown_tokens
from forums.markup.style import PostStyle
from forums.markup.tags import Tag, paired, tokens
from forums.phrases import pgettext

_COLOUR = re.compile(r"#[0-9a-f]{6}|#[0-9a-f]{3}|[a-z]{3,20}", re.IGNORECASE | re.ASCII)
_SIZE = re.compile(r"[0-9]{1,3}")
_SAME_IN_HTML = frozenset({"b", "i", "u", "s", "sup", "sub", "mark", "table", "tr", "td", "th"})
_CHILDREN = {"table": ("tr",), "tr": ("td", "th")}
_TABLE_PARTS = frozenset({"tr", "td", "th"})
_ALIGNED = {name: side for side in ("left", "center", "right") for name in (side, side[0])}
_BOXES = {
    "quote": "quote",
    "hide": "quote",
    "code": "code",
    "html": "code",
    "dohtml": "code",
    "list": "list",
    "ul": "list",
    "li": "item",
    "paragraph": "paragraph",
    "heading": "heading",
    "h": "heading",
    "block": "left",
}
_SPANS = {"strike": "struck", "img": "image", "tt": "mono", "ispoiler": "blurred"}
_FOLDS = frozenset({"spoiler", "details", "media"})
_BLOCKS = frozenset({*_BOXES, *_ALIGNED, *_FOLDS, *_TABLE_PARTS, "table", "align", "hr"})


def preview(source: str, style: PostStyle) -> str:
    read = markdown_tokens if style.engine.markdown else tokens
    html: list[str] = []
    stack = [("", "")]  # the name and closing HTML of each open element
    after_block = False
    for token in paired(read(source, style.tags)):
        if isinstance(token, str):
            text = token.removeprefix("\n") if after_block else token
            if text.strip() or stack[-1][0] not in _CHILDREN:
                html.append(escape(text).replace("\n", "<br>"))
        elif token.role == "open":
            parent = stack[-1][0]
            if _fits(token.name, parent):
                opening, closing = _element(token, style)
                stack.append((token.name, closing))
            else:
                # A browser would mend a broken table by moving the page's own elements.
                opening = escape(token.source)
                stack.append((parent, escape(f"[/{token.name}]")))
            html.append(opening)
        elif token.role == "close":
            html.append(stack.pop()[1])
        else:
            html.append(_lone(token) if token.role == "lone" else escape(token.source))
        after_block = not isinstance(token, str) and token.name in _BLOCKS
    return "".join(html)


def _fits(name: str, parent: str) -> bool:
    return name in _CHILDREN[parent] if parent in _CHILDREN else name not in _TABLE_PARTS


def _lone(tag: Tag) -> str:
    if tag.source.startswith("[/"):
        return ""
    return {"hr": "<hr>", "*": "• "}.get(tag.name, escape(tag.source))


def _element(tag: Tag, style: PostStyle) -> tuple[str, str]:
    name, value = tag.name, tag.value
    if name in _SAME_IN_HTML:
        return f"<{name}>", f"</{name}>"
    if name in {"color", "colour"} and _COLOUR.fullmatch(value):
        # The policy forbids style attributes. The span lets the theme keep the colour readable.
        return f'<font color="{value}"><span>', "</span></font>"
    if name in _FOLDS:
        title = escape(value or pgettext("a folded part of a post", "Spoiler"))
        return f"<details open><summary>{title}</summary><div>", "</div></details>"
    if name == "quote" and value:
        return f'<div class="post-quote"><cite>{escape(value)}</cite>', "</div>"
    if name in _BOXES or name in _ALIGNED or name == "align":
        kind = _BOXES.get(name) or _ALIGNED.get(value.lower() if name == "align" else name, "left")
        return f'<div class="post-{kind}">', "</div>"
    if name in {"url", "abbr"}:
        return f'<span class="post-{name}" title="{escape(value)}">', "</span>"
    kind = _size(value, style) if name == "size" else _SPANS.get(name, "")
    return (f'<span class="post-{kind}">', "</span>") if kind else ("", "")


def _size(value: str, style: PostStyle) -> str:
    if number := _SIZE.match(value):
        step = int(number[0]) - style.engine.normal_size
        return "large" if step > 0 else "small" if step < 0 else ""
    return next((word for word in ("large", "small") if word in value.lower()), "")
