"""From players' pasted posts to the dice of a round, for the GM to confirm."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from django.conf import settings
from django.utils import translation
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from characters.systems import sheet_system
from combat.drafting.dice import key_of
from combat.drafting.preview import DieField, RoundPreview
from combat.models import Draft
from combat.models.selectors import nick_holders
from combat.rules.dice import Die
from forums.dice.matching import (
    Assignment,
    Fighter,
    MatchedRolls,
    Question,
    Slot,
    match_rolls,
    nick_key,
)
from forums.dice.paste import read_paste
from forums.dice.reading import Reading, describe
from forums.errors import Refusal
from forums.limits import MAX_NAME
from forums.models import Forum
from forums.text import one_line

# A pasted tie calls for dice that the round did not need before it, and those may tie too.
MOST_PASSES = 4
LEFT_OUT = "-"
# Lines times dice. It covers every die of the largest fight; lines past it get short lists.
MOST_OPTIONS = 10_000

Line: TypeAlias = Assignment | Question


@dataclass(frozen=True)
class Pick:
    """A face for one die, or a sum for several. It travels through the form as one word."""

    value: int
    dice: tuple[Die, ...]
    post: str

    def __str__(self) -> str:
        return f"{self.value}@{'+'.join(map(key_of, self.dice))}@{self.post}"


@dataclass(frozen=True, kw_only=True)
class Found:
    """One line of a paste. The GM gives it to one of the options, or leaves it out."""

    key: str
    roll: str
    value: int
    sides: int | None
    options: dict[str, str]
    chosen: str  # one of the options, LEFT_OUT, or empty while the question is open
    question: str = ""
    remark: str = ""


def reading_of(text: str, forum: Forum, purposes: Iterable[str] = ()) -> Reading:
    """`purposes` are names of rolls besides those of the forum's system."""
    own = map(str, sheet_system(forum).vocabulary.purposes.values())
    try:
        return read_paste(text, dice_key=forum.style.dice_key, purposes=[*own, *purposes])
    except Refusal as refusal:
        return Reading(warnings=(str(refusal),))


