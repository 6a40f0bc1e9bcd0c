"""Rounds and rolls as the pages draw them. Veiled, they hold no number of a hidden fighter."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import NamedTuple

from django.core.cache import cache
from django.utils.functional import cached_property
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from combat.models import Encounter, Roll, Round
from combat.narration.narrator import spoken
from combat.narration.phrases import plain
from combat.rules.events import Event
from combat.rules.fingerprint import shown
from combat.rules.recorded import dice_of
from forums.markup.tree import Inlines
from forums.phrases import Phrase

ORIGINS: Mapping[str, Phrase] = {
    "server": gettext_lazy("rolled by the server"),
    "player": gettext_lazy("rolled on the player's link"),
    "pasted": gettext_lazy("from a pasted post"),
    "typed": gettext_lazy("typed by the GM"),
}


class ShownDie(NamedTuple):
    purpose: Phrase
    face: int | None
    sides: int | None
    unused: bool = False


@dataclass(frozen=True)
class Handful:
    """The dice that one fighter has from one origin."""

    name: str
    origin: Phrase
    dice: list[ShownDie]


@dataclass(frozen=True, kw_only=True)
class Telling:
    """A round in words."""

    url: str
    outcome: str
    asides: list[str]
    sums: list[str]
    handfuls: list[Handful]
    player_posts: list[tuple[str, str]]
    replaced: list[str]  # its replaced rolls


@dataclass(frozen=True, kw_only=True)
class LogEntry:
    stamp: Hashable  # all that the telling depends on
    tell: Callable[[], Telling]
    key: str  # of the telling in a page
    is_on_page: bool  # so an answer leaves the telling out
    number: int
    fingerprint: str
    posted: bool
    post_url: str
    created_at: datetime
    changes: Sequence[str] = ()  # why it has earlier versions

    @cached_property
    def telling(self) -> Telling:
        """Worked out once for each kind of reader. A page that has kept its HTML never asks."""
        telling: Telling | None = cache.get(self.stamp)
        if telling is None:
            cache.set(self.stamp, telling := self.tell())
        return telling

    @property
    def outcome(self) -> str:
        return self.telling.outcome


@dataclass(frozen=True, kw_only=True)
class ShownRoll:
    number: int
    round: int
    name: str
    die: ShownDie
    origin: Phrase
    replaces: int | None
    reason: str
    created_at: datetime


def entry(stored: Round, *, for_gm: bool, told: Collection[str] = ()) -> LogEntry:
    """`told` are the keys of the entries that the page has already."""
    encounter, language = stored.encounter, get_language()
    key = f"told-{stored.pk}-{stored.name}-{language}"
    veiled = frozenset() if for_gm else encounter.hidden
    reader = encounter.game_system.stamp, language, veiled
    return LogEntry(
        stamp=(encounter.public_id, stored.pk, stored.fingerprint, reader),
        tell=partial(_telling, stored, veiled),
        key=key,
        is_on_page=key in told,
        number=stored.number,
        fingerprint=shown(stored.fingerprint),
        posted=stored.posted,
        post_url=stored.post_url,
        created_at=stored.created_at,
    )


def _telling(stored: Round, veiled: frozenset[str]) -> Telling:
    encounter, played = stored.encounter, stored.played
    narrator = encounter.system.narrator(played.state, veiled=veiled, detailed=True)

    def lines(tell: Callable[[Event], Inlines]) -> list[str]:
        return [plain(line) for line in spoken(map(tell, played.events))]

    return Telling(
        url=stored.get_absolute_url(),
        outcome=" ".join(lines(narrator.headline)) or _("Nobody is hurt."),
        asides=[*map(plain, map(narrator.skip, played.skipped)), *lines(narrator.aside)],
        sums=[*map(plain, narrator.all_sums(played.events))],
        handfuls=_handfuls(stored, narrator.hides),
        player_posts=[
            (narrator.name(fighter), url)
            for fighter, url in stored.player_posts
            if fighter in played.state.by_id
        ],
        replaced=[
            _("Roll no. %(replaces)s was replaced. Reason: %(reason)s.")
            % (roll | {"reason": roll.get("reason", "").rstrip(".")})
            for roll in stored.record.get("rolls", ())
            if roll.get("replaces")
        ],
    )


def _handfuls(stored: Round, hides: Callable[[str], bool]) -> list[Handful]:
    referee, fighters = stored.encounter.referee, stored.after.by_id
    purposes = {purpose: str(label) for purpose, label in referee.purposes.items()}
    dice, unused = dice_of(stored.record | {"rolls": []}), set(stored.played.unused)
    rolled = {
        (roll["fighter"], roll["purpose"], roll["index"]): roll["sides"]
        for roll in stored.record.get("rolls", ())
    }
    groups: dict[tuple[str, str], list[ShownDie]] = {}

    def place(slot: tuple[str, str, int]) -> tuple[int, int]:
        """PostgreSQL does not keep the order of a JSON object's keys."""
        rank, index = list(purposes).index(slot[1]), slot[2]
        return (rank, index) if referee.DICE_BY_PURPOSE else (index, rank)

    for slot, face, origin in sorted(dice.entries(), key=lambda each: place(each[0])):
        fighter, purpose, _index = slot
        sides = rolled.get(slot) or referee.largest_face(fighters[fighter], purpose)
        die = ShownDie(purpose=purposes[purpose], face=face, sides=sides, unused=slot in unused)
        groups.setdefault((fighter, origin), []).append(die)
    for lump in dice.sums:
        die = ShownDie(purpose=_("a sum"), face=lump.total, sides=None)
        groups.setdefault((lump.fighter, "pasted"), []).append(die)
    return [
        Handful(fighter.name, str(label), [] if hides(fighter.id) else groups[fighter.id, origin])
        for fighter in fighters.values()
        for origin, label in ORIGINS.items()
        if (fighter.id, origin) in groups
    ]


def shown_rolls(encounter: Encounter, rolls: Iterable[Roll], *, for_gm: bool) -> list[ShownRoll]:
    fighters, purposes = encounter.current.by_id, encounter.referee.purposes
    listed = []
    for roll in rolls:
        # A newcomer is not in the state until their first round is resolved.
        fighter = fighters.get(roll.fighter)
        secret = not for_gm and roll.fighter in encounter.hidden
        listed.append(
            ShownRoll(
                number=roll.number,
                round=roll.round,
                name=fighter.name if fighter else _("a newcomer"),
                die=ShownDie(
                    purpose=_("hidden") if secret else purposes.get(roll.purpose, roll.purpose),
                    face=None if secret else roll.face,
                    sides=None if secret else roll.sides,
                ),
                origin=ORIGINS[roll.origin],
                replaces=roll.replaces,
                reason=roll.reason,
                created_at=roll.created_at,
            )
        )
    return listed
