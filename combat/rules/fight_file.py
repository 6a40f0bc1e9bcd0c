"""Reading a fight file, and replaying it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, repeat
from typing import Any

from combat.rules.about import About, about_of
from combat.rules.dice import Die, Slot
from combat.rules.events import Event
from combat.rules.fingerprint import chained
from combat.rules.json_text import read_json, values_in
from combat.rules.orders import FORMAT, RULES_VERSION
from combat.rules.packed import Packed
from combat.rules.recorded import ServerRoll, SpareRolls, declarations_of, dice_of, respelt
from combat.rules.referee import AnyReferee, RefereeMaker, Resolution
from combat.rules.state import AnyState
from forums.errors import Refusal, refusals_at
from forums.limits import MAX_FIGHT_FILE_BYTES, MAX_NAME, MAX_ROUNDS
from forums.phrases import gettext as _
from forums.records import Json, load
from forums.text import decode, one_line

# More than a real fight has in a file of the largest size. Each takes far more memory than text.
MAX_VALUES = 2_500_000
LONG_FIGHT = 5_000  # rounds times fighters, past which the rounds are kept packed
NOT_SETUP = frozenset({"rounds", "spare_rolls", "about"})


@dataclass(frozen=True, kw_only=True)
class PlayedRound:
    record: Json
    events: tuple[Event, ...]
    state: AnyState
    fingerprint: str
    unused: tuple[Slot, ...] = ()
    skipped: tuple[str, ...] = ()  # those who missed the deadline, which no file records
    story: Json = field(default_factory=dict)  # its sentences, which are no part of its record

    @classmethod
    def of(cls, record: Json, outcome: Resolution[Any], *, after: str) -> "PlayedRound":
        """`after` is the fingerprint of the log before this round."""
        used = {(die.fighter, die.purpose, die.index) for die in outcome.used}
        given = dice_of({key: record[key] for key in record.keys() - {"origins", "rolls"}})
        return cls(
            record=record,
            events=outcome.events,
            state=outcome.state,
            fingerprint=chained(after, record),
            unused=tuple(slot for slot in given.faces if slot not in used),
        )


@dataclass(frozen=True, kw_only=True)
class Replay:
    referee: AnyReferee
    setup: Json
    start: AnyState
    start_fingerprint: str
    rounds: Sequence[PlayedRound]
    waiting: Json | None = None  # the last round, if it lacks dice
    needs: tuple[Die, ...] = ()
    spare_rolls: tuple[ServerRoll, ...] = ()
    about: About = field(default_factory=About)

    @property
    def state(self) -> AnyState:
        return self.rounds[-1].state if self.rounds else self.start

    @property
    def waiting_state(self) -> AnyState:
        """The state with those who join in the round that waits."""
        record = self.waiting or {}
        orders = self.referee.load_orders(declarations_of(record))
        return self.referee.opening(self.state, orders, dice_of(record))

    @property
    def fingerprints(self) -> list[str]:
        """The first is the opening's, so a round's number is its index."""
        return [self.start_fingerprint, *(played.fingerprint for played in self.rounds)]

    def told_rounds(self) -> Iterator[PlayedRound]:
        """Each with its story, if the file has one."""
        for played, story in zip(self.rounds, chain(self.about.stories, repeat({})), strict=False):
            yield replace(played, story=story)

    def summary(self) -> Json:
        state = self.state
        return {
            "status": "waiting" if self.needs else "finished" if state.is_over else "running",
            "rounds": state.rounds,
            "winner": state.winner,
            "needs": [
                {"fighter": die.fighter, "purpose": die.purpose, "sides": die.sides}
                for die in self.needs
            ],
            "fighters": {
                fighter.id: {"status": fighter.status, **fighter.summary()}
                for fighter in state.fighters
            },
            **self.referee.summary(self.rounds[-1].events if self.rounds else ()),
        }


def read_document(saved: bytes) -> Json:
    if len(saved) > MAX_FIGHT_FILE_BYTES:
        megabytes = MAX_FIGHT_FILE_BYTES // 2**20
        raise Refusal(_("A fight file is at most %(limit)s MB.") % {"limit": megabytes})
    text = decode(saved)
    if values_in(text) > MAX_VALUES:
        raise Refusal(_("A fight file holds at most %(limit)s values.") % {"limit": MAX_VALUES})
    if not isinstance(document := read_json(text), dict):
        raise Refusal(_("A fight file holds one JSON object."))
    return document


def replay(document: Json, referees: Mapping[str, RefereeMaker]) -> Replay:
    setup = {key: value for key, value in document.items() if key not in NOT_SETUP}
    referee = _referee_for(setup, referees)
    start = state = referee.start()
    start_fingerprint = fingerprint = chained("", setup)
    records = _round_records(document)
    is_long = isinstance(records, Packed) or len(records) * len(start.fighters) > LONG_FIGHT
    played: list[PlayedRound] | Packed[PlayedRound] = Packed() if is_long else []
    waiting, needs = None, []
    for number, written in enumerate(records, start=1):
        with refusals_at(_("round %(number)s") % {"number": number}):
            record = respelt(written, referee)
            outcome = replay_round(referee, state, record)
            if outcome.needs and number < len(records):
                raise Refusal(_only_last_may_wait(outcome.missing[0]))
        if outcome.needs:
            waiting, needs = record, outcome.missing
            break
        played.append(latest := PlayedRound.of(record, outcome, after=fingerprint))
        state, fingerprint = outcome.state, latest.fingerprint
    return Replay(
        referee=referee,
        setup=setup,
        start=start,
        start_fingerprint=start_fingerprint,
        rounds=played if isinstance(played, Packed) else tuple(played),
        waiting=waiting,
        needs=tuple(needs),
        spare_rolls=load(SpareRolls, {"spare_rolls": document.get("spare_rolls", [])}).spare_rolls,
        about=about_of(document),
    )


def replay_round(referee: AnyReferee, state: AnyState, record: Json) -> Resolution[Any]:
    orders, dice = referee.load_orders(declarations_of(record)), dice_of(record)
    outcome = referee.resolve(state, orders, dice)
    dice.check(referee, referee.opening(state, orders, dice))
    return outcome


def _referee_for(setup: Json, referees: Mapping[str, RefereeMaker]) -> AnyReferee:
    version, system = setup.get("format"), setup.get("system")
    if type(version) is int and version > FORMAT:
        cause = _("This file is in format %(found)s, from a newer Forumfight. Upgrade to open it.")
        raise Refusal("format: " + cause % {"found": version})
    if type(version) is not int or version != FORMAT:
        raise Refusal("format: " + _("A fight file must say “format”: 1."))
    if type(rules := setup.get("rules_version")) is int and rules > RULES_VERSION:
        cause = _("This fight follows the rules of a newer Forumfight. Upgrade to open it.")
        raise Refusal(f"rules_version: {cause}")
    if not isinstance(system, str) or system not in referees:
        found = one_line(json.dumps(system, ensure_ascii=False)[:MAX_NAME])
        cause = _("%(found)s is not one of %(expected)s")
        raise Refusal("system: " + cause % {"found": found, "expected": ", ".join(referees)})
    return referees[system].from_json(setup)


def _round_records(document: Json) -> Sequence[Json]:
    records = document.get("rounds", [])
    if not isinstance(records, list | Packed):
        raise Refusal("rounds: " + _("The rounds must be a list."))
    # An ending by agreement is no round of fighting, so there is always room for it.
    has_ending = bool(records) and isinstance(records[-1], dict) and "ending" in records[-1]
    if len(records) - has_ending > MAX_ROUNDS:
        cause = _("A fight has at most %(limit)s rounds.") % {"limit": MAX_ROUNDS}
        raise Refusal(f"rounds: {cause}")
    for number, record in enumerate(records, start=1):
        if not isinstance(record, dict):
            place = _("round %(number)s") % {"number": number}
            raise Refusal(f"{place}: " + _("A round must be a JSON object."))
    return records


def _only_last_may_wait(die: Die) -> str:
    cause = _("a d%(sides)s is missing, and only the last round may lack dice")
    return f"dice.{die.fighter}.{die.purpose}: " + cause % {"sides": die.sides}