class PasteMatch:
    """`chosen` holds what the GM has chosen so far, by the lines' keys."""

    def __init__(
        self,
        preview: RoundPreview,
        reading: Reading,
        chosen: Mapping[str, str] | None = None,
        *,
        fighters: Sequence[Fighter] = (),
    ) -> None:
        self.preview, self.chosen = preview, chosen or {}
        self.dice: dict[str, Die] = {}
        self._fields: dict[Die, DieField] = {}
        self._fighters = fighters or fighters_of(preview)
        self._unaided = self.proposal = self._match(reading, self._fighters)
        # One answer about a nick settles that author's other lines.
        if told := self.nicks_learnt:
            self.proposal = self._match(reading, knowing(self._fighters, told))

    @cached_property
    def found(self) -> list[Found]:
        given = {die for pick in self._picks_chosen(self.proposal).values() for die in pick.dice}
        found, room = [], MOST_OPTIONS
        for line in lines_of(self.proposal):
            found.append(self._found(line, given, is_brief=room <= 0))
            room -= len(found[-1].options)
        return found

    @property
    def has_dice(self) -> bool:
        return any(item.chosen != LEFT_OUT for item in self.found)

    @property
    def shown(self) -> list[Pick]:
        """The dice that the lines stand at now."""
        lines = zip(lines_of(self.proposal), self.found, strict=True)
        return [self._offers(line)[it.chosen] for line, it in lines if it.chosen in it.options]

    def confirmed(self, *, all_seen: bool, may_be_none: bool = False) -> list[Pick]:
        """What the GM confirmed, as long as this paste really offers it."""
        lines = lines_of(self.proposal)
        offered = {word: pick for line in lines for word, pick in self._offers(line).items()}
        wanted = [word for word in self.chosen.values() if word not in {"", LEFT_OUT}]
        unseen = all_seen and any(line.key not in self.chosen for line in lines)
        if unseen or any(word not in offered for word in wanted):
            raise Refusal(_("Look over what was found in the paste, and confirm it."))
        if all_seen and not all(self.chosen.values()):
            raise Refusal(_("Choose a die for each roll that is asked about, or leave it out."))
        if not (wanted or may_be_none):
            raise Refusal(_("No roll is chosen. Choose a die for one, or clear the paste."))
        picks = [offered[word] for word in wanted]
        dice = [die for pick in picks for die in pick.dice]
        if len(set(dice)) < len(dice):
            raise Refusal(_("Two rolls are chosen for the same die. Leave one of them out."))
        return picks

    @property
    def nicks_learnt(self) -> dict[str, set[str]]:
        """The fighters of each nick about whose rolls the GM has decided, and not the paste."""
        known = {nick_key(nick) for each in self._fighters for nick in each.nicks}
        picks = self._picks_chosen(self._unaided)
        owners: dict[str, set[str]] = {}
        decided = set()
        for line in lines_of(self._unaided):
            nick = one_line(line.roll.author)[:MAX_NAME]
            is_nick = line.stranger or nick_key(nick) in known
            if nick and is_nick and line.key in picks:
                fighter = picks[line.key].dice[0].fighter
                owners.setdefault(nick, set()).add(fighter)
                if not isinstance(line, Assignment) or self.dice[line.slots[0]].fighter != fighter:
                    decided.add(nick)
        return {nick: fighters for nick, fighters in owners.items() if nick in decided}

    def _match(self, reading: Reading, fighters: Sequence[Fighter]) -> MatchedRolls:
        encounter = self.preview.encounter
        words = _purpose_words(self.preview)
        slots: dict[str, Slot] = {}
        filled = self._filled(words)
        proposal, trial = MatchedRolls((), (), ()), self.preview
        for _pass in range(MOST_PASSES):
            if not self._widen(slots, trial, words) and _pass:
                break
            open_words = {slot.words for slot in slots.values()}
            closed = [word for names in words.values() if names not in open_words for word in names]
            proposal = match_rolls(
                reading,
                fighters=fighters,
                slots=[*slots.values()],
                used=self._used_posts,
                closed_words=closed,
                synonyms=_synonyms(self.preview),
                filled=filled,
            )
            draft = scratch_copy(self.preview.draft)
            certain = (each for each in proposal.assignments if each.key not in self.chosen)
            put_in(draft, [self._pick(each, each.slots) for each in certain])
            put_in(draft, self._picks_chosen(proposal).values())
            trial = RoundPreview(encounter, draft)
        return proposal

    def _filled(self, words: Mapping[str, tuple[str, ...]]) -> dict[Slot, int]:
        filled = {}
        for field in self.preview.die_fields:
            if field.value and not field.roll:
                die = self.dice[field.name] = field.die
                self._fields[die] = field
                slot = Slot(field.name, die.fighter, die.sides, words[die.purpose], needed=False)
                filled[slot] = self.preview.dice.face(die) or 0
        return filled

    @cached_property
    def _used_posts(self) -> set[str]:
        return {*self.preview.draft.pasted_posts, *posts_of_other_rounds(self.preview)}

    def _widen(
        self, slots: dict[str, Slot], trial: RoundPreview, words: Mapping[str, tuple[str, ...]]
    ) -> bool:
        """Add the dice that the round would want next. Whether there were any."""
        before = dict(slots)
        hands = trial.outcome.needs if trial.outcome else ()
        groups = {die: key_of(hand[0]) for hand in hands if len(hand) > 1 for die in hand}
        for field in trial.die_fields:
            self._fields[field.die] = field
            if field.is_open and (field.name not in slots or field.die in groups):
                die = self.dice[field.name] = field.die
                group = (slots[field.name].sum_group if field.name in slots else "") or groups.get(
                    die, ""
                )
                slots[field.name] = Slot(
                    field.name, die.fighter, die.sides, words[die.purpose], field.is_needed, group
                )
        return slots != before

    def _pick(self, line: Line, slots: Sequence[str]) -> Pick:
        return Pick(line.value, tuple(self.dice[key] for key in slots), line.roll.post.digest)

    def _offers(self, line: Line) -> dict[str, Pick]:
        picks = (self._pick(line, slots) for slots in line.alternatives)
        return {str(pick): pick for pick in picks}

    def _picks_chosen(self, proposal: MatchedRolls) -> dict[str, Pick]:
        lines = (line for line in lines_of(proposal) if line.key in self.chosen)
        picks = ((line.key, self._offers(line).get(self.chosen[line.key])) for line in lines)
        return {key: pick for key, pick in picks if pick}

    def _found(self, line: Line, given: set[Die], *, is_brief: bool) -> Found:
        """`given` are the dice for which the GM has chosen a roll."""
        offers = self._offers(line)
        chosen = question = remark = ""
        if isinstance(line, Assignment):
            proposed = self._pick(line, line.slots)
            chosen = str(proposed)
            if not given.isdisjoint(proposed.dice):
                chosen, question = "", _("Which die is this?")
        elif line.options:
            question = line.text
        else:
            chosen, remark = LEFT_OUT, line.text
        if self.chosen.get(line.key) in {*offers, LEFT_OUT}:
            chosen, question = self.chosen[line.key], ""
        dice = next(iter(offers.values())).dice
        if is_brief:
            own = {offers[chosen].dice[0].fighter} if chosen in offers else set()
            offers = {word: pick for word, pick in offers.items() if pick.dice[0].fighter in own}
        if not offers:
            chosen, question = LEFT_OUT, ""
            remark = remark or _("The paste has too many rolls. Paste this post on its own.")
        return Found(
            key=line.key,
            roll=caption_of(line),
            value=line.value,
            sides=dice[0].sides if len(dice) == 1 else None,
            options={word: self._label(pick) for word, pick in offers.items()},
            chosen=chosen,
            question=question,
            remark=remark if chosen == LEFT_OUT else "",
        )

    def _label(self, pick: Pick) -> str:
        *others, last = (self._fields[die] for die in pick.dice)
        dice = " + ".join([*(each.short_label for each in others), last.label])
        if typed := self.preview.dice.typed(pick.dice[0]):
            dice = _("%(die)s, in place of %(face)s") % {"die": dice, "face": typed}
        return f"{self.preview.opening.by_id[pick.dice[0].fighter].name}: {dice}"


