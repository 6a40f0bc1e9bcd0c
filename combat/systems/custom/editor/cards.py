"""What a page draws: lists of cards, each card a thing with its fields."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from combat.systems.custom.analysis.suggestions import Suggestion
from combat.systems.custom.editor.advice import Advice, Button, Note
from combat.systems.custom.editor.entries import fields_of, shown
from combat.systems.custom.editor.exporting import implied_on
from combat.systems.custom.editor.fields import ALONE, STEP_LABELS, Field
from combat.systems.custom.editor.making import blank, new_uid
from combat.systems.custom.editor.outline import LISTS, Thing
from combat.systems.custom.editor.ranges import Span, write_range
from combat.systems.custom.rules.names import name_key
from forums.models import SystemDraft
from forums.phrases import Phrase

PAGED = frozenset({"choice", "input", "condition", "action"})  # each has a page of its own
FEW_POOLS = 2
LONG = 14  # characters
_SUGGESTED = frozenset({"formula", "cell", "condition"})


@dataclass
class Control:
    name: str
    field: Field
    value: str
    example: Phrase
    choices: list[tuple[str, Phrase]]
    notes: list[Note]
    names: int | None  # which of the page's lists of suggestions it has
    width: str = ""

    @property
    def id(self) -> str:
        return anchor(self.name)

    @property
    def is_wrong(self) -> bool:
        return any(note.kind == "fault" for note in self.notes)

    @property
    def is_urgent(self) -> bool:
        return any(note.kind != "hint" for note in self.notes)

    @property
    def is_set(self) -> bool:
        return self.value != (self.choices[0][0] if self.choices else "")

    @property
    def worded(self) -> Phrase:
        return "" if self.field.type == "flag" else dict(self.choices).get(self.value, self.value)


@dataclass
class Listing:
    id: str
    kind: str
    cards: "list[Card]"
    additions: list[Button]

    @property
    def names(self) -> list[str]:
        return [card.thing.name for card in self.cards if card.thing.name and not card.offered]

    @property
    def is_urgent(self) -> bool:
        return any(card.is_urgent for card in self.cards)


@dataclass
class Card:
    thing: Thing
    offered: str  # the kind of thing that typing makes here, while it is blank
    notes: list[Note]
    groups: dict[str, list[Control]] = field(default_factory=dict)
    lists: list[Listing] = field(default_factory=list)
    lead: Phrase = ""
    sentence: str = ""
    chance: str = ""
    url: str = ""
    problems: int = 0  # on its own page

    @property
    def id(self) -> str:
        return anchor(self.thing.address)

    @property
    def is_open(self) -> bool:
        return any(each.is_urgent for each in self.groups.get("rare", ()))

    @property
    def is_urgent(self) -> bool:
        in_fields = any(each.is_urgent for group in self.groups.values() for each in group)
        return in_fields or any(note.kind != "hint" for note in self.notes)

    @property
    def folded(self) -> list[Control]:
        return [each for each in self.groups.get("rare", ()) if each.is_set]


def anchor(name: str) -> str:
    """From a thing's address or a field's name."""
    return "at-" + "-".join(name.split(".")[2:])


class Drawing:
    """The cards of one page. It notes what their fields show, and what they suggest."""

    advice_type = Advice
    step_labels: Mapping[str, Phrase] = STEP_LABELS

    def __init__(self, draft: SystemDraft, user: int) -> None:
        self.forum = draft.forum
        self.advice = self.advice_type(draft.outline, self.forum.language)
        self.root = self.advice.root
        self.clashes = {it["field"]: it["typed"] for it in draft.clashes if it["user"] == user}
        self.drawn: dict[str, str] = {}
        self.suggestions: dict[tuple[Suggestion, ...], int] = {}
        self._suggested: dict[tuple[str, ...], int] = {}
        self._fields: dict[tuple[str, str], list[Field]] = {}
        self._step_labels = [(step, str(label)) for step, label in self.step_labels.items()]

    def url_of(self, thing: Thing) -> str:
        return reverse("systems:edit_part", args=[self.forum.public_id, thing.uid])

    def listing(self, parent: Thing, within: str, kind: str = "") -> Listing:
        kind = kind or LISTS[within]
        is_check = kind == "check"
        things = [it for it in parent.children(within) if (it.text("kind") == "check") == is_check]
        cards = [self._listed(each) for each in things]
        for offered in _blank_kinds(parent, kind, things):
            card = self._listed(blank(parent, within, offered, self.forum.language), offered)
            cards.insert(0 if offered == "roll" else len(cards), card)
        if kind == "option":
            _align(cards)
        address = f"{parent.uid}.{within}.{new_uid()}"
        labels = self._step_labels if kind == "step" else []
        additions = [Button(f"add:{address}:{step}", label) for step, label in labels]
        return Listing(f"in-{parent.uid}-{within}-{kind}", kind, cards, additions)

    def _listed(self, thing: Thing, offered: str = "") -> Card:
        if thing.kind in PAGED:
            card = self.card(thing, fields_of(thing)[:1], offered)
            problems = self.advice.problems
            card.problems = sum(thing.uid in (it.uid for it in p.thing.lineage) for p in problems)
            card.url, card.sentence = self.url_of(thing), _summary(thing)
            return card
        # A list of 500 options has one set of columns.
        alike = thing.parent.uid if thing.parent else "", thing.kind
        if alike not in self._fields:
            self._fields[alike] = fields_of(thing)
        card = self.card(thing, self._fields[alike], offered)
        if thing.kind == "table":
            card.lists = [self.listing(thing, "table")]
        elif thing.kind == "row":
            card.lists, card.chance = [self.listing(thing, "then")], self.advice.chance(thing)
        if LISTS[thing.within] == "step":
            is_idle = thing.is_blank and not offered
            idle = _("This step does nothing until it is filled in.")
            card.sentence = idle if is_idle else self.advice.sentence(thing)
        return card

    def card(self, thing: Thing, fields: Iterable[Field], offered: str = "") -> Card:
        card = Card(thing, offered, self.advice.notes_on(thing))
        for each in fields:
            if group := _group_of(thing, each):
                card.groups.setdefault(group, []).append(self._control(thing, each))
            elif each.key == "who":
                card.lead = ALONE[thing.kind]
        return card

    def _control(self, thing: Thing, field: Field) -> Control:
        name, value = f"{thing.address}.{field.key}", shown(thing, field)
        self.drawn[name] = value
        notes, choices = self.advice.notes_on(thing, field), list(field.choices)
        if field.type == "reference":
            choices = _references(thing, field, value)
        if name in self.clashes:
            typed = self.clashes.pop(name)
            now, own = (dict(choices).get(text, text) for text in (value, typed))
            notes.insert(0, _clash(name, now, own))
        width = _width(value) if field.type in {"formula", "cell", "range"} else ""
        names = self._names(thing, field) if field.type in _SUGGESTED else None
        return Control(
            name, field, value, self._example(thing, field), choices, notes, names, width
        )

    def _example(self, thing: Thing, field: Field) -> Phrase:
        """What an empty field shows: what it then means, or what to type there."""
        own_rolls, is_offered = self.advice.export.own_rolls, not thing.path
        match thing.kind, field.key:
            case "table", "on":
                return implied_on(thing) or field.example
            case _, "rolled_as" if thing.uid in own_rolls:
                return own_rolls[thing.uid][1]
            case "roll", "roll":
                return thing.name
            case "action", "name" if thing.text("kind") == "check":
                return pgettext("editor", "new check")
            case "ending", "when" if is_offered and thing.elders:
                return pgettext("editor", "one more way")
            case "row", "range" | "when" if is_offered and thing.elders:
                return pgettext("editor", "new row")
            case "row", "range" | "when" if not is_offered and not thing.is_blank:
                return write_range([Span()]) if _is_catch_all(thing) else ""
        return field.example

    def _names(self, thing: Thing, field: Field) -> int:
        """Fields of one kind take the same names, as long as the same rolls come before them."""
        top, own_rolls = thing.lineage[:2][-1], self.advice.export.own_rolls
        steps = (each for each in thing.lineage if LISTS.get(each.within) == "step")
        rolls = (
            own_rolls[it.uid][1] if it.uid in own_rolls else it.text("roll") + it.text("by")
            for step in steps
            for it in (*step.elders, *([step] if step is not thing else ()))
        )
        key = (top.uid, thing.kind, field.key, thing.text("by"), *filter(None, rolls))
        if key not in self._suggested:
            found = tuple(self.advice.suggestions(thing, field))
            self._suggested[key] = self.suggestions.setdefault(found, len(self.suggestions))
        return self._suggested[key]


def _width(formula: str) -> str:
    """A long one gets the room to be read."""
    return "is-long" if len(formula) > LONG else "is-wide" if len(formula) > LONG // 2 else ""


def _align(rows: list[Card]) -> None:
    for column in zip(*(row.groups["main"] for row in rows), strict=True):
        width = "is-wide" if any(cell.width for cell in column) else ""
        for cell in column:
            cell.width = width


def _clash(name: str, now: Phrase, typed: Phrase) -> Note:
    text = _("Meanwhile this was changed elsewhere, to “%(now)s”. You typed “%(typed)s”.")
    buttons = Button(f"mine:{name}", _("Put mine")), Button(f"theirs:{name}", _("Keep theirs"))
    return Note("warning", text % {"now": now, "typed": typed}, buttons)


def _blank_kinds(parent: Thing, kind: str, things: list[Thing]) -> list[str]:
    """A list ends in a blank row. Among steps, the likeliest are offered where there are none."""
    if kind != "step":
        return [kind]
    kinds = [each.kind for each in things]
    if parent.kind == "action":
        is_begun = kinds not in ([], ["roll"], ["table"])
        return [] if is_begun else [each for each in ("roll", "table") if each not in kinds]
    is_offered = (
        parent.kind != "system" and not parent.is_in_check and parent.root.children("pools")
    )
    return ["lose"] if is_offered and not kinds else []


def _group_of(thing: Thing, field: Field) -> str:
    """Empty for a field that has nothing to choose here."""
    table = thing.parent if thing.parent and thing.kind == "row" else thing
    if table.kind == "table" and "is_test" in table.data:
        return {"on": "rare", "range": "rare", "when": "test"}.get(field.key, field.group)
    if field.key in {"who", "by"} and _is_alone(thing) and not thing.text(field.key):
        return ""
    if field.of == "pools" and field.is_required:
        pools = [each.uid for each in thing.root.children("pools")]
        return "" if pools == [shown(thing, field)] else field.group
    if field.key.startswith("cost") and not thing.text("kind"):
        spent = _pools_to_spend(thing.root)
        is_likely = name_key(field.of) in spent and len(spent) <= FEW_POOLS
        return "main" if is_likely else field.group
    if field.key == "budget" and not (thing.children("stats") or thing.text("budget")):
        return ""
    if thing.kind == "input":
        is_number = thing.text("shape") == "number"
        unused = {"new_column", "paste"} if is_number else {"min", "max", "default"}
        return "" if field.key in unused else field.group
    return field.group


def _pools_to_spend(root: Thing) -> set[str]:
    """The keys of those like mana. The first pool is health, and one that spills is a shield."""
    return {name_key(it.name) for it in root.children("pools")[1:] if not it.text("spills_into")}


def _is_catch_all(row: Thing) -> bool:
    return not any(map(row.text, ("range", "from", "to", "when")))


def _is_alone(step: Thing) -> bool:
    top = step.lineage[1]
    return top.kind != "action" or top.text("target") == "self"


def _references(thing: Thing, field: Field, value: str) -> list[tuple[str, Phrase]]:
    others = (each for each in thing.root.children(field.of) if each.uid != thing.uid)
    choices: list[tuple[str, Phrase]] = [(each.uid, each.name) for each in others if each.name]
    if not field.is_required or not value:
        choices.insert(0, ("", "—"))
    return choices if value in dict(choices) else [*choices, (value, f"{value} (?)")]


def _summary(thing: Thing) -> str:
    if thing.kind == "input" and thing.text("shape") == "number":
        bounds = {"low": thing.text("min") or 0, "high": thing.text("max") or 100}
        return pgettext("row of a table", "from %(low)s to %(high)s") % bounds
    words = [each.name for each in thing.children("options")] or [*thing.data.get("gives", ())]
    words = words or [each.text("outcome") for each in thing.walk() if each.kind == "row"]
    return ", ".join(dict.fromkeys(filter(None, words)))
