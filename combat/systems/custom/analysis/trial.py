"""A fight between two sample fighters, played by the real rules and stored nowhere."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from django.utils.translation import get_language

from combat.narration.builder import PostBuilder
from combat.odds.declared import Declared
from combat.odds.dice import SeededDice
from combat.rules.fight_file import PlayedRound
from combat.rules.fingerprint import chained
from combat.systems.custom.analysis.fighters import sample_sheets
from combat.systems.custom.fights import fights_of
from combat.systems.custom.odds.plan import SystemPlan
from combat.systems.custom.rules.declarations import declare, most_actions
from combat.systems.custom.rules.definition import FORMAT, Action
from combat.systems.custom.rules.entering import entered
from combat.systems.custom.rules.limits import MAX_ACTIONS
from combat.systems.custom.rules.reading import ruleset_of
from combat.systems.custom.rules.records import Deed, Fighter, Orders, Setup, Turn
from combat.systems.custom.rules.referee import Referee
from combat.systems.custom.rules.scene import Scene
from combat.systems.custom.rules.sheet import Entry, Sheet
from forums.errors import Refusal
from forums.markup.posts import Published, publish
from forums.markup.style import PostStyle
from forums.phrases import gettext as _
from forums.records import Json, dump
from forums.systems import CUSTOM

SAMPLE_SEEDS = range(8)


class Entrant(NamedTuple):
    sheet: Sheet
    action: Action | None = None  # in place of the standard plan's
    inputs: Mapping[str, Entry] = {}


class Trial:
    """It raises a `Refusal` if the two cannot fight so."""

    def __init__(self, definition: Json, entrants: Sequence[Entrant]) -> None:
        self.entrants = entrants
        sheets = tuple(each.sheet for each in entrants)
        self.ruleset = sheets[0].ruleset
        for sheet in sheets:
            if word := entered(sheet).actor.out_as:
                cause = _("%(name)s is out before the fight begins: %(word)s.")
                raise Refusal(cause % {"name": sheet.name, "word": word})
        setup = Setup(format=FORMAT, system=CUSTOM, definition=definition, fighters=sheets)
        self.referee = Referee(setup)
        self.referee.vocabulary = self.ruleset.vocabulary
        self.start = self.referee.start()
        self.declared = self._declared()

    def rounds(self, seed: int) -> Iterator[PlayedRound]:
        """Until the fight is over, which may be never."""
        plan, dice = SystemPlan(self.declared), SeededDice(seed)
        state, fingerprint, is_first = self.start, self.ruleset.digest, True
        while not state.is_over:
            orders = plan.orders(state, dice, first=is_first)
            outcome = self.referee.resolve(state, orders, dice)
            record = dump(orders, brief=True) | {"faces": list(outcome.used.values())}
            state, fingerprint = outcome.state, chained(fingerprint, record)
            played = PlayedRound(
                record=record, events=outcome.events, state=state, fingerprint=fingerprint
            )
            is_first = is_first and not self._has_acted(played)
            yield played

    def opening(self, seed: int) -> list[PlayedRound]:
        """One round, or two if it takes two for the first fighter to have a turn."""
        rounds = self.rounds(seed)
        first = next(rounds)
        return [first] if self._has_acted(first) else [first, *islice(rounds, 1)]

    def builder(self, style: PostStyle, forum_name: str = "") -> PostBuilder:
        return PostBuilder(
            referee=self.referee,
            narrator_type=fights_of(self.ruleset).narrator,
            style=style,
            title=" — ".join(each.sheet.name for each in self.entrants),
            forum_name=forum_name,
        )

    def _has_acted(self, played: PlayedRound) -> bool:
        return self.ruleset.definition.pace != "one_by_one" or played.state.fighters[0].went_last

    def _declared(self) -> Declared[Orders]:
        chosen = {each.sheet.id: each for each in self.entrants if each.action or each.inputs}
        if not chosen:
            return Declared()
        standard = SystemPlan(Declared()).orders(self.start, SeededDice(0)).turns
        turns = {key: self._turn(each, standard[key]) for key, each in chosen.items()}
        return Declared(present=Orders(turns=turns), undeclared=standard.keys() - chosen.keys())

    def _turn(self, entrant: Entrant, standard: Turn) -> Turn:
        bodies = {each.sheet.id: entered(each.sheet).actor for each in self.entrants}
        own, deeds = bodies[entrant.sheet.id], standard.actions
        alone = Scene(own, own, 1)
        own.declare(entrant.inputs)
        most = min(most_actions(alone), MAX_ACTIONS)
        if action := entrant.action:
            [enemy] = bodies.keys() - {own.id}
            target = {"enemy": enemy, "ally": own.id}.get(action.target)
            is_attack = action.target in {"enemy", "enemies"}
            deeds = (Deed(do=action.name, target=target),) * (most if is_attack else 1)
        turn = Turn(actions=deeds[:most], inputs=entrant.inputs)
        declare(turn, alone, bodies)  # Here a refusal does not name a place in the fight file.
        return turn


def sample_post(definition: Json, style: PostStyle) -> Published:
    """A first round in which something happens, the same each time, in the active language."""
    trial = Trial(definition, [*map(Entrant, sample_sheets(ruleset_of(definition)))])
    for seed in SAMPLE_SEEDS:
        played = next(trial.rounds(seed))
        is_hurt = _standing(played.state.fighters[1]) != _standing(trial.start.fighters[1])
        if is_hurt and not played.state.is_over:
            break
    storyteller = fights_of(trial.ruleset).storyteller(get_language() or "en", plain=style.plain)
    told = storyteller.told(played, {})
    return publish([trial.builder(style).preview(told)], style)[0]


def _standing(fighter: Fighter) -> object:
    return fighter.life, fighter.conditions, fighter.out_as
