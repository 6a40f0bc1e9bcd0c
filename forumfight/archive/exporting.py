"""Writing a forum's archive."""

import base64
from collections.abc import Iterator
from typing import IO

from django.db.models import Model

from characters.models import Persona, SheetHolder
from characters.portraits import picture_bytes
from combat.models import Encounter
from forumfight.archive.lines import write_lines
from forumfight.archive.rows import ROWS
from forums.models import Forum
from forums.records import Json
from forums.snapshot import one_moment

ROWS_AT_ONCE = 50


def forum_export(*, forum: Forum, file: IO[bytes]) -> None:
    with one_moment():
        write_lines(file, _forum_rows(Forum.objects.get(pk=forum.pk)))


def _forum_rows(forum: Forum) -> Iterator[Json]:
    yield _row(forum)
    yield from map(_row, forum.entry_set.order_by("pk").iterator(ROWS_AT_ONCE))
    for beast in forum.beast_set.order_by("pk").iterator(ROWS_AT_ONCE):
        yield _row(beast, entries=_entries(beast))
    for character in forum.character_set.order_by("pk").iterator(ROWS_AT_ONCE):
        yield _row(character, entries=_entries(character), portrait=_portrait(character))
        yield from map(_row, character.history.order_by("pk"))
    applications = forum.application_set.select_related("character").order_by("pk")
    for application in applications.iterator(ROWS_AT_ONCE):
        yield _row(
            application,
            entries=_entries(application),
            portrait=_portrait(application),
            character=application.character and application.character.public_id,
        )
    for encounter in forum.encounters.order_by("pk").iterator(ROWS_AT_ONCE):
        yield from _fight_rows(encounter)


def _fight_rows(encounter: Encounter) -> Iterator[Json]:
    yield _row(encounter)
    for participant in encounter.cast:
        character = participant.character
        yield _row(participant, character=character and character.public_id)
    places: dict[int | None, int] = {}
    for correction in encounter.corrections.order_by("pk"):
        places[correction.pk] = len(places) + 1
        yield _row(correction)
    yield from map(_row, encounter.rolls.order_by("number").iterator())
    for version in encounter.rounds.order_by("pk").iterator(ROWS_AT_ONCE):
        yield _row(version, superseded_by=places.get(version.superseded_by_id))
    for draft in encounter.drafts.order_by("number").iterator(ROWS_AT_ONCE):
        yield _row(draft)
        yield from map(_row, draft.declarations.order_by("pk"))


def _row(stored: Model, **given: object) -> Json:
    kind = type(stored).__name__.lower()
    names = ROWS[kind].__dataclass_fields__.keys() - given.keys()  # type: ignore[attr-defined]
    return {kind: {name: getattr(stored, name) for name in names} | given}


def _entries(holder: SheetHolder) -> list[str]:
    return list(holder.entries.order_by("pk").values_list("public_id", flat=True))


def _portrait(persona: Persona) -> Json | None:
    picture = picture_bytes(persona.portrait.name)
    if not picture:
        return None
    return {"stamp": persona.portrait_stamp, "webp": base64.b64encode(picture).decode()}
