"""Giving and taking, and reversing it. Each is kept as a `Grant`, and told in the histories."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from django.db import transaction
from django.db.models import Max
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from characters.ledger.counters import Counter, counters_of
from characters.ledger.fields import MAX_COUNT, ExtraField, stored_fields, with_values
from characters.ledger.history import extra_changed, secret_changed
from characters.models import Character, Grant, GrantLine
from characters.sheets.history import differences_until_today
from characters.sheets.locking import forum_lock
from characters.sheets.reading import Sheets
from characters.sheets.rewrites import Rewrite, rewrite_of, rewrites_store
from characters.systems.values import SheetData
from forums.errors import Refusal
from forums.limits import MAX_NAME, MAX_REMARK
from forums.models import Forum
from forums.records import Json
from forums.text import one_line

# What is done when a counter would pass its bounds, or a sheet would break its system's rules.
Excess = Literal["refuse", "trim", "allow"]
CAUSES_NAMED = 5


class Amount(NamedTuple):
    character: Character
    counter: str  # a key of `counters_of`
    amount: int  # below zero to take


@transaction.atomic
def grant_make(
    *,
    forum: Forum,
    amounts: Iterable[Amount],
    cause: str,
    author: str,
    reason: str,
    trim: bool = False,
) -> Grant | None:
    """Change all the counters or none. There is no grant if nothing changed.

    Taking more than someone has is refused, and so is a counter that the forum no longer has.
    With `trim`, as much is done as can be, and the grant's lines say how much that was.
    """
    forum_lock(forum)
    counters, wanted = counters_of(forum), list(amounts)
    if not trim and any(each.counter not in counters for each in wanted):
        raise Refusal(_("This counter has been removed from the sheets."))
    done = _Granting(forum, counters, "trim" if trim else "refuse", author, reason).store(wanted)
    return grant_record(forum=forum, amounts=done, cause=cause, author=author, reason=reason)


def counted_in(fields: Iterable[ExtraField], character: Character, extras: Json) -> list[Amount]:
    """What it would give and take to set the character's counters to those in `extras`."""
    keys = (field.key for field in fields if field.kind == "counter")
    amounts = {key: extras.get(key, 0) - character.extras.get(key, 0) for key in keys}
    return [Amount(character, key, amount) for key, amount in amounts.items() if amount]


def grant_record(
    *, forum: Forum, amounts: Iterable[Amount], cause: str, author: str, reason: str
) -> Grant | None:
    """For a caller that holds the forum's lock, and has changed the sheets and their histories."""
    if not (done := list(amounts)):
        return None
    with translation.override(forum.language):
        counters = counters_of(forum)
    grant = Grant.objects.create(
        forum=forum,
        number=(forum.grants.aggregate(last=Max("number"))["last"] or 0) + 1,
        cause=cause,
        author=author,
        reason=one_line(reason)[:MAX_REMARK],
    )
    GrantLine.objects.bulk_create(
        GrantLine(
            grant=grant,
            character=each.character,
            counter=each.counter,
            name=counters[each.counter].name[:MAX_NAME],
            amount=each.amount,
        )
        for each in done
    )
    return grant


@transaction.atomic
def grant_reverse(*, grant: Grant, author: str, reason: str) -> bool:
    """Take back what was given, and keep later changes. Tells whether it was still to be done.

    It is never refused. What has been spent meanwhile leaves a debt, or points over the budget,
    so that giving it again cannot count twice. Only a system's own numbers stop at their bounds.
    """
    forum = grant.forum
    forum_lock(forum)
    grant.refresh_from_db(fields=["reversed_at", "reversed_by", "reversal_reason"])
    if grant.reversed_at:
        return False
    lines = grant.lines.select_related("character")
    counters = counters_of(forum, with_removed=True)
    _Granting(forum, counters, "allow", author, reason or grant.reason).store(
        Amount(line.character, line.counter, -line.amount) for line in lines
    )
    grant.reversed_at, grant.reversed_by = timezone.now(), author
    grant.reversal_reason = one_line(reason)[:MAX_REMARK]
    grant.save()
    return True


def stopped_short(forum: Forum, grants: Iterable[Grant]) -> list[str]:
    """Those for whom a reversal would meet a bound of the system's, which allows no debt."""
    counters = {key: it for key, it in counters_of(forum).items() if it.in_build}
    lines = GrantLine.objects.filter(
        grant__in=grants, grant__reversed_at=None, counter__in=counters
    )
    sheets, names = Sheets(forum), set()
    for line in lines.select_related("character"):
        build = sheets.load(line.character.build)
        counter = counters[line.counter].of_build(build)
        assert counter.in_build
        now = counter.in_build.read(build)
        if not min(counter.least, now) <= now - line.amount <= max(counter.most, now):
            names.add(line.character.name)
    return sorted(names)


