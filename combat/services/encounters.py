"""Starting a fight, and changing who is in it."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from django.db import transaction
from django.utils.translation import gettext as _

from characters.models import Character
from combat.drafting.fields import prefix_of
from combat.drafting.npcs import AIM
from combat.models import Draft, Encounter
from combat.models.listing import title_key
from combat.narration.phrases import default_title
from combat.rules.fingerprint import chained
from combat.rules.orders import FORMAT, RULES_VERSION
from combat.services.locking import encounter_announce
from combat.services.participants import fighters_reveal, participants_enrol
from combat.systems.base import referee_of
from forums.errors import Refusal
from forums.limits import MAX_NAME
from forums.models import Forum
from forums.names import Name
from forums.records import Json, dump
from forums.services import staging
from forums.text import search_key
from forums.tokens import new_public_id


@dataclass(frozen=True)
class Entrant:
    sheet: Json
    side: str
    character: Character | None = None
    aim: str = ""  # the rule by which it picks its targets, until the GM changes it
    naming: Name | None = None  # of one who is no saved character


def setup_of(forum: Forum, entrants: Sequence[Entrant], terms: Mapping[str, bool]) -> Json:
    """Today's sheets and house rules, frozen as a fight file's first part."""
    sheets = labelled(entrants, ids=(), names=())
    own = {"definition": forum.definition, "system_version": forum.system_version}
    return {
        "format": FORMAT,
        "system": forum.system,
        **(own if forum.has_defined_system else {}),
        "rules_version": RULES_VERSION,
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
) -> Encounter:
    Forum.objects.select_for_update().get(pk=forum.pk)
    setup = setup_of(forum, entrants, terms or {})
    if referee_of(setup).start().is_over:
        raise Refusal(_("A fight needs fighters on at least two sides."))
    encounter = encounter_open(forum=forum, setup=setup, title=title, thread_url=thread_url)
    characters = {
        sheet["id"]: entrant.character
        for sheet, entrant in zip(setup["fighters"], entrants, strict=True)
    }
    names = namings_of(setup["fighters"], entrants)
    participants_enrol(
        encounter=encounter, sheets=setup["fighters"], characters=characters, names=names
    )
    if aims := aims_of(setup["fighters"], entrants):
        Draft.objects.create(encounter=encounter, number=1, values=aims)
    return encounter


def namings_of(sheets: Sequence[Json], entrants: Sequence[Entrant]) -> dict[str, Name]:
    names = (each.character.naming if each.character else each.naming for each in entrants)
    return {sheet["id"]: name for sheet, name in zip(sheets, names, strict=True) if name}


def aims_of(sheets: Sequence[Json], entrants: Sequence[Entrant]) -> dict[str, str]:
    """As fields of the round in which these fighters enter."""
    entering = zip(sheets, entrants, strict=True)
    return {f"{prefix_of(sheet['id'])}-{AIM}": each.aim for sheet, each in entering if each.aim}


def encounter_open(*, forum: Forum, setup: Json, title: str, **details: str) -> Encounter:
    encounter = Encounter(forum=forum, setup=setup, **details)
    encounter.title = title or default_title(encounter.start)
    encounter.title_key = title_key(encounter.title)
    encounter.state = encounter.states.dump(encounter.start)
    encounter.fingerprint = chained("", setup)
    encounter.finished = encounter.start.is_over
    encounter.save()
    return encounter


def encounter_describe(*, encounter: Encounter, details: Mapping[str, object]) -> None:
    stored = dict(details)
    if isinstance(revealed := stored.pop("revealed", None), list):
        fighters_reveal(encounter=encounter, fighters=revealed)
    for name, value in stored.items():
        setattr(encounter, name, value)
    encounter.title_key = title_key(encounter.title)
    encounter.save(update_fields=[*stored, "title_key"])
    encounter_announce(encounter=encounter)


def encounter_delete(*, encounter: Encounter) -> None:
    if not encounter.is_deletable:
        raise Refusal(
            _("A fight with a round or a roll on record cannot be deleted. End it instead.")
        )
    if encounter.round_count + encounter.roll_count <= staging.FEW_ROWS:
        encounter.delete()
        return
    staging.forum_stage(forum=(aside := Forum(system=encounter.forum.system)))
    Encounter.objects.filter(pk=encounter.pk).update(forum=aside, public_id=new_public_id())
    staging.staged_forum_erase_soon(forum=aside)


def labelled(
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
