"""A forum's rules, as a public page and as a post."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from forums.accounts.access import is_gm, public_forum
from forums.http import absolute_url
from forums.markup.posts import Published, publish
from forums.markup.tree import Bold, Heading, Italic, Line, Link, Post, Words, fill
from forums.models import Forum
from forums.systems import Rule


@dataclass(frozen=True)
class Setting:
    label: str
    help: str
    value: str
    default: str


@require_safe
def rules(request: HttpRequest, forum_id: str) -> HttpResponse:
    forum = public_forum(forum_id)
    context = {
        "forum": forum,
        "is_gm": is_gm(request, forum),
        "chapters": forum.rulebook.chapters_under(forum.rules),
        "settings": house_rules_of(forum),
        "parts": rules_post(forum, absolute_url(request, request.path)),
    }
    return render(request, "forums/rules.html", context)


def house_rules_of(forum: Forum) -> list[Setting]:
    book, chosen = forum.rulebook, forum.rules
    return [
        Setting(str(rule.label), str(rule.help), rule.worded(chosen), rule.worded(book.defaults))
        for rule in book.house_rules
    ]


def rules_post(forum: Forum, url: str) -> tuple[Published, ...]:
    with translation.override(forum.language):
        book = forum.rulebook
        legend = _("Italics mark a ruling: our reading where the system's author left a gap.")
        sections: list[Post] = [
            (
                Heading(fill(_("Combat rules: %(system)s"), system=Words(str(book.name)))),
                Line((Words(str(book.summary)),)),
                Line((Italic((Words(legend),)),)),
            )
        ]
        if settings := house_rules_of(forum):
            lines = (
                Line((Words(f"• {each.label}: "), Bold((Words(each.value),)))) for each in settings
            )
            sections.append((Heading((Words(_("House rules")),)), *lines))
        for chapter in book.chapters_under(forum.rules):
            title = Heading((Words(str(chapter.title)),))
            sections.append((title, *map(_rule, chapter.rules)))
        sections.append((Line(fill(_("The current rules: %(link)s"), link=Link(url, ()))),))
        return publish(sections, forum.style)


def _rule(rule: Rule) -> Line:
    text = Words(str(rule.text))
    return Line((Words("• "), Italic((text,)) if rule.ruling else text))
