"""Where a stored tournament stands."""

from collections import defaultdict
from collections.abc import Iterator

from combat.models import Encounter, Participant, Seat, Tournament
from combat.tournaments.rules.formats import FORMATS
from combat.tournaments.rules.matches import Facts, Fight, Slots

# Whoever joins a tournament's fight later has no part in its match.
STARTERS = ("f1", "f2")


class Progress:
    """It is read in three queries, and does not follow later changes."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament, self.format = tournament, FORMATS[tournament.kind]
        seats = tournament.seats.select_related("character").order_by("number")
        self.seats = {seat.number: seat for seat in seats}
        heads = tournament.fights.only(
            "public_id", "tournament", "title", "finished", "round_count", "roll_count"
        )
        self.fights = {fight.pk: fight for fight in heads.order_by("pk")}
        self.results = list(self._results())
        left = sorted((seat.withdrew_at, seat.number) for seat in seats if seat.withdrew_at)
        facts = Facts(self.results, withdrawn=[number for _when, number in left])
        self.bracket = self.format.bracket(self._slots(), facts)

    @property
    def uncounted(self) -> list[Encounter]:
        """The fights that the bracket has no place for, as it stands."""
        return [fight for key, fight in self.fights.items() if key not in self.bracket.counted]

    def running(self, stage: int) -> list[Encounter]:
        matches = self.bracket.stages[stage]
        return [self.fights[each.fights[-1]] for each in matches if each.status == "running"]

    def may_withdraw(self, seat: Seat) -> bool:
        return self.tournament.is_running and seat.number not in self.bracket.out

    def _slots(self) -> Slots:
        by_slot = {seat.slot: number for number, seat in self.seats.items()}
        return [by_slot.get(slot) for slot in range(len(self.format.filled_slots(len(by_slot))))]

    def _results(self) -> Iterator[Fight]:
        numbers = {seat.character_id: number for number, seat in self.seats.items()}
        starters = Participant.objects.filter(
            encounter__tournament=self.tournament, fighter__in=STARTERS, character__in=numbers
        )
        results = defaultdict[int, dict[int, str]](dict)
        for key, character, result in starters.values_list("encounter", "character", "result"):
            results[key][numbers[character]] = result
        for key, fight in self.fights.items():
            won = (each for each, end in results[key].items() if end == Participant.Result.WON)
            yield Fight(key, frozenset(results[key]), fight.finished, next(won, None))
