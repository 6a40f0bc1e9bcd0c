"""One fighter of a form: a saved character, copies of a beast, or one made up on the spot."""

from collections.abc import Mapping

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Character
from characters.sheets import fighters
from combat.forms.roster import MADE_UP, Roster
from combat.services.encounters import Entrant
from forums.errors import Refusal
from forums.limits import MAX_FIGHTERS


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
        holder = self.character or roster.beasts.get(who)
        self.name = holder.name if holder else roster.guests.get(who, {}).get("name", "")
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
        if sheet_kept := self.roster.guests.get(self.cleaned_data["who"]):
            naming = self.roster.guest_names[self.cleaned_data["who"]]
            return [Entrant(sheet_kept, side, naming=naming)]
        beast = self.roster.beasts[self.cleaned_data["who"]]
        sheet = fighters.beast_fighter(beast, self.roster.rules)
        entrant = Entrant(sheet, side, aim=beast.aim, naming=beast.naming)
        return [entrant] * (self.cleaned_data["count"] or 1)
