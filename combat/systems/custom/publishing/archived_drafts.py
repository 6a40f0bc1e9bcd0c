"""A draft from an archive may hold mistakes, which the editor points out. It must be readable."""

import json
import re

from django.utils.translation import gettext as _

from combat.systems.custom.editor.changing import MAX_OUTLINE
from combat.systems.custom.editor.exporting import Export
from combat.systems.custom.editor.outline import LISTS, OWN_KEYS, ROOT
from combat.systems.custom.rules.definition import STEP_KINDS
from combat.systems.custom.rules.limits import MAX_NESTED_TABLES, MAX_OPTIONS
from forums.errors import Refusal
from forums.records import Json

DEEPEST = 2 * MAX_NESTED_TABLES + 3  # A table adds a row and its step.
MAPPINGS = {"gives", "cost", "limit"}


def check_outline(outline: Json, language: str) -> None:
    is_readable = (
        outline.get("uid") == ROOT
        and _is_thing(outline, ROOT, DEEPEST)
        and len(json.dumps(outline, ensure_ascii=False)) <= MAX_OUTLINE
    )
    if not is_readable:
        raise Refusal(_("This is not a draft that the editor could have made."))
    Export(outline, language)


def _is_thing(data: object, kind: str, room: int) -> bool:
    if not isinstance(data, dict) or not room:
        return False
    return (
        isinstance(uid := data.get("uid"), str)
        and bool(re.fullmatch(r"[\w-]{1,40}", uid))
        and (kind != "step" or any(key in data for key in STEP_KINDS))
        and (kind != "input" or "shape" in data)
        and all(_is_field(key, value, kind, room) for key, value in data.items())
    )


def _is_field(key: str, value: object, kind: str, room: int) -> bool:
    if key in LISTS and (kind, key) != ("step", "out"):
        return (
            isinstance(value, list)
            and len(value) <= MAX_OPTIONS
            and all(_is_thing(each, LISTS[key], room - 1) for each in value)
        )
    if key in MAPPINGS:
        is_flat = isinstance(value, dict) and all(map(_is_plain, value.values()))
        return is_flat or (key == "limit" and value is None)
    if isinstance(value, list):
        return key in OWN_KEYS and all(map(_is_plain, value))
    return _is_plain(value)


def _is_plain(value: object) -> bool:
    return value is None or isinstance(value, str | int)
