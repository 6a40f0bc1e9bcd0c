"""A recap as a post, in the forum's language."""

from collections.abc import Collection

from django.utils import translation
from django.utils.translation import gettext as _

from combat.recap.periods import Period
from combat.recap.sections import SECTIONS, Happenings
from forums.markup.posts import Published, publish
from forums.markup.tree import Bold, Heading, Inlines, Line, Post, Spoiler, Words, fill
from forums.models import Forum

OPEN_LINES = 15  # A longer section is folded away.


class Recap:
    def __init__(self, forum: Forum, period: Period, site: str) -> None:
        self.forum, self.period = forum, period
        happenings = Happenings(forum, *period.moments(forum.zone), site)
        with translation.override(forum.language):
            found = {key: list(section.lines(happenings)) for key, section in SECTIONS.items()}
        self.lines = {key: lines for key, lines in found.items() if lines}

    def post(self, *, without: Collection[str] = ()) -> tuple[Published, ...]:
        with translation.override(self.forum.language):
            sections = [
                _section(str(SECTIONS[key].title), lines)
                for key, lines in self.lines.items()
                if key not in without
            ]
            if not sections:
                return ()
            heading = Heading(fill(_("Recap: %(dates)s"), dates=Words(self.period.text)))
            return publish([(heading,), *sections], self.forum.style)


def _section(title: str, lines: list[Inlines]) -> Post:
    bullet = (Words("• "),) if len(lines) > 1 else ()
    body = tuple(Line((*bullet, *line)) for line in lines)
    if len(body) > OPEN_LINES:
        return (Spoiler(title, body),)
    return (Line((Bold((Words(title),)),)), *body)
