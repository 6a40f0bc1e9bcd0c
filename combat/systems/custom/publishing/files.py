"""A system as a file that people pass around."""

import json
from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from combat.rules.json_text import LONG_FILE, read_json
from combat.systems.custom.rules.faults import Faults
from combat.systems.custom.rules.limits import MAX_FILE_BYTES
from combat.systems.custom.rules.reading import ruleset_of
from forums.errors import Refusal
from forums.models import SystemVersion
from forums.records import Json
from forums.text import decode

# The limit is on the system itself. Indents and a wide encoding make its file far larger.
MAX_UPLOAD_BYTES = LONG_FILE


def read_system(saved: bytes) -> Json:
    """A sound definition, from its own file or from that of a fight which was played in it."""
    if len(saved) > MAX_UPLOAD_BYTES:
        raise Refusal(_("A system is at most %(limit)s KB.") % {"limit": MAX_FILE_BYTES // 1024})
    document: Any = read_json(decode(saved))
    if isinstance(document, dict) and "fighters" in document:
        if "definition" not in document:
            raise Refusal(_("This is the file of a fight, and it holds no system."))
        document = document["definition"]
    ruleset_of(document)
    definition: Json = document
    return definition


def system_text(definition: Json) -> str:
    """A database may keep keys in any order, so the two that a reader looks for are put first."""
    heading = {key: definition[key] for key in ("format", "name")}
    indented = json.dumps(heading | definition, ensure_ascii=False, indent=2) + "\n"
    fits = len(indented.encode()) <= MAX_UPLOAD_BYTES
    return indented if fits else json.dumps(heading | definition, ensure_ascii=False)


def system_download(version: SystemVersion) -> HttpResponse:
    name = f"rules-{version.forum.public_id}-{version.number}.json"
    return HttpResponse(
        system_text(version.definition),
        "application/json; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


def messages_of(refusal: Refusal) -> list[str]:
    return refusal.messages if isinstance(refusal, Faults) else [str(refusal)]


class SystemFileField(forms.FileField):
    """It cleans to a sound definition, or lists every fault with its place."""

    def __init__(self, **options: Any) -> None:
        about = gettext_lazy("The file that a forum's list of versions offers to download.")
        super().__init__(label=gettext_lazy("File of rules"), help_text=about, **options)

    def clean(self, data: Any, initial: Any = None) -> Json | None:
        if not (upload := super().clean(data, initial)):
            return None
        try:
            return read_system(upload.read(MAX_UPLOAD_BYTES + 1))
        except Refusal as refusal:
            raise forms.ValidationError(messages_of(refusal)) from refusal


class UploadForm(forms.Form):
    file = SystemFileField()
