from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from combat.rules.fight_file import Replay, read_document, replay
from combat.systems.base import referees
from forums.forms.refusals import refusal_as_error
from forums.limits import MAX_FIGHT_FILE_BYTES


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("Fight file"),
        help_text=_("The JSON file that a fight's public page offers for download."),
    )

    def clean_file(self) -> Replay:
        upload: UploadedFile[bytes] = self.cleaned_data["file"]
        with refusal_as_error():
            return replay(read_document(upload.read(MAX_FIGHT_FILE_BYTES + 1)), referees())
