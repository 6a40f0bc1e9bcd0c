"""What a character's page shows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Model, QuerySet
from django.utils.translation import get_language

from characters.history import changes_by_time
from characters.models import Change, Character
from characters.posts import sheet_post, signature
from characters.sheets import Sheets, Summary
from characters.systems.values import Dossier
from forums.markup.posts import Published

RECENT_CHANGES = 5


@dataclass
class SheetPage:
    """Each part is worked out only if the template asks, which it does not once it has a copy."""

    character: Character
    for_gm: bool
    url: str

    @cached_property
    def stamp(self) -> str:
        """All that the parts depend on. A change to an entry or the history raises the version."""
        character, forum = self.character, self.character.forum
        reader = (self.for_gm, self.url, get_language(), forum.today())
        return repr((_values(character), _values(forum), reader))

    @cached_property
    def sheets(self) -> Sheets:
        return Sheets(self.character.forum)

    @cached_property
    def dossier(self) -> Dossier[Any]:
        return self.sheets.read(self.character)

    @cached_property
    def summary(self) -> Summary:
        return self.sheets.summary(self.dossier)

    @cached_property
    def post(self) -> tuple[Published, ...]:
        return sheet_post(self.sheets, self.character, self.dossier, self.url)

    @property
    def card_url(self) -> str:
        return f"{self.url}card.png"

    @property
    def signature(self) -> str:
        return signature(self.character.forum, self.url, self.card_url)

    @property
    def growth(self) -> list[tuple[str, str]]:
        steps = self.sheets.system.growth
        return [(step.key, str(step.title)) for step in steps if step.suits(self.dossier)]

    @property
    def stored_changes(self) -> QuerySet[Change]:
        history = self.character.history
        return history.all() if self.for_gm else history.filter(private=False)

    @property
    def due_changes(self) -> list[Change]:
        return changes_by_time(self.sheets, self.character, self.dossier)[::-1]

    @property
    def recent_changes(self) -> list[Change]:
        return self._latest[:RECENT_CHANGES]

    @property
    def has_older_changes(self) -> bool:
        return len(self._latest) > RECENT_CHANGES

    @cached_property
    def _latest(self) -> list[Change]:
        return [*self.due_changes, *self.stored_changes[: RECENT_CHANGES + 1]]


def _values(row: Model) -> list[object]:
    return [getattr(row, field.attname) for field in row._meta.concrete_fields]
