"""The parts of a recap. Each gives its lines in the active language, or none if nothing happened.

They hold only what the public pages show.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urljoin

from django.utils.functional import cached_property
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext_lazy

from characters.ledger.news import News, arrivals_between, news_between
from characters.ledger.totals import totals_between
from characters.systems.values import signed
from combat.checks.totals import checks_between
from combat.models.selectors import uncounted_fights
from combat.recap.fights import fights_ended
from combat.tournaments.totals import tournaments_ended, with_winners
from forums.markup.lists import listed
from forums.markup.tree import Bold, Filling, Inlines, Link, fill, inlines, joined
from forums.models import Forum
from forums.phrases import Phrase

MAX_FIGHTS = 200  # that are named; the rest are counted
NAMES_A_LINE = 40


@dataclass
class Happenings:
    forum: Forum
    start: datetime
    end: datetime
    site: str  # an address on this server, for links

    @cached_property
    def news(self) -> list[News]:
        return news_between(self.forum, self.start, self.end)

    def link(self, title: str, path: str) -> Link:
        return Link(urljoin(self.site, path), inlines(title))


@dataclass(frozen=True)
class Section:
    title: Phrase
    lines: Callable[[Happenings], Iterable[Inlines]]


def _fights(it: Happenings) -> Iterator[Inlines]:
    told = tournaments_ended(it.forum, it.start, it.end)  # Each has one line for all its fights.
    fights = fights_ended(it.forum, it.start, it.end).exclude(tournament__in=told)
    fights = fights.exclude(pk__in=uncounted_fights(it.forum))
    for fight in fights[:MAX_FIGHTS]:
        verdict = _verdict(fighter.name for fighter in fight.current.winners)
        yield joined(": ", [it.link(fight.title, fight.get_absolute_url()), verdict])
    if (count := fights.count() - MAX_FIGHTS) > 0:
        more = ngettext("and %(count)s more fight", "and %(count)s more fights", count)
        yield fill(more, count=count)


def _tournaments(it: Happenings) -> Iterator[Inlines]:
    for each in with_winners(tournaments_ended(it.forum, it.start, it.end).order_by("finished_at")):
        verdict = _verdict(seat.character.name for seat in each.winners)
        yield joined(": ", [it.link(each.title, each.get_absolute_url()), verdict])


def _verdict(names: Iterable[str]) -> Inlines:
    winners = [Bold(inlines(name)) for name in names]
    if not winners:
        return fill(_("draw"))
    template = _("%(names)s wins") if len(winners) == 1 else _("%(names)s win")
    return fill(template, names=listed(winners))


def _checks(it: Happenings) -> Iterator[Inlines]:
    for total in checks_between(it.forum, it.start, it.end):
        tries = ngettext("%(count)s attempt", "%(count)s attempts", total.count)
        head = joined(", ", [Bold(inlines(capfirst(total.name))), fill(tries, count=total.count)])
        names = (
            f"{name} ({count})" if count > 1 else name
            for name, count in total.attempts.most_common()
        )
        yield from (joined(": ", [head, line]) for line in _listed(names))


def _rewards(it: Happenings) -> Iterator[Inlines]:
    totals = totals_between(it.forum, it.start, it.end)
    return _grouped((total.character.name, total.text) for total in totals)


def _titles(it: Happenings) -> Iterator[Inlines]:
    return _grouped((each.character.name, ", ".join(each.titles)) for each in it.news)


def _growth(it: Happenings) -> Iterator[Inlines]:
    return _grouped(
        (each.character.name, ", ".join(f"{name} {signed(by)}" for name, by in each.growth.items()))
        for each in it.news
    )


def _ageing(it: Happenings) -> Iterator[Inlines]:
    return _grouped((each.character.name, _older(each.months)) for each in it.news if each.months)


def _older(by_months: int) -> str:
    years, months = divmod(by_months, 12)
    in_years = ngettext("%(count)s year", "%(count)s years", years) % {"count": years}
    in_months = ngettext("%(count)s month", "%(count)s months", months) % {"count": months}
    return "+" + " ".join(
        words for words, count in ((in_years, years), (in_months, months)) if count
    )


def _arrivals(it: Happenings) -> Iterator[Inlines]:
    return _listed(
        f"{each.name} ({each.player_name})" if each.player_name else each.name
        for each in arrivals_between(it.forum, it.start, it.end)
    )


def _deaths(it: Happenings) -> Iterator[Inlines]:
    return _listed(each.character.name for each in it.news if each.died)


def _risings(it: Happenings) -> Iterator[Inlines]:
    return _listed(each.character.name for each in it.news if each.rose)


def _out(it: Happenings) -> Iterator[Inlines]:
    return _grouped((each.character.name, each.out_as) for each in it.news)


def _grouped(said: Iterable[tuple[str, str]]) -> Iterator[Inlines]:
    """Those of whom the same is said share a line."""
    alike = defaultdict(list)
    for name, text in said:
        if text:
            alike[text].append(Bold(inlines(name)))
    for text, names in alike.items():
        yield from (joined(": ", [line, text]) for line in _listed(names))


def _listed(names: Iterable[Filling]) -> Iterator[Inlines]:
    """A long post is split between lines, so no line may be too long for one."""
    every = list(names)
    for place in range(0, len(every), NAMES_A_LINE):
        yield joined(", ", every[place : place + NAMES_A_LINE])


SECTIONS = {
    "fights": Section(gettext_lazy("Fights"), _fights),
    "tournaments": Section(gettext_lazy("Tournaments"), _tournaments),
    "checks": Section(gettext_lazy("Checks"), _checks),
    "rewards": Section(pgettext_lazy("recap", "Rewards and spending"), _rewards),
    "titles": Section(pgettext_lazy("recap", "New titles"), _titles),
    "growth": Section(pgettext_lazy("recap", "Progress"), _growth),
    "ageing": Section(pgettext_lazy("recap", "Grew older"), _ageing),
    "arrivals": Section(pgettext_lazy("recap", "Arrivals"), _arrivals),
    "deaths": Section(pgettext_lazy("recap", "Deaths"), _deaths),
    "risings": Section(pgettext_lazy("recap", "Risen as undead"), _risings),
    "out": Section(pgettext_lazy("recap", "Out of action"), _out),
}
