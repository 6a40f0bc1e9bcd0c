"""A round's events as beats: one for each sentence of its story, with no wording yet."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from characters.rules.moves import Effect, Move
from combat.narration import phrases
from combat.narration.narrator import BaseNarrator, sentences
from combat.narration.story import MINUS, with_minus
from combat.rules import events
from combat.rules.effects import move_named
from combat.rules.events import Event, Throw
from combat.rules.fight_file import PlayedRound
from combat.rules.state import FighterT
from forums.markup.lists import listed_text
from forums.markup.tree import Inlines
from forums.phrases import gettext as _
from forums.phrases import ngettext, pgettext
from forums.wordings.things import with_move, with_weapon

EventT = TypeVar("EventT", bound=Event)

STATUSES = frozenset({"weakened", "down", "unconscious", "dead", "fled", "surrendered"})


@dataclass(frozen=True)
class Beat:
    outcome: str
    actor: str = ""
    target: str = ""
    values: Mapping[str, str] = field(default_factory=dict)
    # The forum's own outcomes, whose wordings come first: the key and the word of each.
    named: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Passage:
    """One line of the post: what a fighter did, and what came of it."""

    actor: str
    parts: list[Beat | Inlines]
    target: str = ""


class BaseTeller(Generic[FighterT]):
    """A system adds its own events to `tell`. What nobody words is told in the plain style."""

    def __init__(
        self, narrator: BaseNarrator[FighterT], played: PlayedRound, language: str
    ) -> None:
        self.narrator = narrator
        self.played = played
        self.language = language
        self.fighters = narrator.state.by_id
        # Those not told yet. A sentence takes all that it tells out of here.
        self.ahead = list(played.events)
        self._passages: list[Passage] = []
        self._moves: dict[str, Move] = {}  # those that a blow is going to name
        self._struck: dict[str, set[str]] = {}  # whom each fighter has struck with such a move

    def passages(self) -> list[Passage]:
        while self.ahead:
            self.tell(self.ahead.pop(0))
        return self._passages or [Passage("", [Beat("quiet")])]

    def blow_of(self, event: Event) -> tuple[str, str] | None:
        """The attacker and the target, if the event is a blow, landed or not."""
        return None

    def harms(self, event: Event, fighter: str) -> bool:
        """Whether the event may be what puts the fighter out."""
        return isinstance(event, events.PoolChanged) and event.fighter == fighter

    def amount(self, amount: str, *, is_loss: bool) -> str:
        """A change to the life pool."""
        return (MINUS if is_loss else "+") + amount

    def move_kind(self) -> str:
        return pgettext("with what: the word before a name in quotes", "move")

    def tell(self, event: Event) -> None:
        match event:
            case events.MoveUsed():
                self._move_used(event)
            case events.Joined():
                self.add(Beat("joins", event.fighter))
            case events.StatusChanged(reason="") if event.status in STATUSES:
                self.follow(Beat(event.status, event.fighter), event.fighter)
            case events.StatusChanged():
                self.follow(self.narrator.headline(event), event.fighter)
            case events.Spared():
                # The blow's own sentence says that they are left unconscious.
                self.follow(Beat("spared", event.fighter), event.fighter)
            case events.TurnLost() if event.name:
                self.add(Beat("turn_lost", event.fighter, values={"effect": event.name}))
            case events.PoolChanged() if self.lingers(event):
                self._linger(event)
            case events.EffectEnded(by_gm=False):
                self.wear_off(event.fighter, event.name)
            case _:
                told = sentences(self.narrator.headline(event), self.narrator.aside(event))
                self.add(told, getattr(event, "fighter", ""))

    def add(self, part: Beat | Inlines, fighter: str = "") -> None:
        """It goes on from the same fighter's last words, unless those were a blow or a ruling."""
        actor, target = (part.actor, part.target) if isinstance(part, Beat) else (fighter, "")
        last = self._passages[-1] if self._passages else None
        is_told = last and all(isinstance(each, Beat) for each in (*last.parts, part))
        if is_told and last and actor and (last.actor, last.target) == (actor, ""):
            last.parts.append(part)
            last.target = target
        elif part:
            self._passages.append(Passage(actor, [part], target))

    def follow(self, part: Beat | Inlines, fighter: str) -> None:
        """A consequence stays on the line that the fighter was last named in."""
        last = self._passages[-1] if self._passages else None
        if part and last and fighter in {last.actor, last.target}:
            last.parts.append(part)
        else:
            self.add(part, fighter)

    def begin(self, beat: Beat) -> None:
        """On a line of its own."""
        self._passages.append(Passage(beat.actor, [beat]))

    def then(self, beat: Beat) -> None:
        """On the same line, whomever it is about."""
        self._passages[-1].parts.append(beat)

    def take(self, kind: type[EventT], fits: Callable[[EventT], bool]) -> EventT | None:
        for position, event in enumerate(self.ahead):
            if isinstance(event, kind) and fits(event):
                del self.ahead[position]
                return event
        return None

    def margin(self, first: Throw, second: Throw) -> int | None:
        """None if either is hidden: with the faces in view, “barely” would give a stat away."""
        return None if self.is_secret(first.fighter, second.fighter) else first.total - second.total

    def is_secret(self, *fighters: str) -> bool:
        return any(map(self.narrator.hides, fighters))

    def fall_of(self, target: str, statuses: Sequence[str]) -> str:
        """The status, if it is one of these, to which the blow now being told brings its target."""
        for position, event in enumerate(self.ahead):
            if isinstance(event, events.StatusChanged) and event.fighter == target:
                if event.status not in statuses or event.reason:
                    break
                del self.ahead[position]
                return event.status
            if self.harms(event, target):
                break
        return ""

    def blow(
        self,
        outcome: str,
        attacker: str,
        target: str,
        *,
        harm: str | None,
        weapon: str = "",
        is_extra: bool | None = None,
    ) -> None:
        """`harm` is None for a miss, and empty for a hit with no number to show.

        `is_extra` is for a system that tells a boss's blows out of their order.
        """
        means = with_weapon(weapon, self.language) if weapon else ""
        results, others = [harm or ""], dict[str, list[str]]()
        if is_extra is None:
            is_extra = self._comes_after_the_move(attacker, target)
        if move := None if is_extra else self._moves.get(attacker):
            means = with_move(move.name, self.language, self.move_kind())
            if harm is not None:
                others = self._effects(move, attacker, "on_hit", target)
                results += others.pop(target, ())
        is_secret = self.narrator.hides(attacker) and not move
        values = {"with": "" if is_secret else means, "result": summed_up(results)}
        self.add(Beat(outcome, attacker, target, values))
        self.tell_others(others)

    def wear_off(self, fighter: str, effect: str) -> None:
        """It is no news after the fight, nor in a round whose turn it has just cost."""
        lost = events.TurnLost(fighter=fighter, name=effect)
        is_news = self.fighters[fighter].able and not self.narrator.state.is_over
        if effect and is_news and lost not in self.played.events:
            self.follow(Beat("wears_off", fighter, values={"effect": effect}), fighter)

    def lingers(self, event: events.PoolChanged) -> bool:
        """Whether a lasting effect made the change."""
        ended = (it for it in self.ahead if isinstance(it, events.EffectEnded))
        names = [
            *(it.name for it in self.fighters[event.fighter].effects if it.effect.changes_pool),
            *(it.name for it in ended if it.fighter == event.fighter),
            *(it.lasting.name for it in self._begun(event.fighter)),
        ]
        return bool(event.reason) and not event.by_gm and event.reason in names

    def _comes_after_the_move(self, attacker: str, target: str) -> bool:
        """A boss's extra attacks come after the blows of its move, and are made without it."""
        struck = self._struck.setdefault(attacker, set())
        is_swept = target in self._swept(attacker) and target not in struck
        extra = self.played.record.get("extra_attacks", {}).get(attacker, ())
        if attacker not in self._moves or (struck and target in extra and not is_swept):
            return True
        struck.add(target)
        return False

    def _swept(self, user: str) -> Sequence[str]:
        """Whom the fighter's move strikes besides its target."""
        also: Sequence[str] = self.played.record.get("moves", {}).get(user, {}).get("also", ())
        return also

    def _begun(self, fighter: str) -> list[events.EffectBegan]:
        begun = (it for it in self.played.events if isinstance(it, events.EffectBegan))
        return [it for it in begun if it.fighter == fighter and it.lasting.effect.changes_pool]

    def _linger(self, event: events.PoolChanged) -> None:
        if not event.amount:
            return
        outcome, key = "mends", (event.fighter, event.reason)
        if event.amount < 0:
            ended = self.take(events.EffectEnded, lambda it: (it.fighter, it.name) == key)
            outcome = "lingers_last" if ended else "lingers"
        values = {"effect": event.reason, "result": self._change(event)}
        self.begin(Beat(outcome, event.fighter, values=values))

    def _move_used(self, event: events.MoveUsed) -> None:
        """A move that is part of a blow has no sentence of its own."""
        user = event.fighter
        move = move_named(self.fighters[user], event.name)
        effects = self._effects(move, user, "at_once")
        self._take_cost(move, user)
        self._moves.pop(user, None)
        if _is_offensive(move) and self._strikes_next(user):
            self._moves[user] = move
            if all(_serves_the_blow(it) for it in move.effects if it.when == "at_once"):
                return
        means = with_move(move.name, self.language, self.move_kind())
        values = {"move": move.name, "with": means, "result": summed_up(effects.pop(user, ()))}
        self.add(Beat("move", user, values=values))
        self.tell_others(effects)

    def _strikes_next(self, fighter: str) -> bool:
        for event in self.ahead:
            if isinstance(event, events.MoveUsed) and event.fighter == fighter:
                break
            if (blow := self.blow_of(event)) and blow[0] == fighter:
                return True
        return False

    def _take_cost(self, move: Move, user: str) -> None:
        """The sums show it."""
        cost = user, move.name, self.narrator.state.vocabulary.cost_pool
        if move.cost:
            self.take(events.PoolChanged, lambda it: (it.fighter, it.reason, it.pool) == cost)

    def _effects(self, move: Move, user: str, when: str, target: str = "") -> dict[str, list[str]]:
        """What the move did at that moment, for each fighter."""
        told: dict[str, list[str]] = {}
        for effect in move.effects:
            others = self._swept(user) if (when, effect.on) == ("at_once", "target") else ()
            for _each in range(1 + len(others)) if effect.when == when else ():
                if found := self._effect(effect, move.name, user, target):
                    told.setdefault(found[0], []).append(found[1])
        return told

    def _effect(self, effect: Effect, name: str, user: str, target: str) -> tuple[str, str] | None:
        def is_on(fighter: str) -> bool:
            return fighter == user if effect.on == "self" else target in {"", fighter}

        if effect.changes_pool and not effect.rounds:
            changed = self.take(
                events.PoolChanged, lambda it: it.reason == name and is_on(it.fighter)
            )
            return (changed.fighter, self._change(changed)) if changed else None
        own = name, effect, user
        began = self.take(
            events.EffectBegan,
            lambda it: (
                (it.lasting.name, it.lasting.effect, it.lasting.source) == own and is_on(it.fighter)
            ),
        )
        if began is None or not self.fighters[began.fighter].able:
            return None
        if self.is_secret(user, began.fighter):
            return began.fighter, _("the effect takes hold")
        return began.fighter, self._lasting(effect, began.fighter)

    def _lasting(self, effect: Effect, fighter: str) -> str:
        sheet, rounds = self.fighters[fighter].sheet, max(effect.rounds, 1)
        if effect.changes_pool:
            change = self._pool_amount(effect.to, effect.amount, is_loss=effect.kind == "damage")
            if rounds == 1:
                return _("%(change)s a little later") % {"change": change}
            template = ngettext(
                "%(change)s a round for %(count)s round",
                "%(change)s a round for %(count)s rounds",
                rounds,
            )
            return template % {"change": change, "count": rounds}
        names = {"lost_turn": _("a lost turn"), "sure_hit": _("a sure hit")}
        what = names.get(effect.kind) or with_minus(phrases.effect(effect, sheet))
        if rounds == 1 and (effect.kind != "bonus" or effect.when == "at_once"):
            return what
        template = ngettext(
            "%(effect)s for %(count)s round", "%(effect)s for %(count)s rounds", rounds
        )
        return template % {"effect": what, "count": rounds}

    def _change(self, event: events.PoolChanged) -> str:
        if self.narrator.hides(event.fighter) or self.narrator.hides_pool(event.pool):
            return ""
        if not event.amount:
            return _("no change")
        return self._pool_amount(event.pool, str(abs(event.amount)), is_loss=event.amount < 0)

    def _pool_amount(self, pool: str, amount: str, *, is_loss: bool) -> str:
        vocabulary = self.narrator.state.vocabulary
        amount = f"({amount})" if {"+", "-"}.intersection(amount) else amount
        told = self.amount(amount, is_loss=is_loss)
        return told if pool in {"", vocabulary.life_pool} else f"{told} ({vocabulary.pools[pool]})"

    def tell_others(self, effects: Mapping[str, Sequence[str]]) -> None:
        for fighter, results in effects.items():
            if (result := summed_up(results)) != _("no change"):
                self.then(Beat("affected", fighter, values={"result": result}))


def _is_offensive(move: Move) -> bool:
    """Healing oneself, or hiding in mist, is something else than the blow that follows."""
    effects = (it.when == "on_hit" or _serves_the_blow(it) for it in move.effects)
    return bool(move.attack) or move.harmless or not move.effects or any(effects)


def _serves_the_blow(effect: Effect) -> bool:
    """Such an effect is spent within the round, and shows in the sums."""
    return effect.kind in {"bonus", "sure_hit"} and effect.rounds <= 1


def summed_up(results: Sequence[str]) -> str:
    """A result that came twice is told once."""
    return listed_text(dict.fromkeys(results))
