"""A forum's rules as a post, and its house rules in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from django.utils import translation
from django.utils.translation import gettext as _

from forums.markup.posts import Published, publish
from forums.markup.tree import (
    Block,
    Bold,
    Heading,
    Inlines,
    Italic,
    Line,
    Link,
    Post,
    Prose,
    Table,
    UserText,
    Words,
    fill,
    joined,
)
from forums.models import Forum
from forums.phrases import Phrase
from forums.systems import Chapter, Rule

Text: TypeAlias = type[Words] | type[UserText]


@dataclass(frozen=True)
class Setting:
    label: str
    help: str
    value: str
    default: str


def house_rules_of(forum: Forum) -> list[Setting]:
    book, chosen = forum.rulebook, forum.rules
    return [
        Setting(str(rule.label), str(rule.help), rule.worded(chosen), rule.worded(book.defaults))
        for rule in book.house_rules
    ]


def rules_post(forum: Forum, url: str) -> tuple[Published, ...]:
    with translation.override(forum.language):
        book = forum.rulebook
        chapters = book.chapters_under(forum.rules)
        text: Text = UserText if book.has_user_text else Words
        opening: list[Block] = [
            Heading(fill(_("Combat rules: %(system)s"), system=text(str(book.name)))),
            *(Line((text(line),)) for line in str(book.summary).splitlines()),
        ]
        if forum.system_version:
            version = fill(_("Version %(number)s of the rules."), number=forum.system_version)
            opening.append(Line(version))
        if has_rulings(chapters):
            legend = _("Italics mark a ruling: our reading where the system's author left a gap.")
            opening.append(Line((Italic((Words(legend),)),)))
        sections: list[Post] = [tuple(opening)]
        if forum.rules_text:
            sections.append((Prose(forum.rules_text),))
        if settings := house_rules_of(forum):
            lines = (
                Line((Words(f"• {each.label}: "), Bold((Words(each.value),)))) for each in settings
            )
            sections.append((Heading((Words(_("House rules")),)), *lines))
        for chapter in chapters:
            sections.append((Heading((text(str(chapter.title)),)), *_blocks(chapter.rules, text)))
        sections.append((Line(fill(_("The current rules: %(link)s"), link=Link(url, ()))),))
        return publish(sections, forum.style)


def has_rulings(chapters: Sequence[Chapter]) -> bool:
    return any(rule.has_rulings for chapter in chapters for rule in chapter.rules)


def _blocks(rules: Sequence[Rule], text: Text, depth: int = 0) -> Iterator[Block]:
    def cells(row: Sequence[Phrase]) -> tuple[Inlines, ...]:
        return tuple((text(str(cell)),) if cell else () for cell in row)

    # Forums drop leading spaces, so dashes show the depth.
    bullet = Words("— " * depth or "• ")
    for rule in rules:
        term = Bold((text(str(rule.term)),)) if rule.term else ()
        content = joined(" ", (term, text(str(rule.text)) if rule.text else ()))
        yield Line((bullet, Italic(content)) if rule.ruling else (bullet, *content))
        if rule.table:
            yield Table(cells(rule.table.header), tuple(map(cells, rule.table.rows)))
        yield from _blocks(rule.inner, text, depth + 1)