def retold(nicks: Iterable[str], fighter: str, told: Mapping[str, set[str]]) -> tuple[str, ...]:
    """A fighter's nicks, once the GM has said which fighters the nicks in `told` stand for."""
    keys = {nick_key(nick) for nick in told}
    kept = (nick for nick in nicks if nick_key(nick) not in keys)
    return (*kept, *(nick for nick, fighters in told.items() if fighter in fighters))


def knowing(fighters: Sequence[Fighter], told: Mapping[str, set[str]]) -> list[Fighter]:
    return [replace(each, nicks=retold(each.nicks, each.id, told)) for each in fighters]


def caption_of(line: Line) -> str:
    return " · ".join(filter(None, (line.roll.author, line.roll.label, describe(line.roll))))


def lines_of(proposal: MatchedRolls) -> list[Line]:
    """In the paste's own order, so that no line moves when another is answered."""
    lines: list[Line] = [*proposal.assignments, *proposal.questions, *proposal.left_over]
    return sorted(lines, key=lambda line: (line.roll.post.number, line.roll.place, line.key))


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


def scratch_copy(draft: Draft) -> Draft:
    scratch = copy.copy(draft)
    scratch.values, scratch.sums = dict(draft.values), list(draft.sums)
    scratch.origins, scratch.pasted_posts = dict(draft.origins), list(draft.pasted_posts)
    return scratch


def posts_of_other_rounds(preview: RoundPreview) -> set[str]:
    if not preview.encounter.pk:
        return set()
    others = preview.encounter.log.exclude(number=preview.draft.number)
    return set().union(*others.values_list("pasted_posts", flat=True))


def _purpose_words(preview: RoundPreview) -> dict[str, tuple[str, ...]]:
    words: dict[str, tuple[str, ...]] = dict.fromkeys(preview.referee.purposes, ())
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            for purpose, label in preview.referee.purposes.items():
                words[purpose] += (str(label),)
    return words


def _synonyms(preview: RoundPreview) -> dict[str, str]:
    names = preview.referee.purposes
    return {str(names[purpose]): words for purpose, words in preview.referee.synonyms.items()}


def fighters_of(preview: RoundPreview) -> list[Fighter]:
    encounter = preview.encounter
    present = list(encounter.participants.select_related("character")) if encounter.pk else []
    players = {each.fighter: each.character.player_name for each in present if each.character}
    nicks: dict[str, list[str]] = defaultdict(list)
    for fighter, each in nick_holders(present) if present else ():
        nicks[fighter] += each.nicks
    names = {each.id: encounter.names.of(each.id, each.name) for each in preview.opening.fighters}
    return [
        Fighter(key, name.full, players.get(key, ""), tuple(nicks[key]), name.short, name.aliases)
        for key, name in names.items()
    ]
