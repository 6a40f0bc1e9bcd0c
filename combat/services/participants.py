"""Who is in a fight, and who of them is hidden."""

from collections.abc import Collection, Mapping, Sequence

from characters.models import Character
from combat.models import Encounter, Participant
from combat.models.listing import LISTED, list_participant
from combat.rules.state import AnyState
from combat.services.locking import encounter_announce
from forums.names import Name
from forums.records import Json, dump


def participants_enrol(
    *,
    encounter: Encounter,
    sheets: Sequence[Json],
    characters: Mapping[str, Character | None],
    names: Mapping[str, Name] | None = None,
) -> None:
    """A newcomer is absent until `participants_update` finds them in the fight."""
    starters = {sheet["id"] for sheet in encounter.setup["fighters"]}
    namings = {fighter: dump(name, brief=True) for fighter, name in (names or {}).items()}
    cast = [
        Participant(
            encounter=encounter,
            fighter=sheet["id"],
            character=characters.get(sheet["id"]),
            sheet=None if sheet["id"] in starters else sheet,
            naming=namings.get(sheet["id"]),
            absent=sheet["id"] not in starters,
            entered_hidden=bool(sheet.get("hidden")),
        )
        for sheet in sheets
    ]
    for each in cast:
        list_participant(each, encounter)
    Participant.everyone.bulk_create(cast)
    encounter.forget_cast()


def participants_update(*, encounter: Encounter) -> None:
    """Make those present who are in the log or join in the present round, and say who won."""
    state = encounter.current
    present = set(state.by_id)
    if len(encounter.cast) > len(present) and not state.is_over:
        drafts = encounter.drafts.filter(number=state.rounds + 1).values_list("joins", flat=True)
        present.update(sheet["id"] for joins in drafts for sheet in joins)
    changed = []
    for each in encounter.cast:
        facts = each.fighter not in present, result_in(state, each.fighter)
        is_listed_wrongly = bool(each.label) != (each.fighter in state.by_id)
        if facts != (each.absent, each.result) or is_listed_wrongly:
            each.absent, each.result = facts
            list_participant(each, encounter)
            changed.append(each)
    if changed:
        Participant.everyone.bulk_update(changed, ["absent", "result", *LISTED])


def result_in(state: AnyState, fighter: str) -> str:
    if not state.is_over or fighter not in state.by_id:
        return ""
    if state.winner is None:
        return Participant.Result.DRAWN
    won = any(each.id == fighter for each in state.winners)
    return Participant.Result.WON if won else Participant.Result.LOST


def fighters_reveal(*, encounter: Encounter, fighters: Collection[str]) -> None:
    """Of those who have a secret, these are shown to everyone, and the others are not."""
    secretive = [each for each in encounter.cast if each.has_secret]
    for each in secretive:
        each.revealed = each.fighter in fighters
    Participant.everyone.bulk_update(secretive, ["revealed"])
    encounter.forget_cast()
    encounter_announce(encounter=encounter)


def fighters_name(*, encounter: Encounter, names: Mapping[str, Name]) -> None:
    """Not their spelling, which is in the fingerprint. Resolved rounds keep their words."""
    named = [each for each in encounter.cast if each.fighter in names]
    for each in named:
        each.naming = dump(names[each.fighter], brief=True)
    Participant.everyone.bulk_update(named, ["naming"])
    encounter.forget_cast()
    encounter_announce(encounter=encounter)
