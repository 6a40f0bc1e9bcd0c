"""Reading posts as `read-round` does, and holding the result against a case."""

import json
from pathlib import Path

from combat.drafting.proposal import Paste, Proposal
from combat.management.commands.read_round import as_json, next_round
from combat.reading.passages import posts_in
from combat.rules.fight_file import replay
from combat.systems.base import referees
from forums.dice.paste import read_paste
from tests.combat.systems.custom.files import definition

ROUNDS = json.loads((Path(__file__).parents[1] / "drafting" / "rounds.json").read_text("utf-8"))


def fighters(*names, **more):
    return [{"id": key, "name": name, **more} for key, name in zip("abc", names, strict=False)]


def defined(name, *names):
    return {"system": "custom", "definition": definition(name), "fighters": fighters(*names)}


def proposal(fight, posts, **more):
    played = replay({"format": 1, **fight}, referees())
    return Proposal(next_round(played), Paste(read_paste(posts), posts_in(posts)), **more)


def read(fight, posts, **more):
    return as_json(proposal(fight, posts, **more))


def facts(fighters):
    return {
        (fighter, key, json.dumps(value, sort_keys=True, ensure_ascii=False))
        for fighter, said in fighters.items()
        for key, value in said.items()
    }


def wrong_and_missed(found, must, may):
    return facts(found) - facts(must) - facts(may), facts(must) - facts(found)
