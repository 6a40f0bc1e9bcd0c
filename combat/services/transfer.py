"""A fight as a file, and a file as a fight."""

import json
import sys
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, islice, repeat, starmap
from typing import NamedTuple, TypeVar

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from combat.models import Encounter, Participant, Roll, Round
from combat.rules.about import About
from combat.rules.dice import Die
from combat.rules.fight_file import Replay
from combat.rules.recorded import ServerRoll, dice_of
from combat.services.drafts import draft_from_record
from combat.services.encounters import encounter_open
from combat.services.participants import participants_enrol
from combat.services.rounds import encounter_settle, round_row
from forums.database.turns import give_way, in_turns
from forums.errors import Refusal
from forums.models import Forum
from forums.quotas.room import require_room_in
from forums.quotas.storage import size_of
from forums.records import Json, dump
from forums.services.staging import staged
from forums.systems import system_of

T = TypeVar("T")
SERVER_MADE = frozenset({"server", "player"})
ROLLS_AT_ONCE = 500


class _FileRoll(NamedTuple):
    """A `ServerRoll` in a third of the memory, since a file may hold 150,000."""

    number: int
    round: int
    fighter: str
    purpose: str
    index: int  # type: ignore[assignment]
    sides: int
    face: int
    origin: str
    replaces: int | None
    reason: str

    @classmethod
    def of(cls, roll: ServerRoll) -> "_FileRoll":
        values = (getattr(roll, name) for name in cls._fields)
        return cls._make(sys.intern(each) if isinstance(each, str) else each for each in values)

    @property
    def die(self) -> Die:
        return Die(self.fighter, self.purpose, self.index, self.sides)


def fight_text(encounter: Encounter, *, about: Json | None = None) -> Iterator[str]:
    """The fight file, a round at a time."""
    logged = bytearray(encounter.rolls.count() + 1)
    yield _json(encounter.setup).removesuffix("}") + ',"rounds":['
    records = encounter.log.values_list("record", flat=True).iterator(chunk_size=20)
    for place, record in enumerate(records):
        for roll in record.get("rolls", ()):
            logged[roll["number"]] = True
        yield "," * bool(place) + _json(record)
    yield "]"
    if spare := [number for number in range(1, len(logged)) if not logged[number]]:
        rolls = encounter.rolls.filter(number__range=(spare[0], spare[-1])).iterator()
        yield ',"spare_rolls":['
        for place, roll in enumerate(each for each in rolls if not logged[each.number]):
            yield "," * bool(place) + _json(roll.entry())
        yield "]"
    yield "}" if about is None else f',"about":{_json(about)}}}'


