"""An entry of the log as a post, in the forum's language."""

from collections.abc import Iterator

from django.utils import translation
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from combat.checks.display import ShownAttempt, ShownEntry, shown_entries
from combat.models import CheckEntry
from forums.markup.posts import Published, publish
from forums.markup.tree import (
    Block,
    Bold,
    Heading,
    Inlines,
    Italic,
    Line,
    Link,
    Prose,
    Spoiler,
    fill,
    inlines,
    joined,
)


def entry_post(entry: CheckEntry, url: str) -> tuple[Published, ...]:
    """Once attempts have been taken back, it is the post that corrects the first one."""
    forum = entry.forum
    with translation.override(forum.language):
        [shown] = shown_entries(forum, [entry], for_gm=False)
        standing = [each for each in shown.attempts if not each.is_taken_back]
        link = fill(_("Entry no. %(number)s: %(link)s"), number=entry.number, link=Link(url, ()))
        sums = (*(Line(_sums(each)) for each in standing if each.sums), Line(link))
        post = (
            *_head(shown),
            *(Line(_story(each)) for each in standing),
            *_taken_back(shown),
            Spoiler(_("The sums"), sums) if len(sums) > 1 else Line(link),
        )
        return publish([post], forum.style)


def _head(shown: ShownEntry) -> Iterator[Block]:
    yield Heading(inlines(capfirst(shown.entry.name)))
    if shown.terms:
        yield Line((Italic(inlines(capfirst(shown.terms))),))
    if shown.entry.words and not shown.is_taken_back:
        yield Prose(shown.entry.words)


def _story(attempt: ShownAttempt) -> Inlines:
    name = Bold(inlines(attempt.name))
    story = _("The check could not be finished.") if attempt.has_failed else attempt.story
    before, found, after = story.partition(attempt.name)
    is_named = found and not (before[-1:].isalpha() or after[:1].isalpha())
    told = joined(": ", [name, story])
    if is_named:
        # A user's text loses the spaces at its ends, so ours stand in for them.
        ahead = joined(" " * before.endswith(" "), [before, name])
        told = joined(" " * after.startswith(" "), [ahead, after])
    gains = attempt.gains and not attempt.is_reversed
    return joined(" ", [told, Italic(fill("(%(gains)s)", gains=attempt.gains)) if gains else ()])


def _sums(attempt: ShownAttempt) -> Inlines:
    numbers = attempt.numbers
    span = "–".join(map(str, sorted({*numbers[:1], *numbers[-1:]})))
    rolls = fill(_("no. %(numbers)s"), numbers=span) if numbers else ()
    origins = joined(", ", [attempt.origins, rolls])
    sums = joined(" ", [joined("; ", attempt.sums), origins and fill("(%(it)s)", it=origins)])
    return fill("%(name)s — %(sums)s.", name=Bold(inlines(attempt.name)), sums=sums)


def _taken_back(shown: ShownEntry) -> Iterator[Line]:
    for reason, names in shown.reasons:
        told = joined(", ", (Bold(inlines(name)) for name in names))
        template = _("The attempt does not count: %(names)s. Reason: %(reason)s.")
        yield Line(fill(template, names=told, reason=reason.rstrip(".")))
