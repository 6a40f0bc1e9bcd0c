"""The forms that a system fills in: its sheet, its ways to grow, and what a fight leaves."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from django import forms

from characters.systems.fields import plain
from characters.systems.values import Outcome, SheetData
from forums.phrases import Phrase
from forums.records import Json

Audience = Literal["gm", "applicant", "quick"]


class BuildForm(forms.Form):
    """A system's own fields. Each is named after a field of the build, unless the form converts."""

    gm_only: tuple[str, ...] = ()  # an applicant's form does not have these
    rare: tuple[str, ...] = ()  # folded away, and not asked of a made-up fighter
    not_quick: ClassVar[tuple[str, ...]] = ()
    for_monster: ClassVar[bool] = False  # set for a beast and a made-up fighter
    # Other words that a table may use for a column or for a choice, in any language.
    synonyms: ClassVar[Mapping[str, tuple[str, ...]]] = {}

    def __init__(self, *args: Any, current: Json, audience: Audience, **options: Any) -> None:
        super().__init__(*args, **options)
        self.current = current
        self.audience = audience
        self.initial = {**self.initial_from(current), **self.initial}
        withheld = {"gm": (), "applicant": self.gm_only, "quick": self.rare + self.not_quick}
        for name in withheld[audience]:
            del self.fields[name]

    @classmethod
    def initial_from(cls, build: Json) -> Json:
        return {name: value for name, value in build.items() if name in cls.base_fields}

    def build_from(self, values: Json) -> Json:
        """`values` has every field: as typed where this form has it, and else as it was."""
        return {name: plain(value) for name, value in values.items()}


class GrowthForm(forms.Form):
    """One thing that happens to characters, such as a level-up."""

    key: ClassVar[str]
    title: ClassVar[Phrase]
    button: ClassVar[Phrase]
    whole_forum: ClassVar[Phrase] = ""  # its title when it is done to everyone, if it can be

    @classmethod
    def is_offered(cls, rules: Any) -> bool:
        """Whether a forum with these house rules has the step at all."""
        return True

    @classmethod
    def suits(cls, sheet_data: SheetData[Any]) -> bool:
        return True

    def fit_to(self, sheet_data: SheetData[Any], *, everyone: bool = False) -> None:
        """Add the fields that depend on the sheet. For `everyone`, it is a blank one."""

    def grown(self, sheet_data: SheetData[Any]) -> Any:
        """The new build. It may raise `Refusal`."""
        raise NotImplementedError

    def headline(self) -> str:
        """The first line in the history, where the numbers do not tell what happened."""
        return ""


class AftermathForm(forms.Form):
    """What a fight does to a sheet; its fields are the GM's choices. By default, nothing."""

    def __init__(
        self, *args: Any, sheet_data: SheetData[Any], outcome: Outcome, **options: Any
    ) -> None:
        super().__init__(*args, **options)
        self.sheet_data = self.dossier = sheet_data  # The second is its name in version 0.1.0.
        self.outcome = outcome

    @property
    def partly_counted(self) -> bool:
        """Whether some of this fight's outcome stayed on the sheet when the fight was reopened."""
        return False

    def choice(self, name: str) -> Any:
        """What the GM chose, or what the form proposes until they have."""
        if name not in self.fields:
            return None
        if self.is_bound and self.is_valid():
            return self.cleaned_data[name]
        return self[name].initial

    def left(self, sheet_data: SheetData[Any]) -> Any:
        """The build as the fight leaves it."""
        return sheet_data.build
