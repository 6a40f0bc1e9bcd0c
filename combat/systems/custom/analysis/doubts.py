from typing import NamedTuple

from combat.systems.custom.rules.faults import Fault, Path
from forums.records import Json


class Doubt(NamedTuple):
    """A warning. Unlike a `Fault`, it does not keep a system from being played."""

    path: Path
    words: str
    is_mild: bool = False

    def worded(self, source: Json) -> str:
        return Fault(self.path, self.words).worded(source)
