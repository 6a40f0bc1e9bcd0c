"""The house rule by which harm outlasts a fight, for a system that has one pool.

Such a system's build has a `harm`, and its house rules an `after_fight`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.rules.harm import Harm
from characters.rules.pools import LastingPool, PoolChange, PoolLevel
from characters.systems.fields import WholeField
from characters.systems.forms import AftermathForm, GrowthForm
from characters.systems.values import Outcome, Receipt, SheetData
from forums.phrases import Phrase
from forums.systems import HouseRule


def lasts(rules: Any) -> bool:
    return bool(rules.after_fight == "lasting")


def house_rule(label: Phrase) -> HouseRule:
    return HouseRule(
        "after_fight",
        label,
        gettext_lazy("Whether a character's next fight begins where the last one left them."),
        choices=(
            ("healed", gettext_lazy("Everyone recovers at once")),
            ("lasting", gettext_lazy("Nobody recovers until healed")),
        ),
        between_fights=True,
    )


@dataclass(frozen=True, kw_only=True)
class HarmPool:
    key: str
    name: Phrase
    counts_up: bool
    limit: Callable[[SheetData[Any]], int]
    is_alive: Callable[[Any], bool] = lambda build: True

    def applies(self, sheet_data: SheetData[Any]) -> bool:
        return lasts(sheet_data.rules) and self.is_alive(sheet_data.build)

    def taken(self, sheet_data: SheetData[Any]) -> int:
        taken: int = sheet_data.build.harm.taken
        return min(taken, self.limit(sheet_data)) if taken and self.applies(sheet_data) else 0

    def has_felled(self, sheet_data: SheetData[Any]) -> bool:
        return 0 < self.taken(sheet_data) == self.limit(sheet_data)

    def with_taken(self, sheet_data: SheetData[Any], taken: int) -> Any:
        build = sheet_data.build
        return replace(build, harm=build.harm.at(taken, self.limit(sheet_data)))

    def lasting_pools(self, sheet_data: SheetData[Any]) -> list[LastingPool]:
        if not self.applies(sheet_data):
            return []
        taken, limit = self.taken(sheet_data), self.limit(sheet_data)
        now, rested = (taken, 0) if self.counts_up else (limit - taken, limit)
        return [
            LastingPool(key=self.key, name=self.name, now=now, rested=rested, least=0, most=limit)
        ]

    def with_pool(self, sheet_data: SheetData[Any], key: str, number: int) -> Any:
        taken = number if self.counts_up else self.limit(sheet_data) - number
        return self.with_taken(sheet_data, taken)

    def carried(self, before: SheetData[Any], after: SheetData[Any]) -> Any:
        """Giving up the house rule heals everyone, so that no old wound comes back with it."""
        harm: Harm = after.build.harm
        if not harm.taken:
            return after.build
        if not lasts(after.rules):
            return self.with_taken(after, 0)
        if harm != before.build.harm:
            return self.with_taken(after, harm.taken)
        return replace(after.build, harm=harm.under(self.limit(after), was=self.limit(before)))

    def after_fight(self, sheet_data: SheetData[Any], outcome: Outcome) -> Any:
        build = sheet_data.build
        if not self.applies(sheet_data) or self.key not in outcome.pools:
            return build
        harm = build.harm.after_fight(
            outcome.fight,
            -outcome.change(self.key),
            limit=self.limit(sheet_data),
            felled=outcome.pools[self.key] <= 0,
        )
        return replace(build, harm=harm)

    def pool_changes(
        self, before: SheetData[Any], after: SheetData[Any], others: Sequence[Receipt]
    ) -> dict[str, PoolChange]:
        if not self.applies(before):
            return {}
        limit = self.limit(before)
        was, now = (PoolLevel(limit - it.build.harm.taken, limit) for it in (before, after))
        return {self.key: PoolChange(before=was, after=now, others=self._by_fights(before, others))}

    def taken_back(
        self,
        sheet_data: SheetData[Any],
        receipt: Receipt,
        outcome: Outcome | None,
        others: Sequence[Receipt],
    ) -> Any:
        """Harm that has been healed or set anew since stays, and the fight counts as dealt."""
        build, change = sheet_data.build, receipt.pools.get(self.key)
        if change is None:
            return build
        by_fights, limit = self._by_fights(sheet_data, others), self.limit(sheet_data)
        harm = build.harm.without(change, others=by_fights, limit=limit)
        if harm is None and outcome:
            counted = -outcome.change(self.key)
            harm = build.harm.keeping(outcome.fight, counted=counted, changed=-change.amount)
        return replace(build, harm=harm or build.harm)

    def _by_fights(self, sheet_data: SheetData[Any], receipts: Sequence[Receipt]) -> int:
        """All that these outcomes, and those that could not be taken back, did to what is left."""
        changes = (each.pools[self.key].amount for each in receipts if self.key in each.pools)
        harm: Harm = sheet_data.build.harm
        return sum(changes) - sum(each.changed for each in harm.kept)


class HarmAftermath(AftermathForm):
    pool: ClassVar[HarmPool]

    @property
    def partly_counted(self) -> bool:
        return bool(self.sheet_data.build.harm.kept_of(self.outcome.fight).counted)

    def left(self, sheet_data: SheetData[Any]) -> Any:
        return self.pool.after_fight(sheet_data, self.outcome)


class _HarmStep(GrowthForm):
    pool: ClassVar[HarmPool]

    @classmethod
    def is_offered(cls, rules: Any) -> bool:
        return lasts(rules)


class BaseHeal(_HarmStep):
    key = "heal"
    title = gettext_lazy("Heal")
    whole_forum = gettext_lazy("Heal everyone")
    button = gettext_lazy("Heal")

    amount = WholeField(
        label=gettext_lazy("By how much"),
        blank=None,
        min_value=1,
        help_text=gettext_lazy("Leave blank to heal in full."),
    )

    @classmethod
    def suits(cls, sheet_data: SheetData[Any]) -> bool:
        return bool(cls.pool.taken(sheet_data))

    def fit_to(self, sheet_data: SheetData[Any], *, everyone: bool = False) -> None:
        if taken := self.pool.taken(sheet_data):
            in_full = _("Leave blank to heal in full, which is by %(amount)s.")
            self.fields["amount"].help_text = in_full % {"amount": taken}

    def grown(self, sheet_data: SheetData[Any]) -> Any:
        taken = self.pool.taken(sheet_data)
        return self.pool.with_taken(sheet_data, taken - (self.cleaned_data["amount"] or taken))

    def headline(self) -> str:
        return _("Healing")


class BaseHurt(_HarmStep):
    key = "hurt"
    title = gettext_lazy("Record an injury")
    button = gettext_lazy("Save")

    amount = WholeField(label=gettext_lazy("By how much"), blank=1, initial=1, min_value=1)

    @classmethod
    def suits(cls, sheet_data: SheetData[Any]) -> bool:
        return cls.pool.applies(sheet_data) and not cls.pool.has_felled(sheet_data)

    def grown(self, sheet_data: SheetData[Any]) -> Any:
        taken = self.pool.taken(sheet_data) + self.cleaned_data["amount"]
        return self.pool.with_taken(sheet_data, taken)

    def headline(self) -> str:
        return _("An injury")
