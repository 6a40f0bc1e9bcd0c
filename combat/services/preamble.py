"""What goes into a round before its declarations: newcomers, rulings and pasted sums."""

from django.utils.translation import gettext as _

from combat.draft_dice import key_of
from combat.models import Draft, Encounter
from combat.questions import ORDER, prefix_of
from combat.rules.fingerprint import chained
from combat.services.drafts import draft_save
from combat.services.locking import encounter_advance
from combat.worksheet import Worksheet
from forums.errors import Refusal
from forums.records import Json


def entry_key(entry: Json) -> str:
    """What a button calls an entry by. Unlike its place in the list, this does not move."""
    return "k" + chained("", entry)[:10]


def preamble_withdraw(*, sheet: Worksheet, kind: str, key: str) -> None:
    """Take an entry out of a draft. `key` is its `entry_key`, or its place in the list."""
    encounter, draft = sheet.encounter, sheet.draft
    entries = {"join": draft.joins, "ruling": draft.rulings, "sum": draft.sums}.get(kind, [])
    named = (place for place, entry in enumerate(entries) if key in {entry_key(entry), str(place)})
    if (place := next(named, None)) is None:
        raise Refusal(_("That has already been withdrawn."))
    if kind == "ruling":
        _retire_dice(sheet, place)
    entry = entries.pop(place)
    if kind == "join":
        _forget_newcomer(encounter, draft, entry["id"])
    draft_save(draft=draft)
    encounter_advance(encounter=encounter)


def _retire_dice(sheet: Worksheet, ruling: int) -> None:
    """The ruling's dice go with it, so that no other takes their faces."""
    draft = sheet.draft
    dice = [die for die, place in sheet.ruling_dice.items() if place == ruling]
    slots = [[die.fighter, die.purpose, die.index] for die in dice]
    draft.withdrawn_dice = [*draft.withdrawn_dice, *slots]
    draft.sums = [each for each in draft.sums if [each["fighter"], *each["dice"][0]] not in slots]
    for die in dice:
        draft.values.pop(key_of(die), None)


def _forget_newcomer(encounter: Encounter, draft: Draft, fighter: str) -> None:
    draft.rulings = [ruling for ruling in draft.rulings if ruling["fighter"] != fighter]
    draft.sums = [each for each in draft.sums if each["fighter"] != fighter]
    # A field in their name keeps their id from being given out again; see `fighters_named_in`.
    draft.values.setdefault(f"{prefix_of(fighter)}-{ORDER}", "")
    if fighter not in encounter.current.by_id:
        encounter.participants.filter(fighter=fighter).delete()
