"""One set of classes, and two systems made of it that share no word."""

from dataclasses import dataclass, field

from django import forms

from characters.rules.fighter import BaseSheet
from characters.rules.vocabulary import Status, Vocabulary
from characters.systems.base import SheetSystem
from characters.systems.forms import BuildForm
from combat.narration.narrator import BaseNarrator
from combat.rules import effects
from combat.rules.events import Bonus, Event, Throw
from combat.rules.orders import BaseOrders, BaseSetup
from combat.rules.referee import BaseReferee
from combat.rules.resolver import BaseRoundResolver
from combat.rules.state import BaseFighter
from combat.systems.base import FightSystem
from forums.records import Record
from forums.systems import HouseRule, Rulebook

FULL = 10
MARKUP = "<b>[url]%(x)s"


@dataclass(frozen=True, kw_only=True)
class HouseRules(Record):
    armour: int = 0


@dataclass(frozen=True, kw_only=True)
class Sheet(BaseSheet):
    stats: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Setup(BaseSetup):
    rules: HouseRules = field(default_factory=HouseRules)
    fighters: tuple[Sheet, ...]


@dataclass(frozen=True, kw_only=True)
class Brawler(BaseFighter):
    sheet: Sheet
    held: dict[str, int]

    @property
    def condition(self):
        hurt, beaten = self.sheet.vocabulary.statuses
        left, _maximum = self.life
        return "fighting" if left > FULL // 2 else hurt if left > 0 else beaten

    @property
    def pools(self):
        return {pool: (self.held[pool], FULL) for pool in self.sheet.vocabulary.pools}

    def summary(self):
        return dict(self.held)


@dataclass(frozen=True, kw_only=True)
class Orders(BaseOrders):
    joins: tuple[Sheet, ...] = ()
    blows: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Struck(Event):
    throw: Throw


class RoundResolver(BaseRoundResolver):
    def check(self):
        for fighter, target in self.orders.blows.items():
            self.require_enemies(fighter, target)

    def play(self):
        effects.use_moves_together(self)
        for fighter in filter(self.orders.blows.__contains__, list(self.fighters)):
            sheet = self[fighter].sheet
            (purpose,), (stat,) = sheet.vocabulary.purposes, sheet.vocabulary.causes
            bonuses = [Bonus(stat, sheet.stats[stat]), *self.bonuses(fighter, stat)]
            throw = self.roll(fighter, purpose, "1d6", bonuses)
            self.tell(Struck(throw=throw))
            damage = max(throw.total - self.setup.rules.armour, 0)
            self.change_pool(self.orders.blows[fighter], sheet.vocabulary.life_pool, -damage)

    def change_pool(self, fighter, pool, amount, *, by=None):
        held = self[fighter].held
        self.update(fighter, held=held | {pool: min(held[pool] + amount, FULL)})


class Referee(BaseReferee):
    EVENTS = (Struck,)
    setup_type, fighter_type, orders_type, resolver_type = Setup, Brawler, Orders, RoundResolver

    def enter(self, sheet):
        return Brawler(sheet=sheet, held=dict.fromkeys(sheet.vocabulary.pools, FULL))

    def dice_ahead(self, state, orders):
        return []


class Narrator(BaseNarrator):
    def prompt(self):
        return "Strike or wait."

    def sheet(self, fighter):
        names = fighter.sheet.vocabulary.causes
        return [f"{names[stat]} {value}" for stat, value in fighter.sheet.stats.items()]

    def sums(self, event):
        return self.throw(event.throw) if isinstance(event, Struck) else super().sums(event)


class SheetForm(BuildForm):
    @classmethod
    def initial_from(cls, build):
        return build.get("stats", {})

    def build_from(self, values):
        return {"stats": values}


class Sheets(SheetSystem):
    sheet, form = Sheet, SheetForm

    def __init__(self, vocabulary):
        self.vocabulary = vocabulary
        self.fields = {
            stat: forms.IntegerField(label=name, help_text=name, min_value=0, max_value=3)
            for stat, name in vocabulary.causes.items()
        }


class System:
    def __init__(self, name, question, vocabulary, version=1):
        self.question = question
        self.rulebook = Rulebook(
            name=name,
            summary=name,
            defaults=HouseRules(),
            house_rules=(HouseRule("armour", name, name),),
            chapters=(),
            version=version,
        )
        self.sheets = Sheets(vocabulary)
        self.fights = FightSystem(
            referee=Referee,
            narrator=Narrator,
            ask=self.ask,
            answers=self.answers,
            carried=frozenset({question}),
            vocabulary=vocabulary,
        )

    @property
    def parts(self):
        return {"rulebook": self.rulebook, "sheets": self.sheets, "fights": self.fights}

    def ask(self, table):
        name, blows = self.rulebook.name, {}
        for ask in table.fighters:
            if ask.buttons(self.question, name, {"strike": name, "wait": "Wait"}) == "strike":
                blows[ask.fighter.id] = ask.enemy("target", name)
            ask.move(name)
        return {"blows": blows}

    def answers(self, orders, fighter):
        target = orders.blows.get(fighter)
        return {self.question: "strike" if target else "wait", "target": target}


TAVERN = System(
    "Tavern",
    "do",
    Vocabulary(
        pools={"grit": "grit", "ale": "ale"},
        bonuses={"brawn": "brawn"},
        statuses={"tipsy": Status("tipsy", can_act=True), "asleep": Status("asleep")},
        purposes={"punch": "punch"},
        causes={"brawn": "brawn"},
    ),
)
CATS = System(
    f"Коты{MARKUP}",
    "что-делать",
    Vocabulary(
        pools={"задор": f"задор{MARKUP}", "девять жизней": f"жизни{MARKUP}"},
        life="девять жизней",
        cost="задор",
        bonuses={"острые-когти": f"когти{MARKUP}"},
        statuses={
            "зол": Status(f"зол{MARKUP}", can_act=True),
            "на дереве": Status(f"на дереве{MARKUP}", f"%(name)s удирает{MARKUP}."),
        },
        purposes={"цап-царап 2": f"царап{MARKUP}"},
        synonyms={"цап-царап 2": "лапа"},
        causes={"острые-когти": f"когти{MARKUP}"},
    ),
)
