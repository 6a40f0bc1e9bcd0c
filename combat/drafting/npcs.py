"""What the GM leaves to the server for an NPC, round after round: its targets, and its dice."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from django.utils.crypto import salted_hmac
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from characters.models import Beast
from combat.drafting.controls import Options
from combat.drafting.fields import prefix_of
from combat.drafting.questions import FighterQuestions
from combat.models import Draft, Encounter
from combat.rules.state import PAIR, AnyState, BaseFighter

AIM = "npc_aim"
UNSEEN = "npc_unseen"
STANDING = frozenset({AIM, UNSEEN})
RULES: Options = dict(Beast.Aim.choices)
GRUDGE_ROUNDS = 12


class Npcs:
    """The fighters of one round whom no player plays. A fight of two leaves nothing to them."""

    def __init__(self, encounter: Encounter, draft: Draft, state: AnyState) -> None:
        self.encounter, self.draft, self.state = encounter, draft, state
        is_group = len(state.fighters) > PAIR
        self.ids = encounter.unplayed.intersection(state.by_id) if is_group else frozenset()
        self.unseen = {each for each in self.ids if self._answer(each, UNSEEN)}
        self.rules = {
            each: rule for each in self.ids if (rule := self._answer(each, AIM)) and rule in RULES
        }

    @property
    def stamp(self) -> Hashable:
        """What the questions depend on, besides the draft and the log."""
        return self.ids, bool(self.rules) and self.encounter.hidden

    def ask(self, ask: FighterQuestions[Any]) -> None:
        """After the system's own questions."""
        if ask.fighter.id not in self.ids:
            return
        aiming = [control for control in ask.controls if control.aims]
        if aiming and len(self.state.enemies_of(ask.fighter)) > 1:
            ask.pick(AIM, _("Picks its target"), RULES, "npc")
        ask.flag(UNSEEN, _("The server rolls its dice"), "npc")
        for control in aiming if ask.fighter.id in self.rules else ():
            if control.value != control.default:
                hint = _("Your choice holds for this round only. By its rule: %(name)s.")
                ask.hints.append(hint % {"name": control.options[control.default]})

    def aim(self, fighter: BaseFighter, question: str, enemies: Sequence[BaseFighter]) -> str:
        """The enemy whom the fighter's rule picks, if it has a rule and that picks anyone."""
        if not (rule := self.rules.get(fighter.id)):
            return ""
        if rule == Beast.Aim.REVENGE:
            able = {each.id for each in enemies}
            return next((by for by, hit in self._hits if hit == fighter.id and by in able), "")
        if rule == Beast.Aim.WEAKEST and (known := self._known_life(enemies)):
            least = min(known.values())
            enemies = [each for each in enemies if known.get(each.id) == least]
        return min(self._lot(fighter, question, each) for each in enemies)[1]

    def to_keep(self, asks: list[FighterQuestions[Any]]) -> dict[str, str]:
        """The fields that an undo gives back, so that no target is picked a second time."""
        kept = {
            f"{prefix_of(each)}-{question}": answer
            for each in self.state.by_id
            for question in sorted(STANDING)
            if (answer := self._answer(each, question))
        }
        prefixes = {name.partition("-")[0] for name in kept}
        for ask in asks:
            if ask.prefix in prefixes:
                kept |= {f"{ask.prefix}-{name}": answer for name, answer in ask.foregone.items()}
                kept |= {control.name: control.value for control in ask.controls}
        return kept

    def _answer(self, fighter: str, question: str) -> str:
        values: Mapping[str, str] = self.draft.values
        return values.get(f"{prefix_of(fighter)}-{question}", "")

    def _lot(self, fighter: BaseFighter, question: str, enemy: BaseFighter) -> tuple[bytes, str]:
        """Each enemy draws a lot, which nothing typed, undone or corrected can change.

        The server's key goes into it, so that no player can work it out beforehand.
        """
        drawn = [self.encounter.public_id, self.draft.number, fighter.id, question, enemy.id]
        return salted_hmac("npc target", repr(drawn), algorithm="sha256").digest(), enemy.id

    def _known_life(self, enemies: Sequence[BaseFighter]) -> dict[str, int]:
        """Only what everyone can see, or the choice would give a hidden number away."""
        shown = [each for each in enemies if each.id not in self.encounter.hidden and each.life[1]]
        narrator = self.encounter.system.narrator(self.state, veiled=False)
        if shown and narrator.hides_pool(self.state.vocabulary.life_pool):
            return {}
        return {each.id: each.life[0] for each in shown}

    @cached_property
    def _hits(self) -> list[tuple[str, str]]:
        """Who hit whom in the rounds just before this one, the latest first."""
        last, referee = self.draft.number - 1, self.encounter.referee
        rounds = self.encounter.log.filter(number__gt=last - GRUDGE_ROUNDS, number__lte=last)
        stored = rounds.values_list("events", flat=True) if last else ()
        events = (event for each in stored for event in referee.load_events(each))
        return [hit for event in events for hit in referee.hits(event)][::-1]
