"""Fighters as the pages draw them. A veiled tile holds no number of a hidden fighter."""

from dataclasses import dataclass

from combat.models import Encounter
from combat.narration import phrases
from combat.rules.state import AnyState
from forums.markup.palette import SIDE_COLOURS

MOST_PIPS = 12


@dataclass(frozen=True)
class Gauge:
    pool: str
    text: str
    left: int
    maximum: int
    pips: tuple[bool, ...]  # each is true while it is still whole


@dataclass(frozen=True, kw_only=True)
class FighterStatus:
    fighter: str
    name: str
    side: int
    able: bool
    secret: bool
    url: str
    portrait_url: str
    gauges: tuple[Gauge, ...]
    notes: tuple[str, ...]


def side_number(state: AnyState, side: str) -> int:
    return state.sides.index(side) % len(SIDE_COLOURS)


def fighter_statuses(encounter: Encounter, state: AnyState, *, for_gm: bool) -> list[FighterStatus]:
    characters = encounter.characters
    narrator = encounter.system.narrator(state, veiled=frozenset() if for_gm else encounter.hidden)
    if not all(fighter.able for fighter in state.fighters):
        narrator.fates = phrases.fates(state, encounter.names)
    drawn = []
    for fighter in sorted(state.fighters, key=lambda fighter: state.sides.index(fighter.side)):
        character = characters.get(fighter.id)
        if character and character.hidden and not for_gm:
            character = None
        veiled = narrator.hides(fighter.id)
        gauges = [
            Gauge(
                pool,
                phrases.plain(narrator.pool(fighter, pool)),
                max(left, 0),
                maximum,
                _pips(left, maximum) if narrator.PIPS else (),
            )
            for pool in (() if veiled else narrator.gauged(fighter))
            if for_gm or not narrator.hides_pool(pool)
            for left, maximum in [narrator.gauge(fighter, pool)]
        ]
        notes = narrator.standing(fighter) if veiled else narrator.notes(fighter)
        drawn.append(
            FighterStatus(
                fighter=fighter.id,
                name=fighter.name,
                side=side_number(state, fighter.side),
                able=fighter.able,
                secret=fighter.id in encounter.hidden,
                url=character.get_absolute_url() if character else "",
                portrait_url=character.portrait_url if character else "",
                gauges=tuple(gauges),
                notes=tuple(map(phrases.plain, notes)),
            )
        )
    return drawn


def _pips(left: int, maximum: int) -> tuple[bool, ...]:
    return tuple(pip < left for pip in range(maximum)) if maximum <= MOST_PIPS else ()
