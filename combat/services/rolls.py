"""The server's dice. A roll is stored when it is made, and is then reused for good."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext as _

from combat.drafting.dice import DraftDice
from combat.drafting.preview import RoundPreview
from combat.drafting.readiness import Readiness
from combat.models import Encounter, Roll
from combat.rules.dice import Die
from combat.rules.referee import Resolution
from combat.services.drafts import draft_of, draft_save
from combat.services.locking import encounter_advance, encounter_announce
from forums.database.prepared import insert
from forums.errors import Refusal
from forums.records import Json

OriginOf = Callable[[Die], str | None]


def _by_server(die: Die) -> str:
    return "server"


def random_face(sides: int) -> int:
    return secrets.randbelow(sides) + 1


def dice_roll_needed(*, preview: RoundPreview, origin_of: OriginOf = _by_server) -> None:
    """Roll each empty die that has an origin, as the round comes to it, re-rolls included."""
    made, _outcome = _roll_through(preview, origin_of)
    if made:
        _rolled(preview)


def dice_roll_to_resolve(*, preview: RoundPreview) -> RoundPreview:
    """The round with its dice. If it is ready the caller must store it, which saves the fight."""
    if preview.is_ready or preview.has_errors:
        return preview
    made, outcome = _roll_through(preview, _by_server)
    rolled = preview.after_rolling(made, outcome)
    if made and (rolled.doomed or not rolled.is_ready):
        _rolled(preview)
    return rolled


def dice_roll_unseen(*, preview: RoundPreview) -> RoundPreview:
    """The round with the NPCs' dice that were left to the server, if it waits for just those."""
    unseen = preview.npcs.unseen
    if not (unseen and Readiness(preview).lacks_only_unseen):
        return preview
    made, outcome = _roll_through(preview, lambda die: "server" if die.fighter in unseen else None)
    _rolled(preview)
    return preview.after_rolling(made, outcome)


def _roll_through(
    preview: RoundPreview, origin_of: OriginOf
) -> tuple[list[Roll], Resolution[Any] | None]:
    made: list[Roll] = []

    def roll(die: Die) -> Roll | None:
        if not (origin := origin_of(die)):
            return None
        made.append(_new_roll(preview.encounter, preview.draft.number, die, origin))
        return made[-1]

    outcome = None
    if preview.outcome is not None:
        dice = DraftDice(preview.draft, preview.dice.rolls, roll)
        # The page shows a refusal that these dice lead to; the rolls stand all the same.
        with suppress(Refusal):
            outcome = preview.referee.resolve(preview.before, preview.orders, dice)
    insert(*made)
    return made, outcome


def dice_roll_fields(
    *, preview: RoundPreview, only: Callable[[Die], bool], origin: str = "server"
) -> None:
    """Roll chosen empty fields of the page, whether or not the round has come to them."""
    dice = [field.die for field in preview.die_fields if field.is_open and only(field.die)]
    encounter, number = preview.encounter, preview.draft.number
    Roll.objects.bulk_create(_new_roll(encounter, number, die, origin) for die in dice)
    if dice:
        _rolled(preview)


def die_roll(*, preview: RoundPreview, name: str) -> None:
    """Roll the die of one field. One that the server has rolled already is left as it is."""
    field = next((each for each in preview.page_dice if each.name == name), None)
    if field is None:
        raise Refusal(
            preview.problem or _("The round no longer has that die, so it was not rolled.")
        )
    if field.value and not field.roll:
        raise Refusal(_("That die already has a face. Clear it first, if it is to be rolled."))
    if field.is_open:
        _new_roll(preview.encounter, preview.draft.number, field.die, "server").save()
        _rolled(preview)


def roll_replace(*, encounter: Encounter, roll: Roll, reason: str, face: int | None) -> None:
    """Roll again, or put in a face that was rolled elsewhere. Both rolls stay on record.

    In a resolved round this is part of a correction, and counts once that is agreed.
    """
    own = [each for each in encounter.rolls.filter(round=roll.round) if each.die == roll.die]
    if any(each.replaces == roll.number for each in own):
        raise Refusal(_("This roll has already been replaced."))
    if roll.replaces is None and roll != own[0]:
        raise Refusal(_("This roll does not count, so there is nothing to replace."))
    entry: Json = {"replaces": roll.number, "reason": reason, "face": face}
    if face is None:
        # One that a discarded correction rolled is used, so that discarding buys no new roll.
        unused = (each for each in own if each.number > roll.number)
        if (again := next(unused, None)) is None:
            again = _new_roll(encounter, roll.round, roll.die, "server")
            again.save()
        entry = {"replaces": roll.number, "reason": reason, "roll": again.number}
    if roll.round > encounter.round_count:
        _replacement_make(encounter, roll, entry)
    else:
        draft = draft_of(encounter, roll.round)
        others = [each for each in draft.replacements if each["replaces"] != roll.number]
        draft.replacements = [*others, entry]
        draft_save(draft=draft)
    encounter_advance(encounter=encounter)


def replacements_make(*, encounter: Encounter, preview: RoundPreview) -> None:
    """Those of a correction that has been agreed."""
    rolls = {each.number: each for each in preview.stored_rolls}
    for entry in preview.draft.replacements:
        _replacement_make(encounter, rolls[entry["replaces"]], entry)


def _replacement_make(encounter: Encounter, roll: Roll, entry: Json) -> None:
    if "roll" in entry:
        again = encounter.rolls.filter(number=entry["roll"])
        again.update(replaces=roll.number, reason=entry["reason"])
    else:
        typed = _new_roll(encounter, roll.round, roll.die, "typed", entry["face"])
        typed.replaces, typed.reason = roll.number, entry["reason"]
        typed.save()


def _new_roll(
    encounter: Encounter, number: int, die: Die, origin: str, face: int | None = None
) -> Roll:
    encounter.roll_count += 1
    return Roll(
        encounter=encounter,
        number=encounter.roll_count,
        round=number,
        fighter=die.fighter,
        purpose=die.purpose,
        index=die.index,
        sides=die.sides,
        face=face or random_face(die.sides),
        origin=origin,
    )


def _rolled(preview: RoundPreview) -> None:
    draft_save(draft=preview.draft)
    encounter_announce(encounter=preview.encounter)
