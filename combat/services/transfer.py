"""A fight as a file, and a file as a fight."""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, repeat, starmap
from typing import TypeVar

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from combat.models import Encounter, Participant, Roll, Round
from combat.rules.about import About
from combat.rules.fight_file import Replay
from combat.rules.recorded import ServerRoll, dice_of
from combat.services.drafts import draft_from_record
from combat.services.encounters import encounter_open
from combat.services.participants import participants_enrol
from combat.services.rounds import encounter_settle, round_row
from forums.errors import Refusal
from forums.models import Forum
from forums.records import Json, dump

T = TypeVar("T")
SERVER_MADE = frozenset({"server", "player"})


def fight_document(encounter: Encounter) -> Json:
    document: Json = json.loads("".join(fight_text(encounter)))
    return document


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
    """The GM's words are for the forum, which may show them to its members only."""
    rounds = list(encounter.log.values_list("created_at", "words"))
    rolled_at = encounter.rolls.values_list("created_at", flat=True).iterator()
    about = About(
        title=encounter.title,
        words=tuple(words for _moment, words in rounds if for_gm),
        resolved_at=tuple(moment for moment, _words in rounds),
        rolled_at=tuple(rolled_at),
        hidden=tuple(sorted(encounter.hidden)) if for_gm else (),
    )
    return dump(about, brief=True)


@transaction.atomic
def encounter_import(*, forum: Forum, replay: Replay) -> Encounter:
    if replay.referee.setup.system != forum.system:
        raise Refusal(
            _("This is a “%(found)s” fight, and the forum plays “%(own)s”.")
            % {"found": replay.referee.setup.system, "own": forum.system}
        )
    about, rolls = replay.about, _checked_rolls(replay)
    title = about.title or replay.referee.setup.title
    encounter = encounter_open(forum=forum, setup=replay.setup, title=title)
    _enrol(encounter, replay, rolls)
    now = timezone.now()
    rows = (round_row(encounter, each) for each in replay.rounds)
    told = zip(rows, _padded(about.words, ""), _padded(about.resolved_at, now), strict=False)
    Round.objects.bulk_create(starmap(_dated, told), batch_size=100)
    Roll.objects.bulk_create(
        (
            Roll(encounter=encounter, created_at=moment, **dump(roll))
            for roll, moment in zip(rolls, _padded(about.rolled_at, now), strict=False)
        ),
        batch_size=500,
    )
    if replay.waiting is not None:
        draft_from_record(encounter, replay.state.rounds + 1, replay.waiting).save()
    encounter.roll_count, encounter.fingerprint = len(rolls), replay.fingerprints[-1]
    encounter.imported_as = encounter.extent
    encounter_settle(encounter=encounter, state=replay.state, fingerprint=replay.fingerprints[-1])
    return encounter


def _padded(values: Iterable[T], filler: T) -> Iterator[T]:
    return chain(values, repeat(filler))


def _dated(row: Round, words: str, moment: datetime) -> Round:
    row.words, row.created_at = words, moment
    return row


def _enrol(encounter: Encounter, replay: Replay, rolls: list[ServerRoll]) -> None:
    records = [played.record for played in replay.rounds] + [replay.waiting or {}]
    sheets = [*replay.setup["fighters"], *(s for each in records for s in each.get("joins", ()))]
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


def _checked_rolls(replay: Replay) -> list[ServerRoll]:
    """The log promises rolls with no gaps, and faces that are those rolls. A file must keep it."""
    rolls = list(replay.spare_rolls)
    records = [played.record for played in replay.rounds] + [replay.waiting or {}]
    for number, record in enumerate(records, start=1):
        dice = dice_of(record)
        rolls += dice.rolls
        rolled = {(roll.fighter, roll.purpose, roll.index, roll.face) for roll in dice.rolls}
        claimed = {(*slot, face) for slot, face, origin in dice.entries() if origin in SERVER_MADE}
        if not claimed <= rolled or any(roll.round != number for roll in dice.rolls):
            raise Refusal(
                _("Round %(number)s: the dice do not match the server's rolls.")
                % {"number": number}
            )
    rolls.sort(key=lambda roll: roll.number)
    if [roll.number for roll in rolls] != list(range(1, len(rolls) + 1)):
        raise Refusal(_("The numbers of the server's rolls have a gap or a repeat."))
    for roll in rolls:
        if roll.purpose not in replay.referee.purposes or not _replaces_its_like(roll, rolls):
            raise Refusal(
                _("Roll no. %(number)s is not one that this fight could have made.")
                % {"number": roll.number}
            )
    return rolls


def _replaces_its_like(roll: ServerRoll, rolls: list[ServerRoll]) -> bool:
    if roll.replaces is None:
        return True
    return 1 <= roll.replaces < roll.number and rolls[roll.replaces - 1].die == roll.die
