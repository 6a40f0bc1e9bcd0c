"""Unguessable codes for addresses and private links."""

import hashlib
import secrets

PUBLIC_ID_LENGTH = 12
# No vowels and no look-alikes: an id spells no word and survives being copied by eye.
_ALPHABET = "23456789bcdfghjkmnpqrstvwxzBCDFGHJKLMNPQRSTVWXZ"


def new_public_id() -> str:
    return _code(PUBLIC_ID_LENGTH)


def new_token() -> str:
    """The secret of a private link. It has no punctuation for a forum's link parser to trim."""
    return _code(28)


def token_digest(token: str) -> str:
    """What is stored in a token's place, so that a leaked database opens no link."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def token_in(path: str) -> str:
    """A private link ends in its token."""
    return path.rstrip("/").rpartition("/")[2]


def link_opens(path: str, digest: str) -> bool:
    """False for a link that has been replaced since it was made."""
    return token_digest(token_in(path)) == digest


def link_stamp(digest: str) -> str:
    """Enough for a form to tell a link from the one that has replaced it."""
    return digest[:8]


def _code(length: int) -> str:
    # One draw for the whole code, since each is a call to the operating system.
    base = len(_ALPHABET)
    number, letters = secrets.randbelow(base**length), []
    for _place in range(length):
        number, digit = divmod(number, base)
        letters.append(_ALPHABET[digit])
    return "".join(letters)
