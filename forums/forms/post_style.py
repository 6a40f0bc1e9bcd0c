from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from forums.dice.rollers import ROLLERS
from forums.dice.synonyms import synonyms_in
from forums.forms.refusals import refusal_as_error
from forums.limits import MAX_NUMBER, MAX_REMARK
from forums.markup import trial
from forums.markup.dialects import DIALECTS
from forums.markup.style import MAX_FRAME, MAX_LIMIT, MAX_SYNONYMS, MIN_LIMIT, PostStyle
from forums.markup.wording import check_placeholders
from forums.records import dump


class WordingField(forms.CharField):
    def validate(self, value: str) -> None:
        super().validate(value)
        with refusal_as_error():
            check_placeholders(value)


class PostStyleForm(forms.Form):
    dialect = forms.ChoiceField(
        label=_("Forum engine"),
        choices=[(key, dialect.name) for key, dialect in DIALECTS.items()],
        help_text=_("Its name is usually at the very bottom of the forum's pages."),
    )
    limit = forms.IntegerField(
        label=_("Longest post"),
        required=False,
        min_value=MIN_LIMIT,
        max_value=MAX_LIMIT,
        help_text=_("Leave it empty for the engine's usual limit. A longer post is split."),
    )
    layout = forms.ChoiceField(
        label=_("Layout"),
        widget=forms.RadioSelect,
        choices=[
            ("compact", _("Compact: the sums under a spoiler")),
            ("detailed", _("Detailed: everything in plain view")),
            ("table", _("Table: the fighters in rows")),
        ],
    )
    plain = forms.BooleanField(
        label=_("Plain wording"),
        required=False,
        help_text=_("The same few words for every blow. Rounds already played stay as they are."),
    )
    bars = forms.BooleanField(label=_("Health bars"), required=False)
    colours = forms.BooleanField(label=_("A colour for each side"), required=False)
    headline = WordingField(
        label=_("Headline of a round"),
        required=False,
        max_length=MAX_REMARK,
        help_text=_("Text without tags, such as: {fight}, round {round}. {outcome}"),
    )
    header = WordingField(
        label=_("Above every post"),
        required=False,
        max_length=MAX_FRAME,
        widget=forms.Textarea({"rows": 2}),
    )
    footer = WordingField(
        label=_("Below every post"),
        required=False,
        max_length=MAX_FRAME,
        widget=forms.Textarea({"rows": 2}),
        help_text=_(
            "Your forum's tags work above and below the post. In all three fields {forum} is the"
            " forum's name, {fight} the fight's title, {round} the round's number, {outcome}"
            " what happened and {fighters} the fighters' names."
        ),
    )
    roller = forms.ChoiceField(
        label=_("How players roll"),
        required=False,
        choices=[
            ("", _("As is usual on this engine")),
            *((key, roller.label) for key, roller in ROLLERS.items()),
        ],
        help_text=_("The post that asks for dice explains this to the players."),
    )
    dice_key = forms.IntegerField(
        label=_("Multiplier in the mybb.ru dice tag"),
        required=False,
        min_value=1,
        max_value=MAX_NUMBER,
        help_text=_(
            "Only if pasted rolls are not read. Roll one die on the forum and divide the tag's"
            " first number by the face. 1936 and 1193 are known already."
        ),
    )
    synonyms = forms.CharField(
        label=_("Other words for actions, moves, stats and fighters"),
        required=False,
        max_length=MAX_SYNONYMS,
        widget=forms.Textarea({"rows": 3}),
        help_text=_(
            "A line for each: the name as the round's form shows it, a colon, and your players'"
            " words for it. For example, “attack: swipe, lunge”. Nouns are known in any case."
        ),
    )

    def __init__(self, data: QueryDict | None, style: PostStyle) -> None:
        super().__init__(data, initial=dump(style))
        self.saved = style

    def clean_synonyms(self) -> str:
        text: str = self.cleaned_data["synonyms"]
        with refusal_as_error():
            synonyms_in(text)
        return text

    def style(self) -> PostStyle:
        """The saved style with each valid field, so that a slip still has an example."""
        changes: dict[str, Any] = getattr(self, "cleaned_data", {})
        style = replace(self.saved, **changes)
        if style.dialect == self.saved.dialect:
            return style
        # What was ticked for one engine says nothing about another.
        return replace(style, switched_off=(), switched_on=())


class TrialForm(forms.Form):
    dialect = forms.CharField(widget=forms.HiddenInput)
    features = forms.MultipleChoiceField(
        label=_("What came out right?"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_(
            "Untick whatever shows as raw tags or odd signs: posts will do without it."
            " The picture counts even if it does not load."
        ),
    )
    escaping = forms.ChoiceField(
        label=_("Which name came out right?"),
        widget=forms.RadioSelect,
        help_text=_("Pick the first line with no bold type, no smiley and no odd signs."),
    )

    def __init__(self, data: QueryDict | None, style: PostStyle) -> None:
        super().__init__(data, initial=dump(style) | {"features": list(style.features)})
        self.saved = style
        for name, choices in (
            ("features", trial.feature_choices(style)),
            ("escaping", trial.escaping_choices(style)),
        ):
            field = self.fields[name]
            assert isinstance(field, forms.ChoiceField)
            field.choices = choices

    def clean(self) -> None:
        if self.cleaned_data.get("dialect") != self.saved.dialect:
            raise forms.ValidationError(
                _("The forum's engine has been changed meanwhile. Open this page again.")
            )

    def style(self) -> PostStyle:
        style = trial.ticked(self.saved, set(self.cleaned_data["features"]))
        return replace(style, escaping=self.cleaned_data["escaping"])
