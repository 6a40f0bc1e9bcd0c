from datetime import datetime
from functools import cache
from typing import Any, Self
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.http import HttpRequest
from django.utils.html import escape, format_html
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from forums.forms.refusals import refusal_as_error
from forums.forms.widgets import AddressInput
from forums.http import posted
from forums.models import Forum
from forums.records import Json, dump, load
from forums.systems import HouseRule, Rulebook, rulebook, system_keys
from forums.text import one_line, search_key

_REGIONS = (
    "Africa/",
    "America/",
    "Asia/",
    "Atlantic/",
    "Australia/",
    "Europe/",
    "Indian/",
    "Pacific/",
)


@cache
def time_zone_choices() -> list[tuple[str, str]]:
    """From west to east, since people know their offset better than their zone's name."""
    names = [name for name in available_timezones() if name.startswith(_REGIONS)]
    clocks = {name: datetime.now(ZoneInfo(name)) for name in names}
    names.sort(key=lambda name: (clocks[name].utcoffset(), name))
    labels = {name: f"UTC{clock.isoformat()[-6:]} {name}" for name, clock in clocks.items()}
    return [("UTC", "UTC"), *((name, labels[name].replace("_", " ")) for name in names)]


class ForumForm(forms.ModelForm):  # type: ignore[type-arg]
    instance: Forum

    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=time_zone_choices,
        help_text=_("It decides when a new day begins for your characters."),
    )

    class Meta:
        model = Forum
        fields = ["name", "language", "time_zone"]
        help_texts = {"language": _("Posts use it whatever language your own screen is in.")}

    @classmethod
    def of_new(cls, request: HttpRequest) -> Self:
        """What was typed on one page of "New forum" comes to the next in its address."""
        carried = {name: request.GET[name] for name in ForumForm.base_fields if name in request.GET}
        return cls(posted(request), initial={"language": get_language()} | carried)

    def clean_name(self) -> str:
        if name := one_line(self.cleaned_data["name"]):
            return name
        raise forms.ValidationError(self.fields["name"].error_messages["required"])


class NewForumForm(ForumForm):
    system = forms.ChoiceField(
        label=_("Combat system"),
        choices=lambda: [(key, rulebook(key).name) for key in system_keys()],
        error_messages={"required": _("Choose a combat system.")},
    )

    class Meta(ForumForm.Meta):
        fields = [*ForumForm.Meta.fields, "system"]

    def rulebooks(self) -> dict[str, Rulebook]:
        return {key: rulebook(key) for key in system_keys()}


class ForumSettingsForm(ForumForm):
    url = forms.URLField(
        label=_("Address of the forum"),
        help_text=_("Optional. Players get a link back to it."),
        max_length=200,
        required=False,
        assume_scheme="https",
        widget=AddressInput,
    )

    class Meta(ForumForm.Meta):
        fields = [
            *ForumForm.Meta.fields,
            *("description", "url", "listed", "applications_open", "hide_declarations"),
            "catalogue_open",
            "system_shared",
        ]
        widgets = {"description": forms.Textarea({"rows": 2})}
        help_texts = {
            **ForumForm.Meta.help_texts,
            "description": _("Optional. A line or two for the front page."),
            "listed": _("Either way, anyone who has a link can read the public pages."),
            "applications_open": _("Players fill in their own sheets, and you approve them."),
            "catalogue_open": _("Without hidden NPCs, and without what only they have."),
            "hide_declarations": _("Players do not see what their opponents have chosen."),
            "system_shared": _(
                "While the forum is on the front page, anyone can download its combat system or "
                "start a forum with it. Characters and fights are not copied."
            ),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.has_defined_system:
            del self.fields["system_shared"]

    def clean_description(self) -> str:
        return one_line(self.cleaned_data["description"])


class DeleteForumForm(forms.Form):
    name = forms.CharField(
        label=_("Type the forum's name to confirm"), widget=forms.TextInput({"autocomplete": "off"})
    )

    def __init__(self, forum: Forum, data: Any = None) -> None:
        super().__init__(data)
        self.forum = forum

    def clean_name(self) -> None:
        if search_key(self.cleaned_data["name"]) != search_key(self.forum.name):
            raise forms.ValidationError(_("That is not this forum's name, so nothing is deleted."))


class HouseRulesForm(forms.Form):
    """A field for each house rule that the forum's rulebook lists."""

    prefix = "rule"

    def __init__(self, forum: Forum, data: Any = None, *, on_trial: bool = False) -> None:
        self.book = forum.rulebook
        self.defaults = dump(self.book.defaults)
        self.stored: Json = forum.house_rules
        super().__init__(data, initial=self.defaults | self.stored)
        for rule in self.book.house_rules:
            # The lab tries only what changes a fight, and a page from before a rule lacks it.
            is_absent = on_trial or (self.is_bound and self.add_prefix(rule.name) not in data)
            if not (rule.between_fights and is_absent):
                self.fields[rule.name] = _house_rule_field(rule, self.defaults[rule.name])

    def clean(self) -> None:
        if not self.errors:
            with refusal_as_error():
                load(type(self.book.defaults), self.defaults | self.differences())

    def differences(self) -> Json:
        chosen = self.stored | self.cleaned_data
        return {name: value for name, value in chosen.items() if value != self.defaults[name]}


def _house_rule_field(rule: HouseRule, default: Any) -> forms.Field:
    if not rule.choices:
        usual = gettext("Default: %(value)s.") % {"value": default}
        return forms.IntegerField(
            label=rule.label,
            help_text=format_html("{} {}", rule.help, usual),
            min_value=rule.minimum,
            max_value=rule.maximum,
        )
    labels = dict(rule.choices)
    labels[default] = gettext("%(choice)s (default)") % {"choice": labels[default]}
    return forms.TypedChoiceField(
        label=rule.label,
        help_text=escape(rule.help),
        choices=list(labels.items()),
        coerce={str(value): value for value in labels}.get,
        widget=forms.RadioSelect,  # A list on a phone would cut these sentences short.
    )
