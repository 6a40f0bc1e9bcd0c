"""The list of a forum's fights. It shows, and finds by, only what their public pages show."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet

from combat.models import Participant
from forums.database.searching import holds
from forums.markup.lists import listed_text
from forums.models import Forum
from forums.names.searching import sought

STATES = {"running": False, "finished": True}


@dataclass(frozen=True, kw_only=True)
class ListedFight:
    pk: int
    public_id: str
    title: str
    finished: bool
    round_count: int
    moved_at: datetime
    fighters: str
    winners: str


def fights_found(forum: Forum, *, query: str, state: str) -> QuerySet[Any]:
    """Each word is in the title or in a fighter's name. Running fights come first."""
    found = forum.encounters.all()
    if state in STATES:
        # With a plain `=`, Django writes `NOT finished`, for which SQLite uses no index.
        found = found.filter(finished__in=[STATES[state]])
    for word in sought(query):
        titled = forum.encounters.filter(holds("title_key", word)).values("pk")
        named = Participant.objects.filter(holds("label_key", word), encounter__forum=forum)
        found = found.filter(Q(pk__in=titled) | Q(pk__in=named.values("encounter")))
    return found.order_by("finished", "-moved_at").values(
        "pk", "public_id", "title", "finished", "round_count", "moved_at"
    )


def with_fighters(fights: Sequence[dict[str, Any]]) -> list[ListedFight]:
    sides: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    winners = defaultdict(list)
    listed = Participant.objects.filter(encounter__in=[each["pk"] for each in fights])
    read = listed.exclude(label="").order_by("pk")
    for fight, side, name, result in read.values_list("encounter", "side", "label", "result"):
        sides[fight][side].append(name)
        if result == Participant.Result.WON:
            winners[fight].append(name)
    return [
        ListedFight(
            **each,
            fighters=" — ".join(", ".join(names) for names in sides[each["pk"]].values()),
            winners=listed_text(winners[each["pk"]]),
        )
        for each in fights
    ]
