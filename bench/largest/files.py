"""Fight files of the most fighters. They are written out, because playing them takes minutes."""

import json
from itertools import count

from forums.limits import MAX_FIGHTERS, MAX_NUMBER
from forums.records import Json

IDS = [f"f{number}" for number in range(1, MAX_FIGHTERS + 1)]
NAMES = [
    colour + part
    for colour in (
        "Бело",
        "Черно",
        "Рыже",
        "Буро",
        "Сизо",
        "Пёстро",
        "Злато",
        "Остро",
        "Криво",
        "Длинно",
    )
    for part in ("клык", "хвост", "шип", "глаз", "мех")
]
PURPOSES = ("reaction", "agility")
MOVES, EFFECTS = 100, 10
ROLLS_A_ROUND = len(IDS) * len(PURPOSES)


def of_rounds(rounds: int) -> Json:
    """Pairs of duellists who strike in turn on server dice, and have the health to go on."""
    fighters = [
        {
            "id": fighter,
            "name": NAMES[place],
            "side": str(place % 2),
            "strength": 1,
            "traits": [{"name": "Живучесть", "health": MAX_NUMBER}],
        }
        for place, fighter in enumerate(IDS)
    ]
    played = [_round(number) for number in range(1, rounds + 1)]
    return {"format": 1, "system": "duel", "fighters": fighters, "rounds": played}


def rounds_within(size: int) -> int:
    """Measured by a late round, whose rolls have the longest numbers."""
    return size // len(written(_round(1_000)))


def with_most_moves() -> Json:
    effects = [{"kind": "bonus", "to": "damage", "amount": "1", "rounds": 2}] * EFFECTS
    moves = [{"name": f"Приём {number}", "effects": effects} for number in range(MOVES)]
    document = of_rounds(0)
    return document | {"fighters": [each | {"moves": moves} for each in document["fighters"]]}


def written(document: Json) -> bytes:
    return json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode()


def _round(number: int) -> Json:
    # No bonus bridges 6 and 1, so there is never a tie that would need more dice.
    faces = {fighter: 6 if (place + number) % 2 else 1 for place, fighter in enumerate(IDS)}
    numbers = count((number - 1) * ROLLS_A_ROUND + 1)
    return {
        "actions": {
            fighter: {"do": "attack", "target": IDS[place ^ 1]} for place, fighter in enumerate(IDS)
        },
        "dice": {each: dict.fromkeys(PURPOSES, (face,)) for each, face in faces.items()},
        "origins": {each: dict.fromkeys(PURPOSES, ("server",)) for each in IDS},
        "rolls": [
            {
                "number": next(numbers),
                "round": number,
                "fighter": fighter,
                "purpose": purpose,
                "index": 0,
                "sides": 6,
                "face": face,
                "origin": "server",
            }
            for fighter, face in faces.items()
            for purpose in PURPOSES
        ],
    }
