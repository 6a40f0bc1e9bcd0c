"""A tournament as anyone may see it, for its page and its post. It holds names, and no sheets."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from combat.models import Encounter, Seat, Tournament
from combat.tournaments.prizes import PLACES, award_of, prize_in_words, prizes_of
from combat.tournaments.progress import Progress
from combat.tournaments.rules.draw import Pick, picks
from combat.tournaments.rules.matches import Match, Score, Status
from combat.tournaments.words import place_name, stage_name


@dataclass(frozen=True)
class ShownSeat:
    number: int
    name: str
    url: str  # A hidden character has neither a page nor a portrait.
    portrait_url: str
    withdrew: bool


@dataclass(frozen=True)
class FightLink:
    title: str
    url: str
    gm_url: str


@dataclass(frozen=True)
class ShownMatch:
    stage: str
    status: Status
    note: str
    sides: Sequence[ShownSeat | None]  # None is somebody not yet known
    winner: ShownSeat | None
    fight: FightLink | None
    drawn_before: Sequence[FightLink]
    feeders: Sequence["ShownMatch"]  # in a knock-out, the two whose winners meet here


@dataclass(frozen=True)
class Place:
    number: int
    name: str
    holders: Sequence[ShownSeat]
    prize: str


class ShownTournament:
    def __init__(self, progress: Progress) -> None:
        # A template cannot reach a name that begins with an underscore.
        self._progress, self._tournament = progress, progress.tournament
        self.is_knockout = progress.tournament.kind == Tournament.Kind.KNOCKOUT
        self.seats = {number: _seat(seat) for number, seat in progress.seats.items()}

    @property
    def present_stage(self) -> str:
        stage = self._progress.bracket.present
        return "" if stage is None else stage_name(self._progress, stage)

    @cached_property
    def stages(self) -> list[list[ShownMatch]]:
        stages: list[list[ShownMatch]] = []
        for stage, matches in enumerate(self._progress.bracket.stages):
            name = stage_name(self._progress, stage)
            earlier = stages[-1] if stages and self.is_knockout else []
            stages.append(
                [
                    self._match(match, name, earlier[2 * place : 2 * place + 2])
                    for place, match in enumerate(matches)
                ]
            )
        return stages

    @property
    def final(self) -> ShownMatch:
        return self.stages[-1][0]

    @property
    def scores(self) -> list[tuple[ShownSeat, Score]]:
        return [(self.seats[each.fighter], each) for each in self._progress.bracket.scores]

    @cached_property
    def places(self) -> list[Place]:
        """Before the end, those that have a prize. After it, those that somebody holds."""
        places = map(self._place, PLACES)
        if self._tournament.finished_at:
            return [place for place in places if place.holders]
        return [place for place in places if place.prize and not self._tournament.called_off]

    @property
    def draw(self) -> list[tuple[ShownSeat, str]]:
        faces = self._tournament.draw
        return [(self.seats[pick.fighter], _roll(pick)) for pick in picks(faces)] if faces else []

    @property
    def uncounted(self) -> list[FightLink]:
        return list(map(_link, self._progress.uncounted))

    @property
    def has_uncounted_on_sheets(self) -> bool:
        return any(fight.aftermath is not None for fight in self._progress.uncounted)

    def _place(self, number: int) -> Place:
        seats = self._progress.seats.values()
        holders = [seat for seat in seats if seat.place == number and not seat.withdrew_at]
        prize, award = prizes_of(self._tournament).get(number), next(map(award_of, holders), None)
        until = award.until if award else None
        words = prize and prize_in_words(self._tournament.forum, prize, until)
        shown = [self.seats[seat.number] for seat in holders]
        return Place(number, place_name(number), shown, words or "")

    def _match(self, match: Match, stage: str, feeders: Sequence[ShownMatch]) -> ShownMatch:
        fights = [self._progress.fights[key] for key in match.fights]
        last = fights.pop() if match.status in {"running", "won", "drawn"} else None
        sides = match.fighters if match.status == "bye" else (match.first, match.second)
        return ShownMatch(
            stage=stage,
            status=match.status,
            note=self._note(match, last),
            sides=[self.seats[each] if each else None for each in sides],
            winner=self.seats[match.winner] if match.winner else None,
            fight=_link(last) if last else None,
            drawn_before=list(map(_link, fights)),
            feeders=feeders,
        )

    def _note(self, match: Match, fight: Encounter | None) -> str:
        if fight and not fight.finished:
            return _("Round %(number)s") % {"number": fight.round_count + 1}
        return {
            "bye": _("no opponent") if self.is_knockout else _("sits this one out"),
            "walkover": _("by withdrawal"),
            "drawn": _("draw"),
            "due": _("not begun"),
        }.get(match.status, "")


def _seat(seat: Seat) -> ShownSeat:
    character, is_public = seat.character, not seat.character.hidden
    return ShownSeat(
        number=seat.number,
        name=character.name,
        url=character.get_absolute_url() if is_public else "",
        portrait_url=character.portrait_url if is_public else "",
        withdrew=bool(seat.withdrew_at),
    )


def _link(fight: Encounter) -> FightLink:
    return FightLink(fight.title, fight.get_absolute_url(), fight.gm_url)


def _roll(pick: Pick) -> str:
    return f"d{pick.sides} = {pick.face}" if pick.sides > 1 else _("the last name")
