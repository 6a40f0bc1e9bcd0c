"""A fight as a file, and a file as a fight."""

from django.db import transaction
from django.utils.translation import gettext as _

from combat.models import Encounter, Participant, Roll, Round
from combat.rules.fight_file import Replay
from combat.rules.recorded import ServerRoll, dice_of
from combat.services.drafts import draft_from_record
from combat.services.encounters import encounter_open
from combat.services.rounds import encounter_settle, round_row
from forums.errors import Refusal
from forums.models import Forum
from forums.records import Json, dump

SERVER_MADE = frozenset({"server", "player"})


def fight_document(encounter: Encounter) -> Json:
    records = list(encounter.log.values_list("record", flat=True))
    document: Json = encounter.setup | {"rounds": records}
    logged = {roll["number"] for record in records for roll in record.get("rolls", ())}
    if len(logged) < encounter.roll_count:
        rolls = encounter.rolls.iterator()
        document["spare_rolls"] = [roll.entry() for roll in rolls if roll.number not in logged]
    return document


@transaction.atomic
def encounter_import(*, forum: Forum, replay: Replay) -> Encounter:
    if replay.referee.setup.system != forum.system:
        raise Refusal(
            _("This is a “%(found)s” fight, and the forum plays “%(own)s”.")
            % {"found": replay.referee.setup.system, "own": forum.system}
        )
    encounter = encounter_open(forum=forum, setup=replay.setup, title=replay.referee.setup.title)
    latecomers = [sheet["id"] for sheet in (replay.waiting or {}).get("joins", ())]
    Participant.objects.bulk_create(
        Participant(encounter=encounter, fighter=fighter)
        for fighter in (*replay.state.by_id, *latecomers)
    )
    Round.objects.bulk_create(
        (round_row(encounter, each) for each in replay.rounds), batch_size=100
    )
    rolls = _checked_rolls(replay)
    Roll.objects.bulk_create(
        (Roll(encounter=encounter, **dump(roll)) for roll in rolls), batch_size=500
    )
    encounter.roll_count = len(rolls)
    encounter_settle(encounter=encounter, state=replay.state, fingerprint=replay.fingerprints[-1])
    if replay.waiting is not None:
        draft_from_record(encounter, encounter.round_count + 1, replay.waiting).save()
    return encounter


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
