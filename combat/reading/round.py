"""Read a round's declarations from its players' posts. Nothing here touches the database."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from combat.drafting.fields import prefix_of
from combat.drafting.questions import FighterQuestions
from combat.reading.authors import Authors
from combat.reading.claims import Trust
from combat.reading.declarations import LEFT_OUT, Doubt, ReadDeclaration
from combat.reading.exploring import questions_asked, questions_of
from combat.reading.passages import Passage, PlayerPost, likeliest
from combat.reading.statements import Statements
from combat.reading.terms import Terms
from combat.reading.weighing import weigh
from combat.reading.words import plain_words, stems
from combat.rules.referee import AnyReferee
from combat.rules.state import AnyState
from combat.systems.base import FightSystem
from forums.dice.owners import Fighter, nick_key
from forums.text import one_line

MOST_POSTS = 5  # of one fighter, the latest
MOST_STRANGERS = 10
MOST_TRIED = 3  # fighters, in whose mouths a stranger's words are tried
# The posts share this many letters, so a huge paste takes no longer than a long one.
MOST_LETTERS, FEWEST_LETTERS = 40_000, 600
_LONGEST_EXCERPT = 160

Part = tuple[PlayerPost, Sequence[Passage]]  # a post, and those of its passages that are one's own


@dataclass(frozen=True, kw_only=True)
class RoundToRead:
    """The round that the posts are read for."""

    system: FightSystem
    referee: AnyReferee
    state: AnyState
    fighters: Sequence[Fighter]
    values: Mapping[str, str] = field(default_factory=dict)  # the form's fields as they are now
    synonyms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    used: Collection[str] = ()  # the digests of the posts that other rounds have taken


@dataclass(frozen=True)
class Unsigned:
    """A post that seems to declare something for a fighter whom nothing names."""

    author: str
    words: str
    doubt: Doubt


class RoundReading:
    """`chosen` holds what the GM has answered so far, by the doubts' keys."""

    def __init__(
        self,
        round_: RoundToRead,
        posts: Sequence[PlayerPost],
        chosen: Mapping[str, str] | None = None,
    ) -> None:
        self.round, self.chosen = round_, chosen or {}
        self.declared: dict[str, ReadDeclaration] = {}
        self.unsigned: list[Unsigned] = []
        self.nicks_learnt: dict[str, set[str]] = {}
        self.digests: list[str] = []
        self._dice = _dice_stems(round_.referee)
        self._acting = list(self._ask({}))
        signed, strangers = self._by_fighter(posts)
        strangers = strangers[-MOST_STRANGERS:]
        shares = (
            sum(len(own[-MOST_POSTS:]) for own in signed.values()) + len(strangers) * MOST_TRIED
        )
        self._letters = max(MOST_LETTERS // max(shares, 1), FEWEST_LETTERS)
        self._terms = self._terms_of(self._acting if strangers else signed.keys() & self._acting)
        for post, passages in strangers:
            if fighter := self._whose(post, passages):
                signed[fighter].append((post, passages))
        for fighter in filter(signed.__contains__, self._acting):
            own = sorted(signed[fighter], key=lambda each: each[0].number)
            self.declared[fighter] = self._declared(fighter, own[-MOST_POSTS:])
        self._settle()

    def values(self, without: Collection[str] = ()) -> dict[str, str]:
        """The form's fields once the declarations are taken, except those of `without`."""
        taken = [each for each in self.declared.values() if each.fighter not in without]
        replaced = {f"{each.prefix}-{question}" for each in taken for question in each.replaced}
        values = {name: it for name, it in self.round.values.items() if name not in replaced}
        for each in taken:
            values |= {f"{each.prefix}-{question}": it for question, it in each.answers.items()}
        return values

    def _ask(self, values: Mapping[str, str]) -> dict[str, FighterQuestions[Any]]:
        return questions_asked(self.round.system, self.round.state, values)

    def _terms_of(self, fighters: Collection[str]) -> dict[str, Terms]:
        if not fighters:
            return {}
        state, system = self.round.state, self.round.system
        names = {fighter.id: fighter.name for fighter in state.fighters}
        aliases = [
            (each.id, alias)
            for each in self.round.fighters
            for alias in (each.short_name, *each.cases)
            if alias
        ]
        shared = Terms(names, system.hints, self.round.synonyms, aliases)
        return {
            fighter: shared.of_fighter(questions)
            for fighter, questions in questions_of(system, state, fighters).items()
        }

    def _by_fighter(self, posts: Sequence[PlayerPost]) -> tuple[dict[str, list[Part]], list[Part]]:
        authors = Authors(self.round.fighters, self._acting)
        signed: dict[str, list[Part]] = defaultdict(list)
        strangers: list[Part] = []
        for post in posts:
            for fighter, passages in authors.shares(post).items():
                (signed[fighter] if fighter else strangers).append((post, passages))
        return signed, strangers

    def _whose(self, post: PlayerPost, passages: Sequence[Passage]) -> str:
        """Ask, if the words would be a declaration in anybody's mouth."""
        readings = (
            self._statements(fighter, [(post, passages)]) for fighter in self._acting[:MOST_TRIED]
        )
        heard = (it for it in readings if any(claim.trust == Trust.SURE for claim in it.claims))
        if (statements := next(heard, None)) is None:
            return ""
        key = f"whose-{post.digest[:12]}"
        names = {fighter: self.round.state.by_id[fighter].name for fighter in self._acting}
        chosen = self.chosen.get(key, "")
        chosen = chosen if chosen in {*names, LEFT_OUT} else ""
        doubt = Doubt(key, _("Whose declaration is this?"), names, chosen)
        words = one_line(" ".join(statements.words))[:_LONGEST_EXCERPT]
        self.unsigned.append(Unsigned(post.author, words, doubt))
        known = {nick_key(it) for each in self.round.fighters for it in (each.player, *each.nicks)}
        is_new = post.author and nick_key(post.author) not in known
        if chosen in names and is_new and len(passages) == len(post.passages):
            self.nicks_learnt.setdefault(one_line(post.author), set()).add(chosen)
        return chosen if chosen in names else ""

    def _statements(self, fighter: str, parts: Sequence[Part]) -> Statements:
        statements = Statements(fighter, self._terms[fighter], self._dice)
        fresh = [part for part in parts if not self._is_used(part[0])]
        for post, passages in fresh or parts:
            statements.read(likeliest(passages, self._letters), is_doubtful=self._is_used(post))
        return statements

    def _is_used(self, post: PlayerPost) -> bool:
        return post.is_distinctive and post.digest in self.round.used

    def _declared(self, fighter: str, parts: Sequence[Part]) -> ReadDeclaration:
        statements, terms = self._statements(fighter, parts), self._terms[fighter]
        self.digests += [post.digest for post, _passages in parts if post.is_distinctive]
        weighed = weigh(statements.claims, terms)
        return ReadDeclaration(
            fighter, prefix_of(fighter), statements.words, terms, weighed, self.chosen
        )

    def _settle(self) -> None:
        for fighter, declared in self.declared.items():
            declared.begin(self.round.state.by_id[fighter])
        # Who is aimed at decides what else is asked, so each step is taken twice.
        check, aim, ask_targets = (
            ReadDeclaration.check,
            ReadDeclaration.aim,
            ReadDeclaration.ask_targets,
        )
        for step in (check, aim, aim, ask_targets, check, ask_targets):
            asks = self._ask(self.values())
            for fighter in self.declared.keys() & asks.keys():
                step(self.declared[fighter], asks[fighter])


def _dice_stems(referee: AnyReferee) -> frozenset[str]:
    def labels() -> Iterator[str]:
        for language, _name in settings.LANGUAGES:
            with translation.override(language):
                yield from [str(label) for label in referee.purposes.values()]

    words = (word for label in list(labels()) for word in plain_words(label))
    return frozenset(stem for word in words for stem in stems(word))
