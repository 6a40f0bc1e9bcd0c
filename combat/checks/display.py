"""An entry of the log as one reader may see it."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from django.db.models import Prefetch, QuerySet

from characters.ledger.counters import counters_of
from characters.ledger.fields import fields_of
from characters.systems.values import signed
from combat.checks.records import Gain, Thrown
from combat.display.log import ORIGINS
from combat.models import Attempt, CheckEntry
from forums.models import Forum


@dataclass(frozen=True, kw_only=True)
class ShownAttempt:
    name: str
    url: str
    portrait_url: str
    outcome: str
    story: str
    gains: str
    sums: tuple[str, ...]
    dice: tuple[Thrown, ...]
    has_failed: bool
    failure: str
    is_taken_back: bool
    reason: str
    is_reversed: bool  # The gains alone were taken back, in the ledger's journal.

    @property
    def origins(self) -> str:
        return ", ".join(str(ORIGINS[it]) for it in dict.fromkeys(die.origin for die in self.dice))

    @property
    def numbers(self) -> list[int]:
        return [die.number for die in self.dice if die.number]


@dataclass(frozen=True)
class ShownEntry:
    entry: CheckEntry
    attempts: list[ShownAttempt]

    @property
    def is_taken_back(self) -> bool:
        return all(each.is_taken_back for each in self.attempts)

    @property
    def terms(self) -> str:
        return ", ".join(f"{name}: {chosen}" for name, chosen in self.entry.inputs)

    @property
    def reasons(self) -> list[tuple[str, list[str]]]:
        """Each reason for taking back, with whose attempts it took."""
        taken = sorted((it for it in self.attempts if it.is_taken_back), key=lambda it: it.reason)
        by_reason = groupby(taken, lambda it: it.reason)
        return [(reason, [each.name for each in group]) for reason, group in by_reason]


def entries_of(forum: Forum) -> QuerySet[CheckEntry]:
    unread = ("character__description", "character__notes", "character__build")
    attempts = Attempt.objects.select_related("character").defer(*unread)
    return forum.check_entries.prefetch_related(Prefetch("attempts", attempts))


def shown_entries(forum: Forum, entries: Iterable[CheckEntry], *, for_gm: bool) -> list[ShownEntry]:
    """Players see how a hidden character fared, as in a fight, but none of their numbers."""
    entries = list(entries)
    grants = [each.grant for entry in entries for each in entry.attempts.all() if each.grant]
    undone = forum.grants.filter(number__in=grants).exclude(reversed_at=None)
    reversed_grants = set(undone.values_list("number", flat=True))
    public = {field.key for field in fields_of(forum, for_gm=False)}
    secret = {key for key, it in counters_of(forum, with_removed=True).items() if not it.public}

    def is_told(gain: Gain) -> bool:
        return for_gm or not (gain.is_secret or gain.key in secret)

    def shown(attempt: Attempt) -> ShownAttempt:
        result, character = attempt.result, attempt.character
        is_open = for_gm or not attempt.is_hidden
        has_sums = for_gm or (is_open and public.issuperset(result.reveals))
        gains = filter(is_told, result.gains if is_open else ())
        return ShownAttempt(
            name=attempt.name,
            url=character.get_absolute_url() if character and is_open else "",
            portrait_url=character.portrait_url if character and is_open else "",
            outcome=result.outcomes[-1] if result.outcomes else "",
            story=result.story or (result.totals if has_sums else ""),
            gains=", ".join(f"{gain.name} {signed(gain.amount)}" for gain in gains),
            sums=result.sums if has_sums else (),
            dice=result.dice if has_sums else (),
            has_failed=bool(result.failure),
            failure=result.failure if for_gm else "",
            is_taken_back=attempt.taken_back_at is not None,
            reason=attempt.reason,
            is_reversed=attempt.grant in reversed_grants and not attempt.taken_back_at,
        )

    return [ShownEntry(entry, [*map(shown, entry.attempts.all())]) for entry in entries]
