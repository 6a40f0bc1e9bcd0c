"""Starting a fight, and changing who is in it."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from django.db import transaction
from django.utils.translation import gettext as _

from characters.models import Character
from combat.models import Draft, Encounter, Participant
from combat.narration.phrases import default_title
from combat.rules.dice import NoDice
from combat.rules.fingerprint import chained
from combat.rules.orders import FORMAT
from combat.rules.referee import dump_state
from combat.services.drafts import draft_save, fighters_named_in
from combat.services.locking import encounter_advance, encounter_announce
from combat.systems.base import fight_system
from forums.errors import Refusal
from forums.limits import MAX_NAME
from forums.models import Forum
from forums.records import Json, dump
from forums.text import search_key


@dataclass(frozen=True)
class Entrant:
    sheet: Json
    side: str
    character: Character | None = None


def setup_of(forum: Forum, entrants: Sequence[Entrant], terms: Mapping[str, bool]) -> Json:
    """Today's sheets and house rules, frozen as a fight file's first part."""
    sheets = _labelled(entrants, ids=(), names=())
    return {
        "format": FORMAT,
        "system": forum.system,
        "rules": dump(forum.rules, brief=True),
        "fighters": sheets,
        **terms,
    }


@transaction.atomic
def encounter_create(
    *,
    forum: Forum,
    entrants: Sequence[Entrant],
    title: str = "",
    thread_url: str = "",
    terms: Mapping[str, bool] | None = None,
    creation_key: str = "",
) -> Encounter:
    """A `creation_key` that has been used gives the fight it made, so a double tap makes one."""
    Forum.objects.select_for_update().get(pk=forum.pk)
    if made := forum.encounters.filter(creation_key=creation_key).exclude(creation_key="").first():
        return made
    setup = setup_of(forum, entrants, terms or {})
    if fight_system(forum.system).referee.from_json(setup).start().is_over:
        raise Refusal(_("A fight needs fighters on at least two sides."))
    encounter = encounter_open(
        forum=forum, setup=setup, title=title, thread_url=thread_url, creation_key=creation_key
    )
    _enrol(encounter, setup["fighters"], entrants)
    return encounter


def encounter_open(*, forum: Forum, setup: Json, title: str, **details: str) -> Encounter:
    encounter = Encounter(forum=forum, setup=setup, **details)
    encounter.title = title or default_title(encounter.start)
    encounter.state = dump_state(encounter.start)
    encounter.fingerprint = chained("", setup)
    encounter.finished = encounter.start.is_over
    encounter.save()
    return encounter


def encounter_describe(*, encounter: Encounter, details: Mapping[str, object]) -> None:
    for name, value in details.items():
        setattr(encounter, name, value)
    encounter.save(update_fields=list(details))
    encounter_announce(encounter=encounter)


def encounter_delete(*, encounter: Encounter) -> None:
    if encounter.roll_count or encounter.rounds.exists():
        raise Refusal(
            _("A fight with a round or a roll on record cannot be deleted. End it instead.")
        )
    encounter.delete()


def fighters_join(*, encounter: Encounter, draft: Draft, entrants: Sequence[Entrant]) -> None:
    fighting = set(encounter.participants.values_list("character", flat=True))
    for entrant in entrants:
        if entrant.character and entrant.character.pk in fighting:
            raise Refusal(
                _("%(name)s is already in this fight.") % {"name": entrant.character.name}
            )
    names = [fighter.name for fighter in encounter.current.fighters]
    names += [sheet.get("name", "") for sheet in draft.joins]
    # An id is never used twice, because rolls and entries may carry that of someone withdrawn.
    ids = {*encounter.participants.values_list("fighter", flat=True)}
    ids |= fighters_named_in(encounter.drafts.all())
    ids |= {*encounter.rolls.order_by().values_list("fighter", flat=True).distinct()}
    sheets = _labelled(entrants, ids=ids, names=names)
    draft.joins += sheets
    _check_preamble(encounter, draft)
    draft_save(draft=draft)
    _enrol(encounter, sheets, entrants)
    encounter_advance(encounter=encounter)


def ruling_add(*, encounter: Encounter, draft: Draft, ruling: Json) -> None:
    draft.rulings.append(ruling)
    _check_preamble(encounter, draft)
    draft_save(draft=draft)
    encounter_advance(encounter=encounter)


def _check_preamble(encounter: Encounter, draft: Draft) -> None:
    if encounter.finished and draft.number > encounter.round_count:
        raise Refusal(_("The fight is already over."))
    orders = encounter.referee.load_orders({"joins": draft.joins, "rulings": draft.rulings})
    encounter.referee.opening(encounter.before(draft.number)[0], orders, NoDice())


def _enrol(encounter: Encounter, sheets: Sequence[Json], entrants: Sequence[Entrant]) -> None:
    Participant.objects.bulk_create(
        Participant(encounter=encounter, fighter=sheet["id"], character=entrant.character)
        for sheet, entrant in zip(sheets, entrants, strict=True)
    )


def _labelled(
    entrants: Sequence[Entrant], *, ids: Iterable[str], names: Iterable[str]
) -> list[Json]:
    """Give each a free id, and number the names that would be alike: Wolf 1, Wolf 2."""
    used_ids, taken = set(ids), {search_key(name) for name in names}
    free_ids = (candidate for number in count(1) if (candidate := f"f{number}") not in used_ids)
    wanted = [search_key(entrant.sheet["name"]) for entrant in entrants]
    sheets = []
    for entrant, key in zip(entrants, wanted, strict=True):
        name = entrant.sheet["name"]
        if key in taken or wanted.count(key) > 1 or f"{key} 1" in taken:
            numbered = (f"{name[: MAX_NAME - 3]} {number}" for number in count(1 + (key in taken)))
            name = next(label for label in numbered if search_key(label) not in taken)
        taken.add(search_key(name))
        sheets.append(entrant.sheet | {"id": next(free_ids), "name": name, "side": entrant.side})
        if entrant.sheet.get("hidden"):
            sheets[-1]["salt"] = secrets.token_hex(16)
    return sheets
