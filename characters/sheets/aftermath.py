"""What a finished fight does to the sheets, and taking it back when the fight is reopened."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from django import forms
from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from characters.ledger.counters import Counter
from characters.ledger.grants import Amount
from characters.ledger.rewards import rewarded_counters
from characters.models import Character
from characters.sheets.history import differences_until_today
from characters.sheets.pools import lasting_pools, pools_changed
from characters.sheets.reading import Sheets
from characters.sheets.services import character_change
from characters.systems.fields import WholeField
from characters.systems.forms import AftermathForm
from characters.systems.values import Outcome, Receipt, SheetData, signed
from forums.errors import Refusal
from forums.records import Json, dump, load

__all__ = ["Aftermath", "Outcome", "aftermath_apply", "aftermath_form", "aftermath_revert"]

FATE, DIES, SPARED = "fate", "dies", "spared"


class Aftermath(AftermathForm):
    """Mixed in before a system's own form by `aftermath_form`."""

    def __init__(self, *args: Any, character: Character, result: str, **options: Any) -> None:
        self.character = character
        self.sheets = Sheets(character.forum)
        super().__init__(*args, sheet_data=self.sheets.read(character), **options)
        self.rewarded: dict[str, Counter] = {}
        for counter, reward in rewarded_counters(character.forum) if result else ():
            self._propose(counter, reward.of(result))

    def ask_fate(self, is_confirmed: Callable[[], bool]) -> None:
        """Ask, if the outcome kills a player's character or puts them out under the forum's rules.

        Only the GM knows whether a defined system's word for that means a death.
        """
        if self.character.is_npc or not self._ends(self.sheet_data, self.left(self.sheet_data)):
            return
        word = self.sheets.system.life(
            self.sheet_data.with_build(self.left(self.sheet_data))
        ).out_as
        choices = (
            [
                (DIES, _("Confirm: %(word)s") % {"word": word}),
                (SPARED, _("Leave just able to fight")),
            ]
            if word
            else [(DIES, _("Confirm the death")), (SPARED, _("Leave alive"))]
        )
        initial = DIES if not word and is_confirmed() else None
        self.fields[FATE] = forms.ChoiceField(
            label=_("The fate of a player's character"),
            choices=choices,
            initial=initial,
            required=not initial,
            widget=forms.RadioSelect,
            error_messages={"required": _("Choose one. Nothing has been changed yet.")},
        )
        self.order_fields([FATE])
        if self.fate == SPARED:
            self.outcome = self.outcome.survived()

    @property
    def fate(self) -> str:
        """Blank if it is not asked, or not answered."""
        if FATE not in self.fields:
            return ""
        return str(self[FATE].value() or self.fields[FATE].initial or "")

    def left(self, sheet_data: SheetData[Any]) -> Any:
        build = super().left(sheet_data)
        if self.fate != SPARED or not self._ends(sheet_data, build):
            return build
        was, now = (
            lasting_pools(self.sheets, it) for it in (sheet_data, sheet_data.with_build(build))
        )
        amounts = {key: pool.now - was[key].now for key, pool in now.items()}
        return pools_changed(self.sheets, sheet_data, amounts)[0].build

    def require_fate_confirmed(self, sheet_data: SheetData[Any], build: Any) -> None:
        if self.fate != DIES and not self.character.is_npc and self._ends(sheet_data, build):
            cause = _("%(name)s is a player's character. Confirm their fate first.")
            raise Refusal(cause % {"name": self.character.name})

    def _ends(self, sheet_data: SheetData[Any], build: Any) -> bool:
        was, now = map(self.sheets.system.life, (sheet_data, sheet_data.with_build(build)))
        return (now.dead and not was.dead) or now.out_as not in {"", was.out_as}

    def _propose(self, counter: Counter, amount: int) -> None:
        if box := counter.outcome_box:
            if box in self.fields:
                self.fields[box].initial = bool(amount)
            return
        earns = not self.character.is_npc and self.outcome.status != "dead"
        name = f"reward-{counter.key}"
        label = _("Reward: %(name)s") % {"name": counter.name}
        self.fields[name] = WholeField(label=label, initial=amount if earns else 0)
        self.rewarded[name] = counter

    def rewards(self) -> list[Amount]:
        chosen = {counter.key: self.choice(name) for name, counter in self.rewarded.items()}
        return [Amount(self.character, key, amount) for key, amount in chosen.items() if amount]

    def changes(self) -> list[str]:
        after = self.sheet_data.with_build(self.left(self.sheet_data))
        return differences_until_today(self.sheets, self.sheet_data, after) + [
            f"{counter.name} {signed(amount)}"
            for name, counter in self.rewarded.items()
            if (amount := self.choice(name))
        ]


@lru_cache(maxsize=64)
def _combined(own: type[AftermathForm]) -> type[Aftermath]:
    return type("Aftermath", (Aftermath, own), {})


def aftermath_form(
    character: Character,
    outcome: Outcome,
    data: Any = None,
    prefix: str | None = None,
    result: str = "",
    *,
    is_death_confirmed: Callable[[], bool] = bool,
) -> Aftermath:
    """Given the `result`, a key of `rewards.RESULTS`, it also proposes the forum's rewards."""
    kind = _combined(Sheets(character.forum).system.aftermath)
    form = kind(data, prefix=prefix, character=character, outcome=outcome, result=result)
    form.ask_fate(is_death_confirmed)
    return form


def aftermath_apply(
    *, form: Aftermath, user: AbstractBaseUser, reason: str, others: Iterable[Json] = ()
) -> Json:
    """Change the sheet, and return the receipt with which `aftermath_revert` takes it back.

    `others` are the receipts that the character's other fights hold.
    """
    receipt: Json = {}

    def revise(sheet_data: SheetData[Any]) -> SheetData[Any]:
        left = sheet_data.with_build(form.left(sheet_data))
        form.require_fate_confirmed(sheet_data, left.build)
        made = Receipt(
            before=dump(sheet_data.build, brief=True),
            after=dump(left.build, brief=True),
            outcome=Outcome(form.outcome.status),
            pools=form.sheets.system.pool_changes(sheet_data, left, _loaded(others)),
        )
        receipt.update(dump(made, brief=True))
        return left

    character_change(character=form.character, user=user, reason=reason, revise=revise, carry=False)
    return receipt


def aftermath_revert(
    *,
    character: Character,
    receipt: Json,
    user: AbstractBaseUser,
    reason: str,
    outcome: Outcome | None = None,
    others: Iterable[Json] = (),
) -> None:
    """Given the `outcome`, the sheet remembers whatever part of it can no longer be taken back."""
    system = Sheets(character.forum).system

    def revise(sheet_data: SheetData[Any]) -> SheetData[Any]:
        build = system.taken_back(sheet_data, load(Receipt, receipt), outcome, _loaded(others))
        return sheet_data.with_build(build)

    character_change(
        character=character,
        user=user,
        reason=reason,
        revise=revise,
        carry=False,
        headline=lambda: _("The outcome is taken back, and later changes stay"),
    )


def _loaded(receipts: Iterable[Json]) -> list[Receipt]:
    return [load(Receipt, receipt) for receipt in receipts]
