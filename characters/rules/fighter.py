"""What every sheet has when it enters a fight, whatever the system."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, ClassVar

from pydantic import Field

from characters.rules.moves import Effect, Move
from forums.errors import Refusal
from forums.phrases import Phrase
from forums.phrases import gettext as _
from forums.records import Label, Record

MAX_MOVES = 100


@dataclass(frozen=True, kw_only=True)
class BaseSheet(Record):
    # What an effect can raise, and what it can drain or restore, each with its name.
    BONUSES: ClassVar[Mapping[str, Phrase]] = {}
    POOLS: ClassVar[Mapping[str, Phrase]] = {}

    id: Label = ""
    name: Label = ""
    side: Label = ""
    hidden: bool = False
    salt: Label = ""  # random, so that hidden stats cannot be guessed from a fingerprint
    moves: Annotated[tuple[Move, ...], Field(max_length=MAX_MOVES)] = ()

    def __post_init__(self) -> None:
        if len({move.name for move in self.moves}) < len(self.moves):
            raise Refusal(_("Two moves have the same name."))
        for move in self.moves:
            for effect in move.effects:
                self.check_effect(effect)

    @classmethod
    def check_effect(cls, effect: Effect) -> None:
        if effect.kind == "bonus":
            known = cls.BONUSES
        elif effect.changes_pool and effect.to:
            known = cls.POOLS
        else:
            return
        if effect.to not in known:
            raise Refusal(
                _("An effect cannot change “%(to)s”. It can change: %(known)s.")
                % {"to": effect.to, "known": ", ".join(known)}
            )
