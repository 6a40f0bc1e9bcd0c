"""Giving a prize, and taking it back. The caller holds the forum's lock."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from characters.ledger.grants import Amount, grant_make, grant_reverse
from characters.models import Character, Grant
from characters.sheets.history import differences_until_today
from characters.sheets.milestones import milestones_until_today
from characters.sheets.reading import Sheets
from characters.sheets.rewrites import rewrite_of, rewrites_store
from characters.systems.values import SheetData
from combat.models import Seat, Tournament
from combat.tournaments.prizes import Award, Prize, award_of
from combat.tournaments.words import place_name
from forums.records import dump


def award_settle(*, tournament: Tournament, seat: Seat, prize: Prize | None) -> None:
    """Leave the seat with that prize, whatever it has had."""
    held = award_of(seat)
    if (held and held.prize) == prize:
        return
    forum, seat.award = tournament.forum, None
    with translation.override(forum.language):
        if held:
            reason = _("“%(title)s”: the prize is taken back") % {"title": tournament.title}
            _take_back(tournament, seat, held, reason)
        if prize:
            named = {"title": tournament.title, "place": place_name(prize.place).lower()}
            award = _give(tournament, seat, prize, _("“%(title)s”: %(place)s") % named)
            seat.award = dump(award, brief=True)
    seat.save(update_fields=["award"])


def _give(tournament: Tournament, seat: Seat, prize: Prize, reason: str) -> Award:
    forum = tournament.forum
    grant = grant_make(
        forum=forum,
        amounts=[Amount(seat.character, *each) for each in prize.amounts.items()],
        cause=Grant.Cause.TOURNAMENT,
        author=tournament.author,
        reason=reason,
        trim=True,  # A full counter must not hold up the final's last round.
    )
    until = timezone.localdate(tournament.finished_at, forum.zone) + timedelta(days=prize.days)
    titles = _Titles(tournament, seat)
    award = titles.give(
        Award(prize=prize, given=timezone.now(), until=until, grant=grant.number if grant else 0)
    )
    titles.store(reason)
    return award


def _take_back(tournament: Tournament, seat: Seat, award: Award, reason: str) -> None:
    for grant in tournament.forum.grants.filter(number=award.grant):
        grant_reverse(grant=grant, author=tournament.author, reason=reason)
    # A later tournament's title may lie on top of this one, so it comes off and goes on again.
    others = {each: award_of(each) for each in seat.character.seats.exclude(pk=seat.pk)}
    later = [(each, won) for each, won in others.items() if won and won.given > award.given]
    later.sort(key=lambda pair: pair[1].given)
    titles = _Titles(tournament, seat)
    for won in (*(won for _seat, won in reversed(later)), award):
        titles.take_back(won)
    for each, won in later:
        each.award = dump(titles.give(won), brief=True)
        each.save(update_fields=["award"])
    titles.store(reason)


class _Titles:
    """Changes to one character's titles, which make one line in its history."""

    def __init__(self, tournament: Tournament, seat: Seat) -> None:
        self.author, self.sheets = tournament.author, Sheets(tournament.forum)
        self.system = self.sheets.system
        self.character = Character.objects.get(pk=seat.character_id)
        self.before: SheetData[Any] = self.sheets.read(self.character)
        self.now = self.before

    def give(self, award: Award) -> Award:
        if award.prize.title not in self.system.prize_titles:
            return award
        old = self.now
        self.now = old.with_build(self.system.with_title(old, award.prize.title, award.until))
        return replace(
            award, builds=(dump(old.build, brief=True), dump(self.now.build, brief=True))
        )

    def take_back(self, award: Award) -> None:
        if award.builds and award.prize.title in self.system.prize_titles:
            before, after = map(self.sheets.load, award.builds)
            build = self.system.without_title(self.now, before=before, after=after)
            self.now = self.now.with_build(build)

    def store(self, reason: str) -> None:
        if self.now.build == self.before.build:
            return
        rewrite = rewrite_of(
            self.sheets,
            self.character,
            self.now,
            words=lambda: differences_until_today(self.sheets, self.before, self.now),
            author=self.author,
            reason=reason,
            milestones=milestones_until_today(self.sheets, self.before, self.now),
        )
        rewrites_store([rewrite])
