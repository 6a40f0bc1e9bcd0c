"""Choosing fighters: saved characters, beasts from the bestiary, or made up on the spot."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from characters.models import Beast, Character
from characters.sheets import fighters
from combat.forms.fields import LinkField
from combat.models import Encounter
from combat.rules.referee import AnyReferee
from combat.services.encounters import Entrant, setup_of
from combat.systems.base import referee_of
from forums.errors import Refusal
from forums.limits import MAX_FIGHTERS, MAX_REMARK
from forums.models import Forum
from forums.text import one_line
from forums.tokens import new_token

MADE_UP = "new"


class Roster:
    """Everyone whom the forum can send into a fight, read once for all the rows."""

    def __init__(self, forum: Forum, joining: Encounter | None = None) -> None:
        self.forum = joining.forum_as_begun if joining else forum
        self.rules = joining.referee.setup.rules if joining else None
        self.characters: dict[str, Character] = {}
        self.beasts: dict[str, Beast] = {}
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
            (MADE_UP, _("Make one up…")),
        ]


class FighterRow(forms.Form):
    count = forms.IntegerField(
        label=gettext_lazy("How many"),
        min_value=1,
        max_value=MAX_FIGHTERS,
        required=False,
        initial=1,
    )

    def __init__(
        self,
        roster: Roster,
        typed: Mapping[str, str],
        *,
        prefix: str,
        sides: Mapping[str, str],
        initial: Mapping[str, str],
    ) -> None:
        # A row that has only just been added starts from its initial values, with no errors.
        given = {f"{prefix}-{name}": value for name, value in {"count": "1", **initial}.items()}
        super().__init__({**given, **typed}, prefix=prefix, use_required_attribute=False)
        self.roster = roster
        self.fields["who"] = forms.ChoiceField(label=_("Fighter"), choices=roster.choices)
        gone = _("This fighter has been deleted, or can no longer fight. Choose another.")
        self.fields["who"].error_messages["invalid_choice"] = gone
        self.fields["side"] = forms.ChoiceField(label=_("Side"), choices=list(sides.items()))
        who = self["who"].value()
        self.character = roster.characters.get(who)
        if who not in roster.beasts:
            del self.fields["count"]
        self.quick = None
        if who == MADE_UP:
            sheet = f"{prefix}-sheet"
            filled = f"{sheet}-name" in typed
            self.quick = fighters.quick_form(roster.forum, typed if filled else None, sheet)
            if filled and "start" not in typed and not typed[f"{sheet}-name"].strip():
                # Nobody is scolded for a name that they have not come to yet.
                self.quick.errors.pop("name", None)
                self.quick.cleaned_data["name"] = _("Fighter")

    def is_complete(self) -> bool:
        return self.is_valid() and (self.quick is None or self.quick.is_valid())

    def entrants(self) -> list[Entrant]:
        side = self.cleaned_data["side"]
        if self.quick:
            return [Entrant(self.quick.fighter(), side)]
        if self.character:
            # Again, since a fight begins under a lock that the roster was read before.
            if not Character.objects.filter(pk=self.character.pk).exists():
                raise Refusal(_("%(name)s has just been deleted.") % {"name": self.character.name})
            sheet = fighters.character_fighter(self.character, self.roster.rules)
            return [Entrant(sheet, side, self.character)]
        beast = fighters.beast_fighter(
            self.roster.beasts[self.cleaned_data["who"]], self.roster.rules
        )
        return [Entrant(beast, side)] * (self.cleaned_data["count"] or 1)


class NewFightForm(forms.Form):
    title = forms.CharField(
        label=pgettext_lazy("fight", "Title"),
        max_length=MAX_REMARK,
        required=False,
        help_text=gettext_lazy("Leave it empty to use the fighters' names."),
    )
    thread_url = LinkField(label=gettext_lazy("Link to the thread"))
    # The form's key, by which a repeat is known.
    nonce = forms.CharField(widget=forms.HiddenInput, required=False, initial=new_token)

    def __init__(self, forum: Forum, data: QueryDict | None = None) -> None:
        super().__init__(data)
        self.forum = forum
        self.terms = forum.game_system.fights.terms
        for term in self.terms:
            self.fields[term.name] = forms.BooleanField(
                label=term.label, initial=term.default, required=False
            )
        typed = {name: data.get(name, "") for name in data} if data else {}
        numbers = _row_numbers(data)
        roster = Roster(forum)
        sides = {str(side): str(side) for side in range(1, max(len(numbers), 2) + 1)}
        taken = {typed.get(f"row{number}-who") for number in numbers}
        unused = (key for key in roster.characters if key not in taken)
        self.rows = {}
        for position, number in enumerate(numbers):
            who = typed.get(f"row{number}-who") or next(unused, MADE_UP)
            initial = {"who": who, "side": str(position % 2 + 1)}
            self.rows[number] = FighterRow(
                roster, typed, prefix=f"row{number}", sides=sides, initial=initial
            )

    @property
    def term_fields(self) -> list[forms.BoundField]:
        return [self[term.name] for term in self.terms]

    @property
    def characters(self) -> list[Character]:
        return [row.character for row in self.rows.values() if row.character]

    def clean_title(self) -> str:
        return one_line(self.cleaned_data["title"])

    def clean(self) -> None:
        for character in self.characters:
            if self.characters.count(character) > 1:
                raise forms.ValidationError(
                    _("%(name)s is chosen twice.") % {"name": character.name}
                )

    def is_complete(self) -> bool:
        return all([self.is_valid(), *(row.is_complete() for row in self.rows.values())])

    def entrants(self) -> list[Entrant]:
        entrants = [entrant for row in self.rows.values() for entrant in row.entrants()]
        if len(entrants) > MAX_FIGHTERS:
            raise Refusal(_("A fight has at most %(limit)s fighters.") % {"limit": MAX_FIGHTERS})
        return entrants

    def chosen_terms(self) -> dict[str, bool]:
        return {term.name: self.cleaned_data[term.name] for term in self.terms}

    def referee(self) -> AnyReferee | None:
        """The fight as it would begin, once there is enough to begin it."""
        if not self.is_complete():
            return None
        try:
            setup = setup_of(self.forum, self.entrants(), self.chosen_terms())
            referee = referee_of(setup)
            return None if referee.start().is_over else referee
        except Refusal:
            return None


def _row_numbers(data: QueryDict | None) -> list[int]:
    """The rows on the page, after the "add" or "remove" button has had its say."""
    if not data:
        return [1, 2]
    listed = [row for row in data.getlist("row") if row != data.get("remove")]
    numbers = list(dict.fromkeys(int(row) for row in listed if row.isdecimal() and len(row) < 6))
    if "add" in data:
        numbers.append(max(numbers, default=0) + 1)
    return numbers[:MAX_FIGHTERS]
