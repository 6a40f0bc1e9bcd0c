"""Rulings that make up for a mistake in an earlier round, whose log stays as it was posted."""

from collections.abc import Iterable

from combat.models import Encounter
from forums.records import Json


def without_adjustments(rulings: Iterable[Json], *, for_round: int) -> list[Json]:
    return [ruling for ruling in rulings if ruling.get("corrects") != for_round]


def adjustments_drop(*, encounter: Encounter, for_round: int) -> None:
    """From every draft: the round is being put right in another way."""
    for draft in encounter.drafts.exclude(rulings=[]):
        if (kept := without_adjustments(draft.rulings, for_round=for_round)) != draft.rulings:
            draft.rulings = kept
            draft.save(update_fields=["rulings"])


def adjustments_bring_forward(*, encounter: Encounter, present: int) -> bool:
    """After the log has got shorter, so that none waits unseen in a later draft.

    Those for a round that has left the log are dropped. Whether there were any such.
    """
    waiting, dropped = [], False
    for draft in (
        encounter.drafts.filter(number__gte=present).exclude(rulings=[]).order_by("number")
    ):
        adjustments = [ruling for ruling in draft.rulings if ruling.get("corrects")]
        moved = [
            each for each in adjustments if draft.number > present or each["corrects"] >= present
        ]
        if moved:
            draft.rulings = [ruling for ruling in draft.rulings if ruling not in moved]
            draft.save(update_fields=["rulings"])
        waiting += [each for each in moved if each["corrects"] < present]
        dropped |= any(each["corrects"] >= present for each in moved)
    if waiting:
        draft, _is_new = encounter.drafts.get_or_create(number=present)
        draft.rulings, draft.touched = [*draft.rulings, *waiting], True
        draft.save()
    return dropped
