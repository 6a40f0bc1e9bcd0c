"""A paste as a whole: its declarations, and its dice in the round that those would make."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from combat.drafting.fields import prefix_of
from combat.drafting.pasting import (
    PasteMatch,
    Pick,
    fighters_of,
    knowing,
    posts_of_other_rounds,
    put_in,
    reading_of,
    scratch_copy,
)
from combat.drafting.preview import RoundPreview
from combat.drafting.readiness import Readiness
from combat.reading.declarations import Doubt
from combat.reading.passages import PlayerPost, posts_in
from combat.reading.round import RoundReading, RoundToRead
from combat.rules.fingerprint import chained
from forums.dice.owners import Fighter
from forums.dice.reading import Reading
from forums.dice.synonyms import synonyms_in
from forums.errors import Refusal
from forums.models import Forum

DOUBTS = ("said-", "whose-")  # how the keys of the questions about declarations begin


@dataclass(frozen=True)
class Paste:
    """What can be made of pasted posts before their fight is looked at."""

    rolls: Reading = field(default_factory=Reading)
    posts: Sequence[PlayerPost] = ()
    # Of posts from the thread: the authors who stand for several fighters, and whether a post is
    # missing here until the GM has said whose it is.
    shared: Mapping[str, set[str]] = field(default_factory=dict)
    is_undecided: bool = False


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
        self._paste = paste
        fighters = knowing(fighters_of(preview), paste.shared)
        round_ = RoundToRead(
            system=preview.encounter.system,
            referee=preview.referee,
            state=preview.opening,
            fighters=fighters,
            values=preview.draft.values,
            synonyms=synonyms or {},
            used=posts_of_other_rounds(preview),
        )
        self._read(round_, paste, fighters)
        # To say whose a stranger's roll is tells whose the declaration is, too.
        if self.reading.unsigned and (told := self.match.nicks_learnt):
            self._read(replace(round_, fighters=knowing(fighters, told)), paste, fighters)

    def _read(self, round_: RoundToRead, paste: Paste, fighters: Sequence[Fighter]) -> None:
        preview = self.preview
        self.reading = RoundReading(round_, paste.posts, self.chosen)
        draft = scratch_copy(preview.draft)
        draft.values = self.reading.values(without=self.settled)
        self.declared = RoundPreview(preview.encounter, draft, rolls=preview.stored_rolls)
        picks = {key: it for key, it in self.chosen.items() if not key.startswith(DOUBTS)}
        told = knowing(fighters, self.reading.nicks_learnt)
        self.match = PasteMatch(self.declared, paste.rolls, picks, fighters=told)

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

    @cached_property
    def heard(self) -> set[str]:
        """Those of whom the paste has a post or a die."""
        return {*self.reading.declared, *(pick.dice[0].fighter for pick in self.match.shown)}

    @cached_property
    def doubts(self) -> list[Doubt]:
        own = (it for it in self.reading.declared.values() if it.fighter not in self.settled)
        unsigned = (each.doubt for each in self.reading.unsigned)
        return [*unsigned, *(doubt for each in own for doubt in each.doubts)]

    @property
    def _is_undecided(self) -> bool:
        return self._paste.is_undecided or any(it.options and not it.chosen for it in self.doubts)

    @property
    def has_declarations(self) -> bool:
        return bool(self.declaring) or self._is_undecided

    @property
    def warnings(self) -> list[str]:
        """A post with a declaration and no dice is nothing to warn of."""
        needless = self._paste.rolls.no_rolls if self.has_declarations else ()
        return [each for each in self.match.proposal.warnings if each not in needless]

    @property
    def is_empty(self) -> bool:
        return not (self.has_declarations or self.match.has_dice)

    @property
    def has_questions(self) -> bool:
        """With those that only the round's own form can answer."""
        chosen = [*(it.chosen for it in self.doubts), *(it.chosen for it in self.match.found)]
        return self._paste.is_undecided or not all(chosen)

    def confirmed(self, *, all_seen: bool) -> list[Pick]:
        if self._paste.is_undecided:
            raise Refusal(_("Say whose each post is, or leave it out."))
        if self._is_undecided and (all_seen or not self.declaring):
            raise Refusal(_("Answer the questions about the declarations, or leave them out."))
        return self.match.confirmed(all_seen=all_seen, may_be_none=bool(self.declaring))

    @cached_property
    def stamp(self) -> str:
        """Two digests, which the page sends back: of what was read, and of the round it makes."""
        read = {
            fighter: [declared.weighed.sure, declared.weighed.aims]
            for fighter, declared in self.reading.declared.items()
            if fighter not in self.settled and (declared.weighed.sure or declared.weighed.aims)
        }
        made = {"values": self.after.shown_values, "sums": self.after.draft.sums}
        return "-".join(chained("", part)[:16] for part in (read, made))

    def require_seen(self, stamp: str, *, to_resolve: bool) -> None:
        """To take a paste, it is enough that the GM's answers came with the tap."""
        parts = 2 if to_resolve else 1
        if stamp.split("-")[:parts] != self.stamp.split("-")[:parts]:
            raise Refusal(_("Look over what was found in the paste, and confirm it."))


def proposal_for(preview: RoundPreview, paste: Paste, chosen: Mapping[str, str]) -> Proposal:
    """In a stored fight. A player's word on their link outranks their post."""
    readiness = Readiness(preview)
    made = readiness.declarations.values()
    settled = {each.fighter for each in made if each.by_player and not each.returned}
    settled |= {each for each in readiness.acting if prefix_of(each) in preview.skipping}
    synonyms = synonyms_in(preview.encounter.forum.style.synonyms)
    return Proposal(preview, paste, chosen, settled=settled, synonyms=synonyms)
