"""Small fights for the tests of the odds."""

import math

from combat.odds import fight
from combat.odds.cache import odds_of
from combat.odds.effort import Effort
from combat.rules.fight_file import replay
from combat.systems.base import referees


def document(system, *sheets, rounds=(), **rules):
    fighters = [{"id": name, **sheet} for name, sheet in zip("abcdefgh", sheets, strict=False)]
    return {
        "format": 1,
        "system": system,
        "rules": rules,
        "fighters": fighters,
        "rounds": [*rounds],
    }


def position(fight_file):
    played = replay(fight_file, referees())
    return odds_of(played.referee), played.state


def unlimited():
    return Effort(math.inf)


def solved(*args, **kwargs):
    return fight.exact(*position(document(*args, **kwargs)), unlimited())


def duellist(strength, agility, reaction, **trait):
    return {"strength": strength, "agility": agility, "reaction": reaction, "traits": [trait]}


def imposed(fighter, **effect):
    return {"do": "impose", "fighter": fighter, "reason": "Fog", "effect": effect}
