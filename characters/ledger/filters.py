"""Narrowing and ordering a roster by the extra fields that its reader may see."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import IntegerField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Coalesce

from characters.ledger.fields import ExtraField, extras_shown
from characters.models import CharacterQuerySet
from forums.names.searching import sought
from forums.text import search_key

UNFILLED = "none"


class RosterFilter:
    """What the address asks of any other field is ignored, so it tells nothing of a secret one."""

    def __init__(self, fields: Sequence[ExtraField], asked: Mapping[str, Any]) -> None:
        self.fields = fields
        self.counters = [field for field in fields if field.kind == "counter"]
        self.order = next((each.key for each in self.counters if each.key == asked.get("by")), "")
        self.choices = [(each, _picked(each, asked)) for each in fields if each.kind == "choice"]

    @property
    def picked(self) -> dict[str, str]:
        return {field.key: option for field, option in self.choices if option}

    def narrowed(self, characters: CharacterQuerySet) -> CharacterQuerySet:
        for key, option in self.picked.items():
            if option == UNFILLED:
                characters = characters.exclude(extras__has_key=key)
            else:
                characters = characters.filter(**{f"extras__{key}": option})
        return characters

    def searched(self, characters: CharacterQuerySet, query: str) -> CharacterQuerySet:
        """Fields are compared in Python, because the databases do not agree on Cyrillic."""
        worded = [field for field in self.fields if field.kind != "counter"]
        if not (worded and query):
            return characters.matching(query)
        words, found = sought(query), []
        for key, extras, *names in characters.values_list("pk", "extras", "name_key", "player_key"):
            own = search_key(" ".join(extra.text for extra in extras_shown(worded, extras)))
            text = " ".join([*names, own])
            if all(word.is_in(text) for word in words):
                found.append(key)
        return characters.filter(pk__in=found)

    def ordered(self, characters: CharacterQuerySet) -> CharacterQuerySet:
        """Those in the archive come last."""
        if not self.order:
            return characters.order_by("archived", "name_key", "pk")
        count = Coalesce(Cast(KT(f"extras__{self.order}"), IntegerField()), 0)
        return characters.order_by("archived", count.desc(), "name_key", "pk")


def _picked(field: ExtraField, asked: Mapping[str, Any]) -> str:
    option: str = asked.get(field.key, "")
    return option if option == UNFILLED or field.can_hold(option) else ""
