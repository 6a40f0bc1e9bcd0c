"""What every sheet has when it enters a fight, whatever the system."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from typing import Annotated, ClassVar, Self

from pydantic import Field

from characters.rules.moves import Effect, Move
from characters.rules.vocabulary import Status, Vocabulary
from forums.errors import Refusal
from forums.phrases import Phrase
from forums.phrases import gettext as _
from forums.records import Label, Record, unless

MAX_MOVES = 100
MAX_EXTRA_ATTACKS = 5
ExtraAttacks = Annotated[int, Field(ge=0, le=MAX_EXTRA_ATTACKS)]


@dataclass(frozen=True, kw_only=True)
class BaseSheet(Record):
    # What an effect can raise, and what it can drain or restore, each with its name.
    BONUSES: ClassVar[Mapping[str, Phrase]] = {}
    POOLS: ClassVar[Mapping[str, Phrase]] = {}
    STATUSES: ClassVar[Mapping[str, Status]] = {}
    HAS_FURTHER_BLOWS: ClassVar[bool] = False
    # Made of those four. A class that serves many systems leaves them empty: see `under`.
    vocabulary: ClassVar[Vocabulary] = Vocabulary()

    id: Label = ""
    name: Label = ""
    side: Label = ""
    hidden: bool = False
    salt: Label = ""  # random, so that hidden stats cannot be guessed from a fingerprint
    moves: Annotated[tuple[Move, ...], Field(max_length=MAX_MOVES)] = ()
    # A boss's, in every round.
    extra_attacks: Annotated[ExtraAttacks, unless(0)] = 0

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.vocabulary = Vocabulary(
            pools=cls.POOLS,
            bonuses=cls.BONUSES,
            statuses=cls.STATUSES,
            has_further_blows=cls.HAS_FURTHER_BLOWS,
        )

    def __post_init__(self) -> None:
        if len({move.name for move in self.moves}) < len(self.moves):
            raise Refusal(_("Two moves have the same name."))
        if self.POOLS:
            self._check_moves()

    def under(self, vocabulary: Vocabulary | None) -> Self:
        """The sheet as one of that system's. None stands for the class's own vocabulary."""
        if vocabulary is None and self.POOLS:
            return self
        sheet = copy(self)
        vars(sheet)["vocabulary"] = vocabulary or self.vocabulary
        sheet._check_moves()
        return sheet

    @classmethod
    def check_effect(cls, effect: Effect) -> None:
        cls.vocabulary.check_effect(effect)

    @property
    def has_further_blows(self) -> bool:
        return bool(self.extra_attacks) or any(move.targets > 1 for move in self.moves)

    def _check_moves(self) -> None:
        if self.has_further_blows and not self.vocabulary.has_further_blows:
            raise Refusal(_("This system has no extra attacks, and no moves that strike several."))
        for move in self.moves:
            for effect in move.effects:
                self.vocabulary.check_effect(effect)
