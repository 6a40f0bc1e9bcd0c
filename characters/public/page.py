"""What a character's page shows."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.utils.functional import cached_property
from django.utils.translation import get_language

from characters.ledger.counters import counters_of
from characters.ledger.fields import Extra, extras_shown, fields_of
from characters.models import Change, Character
from characters.public.posts import sheet_post, signature
from characters.sheets.history import changes_by_time
from characters.sheets.reading import Sheets, Summary
from characters.systems.kinds import EntryKind
from characters.systems.values import SheetData
from forums.markup.posts import Published

RECENT_CHANGES = 5
CHANGES_A_PAGE = 50


@dataclass(frozen=True)
class Profile:
    """All that a character's pages may say of it to this reader."""

    pk: int
    public_id: str
    url: str
    name: str
    description: str
    player_name: str
    profile_url: str
    portrait_url: str
    is_npc: bool
    hidden: bool
    archived: bool
    notes: str  # empty for all but a GM

    @classmethod
    def of(cls, character: Character, *, for_gm: bool) -> "Profile":
        own: dict[str, Any] = {
            "url": character.get_absolute_url(),
            "notes": character.notes if for_gm else "",
        }
        names = (field.name for field in fields(cls) if field.name not in own)
        return cls(**{name: getattr(character, name) for name in names} | own)


@dataclass(frozen=True)
class HistoryLine:
    created: datetime
    author: str
    lines: list[str]
    reason: str

    @classmethod
    def of(cls, change: Change) -> "HistoryLine":
        return cls(change.created, change.author, change.lines, change.reason)

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


@dataclass
class SheetPage:
    """Each part is worked out only if the template asks, which it does not once it has a copy.

    A template cannot read a name that starts with an underscore, so the models are kept there.
    """

    _character: Character
    for_gm: bool
    url: str

    @cached_property
    def stamp(self) -> str:
        """All that the parts depend on. A change to an entry or the history raises the version."""
        character, forum = self._character, self._character.forum
        reader = (self.for_gm, self.url, get_language(), forum.today())
        return repr((_values(character), _values(forum), forum.game_system.stamp, reader))

    @cached_property
    def _sheets(self) -> Sheets:
        return Sheets(self._character.forum)

    @cached_property
    def _sheet_data(self) -> SheetData[Any]:
        return self._sheets.read(self._character)

    @cached_property
    def summary(self) -> Summary:
        return self._sheets.summary(self._sheet_data)

    @cached_property
    def extras(self) -> list[Extra]:
        seen = fields_of(self._character.forum, for_gm=self.for_gm)
        return extras_shown(seen, self._character.extras)

    @property
    def has_counters(self) -> bool:
        return bool(counters_of(self._character.forum))

    @cached_property
    def post(self) -> tuple[Published, ...]:
        return sheet_post(self._sheets, self._character, self._sheet_data, self.url)

    @property
    def card_url(self) -> str:
        return f"{self.url}card.png"

    @property
    def signature(self) -> str:
        return signature(self._character.forum, self.url, self.card_url)

    @property
    def growth(self) -> list[tuple[str, str]]:
        steps = self._sheets.system.growth
        return [(step.key, str(step.title)) for step in steps if step.suits(self._sheet_data)]

    @property
    def kinds(self) -> list[EntryKind]:
        return list(self._sheets.kinds.values())

    def history(self, number: str | None) -> "Page[Any]":
        page: Page[Any] = Paginator(self._stored_changes, CHANGES_A_PAGE).get_page(number)
        changes = list(page) if page.has_previous() else [*self._due_changes, *page]
        page.object_list = [HistoryLine.of(change) for change in changes]
        return page

    @property
    def recent_changes(self) -> list[HistoryLine]:
        return [HistoryLine.of(change) for change in self._latest[:RECENT_CHANGES]]

    @property
    def has_older_changes(self) -> bool:
        return len(self._latest) > RECENT_CHANGES

    @cached_property
    def _latest(self) -> list[Change]:
        return [*self._due_changes, *self._stored_changes[: RECENT_CHANGES + 1]]

    @property
    def _stored_changes(self) -> QuerySet[Change]:
        history = self._character.history
        if self.for_gm:
            return history.all()
        seen = [field.key for field in fields_of(self._character.forum, for_gm=False)]
        return history.filter(private=False, extra_field__in=["", *seen])

    @property
    def _due_changes(self) -> list[Change]:
        return changes_by_time(self._sheets, self._character, self._sheet_data)[::-1]


def _values(row: Model) -> list[object]:
    """Without a forum's long texts. Its system's stamp stands for its definition."""
    names = (field.attname for field in row._meta.concrete_fields)
    return [getattr(row, name) for name in names if name not in {"definition", "rules_text"}]
