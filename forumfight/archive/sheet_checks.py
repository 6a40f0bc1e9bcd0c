"""Whether a forum's settings, catalogue and sheets are ones that its own forms could have made."""

import base64
import io
from collections.abc import Collection
from zoneinfo import available_timezones

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from characters.models import Entry
from characters.rules.moves import Move
from characters.sheets.reading import Sheets
from characters.systems.values import Receipt
from forumfight.archive.rows import (
    EntryRow,
    ForumRow,
    HolderRow,
    Picture,
    SystemDraftRow,
    SystemVersionRow,
)
from forums.dice.rollers import ROLLERS
from forums.errors import Refusal, refusals_at
from forums.limits import BANNER_WIDTH, MAX_NAME, PORTRAIT_SIDE
from forums.models import Forum
from forums.records import Json, dump, load
from forums.systems import CUSTOM, defined, system_keys


def checked_forum(row: ForumRow) -> Sheets:
    forum = Forum(**vars(row) | {"banner": ""})
    if row.banner:
        check_picture("banner", row.banner, side=BANNER_WIDTH)
    require_one_of("system", row.system, [*system_keys(), CUSTOM])
    if forum.has_defined_system:
        with refusals_at("definition"):
            defined(row.definition)
    elif row.definition is not None:
        raise impossible("definition", row.definition)
    if forum.has_defined_system != bool(row.system_version):
        raise impossible("system_version", row.system_version)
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


def check_version(row: SystemVersionRow, forum: Forum, *, number: int) -> None:
    if row.number != number or number > forum.system_version:
        raise versions_out_of_order()
    with refusals_at("definition"):
        system = defined(row.definition)
        if number == forum.system_version and system.digest != forum.game_system.digest:
            raise Refusal(_("The latest version of the rules is not the one that the forum plays."))


def check_system_draft(row: SystemDraftRow, forum: Forum) -> None:
    if not 1 <= row.based_on <= forum.system_version:
        raise impossible("based_on", row.based_on)
    with refusals_at("outline"):
        import_string(settings.DEFINED_DRAFTS)(row.outline, forum.language)


def versions_out_of_order() -> Refusal:
    return Refusal(_("The numbers of the rules' versions have a gap or a repeat."))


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
        and not sheets.forum.has_defined_system  # whose earlier versions had other pools
        and receipt.pools.keys() != sheets.system.pool_changes(before, after, ()).keys()
    ):
        raise impossible("pools", list(receipt.pools))


def check_picture(place: str, stored: Picture, *, side: int = PORTRAIT_SIDE) -> None:
    from PIL import Image  # Here, because it takes megabytes that most requests never need.

    try:
        picture = io.BytesIO(base64.b64decode(stored.webp, validate=True))
        with Image.open(picture, formats=["WEBP"]) as image:
            if max(image.size) <= side:
                image.load()
                return
    except (OSError, ValueError, EOFError, Image.DecompressionBombError):
        pass
    cause = _("expected a WebP picture of at most %(side)s pixels a side") % {"side": side}
    raise Refusal(f"{place}: {cause}")


def require_one_of(place: str, found: str, expected: Collection[str]) -> None:
    if found not in expected:
        details = {"found": f"“{found}”", "expected": ", ".join(expected)}
        raise Refusal(f"{place}: " + _("%(found)s is not one of %(expected)s") % details)


def impossible(place: str, found: object) -> Refusal:
    cause = _("%(found)s cannot be read here") % {"found": repr(found)[:MAX_NAME]}
    return Refusal(f"{place[:MAX_NAME]}: {cause}")
