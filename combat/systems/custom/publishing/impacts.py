"""What a new version would do to a forum's sheets."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace

from django.urls import reverse
from django.utils.translation import gettext as _

from characters.models import Application, Character, SheetHolder
from characters.sheets.history import line
from characters.sheets.reading import Sheets
from characters.systems.values import SheetData
from combat.systems.custom.figures import figures_of
from combat.systems.custom.forms import ruleset_behind
from combat.systems.custom.rules.build import Build
from forums.models import Forum
from forums.records import Json
from forums.systems import CUSTOM


@dataclass(frozen=True)
class Impact:
    holder: SheetHolder
    before: SheetData[Build]
    after: SheetData[Build]
    old: Sheets
    new: Sheets

    @property
    def url(self) -> str:
        if isinstance(self.holder, Character | Application):
            return self.holder.get_absolute_url()
        return reverse("characters:beast", args=[self.holder.public_id])

    def lines(self) -> list[str]:
        """By identity, so that a renaming is no change."""
        was, now = (figures_of(it.build, ruleset_behind(it)) for it in (self.before, self.after))
        picks, new_picks = _picks(self.before), _picks(self.after)
        standings = self.old.system.standing(self.before), self.new.system.standing(self.after)
        changes = [(_("Condition"), *(standing.label for standing in standings))]
        for key, figure in (was | now).items():
            if key not in picks or picks[key] != new_picks.get(key):
                texts = (figures[key].text if key in figures else "" for figures in (was, now))
                changes.append((figure.label, *texts))
        return [line(label, old, new) for label, old, new in changes if old != new]

    def problems(self) -> list[str]:
        """Those that the sheet does not have already."""
        problems = self.new.problems(self.after)
        old = self.old.problems(self.before) if problems else []
        return [problem for problem in problems if problem not in old]


def sheets_under(forum: Forum, definition: Json) -> Sheets:
    future = copy(forum)
    future.system, future.definition, future.house_rules = CUSTOM, definition, {}
    return Sheets(future)


def impacts_of(forum: Forum, definition: Json) -> Iterator[Impact]:
    """One for each sheet that is in use, changed or not."""
    old, new = Sheets(forum), sheets_under(forum, definition)
    applications = forum.application_set.filter(status__in=Application.OPEN)
    for holders in (forum.character_set.defer("notes"), forum.beast_set.all(), applications):
        for holder in holders.defer("description").prefetch_related("entries"):
            before = old.read(holder)
            after = new.carried(before, replace(before, vocabulary=new.system.vocabulary))
            yield Impact(holder, before, after, old, new)


def _picks(sheet_data: SheetData[Build]) -> dict[str, set[str]]:
    return {
        choice.identity: {option.identity for option in sheet_data.build.options(choice)}
        for choice in ruleset_behind(sheet_data).definition.choices
    }
