"""Who has won most, of all time or between two dates."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from combat.models import Seat
from combat.models.selectors import uncounted_fights, with_tally
from combat.recap.fights import fights_ended
from combat.recap.periods import Period
from combat.tournaments.totals import tournaments_ended
from forums.markup.posts import Published, publish
from forums.markup.tree import Heading, Inlines, Table, Words, fill, inlines
from forums.models import Forum

Row = dict[str, Any]


def ranked(forum: Forum, period: Period | None) -> QuerySet[Any]:
    characters = forum.character_set.filter(hidden=False)
    if period:
        # The tally then counts along this same join, and so only these fights.
        fights = fights_ended(forum, *period.moments(forum.zone))
        characters = characters.filter(participations__encounter__in=fights.values("pk"))
    tallied = with_tally(characters, without=uncounted_fights(forum))
    return (
        tallied.exclude(won=0, lost=0, drawn=0)
        .order_by("-won", "lost", "pk")
        .values("pk", "public_id", "name", "won", "lost", "drawn")
    )


def with_cups(rows: Sequence[Row], forum: Forum, period: Period | None) -> list[Row]:
    """Each gains `cups`, the number of tournaments won."""
    cups = Counter[int]()
    if forum.has_tournaments:
        first = Seat.objects.filter(place=1, character__in=[row["pk"] for row in rows])
        if period:
            ended = tournaments_ended(forum, *period.moments(forum.zone))
            first = first.filter(tournament__in=ended)
        cups.update(first.values_list("character", flat=True))
    return [row | {"cups": cups[row["pk"]]} for row in rows]


def standings_post(
    rows: Sequence[Row], forum: Forum, period: Period | None
) -> tuple[Published, ...]:
    with translation.override(forum.language):
        dates = period.text if period else _("all time")
        heading = Heading(fill(_("Standings: %(dates)s"), dates=Words(dates)))
        header = (_("Character"), _("Wins"), _("Losses"), _("Draws"))
        lines = tuple(
            (_name(row), *(inlines(row[key]) for key in ("won", "lost", "drawn"))) for row in rows
        )
        return publish([(heading, Table(tuple(map(fill, header)), lines))], forum.style)


def _name(row: Row) -> Inlines:
    if not row["cups"]:
        return inlines(row["name"])
    return fill(_("%(name)s (tournaments won: %(count)s)"), name=row["name"], count=row["cups"])
