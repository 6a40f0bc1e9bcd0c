"""Taking a page's step once, however often it comes."""

import json
import re
from dataclasses import asdict

from django.http import QueryDict

from combat.systems.custom.editor.changing import Editing, Step
from combat.systems.custom.editor.drafts import system_draft_of
from combat.systems.custom.editor.presses import Reply, press
from forums.models import Forum, SystemDraft, User

MAX_SENDERS = 100

_STEP = re.compile(r"(?P<sender>[0-9a-z]{1,40})-(?P<number>[0-9]{1,9})")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def step_of(posted: QueryDict) -> Step:
    try:
        pairs = json.loads(posted.get("drawn", "{}")).items()
    except (ValueError, AttributeError, RecursionError):
        pairs = ()
    drawn = {_clean(name): _clean(text) for name, text in pairs if isinstance(text, str)}
    found, seen = _STEP.fullmatch(posted.get("step", "")), posted.get("seen", "")
    # A plain form leaves out the boxes that are not ticked.
    fields = {} if found else dict.fromkeys(drawn, "")
    return Step(
        sender=found["sender"] if found else "",
        number=int(found["number"]) if found else 0,
        fields=fields | {_clean(name): _clean(str(text)) for name, text in posted.items()},
        drawn=drawn,
        action=_clean(posted.get("action", "")),
        seen=int(seen) if re.fullmatch(r"[0-9]{1,18}", seen) else 0,
    )


def _clean(text: str) -> str:
    return _UNSTORABLE.sub("", text).replace("\r\n", "\n")


def system_draft_step(*, forum: Forum, user: User, step: Step) -> Reply:
    """Call it with the forum's row locked. It refuses only a draft that grows too large."""
    draft = system_draft_of(forum)
    reply = step_take(draft, step, user)
    draft.save()
    return reply


def step_take(draft: SystemDraft, step: Step, user: User) -> Reply:
    """It changes the draft, and leaves the storing to its caller."""
    last = next((each for each in draft.senders if each["key"] == step.sender), None)
    if last and step.number <= last["step"]:
        return Reply(**last["reply"]) if step.number == last["step"] else Reply()
    editing = Editing(draft, step, user.pk)
    editing.take_edits()
    reply = press(editing)
    editing.check_size()
    if step.sender:
        heard = {"key": step.sender, "step": step.number, "reply": asdict(reply)}
        draft.senders = [*(each for each in draft.senders if each is not last), heard]
        draft.senders = draft.senders[-MAX_SENDERS:]
    return reply
