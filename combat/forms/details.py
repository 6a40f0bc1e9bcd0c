"""A fight's title, thread and notes, and who of its hidden fighters is revealed."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from combat.drafting.fields import TICKED
from combat.forms.fields import LinkField
from combat.models import Encounter, Participant
from forums.text import one_line


class RevealedField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def to_python(self, value: Any) -> Any:
        """A plain ticked box stands for everybody."""
        everybody = [fighter for fighter, _name in self.widget.choices]
        return everybody if value == [TICKED] else super().to_python(value)


def _name_of(participant: Participant, encounter: Encounter) -> str:
    if fighter := encounter.current.by_id.get(participant.fighter):
        return str(fighter.name)
    name = (participant.sheet or {}).get("name") or participant.fighter
    return _("%(name)s (withdrawn)") % {"name": name} if participant.absent else name


class DetailsForm(forms.ModelForm):  # type: ignore[type-arg]  # generic only in the stubs
    thread_url = LinkField(
        label=_("Link to the thread"),
        help_text=_("With it, new posts on mybb.ru, its family or phpBB are read in one tap."),
    )
    dice_thread_url = LinkField(
        label=_("Link to the dice thread"),
        help_text=_("Only if the players roll in a separate thread."),
    )

    revealed = RevealedField(
        label=_("Reveal the hidden stats to everyone"),
        help_text=_("In every round of this fight, and in its rolls and its file."),
        required=False,
    )

    class Meta:
        model = Encounter
        fields = ["title", "thread_url", "dice_thread_url", "notes", "show_odds"]
        widgets = {"notes": forms.Textarea({"rows": 4})}

    def __init__(self, data: Any, *, instance: Encounter) -> None:
        secretive = [each for each in instance.cast if each.has_secret]
        revealed = [each.fighter for each in secretive if each.revealed]
        super().__init__(data, instance=instance, initial={"revealed": revealed})
        field = self.fields["revealed"]
        assert isinstance(field, RevealedField)
        field.choices = [(each.fighter, _name_of(each, instance)) for each in secretive]
        if not secretive:
            del self.fields["revealed"]

    def clean_title(self) -> str:
        return one_line(self.cleaned_data["title"])
