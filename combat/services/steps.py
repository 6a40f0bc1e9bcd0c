"""A page sends its edits and presses as numbered steps, again and again until each is answered."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from combat.models import Encounter, Sender
from forums.database.prepared import prepared, update
from forums.records import Record, dump, load

# Twice as long as a page keeps a step that it could not send.
REMEMBERED = timedelta(days=60)


@dataclass(frozen=True)
class Step:
    sender: str
    number: int

    @classmethod
    def read(cls, text: str) -> "Step | None":
        found = re.fullmatch(r"([0-9a-z]{8,40})-([0-9]{1,9})", text)
        return cls(found[1], int(found[2])) if found else None


@dataclass(frozen=True, kw_only=True)
class Reply(Record):
    """What the page is told, besides how things now stand."""

    done: bool = False  # the button did what it says
    refusal: str = ""  # or why it did not
    news: str = ""  # what reading the thread has brought, besides posts
    # Entries that the round does not hold, so that none vanishes unseen, and why.
    unsaved: tuple[str, ...] = ()
    cause: str = ""


def step_take(*, encounter: Encounter, step: Step, take: Callable[[], Reply]) -> Reply:
    """Call `take` unless this step has come before. The fight must be locked."""
    sender = next(iter(_senders(encounter.pk, step.sender)), None)
    if sender is None:
        encounter.senders.filter(heard_at__lt=timezone.now() - REMEMBERED).delete()
        sender = Sender(encounter=encounter, key=step.sender)
    elif step.number <= sender.step:
        return load(Reply, sender.reply) if step.number == sender.step else Reply()
    reply = take()
    sender.step, sender.reply = step.number, dump(reply, brief=True)
    update(sender, "step", "reply", "heard_at")
    return reply


def has_come(encounter: Encounter, step: Step) -> bool:
    return any(step.number <= each.step for each in _senders(encounter.pk, step.sender))


@prepared
def _senders(encounter: int, key: str) -> QuerySet[Sender]:
    return Sender.objects.filter(encounter=encounter, key=key).only("step", "reply")


def step_conclude(*, encounter: Encounter, step: Step, reply: Reply) -> None:
    """Replace the reply of a step whose work went on after `step_take`."""
    taken = encounter.senders.filter(key=step.sender, step=step.number)
    taken.update(reply=dump(reply, brief=True))
