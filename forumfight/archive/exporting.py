"""Writing a forum's archive."""

import base64
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import IO, Generic, TypeVar

from django.db.models import Model, Q, QuerySet

from characters.models import Change, GrantLine, Persona, SheetHolder
from characters.sheets.portraits import picture_bytes
from combat.models import (
    Attempt,
    Correction,
    Declaration,
    Draft,
    Participant,
    Roll,
    Round,
    Seat,
    ThreadPost,
)
from forumfight.archive.kinds import KEYS, ROWS
from forumfight.archive.lines import write_lines
from forums.database.snapshot import one_moment
from forums.models import Forum, SystemDraft
from forums.records import Json

ROWS_AT_ONCE = 50
FIGHTS_AT_ONCE = 2  # each may hold megabytes of sheets

M = TypeVar("M", bound=Model)
H = TypeVar("H", bound=SheetHolder)


def forum_export(*, forum: Forum, file: IO[bytes]) -> None:
    with one_moment():
        write_lines(file, _forum_rows(Forum.objects.get(pk=forum.pk)))


class _Children(Generic[M]):
    """One query's rows, handed out parent by parent, for parents that come in the same order."""

    def __init__(self, rows: QuerySet[M], parent: str, *, order: Sequence[str] = ()) -> None:
        self._parent = attrgetter(parent)
        self._rows = rows.order_by(*order or (parent, "pk")).iterator(ROWS_AT_ONCE)
        self._next = next(self._rows, None)

    def of(self, parent: Model) -> Iterator[M]:
        while (row := self._next) is not None and self._parent(row) == parent.pk:
            yield row
            self._next = next(self._rows, None)


def _forum_rows(forum: Forum) -> Iterator[Json]:
    yield _row(forum, banner=_picture(forum.banner.name, forum.banner_stamp))
    yield from map(_row, forum.system_versions.order_by("number").iterator(FIGHTS_AT_ONCE))
    yield from (_row(draft) for draft in SystemDraft.objects.filter(forum=forum) if draft.outline)
    yield from map(_row, forum.entry_set.order_by("pk").iterator(ROWS_AT_ONCE))
    for beast, entries in _with_entries(forum.beast_set.all()):
        yield _row(beast, entries=entries)
    history = _Children(Change.objects.filter(character__forum=forum), "character_id")
    for character, entries in _with_entries(forum.character_set.all()):
        yield _row(character, entries=entries, portrait=_portrait(character))
        yield from map(_row, history.of(character))
    for application, entries in _with_entries(forum.application_set.select_related("character")):
        yield _row(
            application,
            entries=entries,
            portrait=_portrait(application),
            character=application.character and application.character.public_id,
        )
    yield from _grant_rows(forum)
    yield from _check_rows(forum)
    yield from _tournament_rows(forum)
    yield from _fight_rows(forum)


def _with_entries(holders: QuerySet[H]) -> Iterator[tuple[H, list[str]]]:
    chosen = holders.order_by("pk", "entries__pk").values_list("pk", "entries__public_id")
    by_holder = groupby(chosen.iterator(), itemgetter(0))
    in_order = holders.order_by("pk").iterator(ROWS_AT_ONCE)
    for holder, (_key, pairs) in zip(in_order, by_holder, strict=True):
        yield holder, [public_id for _key, public_id in pairs if public_id]


def _grant_rows(forum: Forum) -> Iterator[Json]:
    lines = _Children(GrantLine.objects.filter(grant__forum=forum), "grant_id")
    addresses = dict(forum.character_set.values_list("pk", "public_id"))
    for grant in forum.grants.order_by("pk").iterator(ROWS_AT_ONCE):
        yield _row(grant)
        yield from (_row(line, character=addresses[line.character_id]) for line in lines.of(grant))


def _check_rows(forum: Forum) -> Iterator[Json]:
    yield from map(_row, forum.checks.order_by("pk").iterator(FIGHTS_AT_ONCE))
    made = Attempt.objects.filter(entry__forum=forum).select_related("character")
    attempts = _Children(made, "entry_id")
    for entry in forum.check_entries.order_by("pk").iterator(ROWS_AT_ONCE):
        yield _row(entry)
        for attempt in attempts.of(entry):
            yield _row(attempt, character=attempt.character and attempt.character.public_id)


def _tournament_rows(forum: Forum) -> Iterator[Json]:
    taken = Seat.objects.filter(tournament__forum=forum).select_related("character")
    seats = _Children(taken, "tournament_id")
    for tournament in forum.tournaments.order_by("pk").iterator(ROWS_AT_ONCE):
        yield _row(tournament)
        yield from (_row(seat, character=seat.character.public_id) for seat in seats.of(tournament))


def _fight_rows(forum: Forum) -> Iterator[Json]:
    tournaments = dict(forum.tournaments.values_list("pk", "public_id"))
    fights = forum.encounters.order_by("pk")
    own = Q(encounter__in=fights.values("pk"))
    by_number = ("encounter_id", "number")
    cast = _Children(Participant.everyone.filter(own).select_related("character"), "encounter_id")
    corrections = _Children(Correction.objects.filter(own), "encounter_id")
    rolls = _Children(Roll.objects.filter(own), "encounter_id", order=by_number)
    rounds = _Children(Round.objects.filter(own), "encounter_id")
    posts = _Children(ThreadPost.objects.filter(own), "encounter_id", order=by_number)
    drafts = _Children(Draft.objects.filter(own), "encounter_id", order=by_number)
    declared = Declaration.objects.filter(draft__encounter__forum=forum)
    in_order = ("draft__encounter_id", "draft__number", "pk")
    declarations = _Children(declared, "draft_id", order=in_order)
    for encounter in fights.iterator(FIGHTS_AT_ONCE):
        encounter.cast = list(cast.of(encounter))
        yield _row(encounter, tournament=tournaments.get(encounter.tournament_id or 0))
        for participant in encounter.cast:
            character = participant.character
            yield _row(participant, character=character and character.public_id)
        places: dict[int | None, int] = {}
        for correction in corrections.of(encounter):
            places[correction.pk] = len(places) + 1
            yield _row(correction)
        yield from map(_row, rolls.of(encounter))
        for version in rounds.of(encounter):
            yield _row(version, superseded_by=places.get(version.superseded_by_id))
        yield from map(_row, posts.of(encounter))
        for draft in drafts.of(encounter):
            yield _row(draft)
            yield from map(_row, declarations.of(draft))


def _row(stored: Model, **given: object) -> Json:
    kind = KEYS[type(stored)]
    names = ROWS[kind].__dataclass_fields__.keys() - given.keys()  # type: ignore[attr-defined]
    return {kind: {name: getattr(stored, name) for name in names} | given}


def _portrait(persona: Persona) -> Json | None:
    return _picture(persona.portrait.name, persona.portrait_stamp)


def _picture(name: str | None, stamp: str) -> Json | None:
    picture = picture_bytes(name)
    return {"stamp": stamp, "webp": base64.b64encode(picture).decode()} if picture else None
