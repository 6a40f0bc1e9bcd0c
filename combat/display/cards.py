"""The round's form: a card for each fighter, with their declarations and their dice."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from characters.sheets.aftermath import SPARED
from combat.display.fighter_status import side_number
from combat.drafting import deaths
from combat.drafting.controls import Control, Questions
from combat.drafting.fields import prefix_of
from combat.drafting.preview import DieField, RoundPreview
from combat.drafting.readiness import Readiness
from combat.models import Declaration
from combat.narration import phrases
from combat.narration.narrator import BaseNarrator, spoken
from combat.rules.orders import ChangePool, FreeRoll, GiveCondition, Impose, Leave, Lift, Ruling
from combat.rules.state import PAIR, AnyState
from combat.services.preamble import entry_key
from forums.markup.tree import Filling, Inlines, joined

# A side smaller than this has nobody to pass an order to.
GROUP = 2
# Told blow by blow, a crowd's round would fill a phone's screen.
MOST_OUTCOMES = 3


@dataclass(kw_only=True)
class Card:
    fighter: str
    prefix: str
    name: str
    side: int
    open: list[Control] = field(default_factory=list)
    folded: list[Control] = field(default_factory=list)
    reminders: list[Control] = field(default_factory=list)
    npc: list[Control] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    dice: list[DieField] = field(default_factory=list)
    skips: bool = False
    is_linked: bool = False
    declaration: Declaration | None = None
    can_move_up: bool = False
    can_lead: bool = False

    @property
    def fold_matters(self) -> bool:
        return any(control.error or control.value != control.default for control in self.folded)

    @property
    def errors(self) -> list[Control | DieField]:
        fields: list[Control | DieField] = [*self.open, *self.dice]
        return [each for each in fields if each.error]

    @cached_property
    def stamp(self) -> Hashable:
        """All that the card shows, but for its dice and whether the fighter has declared."""
        controls = tuple(
            each.stamp for each in (*self.open, *self.reminders, *self.folded, *self.npc)
        )
        remarks = tuple(self.hints), tuple(self.warnings)
        return self.prefix, self.name, self.can_move_up, self.can_lead, controls, remarks

    def take(self, ask: Questions) -> None:
        places = {"open": self.open, "reminder": self.reminders, "npc": self.npc}
        for control in ask.controls:
            places.get(control.place, self.folded).append(control)
        self.hints, self.warnings = ask.hints, ask.warnings


@dataclass(frozen=True)
class Pending:
    """A newcomer, a ruling or a pasted sum that will go into the round, and can be withdrawn."""

    kind: str
    key: str
    text: str


def cards(readiness: Readiness) -> list[Card]:
    preview, state = readiness.preview, readiness.preview.opening
    by_fighter: dict[str, Card] = {}

    def card_of(fighter: str) -> Card:
        if fighter not in by_fighter:
            by_fighter[fighter] = Card(
                fighter=fighter,
                prefix=prefix_of(fighter),
                name=state.by_id[fighter].name,
                side=side_number(state, state.by_id[fighter].side),
            )
        return by_fighter[fighter]

    sizes = Counter(fighter.side for fighter in state.able)
    for position, ask in enumerate(preview.table.fighters):
        card = card_of(ask.fighter.id)
        card.take(ask)
        card.skips = card.prefix in preview.skipping
        card.is_linked = card.fighter in readiness.linked
        card.declaration = readiness.declarations.get(card.fighter)
        card.can_move_up = preview.table.is_ordered and position > 0
        card.can_lead = sizes[ask.fighter.side] >= GROUP
    for die_field in preview.page_dice:
        if not (die_field.is_open and die_field.die.fighter in preview.npcs.unseen):
            card_of(die_field.die.fighter).dice.append(die_field)
    return list(by_fighter.values())


def so_far(preview: RoundPreview) -> list[str]:
    """The sums of a round that still waits for dice."""
    if preview.outcome is None or not preview.outcome.needs:
        return []
    narrator = preview.encounter.system.narrator(preview.opening, veiled=False, detailed=True)
    return [phrases.plain(line) for line in spoken(map(narrator.sums, preview.outcome.events))]


def verdict(preview: RoundPreview) -> str:
    """The outcome of a round that is ready."""
    if not preview.is_ready:
        return ""
    state = preview.played.state
    narrator = preview.encounter.system.narrator(state, veiled=False)
    lines = spoken(map(narrator.headline, preview.played.events))
    if len(state.fighters) > PAIR and len(lines) > MOST_OUTCOMES:
        narrator.fates = phrases.fates(state, preview.encounter.names)
        lines = [*_changed(narrator, preview.opening)]
    lines = spoken([*lines, phrases.verdict(state)])
    return " ".join(map(phrases.plain, lines)) or _("Nobody is hurt.")


def _changed(narrator: BaseNarrator[Any], before: AnyState) -> Iterator[Inlines]:
    """How the round leaves each fighter whom it has hurt, healed or put out."""
    for fighter in narrator.state.fighters:
        was = before.by_id.get(fighter.id, fighter)
        first = narrator.gauged(fighter)[:1]
        news: list[Filling] = [
            narrator.pool(fighter, it) for it in first if fighter.pools[it] != was.pools[it]
        ]
        if fighter.status != was.status:
            news.append(narrator.fates.get(fighter.id, fighter.status_name))
        if news:
            yield narrator.say("%(name)s — %(news)s.", fighter.id, news=joined(", ", news))


def pending(preview: RoundPreview) -> list[Pending]:
    draft = preview.draft
    listed = [
        Pending(
            "join",
            entry_key(entry),
            _("%(name)s joins the fight.") % {"name": entry.get("name") or entry["id"]},
        )
        for entry in draft.joins
    ]
    for entry in draft.rulings:
        [ruling] = preview.referee.load_orders({"rulings": [entry]}).rulings
        listed.append(Pending("ruling", entry_key(entry), _describe(ruling, preview)))
    for entry in draft.sums:
        fighter = preview.opening.by_id.get(entry["fighter"])
        details = {"name": fighter.name if fighter else "?", "total": entry["total"]}
        listed.append(
            Pending("sum", entry_key(entry), _("%(name)s: a pasted sum of %(total)s.") % details)
        )
    for entry in draft.replacements:
        text = _("Roll no. %(replaces)s is replaced (%(reason)s).") % entry
        listed.append(Pending("replacement", entry_key(entry), text))
    for each, word in deaths.words_on(preview.opening, draft.values).items():
        text = _("%(name)s: spared.") if word == SPARED else _("%(name)s: death confirmed.")
        name = preview.opening.by_id[each].name
        listed.append(Pending("death", prefix_of(each), text % {"name": name}))
    return listed


def _describe(ruling: Ruling, preview: RoundPreview) -> str:
    fighter = preview.opening.by_id.get(ruling.fighter)
    if fighter is None:
        return _("A ruling about someone who is not here.")
    match ruling:
        case ChangePool():
            narrator = preview.encounter.system.narrator(preview.opening, veiled=False)
            what = phrases.plain(narrator.pool_change(fighter, ruling.pool, ruling.amount))
            if ruling.corrects:
                what += ", " + _("to make up for round %(number)s") % {"number": ruling.corrects}
        case Impose():
            what = phrases.effect(ruling.effect, fighter.sheet)
        case GiveCondition():
            what = phrases.condition(ruling.name, ruling.turns)
        case Lift():
            what = _("is rid of “%(effect)s”") % {"effect": ruling.name}
        case FreeRoll():
            what = _("rolls %(dice)s") % {"dice": ruling.dice}
        case Leave():
            what = str(fighter.sheet.vocabulary.status(ruling.how).name)
    return f"{fighter.name}: {what}" + (f" ({ruling.reason})" if ruling.reason else "")
