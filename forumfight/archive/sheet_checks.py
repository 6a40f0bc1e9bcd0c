"""Whether a forum's settings, catalogue and sheets are ones that its own forms could have made."""

import base64
import io
from collections.abc import Collection
from zoneinfo import available_timezones

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Entry
from characters.rules.moves import Move
from characters.sheets.reading import Sheets
from characters.systems.values import Receipt
from forumfight.archive.rows import EntryRow, ForumRow, HolderRow, Portrait
from forums.dice.rollers import ROLLERS
from forums.errors import Refusal, refusals_at
from forums.limits import MAX_NAME, PORTRAIT_SIDE
from forums.models import Forum
from forums.records import Json, dump, load
from forums.systems import system_keys


def checked_forum(row: ForumRow) -> Sheets:
    forum = Forum(**vars(row))
    require_one_of("system", row.system, system_keys())
    require_one_of("language", row.language, dict(settings.LANGUAGES))
    if row.time_zone not in available_timezones():
        raise impossible("time_zone", row.time_zone)
    with refusals_at("post_style"):
        if forum.style.roller:
            require_one_of("roller", forum.style.roller, ROLLERS)
    with refusals_at("house_rules"):
        chosen = dump(forum.rules)
        for rule in forum.rulebook.house_rules:
            if chosen[rule.name] not in (
                dict(rule.choices) or range(rule.minimum, rule.maximum + 1)
            ):
                raise impossible(rule.name, chosen[rule.name])
    return Sheets(forum)


def checked_entry(row: EntryRow, sheets: Sheets, *, key: int) -> Entry:
    """An unsaved entry, with just what the sheets that have it need."""
    require_one_of("kind", row.kind, sheets.kinds)
    kind = sheets.kinds[row.kind]
    entry = Entry(pk=key, name=row.name, kind=row.kind, numbers=row.numbers, common=row.common)
    with refusals_at("numbers"):
        move = kind.move(entry)
        for effect in move.effects if move else ():
            sheets.system.vocabulary.check_effect(effect)
        for name, value in row.numbers.items():
            if move and name in Move.__annotations__.keys() - {"name"}:
                continue
            field = None if name in {"name", "description"} else kind.form.base_fields.get(name)
            try:
                cleaned = field.clean(value) if field and isinstance(value, int | str) else None
            except ValidationError:
                cleaned = None
            if cleaned is None or (type(cleaned), cleaned) != (type(value), value):
                raise impossible(name, value)
    return entry


def check_sheet(row: HolderRow, entries: list[Entry], sheets: Sheets) -> None:
    """A sheet that a later house rule has made illegal is kept, as long as it can be shown."""
    with refusals_at("build"):
        sheets.summary(sheets.sheet_data(sheets.load(row.build), entries))


def check_receipt(stored: Json, sheets: Sheets) -> None:
    receipt = load(Receipt, stored)
    before, after = (
        sheets.sheet_data(sheets.load(build), ()) for build in (receipt.before, receipt.after)
    )
    if (
        receipt.pools
        and receipt.pools.keys() != sheets.system.pool_changes(before, after, ()).keys()
    ):
        raise impossible("pools", list(receipt.pools))


def check_portrait(portrait: Portrait) -> None:
    from PIL import Image  # Here, because it takes megabytes that most requests never need.

    try:
        picture = io.BytesIO(base64.b64decode(portrait.webp, validate=True))
        with Image.open(picture, formats=["WEBP"]) as image:
            if max(image.size) <= PORTRAIT_SIDE:
                image.load()
                return
    except (OSError, ValueError, EOFError, Image.DecompressionBombError):
        pass
    cause = _("expected a WebP picture of at most %(side)s pixels a side") % {"side": PORTRAIT_SIDE}
    raise Refusal(f"portrait: {cause}")


def require_one_of(place: str, found: str, expected: Collection[str]) -> None:
    if found not in expected:
        details = {"found": f"“{found}”", "expected": ", ".join(expected)}
        raise Refusal(f"{place}: " + _("%(found)s is not one of %(expected)s") % details)


def impossible(place: str, found: object) -> Refusal:
    cause = _("%(found)s cannot be read here") % {"found": repr(found)[:MAX_NAME]}
    return Refusal(f"{place[:MAX_NAME]}: {cause}")
