"""Reading and changing what lasts between fights (health, wounds, chakra), in any system."""

from bisect import bisect_left
from collections.abc import Mapping
from functools import partial
from typing import Any

from django.db import transaction

from characters.models import Character
from characters.rules.pools import LastingPool
from characters.sheets.history import differences_until_today
from characters.sheets.reading import Sheets
from characters.sheets.rewrites import rewrite_of, rewrites_store
from characters.sheets.services import refresh_under_lock
from characters.systems.values import SheetData


def lasting_pools(
    sheets: Sheets, sheet_data: SheetData[Any] | None = None
) -> dict[str, LastingPool]:
    """By key. With no sheet, those that the forum's characters have. The dead have none."""
    return {pool.key: pool for pool in sheets.system.lasting_pools(sheet_data or sheets.blank())}


def pools_changed(
    sheets: Sheets, sheet_data: SheetData[Any], amounts: Mapping[str, int]
) -> tuple[SheetData[Any], dict[str, int]]:
    """The sheet with these amounts added, and how much of each went in. It stores nothing.

    Only a fight or the GM's own word puts a character out, so a loss stops just short of that.
    """
    done = {}
    for key, amount in amounts.items():
        pool = lasting_pools(sheets, sheet_data).get(key)
        if pool and (borne := _borne(sheets, sheet_data, pool, amount)):
            build = sheets.system.with_pool(sheet_data, key, pool.now + borne)
            sheet_data, done[key] = sheet_data.with_build(build), borne
    return sheet_data, done


@transaction.atomic
def pools_change(
    *, character: Character, amounts: Mapping[str, int], author: str, reason: str
) -> dict[str, int]:
    """Store `pools_changed`, with a line of history. Adding the opposite takes it back."""
    refresh_under_lock(character)
    sheets = Sheets(character.forum)
    before = sheets.read(character)
    after, done = pools_changed(sheets, before, amounts)
    if done:
        words = partial(differences_until_today, sheets, before, after)
        rewrite = rewrite_of(sheets, character, after, words=words, author=author, reason=reason)
        rewrites_store([rewrite])
        character.build, character.version = rewrite.build, character.version + 1
    return done


def _borne(sheets: Sheets, sheet_data: SheetData[Any], pool: LastingPool, amount: int) -> int:
    system = sheets.system
    amount = min(max(pool.now + amount, pool.least), pool.most) - pool.now
    if not system.standing(sheet_data).can_fight:
        return pool.healing(abs(amount)) if amount * pool.healing() > 0 else 0
    sign = 1 if amount > 0 else -1

    def puts_out(size: int) -> bool:
        build = system.with_pool(sheet_data, pool.key, pool.now + sign * size)
        return not system.standing(sheet_data.with_build(build)).can_fight

    if not puts_out(abs(amount)):
        return amount
    return sign * bisect_left(range(1, abs(amount)), True, key=puts_out)
