"""All that a fight needs from the sheets."""

from dataclasses import replace
from typing import Any

from django.db.models import QuerySet
from django.forms import Select
from django.utils.translation import gettext_lazy

from characters.models import Beast, Character
from characters.sheets.reading import Sheets
from characters.sheets.sheet_form import SheetForm, sheet_form
from characters.systems.fields import LineField, Pills
from forums.models import Forum
from forums.records import Json


def available_characters(forum: Forum) -> list[Character]:
    """Those fit to fight today: not archived, dead or unconscious. Hidden NPCs are among them."""
    sheets = Sheets(forum)
    characters = forum.character_set.filter(archived=False).prefetch_related("entries")
    return [each for each in characters if sheets.system.standing(sheets.read(each)).can_fight]


def bestiary(forum: Forum) -> QuerySet[Beast]:
    return forum.beast_set.all()


def character_fighter(character: Character, rules: Any = None) -> Json:
    """`rules` are the house rules of the fight to be entered, if they may not be the forum's."""
    return _fighter(character, rules)


def beast_fighter(entry: Beast, rules: Any = None) -> Json:
    return _fighter(entry, rules)


def _fighter(holder: Character | Beast, rules: Any) -> Json:
    sheets = Sheets(holder.forum)
    sheet_data = sheets.read(holder)
    if rules is not None:
        sheet_data = sheets.carried(sheet_data, replace(sheet_data, rules=rules))
    return sheets.fighter(
        sheet_data, name=holder.name, hidden=holder.hidden, common=sheets.common_moves()
    )


class QuickForm(SheetForm):
    """A made-up fighter who has no saved sheet."""

    field_order = ("name",)
    for_monster = True

    name = LineField(label=gettext_lazy("Name"))

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for field in self.fields.values():
            field.help_text = ""
            # Several of these forms share a page, and a list takes less room than a row of pills.
            if isinstance(field.widget, Pills):
                field.widget = Select(choices=field.widget.choices)

    def fighter(self) -> Json:
        return self.sheets.fighter(
            self.sheet_data, name=self.cleaned_data["name"], common=self.sheets.common_moves()
        )


def quick_form(forum: Forum, data: Any = None, prefix: str | None = None) -> QuickForm:
    sheets = Sheets(forum)
    form: QuickForm = sheet_form(QuickForm, sheets)(
        data,
        prefix=prefix,
        sheets=sheets,
        start=sheets.blank(),
        audience="quick",
        use_required_attribute=False,
    )
    return form
