"""A chain of hashes over the fight file, so that a kept post shows up a later rewrite."""

import hashlib
import json
import re

from forums.records import Json

SHOWN_DIGITS = 16
_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"))


def chained(previous: str, entry: Json) -> str:
    """The fingerprint after `entry`: the setup (with no previous one), or the next round."""
    digest = hashlib.sha256(previous.encode())
    digest.update(_CANONICAL.encode(entry).encode())
    return digest.hexdigest()


def shown(fingerprint: str) -> str:
    return "-".join(fingerprint[start : start + 4] for start in range(0, SHOWN_DIGITS, 4))


def quoted_in(text: str) -> str | None:
    """The first digits of a fingerprint, from a line copied out of a post."""
    found = re.search(r"[0-9a-f]{4}(?:[-–\s]?[0-9a-f]{4}){3}", text.lower())
    return re.sub(r"[^0-9a-f]", "", found[0]) if found else None
