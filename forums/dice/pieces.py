"""Each face or sum of a paste, with all that its post says of it."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from forums.dice.cleaning import stems_of, words_of
from forums.dice.owners import Fighter, Owners, Ownership, nick_key
from forums.dice.purposes import Aim, Purposes
from forums.dice.reading import Form, PastedRoll, describe
from forums.dice.slots import Purpose, Slot, places_for
from forums.dice.vocabulary import CAPTION, OUT_OF_CHARACTER, ROLLING
from forums.phrases import gettext as _

_BYGONE = re.compile(
    r"\b(?:(?:(?:поза)?прошл|предыдущ)\w{2,3} (?:раз|раунд|ход|пост|брос|круг)\w{0,2}"
    r"|в тот раз|в том раунде|вчера|раньше|до этого"
    r"|у (?:него|не[её]|тебя|вас|противника|соперника)"
    r"|last (?:time|round|turn|post)|previous(?:ly)?|earlier|yesterday)\b"
    r"|\b(?:ему|тебе|ты|you) \0",
    re.I,
)
_STAGE_PROPS = re.compile(
    r"(?:л|ла|ет) кости\b|\b(?:стол[еу]?|трактир\w?|таверн\w|table|tavern|gambl\w{1,4})\b", re.I
)
_MOST_WORDS_BEFORE_ROLL = 4


@dataclass(frozen=True)
class Piece:
    key: str
    roll: PastedRoll
    value: int
    claim: Ownership
    aim: Aim
    ask: str = ""  # why it cannot be certain
    outranked: str = ""  # why it is not even offered

    @property
    def purposes(self) -> frozenset[Purpose]:
        return frozenset().union(*self.aim.named)

    def may_own(self, slot: Slot) -> bool:
        return not self.claim.fighters or slot.fighter in self.claim.fighters

    def places(self, slots: Sequence[Slot]) -> list[tuple[Slot, ...]]:
        """Where it fits, whoever rolled it and whatever for."""
        return places_for(self.roll, self.value, slots)


def pieces_of(
    rolls: Sequence[PastedRoll],
    fighters: Sequence[Fighter],
    slots: Sequence[Slot],
    used: Collection[str],
    closed_words: Collection[str],
    synonyms: Mapping[str, str],
) -> Iterator[Piece]:
    purposes = Purposes(
        {slot.words for slot in slots} | {(word,) for word in closed_words},
        [fighter.name for fighter in fighters],
        synonyms,
    )
    owners = Owners(fighters, purposes.is_caption)
    claims = list(owners.of_each(rolls, {slot.fighter for slot in slots}))
    rivals: dict[int, set[tuple[Form, frozenset[str]]]] = defaultdict(set)
    for roll, claim in zip(rolls, claims, strict=True):
        rivals[roll.post.number].add((roll.form, claim.fighters))
    rolled = {theirs for each in rivals.values() for form, theirs in each if form == Form.ROLLER}
    seen: Counter[str] = Counter()
    for roll, claim, aims in zip(rolls, claims, purposes.of_each(rolls), strict=True):
        mark = _mark(roll)
        seen[mark] += 1
        best = max(
            form
            for form, theirs in rivals[roll.post.number]
            if theirs & claim.fighters or not (theirs and claim.fighters)
        )
        has_rolled = claim.fighters in rolled
        for index, (value, aim) in enumerate(zip(roll.faces or [roll.total], aims, strict=True)):
            ask = _doubt(roll, claim, used) or _weak(roll, aim, best, has_rolled, purposes)
            key = f"{mark}-{seen[mark]}-{index + 1}"
            yield Piece(key, roll, value or 0, claim, aim, ask, _outranked(roll, aim, best))


def _mark(roll: PastedRoll) -> str:
    """What a roll is known by, whatever else is pasted. Posts with no author run together."""
    line = roll.lead.rpartition("\n\n")[2].rstrip().rpartition("\n")[2]
    post = roll.post.digest if roll.post.author else " ".join(words_of(line[-200:]))
    told = [post, nick_key(roll.author), roll.reason, describe(roll)]
    return hashlib.sha256("\n".join(told).encode()).hexdigest()[:12]


def _doubt(roll: PastedRoll, claim: Ownership, used: Collection[str]) -> str:
    if roll.post.digest in used and roll.post.distinctive:
        return _("This post was already used. Count its roll again?")
    return roll.doubt or ("" if len(claim.fighters) == 1 else _("Whose roll is this?"))


def _outranked(roll: PastedRoll, aim: Aim, best: Form) -> str:
    if best == Form.ROLLER and roll.form < best:
        is_meant = roll.form > Form.NOTE and (aim.named or roll.form == Form.NOTATION)
        if not is_meant or _is_bygone(roll):
            return _("A number in the text. The forum's own dice count instead.")
    if roll.form < best and _is_bygone(roll):
        return _("It seems to be an earlier roll, or somebody else's.")
    if roll.form == Form.NOTE and not aim.named and roll.reason:
        return _("The round has no such die.")
    return ""


def _weak(roll: PastedRoll, aim: Aim, best: Form, has_rolled: bool, purposes: Purposes) -> str:
    """`best` is the best form in this post; `has_rolled` tells of a roller in any post."""
    if roll.form == Form.ROLLER:
        return ""
    if _is_bygone(roll):
        return _("It seems to be an earlier roll, or somebody else's.")
    if has_rolled or best == Form.ROLLER:
        return _("This one is typed, though the player also used the forum's dice. Count it?")
    if roll.form == Form.WORDS and not (aim.named or roll.sides):
        if best > roll.form or _is_in_story(roll, purposes):
            return _("Is this a roll, or part of the story?")
    elif roll.form == Form.NOTE and best > roll.form:
        return _("Is this a roll, or part of the story?")
    return ""


def _sentence(roll: PastedRoll) -> str:
    return re.split(r"[.!?…\n]", roll.lead[-200:])[-1]


def _is_bygone(roll: PastedRoll) -> bool:
    clause = re.split(r"[;(]|, (?:а|но|but|and) |\b(?:теперь|сейчас|now)\b", _sentence(roll))[-1]
    afterwards = re.split(r"[.!?…\n,;()]", roll.tail)[0]
    is_told = roll.form <= Form.WORDS or len(clause.split()) <= _MOST_WORDS_BEFORE_ROLL + 1
    return is_told and bool(_BYGONE.search(f"{clause}\0{afterwards}"))


def _is_in_story(roll: PastedRoll, purposes: Purposes) -> bool:
    line, sentence = roll.lead[-200:].rpartition("\n")[2], _sentence(roll)
    stems = stems_of(sentence)
    if not OUT_OF_CHARACTER.isdisjoint(stems_of(line)):
        return False
    if _STAGE_PROPS.search(line) or line.startswith(("—", '"')):
        return True
    if purposes.is_caption(sentence) or not ROLLING.isdisjoint(stems):
        return False
    clause = stems_of(re.split(r"[,:(—]", sentence)[-1])  # «из кармана выпало 5»
    return len(stems) > _MOST_WORDS_BEFORE_ROLL or len(set(clause) - CAPTION) > 1
