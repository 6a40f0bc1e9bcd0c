"""What a finished fight does to the sheets, and taking it back when the fight is reopened."""

from functools import cache
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser

from characters.history import differences
from characters.models import Character
from characters.services import character_change
from characters.sheets import Sheets
from characters.systems.forms import AftermathForm
from characters.systems.values import Dossier, Outcome
from forums.records import Json, dump

__all__ = ["Aftermath", "Outcome", "aftermath_apply", "aftermath_form", "aftermath_revert"]


class Aftermath(AftermathForm):
    """Mixed in before a system's own form by `aftermath_form`."""

    def __init__(self, *args: Any, character: Character, **options: Any) -> None:
        self.character = character
        self.sheets = Sheets(character.forum)
        super().__init__(*args, dossier=self.sheets.read(character), **options)

    def changes(self) -> list[str]:
        after = self.sheets.dossier(self.left(self.dossier), self.dossier.entries)
        return differences(self.sheets, self.dossier, after)


@cache
def _combined(own: type[AftermathForm]) -> type[Aftermath]:
    return type("Aftermath", (Aftermath, own), {})


def aftermath_form(
    character: Character, outcome: Outcome, data: Any = None, prefix: str | None = None
) -> Aftermath:
    form = _combined(Sheets(character.forum).system.aftermath)
    return form(data, prefix=prefix, character=character, outcome=outcome)


def aftermath_apply(*, form: Aftermath, user: AbstractBaseUser, reason: str) -> Json:
    """Change the sheet, and return the receipt with which `aftermath_revert` takes it back."""
    receipt: Json = {}

    def revise(dossier: Dossier[Any]) -> Dossier[Any]:
        left = form.left(dossier)
        receipt.update(before=dump(dossier.build, brief=True), after=dump(left, brief=True))
        return dossier.with_build(left)

    character_change(character=form.character, user=user, reason=reason, revise=revise)
    return receipt


def aftermath_revert(
    *, character: Character, receipt: Json, user: AbstractBaseUser, reason: str
) -> None:
    sheets = Sheets(character.forum)
    # Both as they would be today, so that a rising which has since come due is taken back too.
    before, after = (
        sheets.system.as_of(sheets.load(receipt[key]), sheets.today) for key in ("before", "after")
    )

    def revise(dossier: Dossier[Any]) -> Dossier[Any]:
        return dossier.with_build(sheets.system.reverted(dossier.build, before=before, after=after))

    character_change(character=character, user=user, reason=reason, revise=revise)
