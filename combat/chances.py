"""A stored fight's odds: now, round by round, and in its closing post."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from combat import reckoning
from combat.models import Encounter, Reckoning
from combat.narration.phrases import side_names
from combat.odds import fight, wording
from combat.odds.effort import MILLISECOND, SECOND, Effort
from combat.odds.results import Chances
from combat.reckoning import has_odds
from combat.rules.fingerprint import chained
from combat.rules.state import AnyState
from forums.markup.tree import Inlines, Line, Post, Words, fill, joined
from forums.records import Json

MAX_STEPS = 48
PRESENT_WORK = 1.5 * SECOND
PAST_WORK = 0.7 * SECOND
ADVICE_WORK = 100 * MILLISECOND
CLOSING_WORK = 60 * MILLISECOND


def is_public(encounter: Encounter) -> bool:
    return encounter.show_odds and not encounter.has_secrets


class Swing:
    """The chances after each round, or after evenly spaced rounds of a long fight.

    A fingerprint stands for the sheets, the house rules and every round so far, so chances that
    are stored under it never go stale, and an undone round that comes back finds them again.
    """

    def __init__(self, encounter: Encounter) -> None:
        self.encounter = encounter
        last, self.stride = encounter.round_count, 1
        # By doubling, so that the rounds already worked out stay on the chart as the fight grows.
        while last > MAX_STEPS * self.stride:
            self.stride *= 2
        rounds = encounter.log.filter(number__in=[*range(0, last, self.stride), last])
        self._rows: dict[int, int] = {}
        self._keys = {0: f"{encounter.public_id}:{chained('', encounter.setup)}"}
        for row, number, fingerprint in rounds.values_list("pk", "number", "fingerprint"):
            self._rows[number], self._keys[number] = row, f"{encounter.public_id}:{fingerprint}"
        stored = dict(
            encounter.reckonings.filter(key__in=self._keys.values()).values_list("key", "result")
        )
        # None stands for a position that proved too large.
        self.known: dict[int, Chances | None] = {
            number: reckoning.unpacked(stored[key])
            for number, key in self._keys.items()
            if key in stored
        }

    @property
    def steps(self) -> int:
        return len(self._keys)

    @property
    def pending(self) -> list[int]:
        """The present comes first."""
        return [number for number in reversed(self._keys) if number not in self.known]

    @property
    def points(self) -> dict[int, Chances]:
        return {number: found for number in self._keys if (found := self.known.get(number))}

    def advance(self) -> None:
        """Work for one slice of time."""
        deadline, found = time.monotonic() + reckoning.SLICE_SECONDS, {}
        with suppress(reckoning.BusyError):
            for number in self.pending:
                limit = PRESENT_WORK if number == self.encounter.round_count else PAST_WORK
                odds = reckoning.odds_of(self.encounter.referee)
                found[number] = reckoning.work_out(odds, self._state(number), limit=limit)
                if time.monotonic() > deadline:
                    break
        self._keep(found)

    def advance_quickly(self) -> None:
        """Only what is exact and instant, from the start of the fight."""
        effort, found = Effort(CLOSING_WORK), dict[int, Chances | None]()
        for number in reversed(self.pending):
            odds = reckoning.odds_of(self.encounter.referee)
            chances = reckoning.quick_chances(odds, self._state(number), effort)
            if chances is None:
                break
            found[number] = chances
        self._keep(found)

    def _state(self, number: int) -> AnyState:
        """By row, not by number: the GM may correct the round while this is being worked out."""
        if not number:
            return self.encounter.start
        return self.encounter.rounds.get(pk=self._rows[number]).after

    def _keep(self, found: dict[int, Chances | None]) -> None:
        self.known |= found
        results = {self._keys[number]: reckoning.packed(found[number]) for number in found}
        _store(self.encounter, results)


@dataclass(frozen=True)
class Commentary:
    plan: str
    checks: list[str]
    advice: list[str]


def commentary(encounter: Encounter) -> Commentary:
    key = f"{encounter.public_id}:{encounter.fingerprint}:{get_language()}"
    result = reckoning.recall(key)
    if result is None:
        odds, state = reckoning.odds_of(encounter.referee), encounter.current
        result = {
            "plan": fight.plan(odds, state),
            "checks": [*fight.next_checks(odds, state)],
            "advice": [*fight.advice(odds, state, reckoning.polite(ADVICE_WORK))],
        }
        _store(encounter, {key: result})
    return Commentary(**result)


def closing_lines(encounter: Encounter) -> Post:
    """In the active language. Empty unless the odds are public and known without long work."""
    if not (is_public(encounter) and has_odds(encounter.setup["system"])):
        return ()
    swing = Swing(encounter)
    swing.advance_quickly()
    return tuple(Line(content) for content in _closing(swing))


def _closing(swing: Swing) -> Iterator[Inlines]:
    points, encounter = swing.points, swing.encounter
    if 0 not in points:
        return
    names = side_names(encounter.current)
    sides = (
        joined(" — ", (names[side], _figure(points[0], side))) for side in encounter.start.sides
    )
    yield fill(_("Odds before the fight: %(odds)s."), odds=joined("; ", sides))
    winner = encounter.current.winner
    if winner is None or swing.stride > 1 or len(points) < swing.steps:
        return
    present = [number for number in points if winner in points[number].wins]
    lowest = min(present, key=lambda number: points[number].wins[winner])
    if 0 < lowest < encounter.round_count:
        line = _("The winner's chance was lowest after round %(round)s: %(chance)s.")
        yield fill(line, round=lowest, chance=_figure(points[lowest], winner))


def _figure(chances: Chances, side: str) -> Words:
    margin = f" {wording.margin(chances.error)}" if chances.trials else ""
    return Words(wording.percent(chances.wins[side]) + margin)


def _store(encounter: Encounter, results: dict[str, Json]) -> None:
    rows = [
        Reckoning(forum_id=encounter.forum_id, encounter=encounter, key=key, result=result)
        for key, result in results.items()
    ]
    # Two requests may have done the same work, and both have the same answer.
    Reckoning.objects.bulk_create(rows, ignore_conflicts=True)
