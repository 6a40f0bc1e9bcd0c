"""A wolf between fights: its age, its titles, and whether it lives."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Annotated, Literal

from pydantic import Field

from characters.rules.fighter import ExtraAttacks
from characters.rules.harm import Harm
from combat.systems.wolves.rules.sheet import (
    BARRED_TO_UNDEAD,
    CUNNING_RANKS,
    EXPERIENCE_RANKS,
    WOLF_WOUNDS,
    Cunning,
    Experience,
    Wounds,
)
from forums.limits import LATEST_DAY
from forums.records import Label, Record

Office = Literal["right_paw", "left_paw", "herald"]

TITLES = ("skilled_fighter", "champion", "skilled_tactician", "mastermind")
RANK_BY_OFFICE: Experience = "skilled_fighter"
MAX_YEARS = 10_000

Day = Annotated[date, Field(le=LATEST_DAY)]


@dataclass(frozen=True, kw_only=True)
class Kept(Record):
    """What the sheet remembers of a reopened fight, for when its outcome comes again."""

    fight: Label
    fate: bool = False  # its death or rising stayed, because the wolf's story had gone on since
    rises_on: Day | None = None


@dataclass(frozen=True, kw_only=True)
class Build(Record):
    age_months: Annotated[int, Field(ge=0, le=12 * MAX_YEARS)] = 24
    # The wolf's own ranks. A title here was won for good, in a quest.
    experience: Experience = "omega"
    cunning: Cunning = "ordinary"
    # A prize holds through the whole of its last day.
    experience_prize: Literal["skilled_fighter", "champion"] | None = None
    experience_until: Day | None = None
    cunning_prize: Literal["skilled_tactician", "mastermind"] | None = None
    cunning_until: Day | None = None
    office: Office | None = None
    undead: bool = False
    dead: bool = False
    rising: bool = False
    rises_on: Day | None = None
    wounds: Wounds = WOLF_WOUNDS
    lose_dice_at: tuple[Wounds, Wounds] | None = None
    extra_attacks: ExtraAttacks = 0
    harm: Harm = field(default_factory=Harm)
    kept: tuple[Kept, ...] = ()

    def kept_of(self, fight: str) -> Kept | None:
        return next((each for each in self.kept if each.fight == fight), None)

    def keeping(self, kept: Kept) -> "Build":
        return replace(self, kept=(*(each for each in self.kept if each.fight != kept.fight), kept))

    @property
    def current_experience(self) -> Experience:
        held = [self.experience, self.experience_prize, RANK_BY_OFFICE if self.office else None]
        return next(rank for rank in reversed(EXPERIENCE_RANKS) if rank in held)

    @property
    def current_cunning(self) -> Cunning:
        held = [self.cunning, self.cunning_prize]
        return next(rank for rank in reversed(CUNNING_RANKS) if rank in held)


def turning_days(build: Build) -> list[date]:
    """The days on which this wolf changes with nobody's help."""
    last_days = (build.experience_until, build.cunning_until)
    days = {day + timedelta(days=1) for day in last_days if day}
    return sorted(days | {build.rises_on} if build.rises_on else days)


def as_of(build: Build, today: date) -> Build:
    for day in turning_days(build):
        if day <= today:
            build = _on_morning(build, day)
    return build


def _on_morning(build: Build, day: date) -> Build:
    if build.experience_until and build.experience_until < day:
        build = replace(build, experience_prize=None, experience_until=None)
    if build.cunning_until and build.cunning_until < day:
        build = replace(build, cunning_prize=None, cunning_until=None)
    return risen(build) if build.rises_on == day else build


def risen(build: Build) -> Build:
    """Undead from now on. A barred title held for good leaves a warrior; a lent one just ends."""
    barred = build.experience in BARRED_TO_UNDEAD
    return replace(
        build,
        experience="warrior" if barred else build.experience,
        experience_prize=None,
        experience_until=None,
        office=None,
        undead=True,
        dead=False,
        rising=False,
        rises_on=None,
        harm=replace(build.harm, taken=0),
    )


def aged(build: Build, months: int) -> Build:
    """The dead grow no older."""
    if build.dead:
        return build
    return replace(build, age_months=min(max(0, build.age_months + months), 12 * MAX_YEARS))
