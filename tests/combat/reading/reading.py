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
RUSSIAN = ("action-points", "bands-and-dodge", "percent-and-armour", "wounds-without-health")
ENGLISH = ("difference", "move-list", "opposed-d100", "stats-as-dice")


def fighters(*names, **more):
    return [{"id": key, "name": name, **more} for key, name in zip("abc", names, strict=False)]


def defined(name, *names):
    return {"system": "custom", "definition": definition(name), "fighters": fighters(*names)}


def proposal(fight, posts, **more):
    played = replay({"format": 1, **fight}, referees())
    rolls = read_paste(posts, purposes=map(str, played.state.vocabulary.purposes.values()))
    return Proposal(next_round(played), Paste(rolls, posts_in(posts)), **more)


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


def move(name, **more):
    hurts = {"kind": "damage", "on": "target", "when": "on_hit", "to": "health", "amount": "1"}
    return {"name": name, **(more or {"effects": [hurts]})}


def built_in(system, *names, moves=(), **more):
    first, *others = fighters(*names, **more)
    return {"system": system, "fighters": [first | {"moves": list(moves)}, *others]}


def pack(*names, undead=True):
    wolves = fighters(*names, age=4, experience="warrior", cunning="trickster")
    return {"system": "wolves", "fighters": [wolves[0] | {"undead": undead}, *wolves[1:]]}


def techniques(*names):
    return [move(name, cost=2, attack={"stat": "agility", "damage": "1d6"}) for name in names]


FIGHTS = {
    "duel": built_in("duel", "Алый Журавль", "Гром-Кузнец", moves=[move("Ласточкин хвост")]),
    "trio": built_in("duel", "Онива", "Рюга", "Тихая Ива", moves=[move("Полёт стрижа")]),
    "english": built_in("duel", "Heron", "Marten", "Old Ash", moves=[move("Swallow Tail")]),
    "wolves": pack("Костяной Вой", "Серый Клык"),
    "living wolves": pack("Серый Клык", "Костяной Вой", undead=False),
    "pack": pack("Мшанка", "Серый Клык", "Ледокоготь"),
    "english wolves": pack("Bonehowl", "Grey Fang"),
    "shinobi": built_in(
        "shinobi", "Искра-на-Ветру", "Сонный Валун", "Цапля", level=3,
        moves=techniques("Огненный лепесток", "Водяная плеть"),
    ),
    "english shinobi": built_in(
        "shinobi", "Spark", "Boulder", level=3, moves=techniques("Fire Petal", "Water Whip")
    ),
    **{name: defined(name, "Агата", "Борис", "Ветерок") for name in RUSSIAN},
    **{name: defined(name, "Alder", "Briar", "Cinder") for name in ENGLISH},
    "defined duel": defined("duel", "Alder", "Briar"),
    "ronin": built_in("duel", "Такеда Рэн", "Мидори", moves=[move("Удар грома")]),
    "yard": built_in("duel", "Лев Черных", "Белая Сова", "Пётр", moves=[move("Лунный серп")]),
    "knights": built_in("duel", "Sir Aldous", "Wren", "Black Tom", moves=[move("Rising Moon")]),
    "village": built_in(
        "shinobi", "Хаято", "Юки Мори", "Кагэро", level=3,
        moves=techniques("Теневые иглы", "Великий огненный шар"),
    ),
}  # fmt: skip


def labelled(name):
    """The cases of a file: a fight, posts, what must be read and what may. Its head tells how."""
    for line in Path(__file__).with_name(name).read_text("utf-8").splitlines():
        if line.startswith("== "):
            fight = FIGHTS[line[3:]]
        elif line and not line.startswith("#"):
            posts, _arrow, labels = line.replace("¶", "\n").rpartition(" ⇒")
            if not posts.startswith(("[quote", "~")):
                posts = f'[quote="{fight["fighters"][0]["name"]}"]{posts}[/quote]'
            must, may = {}, {}
            for label in filter(None, map(str.strip, labels.split(";"))):
                key, _equals, value = label.lstrip("?").partition("=")
                fighter, _dot, key = key.rpartition(".")
                value = json.loads(value) if value[0] in "[{" or value == "true" else value
                (may if label[0] == "?" else must).setdefault(fighter or "a", {})[key] = value
            yield fight, posts.removeprefix("~"), must, may
