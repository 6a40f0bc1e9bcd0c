"""A first system, from a GM's answers to a few questions."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from combat.systems.custom.starting.translating import glossary_at, in_language
from forums.records import Json

RUSSIAN = Path(__file__).with_name("answers.ru.json")
HEALTH = 5
RANKS = ("novice", "fighter", "veteran")


class Scale(NamedTuple):
    """Numbers that suit one roll. Even against the highest stat, some roll still hits."""

    backlash_to: int
    miss_to: int
    hit_to: int
    highest_stat: int
    rank_step: int


SCALES = {
    "1d6": Scale(1, 3, 5, highest_stat=2, rank_step=1),
    "2d6": Scale(3, 6, 10, highest_stat=3, rank_step=1),
    "1d10": Scale(1, 5, 9, highest_stat=3, rank_step=1),
    "1d20": Scale(1, 10, 18, highest_stat=5, rank_step=2),
    "1d100": Scale(5, 50, 90, highest_stat=25, rank_step=10),
}


@dataclass(frozen=True, kw_only=True)
class Answers:
    attack: Literal["table", "number", "opposed"] = "table"
    dice: str = "1d6"
    pace: Literal["in_turn", "together", "one_by_one"] = "in_turn"
    health: bool = True
    stats: bool = False
    ranks: bool = False

    @property
    def scale(self) -> Scale:
        return SCALES[self.dice]


def system_from(answers: Answers, language: str) -> Json:
    system: Json = {"format": 1, "name": "Our rules", **_sheet(answers)}
    if answers.health:
        system["pools"] = [{"name": "health", "max": str(HEALTH)}]
        system["out"] = [{"when": "health <= 0", "as": "beaten"}]
    if answers.pace != "in_turn":
        system["pace"] = answers.pace
    steps = {"table": _on_a_table, "number": _against_a_number, "opposed": _both_roll}
    system["actions"] = [{"name": "attack", "steps": steps[answers.attack](answers)}]
    return in_language(language, system, glossary_at(RUSSIAN))


def _sheet(answers: Answers) -> Json:
    sheet: Json = {}
    if answers.stats:
        highest = answers.scale.highest_stat
        sheet["stats"] = [{"name": name, "max": highest} for name in ("strength", "agility")]
        sheet["budget"] = str(highest * 3 // 2)
    if answers.ranks:
        options = [
            {"name": rank, "gives": {"rank bonus": str(place * answers.scale.rank_step)}}
            for place, rank in enumerate(RANKS)
        ]
        sheet["choices"] = [{"name": "rank", "options": options}]
        sheet["values"] = [{"name": "rank bonus"}]
    return sheet


def _on_a_table(answers: Answers) -> list[Json]:
    scale = answers.scale
    miss = {"to": str(scale.miss_to), "outcome": "miss"}
    rows = [miss, _hit(answers)]
    if answers.health:  # Without it, there are no lighter and heavier blows.
        own_harm = _harm(answers) | {"who": "actor"}
        rows = [
            {"to": str(scale.backlash_to), "outcome": "backlash", "then": [own_harm]},
            miss,
            {"to": str(scale.hit_to), **_hit(answers)},
            {"outcome": "critical hit", "then": [_harm(answers, 2)]},
        ]
    blow = _roll(answers, "strength - target.agility")
    return [{"roll": "blow", "formula": blow}, {"on": "blow", "table": rows}]


def _against_a_number(answers: Answers) -> list[Json]:
    needed = f"{answers.scale.miss_to + 1}{' + target.agility' if answers.stats else ''}"
    return [
        {"roll": "blow", "formula": _roll(answers, "strength")},
        {"on": "blow", "table": [{"from": needed, **_hit(answers)}, {"outcome": "miss"}]},
    ]


def _both_roll(answers: Answers) -> list[Json]:
    return [
        {"roll": "blow", "formula": _roll(answers, "strength")},
        {"roll": "dodge", "formula": _roll(answers, "agility"), "by": "target"},
        {"on": "blow - dodge", "table": [{"from": "1", **_hit(answers)}, {"outcome": "miss"}]},
    ]


def _roll(answers: Answers, stats: str) -> str:
    terms = {answers.dice: True, "rank_bonus": answers.ranks, stats: answers.stats}
    return " + ".join(term for term, is_wanted in terms.items() if is_wanted)


def _hit(answers: Answers) -> Json:
    return {"outcome": "hit", "then": [_harm(answers)]}


def _harm(answers: Answers, amount: int = 1) -> Json:
    return {"lose": "health", "amount": str(amount)} if answers.health else {"out": "beaten"}
