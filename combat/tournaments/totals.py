"""Tournaments and their winners, for lists, the recap and the standings."""

from datetime import datetime
from typing import Any

from django.db.models import Count, Prefetch, QuerySet

from combat.models import Seat, Tournament
from forums.models import Forum


def with_winners(tournaments: QuerySet[Tournament]) -> QuerySet[Any]:
    """Each gains `fighters`, a number, and `winners`, the seats that share the first place."""
    first = Seat.objects.filter(place=1).select_related("character").order_by("number")
    counted = tournaments.annotate(fighters=Count("seats"))
    return counted.prefetch_related(Prefetch("seats", first, to_attr="winners"))


def tournaments_ended(forum: Forum, start: datetime, end: datetime) -> QuerySet[Tournament]:
    return forum.tournaments.filter(finished_at__gte=start, finished_at__lt=end)
