"""A state as a row holds it. Sheets never change in a fight, so it names each by its fighter."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from combat.rules.referee import AnyReferee
from combat.rules.state import AnyState, BaseFighter, State, dump_endings, load_endings
from forums.records import Json, dump, load


class StoredStates:
    def __init__(self, referee: AnyReferee, setup: Json, newcomers: Iterable[Json]) -> None:
        self._referee = referee
        joins = list(newcomers)
        loaded = (*referee.setup.fighters, *referee.load_orders({"joins": joins}).joins)
        self._sheets = {sheet.id: sheet.under(referee.vocabulary) for sheet in loaded}
        # A fighter cannot be loaded without a sheet, and the moves are most of one.
        self._stand_ins = {
            sheet.id: {key: value for key, value in given.items() if key != "moves"}
            for sheet, given in zip(loaded, (*setup["fighters"], *joins), strict=True)
        }

    def dump(self, state: AnyState) -> Json:
        return {
            "rounds": state.rounds,
            "fighters": [self._dump_fighter(fighter) for fighter in state.fighters],
            **dump_endings(state),
        }

    def load(self, stored: Json) -> AnyState:
        return State(
            rounds=stored["rounds"],
            fighters=tuple(map(self._load_fighter, stored["fighters"])),
            **load_endings(stored),
        )

    def _dump_fighter(self, fighter: BaseFighter) -> Json:
        if self._sheets.get(fighter.id) != fighter.sheet:
            return dump(fighter, brief=True)
        return dump(fighter, brief=True, without={"sheet"}) | {"sheet": fighter.id}

    def _load_fighter(self, stored: Json) -> Any:
        kind, name = self._referee.fighter_type, stored["sheet"]
        if not isinstance(name, str):
            return self._referee.load_fighter(stored)
        fighter = load(kind, stored | {"sheet": self._stand_ins[name]})
        return replace(fighter, sheet=self._sheets[name])
