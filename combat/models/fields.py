import json
from typing import Any


class CompactEncoder(json.JSONEncoder):
    """For columns of prose: an escaped Cyrillic letter takes six bytes, and a bare one two."""

    def __init__(self, **options: Any) -> None:
        options.update(ensure_ascii=False, separators=(",", ":"))
        super().__init__(**options)
