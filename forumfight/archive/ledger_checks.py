"""Whether a forum's extra fields, their values and its rewards are ones that it could hold."""

from collections.abc import Mapping

from characters.ledger.fields import MAX_FIELDS, ExtraField, stored_fields
from characters.ledger.rewards import rewards_of
from forumfight.archive.sheet_checks import impossible
from forums.errors import refusals_at
from forums.models import Forum
from forums.records import Json


def checked_extra_fields(forum: Forum) -> dict[str, ExtraField]:
    with refusals_at("extra_fields"):
        fields = stored_fields(forum)
    with refusals_at("rewards"):
        rewards_of(forum)
    by_key = {field.key: field for field in fields}
    if not len(by_key) == len(fields) <= MAX_FIELDS:
        raise impossible("extra_fields", [field.key for field in fields])
    return by_key


def check_extras(extras: Json, fields: Mapping[str, ExtraField]) -> None:
    for key, value in extras.items():
        if key not in fields or not fields[key].can_hold(value):
            raise impossible(f"extras.{key}", value)
