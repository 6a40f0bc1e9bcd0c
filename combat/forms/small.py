"""The forms of a fight's lesser pages."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from combat.forms.rulings import ReasonField
from combat.models import Encounter
from combat.rules.fight_file import Replay, read_document, replay
from combat.systems.base import referees
from forums.errors import Refusal
from forums.limits import MAX_FIGHT_FILE_BYTES
from forums.text import one_line


class LinkField(forms.URLField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=500, required=False, assume_scheme="https", **options)


class DetailsForm(forms.ModelForm):  # type: ignore[type-arg]  # generic only in the stubs
    thread_url = LinkField(label=_("Link to the thread"))

    class Meta:
        model = Encounter
        fields = ["title", "thread_url", "notes", "show_odds", "revealed"]
        widgets = {"notes": forms.Textarea({"rows": 4})}

    def __init__(self, data: Any, *, instance: Encounter) -> None:
        super().__init__(data, instance=instance)
        if not (instance.revealed or instance.has_secrets or instance.secret_newcomers):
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
