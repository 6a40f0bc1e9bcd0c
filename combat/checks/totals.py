"""How many checks were rolled in a stretch of time, and by whom."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from combat.models import Attempt
from forums.models import Forum


@dataclass(frozen=True)
class CheckTotal:
    name: str
    attempts: Counter[str]  # by the character's name

    @property
    def count(self) -> int:
        return self.attempts.total()


def checks_between(forum: Forum, start: datetime, end: datetime) -> list[CheckTotal]:
    """From `start` until just before `end`, without hidden characters or what was taken back."""
    attempts = Attempt.objects.standing().public()
    rows = attempts.filter(
        entry__forum=forum, entry__created__gte=start, entry__created__lt=end
    ).values_list("entry__check_key", "entry__name", "character__name", "name")
    names: dict[str, str] = {}
    counts: dict[str, Counter[str]] = {}
    for key, check, name, name_then in rows:
        names[key] = check
        counts.setdefault(key, Counter())[name or name_then] += 1
    return [CheckTotal(names[key], each) for key, each in counts.items()]
