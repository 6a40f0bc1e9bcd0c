"""`resolve`: the one path from a state, declarations and dice to the next state."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, Protocol, Self, TypeAlias

from characters.rules.fighter import BaseSheet
from characters.rules.vocabulary import Vocabulary
from combat.rules import effects, further_blows
from combat.rules.dice import DiceMissing, DiceSource, Die, Hand, Lump, Tray
from combat.rules.events import COMMON_EVENTS, Agreed, Event, Joined
from combat.rules.orders import FreeRoll
from combat.rules.resolver import BaseRoundResolver, OrdersT, SetupT
from combat.rules.rulings import apply_ruling
from combat.rules.state import FighterT, State, dump_endings
from forums.errors import Refusal, refusals_at
from forums.limits import MAX_FIGHTERS, MAX_ROUNDS, MAX_SIDES
from forums.phrases import Phrase, gettext_lazy, pgettext_lazy
from forums.phrases import gettext as _
from forums.records import Json, dump, load

SHEETS_AT_ONCE = 5
COMMON_PURPOSES: Mapping[str, Phrase] = {
    "effect": pgettext_lazy("purpose of a die", "effect"),
    "free": gettext_lazy("free roll"),
}


@dataclass(frozen=True, kw_only=True)
class Resolution(Generic[FighterT]):
    """While `needs` is not empty, `state` is the one before the round and `events` are partial."""

    state: State[FighterT]
    events: tuple[Event, ...]
    used: Mapping[Die, int]
    used_lumps: tuple[Lump, ...]
    needs: tuple[Hand, ...] = ()
    causes: Mapping[Die, object] = field(default_factory=dict)

    @property
    def missing(self) -> list[Die]:
        return [die for hand in self.needs for die in hand]


class BaseReferee(ABC, Generic[SetupT, FighterT, OrdersT]):
    """A system's rules, bound to the sheets and house rules of one fight."""

    PURPOSES: ClassVar[Mapping[str, Phrase]] = {}
    # Other words that players put beside a die of that purpose, parted by spaces.
    SYNONYMS: ClassVar[Mapping[str, str]] = {}
    # Whether the page keeps a purpose's dice together, and not the first dice of all purposes.
    DICE_BY_PURPOSE: ClassVar[bool] = False
    # Whether a second die of one purpose against one opponent always means a second exchange.
    DICE_BY_EXCHANGE: ClassVar[bool] = False
    EVENTS: ClassVar[tuple[type[Event], ...]]
    setup_type: type[SetupT]
    fighter_type: type[FighterT]
    orders_type: type[OrdersT]
    resolver_type: type[BaseRoundResolver[SetupT, FighterT, OrdersT]]
    vocabulary: Vocabulary | None = None  # the system's, where the classes do not hold it

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "bout_type" in vars(cls):  # its name in version 0.1.0
            cls.resolver_type = vars(cls)["bout_type"]

    def __init__(self, setup: SetupT) -> None:
        self.setup = setup

    @classmethod
    def from_json(cls, setup: Json) -> Self:
        sheets: Any = setup.get("fighters")
        if not _is_crowd(sheets):
            return cls(load(cls.setup_type, setup))
        # Checking takes many times a sheet's size in memory, and the moves are most of a sheet.
        bare = [{key: value for key, value in each.items() if key != "moves"} for each in sheets]
        outline = load(cls.setup_type, setup | {"fighters": bare})
        fighters = tuple(
            load(type(outline.fighters[position]), sheet, at=f"fighters[{position}]")
            for position, sheet in enumerate(sheets)
        )
        return cls(replace(outline, fighters=fighters))

    @abstractmethod
    def enter(self, sheet: Any) -> FighterT:
        """A fresh fighter."""

    @abstractmethod
    def dice_ahead(self, state: State[FighterT], orders: OrdersT) -> Sequence[Die]:
        """The dice that the round will probably want, so that all can be rolled in one post."""

    def largest_face(self, fighter: FighterT, purpose: str) -> int:
        """What a face that the round left over is checked against."""
        return MAX_SIDES

    def would_repeat(self, before: State[FighterT], after: State[FighterT]) -> bool:
        """Whether a round that took no dice and changed no pool would come again just so."""
        return True

    def hits(self, event: Event) -> Iterable[tuple[str, str]]:
        """Who hit whom in the event, for all to see. An NPC may strike back."""
        return ()

    def purpose_named(self, written: str) -> str:
        """For a system in which a file may spell a purpose in several ways."""
        return written

    def summary(self, last_round: Sequence[Event]) -> Json:
        """What `replay --json` prints besides the usual."""
        return {}

    @property
    def purposes(self) -> Mapping[str, Phrase]:
        own = self.vocabulary and self.vocabulary.purposes
        return {**(own or self.PURPOSES), **COMMON_PURPOSES}

    @property
    def synonyms(self) -> Mapping[str, str]:
        return (self.vocabulary and self.vocabulary.synonyms) or self.SYNONYMS

    def start(self) -> State[FighterT]:
        fighters: dict[str, FighterT] = {}
        self._admit(fighters, self.setup.fighters, "fighters")
        if len(fighters) <= 1:
            raise Refusal("fighters: " + _("A fight needs at least two fighters."))
        return State(fighters=tuple(fighters.values()))

    def resolve(
        self, state: State[FighterT], orders: OrdersT, dice: DiceSource
    ) -> Resolution[FighterT]:
        # The blow that ended the fight can be the very mistake that an adjustment makes up for.
        if state.ending or (state.is_over and not orders.adjusts):
            raise Refusal(_("The fight is already over."))
        if state.rounds >= MAX_ROUNDS and not orders.ending:
            cause = _("A fight has at most %(limit)s rounds. It can still be ended by agreement.")
            raise Refusal(cause % {"limit": MAX_ROUNDS})
        resolver = self.resolver_type(self.setup, state, orders, Tray(dice, orders.withdrawn_dice))
        needs: tuple[Hand, ...] = ()
        try:
            self._open(resolver)
            self._fight(resolver)
        except DiceMissing as missing:
            needs = missing.hands
        else:
            state = State(
                rounds=resolver.round,
                fighters=tuple(resolver.fighters.values()),
                ending=orders.ending,
                decision=resolver.decision,
            )
        return Resolution(
            state=state,
            events=tuple(resolver.events),
            used=resolver.tray.used,
            used_lumps=tuple(resolver.tray.used_lumps),
            needs=needs,
            causes=resolver.tray.causes,
        )

    def opening(self, state: State[FighterT], orders: OrdersT, dice: DiceSource) -> State[FighterT]:
        """The state in which the declarations are made: after newcomers and the GM's rulings."""
        if not (orders.joins or orders.rulings or orders.ending):
            return state
        # A free roll changes nobody, so the rulings after it need not wait for its dice.
        rulings = tuple(ruling for ruling in orders.rulings if not isinstance(ruling, FreeRoll))
        tray = Tray(dice, orders.withdrawn_dice)
        resolver = self.resolver_type(self.setup, state, replace(orders, rulings=rulings), tray)
        with suppress(DiceMissing):
            self._open(resolver)
        return replace(state, fighters=tuple(resolver.fighters.values()), ending=orders.ending)

    def _open(self, resolver: BaseRoundResolver[SetupT, FighterT, OrdersT]) -> None:
        self._admit(resolver.fighters, resolver.orders.joins, "joins")
        resolver.events.extend(Joined(fighter=sheet.id) for sheet in resolver.orders.joins)
        for position, ruling in enumerate(resolver.orders.rulings):
            with refusals_at(f"rulings[{position}]"):
                apply_ruling(resolver, ruling)
        if ending := resolver.orders.ending:
            if ending.winner is not None:
                with refusals_at("ending"):
                    self._check_winner(resolver.fighters.values(), ending.winner)
            resolver.tell(Agreed(ending=ending))

    def _check_winner(self, fighters: Iterable[FighterT], side: str) -> None:
        members = [fighter for fighter in fighters if fighter.side == side]
        if not members:
            raise Refusal(_("There is no side “%(id)s”.") % {"id": side})
        if self.setup.leavers_cannot_win and all(fighter.left for fighter in members):
            raise Refusal(_("A side that has surrendered or fled cannot win."))

    def _fight(self, resolver: BaseRoundResolver[SetupT, FighterT, OrdersT]) -> None:
        if resolver.orders.ending or resolver.is_over:
            return
        for fighter, use in resolver.orders.moves.items():
            with refusals_at(f"moves.{fighter}"):
                effects.check_move(resolver, fighter, use)
        further_blows.check(resolver)
        resolver.check()
        resolver.play()
        if not resolver.is_over:
            effects.end_round(resolver)
            resolver.close()

    def _admit(self, fighters: dict[str, FighterT], sheets: Sequence[BaseSheet], key: str) -> None:
        if len(fighters) + len(sheets) > MAX_FIGHTERS:
            cause = _("A fight has at most %(limit)s fighters.") % {"limit": MAX_FIGHTERS}
            raise Refusal(f"{key}: {cause}")
        for position, sheet in enumerate(sheets):
            with refusals_at(f"{key}[{position}]"):
                if not sheet.id:
                    raise Refusal(_("A fighter needs an id."))
                if sheet.id in fighters:
                    raise Refusal(_("Two fighters have the id “%(id)s”.") % {"id": sheet.id})
                fighters[sheet.id] = self.enter(sheet.under(self.vocabulary))

    def load_orders(self, orders: Json) -> OrdersT:
        return load(self.orders_type, orders)

    def load_fighter(self, stored: Json) -> FighterT:
        fighter = load(self.fighter_type, stored)
        sheet = fighter.sheet.under(self.vocabulary)
        return fighter if sheet is fighter.sheet else replace(fighter, sheet=sheet)

    def load_events(self, stored: Iterable[tuple[str, Json]]) -> tuple[Event, ...]:
        known: tuple[type[Event], ...] = (*COMMON_EVENTS, *self.EVENTS)
        kinds = {kind.KEY: kind for kind in known}
        return tuple(load(kinds[kind], facts) for kind, facts in stored)


def _is_crowd(sheets: object) -> bool:
    if not isinstance(sheets, list) or len(sheets) <= SHEETS_AT_ONCE:
        return False
    return all(isinstance(each, dict) for each in sheets) and any(
        each.get("moves") for each in sheets
    )


AnyReferee: TypeAlias = BaseReferee[Any, Any, Any]


class RefereeMaker(Protocol):
    def from_json(self, setup: Json) -> AnyReferee: ...


def dump_state(state: State[FighterT]) -> Json:
    return {
        "rounds": state.rounds,
        "fighters": [dump(fighter, brief=True) for fighter in state.fighters],
        **dump_endings(state),
    }


def dump_events(events: Iterable[Event]) -> list[list[str | Json]]:
    return [[event.KEY, dump(event, brief=True)] for event in events]


Outcome = Resolution  # its name in version 0.1.0
