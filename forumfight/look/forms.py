from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.sheets.forms import PortraitField, Upload
from forums.colours import DEFAULT_ACCENT, colour_in
from forums.models import Forum

SWATCHES = {
    "": gettext_lazy("Ember, as at first"),
    "#a3234f": gettext_lazy("Wine"),
    "#7a4bb8": gettext_lazy("Violet"),
    "#2b62b8": gettext_lazy("Blue"),
    "#14808a": gettext_lazy("Teal"),
    "#3d7a3a": gettext_lazy("Moss"),
    "#b08a1e": gettext_lazy("Gold"),
    "#5f6b7a": gettext_lazy("Steel"),
}


class LookForm(forms.Form):
    accent = forms.CharField(
        label=gettext_lazy("Colour code"),
        required=False,
        widget=forms.TextInput(
            {"placeholder": DEFAULT_ACCENT, "spellcheck": "false", "autocapitalize": "none"}
        ),
    )
    banner = PortraitField(
        label=gettext_lazy("Picture"),
        required=False,
        widget=forms.FileInput({"accept": "image/*"}),
        help_text=gettext_lazy("Up to 5 MB. A strip of 1200 × 200 px is shown whole."),
    )
    banner_part = forms.ChoiceField(
        label=gettext_lazy("What shows of a taller picture"),
        choices=Forum.BannerPart.choices,
        widget=forms.RadioSelect,
    )
    remove_banner = forms.BooleanField(label=gettext_lazy("Remove the banner"), required=False)

    def __init__(
        self, forum: Forum, data: QueryDict | None = None, banner: Upload | None = None
    ) -> None:
        files: Any = {"banner": banner} if banner else None
        initial = {"accent": forum.accent, "banner_part": forum.banner_part}
        super().__init__(data, files, initial=initial)

    def clean_accent(self) -> str:
        typed = self.cleaned_data["accent"]
        colour = colour_in(typed) if typed else ""
        if colour is None:
            raise forms.ValidationError(
                _("A colour code is six digits or Latin letters from a to f, such as #2b62b8.")
            )
        return colour

    def new_banner(self) -> bytes | None:
        """None leaves the banner as it is, and no bytes remove it."""
        picture: bytes = self.cleaned_data["banner"]
        return picture if picture or self.cleaned_data["remove_banner"] else None

    @staticmethod
    def swatches() -> list[tuple[str, str, str]]:
        return [(code, code or DEFAULT_ACCENT, str(name)) for code, name in SWATCHES.items()]
