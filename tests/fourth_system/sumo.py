"""A whole game system in one file: two wrestlers shove each other toward the edge of the ring."""

from dataclasses import dataclass, field

from django import forms

from characters.rules.fighter import BaseSheet
from characters.systems.base import SheetSystem
from characters.systems.forms import BuildForm
from combat.narration.narrator import BaseNarrator
from combat.rules.bout import BaseBout
from combat.rules.events import Bonus, Event, Throw
from combat.rules.orders import BaseOrders, BaseSetup
from combat.rules.referee import BaseReferee
from combat.rules.state import BaseFighter
from combat.systems.base import FightSystem
from forums.markup.tree import fill
from forums.records import Record
from forums.systems import HouseRule, Rulebook

RING = 3


@dataclass(frozen=True, kw_only=True)
class HouseRules(Record):
    difficulty: int = 5


@dataclass(frozen=True, kw_only=True)
class Sheet(BaseSheet):
    POOLS = {"steps": "steps"}
    weight: int = 0


@dataclass(frozen=True, kw_only=True)
class Setup(BaseSetup):
    rules: HouseRules = field(default_factory=HouseRules)
    fighters: tuple[Sheet, ...]


@dataclass(frozen=True, kw_only=True)
class Wrestler(BaseFighter):
    sheet: Sheet
    steps: int = RING

    @property
    def condition(self):
        return "fighting" if self.steps > 0 else "down"

    @property
    def pools(self):
        return {"steps": (self.steps, RING)}

    def summary(self):
        return {"steps": self.steps}


@dataclass(frozen=True, kw_only=True)
class Orders(BaseOrders):
    joins: tuple[Sheet, ...] = ()
    shoves: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Shoved(Event):
    throw: Throw
    moved: bool


class Bout(BaseBout):
    def check(self):
        for wrestler, target in self.orders.shoves.items():
            self.require_enemies(wrestler, target)

    def play(self):
        for wrestler in filter(self.orders.shoves.__contains__, list(self.fighters)):
            weight = Bonus("weight", self[wrestler].sheet.weight)
            throw = self.roll(wrestler, "shove", "1d8", [weight])
            moved = throw.total > self.setup.rules.difficulty
            self.tell(Shoved(throw=throw, moved=moved))
            self.change_pool(self.orders.shoves[wrestler], "steps", -moved)

    def change_pool(self, fighter, pool, amount, *, by=None):
        self.update(fighter, steps=min(self[fighter].steps + amount, RING))


class Referee(BaseReferee):
    PURPOSES = {"shove": "shove"}
    EVENTS = (Shoved,)
    setup_type, fighter_type, orders_type, bout_type = Setup, Wrestler, Orders, Bout

    def enter(self, sheet):
        return Wrestler(sheet=sheet)

    def dice_ahead(self, state, orders):
        return []


class Narrator(BaseNarrator):
    CAUSES = {"weight": "weight"}

    def prompt(self):
        return "Shove or stand."

    def sheet(self, fighter):
        return [fill("weight %(weight)s", weight=fighter.sheet.weight)]

    def headline(self, event):
        if isinstance(event, Shoved):
            return self.say(
                "%(name)s gains a step." if event.moved else "%(name)s slips.", event.throw.fighter
            )
        return super().headline(event)

    def sums(self, event):
        return self.throw(event.throw) if isinstance(event, Shoved) else super().sums(event)


def ask_round(table):
    deeds = {"shove": "Shove", "stand": "Stand"}
    shoving = [ask for ask in table.fighters if ask.buttons("do", "Action", deeds) == "shove"]
    return {"shoves": {ask.fighter.id: ask.enemy("target", "Target") for ask in shoving}}


def answers(orders, fighter):
    target = orders.shoves.get(fighter)
    return {"do": "shove" if target else "stand", "target": target}


class SheetForm(BuildForm):
    weight = forms.IntegerField(label="Weight", min_value=0, max_value=3)


class Sheets(SheetSystem):
    sheet, form = Sheet, SheetForm


rulebook = Rulebook(
    name="Sumo",
    summary="Shove the other out of the ring.",
    defaults=HouseRules(),
    house_rules=(HouseRule("difficulty", "Difficulty", "What a shove must beat."),),
    chapters=(),
)
sheets = Sheets()
fights = FightSystem(
    referee=Referee, narrator=Narrator, ask=ask_round, answers=answers, carried=frozenset({"do"})
)
