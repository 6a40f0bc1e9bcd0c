"""Recovery codes: the way back in that needs neither email nor the host."""

import secrets
import unicodedata
from textwrap import wrap

from django.db import transaction
from django.db.models import QuerySet

from forums.models import RecoveryCode, User
from forums.tokens import token_digest

CODES = 6
# Digits are the same on every keyboard layout, and survive being copied by hand.
DIGITS, DIGITS_A_GROUP = 20, 5


@transaction.atomic
def recovery_codes_make(*, user: User) -> list[str]:
    """The earlier ones stop working."""
    codes = [f"{secrets.randbelow(10**DIGITS):0{DIGITS}}" for _code in range(CODES)]
    user.recovery_codes.all().delete()
    RecoveryCode.objects.bulk_create(
        RecoveryCode(user=user, digest=_digest(user, code)) for code in codes
    )
    return ["-".join(wrap(code, DIGITS_A_GROUP)) for code in codes]


def recovery_codes_like(user: User, typed: str) -> QuerySet[RecoveryCode]:
    return user.recovery_codes.filter(digest=_digest(user, digits_in(typed)))


def digits_in(typed: str) -> str:
    return "".join(str(unicodedata.decimal(each)) for each in typed if each.isdecimal())


def _digest(user: User, digits: str) -> str:
    return token_digest(f"{user.pk} {digits}")
