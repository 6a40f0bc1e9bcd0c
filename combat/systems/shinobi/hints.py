"""How players word a shinobi's turn."""

from combat.reading.hints import Given, Hints
from combat.systems.shinobi.rules.records import Fighter
from forums.records import Json


def _implied_action(fighter: Fighter, given: Given) -> str:
    strikes = any(move.attack and move.name == given.get("move") for move in fighter.sheet.moves)
    return "attack" if strikes or "weapon" in given else ""


def _printed(given: Given) -> Json:
    posture = given.get("side_posture")
    return {name: given.get(name) for name in ("do", "target", "move")} | {"posture": posture}


HINTS = Hints(
    synonyms={
        "do=all_out": "тотальная, тоталка, тотал, тотально, ва-банк, all-out, allout",
        "side": "сопутствующее действие, побочное действие, side",
        "side_posture=standing": "встаю, встает, поднимаюсь, выпрямляюсь, stand, stand up, get up",
        "side_posture=crouching": "приседаю, приседает, присед, корточки, пригибаюсь, crouch, duck",
        "side_posture=kneeling": "на колено, на одно колено, встаю на колено, "
        "встаю на одно колено, опускаюсь на колено, kneel",
        "side_posture=prone": "ложусь, ложится, залегаю, падаю ничком, lie down, drop prone",
        "weapon=shuriken": "сюрик, шурикен",
    },
    unread=frozenset({"then", "stat", "ranged", "chakra", "side_chakra", "if_chakra"}),
    kept=frozenset({"weapon"}),
    implied_action=_implied_action,
    printed=_printed,
)
