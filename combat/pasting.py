"""From players' pasted posts to the dice of a round, for the GM to confirm."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from combat.draft_dice import key_of
from combat.models import Draft
from combat.rules.dice import Die
from combat.worksheet import Worksheet
from forums.dice.matching import Assignment, Fighter, Proposal, Question, Slot, match_rolls
from forums.dice.paste import read_paste
from forums.dice.reading import Reading, describe
from forums.errors import Refusal
from forums.models import Forum

# A pasted tie calls for dice that the round did not need before it, and those may tie too.
MOST_PASSES = 4


@dataclass(frozen=True)
class Pick:
    """A face for one die, or a sum for several. It travels through the form as one word."""

    value: int
    dice: tuple[Die, ...]
    post: str

    def __str__(self) -> str:
        return f"{self.value}@{'+'.join(map(key_of, self.dice))}@{self.post}"


@dataclass(frozen=True)
class Found:
    """One line to confirm. With a `question`, the GM chooses among the options, or none."""

    roll: str
    value: int
    sides: int | None
    question: str
    options: dict[str, str]


def reading_of(text: str, forum: Forum) -> Reading:
    try:
        return read_paste(text, dice_key=forum.style.dice_key)
    except Refusal as refusal:
        return Reading(warnings=(str(refusal),))


class PasteMatch:
    def __init__(self, sheet: Worksheet, reading: Reading) -> None:
        self.sheet = sheet
        self.dice: dict[str, Die] = {}
        self.proposal = Proposal((), (), ())
        self._match(reading)

    @property
    def found(self) -> list[Found]:
        certain = [self._found(each, "", [each.slots]) for each in self.proposal.assignments]
        return certain + [
            self._found(each, each.text, each.options) for each in self.proposal.questions
        ]

    def picks(self, chosen: Iterable[str]) -> list[Pick]:
        """What the GM confirmed, as long as this paste really offers it."""
        possible = [self._pick(each, each.slots) for each in self.proposal.assignments]
        possible += [
            self._pick(each, slots) for each in self.proposal.questions for slots in each.options
        ]
        offered = {str(pick): pick for pick in possible}
        wanted = [word for word in chosen if word]
        if not wanted or any(word not in offered for word in wanted):
            raise Refusal(_("Look over what was found in the paste, and confirm it."))
        picks = [offered[word] for word in wanted]
        dice = [die for pick in picks for die in pick.dice]
        if len(set(dice)) < len(dice):
            raise Refusal(_("Two rolls are chosen for the same die. Leave one of them out."))
        return picks

    def _match(self, reading: Reading) -> None:
        encounter = self.sheet.encounter
        words, fighters = _purpose_words(self.sheet), _fighters(self.sheet)
        used = {*self.sheet.draft.pasted_posts}
        for digests in encounter.log.exclude(number=self.sheet.draft.number).values_list(
            "pasted_posts", flat=True
        ):
            used.update(digests)
        slots: dict[str, Slot] = {}
        trial = self.sheet
        for _pass in range(MOST_PASSES):
            if not self._widen(slots, trial, words) and _pass:
                break
            open_words = {slot.words for slot in slots.values()}
            closed = [word for names in words.values() if names not in open_words for word in names]
            self.proposal = match_rolls(
                reading, fighters=fighters, slots=[*slots.values()], used=used, closed_words=closed
            )
            draft = _scratch_copy(self.sheet.draft)
            put_in(draft, [self._pick(each, each.slots) for each in self.proposal.assignments])
            trial = Worksheet(encounter, draft)

    def _widen(
        self, slots: dict[str, Slot], trial: Worksheet, words: Mapping[str, tuple[str, ...]]
    ) -> bool:
        """Add the dice that the round would want next. Whether there were any."""
        before = dict(slots)
        hands = trial.outcome.needs if trial.outcome else ()
        groups = {die: key_of(hand[0]) for hand in hands if len(hand) > 1 for die in hand}
        for field in trial.die_fields:
            if field.is_open and (field.name not in slots or field.die in groups):
                die = self.dice[field.name] = field.die
                group = (slots[field.name].sum_group if field.name in slots else "") or groups.get(
                    die, ""
                )
                slots[field.name] = Slot(
                    field.name, die.fighter, die.sides, words[die.purpose], field.is_needed, group
                )
        return slots != before

    def _pick(self, found: Assignment | Question, slots: Sequence[str]) -> Pick:
        return Pick(found.value, tuple(self.dice[key] for key in slots), found.roll.post.digest)

    def _found(
        self, found: Assignment | Question, question: str, options: Iterable[Sequence[str]]
    ) -> Found:
        picks = [self._pick(found, slots) for slots in options]
        source = " · ".join(
            filter(None, (found.roll.author, found.roll.label, describe(found.roll)))
        )
        sides = picks[0].dice[0].sides if len(picks[0].dice) == 1 else None
        return Found(
            source, found.value, sides, question, {str(pick): self._label(pick) for pick in picks}
        )

    def _label(self, pick: Pick) -> str:
        purposes = self.sheet.referee.purposes
        dice = (
            f"{purposes[die.purpose]} {die.index + 1}" if die.index else str(purposes[die.purpose])
            for die in pick.dice
        )
        return f"{self.sheet.opening.by_id[pick.dice[0].fighter].name}: {' + '.join(dice)}"


def put_in(draft: Draft, picks: Iterable[Pick]) -> None:
    for pick in picks:
        first, *others = pick.dice
        if others:
            places = [[die.purpose, die.index] for die in pick.dice]
            draft.sums.append({"fighter": first.fighter, "dice": places, "total": pick.value})
        else:
            draft.values[key_of(first)] = str(pick.value)
            draft.origins[key_of(first)] = [pick.value, "pasted"]
        if pick.post not in draft.pasted_posts:
            draft.pasted_posts.append(pick.post)


def _scratch_copy(draft: Draft) -> Draft:
    scratch = copy.copy(draft)
    scratch.values, scratch.sums = dict(draft.values), list(draft.sums)
    scratch.origins, scratch.pasted_posts = {}, []
    return scratch


def _purpose_words(sheet: Worksheet) -> dict[str, tuple[str, ...]]:
    words: dict[str, tuple[str, ...]] = dict.fromkeys(sheet.referee.purposes, ())
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            for purpose, label in sheet.referee.purposes.items():
                words[purpose] += (str(label),)
    return words


def _fighters(sheet: Worksheet) -> list[Fighter]:
    players = dict(sheet.encounter.participants.values_list("fighter", "character__player_name"))
    return [
        Fighter(each.id, each.name, players.get(each.id) or "") for each in sheet.opening.fighters
    ]
