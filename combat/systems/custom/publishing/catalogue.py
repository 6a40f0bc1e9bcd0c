"""A coded system's catalogue, as choices of the copy that its forum moves to."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from characters.models import Entry
from characters.sheets.reading import Sheets, Shelf
from characters.systems.adapting import Adapted
from combat.systems.custom.rules.build import Build
from combat.systems.custom.rules.limits import MAX_TEXT
from combat.systems.custom.rules.names import name_key, word_key
from combat.systems.custom.rules.ruleset import Ruleset
from forums.records import Json


class Catalogue:
    """It adds a choice to `definition` for each kind of entry that the forum has."""

    def __init__(
        self, sheets: Sheets, adapted: Adapted, english: Ruleset, definition: Json
    ) -> None:
        self.definition = definition
        names = {
            part.key: own["name"]
            for section in ("stats", "values")
            for part, own in zip(
                getattr(english.definition, section), definition.get(section, ()), strict=True
            )
        }
        self.gives = {
            number: names[name_key(name)]
            for number, name in adapted.gives.items()
            if name_key(name) in names
        }
        self.shelves = [each for each in sheets.shelves(sheets.forum.entry_set.all()) if each.items]
        self.places = {shelf.kind.key: self._add(shelf) for shelf in self.shelves}

    def with_entries(self, build: Build, entries: Sequence[Entry], ruleset: Ruleset) -> Build:
        for shelf in self.shelves:
            choice = ruleset.definition.choices[self.places[shelf.kind.key]]
            held = [it.entry for it in shelf.items if it.entry.common or it.entry in entries]
            if held:
                options = (choice.by_key[word_key(entry.name)] for entry in held)
                build = build.with_options(choice, [option.identity for option in options])
        return build

    def losses(self) -> list[str]:
        lines = []
        for shelf in self.shelves:
            if names := [
                it.entry.name for it in shelf.items if not self._is_whole(it.entry, shelf)
            ]:
                words = _(
                    "%(kind)s: %(names)s. They stay on the sheets with their descriptions, "
                    "but what they do in a fight must be set anew in the editor."
                )
                lines.append(words % {"kind": shelf.kind.plural, "names": ", ".join(names)})
        return lines

    def _is_whole(self, entry: Entry, shelf: Shelf) -> bool:
        return not shelf.kind.move(entry) and entry.numbers.keys() <= self.gives.keys()

    def _add(self, shelf: Shelf) -> int:
        """The place of its choice. The copy may have one already, whose options formulas quote."""
        kind, choices = shelf.kind, self.definition.setdefault("choices", [])
        keys = [name_key(choice["name"]) for choice in choices]
        if name_key(shelf.title) not in keys:
            keys.append(name_key(shelf.title))
            choices.append(
                {
                    "name": shelf.title.lower(),
                    "many": not kind.single,
                    "gm_only": not kind.applicants_pick,
                    "options": [{"name": "—"}] if kind.single else [],
                }
            )
        choice = choices[place := keys.index(name_key(shelf.title))]
        added = (self._option(item.entry, item.numbers, shelf) for item in shelf.items)
        by_key = {word_key(option["name"]): option for option in (*choice["options"], *added)}
        choice["options"] = list(by_key.values())
        return place

    def _option(self, entry: Entry, numbers: list[str], shelf: Shelf) -> Json:
        told = [*([] if self._is_whole(entry, shelf) else numbers), entry.description]
        gives = {
            self.gives[number]: str(amount)
            for number, amount in entry.numbers.items()
            if number in self.gives and not shelf.kind.move(entry)
        }
        text = ". ".join(filter(None, told))[:MAX_TEXT]
        return {
            key: it for key, it in {"name": entry.name, "gives": gives, "text": text}.items() if it
        }
