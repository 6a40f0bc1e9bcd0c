from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from combat.display.declared import players_controls
from combat.drafting.controls import Control
from combat.drafting.fields import prefix_of
from combat.drafting.preview import RoundPreview
from combat.drafting.questions import Questionnaire
from combat.forms.fields import LinkField, ReasonField


class DeclarationForm(forms.Form):
    """One fighter's questions. It is given nobody else's answers, so it can show none."""

    post_url = LinkField(label=_("Link to your post, if you like"))
    roll_for_me = forms.BooleanField(
        label=_("Roll for me"),
        help_text=_("The server rolls your dice as soon as everyone has declared."),
        required=False,
    )

    def __init__(
        self,
        data: Mapping[str, Any] | None,
        *,
        preview: RoundPreview,
        fighter: str,
        initial: dict[str, Any],
        only_edits: bool = False,
        is_checked: bool = True,
    ) -> None:
        """A browser says nothing of a box that is not ticked, unless it sends `only_edits`."""
        if data is not None:
            initial = data = (initial if only_edits else {}) | {name: data[name] for name in data}
        # A link that is still being typed is not wrong yet.
        super().__init__(data if is_checked else None, initial=initial)
        self.preview, self.fighter = preview, fighter
        own = f"{prefix_of(fighter)}-"
        values = {
            name: value for name, value in preview.draft.values.items() if name.startswith(own)
        }
        self._ask(values)
        if data is not None:
            if not only_edits:
                values |= {control.name: "" for control in self.controls if control.kind == "flag"}
            self._ask(values | {name: data[name] for name in data if name.startswith(own)})

    @property
    def open(self) -> list[Control]:
        return [control for control in self.controls if control.place == "open"]

    @property
    def folded(self) -> list[Control]:
        return [control for control in self.controls if control.place == "folded"]

    @property
    def asks_deed(self) -> bool:
        """Where nothing has to be chosen, the page says what happens, and folds nothing away."""
        return any(control.kind != "flag" for control in self.open)

    @property
    def fold_matters(self) -> bool:
        return any(control.value != control.default for control in self.folded)

    def is_valid(self) -> bool:
        return super().is_valid() and not any(control.error for control in self.controls)

    def values(self) -> dict[str, str]:
        return {control.name: control.value for control in self.controls}

    def is_as_sent(self) -> bool:
        """Whether every choice was still there to be made, and no target is left to a default."""
        return all(
            self.data[control.name] == control.value
            if control.name in self.data
            else not control.aims
            for control in self.controls
        )

    def _ask(self, values: Mapping[str, str]) -> None:
        table: Questionnaire[Any] = Questionnaire(
            self.preview.opening, values, player=self.fighter, veiled=self.preview.encounter.hidden
        )
        self.preview.encounter.system.ask(table)
        ask = next(each for each in table.fighters if each.fighter.id == self.fighter)
        self.controls, self.hints, self.warnings = players_controls(ask), ask.hints, ask.warnings


class ReturnForm(forms.Form):
    comment = ReasonField(label=_("What should the player change?"), help_text="")
