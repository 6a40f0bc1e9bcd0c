"""The GM's guide, as pages of the site.

Its files are written to be read in the repository too, so they link to each other by file name.
"""

import re
from dataclasses import dataclass
from functools import cache
from itertools import cycle, pairwise
from pathlib import PurePosixPath

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token
from PIL import Image

from forumfight.environment import ASSETS

DOCS = ASSETS / "docs"
START = "guide"
_FILE = re.compile(r"(?:\.\./|guide/)?(?P<name>[a-z-]+)(?:\.ru)?\.md(?P<anchor>#.+)?")
# In the repository this line stands in for the site's way back and its choice of language.
_OTHER_LANGUAGE = re.compile(r"^.*\[(?:По-русски|In English)\].*$", re.MULTILINE)


@dataclass(frozen=True)
class Page:
    url: str
    title: str
    html: SafeString


@require_safe
def guide(request: HttpRequest) -> HttpResponse:
    return render(request, "guide.html", {"page": _page(START, get_language())})


@require_safe
def chapter(request: HttpRequest, chapter_name: str) -> HttpResponse:
    names, language = chapter_names(), get_language()
    if chapter_name not in names:
        raise Http404
    following = dict(pairwise(names)).get(chapter_name)
    context = {
        "page": _page(chapter_name, language),
        "start": _page(START, language),
        "following": following and _page(following, language),
    }
    return render(request, "guide.html", context)


@cache
def chapter_names() -> tuple[str, ...]:
    """In the order of the contents, which end the start page."""
    contents = _source(START, "en").rpartition("\n## ")[2]
    return tuple(re.findall(r"\(guide/([a-z-]+)\.md\)", contents))


def anchor(heading: str) -> str:
    """As the sites that show repositories make it, so that one link serves there and here."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _source(name: str, language: str) -> str:
    folder = DOCS if name == START else DOCS / "guide"
    return (folder / f"{name}{'.ru' if language == 'ru' else ''}.md").read_text(encoding="utf-8")


def _url(name: str) -> str:
    return reverse("guide") if name == START else reverse("guide_chapter", args=[name])


@cache
def _page(name: str, language: str) -> Page:
    markdown = MarkdownIt("js-default")
    tokens = markdown.parse(_OTHER_LANGUAGE.sub("", _source(name, language)))
    for opening, text in pairwise(tokens):
        if opening.type == "heading_open" and opening.tag != "h1":
            opening.attrSet("id", anchor(text.content))
        for token in text.children or ():
            if token.type == "link_open":
                _lead_to_the_site(token)
            elif token.type == "image":
                token.type, token.content = "html_inline", _captioned(token)
    _label_cells(tokens)
    html: str = markdown.renderer.render(tokens, markdown.options, {})
    return Page(_url(name), title=tokens[1].content, html=mark_safe(html))


def _label_cells(tokens: list[Token]) -> None:
    """On a phone a wide table's cells stand one under another, each after its column's heading."""
    headings: list[str] = []
    for opening, text in pairwise(tokens):
        match opening.type:
            case "table_open":
                headings = []
            case "th_open":
                headings.append(text.content)
            case "tbody_open":
                columns = cycle(headings)
            case "td_open":
                opening.attrSet("data-column", next(columns))


def _lead_to_the_site(link: Token) -> None:
    if file := _FILE.fullmatch(str(link.attrs["href"])):
        link.attrSet("href", _url(file["name"]) + (file["anchor"] or ""))


def _captioned(image: Token) -> str:
    """With its size, so that the text does not jump as it loads."""
    name = PurePosixPath(str(image.attrs["src"])).name
    with Image.open(DOCS / "guide" / "pictures" / name) as picture:
        width, height = picture.size
    return format_html(
        '<img src="{}" width="{}" height="{}" alt="" loading="lazy"><small>{}</small>',
        static(f"guide/{name}"),
        width,
        height,
        image.content,
    )
