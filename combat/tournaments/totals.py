"""The tournaments of a stretch of time."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Prefetch, QuerySet

from combat.models import Seat, Tournament
from forums.models import Forum


@dataclass(frozen=True)
class TournamentTotal:
    title: str
    url: str
    winners: list[str]  # several, if the first place is shared
    fighters: int


def with_winners(tournaments: QuerySet[Tournament]) -> QuerySet[Any]:
    """Each gains `fighters`, a number, and `winners`, a list of seats."""
    first = Seat.objects.filter(place=1).select_related("character").order_by("number")
    counted = tournaments.annotate(fighters=Count("seats"))
    return counted.prefetch_related(Prefetch("seats", first, to_attr="winners"))


def tournaments_between(forum: Forum, start: datetime, end: datetime) -> list[TournamentTotal]:
    """Those that were finished from `start` on and before `end`, oldest first."""
    finished = forum.tournaments.filter(finished_at__gte=start, finished_at__lt=end)
    return [
        TournamentTotal(
            each.title,
            each.get_absolute_url(),
            [seat.character.name for seat in each.winners],
            each.fighters,
        )
        for each in with_winners(finished.order_by("finished_at"))
    ]
