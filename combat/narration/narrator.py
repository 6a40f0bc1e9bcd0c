"""Events into words. Russian keeps to the present tense and the nominative, to avoid gender."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import ClassVar, Generic, TypeAlias

from characters.rules.vocabulary import FIGHTING
from combat.narration import phrases
from combat.rules import events
from combat.rules.events import Bonus, Event, Throw
from combat.rules.state import FighterT, LastingEffect, State
from forums.markup.tree import Filling, Inlines, Words, fill, joined
from forums.names import NO_NAMES, Name, Names
from forums.phrases import Phrase
from forums.phrases import gettext as _

# The fighters whose numbers stay untold. True stands for all whose sheets say `hidden`.
Veil: TypeAlias = bool | frozenset[str]


class BaseNarrator(ABC, Generic[FighterT]):
    """Tells of one round. While `veiled`, nothing it says shows a hidden fighter's numbers."""

    # What each of the system's bonuses is called. One that is not here goes unexplained.
    CAUSES: ClassVar[Mapping[str, Phrase]] = {}
    # Explained only where there is room, because every round has them.
    ROUTINE_CAUSES: ClassVar[frozenset[str]] = frozenset()
    PIPS: ClassVar[bool] = False  # draw the pools as wound pips, not as bars

    # Set after the narrator is made, since a system may have an `__init__` of its own.
    names: Names = NO_NAMES
    fates: Mapping[str, str] = MappingProxyType({})  # by fighter, in place of the status's name

    def __init__(self, state: State[FighterT], *, veiled: Veil, detailed: bool = False) -> None:
        self.state = state
        self.veiled = veiled
        self.detailed = detailed

    @abstractmethod
    def prompt(self) -> str:
        """What the players should put in their next posts."""

    def call(self) -> Inlines:
        """The prompt as a post has it. A system overrides it to put a fighter's name in."""
        return (Words(self.prompt()),)

    def awaited(self) -> list[str]:
        """Who moves in the next round."""
        return [fighter.id for fighter in self.state.fighters if fighter.able]

    @abstractmethod
    def sheet(self, fighter: FighterT) -> Sequence[Filling]:
        """The stats, for the opening post."""

    def terms(self, setup: object) -> Inlines:
        return ()

    def marks(self, fighter: FighterT) -> Sequence[Filling]:
        """What a fighter carries into the next round, besides pools and effects."""
        return ()

    def pool(self, fighter: FighterT, pool: str) -> Inlines:
        left, maximum = fighter.pools[pool]
        return (Words(f"{fighter.sheet.vocabulary.pools[pool]} {left}/{maximum}"),)

    def gauged(self, fighter: FighterT) -> list[str]:
        """The pools that get a bar. The first is drawn as health."""
        return list(fighter.pools)

    def gauge(self, fighter: FighterT, pool: str) -> tuple[int, int]:
        """How full the pool's bar is drawn, and its length."""
        return fighter.pools[pool]

    def pool_change(self, fighter: FighterT, pool: str, amount: int) -> Inlines:
        return (Words(f"{fighter.sheet.vocabulary.pools[pool]} {phrases.signed(amount)}"),)

    def pool_change_unseen(self, fighter: FighterT, pool: str, amount: int) -> str:
        """Of a hidden fighter."""
        return phrases.rough_change(fighter.sheet, pool, amount)

    def headline(self, event: Event) -> Inlines:
        """The event's share of the outcome, or nothing. A system adds its own events."""
        match event:
            case events.Joined():
                return self.say(_("%(name)s joins the fight."), event.fighter)
            case events.StatusChanged():
                status = self.state.vocabulary.status(event.status)
                return _by(phrases.status_news(status, self.name(event.fighter)), event.reason)
            case events.MoveUsed():
                return self.say(_("%(name)s uses “%(move)s”."), event.fighter, move=event.name)
            case events.TurnLost():
                return _by(self.say(_("%(name)s loses the turn."), event.fighter), event.name)
            case events.Agreed():
                return _by(fill(_("The fight ends by agreement.")), event.ending.reason)
        return ()

    def aside(self, event: Event) -> Inlines:
        """What the GM ruled and what effects did: said openly, under the outcome."""
        match event:
            case events.PoolChanged():
                return self._pool_changed(event)
            case events.EffectBegan():
                lasting = event.lasting
                told = self.say(
                    "%(name)s: %(effect)s.",
                    event.fighter,
                    effect=self.effect(event.fighter, lasting),
                )
                return ruled(told) if event.by_gm else told
            case events.Spared():
                return ruled(self.say(_("%(name)s survives a deadly blow."), event.fighter))
            case events.EffectEnded():
                told = self.say(
                    _("%(name)s: the effect “%(effect)s” ends."), event.fighter, effect=event.name
                )
                return ruled(told, event.reason) if event.by_gm else told
            case events.RolledFreely() if self.hides(event.throw.fighter):
                told = self.say(_("%(name)s makes a hidden roll."), event.throw.fighter)
                return _by(told, event.reason)
            case events.RolledFreely():
                told = self.say(
                    _("%(name)s rolls %(dice)s: %(sum)s."),
                    event.throw.fighter,
                    dice=Words(event.dice),
                    sum=self.arithmetic(event.throw),
                )
                return _by(told, event.reason)
        return ()

    def skip(self, fighter: str) -> Inlines:
        return self.say(_("%(name)s skips the turn: the deadline has passed."), fighter)

    def sums(self, event: Event) -> Inlines:
        """The event's line of arithmetic, or nothing."""
        return ()

    def all_sums(self, round_events: Sequence[Event]) -> list[Inlines]:
        """A system overrides it to add what only the whole round shows."""
        return spoken(map(self.sums, round_events))

    def bookkeeping(self, event: Event) -> Inlines:
        """What a story leaves to the sums: costs, and the dice of effects."""
        if not isinstance(event, events.PoolChanged) or event.by_gm or event.corrects:
            return ()
        is_cost = event.pool == self.state.vocabulary.cost_pool and event.amount < 0
        is_rolled = event.throw and (event.throw.faces or event.throw.lumps)
        return self._pool_changed(event) if is_cost or is_rolled else ()

    def standing(self, fighter: FighterT) -> list[Filling]:
        """A fighter's line of the state, in pieces."""
        if self.hides(fighter.id):
            return [self.fates.get(fighter.id) or Words(phrases.rough_state(fighter))]
        return [*(self.pool(fighter, pool) for pool in fighter.pools), *self.notes(fighter)]

    def notes(self, fighter: FighterT) -> list[Filling]:
        named = self.fates.get(fighter.id, fighter.status_name)
        status = [named] if fighter.status != FIGHTING else []
        if not fighter.able or self.state.is_over:
            return [*status]
        lasting = [self.effect(fighter.id, effect) for effect in fighter.effects]
        return [*status, *self.marks(fighter), *lasting]

    def effect(self, fighter: str, lasting: LastingEffect) -> Inlines:
        if self.hides(fighter):
            return (
                fill(_("“%(answer)s”"), answer=lasting.name) if lasting.name else fill(_("effect"))
            )
        sheet = self.state.by_id[fighter].sheet
        what = "" if self.hides(lasting.source) else phrases.effect(lasting.effect, sheet)
        until = _("to the end of round %(number)s") % {"number": lasting.last_round}
        details = Words(", ".join(filter(None, (what, until))))
        if not lasting.name:
            return (details,)
        return fill(_("“%(effect)s” — %(details)s"), effect=lasting.name, details=details)

    def hides(self, fighter: str) -> bool:
        if isinstance(self.veiled, bool):
            return self.veiled and self.state.by_id[fighter].sheet.hidden
        return fighter in self.veiled

    def hides_pool(self, pool: str) -> bool:
        """Whether only GMs may see that pool's numbers, whoever's it is."""
        return False

    def name(self, fighter: str) -> str:
        return self.state.by_id[fighter].name

    def who(self, fighter: str) -> Name:
        return self.names.of(fighter, self.name(fighter))

    def say(self, template: str, fighter: str, /, **fillings: Filling) -> Inlines:
        return fill(template, name=self.name(fighter), **fillings)

    def throw(self, throw: Throw, *, faces_only: bool = False) -> Inlines:
        """“Name: 5 + 1 = 6.”"""
        shown = Throw(fighter=throw.fighter, faces=throw.faces) if faces_only else throw
        return self.say("%(name)s: %(sum)s.", throw.fighter, sum=self.arithmetic(shown))

    def arithmetic(self, throw: Throw) -> Inlines:
        if self.hides(throw.fighter):
            return (Words(_("hidden")),)
        dice = [Bonus("die", face) for face in (*throw.faces, *throw.lumps)]
        return self.addition([*dice, *throw.bonuses])

    def addition(self, parts: Sequence[Bonus]) -> Inlines:
        terms: list[Filling] = []
        for part in parts:
            sign = "– " if part.amount < 0 else "+ "
            number = Words(f"{sign}{abs(part.amount)}" if terms else str(part.amount))
            cause = self._cause(part)
            terms.append(
                fill("%(number)s (%(cause)s)", number=number, cause=cause) if cause else number
            )
        if len(parts) != 1:
            terms.append(Words(f"= {events.total_of(parts)}" if parts else "0"))
        return joined(" ", terms)

    def _cause(self, bonus: Bonus) -> Filling:
        if bonus.cause == "effect":
            return bonus.name or Words(_("effect"))
        causes = self.state.vocabulary.causes or self.CAUSES
        if bonus.cause not in causes or (bonus.cause in self.ROUTINE_CAUSES and not self.detailed):
            return ""
        return Words(str(causes[bonus.cause]))

    def _pool_changed(self, event: events.PoolChanged) -> Inlines:
        told = self.say("%(name)s: %(change)s.", event.fighter, change=self._change(event))
        if event.corrects:
            lead = _("An adjustment for round %(number)s.") % {"number": event.corrects}
            return ruled(told, event.reason, lead=lead)
        return ruled(told, event.reason) if event.by_gm else _by(told, event.reason)

    def _change(self, event: events.PoolChanged) -> Inlines:
        fighter = self.state.by_id[event.fighter]
        if self.hides(fighter.id) or self.hides_pool(event.pool):
            return (Words(self.pool_change_unseen(fighter, event.pool, event.amount)),)
        change = self.pool_change(fighter, event.pool, event.amount)
        if not event.amount:
            pool = Words(str(fighter.sheet.vocabulary.pools[event.pool]))
            change = fill(_("%(pool)s unchanged"), pool=pool)
        if event.throw and not self.hides(event.throw.fighter):
            rolled = self.arithmetic(event.throw)
            return fill(_("%(change)s, rolled %(sum)s"), change=change, sum=rolled)
        return change


def _by(told: Inlines, cause: str) -> Inlines:
    """“Name loses the turn (Rockfall).”"""
    if not cause:
        return told
    *sentence, last = told
    if isinstance(last, Words):
        last = Words(last.text.removesuffix("."))
    return (*sentence, last, *fill(" (%(cause)s).", cause=cause.rstrip(".")))


def ruled(told: Inlines, reason: str = "", *, lead: str = "") -> Inlines:
    why = fill(_("Reason: %(reason)s."), reason=reason.rstrip(".")) if reason else ()
    return sentences(Words(lead or _("The GM rules.")), told, why)


def sentences(*parts: Filling) -> Inlines:
    return joined(" ", parts)


def spoken(lines: Iterable[Inlines]) -> list[Inlines]:
    return [line for line in lines if line]
