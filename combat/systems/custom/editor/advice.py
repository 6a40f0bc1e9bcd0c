"""What the editor has to say of a draft, each remark beside the field that it is about."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from combat.systems.custom.describing.drafts import DraftWords
from combat.systems.custom.editing.suggestions import Suggestion, suggestions
from combat.systems.custom.editor.entries import field_for, shown
from combat.systems.custom.editor.exporting import Export
from combat.systems.custom.editor.fields import Field
from combat.systems.custom.editor.naming import obstacle_to_name
from combat.systems.custom.editor.outline import DICE_KEYS, PARTS, Thing, words_in
from combat.systems.custom.editor.ranges import as_dice
from combat.systems.custom.rules.faults import Faults, Path, place_in_words
from combat.systems.custom.rules.names import check_name, name_key
from combat.systems.custom.rules.parser import FUNCTIONS
from combat.systems.custom.rules.reading import ruleset_of
from forums.errors import Refusal
from forums.records import Json

_ROLLED = {"amount", "turns", "formula"}


class Button(NamedTuple):
    action: str
    label: str


class Note(NamedTuple):
    kind: Literal["fault", "warning", "hint"]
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
        self._words = DraftWords(self.file)

    @cached_property
    def problems(self) -> list[Problem]:
        """The faults, and then the warnings. A field has one fault at most."""
        faults: dict[tuple[str, str], Problem] = {}
        for each in self._faults():
            faults.setdefault((each.thing.uid, each.key or each.note.text), each)
        return [*faults.values()]

    def _faults(self) -> Iterator[Problem]:
        for thing in self.root.walk():
            if thing.uid not in self.export.paths:
                continue
            place = place_in_words(self.file, self.export.paths[thing.uid])
            if cause := obstacle_to_name(thing):
                yield Problem(thing, thing.name_key, Note("fault", cause), place)
            if cause := self.export.causes.get(thing.uid, ""):
                yield Problem(thing, "range", Note("fault", cause), place)
        try:
            ruleset_of(self.file)
        except Faults as found:
            yield from (self._problem("fault", *fault) for fault in found.faults)

    def _problem(self, kind: Literal["fault", "warning"], path: Path, text: str) -> Problem:
        thing, keys = self.export.field_at(path)
        field = field_for(thing, keys or (thing.kind,))
        if kind == "fault" and field and field.type != "range" and not shown(thing, field):
            text = _("Fill this in.")
        note = Note(kind, capfirst(text))
        return Problem(thing, field.key if field else "", note, place_in_words(self.file, path))

    @cached_property
    def _notes(self) -> dict[tuple[str, str], list[Note]]:
        notes = defaultdict(list)
        for thing, key, note, _place in self.problems:
            notes[thing.uid, key].append(note)
        return dict(notes)

    def notes_on(self, thing: Thing, field: Field | None = None) -> list[Note]:
        notes = list(self._notes.get((thing.uid, field.key if field else ""), ()))
        if not field or not (text := shown(thing, field)):
            return notes
        if notes and notes[0].kind == "fault":
            notes[0] = notes[0]._replace(buttons=self._missing(field, text))
        elif (field.key in _ROLLED or field.key.startswith("gives")) and (dice := as_dice(text)):
            cause = _("Here “%(text)s” is a subtraction. For a random number, use dice:")
            button = Button(f"dice:{thing.address}.{field.key}", dice)
            return [Note("warning", cause % {"text": text}, (button,))]
        return notes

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
        return {*map(name_key, [*rolls, *(each.name for each in self.root.children(*PARTS))])}

    def sentence(self, step: Thing) -> str:
        own_roll = self.export.own_rolls.get(step.uid)
        paths = [own_roll and own_roll[0], self.export.paths.get(step.uid)]
        return " ".join(filter(None, (self._words.sentence(path) for path in paths if path)))

    def chance(self, row: Thing) -> str:
        return ""

    def suggestions(self, thing: Thing, field: Field) -> list[Suggestion]:
        if field.type == "condition":
            names = (each.name for each in self.root.children("conditions") if each.name)
            return [Suggestion(name, "name") for name in names]
        path = self._path(thing)
        if field.key == DICE_KEYS.get(thing.kind):
            # It takes dice, as a roll does, but is likelier to be a roll's name.
            found = suggestions(self.file, (*path, field.key))
            rolled = suggestions(self.file, (*path, "formula")) if thing.kind != "table" else []
            dice = [each for each in rolled if each.kind == "dice"]
            rolls = [each for each in found if each.kind == "roll"]
            return [*dict.fromkeys([*rolls, *dice[:2], *found])]
        outer, _dash, inner = field.key.partition("-")
        keys = (outer, field.of or inner) if inner else (outer,)
        return suggestions(self.file, (*path, *keys))

    def _path(self, thing: Thing) -> Path:
        """A blank thing is not in the file. It would stand after those before it."""
        if thing.uid in self.export.paths or not thing.parent:
            return self.export.paths[thing.uid]
        paths = (self.export.paths.get(each.uid) for each in thing.elders)
        place = max((int(path[-1]) + 1 for path in paths if path), default=0)
        return (*self._path(thing.parent), thing.within, place)
