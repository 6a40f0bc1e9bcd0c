"""The days that a recap or the standings cover, by the forum's own clock."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from forums.phrases import is_russian

DAY, WEEK = timedelta(days=1), timedelta(weeks=1)


@dataclass(frozen=True)
class Period:
    first: date
    last: date  # It counts whole.

    def moments(self, zone: tzinfo) -> tuple[datetime, datetime]:
        """Its first moment, and the first one after it."""
        start, end = (datetime.combine(day, time(), zone) for day in (self.first, self.last + DAY))
        return start, end

    @property
    def text(self) -> str:
        if self == month_of(self.first):
            # In Russian a month has a capital only at the head of a sentence.
            month = date_format(self.first, "F Y")
            return month.lower() if is_russian() else month
        if self == season_of(self.first):
            return _season_name(self)
        days = dict.fromkeys(f"{day:%d.%m.%Y}" for day in (self.first, self.last))
        return " – ".join(days)


def month_of(day: date) -> Period:
    first = day.replace(day=1)
    return Period(first, (first + 31 * DAY).replace(day=1) - DAY)


def season_of(day: date) -> Period:
    """Three months of the calendar. Winter begins on 1 December."""
    first = month_of(day).first
    while first.month % 3:
        first = month_of(first - DAY).first
    return Period(first, month_of(first + 70 * DAY).last)


def _season_name(season: Period) -> str:
    names = {
        3: _("spring %(year)s"),
        6: _("summer %(year)s"),
        9: _("autumn %(year)s"),
        12: _("winter %(year)s/%(next)s"),
    }
    return names[season.first.month] % {"year": season.first.year, "next": f"{season.last:%y}"}


def latest_seasons(today: date) -> tuple[Period, Period]:
    present = season_of(today)
    return present, season_of(present.first - DAY)


def week_of(day: date) -> Period:
    monday = day - day.weekday() * DAY
    return Period(monday, monday + WEEK - DAY)


def usual_periods(today: date) -> dict[str, Period]:
    return {
        _("This week"): week_of(today),
        _("Last week"): week_of(today - WEEK),
        _("This month"): month_of(today),
        _("Last month"): month_of(today.replace(day=1) - DAY),
    }
