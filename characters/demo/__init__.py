"""Made-up characters for a demo forum."""

from typing import Any

from django.db import transaction

from characters.demo.cast import Cast, Role
from characters.demo.portraits import portrait
from characters.models import Application, Beast, Character, Entry
from characters.sheets.reading import Sheets
from characters.sheets.services import character_change, character_create, holder_store
from characters.systems.values import SheetData
from forums.models import Forum, User
from forums.names.phrases import likely_gender
from forums.records import Json
from forums.tokens import new_token, token_digest


@transaction.atomic
def populate(forum: Forum, user: User) -> list[Character]:
    """Fill an empty forum. The first four characters returned are public and fit to fight."""
    sheets = Sheets(forum)
    cast: Cast = forum.game_system.demo.cast(sheets.today)
    entries = {item.name: Entry.objects.create(forum=forum, **vars(item)) for item in cast.items}

    def sheet_data(role: Role, build: Json) -> SheetData[Any]:
        return sheets.sheet_data(sheets.load(build), [entries[name] for name in role.items])

    def details(role: Role, **more: object) -> Json:
        named = {"name": role.name, "gender": likely_gender(role.name) or "m"}
        named["short_name"] = cast.short_names.get(role.name, "")
        return {**named, "description": role.description, **more, **role.details}

    characters = []
    for number, role in enumerate(cast.characters):
        player = "" if role.details.get("is_npc") else f"Игрок {number + 1}"
        character = character_create(
            forum=forum,
            details=details(role, player_name=player, portrait=portrait(cast.emblem, number)),
            sheet_data=sheet_data(role, role.build),
            user=user,
        )
        for reason, changed in role.later.items():
            _grow(character, sheet_data(role, character.build | changed), user, reason)
        characters.append(character)
    for role in cast.beasts:
        holder_store(Beast(forum=forum), sheet_data(role, role.build), details(role))
    holder_store(
        Application(forum=forum, token_digest=token_digest(new_token())),
        sheet_data(cast.applicant, cast.applicant.build),
        details(cast.applicant, player_name="Новый игрок"),
    )
    return characters


def _grow(character: Character, grown: SheetData[Any], user: User, reason: str) -> None:
    character_change(character=character, user=user, reason=reason, revise=lambda _stored: grown)
