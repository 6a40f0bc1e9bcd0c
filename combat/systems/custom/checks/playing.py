"""One character's attempt at a check, played as far as its dice go. It stores nothing."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TypeAlias

from django.utils import translation
from django.utils.text import capfirst

from characters.models import Character
from combat.checks.records import Gain, Result, Thrown
from combat.narration.phrases import plain
from combat.rules.dice import DiceMissing, Die, Hand, NoDice, Tray
from combat.systems.custom import arithmetic, words
from combat.systems.custom.checks.dice import CheckDice
from combat.systems.custom.checks.procedure import Procedure
from combat.systems.custom.checks.wordings import worded
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules.ahead import dice_ahead
from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.declarations import Intent, declare, obstacle_to, pay_ahead
from combat.systems.custom.rules.events import Outcome, Worked
from combat.systems.custom.rules.records import Turn
from combat.systems.custom.rules.scene import Scene
from combat.systems.custom.rules.steps import Stage
from forums.errors import Refusal, refusals_at

Inputs: TypeAlias = Mapping[str, int | str]  # by name; an option is given by its name too
Turns: TypeAlias = Mapping[str, Iterator[int]]  # for each row's wordings, which one comes next


class _Stage(Stage):
    """It also keeps the rows that were taken, for their wordings."""

    def __init__(self, body: Body, tray: Tray) -> None:
        super().__init__(body.ruleset, {body.id: body}, 1, tray)
        self.rows: list[d.Row] = []

    def _row(self, table: d.Table, scene: Scene) -> d.Row | None:
        if row := super()._row(table, scene):
            self.rows.append(row)
        return row


class Play:
    """It refuses one who may not try. A formula that fails on the way is kept as `failure`."""

    def __init__(
        self, procedure: Procedure, character: Character, inputs: Inputs, dice: CheckDice
    ) -> None:
        self.procedure, self.character, self.inputs, self.dice = procedure, character, inputs, dice
        self.needs: tuple[Hand, ...] = ()
        self.failure = ""
        action = procedure.action
        with refusals_at(character.name):
            self.body = self._body()
            self.stage = _Stage(self.body, Tray(dice))
            scene, self._before = self.stage.scene(self.body), dict(self.body.left)
            if obstacle := obstacle_to(action, scene):
                raise Refusal(words.not_now(action, obstacle, procedure.ruleset))
        try:
            pay_ahead(action, scene)
            self.stage.run(action.steps, scene)
        except DiceMissing as missing:
            self.needs = missing.hands
        except Refusal as refusal:
            self.failure = str(refusal)

    @property
    def wanted(self) -> list[Die]:
        """The dice that it has used, those that it waits for, and those likely to come next."""
        tray = self.stage.tray
        met = [*tray.used, *(die for lump in tray.used_lumps for die in lump.dice)]
        met += [die for hand in self.needs for die in hand]
        slots = {(die.purpose, die.index): die for die in met}
        for die in self._ahead() if self.needs else ():
            slots.setdefault((die.purpose, die.index), die)
        return list(slots.values())

    @property
    def gains(self) -> list[Gain]:
        hidden = self.procedure.ruleset.hidden_pools
        return [
            Gain(
                key=it.key, name=it.name, amount=by, is_pool=not it.counter, is_secret=key in hidden
            )
            for key, it in self.procedure.surroundings.holdings.items()
            if (by := self.body.left[key] - self._before[key]) and not self.failure
        ]

    @property
    def pasted_posts(self) -> list[str]:
        picks = (self.dice.pasted[die] for die in self.wanted if die in self.dice.pasted)
        return sorted({pick.post for pick in picks})

    def result(self, numbers: Iterator[int], turns: Turns) -> Result:
        """The server's dice take the next `numbers`."""
        with translation.override(self.procedure.check.forum.language):
            return Result(
                outcomes=tuple(row.outcome for row in self.stage.rows if row.outcome),
                story=(story := self._story(turns)),
                totals="" if story else self._totals(),
                sums=tuple(filter(None, self._sums())),
                dice=tuple(self._thrown(numbers)),
                gains=tuple(self.gains),
                reveals=self.procedure.reveals,
                failure=self.failure,
            )

    def _body(self) -> Body:
        body = self.procedure.surroundings.body_of(self.character, self.procedure.ruleset)
        declare(Turn(inputs=self.inputs), Scene(body, body, 1), {body.id: body})
        return body

    def _ahead(self) -> list[Die]:
        body = self._body()
        with suppress(Refusal):  # on a way that the attempt may never take
            intents = {body.id: [Intent(self.procedure.action, body)]}
            return dice_ahead(_Stage(body, Tray(NoDice())), [body], intents)
        return []

    def _story(self, turns: Turns) -> str:
        name = self.character.naming
        told = (worded(row, name, next(turns[row.text])) for row in self.stage.rows)
        return " ".join(_sentence(each) for each in told if each)

    def _totals(self) -> str:
        rolls = (fact for fact in self.stage.facts if isinstance(fact, Worked))
        totals = [f"{it.label} — {words.number(it.total)}" for it in rolls if it.kind == "roll"]
        return _sentence(", ".join(totals)) if totals else ""

    def _sums(self) -> Iterator[str]:
        for fact in self.stage.facts:
            if isinstance(fact, Worked):
                yield plain(arithmetic.equation(fact))
            elif isinstance(fact, Outcome):
                yield fact.word

    def _thrown(self, numbers: Iterator[int]) -> Iterator[Thrown]:
        for lump in self.stage.tray.used_lumps:
            first, count = lump.dice[0], len(lump.dice)
            sides = max(die.sides for die in lump.dice)
            yield Thrown(
                purpose=first.purpose, sides=sides, face=lump.total, origin="pasted", count=count
            )
        for die, face in self.stage.tray.used.items():
            origin = self.dice.origin(die)
            number = next(numbers) if origin in {"server", "player"} else None
            yield Thrown(
                purpose=die.purpose, sides=die.sides, face=face, origin=origin, number=number
            )


def _sentence(text: str) -> str:
    return str(capfirst(text if text.rstrip("»”)")[-1:] in ".!?…" else f"{text}."))
