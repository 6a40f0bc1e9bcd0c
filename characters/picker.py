"""Choosing many characters by tapping their portraits in a searchable list."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.forms.widgets import ChoiceWidget
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy

from characters.models import Beast, Character

# Of each group. The others wait for a search or a tap, and their portraits are not loaded.
SHOWN_AT_FIRST = 16


@dataclass(frozen=True)
class Tile:
    value: str
    name: str
    search_key: str
    portrait_url: str = ""
    note: str = ""
    repeats: bool = False  # The page's own script takes each tap as one more copy.


def tile_of(holder: Character | Beast, note: str = "") -> Tile:
    if isinstance(holder, Beast):
        return Tile(holder.public_id, holder.name, holder.name_key, note=note)
    key = f"{holder.name_key} {holder.player_key}"
    return Tile(holder.public_id, holder.name, key, holder.portrait_url, note)


class Picker(ChoiceWidget):
    """Plain boxes under the portraits. The page's head includes `characters/_picker_head.html`."""

    allow_multiple_selected = True
    use_fieldset = True
    # The tiles under each heading. They are asked for only when the picker is drawn.
    groups: Callable[[], Mapping[str, Sequence[Tile]]] = dict

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        context = {
            "name": name,
            "ticked": set(self.format_value(value) or ()),
            "groups": {title: tiles for title, tiles in self.groups().items() if tiles},
            "shown": SHOWN_AT_FIRST,
            "offers_all": self.attrs.get("offers_all"),
        }
        return render_to_string("characters/_picker.html", context)

    def use_required_attribute(self, initial: Any) -> bool:
        return False

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return False

    def id_for_label(self, id_: str, index: str | None = None) -> str:
        return ""


class CharactersField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]  # only in the stubs
    """Posts public ids, and cleans to a queryset. Make it in the form's `__init__`."""

    default_error_messages = {
        "required": gettext_lazy("Choose at least one character."),
        "invalid_choice": gettext_lazy(
            "One of the chosen characters has been deleted, or can no longer be chosen."
        ),
    }

    def __init__(
        self,
        characters: QuerySet[Character],
        *,
        note: Callable[[Character], str] = lambda character: "",
        offers_all: bool = False,
        **options: Any,
    ) -> None:
        picker = Picker({"offers_all": offers_all})
        picker.groups = lambda: {"": [tile_of(each, note(each)) for each in characters.all()]}
        super().__init__(characters, to_field_name="public_id", widget=picker, **options)
