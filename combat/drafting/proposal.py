"""A paste as a whole: its declarations, and its dice in the round that those would make."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from combat.drafting.pasting import (
    PasteMatch,
    fighters_of,
    posts_of_other_rounds,
    put_in,
    reading_of,
    retold,
    scratch_copy,
)
from combat.drafting.preview import RoundPreview
from combat.reading.passages import PlayerPost, posts_in
from combat.reading.round import Round, RoundReading
from combat.rules.fingerprint import chained
from forums.dice.reading import Reading
from forums.errors import Refusal
from forums.models import Forum


@dataclass(frozen=True)
class Paste:
    """What can be made of pasted posts before their fight is looked at."""

    rolls: Reading = field(default_factory=Reading)
    posts: Sequence[PlayerPost] = ()


def paste_of(text: str, forum: Forum) -> Paste:
    try:
        posts = posts_in(text)
    except Refusal:  # The rolls' warnings tell of it.
        posts = []
    return Paste(reading_of(text, forum), posts)


class Proposal:
    """`chosen` holds the GM's answers so far. The declarations of `settled` stay as they are."""

    def __init__(
        self,
        preview: RoundPreview,
        paste: Paste,
        chosen: Mapping[str, str] | None = None,
        *,
        settled: Collection[str] = (),
        synonyms: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.preview, self.chosen, self.settled = preview, chosen or {}, settled
        fighters = fighters_of(preview)
        round_ = Round(
            system=preview.encounter.system,
            referee=preview.referee,
            state=preview.opening,
            fighters=fighters,
            values=preview.draft.values,
            synonyms=synonyms or {},
            used=posts_of_other_rounds(preview),
        )
        self.reading = RoundReading(round_, paste.posts, self.chosen)
        draft = scratch_copy(preview.draft)
        draft.values = self.reading.values(without=settled)
        self.declared = RoundPreview(preview.encounter, draft, rolls=preview.stored_rolls)
        told = self.reading.nicks_learnt
        knowing = [replace(each, nicks=retold(each.nicks, each.id, told)) for each in fighters]
        picks = {key: it for key, it in self.chosen.items() if not key.startswith(DOUBTS)}
        self.match = PasteMatch(self.declared, paste.rolls, picks, fighters=knowing)

    @cached_property
    def after(self) -> RoundPreview:
        """The round with all that is proposed taken."""
        draft = scratch_copy(self.declared.draft)
        put_in(draft, self.match.shown)
        return RoundPreview(self.preview.encounter, draft, rolls=self.preview.stored_rolls)

    @property
    def declaring(self) -> list[str]:
        declared = self.reading.declared.values()
        return [it.fighter for it in declared if it.answers and it.fighter not in self.settled]

    @property
    def is_empty(self) -> bool:
        return not (self.declaring or self.match.has_dice)

    @property
    def has_questions(self) -> bool:
        own = (it for it in self.reading.declared.values() if it.fighter not in self.settled)
        doubts = [doubt for each in own for doubt in each.doubts]
        doubts += [each.doubt for each in self.reading.unsigned]
        return not all(each.chosen for each in doubts) or not all(
            each.chosen for each in self.match.found
        )

    @cached_property
    def stamp(self) -> str:
        """A digest of the round that a tap would make. The button that takes it carries this."""
        after = self.after
        shown = {"values": after.shown_values, "sums": after.draft.sums, "who": self.declaring}
        return chained("", shown | {"version": after.encounter.version})[:16]


DOUBTS = ("said-", "whose-")
