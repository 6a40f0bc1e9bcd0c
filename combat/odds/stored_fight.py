"""A stored fight's odds: now, round by round, and in its closing post."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from combat.models import CachedOdds, Encounter
from combat.narration.phrases import side_names
from combat.odds import cache, fight, wording
from combat.odds.effort import MILLISECOND, SECOND, Effort
from combat.odds.positions import Position, past_position, public_position
from combat.odds.results import Chances
from forums.markup.tree import Inlines, Line, Post, Words, fill, joined
from forums.records import Json

MAX_STEPS = 48
PRESENT_WORK = 1.5 * SECOND
PAST_WORK = 0.7 * SECOND
ADVICE_WORK = 100 * MILLISECOND
CLOSING_WORK = 100 * MILLISECOND
KEPT_OF_THE_PRESENT = 40  # rows, since every change of a declaration makes new ones


def is_public(encounter: Encounter) -> bool:
    return encounter.show_odds and not encounter.has_secrets


class OddsTimeline:
    """The chances after each round, or after evenly spaced rounds of a long fight.

    A past round's chances follow what was declared for the round after it. That round's
    fingerprint stands for all of this, so they never go stale. The present's are stored under
    everything that they depend on, so a visitor never gets figures that followed the GM's draft.
    """

    def __init__(self, encounter: Encounter, present: Position) -> None:
        self.encounter, self.present = encounter, present
        last, self.stride = encounter.round_count, 1
        # By doubling, so that the rounds already worked out stay on the chart as the fight grows.
        while last > MAX_STEPS * self.stride:
            self.stride *= 2
        rounds = encounter.log.filter(number__in=range(1, last + 1, self.stride))
        self._next = {row[0] - 1: row[1] for row in rounds.values_list("number", "fingerprint")}
        system = encounter.game_system.stamp
        self._keys = {
            number: f"{encounter.public_id}:{cache.digest([system, fingerprint])}"
            for number, fingerprint in self._next.items()
        }
        facts = [system, encounter.fingerprint, present.facts]
        self.present_key = _present_prefix(encounter) + cache.digest(facts)
        self._keys[last] = self.present_key
        stored = dict(
            encounter.cached_odds.filter(key__in=self._keys.values()).values_list("key", "result")
        )
        # None stands for a position that proved too large, or in which the rules refuse.
        self.known: dict[int, Chances | None] = {
            number: cache.unpacked(stored[key])
            for number, key in self._keys.items()
            if key in stored
        }
        self.refusal: str = stored.get(self.present_key, {}).get("refusal", "")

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

    def advance(self, *, quick: bool = False) -> None:
        """Work for one slice of time. `quick` stops at the first position that needs long work."""
        deadline, found = time.monotonic() + cache.SLICE_SECONDS, dict[int, Json]()
        with suppress(cache.BusyError):
            for number, position in self._positions(self.pending):
                limit = PRESENT_WORK if number == self.encounter.round_count else PAST_WORK
                odds, state = position.odds, position.state
                if not quick:
                    found[number] = cache.result_of(odds, state, limit=limit)
                elif chances := cache.quick_chances(odds, state, Effort(cache.QUICK)):
                    found[number] = cache.packed(chances)
                if number not in found or time.monotonic() > deadline:
                    break
        self._keep(found)

    def advance_for_post(self) -> None:
        """Only what is exact and instant, from the start of the fight, and by no clock."""
        effort, found = Effort(CLOSING_WORK), dict[int, Json]()
        for number, position in self._positions(self.pending[::-1]):
            chances = cache.quick_chances(position.odds, position.state, effort)
            if chances is None:
                break
            found[number] = cache.packed(chances)
        self._keep(found)

    def _positions(self, numbers: list[int]) -> Iterator[tuple[int, Position]]:
        for number in numbers:
            if number not in self._next:
                yield number, self.present
            elif position := past_position(self.encounter, number, then=self._next[number]):
                yield number, position

    def _keep(self, found: dict[int, Json]) -> None:
        self.known |= {number: cache.unpacked(result) for number, result in found.items()}
        self.refusal = found.get(self.encounter.round_count, {}).get("refusal", self.refusal)
        _store(self.encounter, {self._keys[number]: result for number, result in found.items()})


@dataclass(frozen=True)
class Commentary:
    checks: list[str]
    advice: list[str]


def commentary(timeline: OddsTimeline) -> Commentary:
    encounter, key = timeline.encounter, f"{timeline.present_key}:{get_language()}"
    result = cache.recall(key)
    if result is None:
        odds, state = timeline.present.odds, timeline.present.state
        result = {
            "checks": [*fight.next_checks(odds, state)],
            "advice": [*fight.advice(odds, state, cache.polite(ADVICE_WORK))],
        }
        _store(encounter, {key: result})
    return Commentary(**result)


def closing_lines(encounter: Encounter) -> Post:
    """In the active language. Empty unless the odds are public and known without long work."""
    if not (is_public(encounter) and encounter.game_system.has_odds):
        return ()
    timeline = OddsTimeline(encounter, public_position(encounter))
    timeline.advance_for_post()
    return tuple(Line(content) for content in _closing(timeline))


def _closing(timeline: OddsTimeline) -> Iterator[Inlines]:
    points, encounter = timeline.points, timeline.encounter
    if 0 not in points:
        return
    names = side_names(encounter.current)
    sides = (
        joined(" — ", (names[side], _figure(points[0], side))) for side in encounter.start.sides
    )
    line = _("Odds before the fight: %(odds)s.")
    if timeline.present.odds.plan:
        line = _("Odds before the fight, going by the first round's declarations: %(odds)s.")
    yield fill(line, odds=joined("; ", sides))
    winner = encounter.current.winner
    if winner is None or timeline.stride > 1 or len(points) < timeline.steps:
        return
    present = [number for number in points if winner in points[number].wins]
    lowest = min(present, key=lambda number: points[number].wins[winner])
    if 0 < lowest < encounter.round_count:
        line = _("The winner's chance was lowest after round %(round)s: %(chance)s.")
        yield fill(line, round=lowest, chance=_figure(points[lowest], winner))


def _figure(chances: Chances, side: str) -> Words:
    margin = f" {wording.margin(chances.error)}" if chances.trials else ""
    return Words(wording.percent(chances.wins[side]) + margin)


def _present_prefix(encounter: Encounter) -> str:
    return f"{encounter.public_id}:now:"


def _store(encounter: Encounter, results: dict[str, Json]) -> None:
    rows = [
        CachedOdds(forum_id=encounter.forum_id, encounter=encounter, key=key, result=result)
        for key, result in results.items()
    ]
    # Two requests may have done the same work, and both have the same answer.
    CachedOdds.objects.bulk_create(rows, ignore_conflicts=True)
    prefix = _present_prefix(encounter)
    if any(key.startswith(prefix) for key in results):
        kept = encounter.cached_odds.filter(key__startswith=prefix)
        oldest = kept.order_by("-pk").values_list("pk", flat=True)[KEPT_OF_THE_PRESENT:]
        kept.filter(pk__in=list(oldest)).delete()
