"""A system's own numbers that a GM gives out, such as a level."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from forums.phrases import Phrase


@dataclass(frozen=True, kw_only=True)
class BuildCounter:
    """It is given and taken like a forum's own counter, so no forum needs a copy of it."""

    key: str
    name: Phrase
    most: int
    least: int = 0
    read: Callable[[Any], int]  # of a build
    write: Callable[[Any, int], Any]
    # The box of the system's `AftermathForm` that adds one, if it has such a box.
    outcome_box: str = ""
    # The key of the lasting pool that it is, if any. Getting more of a pool is no growth.
    pool: str = ""
    bounds: Callable[[Any], tuple[int, int]] | None = None  # of a build, within `least` and `most`
    public: bool = True


def attribute_counter(key: str, name: Phrase, *, most: int, outcome_box: str = "") -> BuildCounter:
    """For a number that is a field of the build."""
    return BuildCounter(
        key=key,
        name=name,
        most=most,
        read=lambda build: getattr(build, key),
        write=lambda build, number: replace(build, **{key: number}),
        outcome_box=outcome_box,
    )
