"""All that can be given or taken: the forum's counters, and its system's own."""

from dataclasses import dataclass, replace
from typing import Any

from characters.ledger.fields import MAX_COUNT, stored_fields
from characters.systems import sheet_system
from characters.systems.counters import BuildCounter
from forums.models import Forum

OF_SYSTEM = "sheet:"


@dataclass(frozen=True, kw_only=True)
class Counter:
    key: str  # It survives a renaming and an archive, so store this.
    name: str
    least: int
    most: int
    public: bool = True
    in_build: BuildCounter | None = None

    @property
    def outcome_box(self) -> str:
        return self.in_build.outcome_box if self.in_build else ""

    def of_build(self, build: Any) -> "Counter":
        """With the bounds that it has on that sheet."""
        if not (self.in_build and self.in_build.bounds):
            return self
        least, most = self.in_build.bounds(build)
        return replace(self, least=least, most=most)


def counters_of(forum: Forum, *, with_removed: bool = False) -> dict[str, Counter]:
    """By key, named in the active language."""
    counters = [
        Counter(
            key=each.key,
            name=each.name,
            least=-MAX_COUNT if each.may_be_negative else 0,
            most=MAX_COUNT,
            public=each.public and not each.removed,
        )
        for each in stored_fields(forum)
        if each.kind == "counter" and (with_removed or not each.removed)
    ]
    counters += (
        Counter(
            key=OF_SYSTEM + each.key,
            name=str(each.name),
            least=each.least,
            most=each.most,
            public=each.public,
            in_build=each,
        )
        for each in sheet_system(forum).counters
    )
    return {counter.key: counter for counter in counters}