def _json(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def fight_about(encounter: Encounter, *, for_gm: bool) -> Json:
    """The posts' words are for the forum, which may show them to its members only."""
    rounds = list(encounter.log.values_list("created_at", "words"))
    rolled_at = encounter.rolls.values_list("created_at", flat=True).iterator()
    stories = tuple(encounter.log.values_list("story", flat=True)) if for_gm else ()
    about = About(
        title=encounter.title,
        words=tuple(words for _moment, words in rounds if for_gm),
        resolved_at=tuple(moment for moment, _words in rounds),
        stories=stories if any(stories) else (),
        rolled_at=tuple(rolled_at),
        hidden=tuple(sorted(encounter.hidden)) if for_gm else (),
    )
    return dump(about, brief=True)


def encounter_import(*, forum: Forum, replay: Replay) -> Encounter:
    """Call it outside a transaction, so that others can write while a long fight is stored."""
    # A forum with a system of its own has fights under earlier versions, or under a built-in one.
    if replay.referee.setup.system != forum.system and not forum.has_defined_system:
        raise Refusal(
            _("This is a “%(found)s” fight, and the forum plays “%(own)s”.")
            % {"found": system_of(replay.setup).rulebook.name, "own": forum.rulebook.name}
        )
    rolls, joins = _checked_rolls_and_joins(replay)
    title = replay.about.title or replay.referee.setup.title
    with staged(aside := Forum(name=forum.name, system=forum.system)):
        with transaction.atomic():
            encounter = encounter_open(forum=aside, setup=replay.setup, title=title)
            _enrol(encounter, replay, joins, rolls)
        give_way()
        in_turns(_store_log(encounter, replay, rolls))
        give_way()
        require_room_in(forum, size=size_of(aside))
        state = replay.state
        fingerprint = replay.rounds[-1].fingerprint if replay.rounds else replay.start_fingerprint
        with transaction.atomic():
            if replay.waiting is not None:
                draft_from_record(encounter, state.rounds + 1, replay.waiting).save()
            encounter.forum = forum
            encounter.roll_count, encounter.fingerprint = len(rolls), fingerprint
            encounter.imported_as = encounter.extent
            encounter.save()
            story = encounter.log.values_list("story", flat=True).last() or {}
            encounter_settle(encounter=encounter, state=state, fingerprint=fingerprint, story=story)
    return encounter


def _store_log(encounter: Encounter, replay: Replay, rolls: list[_FileRoll]) -> Iterator[None]:
    about, now = replay.about, timezone.now()
    rows = (round_row(encounter, each) for each in replay.told_rounds())
    told = zip(rows, _padded(about.words, ""), _padded(about.resolved_at, now), strict=False)
    for row in starmap(_dated, told):
        row.save()
        yield
    dated = zip(rolls, _padded(about.rolled_at, now), strict=False)
    made = (Roll(encounter=encounter, created_at=at, **roll._asdict()) for roll, at in dated)
    while batch := list(islice(made, ROLLS_AT_ONCE)):
        Roll.objects.bulk_create(batch)
        yield


def _padded(values: Iterable[T], filler: T) -> Iterator[T]:
    return chain(values, repeat(filler))


def _dated(row: Round, words: str, moment: datetime) -> Round:
    row.words, row.created_at = words, moment
    return row


def _enrol(encounter: Encounter, replay: Replay, joins: list[Json], rolls: list[_FileRoll]) -> None:
    sheets = [*replay.setup["fighters"], *joins]
    participants_enrol(encounter=encounter, sheets=sheets, characters={})
    if replay.about.hidden is None:
        return
    # A withdrawn fighter has no sheet in the file, but may have rolls.
    hidden, known = set(replay.about.hidden), {each.fighter for each in encounter.cast}
    Participant.everyone.bulk_create(
        Participant(encounter=encounter, fighter=fighter, absent=True)
        for fighter in hidden & {roll.fighter for roll in rolls} - known
    )
    everyone = Participant.everyone.filter(encounter=encounter)
    everyone.filter(entered_hidden=True).exclude(fighter__in=hidden).update(revealed=True)
    everyone.filter(fighter__in=hidden).update(entered_hidden=True)
    encounter.forget_cast()


def _checked_rolls_and_joins(replay: Replay) -> tuple[list[_FileRoll], list[Json]]:
    """The log promises rolls with no gaps, and faces that are those rolls. A file must keep it."""
    rolls, joins = list(map(_FileRoll.of, replay.spare_rolls)), []
    records = chain((played.record for played in replay.rounds), [replay.waiting or {}])
    for number, record in enumerate(records, start=1):
        dice = dice_of(record)
        rolls += map(_FileRoll.of, dice.rolls)
        joins += record.get("joins", ())
        rolled = {(roll.fighter, roll.purpose, roll.index, roll.face) for roll in dice.rolls}
        claimed = {(*slot, face) for slot, face, origin in dice.entries() if origin in SERVER_MADE}
        if not claimed <= rolled or any(roll.round != number for roll in dice.rolls):
            raise Refusal(
                _("Round %(number)s: the dice do not match the server's rolls.")
                % {"number": number}
            )
    rolls.sort(key=lambda roll: roll.number)
    if any(roll.number != number for number, roll in enumerate(rolls, start=1)):
        raise Refusal(_("The numbers of the server's rolls have a gap or a repeat."))
    for roll in rolls:
        if roll.purpose not in replay.referee.purposes or not _replaces_its_like(roll, rolls):
            raise Refusal(
                _("Roll no. %(number)s is not one that this fight could have made.")
                % {"number": roll.number}
            )
    return rolls, joins


def _replaces_its_like(roll: _FileRoll, rolls: list[_FileRoll]) -> bool:
    if roll.replaces is None:
        return True
    return 1 <= roll.replaces < roll.number and rolls[roll.replaces - 1].die == roll.die
