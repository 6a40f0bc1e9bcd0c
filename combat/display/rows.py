"""A big fight's form: each fighter is one row, which opens into their card."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from combat.display.cards import Card
from combat.display.declared import in_words
from combat.display.fighter_status import FighterStatus, fighter_statuses
from combat.drafting.fields import EXTRA, prefix_of
from combat.drafting.npcs import RULES
from combat.drafting.questions import FighterQuestions
from combat.drafting.readiness import Readiness
from combat.models import Encounter
from combat.narration.phrases import plain

MOST_CARDS = 3
DICE_IN_A_ROW = 3  # as many as fit beside a name on a phone


@dataclass(kw_only=True)
class Row:
    status: FighterStatus
    prefix: str
    card: Card | None  # None if the round asks nothing of this fighter
    usual: tuple[str, ...] = ()  # the notes that it began the fight with, told only when open
    turn: int = 0  # where the order matters
    doing: str = ""
    note: str = ""  # on the dice, while they are out of sight
    folds_dice: bool = False
    names_blow: bool = False  # `doing` tells whom the dice are against
    is_open: bool = False

    @property
    def stamp(self) -> Hashable:
        """All that the closed row shows, but for its dice and whether the fighter has declared."""
        return self.status, self.usual, self.turn, self.doing, self.note


def sides(readiness: Readiness, cards: Sequence[Card]) -> list[list[Row]]:
    """Each side's rows in the order of turns. There are none in a small fight."""
    preview, encounter = readiness.preview, readiness.encounter
    state = preview.opening
    if len(state.fighters) <= MOST_CARDS or (encounter.finished and not _corrects(readiness)):
        return []
    statuses = {it.fighter: it for it in fighter_statuses(encounter, state, for_gm=True)}
    asks = {ask.fighter.id: ask for ask in preview.table.fighters}
    has_begun = any(not field.is_open for field in preview.die_fields)
    by_side = defaultdict(list)
    usual = encounter.memory.recall(
        "usual", (preview.referee, get_language()), lambda: _usual_notes(encounter)
    )
    for place, card in enumerate(cards, start=1):
        row = Row(status=statuses.pop(card.fighter), prefix=card.prefix, card=card)
        row.usual = usual.get(card.fighter, ())
        _fold_dice(row, card, is_unseen=card.fighter in preview.npcs.unseen)
        if ask := asks.get(card.fighter):
            row.turn = place * preview.table.is_ordered
            _tell_declaration(row, card, ask, readiness)
        is_awaited = has_begun and row.folds_dice and any(each.is_needed for each in card.dice)
        row.is_open = is_awaited or _needs_the_gm(card, readiness)
        by_side[state.by_id[card.fighter].side].append(row)
    for fighter, status in statuses.items():
        row = Row(status=status, prefix=prefix_of(fighter), card=None)
        by_side[state.by_id[fighter].side].append(row)
    return [by_side[side] for side in state.sides]


def _usual_notes(encounter: Encounter) -> dict[str, tuple[str, ...]]:
    """Such as a wolf's three dice, until one is lost."""
    narrator = encounter.system.narrator(encounter.start, veiled=False)
    return {it.id: tuple(map(plain, narrator.marks(it))) for it in encounter.start.fighters}


def _corrects(readiness: Readiness) -> bool:
    return readiness.preview.draft.number <= readiness.encounter.round_count


def _fold_dice(row: Row, card: Card, *, is_unseen: bool) -> None:
    blows = {each.blow for each in card.dice if each.blow}
    row.folds_dice = len(card.dice) > DICE_IN_A_ROW or len(blows) > 1
    if is_unseen and (row.folds_dice or not card.dice):
        row.note = _("the server rolls")
    elif row.folds_dice:
        counted = [each for each in card.dice if not each.is_spare]
        entered = sum(not each.is_open for each in counted)
        row.note = _("dice: %(entered)s of %(all)s") % {"entered": entered, "all": len(counted)}


def _tell_declaration(
    row: Row, card: Card, ask: FighterQuestions[Any], readiness: Readiness
) -> None:
    """“Attack → Bear, agility +2”: the deed, its targets, and whatever is not as usual."""
    preview, fighters = readiness.preview, ask.state.by_id
    aiming = [each for each in card.open if each.aims]
    deeds = [
        each
        for each in card.open[:1]
        if each.value in each.options and each.value and not each.aims
    ]
    only = [
        it
        for it in ask.foregone.values()
        if it in fighters and fighters[it].side != ask.fighter.side
    ]
    first = (each.value for each in aiming if each.question not in EXTRA)
    targets = Counter(dict.fromkeys((it for it in (*only, *first) if it in fighters), 1))
    targets.update(it.value for it in aiming if it.question in EXTRA and it.value in fighters)
    words = [str(each.options[each.value]) for each in deeds]
    if targets:
        named = (fighters[it].name + f" ×{blows}" * (blows > 1) for it, blows in targets.items())
        words.append("→ " + ", ".join(named))
    rule = preview.npcs.rules.get(card.fighter)
    if rule and aiming and all(each.value == each.default for each in aiming):
        words.append(f"({RULES[rule]})")
    told = {each.name for each in (*deeds, *aiming)}
    unusual = [
        each
        for each in (*card.open, *card.folded, *card.reminders)
        if each.value and each.value != each.default and each.name not in told
    ]
    rest = in_words(unusual, preview.encounter.system.wording) if unusual else ""
    row.doing = ", ".join(filter(None, (" ".join(words), rest)))
    row.names_blow = {each.die.against for each in card.dice} <= {"", *targets}


def _needs_the_gm(card: Card, readiness: Readiness) -> bool:
    if card.errors or card.warnings or any(each.error for each in card.folded):
        return True
    if card.reminders and not card.skips:
        return True
    has_no_say = not card.is_linked and card.fighter not in readiness.preview.npcs.rules
    return has_no_say and card.fighter in readiness.undeclared
