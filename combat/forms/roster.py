"""Everyone whom a forum can send into a fight."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from characters.models import Beast, Character
from characters.picker import SHOWN_AT_FIRST, Tile, tile_of
from characters.sheets import fighters
from combat.drafting.fields import prefix_of
from combat.models import Encounter
from combat.models.selectors import fighting_now, lately_fought
from forums.models import Forum
from forums.names import Name
from forums.records import Json
from forums.text import search_key

MADE_UP = "new"


class Roster:
    """Read once for all the rows of a form."""

    def __init__(self, forum: Forum, joining: Encounter | None = None) -> None:
        self.forum = joining.forum_as_begun if joining else forum
        self.rules = joining.referee.setup.rules if joining else None
        self.characters: dict[str, Character] = {}
        self.beasts: dict[str, Beast] = {}
        # The sheets of those who were made up for an earlier fight.
        self.guests: dict[str, Json] = {}
        self.guest_names: dict[str, Name] = {}
        # Saved sheets say nothing to the system that the forum has left.
        if self.forum.system == forum.system:
            available = fighters.available_characters(self.forum)
            self.characters = {each.public_id: each for each in available}
            self.beasts = {each.public_id: each for each in fighters.bestiary(self.forum)}

    @cached_property
    def choices(self) -> list[tuple[str, Any]]:
        groups: dict[str, Mapping[str, Character | Beast]] = {
            _("Characters"): self.characters,
            _("Bestiary"): self.beasts,
        }
        return [
            *(
                (title, [(key, each.name) for key, each in group.items()])
                for title, group in groups.items()
                if group
            ),
            *((key, sheet["name"]) for key, sheet in self.guests.items()),
            (MADE_UP, _("Make one up…")),
        ]

    def tiles(self) -> dict[str, list[Tile]]:
        """A long list begins with those who have fought lately."""
        characters = list(self.characters.values())
        busy, lately = fighting_now(self.forum), lately_fought(self.forum)
        if len(characters) > SHOWN_AT_FIRST:
            characters.sort(key=lambda each: each.pk not in lately)
        note = _("in a fight")
        return {
            _("Characters"): [tile_of(each, note * (each.pk in busy)) for each in characters],
            _("Bestiary"): [replace(tile_of(each), repeats=True) for each in self.beasts.values()],
        }

    def recall(self, fight: Encounter) -> tuple[list[dict[str, str]], list[str]]:
        """The rows of those who began that fight, and the names of those who cannot fight now."""
        beasts = {each.name_key: key for key, each in self.beasts.items()}
        has_same_rules = fight.setup["system"] == self.forum.system and not fight.rules_differ
        copies: dict[tuple[str, str], int] = {}
        missing = []
        for fighter, sheet in zip(fight.start.fighters, fight.setup["fighters"], strict=True):
            name = search_key(fighter.name)
            if character := fight.characters.get(fighter.id):
                who = character.public_id if character.public_id in self.characters else None
            else:
                # A fight keeps no link to the bestiary, so a copy is known by its name: Wolf 2.
                who = beasts.get(name) or beasts.get(re.sub(r" \d+$", "", name))
                if not who and has_same_rules:
                    who = f"guest-{prefix_of(fighter.id)}"
                    self.guests[who] = sheet | {"name": fighter.name}
                    self.guest_names[who] = fight.names.of(fighter.id, fighter.name)
            if who:
                place = who, str(fight.start.sides.index(fighter.side) + 1)
                copies[place] = copies.get(place, 0) + 1
            else:
                missing.append(fighter.name)
        rows = [{"who": who, "side": side, "count": str(n)} for (who, side), n in copies.items()]
        return rows, missing