@dataclass
class _Granting:
    forum: Forum
    counters: Mapping[str, Counter]
    excess: Excess
    author: str
    reason: str

    def __post_init__(self) -> None:
        self.sheets = Sheets(self.forum)
        self.fields = {field.key: field for field in stored_fields(self.forum)}
        self.done: list[Amount] = []

    def store(self, amounts: Iterable[Amount]) -> list[Amount]:
        """The characters are read afresh, since the caller's are older than the lock."""
        wanted = defaultdict[int, dict[str, int]](lambda: defaultdict(int))
        for character, counter, amount in amounts:
            if amount and counter in self.counters:
                wanted[character.pk][counter] += amount
        found = self.forum.character_set.defer("description", "notes").prefetch_related("entries")
        rewrites, causes = [], []
        for character in found.filter(pk__in=wanted):
            try:
                rewrites.append(self._rewrite(character, wanted[character.pk]))
            except Refusal as refusal:
                causes.append(f"{character.name}: {refusal}")
        if more := len(causes[CAUSES_NAMED:]):
            causes[CAUSES_NAMED:] = [_("Others who hold it up: %(count)s.") % {"count": more}]
        if causes:
            raise Refusal(" ".join(causes))
        rewrites_store(rewrite for rewrite in rewrites if rewrite.history)
        return self.done

    def _rewrite(self, character: Character, amounts: Mapping[str, int]) -> Rewrite:
        rewrite = self._in_build(character, amounts)
        history, values = list(rewrite.history), {}
        for counter, amount in self._each(amounts, in_build=False):
            old = character.extras.get(counter.key, 0)
            values[counter.key] = new = self._bounded(counter, old, amount)
            if new != old:
                self.done.append(Amount(character, counter.key, new - old))
                history += extra_changed(
                    character,
                    self.fields[counter.key],
                    old,
                    new,
                    author=self.author,
                    reason=self.reason,
                    is_reversal=self.excess == "allow",
                )
        columns = {"extras": with_values(character.extras, values)}
        return replace(rewrite, history=history, columns=columns)

    def _in_build(self, character: Character, amounts: Mapping[str, int]) -> Rewrite:
        sheets, untouched = self.sheets, Rewrite(character, character.build)
        if not (own := list(self._each(amounts, in_build=True))):
            return untouched
        before = after = sheets.read(character)
        is_public, secrets = False, []
        for counter, amount in own:
            assert counter.in_build
            old = counter.in_build.read(after.build)
            new = self._bounded(counter.of_build(after.build), old, amount)
            changed = after.with_build(counter.in_build.write(after.build, new))
            if new != old and self._is_allowed(after, changed := sheets.carried(after, changed)):
                self.done.append(Amount(character, counter.key, new - old))
                after = changed
                is_public |= counter.public
                secrets += [] if counter.public else [(counter.name, old, new)]
        if after is before:
            return untouched

        is_reversal, author, reason = self.excess == "allow", self.author, self.reason

        def words() -> list[str]:
            lines = differences_until_today(sheets, before, after)
            lines = lines or [_("The sheet is corrected")] * is_public
            return [_("Taken back"), *lines] if is_reversal and lines else lines

        rewrite = rewrite_of(sheets, character, after, words=words, author=author, reason=reason)
        private = secret_changed(
            character, secrets, author=author, reason=reason, is_reversal=is_reversal
        )
        return replace(rewrite, history=[*rewrite.history, *private])

    def _each(self, amounts: Mapping[str, int], *, in_build: bool) -> Iterator[tuple[Counter, int]]:
        pairs = ((self.counters[key], amount) for key, amount in amounts.items())
        return (pair for pair in pairs if bool(pair[0].in_build) == in_build)

    def _bounded(self, counter: Counter, old: int, amount: int) -> int:
        may_owe = self.excess == "allow" and not counter.in_build
        # One who is already past a bound may come back, but not go further.
        least, most = -MAX_COUNT if may_owe else min(counter.least, old), max(counter.most, old)
        new = min(max(old + amount, least), most)
        if new == old + amount or self.excess != "refuse":
            return new
        cause = (
            _("“%(name)s” is at %(now)s, and cannot go below %(bound)s.")
            if amount < 0
            else _("“%(name)s” is at %(now)s, and cannot go above %(bound)s.")
        )
        bound = counter.least if amount < 0 else counter.most
        raise Refusal(cause % {"name": counter.name, "now": old, "bound": bound})

    def _is_allowed(self, before: SheetData[Any], after: SheetData[Any]) -> bool:
        problems = [] if self.excess == "allow" else self.sheets.new_problems(before, after, ())
        if problems and self.excess == "refuse":
            raise Refusal(problems[0])
        return not problems
