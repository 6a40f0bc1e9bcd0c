import re
from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import SheetHolder
from characters.systems.fields import LineField, PickField, Pills
from forums.limits import MAX_REMARK
from forums.models import Forum
from forums.names import CASES, Case, Name

# The field that corrects each spelling's cases, and whether that spelling is the short one.
FORMS_FIELDS = {"name_forms": False, "short_name_forms": True}


def gender_field(label: Any) -> PickField:
    unknown, *known = SheetHolder.Gender.choices
    return PickField(label=label, choices=[*known, unknown], blank="", widget=Pills)


def has_cases(forum: Forum) -> bool:
    return forum.language == "ru"


def forms_line(name: Name, *, short: bool) -> str:
    found = [name.form(case, short=short) for case in CASES]
    return ("; " if any("," in form for form in found) else ", ").join(found)


def naming_initial(name: Name) -> dict[str, str]:
    """Cases that are as proposed are left blank, so that they follow the name."""
    lines = {
        field: forms_line(name, short=short) if _own(name, short=short) and name.gender else ""
        for field, short in FORMS_FIELDS.items()
    }
    return {"gender": name.gender, "short_name": name.short, **lines}


def _own(name: Name, *, short: bool) -> dict[Case, str]:
    return dict(name.corrected.get(name.short if short else name.full, {}))


class FormsField(LineField):
    """All of a name's cases in one line, which is also how a table's cell holds them."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=len(CASES) * MAX_REMARK, required=False, **options)

    def to_python(self, value: Any) -> str:
        lines = str(value or "").strip().splitlines()
        return super().to_python(
            "; ".join(line.strip(" ,;") for line in lines) if lines[1:] else value
        )

    def validate(self, value: str) -> None:
        found = self.forms_in(value)
        if found and len(found) != len(CASES):
            problem = _(
                "Five forms are needed, with commas between them: genitive, dative, accusative, "
                "instrumental and prepositional. There are %(count)s here."
            )
            raise forms.ValidationError(problem % {"count": len(found)})
        if any(len(form) > MAX_REMARK for form in found):
            problem = _("the text is longer than the limit of %(max_length)s characters")
            raise forms.ValidationError(problem % {"max_length": MAX_REMARK})

    @staticmethod
    def forms_in(line: str) -> list[str]:
        """A name may hold commas, and then semicolons part its forms."""
        by_semicolons = line.split(";")
        parts = by_semicolons if len(by_semicolons) >= len(CASES) else re.split("[,;]", line)
        return [part.strip() for part in parts if part.strip()]


@dataclass(frozen=True)
class Spelling:
    """The full name or the short one, as a page shows its cases."""

    field: forms.BoundField
    in_use: str  # empty when there is nothing to decline


class NamingForm(forms.Form):
    """Its initial `naming` is the name as it is stored."""

    gender = gender_field(gettext_lazy("Gender in posts"))
    short_name = LineField(
        label=gettext_lazy("Short name"),
        required=False,
        help_text=gettext_lazy("For posts, and for players' declarations."),
    )
    name_forms = FormsField(label=gettext_lazy("Cases of the name"))
    short_name_forms = FormsField(label=gettext_lazy("Cases of the short name"))

    @property
    def stored_name(self) -> Name:
        name: Name = self.initial.get("naming") or Name("")
        return name

    def naming(self) -> Name:
        """A field that was not sent, as from a table without that column, keeps its value."""
        stored = self.stored_name
        if not self.is_bound:
            return stored
        was = naming_initial(stored)
        now: dict[str, Any] = was | {
            key: self.cleaned_data[key] for key in was if self._is_sent(key)
        }
        full = self.cleaned_data.get("name", stored.full)
        short = "" if now["short_name"] == full else now["short_name"]
        proposed, corrected = Name(full, now["gender"], short), {}
        for field, is_short in FORMS_FIELDS.items():
            spelling = short if is_short else full
            # Left as they were drawn, the forms are those of the old spelling, if that differs.
            own = dict(stored.corrected.get(spelling, {}))
            if now[field] != was[field]:
                typed = zip(CASES, FormsField.forms_in(now[field]), strict=False)
                own = {c: form for c, form in typed if form != proposed.form(c, short=is_short)}
            if spelling and own:
                corrected[spelling] = own
        return Name(full, now["gender"], short, corrected)

    def clean(self) -> None:
        super().clean()
        was = naming_initial(self.stored_name)
        typed = [
            key for key in FORMS_FIELDS if self.cleaned_data.get(key, "") not in {"", was[key]}
        ]
        name = self.naming()
        if typed and not name.gender:
            self.add_error(typed[0], _("Choose a gender too: without one, posts use no cases."))
        elif "short_name_forms" in typed and not name.short:
            self.add_error("short_name_forms", _("There is no short name for these cases."))

    def spellings(self) -> list[Spelling]:
        self.is_valid()
        name = self.naming()
        return [
            Spelling(
                self[field],
                forms_line(name, short=short)
                if name.gender and (name.short if short else name.full)
                else "",
            )
            for field, short in FORMS_FIELDS.items()
        ]

    @property
    def has_corrections(self) -> bool:
        return any(self[field].errors or self[field].value() for field in FORMS_FIELDS)

    def _is_sent(self, key: str) -> bool:
        return key in self.cleaned_data and self.add_prefix(key) in self.data
