"""What the lab is asked. Each form yields the builds to compare."""

from abc import abstractmethod
from typing import Any, ClassVar

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Beast, Character
from characters.sheets import fighters
from combat.odds.system import Contender, SystemLab
from forums.models import Forum
from forums.phrases import Phrase

MAX_ROSTER = 30
MADE_UP = ""


class StudyForm(forms.Form):
    tab: ClassVar[Phrase]

    def __init__(self, forum: Forum, lab: SystemLab, query: QueryDict) -> None:
        super().__init__(query if "ask" in query else None)
        self.forum, self.lab = forum, lab

    @abstractmethod
    def builds(self) -> list[Contender]:
        """None while there is nothing to compare, or the form has errors."""

    def subject(self) -> str:
        return str(self.tab)

    def legend(self) -> str:
        return ""


class BuildsForm(StudyForm):
    tab = gettext_lazy("All builds")

    def __init__(self, forum: Forum, lab: SystemLab, query: QueryDict) -> None:
        super().__init__(forum, lab, query)
        if (scale := lab.SCALE) is None:
            return
        shared: dict[str, Any] = {"label": scale.label, "initial": scale.default}
        self.fields["step"] = (
            forms.TypedChoiceField(choices=[*enumerate(scale.names)], coerce=int, **shared)
            if scale.names
            else forms.IntegerField(min_value=scale.minimum, max_value=scale.maximum, **shared)
        )

    @property
    def step(self) -> int:
        if self.lab.SCALE is None:
            return 0
        step: int = self.cleaned_data["step"] if self.is_bound else self.lab.SCALE.default
        return step

    def clean_step(self) -> int:
        if len(self.lab.builds(self.step)) < 2:
            raise forms.ValidationError(_("That leaves only one build, so nothing to compare."))
        return self.step

    def builds(self) -> list[Contender]:
        return [] if self.errors else self.lab.builds(self.step)

    def subject(self) -> str:
        if (scale := self.lab.SCALE) is None:
            return super().subject()
        return f"{scale.label}: {scale.names[self.step] if scale.names else self.step}"

    def legend(self) -> str:
        return self.lab.legend(self.step)


class RosterForm(StudyForm):
    tab = gettext_lazy("Our characters")

    who = forms.MultipleChoiceField(
        label=gettext_lazy("Who is compared"), widget=forms.CheckboxSelectMultiple, required=False
    )

    def __init__(self, forum: Forum, lab: SystemLab, query: QueryDict) -> None:
        super().__init__(forum, lab, query)
        self.holders = _holders(forum)
        self.fields["who"].choices = _choices(self.holders)  # type: ignore[attr-defined]
        # The findings are meant for posting, so the hidden are left out until the GM ticks them.
        self.initial["who"] = [
            key
            for key, holder in self.holders.items()
            if isinstance(holder, Character) and not holder.hidden
        ][:MAX_ROSTER]

    def clean_who(self) -> list[str]:
        who = [*dict.fromkeys(self.cleaned_data["who"])]
        if not 2 <= len(who) <= MAX_ROSTER:
            raise forms.ValidationError(_("Tick from 2 to %(limit)s.") % {"limit": MAX_ROSTER})
        return who

    def builds(self) -> list[Contender]:
        if self.errors:
            return []
        who = (self.cleaned_data if self.is_bound else self.initial)["who"]
        return [_build(self.holders[key]) for key in who] if len(who) > 1 else []


class PairForm(StudyForm):
    tab = gettext_lazy("One on one")

    def __init__(self, forum: Forum, lab: SystemLab, query: QueryDict) -> None:
        super().__init__(forum, lab, query)
        self.holders = _holders(forum)
        choices = [(MADE_UP, _("A made-up build")), *_choices(self.holders)]
        self.made_up = {}
        saved = iter(self.holders)
        for corner, label in (("first", _("First fighter")), ("second", _("Second fighter"))):
            self.fields[corner] = forms.ChoiceField(
                label=label, choices=choices, required=False, initial=next(saved, MADE_UP)
            )
            is_asked = self.is_bound and not query.get(corner)
            self.made_up[corner] = fighters.quick_form(forum, query if is_asked else None, corner)
            self.made_up[corner].initial["name"] = label

    @property
    def corners(self) -> list[tuple[forms.BoundField, fighters.QuickForm]]:
        return [(self[corner], quick) for corner, quick in self.made_up.items()]

    def builds(self) -> list[Contender]:
        if not self.is_valid() or any(quick.errors for quick in self.made_up.values()):
            return []
        return [
            Contender(quick.cleaned_data["name"], quick.fighter())
            if quick.is_bound
            else _build(self.holders[self.cleaned_data[corner]])
            for corner, quick in self.made_up.items()
        ]


class TacticForm(forms.Form):
    """It has no field in a system whose lab knows one way of fighting."""

    def __init__(self, lab: SystemLab, query: QueryDict) -> None:
        super().__init__(query if "tactic" in query else None)
        self.default = next(iter(lab.TACTICS), "")
        if lab.TACTICS:
            choices = [(key, tactic.label) for key, tactic in lab.TACTICS.items()]
            self.fields["tactic"] = forms.ChoiceField(label=_("How they fight"), choices=choices)

    @property
    def chosen(self) -> str:
        tactic: str = self.cleaned_data.get("tactic", "") if self.is_valid() else self.default
        return tactic


STUDY_FORMS: dict[str, type[StudyForm]] = {
    "builds": BuildsForm,
    "pair": PairForm,
    "roster": RosterForm,
}


def _holders(forum: Forum) -> dict[str, Character | Beast]:
    everyone: list[Character | Beast] = [*fighters.available_characters(forum)]
    return {holder.public_id: holder for holder in (*everyone, *fighters.bestiary(forum))}


def _choices(holders: dict[str, Character | Beast]) -> list[tuple[str, str]]:
    return [(key, _label(holder)) for key, holder in holders.items()]


def _label(holder: Character | Beast) -> str:
    notes = [_("bestiary")] * isinstance(holder, Beast) + [_("hidden stats")] * holder.hidden
    return f"{holder.name} ({', '.join(notes)})" if notes else holder.name


def _build(holder: Character | Beast) -> Contender:
    if isinstance(holder, Beast):
        return Contender(holder.name, fighters.beast_fighter(holder))
    return Contender(holder.name, fighters.character_fighter(holder))
