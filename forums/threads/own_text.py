"""A post's HTML as its author's own words, with the few BBCode tags that the readers know."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from forums.errors import Refusal
from forums.text import one_line
from forums.threads.client import changed_format
from forums.threads.hosts import Url
from forums.threads.posts import Thread

# Several times the longest post that either engine takes.
LONGEST_HTML = 300_000
MOST_TAGS = 10_000
# mybb.ru draws a spoiler as a kind of quotation, with a `blockquote` inside.
_NOT_OWN = (
    ".quote-box:not(.spoiler-box), .hide-box, .code-box, .codebox, .post-sig, .signature, "
    ".lastedit, :not(.spoiler-box) > blockquote, pre, code, script, style, template, iframe"
)
_BLOCKS = {"p", "div", "li", "tr", "dl", "dt", "dd", "hr", "blockquote", "h1", "h2", "h3", "h4"}
_TAGS = {"strong": "b", "b": "b", "em": "i", "i": "i", "del": "s", "s": "s", "strike": "s"}
_STYLES = {"line-through": "s", "italic": "i", "bold": "b"}


def parsed(html: str) -> LexborNode:
    """The post's body, less quotations, code, signatures and hidden boxes."""
    if len(html) > LONGEST_HTML or html.count("<") > MOST_TAGS:
        raise changed_format()
    body = LexborHTMLParser("<body>" + html.encode(errors="replace").decode()).body
    if body is None:
        raise changed_format()
    # Innermost first, so that no node is touched after its parent has gone.
    for node in reversed(list({each.mem_id: each for each in body.css(_NOT_OWN)}.values())):
        node.replace_with("\u2028")
    return body


def text_of(body: LexborNode) -> str:
    pieces: list[str] = []
    waiting: list[LexborNode | str] = [body]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif node.tag == "-text":
            pieces.append(re.sub(r"[\r\n]", " ", node.text_content or ""))
        elif node.is_element_node:
            children = list(node.iter(include_text=True))
            opening, closing = _marks(node, children)
            waiting += [closing, *reversed(children), opening]
    lines = "\n".join(map(one_line, "".join(pieces).splitlines()))
    return re.sub(r"\n{3,}", "\n\n", lines).strip()


def linked_threads(body: LexborNode, forum: Url) -> Iterator[int]:
    for link in body.css("a[href]"):
        try:
            thread = Thread.at(Url.read(link.attributes.get("href") or ""))
        except Refusal:
            continue
        if thread.url.site == forum.site:
            yield thread.number


def _marks(node: LexborNode, children: list[LexborNode]) -> tuple[str, str]:
    """What stands before and after an element's text. A spoiler's title leaves `children`."""
    if "spoiler-box" in (node.attributes.get("class") or "").split():
        has_title = len(children) > 1 and children[0].tag == "div"
        title = re.sub(r'[\[\]"]', "", one_line(children.pop(0).text())) if has_title else ""
        return f'\n[spoiler="{title}"]' if title else "\n[spoiler]", "[/spoiler]\n"
    if node.tag == "br":
        return "\n", ""
    if node.tag in _BLOCKS:
        return "\n", "\n"
    if node.tag in {"td", "th"}:
        return "", " "
    style = node.attributes.get("style") or ""
    styled = (tag for word, tag in _STYLES.items() if word in style)
    tag = next(styled, _TAGS.get(node.tag or ""))
    return (f"[{tag}]", f"[/{tag}]") if tag else ("", "")
