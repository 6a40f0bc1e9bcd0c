import json
from typing import Any


class CompactEncoder(json.JSONEncoder):
    """For columns of prose: an escaped Cyrillic letter takes six bytes, and a bare one two."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options | {"ensure_ascii": False, "separators": (",", ":")})
