"""A title as a tournament's prize, and taking it back."""

from dataclasses import replace
from datetime import date
from typing import Any

from combat.systems.wolves.rules.build import Build
from combat.systems.wolves.rules.sheet import BARRED_TO_UNDEAD, CUNNING_RANKS, EXPERIENCE_RANKS

RANKS_OF: dict[str, tuple[str, ...]] = {"experience": EXPERIENCE_RANKS, "cunning": CUNNING_RANKS}


def with_prize(build: Build, title: str, until: date) -> Build:
    """A prize never lowers a rank, nor shortens the time for which the same one is held."""
    die = "experience" if title in EXPERIENCE_RANKS else "cunning"
    height, (held, held_until) = RANKS_OF[die].index, _prize(build, die).values()
    is_barred = build.dead or (build.undead and title in BARRED_TO_UNDEAD)
    if is_barred or height(getattr(build, die)) >= height(title):
        return build
    if held and (height(held), held_until) >= (height(title), until):
        return build
    won: dict[str, Any] = {f"{die}_prize": title, f"{die}_until": until}
    return replace(build, **won)


def without_prize(build: Build, *, before: Build, after: Build) -> Build:
    """A title that has been granted since stays."""
    for die in RANKS_OF:
        if _prize(build, die) == _prize(after, die):
            build = replace(build, **_prize(before, die))
    return build


def _prize(build: Build, die: str) -> dict[str, Any]:
    return {name: getattr(build, name) for name in (f"{die}_prize", f"{die}_until")}
