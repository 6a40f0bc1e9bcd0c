"""What goes into a round before its declarations: newcomers, rulings, sums and replaced rolls."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from characters.models import Character
from combat.drafting.dice import key_of
from combat.drafting.preview import RoundPreview
from combat.models import Draft, Encounter
from combat.rules.dice import NoDice
from combat.rules.fingerprint import chained
from combat.services.drafts import draft_save
from combat.services.encounters import Entrant, aims_of, labelled, namings_of
from combat.services.locking import encounter_advance
from combat.services.participants import participants_enrol, participants_update
from forums.errors import Refusal
from forums.records import Json


def fighters_join(*, encounter: Encounter, draft: Draft, entrants: Sequence[Entrant]) -> None:
    joining = {sheet["id"] for sheet in draft.joins}
    for entrant in entrants:
        if entrant.character:
            _hold(entrant.character)
        for each in encounter.cast:
            if entrant.character and each.character_id == entrant.character.pk:
                if not each.absent or each.fighter in joining:
                    raise Refusal(
                        _("%(name)s is already in this fight.") % {"name": entrant.character.name}
                    )
                _leave_other_drafts(encounter, draft, each.fighter)
    names = [fighter.name for fighter in encounter.current.fighters]
    names += [sheet.get("name", "") for sheet in draft.joins]
    # An id is never used twice, because rolls and entries may carry that of someone withdrawn.
    ids = {each.fighter for each in encounter.cast}
    ids |= {*encounter.rolls.order_by().values_list("fighter", flat=True).distinct()}
    sheets = labelled(entrants, ids=ids, names=names)
    draft.joins = [*draft.joins, *sheets]
    draft.values |= aims_of(sheets, entrants)
    _check(encounter, draft)
    draft_save(draft=draft)
    characters = {
        sheet["id"]: entrant.character for sheet, entrant in zip(sheets, entrants, strict=True)
    }
    participants_enrol(
        encounter=encounter,
        sheets=sheets,
        characters=characters,
        names=namings_of(sheets, entrants),
    )
    participants_update(encounter=encounter)
    encounter_advance(encounter=encounter)


def _hold(character: Character) -> None:
    """The fight's lock does not keep a character from being deleted before the commit."""
    if not Character.objects.select_for_update(no_key=True).filter(pk=character.pk).exists():
        raise Refusal(_("%(name)s has just been deleted.") % {"name": character.name})


def _leave_other_drafts(encounter: Encounter, draft: Draft, fighter: str) -> None:
    """Or the same character would come in twice, when such a draft's turn came."""
    for other in encounter.drafts.exclude(number=draft.number).exclude(joins=[]):
        if any(sheet["id"] == fighter for sheet in other.joins):
            _take_out(other, fighter)
            other.save()


def ruling_add(*, encounter: Encounter, draft: Draft, ruling: Json) -> None:
    draft.rulings = [*draft.rulings, ruling]
    _check(encounter, draft)
    draft_save(draft=draft)
    encounter_advance(encounter=encounter)


def _check(encounter: Encounter, draft: Draft) -> None:
    if encounter.finished and draft.number > encounter.round_count:
        raise Refusal(_("The fight is already over."))
    orders = encounter.referee.load_orders(draft.preamble)
    encounter.referee.opening(encounter.before(draft.number)[0], orders, NoDice())


def entry_key(entry: Json) -> str:
    """What a button calls an entry by. Unlike its place in the list, this does not move."""
    return "k" + chained("", entry)[:10]


def preamble_withdraw(*, preview: RoundPreview, kind: str, key: str) -> None:
    """Take an entry out of a draft. `key` is its `entry_key`, or its place in the list."""
    encounter, draft = preview.encounter, preview.draft
    lists = {"join": draft.joins, "ruling": draft.rulings, "sum": draft.sums}
    entries = (lists | {"replacement": draft.replacements}).get(kind, [])
    named = (place for place, entry in enumerate(entries) if key in {entry_key(entry), str(place)})
    if (place := next(named, None)) is None:
        raise Refusal(_("That has already been withdrawn."))
    if kind == "ruling":
        _retire_dice(preview, place)
    entry = entries.pop(place)
    if kind == "join":
        _take_out(draft, entry["id"])
    draft_save(draft=draft)
    participants_update(encounter=encounter)
    encounter_advance(encounter=encounter)


def _retire_dice(preview: RoundPreview, ruling: int) -> None:
    """The ruling's dice go with it, so that no other takes their faces."""
    draft = preview.draft
    dice = [die for die, place in preview.ruling_dice.items() if place == ruling]
    slots = [[die.fighter, die.purpose, die.index] for die in dice]
    draft.withdrawn_dice = [*draft.withdrawn_dice, *slots]
    draft.sums = [each for each in draft.sums if [each["fighter"], *each["dice"][0]] not in slots]
    for die in dice:
        draft.values.pop(key_of(die), None)


def _take_out(draft: Draft, fighter: str) -> None:
    draft.joins = [sheet for sheet in draft.joins if sheet["id"] != fighter]
    draft.rulings = [ruling for ruling in draft.rulings if ruling["fighter"] != fighter]
    draft.sums = [each for each in draft.sums if each["fighter"] != fighter]
    draft.withdrawn_dice = [slot for slot in draft.withdrawn_dice if slot[0] != fighter]
