"""Every write to a forum's extra fields."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from characters.ledger.fields import (
    MAX_FIELDS,
    ExtraField,
    Kind,
    Value,
    new_key,
    stored_fields,
    with_values,
)
from characters.ledger.history import extra_changed
from characters.models import Character, Persona
from characters.sheets.locking import forum_lock
from characters.sheets.reading import Sheets
from characters.sheets.rewrites import Rewrite, rewrites_store
from characters.tables.columns import sheet_columns
from forums.errors import Refusal
from forums.models import Forum
from forums.records import dump
from forums.text import search_key


@transaction.atomic
def field_add(*, forum: Forum, name: str, kind: Kind, **details: Any) -> ExtraField:
    field = ExtraField(key=new_key(), name=name, kind=kind, **details)
    fields_add(forum=forum, fields=[field])
    return field


@transaction.atomic
def fields_add(*, forum: Forum, fields: Sequence[ExtraField]) -> None:
    forum_lock(forum)
    _store(forum, with_fields(forum, fields))


def with_fields(forum: Forum, new: Sequence[ExtraField]) -> list[ExtraField]:
    """The forum's fields and these, unless there is no room or a name is taken."""
    fields = stored_fields(forum)
    if len(fields) + len(new) > MAX_FIELDS:
        raise Refusal(
            _("A forum has at most %(limit)s fields, with the removed ones.")
            % {"limit": MAX_FIELDS}
        )
    reserved = names_on_the_sheet(forum) if new else set()
    for field in new:
        _check_name(field, fields, reserved)
        fields.append(field)
    return fields


def names_on_the_sheet(forum: Forum) -> set[str]:
    """What every sheet of the forum's system has already, as search keys."""
    sheets = Sheets(forum)
    names = {word for column in sheet_columns(sheets, ()) for word in column.label_words}
    return names | {search_key(figure.label) for figure in sheets.system.figures(sheets.blank())}


def _check_name(field: ExtraField, others: Sequence[ExtraField], reserved: set[str]) -> None:
    name = search_key(field.name)
    namesake = next((each for each in others if search_key(each.name) == name), None)
    if namesake and namesake.removed:
        cause = _("“%(name)s” is among the removed fields. Bring it back, or delete it for good.")
    elif namesake or name in reserved:
        cause = _("The sheets already have “%(name)s”. Use that, or choose another name.")
    else:
        return
    raise Refusal(cause % {"name": field.name})


@transaction.atomic
def field_change(
    *, forum: Forum, field: ExtraField, author: str, heirs: Mapping[Value, Value] | None = None
) -> None:
    """A sheet with an option that is gone gets the one that `heirs` names for it, or none."""
    forum_lock(forum)
    fields = stored_fields(forum)
    old = field_in(fields, field.key)
    if search_key(field.name) != search_key(old.name):
        _check_name(field, fields, names_on_the_sheet(forum))
    if gone := {each.key for each in old.options} - {each.key for each in field.options}:
        # The history names both the old option and the new one.
        both = replace(field, options=field.options + old.options)
        moves = {key: (heirs or {}).get(key, "") for key in gone}
        rewrites_store(_options_moved(forum, both, moves, author))
    _store(forum, [field if each is old else each for each in fields])


def _options_moved(
    forum: Forum, field: ExtraField, moves: Mapping[str, Value], author: str
) -> Iterator[Rewrite]:
    for persona in _holders(forum, field):
        if (old := persona.extras[field.key]) in moves:
            history = []
            if isinstance(persona, Character):
                history = extra_changed(persona, field, old, moves[old], author=author, reason="")
            extras = with_values(persona.extras, {field.key: moves[old]})
            yield Rewrite(persona, persona.build, history, {"extras": extras})


@transaction.atomic
def field_raise(*, forum: Forum, key: str) -> None:
    """Put it before the one that is shown above it."""
    forum_lock(forum)
    fields = sorted(stored_fields(forum), key=lambda field: field.removed)
    place = fields.index(field_in(fields, key))
    fields.insert(max(0, place - 1), fields.pop(place))
    _store(forum, fields)


@transaction.atomic
def field_delete(*, forum: Forum, key: str) -> None:
    """With its values. Its lines in the histories stay, for GMs alone."""
    forum_lock(forum)
    fields = stored_fields(forum)
    field = field_in(fields, key)
    if not field.removed:
        raise Refusal(_("This field is on the sheets again, so it was not deleted."))
    rewrites_store(
        Rewrite(each, each.build, columns={"extras": with_values(each.extras, {key: ""})})
        for each in _holders(forum, field)
    )
    _store(forum, [each for each in fields if each is not field])


def values_held(forum: Forum, field: ExtraField) -> Counter[Value]:
    """How many characters and applications have each value."""
    return Counter(persona.extras[field.key] for persona in _holders(forum, field))


def _holders(forum: Forum, field: ExtraField) -> Iterator[Persona]:
    for personas in (forum.character_set, forum.application_set):
        yield from personas.filter(extras__has_key=field.key).only("forum", "build", "extras")


def field_in(fields: Sequence[ExtraField], key: str) -> ExtraField:
    for field in fields:
        if field.key == key:
            return field
    raise Refusal(_("This field has been deleted."))


def _store(forum: Forum, fields: Sequence[ExtraField]) -> None:
    forum.extra_fields = [dump(field, brief=True) for field in fields]
    forum.save(update_fields=["extra_fields"])
