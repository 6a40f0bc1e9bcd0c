"""The fights that ended in a stretch of time."""

from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from combat.models import Encounter, Round
from forums.models import Forum


def fights_ended(forum: Forum, start: datetime, end: datetime) -> QuerySet[Encounter]:
    """In order. One ended when its last round was played, however much later it was corrected."""
    versions = Round.objects.filter(encounter=OuterRef("pk"), number=OuterRef("round_count"))
    undone_since = Round.objects.filter(
        encounter=OuterRef("encounter"),
        number=OuterRef("number"),
        pk__gte=OuterRef("pk"),
        superseded_by__is_undo=True,
    )
    played = versions.exclude(Exists(undone_since)).order_by("pk").values("created_at")
    return (
        forum.encounters.filter(finished=True, moved_at__gte=start)
        .annotate(ended=Subquery(played[:1]))
        .filter(ended__gte=start, ended__lt=end)
        .order_by("ended", "pk")
    )
