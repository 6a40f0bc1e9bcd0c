"""What a POST of the round's form says."""

import json
from collections.abc import Mapping

from django.http import QueryDict
from django.utils.functional import cached_property

from combat.drafting.fields import FIELD_NAME
from combat.drafting.proposal import Paste, paste_of
from combat.drafting.screen import Screen
from combat.models import Encounter
from combat.services.steps import Step
from combat.threads.asking import Answer
from combat.threads.waiting import Waiting
from combat.views.lookup import whole_number
from forums.limits import MAX_PASTE_BYTES


class RoundInput:
    def __init__(self, posted: QueryDict, encounter: Encounter) -> None:
        self.posted = posted
        self.step = Step.read(posted.get("step", ""))
        self.round, self.version = whole_number(posted, "round"), whole_number(posted, "version")
        self.action, _colon, self.subject = posted.get("action", "").partition(":")
        self.paste = "" if self.action == "forget_paste" else self.value("paste")
        # Read here, before the fight is locked, because a long paste can take seconds.
        self.pasted = paste_of(self.paste, encounter.forum) if self.paste.strip() else Paste()
        # A refused paste goes back to be shortened, but megabytes would swell the server.
        self.paste = self.paste[: 2 * MAX_PASTE_BYTES]
        self.waiting = Waiting(encounter)
        self.forum_answer: Answer | None = None

    def value(self, name: str) -> str:
        return self.posted.get(name, "").replace("\r\n", "\n").replace("\0", "")

    @cached_property
    def drawn(self) -> Mapping[str, object] | None:
        """The fields as they were on the page before the edits that this request brings."""
        try:
            drawn = json.loads(self.posted.get("drawn", ""))
        except (ValueError, RecursionError):
            return None
        return drawn if isinstance(drawn, dict) else None

    @cached_property
    def changed(self) -> dict[str, str]:
        """Only what this page changed, so that it wipes nothing entered on another device."""
        drawn = dict.fromkeys(self.posted) if self.drawn is None else self.drawn
        return {
            name: self.value(name)
            for name, was in drawn.items()
            if self.value(name) != was and FIELD_NAME.fullmatch(name)
        }

    @property
    def picks(self) -> dict[str, str]:
        """What is chosen for each roll of the paste and each doubt, by its key."""
        names = (name for name in self.posted if name.startswith("pick-"))
        return {name.removeprefix("pick-"): self.value(name) for name in names}

    @property
    def screen(self) -> Screen:
        fields = {name: self.value(name) for name in self.drawn or ()}
        return Screen(fields, self.value("layout") if self.step else "")
