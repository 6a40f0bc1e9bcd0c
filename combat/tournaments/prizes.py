"""What each place wins: a title that the system has, counters, and anything else in words."""

from dataclasses import dataclass, field
from datetime import date
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from pydantic import Field

from characters.ledger.counters import counters_of
from characters.ledger.fields import MAX_COUNT
from characters.systems import sheet_system
from combat.models import Seat, Tournament
from forums.limits import LATEST_DAY
from forums.models import Forum
from forums.records import Count, Json, Label, Moment, Record, Remark, load

PLACES = (1, 2, 3)
USUAL_DAYS, MOST_DAYS = 30, 3_650


@dataclass(frozen=True, kw_only=True)
class Prize(Record):
    place: Annotated[int, Field(ge=PLACES[0], le=PLACES[-1])]
    title: Label = ""  # a key of the system's `prize_titles`
    days: Annotated[int, Field(ge=1, le=MOST_DAYS)] = USUAL_DAYS  # for which the title is held
    amounts: dict[str, Annotated[int, Field(ge=1, le=MAX_COUNT)]] = field(default_factory=dict)
    words: Remark = ""


@dataclass(frozen=True, kw_only=True)
class Award(Record):
    """A prize as it was given."""

    prize: Prize
    given: Moment
    until: Annotated[date, Field(le=LATEST_DAY)]
    grant: Count = 0  # the number of the one that holds its counters
    builds: tuple[Json, Json] | None = None  # before and after its title


def prizes_of(tournament: Tournament) -> dict[int, Prize]:
    return {prize.place: prize for prize in load(list[Prize], tournament.prizes)}


def award_of(seat: Seat) -> Award | None:
    return load(Award, seat.award) if seat.award else None


def prize_in_words(forum: Forum, prize: Prize, until: date | None = None) -> str:
    """For everyone's eyes, so without the counters that only GMs see."""
    parts = []
    if title := sheet_system(forum).prize_titles.get(prize.title):
        words = (
            _("the title “%(title)s” until %(day)s")
            if until
            else ngettext(
                "the title “%(title)s” for %(days)s day",
                "the title “%(title)s” for %(days)s days",
                prize.days,
            )
        )
        day = f"{until:%d.%m.%Y}" if until else ""
        parts.append(words % {"title": title, "day": day, "days": prize.days})
    parts += (
        f"{counter.name} +{prize.amounts[key]}"
        for key, counter in counters_of(forum).items()
        if key in prize.amounts and counter.public
    )
    return ", ".join(filter(None, [*parts, prize.words]))
