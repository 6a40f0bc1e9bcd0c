"""What the editor has to say of a draft, each remark beside the field that it is about."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from django.utils.functional import cached_property
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from combat.systems.custom.analysis.samples import Samples, TableChances
from combat.systems.custom.analysis.suggestions import Suggestion, suggestions
from combat.systems.custom.analysis.warnings import warnings_of
from combat.systems.custom.checks.wordings import slip_in
from combat.systems.custom.describing.drafts import DraftWords
from combat.systems.custom.editor.entries import field_for, fields_of, shown
from combat.systems.custom.editor.exporting import Export
from combat.systems.custom.editor.fields import Field
from combat.systems.custom.editor.outline import DICE_KEYS, Thing, words_in
from combat.systems.custom.editor.slips import as_dice, as_formula
from combat.systems.custom.editor.typed_names import obstacle_to_name
from combat.systems.custom.rules.faults import Faults, Path, place_in_words
from combat.systems.custom.rules.names import check_name, name_key
from combat.systems.custom.rules.parser import FUNCTIONS
from combat.systems.custom.rules.reading import ruleset_of
from combat.systems.custom.rules.soundness import SECTIONS
from forums.errors import Refusal
from forums.records import Json

_ROLLED = ("amount", "turns", "formula")
_TESTS = {"when", "requires"}


Kind = Literal["fault", "warning", "hint"]


class Button(NamedTuple):
    action: str
    label: str


class Note(NamedTuple):
    kind: Kind
    text: str
    buttons: tuple[Button, ...] = ()


class Problem(NamedTuple):
    thing: Thing
    key: str  # of a field, if it is about one
    note: Note
    place: str


class Advice:
    def __init__(self, outline: Json, language: str) -> None:
        self.export = Export(outline, language, good_names=True)
        self.root, self.file = self.export.root, self.export.file
        self.samples = Samples(self.file)
        self._words = DraftWords(self.file)
        self._tables: dict[str, TableChances | None] = {}

    @cached_property
    def problems(self) -> list[Problem]:
        """The faults, and then the warnings. What may well be meant is only a hint in place."""
        return [each for each in self._remarks if each.note.kind != "hint"]

    @cached_property
    def _remarks(self) -> list[Problem]:
        """A field with a fault or a range of damage has nothing else said of it."""
        chief: dict[tuple[str, str], Problem] = {}
        for each in (*self._faults(), *self._subtractions(), *self._wordings()):
            chief.setdefault((each.thing.uid, each.key or each.note.text), each)
        doubts = (
            self._problem("hint" if each.is_mild else "warning", each.path, each.words)
            for each in warnings_of(self.file)
        )
        return [*chief.values(), *(it for it in doubts if (it.thing.uid, it.key) not in chief)]

    def _subtractions(self) -> Iterator[Problem]:
        cause = _("Here “%(text)s” is a subtraction. A random number needs dice.")
        for thing in self.root.walk():
            texts = (*map(thing.text, _ROLLED), *map(str, thing.data.get("gives", {}).values()))
            if thing.uid not in self.export.paths or not any(map(as_dice, texts)):
                continue
            for field in fields_of(thing):
                is_rolled = field.key in _ROLLED or field.key.startswith("gives")
                if is_rolled and (dice := as_dice(text := shown(thing, field))):
                    button = Button(f"dice:{thing.address}.{field.key}", dice)
                    note = Note("warning", cause % {"text": text}, (button,))
                    yield Problem(thing, field.key, note, self._place(thing, field))

    def _wordings(self) -> Iterator[Problem]:
        for row in (each for each in self.root.walk() if each.kind == "row"):
            if slip := slip_in(row.text("text"), self.export.language):
                yield Problem(row, "text", Note("warning", slip), self._place(row))

    def _place(self, thing: Thing, field: Field | None = None) -> str:
        """Steps and rows are counted as the page shows them, which is not as the file has them."""
        is_worded = field and field.key not in {"range", "rolled_as", thing.kind}
        keys = _keys(field) if field and is_worded else ()
        return place_in_words(self.root.data, (*thing.path, *keys))

    def _faults(self) -> Iterator[Problem]:
        for thing in self.root.walk():
            if thing.uid not in self.export.paths:
                continue
            if cause := obstacle_to_name(thing):
                yield Problem(thing, thing.name_key, Note("fault", cause), self._place(thing))
            if cause := self.export.causes.get(thing.uid, ""):
                yield Problem(thing, "range", Note("fault", cause), self._place(thing))
        try:
            ruleset_of(self.file)
        except Faults as found:
            yield from (self._problem("fault", *fault) for fault in found.faults)

    def _problem(self, kind: Kind, path: Path, text: str) -> Problem:
        thing, keys = self.export.field_at(path)
        # A fault of a whole step is about the pool, the condition or the action that it names.
        field = field_for(thing, keys or (thing.kind,) * (kind == "fault"))
        if kind == "fault" and field and field.type != "range" and not shown(thing, field):
            text = _("Fill this in.")
        note = Note(kind, capfirst(text))
        place = self._place(thing, field) or place_in_words(self.file, path)
        return Problem(thing, field.key if field else "", note, place)

    @cached_property
    def _notes(self) -> dict[tuple[str, str], list[Note]]:
        notes = defaultdict(list)
        for thing, key, note, _place in self._remarks:
            notes[thing.uid, key].append(note)
        return dict(notes)

    def notes_on(self, thing: Thing, field: Field | None = None) -> list[Note]:
        notes = list(self._notes.get((thing.uid, field.key if field else ""), ()))
        if not field:
            said = {note.text for note in notes}
            return notes + [note for note in self._of_table(thing) if note.text not in said]
        if not (text := shown(thing, field)):
            is_unsized = notes and (thing.kind, field.key) == ("pool", "max")
            return [_offer_of_a_store(thing)] if is_unsized else notes
        if notes and notes[0].kind == "fault":
            buttons = self._respelt(thing, field, text) or self._missing(field, text)
            notes[0] = notes[0]._replace(buttons=buttons)
        elif notes and notes[0].buttons:
            return notes
        elif field.type in {"formula", "cell"} and not text.strip(" -+").isdecimal():
            notes += self._range(thing, field)
        return notes

    def _range(self, thing: Thing, field: Field) -> Iterator[Note]:
        own_roll = self.export.own_rolls.get(thing.uid)
        path = (*own_roll[0], "formula") if own_roll else (*self._path(thing), *_keys(field))
        found = self.samples.range_at(path) if thing.uid in self.export.paths else None
        if found and found.problem:
            yield Note("warning", found.problem)
        elif found and field.key not in _TESTS and not self._is_a_roll(shown(thing, field)):
            yield Note("hint", found.words)

    def _is_a_roll(self, formula: str) -> bool:
        """Its range is shown where it is made."""
        return name_key(formula) in self._names and not self.root.named(formula, *SECTIONS)

    def _chances(self, table: Thing) -> TableChances | None:
        if table.uid not in self._tables:
            path = self.export.paths.get(table.uid)
            self._tables[table.uid] = self.samples.table_at(path) if path else None
        return self._tables[table.uid]

    def _of_table(self, thing: Thing) -> Iterator[Note]:
        """Gaps and overlaps, for the table or for one of its rows."""
        if thing.kind in {"table", "row"} and thing.parent and thing.uid in self.export.paths:
            is_row = thing.kind == "row"
            chances = self._chances(thing.parent if is_row else thing)
            for row, words, is_mild in chances.notes if chances else ():
                if row == (self.export.paths[thing.uid][-1] if is_row else None):
                    yield Note("hint" if is_mild else "warning", capfirst(words))

    def _respelt(self, thing: Thing, field: Field, text: str) -> tuple[Button, ...]:
        formula = as_formula(text, self.root) if field.type in {"formula", "cell"} else ""
        action = f"respell:{thing.address}.{field.key}"
        return (Button(action, _("Write “%s”") % formula),) if formula else ()

    def _missing(self, field: Field, text: str) -> tuple[Button, ...]:
        """Offers to make what a field names, where nothing has that name."""
        if field.type == "condition" and self._is_free(text):
            return (Button(f"create:conditions:{text}", _("Add the condition “%s”") % text),)
        words = words_in(text) if field.type in {"formula", "cell"} else []
        unknown = (word for word in words if name_key(word) not in FUNCTIONS)
        if not (name := next(filter(self._is_free, (it.replace("_", " ") for it in unknown)), "")):
            return ()
        return (
            Button(f"create:stats:{name}", _("Add the stat “%s”") % name),
            Button(f"create:values:{name}", _("Add the value “%s”") % name),
        )

    def _is_free(self, name: str) -> bool:
        try:
            check_name(name.strip())
        except Refusal:
            return False
        return len(name) > 1 and name_key(name) not in self._names

    @cached_property
    def _names(self) -> set[str]:
        rolls = [each.name for each in self.root.walk() if each.kind == "roll"]
        rolls += [name for _path, name in self.export.own_rolls.values()]
        return {*map(name_key, [*rolls, *(each.name for each in self.root.children(*SECTIONS))])}

    def sentence(self, step: Thing) -> str:
        own_roll = self.export.own_rolls.get(step.uid)
        paths = [own_roll and own_roll[0], self.export.paths.get(step.uid)]
        if step.kind == "table":  # Its label says as much.
            paths.pop()
        return " ".join(filter(None, (self._words.sentence(path) for path in paths if path)))

    def chance(self, row: Thing) -> str:
        path = self.export.paths.get(row.uid)
        chances = self._chances(row.parent) if path and row.parent else None
        return chances.labels[int(path[-1])] if chances and path else ""

    def suggestions(self, thing: Thing, field: Field) -> list[Suggestion]:
        if field.type == "condition":
            names = (each.name for each in self.root.children("conditions") if each.name)
            return [Suggestion(name, "name") for name in names]
        own_roll = self.export.own_rolls.get(thing.uid)
        path = own_roll[0] if own_roll else self._path(thing)
        if field.key == DICE_KEYS.get(thing.kind):
            # It takes dice, as a roll does, but is likelier to be a roll's name.
            found = suggestions(self.file, (*path, field.key))
            rolled = suggestions(self.file, (*path, "formula")) if thing.kind != "table" else []
            dice = [each for each in rolled if each.kind == "dice"]
            rolls = [each for each in found if each.kind == "roll"]
            return [*dict.fromkeys([*rolls, *dice[:2], *found])]
        return suggestions(self.file, (*path, *_keys(field)))

    def _path(self, thing: Thing) -> Path:
        """A blank thing is not in the file. It would stand after those before it."""
        if thing.uid in self.export.paths or not thing.parent:
            return self.export.paths[thing.uid]
        paths = (self.export.paths.get(each.uid) for each in thing.elders)
        place = max((int(path[-1]) + 1 for path in paths if path), default=0)
        return (*self._path(thing.parent), thing.within, place)


def _offer_of_a_store(pool: Thing) -> Note:
    text = _("Fill this in. Or is it gathered between fights, as prey or herbs are?")
    return Note("fault", text, (Button(f"store:{pool.address}", _("Make it a store")),))


def _keys(field: Field) -> Path:
    outer, _dash, inner = field.key.partition("-")
    return (outer, field.of or inner) if inner else (outer,)
