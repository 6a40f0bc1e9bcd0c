"""What was given and taken, added up for players to read."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet, Sum

from characters.ledger.counters import counters_of
from characters.models import Character, Grant, GrantLine
from characters.systems.values import signed
from forums.models import Forum


@dataclass(frozen=True)
class Total:
    character: Character
    amounts: dict[str, int]  # by the counter's present name, in the forum's order

    @property
    def text(self) -> str:
        return ", ".join(f"{name} {signed(amount)}" for name, amount in self.amounts.items())


def totals_between(
    forum: Forum, start: datetime, end: datetime, *, causes: Collection[str] = Grant.EARNED
) -> list[Total]:
    """From `start` until just before `end`. What was reversed, whenever that was, is left out."""
    grants = forum.grants.filter(
        created__gte=start, created__lt=end, cause__in=causes, reversed_at=None
    )
    return public_totals(forum, GrantLine.objects.filter(grant__in=grants))


def public_totals(forum: Forum, lines: QuerySet[GrantLine]) -> list[Total]:
    """By name. Hidden characters and the GMs' counters are left out, and so are sums of zero."""
    names = {key: counter.name for key, counter in counters_of(forum).items() if counter.public}
    lines = lines.filter(counter__in=names, character__hidden=False)
    rows = lines.order_by().values_list("character", "counter").annotate(Sum("amount"))
    sums = {(character, counter): total for character, counter, total in rows if total}
    characters = forum.character_set.filter(pk__in=lines.values("character"))
    totals = (
        Total(each, {names[key]: sums[each.pk, key] for key in names if (each.pk, key) in sums})
        for each in characters.defer("description", "notes", "build")
    )
    return [total for total in totals if total.amounts]
