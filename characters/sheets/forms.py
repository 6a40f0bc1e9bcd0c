"""The shared halves of the sheet forms: a character, a beast and an application."""

from dataclasses import dataclass
from typing import IO, Any, ClassVar, TypeVar

from django import forms
from django.core.validators import URLValidator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.ledger.sheet_form import ExtrasForm
from characters.models import MAX_URL, Beast, SheetHolder
from characters.naming.forms import NamingForm, has_cases, naming_initial
from characters.sheets.portraits import reencoded
from characters.sheets.reading import Sheets
from characters.sheets.sheet_form import SheetForm, sheet_form
from characters.systems.fields import LineField, TextField
from characters.systems.forms import Audience
from forums.errors import Refusal, Stale
from forums.forms.widgets import AddressInput
from forums.limits import MAX_REMARK
from forums.saving import Merge


@dataclass(frozen=True)
class Upload:
    """A picture that has been through the decoder."""

    picture: bytes = b""
    problem: str = ""

    @classmethod
    def read(cls, file: IO[bytes], job: str = "pictures") -> "Upload":
        try:
            return cls(picture=reencoded(file, job))
        except Refusal as refusal:
            return cls(problem=str(refusal))


class PortraitField(forms.Field):
    def clean(self, value: Any) -> bytes:
        if not value:
            return b""
        upload = value if isinstance(value, Upload) else Upload.read(value)
        if upload.problem:
            raise forms.ValidationError(upload.problem)
        return upload.picture


class Versioned(forms.Form):
    """Names the version that it was drawn from, for what cannot be merged field by field."""

    version = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def refuse(self, refusal: Refusal, *, version: int) -> None:
        """Show why saving failed. After a warning about a stale page, the next try goes through."""
        self.add_error(None, str(refusal))
        if isinstance(refusal, Stale):
            data: Any = self.data
            self.data = data.copy()
            self.data["version"] = str(version)


class ReasonForm(Versioned):
    reason = LineField(
        label=gettext_lazy("Why"),
        max_length=MAX_REMARK,
        required=False,
        help_text=gettext_lazy("Shown in the character's public history."),
    )


class HolderForm(NamingForm, SheetForm, Versioned):
    audience_meant: ClassVar[Audience] = "gm"
    stored: ClassVar[tuple[str, ...]]  # the fields that go straight to the model
    merge: Merge | None = None

    name = LineField(label=gettext_lazy("Name"))
    description = TextField(label=gettext_lazy("Description"))

    def details(self) -> dict[str, Any]:
        naming = self.naming()
        named = {
            "gender": naming.gender,
            "short_name": naming.short,
            "name_cases": naming.corrected,
        }
        return {name: self.cleaned_data[name] for name in self.stored} | named

    @property
    def has_cases(self) -> bool:
        return has_cases(self.sheets.forum)

    @property
    def about_fields(self) -> list[forms.BoundField]:
        return self.shown(name for name in self.stored if name != "name")


class BeastForm(HolderForm):
    stored = ("name", "description", "aim", "hidden")
    for_monster = True

    aim = forms.ChoiceField(
        label=gettext_lazy("Picks its target"),
        choices=Beast.Aim,
        required=False,
        help_text=gettext_lazy("Against several enemies. You can change it in any round."),
    )
    hidden = forms.BooleanField(
        label=gettext_lazy("Hide its stats from players"),
        required=False,
        help_text=gettext_lazy("Fights then describe its state in words."),
    )


class PersonaForm(ExtrasForm, HolderForm):
    player_name = LineField(label=gettext_lazy("Player"), required=False)
    profile_url = forms.URLField(
        label=gettext_lazy("Link to the forum profile"),
        max_length=MAX_URL,
        required=False,
        assume_scheme="https",
        validators=[URLValidator(["http", "https"])],
        widget=AddressInput,
    )
    portrait = PortraitField(
        label=gettext_lazy("Portrait"),
        required=False,
        widget=forms.FileInput({"accept": "image/jpeg,image/png,image/webp,image/gif"}),
        help_text=gettext_lazy("Up to 5 MB. It is cropped to a square."),
    )
    remove_portrait = forms.BooleanField(label=gettext_lazy("Remove the portrait"), required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if not self.initial.get("has_portrait"):
            del self.fields["remove_portrait"]

    def details(self) -> dict[str, Any]:
        details = super().details()
        if self.cleaned_data["portrait"] or self.cleaned_data.get("remove_portrait"):
            details["portrait"] = self.cleaned_data["portrait"]
        return details | {"extras": self.extras()}

    @property
    def about_fields(self) -> list[forms.BoundField]:
        fields = super().about_fields
        return [*fields[:2], *self.shown(["portrait", "remove_portrait"]), *fields[2:]]


class CharacterForm(PersonaForm, ReasonForm):
    stored = ("name", "player_name", "profile_url", "description", "notes", "is_npc", "hidden")

    notes = TextField(
        label=gettext_lazy("GMs' notes"), rows=2, help_text=gettext_lazy("Players never see these.")
    )
    is_npc = forms.BooleanField(label=gettext_lazy("NPC"), required=False)
    hidden = forms.BooleanField(
        label=gettext_lazy("Hidden NPC"),
        required=False,
        help_text=gettext_lazy(
            "No public page, and all its fights, past ones too, describe its state in words. "
            "What is already posted on the forum stays there."
        ),
    )

    def details(self) -> dict[str, Any]:
        details = super().details()
        # A player's character stays theirs while it is hidden. Only a new one is taken for an NPC.
        is_new = not self.initial.get("name")
        return details | {"is_npc": details["is_npc"] or (is_new and details["hidden"])}


class ApplicationForm(PersonaForm):
    audience_meant: ClassVar[Audience] = "applicant"
    stored: ClassVar[tuple[str, ...]] = (
        "name",
        "player_name",
        "profile_url",
        "description",
        "wishes",
    )

    player_name = LineField(label=gettext_lazy("Your name on the forum"))
    wishes = TextField(label=gettext_lazy("Requests to the GM"))

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["wishes"].help_text = self.sheets.system.wishes_help


class ReviewForm(PersonaForm):
    stored = ("name", "player_name", "profile_url", "description", "comment")

    comment = TextField(
        label=gettext_lazy("Comment for the player"),
        rows=2,
        help_text=gettext_lazy("The player reads it at their private link."),
    )

    @property
    def about_fields(self) -> list[forms.BoundField]:
        """Without the comment, which stands beside the verdicts."""
        return [field for field in super().about_fields if field.name != "comment"]

    def clean_comment(self) -> str:
        comment: str = self.cleaned_data["comment"]
        if self.data.get("verdict") == "returned" and not comment:
            raise forms.ValidationError(_("Tell the player what to change."))
        return comment


F = TypeVar("F", bound=HolderForm)


def holder_initial(shared: type[HolderForm], holder: SheetHolder) -> dict[str, Any]:
    return {name: getattr(holder, name) for name in (*shared.stored, "version")} | {
        **naming_initial(holder.naming),
        "naming": holder.naming,
        "extras": getattr(holder, "extras", {}),
        "has_portrait": bool(getattr(holder, "portrait", None)),
    }


def holder_form(shared: type[F], holder: SheetHolder, data: Any = None, files: Any = None) -> F:
    sheets = Sheets(holder.forum)
    form: F = sheet_form(shared, sheets)(
        data,
        files or None,
        initial=holder_initial(shared, holder),
        sheets=sheets,
        start=sheets.read(holder),
        audience=shared.audience_meant,
        catalogue=holder.forum.entry_set.all(),
    )
    return form
