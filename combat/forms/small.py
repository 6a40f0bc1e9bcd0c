"""The forms of a fight's lesser pages."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from combat.drafting.questions import TICKED
from combat.forms.rulings import ReasonField
from combat.models import Encounter, Participant
from combat.rules.fight_file import Replay, read_document, replay
from combat.systems.base import referees
from forums.errors import Refusal
from forums.forms.widgets import AddressInput
from forums.limits import MAX_FIGHT_FILE_BYTES
from forums.text import one_line


class LinkField(forms.URLField):
    widget = AddressInput

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=500, required=False, assume_scheme="https", **options)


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
    thread_url = LinkField(label=_("Link to the thread"))

    revealed = RevealedField(
        label=_("Reveal the hidden stats to everyone"),
        help_text=_("In every round of this fight, and in its rolls and its file."),
        required=False,
    )

    class Meta:
        model = Encounter
        fields = ["title", "thread_url", "notes", "show_odds"]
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


class PostedForm(forms.Form):
    post_url = LinkField(label=_("Link to the post, if you like"))


class ReasonForm(forms.Form):
    reason = ReasonField(label=_("What was wrong"))


class ReplacementForm(forms.Form):
    reason = ReasonField(help_text=_("Both rolls and the reason stay in public view."))

    def __init__(self, data: Any, *, sides: int) -> None:
        super().__init__(data)
        self.fields["face"] = forms.IntegerField(
            label=_("The face that was rolled elsewhere"),
            help_text=_("Leave it empty, and the server rolls again."),
            min_value=1,
            max_value=sides,
            required=False,
        )


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("Fight file"),
        help_text=_("The JSON file that a fight's public page offers for download."),
    )

    def clean_file(self) -> Replay:
        upload: UploadedFile[bytes] = self.cleaned_data["file"]
        try:
            return replay(read_document(upload.read(MAX_FIGHT_FILE_BYTES + 1)), referees())
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
