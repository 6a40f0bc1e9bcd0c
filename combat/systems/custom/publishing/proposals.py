"""What a GM is about to publish: the editor's draft, an earlier version or a file."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from combat.systems.custom.describing.changes import Change, changes_between
from combat.systems.custom.editor.advice import Advice, Problem
from combat.systems.custom.editor.drafts import system_draft_definition, system_draft_of
from combat.systems.custom.publishing.files import messages_of
from combat.systems.custom.publishing.impacts import Impact, impacts_of
from combat.systems.custom.rulebook import chapters_of
from combat.systems.custom.rules.reading import ruleset_of
from forums.errors import Refusal
from forums.models import Forum, SystemVersion
from forums.records import Json
from forums.systems import Chapter

SHEETS_SHOWN = 30


@dataclass(frozen=True)
class SheetList:
    """The first few sheets, each with its lines, and how many more there are."""

    shown: list[tuple[Impact, list[str]]]
    more: int

    @classmethod
    def of(cls, sheets: Iterable[tuple[Impact, list[str]]]) -> "SheetList":
        told = (each for each in sheets if each[1])
        return cls(list(islice(told, SHEETS_SHOWN)), sum(1 for _each in told))


@dataclass
class Proposal:
    forum: Forum
    definition: Json  # perhaps unsound
    source: str  # in words
    fields: dict[str, str] = field(default_factory=dict)  # by which the next request finds it
    is_draft: bool = False
    warning: str = ""

    @classmethod
    def of_draft(cls, forum: Forum) -> "Proposal":
        proposal = cls(forum, system_draft_definition(forum), _("The draft"), is_draft=True)
        if (base := system_draft_of(forum).based_on) != forum.system_version:
            proposal.warning = _(
                "The draft was begun from version %(base)s, and version %(now)s has been published "
                "since. Publishing the draft undoes that version's changes."
            ) % {"base": base, "now": forum.system_version}
        return proposal

    @classmethod
    def of_version(cls, forum: Forum, version: SystemVersion) -> "Proposal":
        source = _("Back to version %(number)s") % {"number": version.number}
        return cls(forum, version.definition, source, {"restore": str(version.number)})

    @cached_property
    def faults(self) -> list[str]:
        try:
            ruleset_of(self.definition)
        except Refusal as refusal:
            return messages_of(refusal)
        return []

    @cached_property
    def doubts(self) -> list[Problem]:
        """The editor's warnings that still stand, which are easy to pass by on a phone."""
        if not self.is_draft:
            return []
        return Advice(system_draft_of(self.forum).outline, self.forum.language).problems

    @property
    def is_new(self) -> bool:
        return bool(self.definition != self.forum.definition)

    @cached_property
    def is_first(self) -> bool:
        """Nobody has played by the rules that the forum began with, so changes are no news."""
        forum = self.forum
        used = (forum.character_set, forum.application_set, forum.beast_set, forum.encounters)
        return forum.system_version == 1 and not any(each.exists() for each in used)

    @property
    def chapters(self) -> tuple[Chapter, ...]:
        return chapters_of(ruleset_of(self.definition))

    @property
    def digest(self) -> str:
        return ruleset_of(self.definition).digest

    @cached_property
    def changes(self) -> list[Change]:
        return changes_between(ruleset_of(self.forum.definition), ruleset_of(self.definition))

    @cached_property
    def changed_sheets(self) -> SheetList:
        return SheetList.of((impact, impact.lines()) for impact in self._impacts)

    @cached_property
    def illegal_sheets(self) -> SheetList:
        return SheetList.of((impact, impact.problems()) for impact in self._impacts)

    @property
    def running_fights(self) -> int:
        return self.forum.encounters.filter(finished=False).count()

    @cached_property
    def _impacts(self) -> list[Impact]:
        return list(impacts_of(self.forum, self.definition))
