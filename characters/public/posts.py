"""A sheet as a post, in the forum's language."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

from django.utils import translation
from django.utils.translation import gettext as _

from characters.ledger.fields import extras_shown, fields_of
from characters.models import Character
from characters.sheets.reading import Sheets, Shelf
from characters.systems.values import Figure, SheetData
from forums.markup.posts import Published, publish
from forums.markup.tree import (
    Block,
    Bold,
    Heading,
    Image,
    Italic,
    Line,
    Link,
    Spoiler,
    UserText,
    Words,
    fill,
    inlines,
    joined,
)
from forums.models import Forum


def sheet_post(
    sheets: Sheets, character: Character, sheet_data: SheetData[Any], url: str
) -> tuple[Published, ...]:
    with translation.override(sheets.forum.language):
        summary = sheets.summary(sheet_data)
        head: list[Block] = [Heading(inlines(character.name))]
        if character.portrait and not character.hidden:
            head.append(Image(urljoin(url, character.portrait_url)))
        if character.player_name:
            head.append(_labelled(_("Player"), character.player_name))
        if summary.standing.label:
            head.append(_labelled(_("Condition"), summary.standing.label))
        head += map(_figure, summary.figures)
        extras = extras_shown(fields_of(sheets.forum, for_gm=False), character.extras)
        head += (_labelled(extra.label, extra.text) for extra in extras)
        sections = [tuple(head), *(tuple(_shelf(shelf)) for shelf in summary.shelves)]
        if character.description:
            lines = character.description.splitlines()
            text = tuple(Line(inlines(line) if line else ()) for line in lines)
            sections.append((Spoiler(_("Description"), text),))
        if not character.hidden:
            sections.append((Line(fill(_("The current sheet: %(link)s"), link=Link(url, ()))),))
        return publish(sections, sheets.forum.style)


def _labelled(label: str, value: str) -> Line:
    return Line((Bold((UserText(f"{label}:"),)), Words(" "), UserText(value)))


def _figure(figure: Figure) -> Line:
    how = (Words(" — "), Italic(inlines(figure.how))) if figure.how else ()
    return Line((*_labelled(figure.label, figure.text).content, *how))


def _shelf(shelf: Shelf) -> Iterator[Block]:
    yield Line((Bold((Words(shelf.title),)),))
    for item in shelf.items:
        about = joined(". ", [*item.numbers, " ".join(item.entry.description.split())])
        yield Line((Words("• "), *joined(" — ", [Bold(inlines(item.entry.name)), about])))


def signature(forum: Forum, page_url: str, card_url: str) -> str:
    """The card as a link to the page. Both addresses are ours, so neither needs escaping."""
    if forum.style.engine.markdown:
        return f"[![]({card_url})]({page_url})"
    return f"[url={page_url}][img]{card_url}[/img][/url]"
