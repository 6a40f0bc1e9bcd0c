"""What a sentence claims about its fighter's round, and how far each claim can be trusted."""

from dataclasses import dataclass, replace
from enum import Enum, auto

STRAY = "+"  # stands for the question of a number that belongs to none
CHANGE = "change"  # stands for the question of «передумал», which unsettles all before it


class Trust(Enum):
    SURE = auto()
    MENTIONED = auto()  # asked about, unless something is sure
    HEDGED = auto()  # casts doubt on another answer, too
    DENIED = auto()


@dataclass(frozen=True, kw_only=True)
class Claim:
    question: str
    value: str | None  # None if the question is spoken of, and its answer is not understood
    trust: Trust = Trust.SURE
    place: tuple[int, ...] = ()  # the post, the sentence, the clause
    is_labelled: bool = False
    is_general: bool = False
    is_firm: bool = False  # enough to make a line of the story a declaration
    mark: int | None = None  # a number said with it: at which wound, or how many times

    def doubted(self, trust: Trust) -> "Claim":
        return replace(self, trust=trust) if self.trust == Trust.SURE else self
