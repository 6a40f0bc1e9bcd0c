"""The GM's guide from the manual, as a page of the site."""

from functools import cache
from itertools import pairwise

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from django.utils.translation import get_language
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt

from forumfight.environment import ASSETS


@require_safe
def guide(request: HttpRequest) -> HttpResponse:
    return render(request, "guide.html", {"guide": _html(get_language())})


@cache
def _html(language: str) -> SafeString:
    source = ASSETS / "docs" / ("guide.ru.md" if language == "ru" else "guide.md")
    markdown = MarkdownIt("js-default")
    tokens = markdown.parse(source.read_text(encoding="utf-8"))
    for token, title in pairwise(tokens):
        if token.type == "heading_open" and token.tag == "h2":
            token.attrSet("id", slugify(title.content, allow_unicode=True))
    html: str = markdown.renderer.render(tokens, markdown.options, {})
    return mark_safe(html)
