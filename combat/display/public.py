"""The one gate between a fight and those who are not its GMs: pages, feeds, files and links."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from combat.display.fighter_status import FighterStatus, fighter_statuses
from combat.display.log import LogEntry, ShownRoll, entry, shown_rolls
from combat.models import Correction, Encounter, Roll, Round
from combat.narration import phrases
from combat.rules.state import AnyState
from combat.services.transfer import fight_about, fight_text


class PublicFight:
    """Nothing that this gives holds a number of a hidden fighter's, or anything of a draft's."""

    def __init__(self, encounter: Encounter) -> None:
        # A template cannot reach a name that begins with an underscore.
        self._encounter = encounter
        self.public_id, self.url = encounter.public_id, encounter.get_absolute_url()
        self.title, self.thread_url = encounter.title, encounter.thread_url
        self.finished, self.round_count = encounter.finished, encounter.round_count
        self.revision, self.in_tournament = encounter.revision, bool(encounter.tournament_id)

    @property
    def ending(self) -> str:
        return phrases.plain(phrases.verdict(self._encounter.current))

    @property
    def has_file(self) -> bool:
        """A file holds every sheet in the log, and every roll, also a withdrawn fighter's."""
        encounter = self._encounter
        if not encounter.hidden:
            return True
        return not (encounter.has_secrets or encounter.rolls.filter(fighter__in=encounter.hidden))

    @property
    def undone(self) -> list[int]:
        """The rounds that were taken back, and have not been resolved again."""
        later = self._encounter.rounds.filter(number__gt=self.round_count).order_by("number")
        return list(later.values_list("number", flat=True).distinct())

    def fighter_statuses(self, state: AnyState | None = None) -> list[FighterStatus]:
        return fighter_statuses(self._encounter, state or self._encounter.current, for_gm=False)

    def entry(self, stored: Round) -> LogEntry:
        return entry(stored, for_gm=False)

    def log(self, numbers: Iterable[int]) -> list[LogEntry]:
        """Newest first, each with a word on what was changed in it."""
        wanted, rounds = list(numbers), self._encounter.rounds
        old = rounds.filter(number__in=wanted, superseded_by__isnull=False).order_by("pk")
        changes: dict[int, dict[str, None]] = {}
        current = list(self._encounter.log.filter(number__in=wanted).reverse())
        fingerprints = {each.number: each.fingerprint for each in current}
        read = ("encounter", "number", "fingerprint", "superseded_by")
        for each in old.select_related("superseded_by").only(*read):
            is_cause = each.superseded_by and each.superseded_by.number == each.number
            if not is_cause and each.fingerprint == fingerprints.get(each.number):
                continue  # Only the words of an earlier round were corrected.
            changes.setdefault(each.number, {})[why_superseded(each.superseded_by)] = None
        return [
            replace(self.entry(stored), changes=list(changes.get(stored.number, ())))
            for stored in current
        ]

    def rolls(self, rolls: Iterable[Roll]) -> list[ShownRoll]:
        return shown_rolls(self._encounter, rolls, for_gm=False)

    def file(self, *, with_about: bool) -> Iterator[str] | None:
        if not self.has_file:
            return None
        about = fight_about(self._encounter, for_gm=False) if with_about else None
        return fight_text(self._encounter, about=about)


def why_superseded(correction: Correction | None) -> str:
    if correction is None:
        return ""
    if correction.is_undo:
        return _("The GM undid this round.")
    details = {"number": correction.number, "reason": correction.reason.rstrip(".")}
    return _("The GM corrected round %(number)s. Reason: %(reason)s.") % details
