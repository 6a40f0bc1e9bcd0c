"""Who came, grew, won a title or died in a stretch of time. Hidden characters are left out."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from characters.models import Change, Character
from characters.sheets.history import changes_by_time
from characters.sheets.milestones import DEATH, GROWTH, MONTHS, OUT, RISING, TITLE
from characters.sheets.reading import Sheets
from forums.models import Forum


@dataclass(frozen=True, kw_only=True)
class News:
    """One character's."""

    character: Character
    titles: list[str] = field(default_factory=list)
    growth: dict[str, int] = field(default_factory=dict)  # by the name of a system's counter
    months: int = 0
    died: bool = False
    rose: bool = False
    out_as: str = ""


def arrivals_between(forum: Forum, start: datetime, end: datetime) -> list[Character]:
    """Players' characters, from `start` until just before `end`."""
    arrived = forum.character_set.filter(created__gte=start, created__lt=end)
    return list(arrived.filter(hidden=False, is_npc=False).only("forum", "name", "player_name"))


def news_between(forum: Forum, start: datetime, end: datetime) -> list[News]:
    """By name, from `start` until just before `end`."""
    sheets, passed = Sheets(forum), defaultdict[int, Counter[str]](Counter)
    stored = Change.objects.filter(
        character__forum=forum, created__gte=start, created__lt=end, milestones__isnull=False
    )
    for key, milestones in stored.values_list("character", "milestones"):
        passed[key].update(milestones)
    roster = forum.character_set.filter(hidden=False).defer("description", "notes")
    news = []
    for character in roster.prefetch_related("entries"):
        own = passed[character.pk]
        if sheets.system.turning_days(sheets.load(character.build)):
            for due in changes_by_time(sheets, character, sheets.read(character)):
                own.update(due.milestones if start <= due.created < end else None)
        if gained := +own:
            news.append(_news(sheets, character, gained))
    return news


def _news(sheets: Sheets, character: Character, gained: Counter[str]) -> News:
    """A death that has been taken back since, as when its fight was reopened, is no news."""
    now = sheets.system.life(sheets.read(character))
    return News(
        character=character,
        titles=[key.removeprefix(TITLE) for key in gained if key.startswith(TITLE)],
        growth={
            str(counter.name): gained[GROWTH + counter.key]
            for counter in sheets.system.counters
            if GROWTH + counter.key in gained
        },
        months=gained[MONTHS],
        died=DEATH in gained and (now.dead or now.undead),
        rose=RISING in gained and now.undead,
        out_as=now.out_as if OUT + now.out_as in gained else "",
    )
