"""A fight's posts, as trees. Build them with the forum's language active."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from combat.narration import phrases
from combat.narration.calls import Called, called_by, whose_move
from combat.narration.narrator import BaseNarrator, Veil, sentences, spoken
from combat.narration.roll_orders import RollOrders
from combat.narration.story import story_lines
from combat.rules.dice import Die
from combat.rules.events import PoolChanged
from combat.rules.fight_file import PlayedRound
from combat.rules.fingerprint import shown
from combat.rules.referee import AnyReferee
from combat.rules.state import PAIR, AnyState, BaseFighter
from forums.markup import wording
from forums.markup.lists import listed
from forums.markup.palette import side_colour
from forums.markup.sealing import sealed
from forums.markup.style import PostStyle
from forums.markup.tree import (
    Bar,
    Block,
    Bold,
    Coloured,
    Heading,
    Inlines,
    Line,
    Link,
    Post,
    Prose,
    Spoiler,
    Table,
    Words,
    fill,
    inlines,
    joined,
)
from forums.names import NO_NAMES, Names
from forums.phrases import gettext as _

# More outcomes than this are a list, not a headline.
HEADLINE_OUTCOMES = 4
HEADLINE_OUTCOMES_OF_A_GROUP = 2


@dataclass(frozen=True, kw_only=True)
class PostBuilder:
    referee: AnyReferee
    narrator_type: type[BaseNarrator[Any]]
    style: PostStyle
    title: str
    forum_name: str = ""
    link: str = ""  # to the fight's public page
    veiled: Veil = False
    names: Names = NO_NAMES
    unplayed: frozenset[str] = frozenset()  # the fighters whom no player plays
    # The present round's number, and its deadline in words.
    deadline: tuple[int, str] | None = None

    def opening(self, start: AnyState, fingerprint: str, *, example: str = "") -> Post:
        call = sentences(self.narrator(start).call(), self._deadline(start))
        ending = self._ending(start) if start.is_over else (Line(call), *_advice(example))
        post = self._sealed(self._introduction(start), ending, fingerprint)
        return self._framed(post, start, number=1, outcome=fill(_("The fight begins.")))

    def round(
        self, told: PlayedRound, *, words: str = "", extra: Post = (), called: Called | None = None
    ) -> Post:
        """`called` is whose move was next, as they were named when the round was resolved."""
        ending = (*extra, *self._ending(told.state, called))
        post = self._sealed(self._round(told, words), ending, told.fingerprint)
        return self._framed_round(post, told)

    def preview(self, told: PlayedRound, *, words: str = "") -> Post:
        """A round that is not resolved yet has no fingerprint, and calls for no next one."""
        ending = (Heading(phrases.verdict(told.state)),) if told.state.is_over else ()
        return self._framed_round((*self._round(told, words), *ending), told)

    def whole(
        self,
        start: AnyState,
        fingerprint: str,
        rounds: Iterable[tuple[PlayedRound, str]],
        extra: Post = (),
        *,
        closes: bool = True,
    ) -> list[Post]:
        """The fight or a stretch of it, in sections between which a long post can be split."""
        sections, state, told = [] if start.rounds else [self._introduction(start)], start, None
        for told, words in rounds:
            sections.append(self._round(told, words))
            state, fingerprint = told.state, told.fingerprint
        if closes:
            sections[-1] = self._sealed(sections[-1], (*extra, *self._ending(state)), fingerprint)
        latest = sentences(*self._outcomes(told)) if told else fill(_("The fight begins."))
        values = self._values(state, max(state.rounds, 1), phrases.verdict(state) or latest)
        header = wording.frame((), replace(self.style, footer=""), values)
        footer = wording.frame((), replace(self.style, header=""), values)
        sections[0] = header + sections[0]
        sections[-1] += footer
        return sections

    def request(
        self,
        state: AnyState,
        *,
        needed: Sequence[Die],
        ahead: Sequence[Die],
        undeclared: Sequence[str] = (),
        late: Sequence[str] = (),
        linked: Collection[str] = (),
        example: str = "",
    ) -> Post:
        """Who must roll what, or who must declare on their link. With `late`, a reminder."""
        number = state.rounds + 1
        orders = self._orders(state)
        rolls = [] if undeclared else orders.lines(needed, ahead)
        heading = _("Round %(number)s: time to roll.") if rolls else _("Round %(number)s.")
        post: list[Block] = [Heading(fill(heading, number=number))]
        awaited = self._names(state, late or undeclared)
        address = (
            _("A reminder: the round is waiting for you, %(names)s.")
            if late
            else _("%(names)s, it is your move.")
        )
        if rolls and late and set(late) == orders.addressed([*needed, *ahead]):
            address = _("A reminder: the round is waiting for your dice.")  # The names follow.
        call = sentences(
            fill(address, names=awaited) if awaited else (),
            () if rolls else self.narrator(state).call(),
            Words(_("Declare on your private link.")) if undeclared else (),
        )
        post += [*map(Line, spoken([call])), *rolls]
        if rolls and any(die.fighter in linked for die in needed):
            post.append(Line(fill(_("If you have a private link, you can roll there."))))
        post += () if undeclared else _advice(example)
        post += map(Line, spoken([self._deadline(state)]))
        outcome = fill(_("The round is not played yet."))
        return self._framed(tuple(post), state, number=number, outcome=outcome)

    def declaration(self, state: AnyState, fighter: str, said: str, rolls: Sequence[str]) -> Post:
        """A line for the player's own post."""
        name = self._name(state, state.by_id[fighter])
        if self.narrator(state).hides(fighter):
            said, rolls = _("declared in secret"), ()
        line = fill(
            _("%(name)s, round %(number)s: %(action)s."),
            name=name,
            number=state.rounds + 1,
            action=said,
        )
        dice = fill(_("Dice: %(rolls)s."), rolls=joined(", ", map(Words, rolls))) if rolls else ()
        return (Line(sentences(line, dice, Link(self.link, fill(_("The log"))))),)

    def correction(
        self,
        *,
        number: int,
        reason: str,
        outdated: Mapping[int, str],
        state: AnyState,
        fingerprint: str,
    ) -> Post:
        """`outdated` gives the link, if any, to each round's post that is now wrong."""
        heading = fill(_("Correction to round %(number)s."), number=number)
        post: list[Block] = [Heading(heading)]
        if reason:
            post.append(Line(fill(_("Reason: %(reason)s."), reason=reason.rstrip("."))))
        if outdated:
            rounds = [Link(url, inlines(each)) if url else each for each, url in outdated.items()]
            template = (
                _("The post about round %(rounds)s no longer holds.")
                if len(rounds) == 1
                else _("The posts about these rounds no longer hold: %(rounds)s.")
            )
            post.append(Line(fill(template, rounds=joined(", ", rounds))))
        post.append(Line(fill(_("This is how things stand now."))))
        post += self._standings(state, phrases.fates(state, self.names))
        closed = self._sealed(tuple(post), self._ending(state), fingerprint)
        outcome = sentences(heading, phrases.verdict(state))
        return self._framed(closed, state, number=number, outcome=outcome)

    def narrator(self, state: AnyState) -> BaseNarrator[Any]:
        detailed = self.style.layout == "detailed"
        narrator = self.narrator_type(state, veiled=self.veiled, detailed=detailed)
        narrator.names = self.names
        return narrator

    def _introduction(self, start: AnyState) -> Post:
        narrator = self.narrator(start)
        post: list[Block] = [Heading(fill(_("Fight: %(title)s"), title=self.title))]
        if terms := narrator.terms(self.referee.setup):
            post.append(Line(terms))
        for fighter in start.fighters:
            sheet = () if narrator.hides(fighter.id) else narrator.sheet(fighter)
            details = joined(", ", [*sheet, *narrator.standing(fighter)])
            post.append(Line(joined(" — ", [self._name(start, fighter), details])))
        return tuple(post)

    def _round(self, told: PlayedRound, words: str) -> Post:
        narrator = self.narrator(told.state)
        post = [*self._news(told), *(Line(narrator.skip(fighter)) for fighter in told.skipped)]
        sums = narrator.all_sums(told.events)
        if told.story:
            sums += spoken(map(narrator.bookkeeping, told.events))
        else:
            post += map(Line, spoken(map(narrator.aside, told.events)))
        if words.strip():
            post.append(Prose(words))
        post += self._standings(told.state, told.story.get("fates", {}))
        if lines := tuple(map(Line, sums)):
            post += lines if narrator.detailed else [Spoiler(_("The sums"), lines)]
        return tuple(post)

    def _news(self, told: PlayedRound) -> list[Block]:
        """The headline, and whatever of the outcome is not in it. A story is only if asked for."""
        state, outcomes = told.state, self._outcomes(told)
        most = HEADLINE_OUTCOMES if len(state.fighters) == PAIR else HEADLINE_OUTCOMES_OF_A_GROUP
        is_wanted = "{outcome}" in self.style.headline if self.style.headline else not told.story
        brief = outcomes if is_wanted and len(outcomes) <= most else []
        headline = sentences(fill(_("Round %(number)s."), number=state.rounds), *brief)
        if self.style.headline:
            values = self._values(state, state.rounds, sentences(*brief))
            headline = wording.headline(self.style, values, headline)
        return [Heading(headline), *map(Line, () if brief else outcomes)]

    def _outcomes(self, told: PlayedRound) -> list[Inlines]:
        if told.story:
            return story_lines(told.story, partial(self._named, told.state))
        if headlines := spoken(map(self.narrator(told.state).headline, told.events)):
            return headlines
        # A ruling or a poison is told under the headline, which must not deny it.
        hurt = any(isinstance(event, PoolChanged) and event.amount < 0 for event in told.events)
        return [fill(_("No blow lands.") if hurt else _("Nobody is hurt."))]

    def _standings(self, state: AnyState, fates: Mapping[str, str]) -> list[Block]:
        narrator = self.narrator(state)
        narrator.fates = fates
        rows = []
        for fighter in state.fighters:
            left, maximum = fighter.life
            drawn = self.style.bars and maximum and not narrator.hides(fighter.id)
            bar = Bar(max(left, 0), maximum) if drawn else ()
            standing = joined(" ", [bar, joined(", ", narrator.standing(fighter))])
            rows.append((self._name(state, fighter), standing))
        if self.style.layout == "table":
            return [Table((fill(_("Fighter")), fill(_("Condition"))), tuple(rows))]
        return [Line(joined(" — ", row)) for row in rows]

    def _ending(self, state: AnyState, called: Called | None = None) -> Post:
        if state.is_over:
            return (Heading(phrases.verdict(state)),)
        if called is None:
            called = called_by(self.narrator(state), self.unplayed)
        return (Line(sentences(whose_move(called), self._deadline(state))),)

    def _sealed(self, post: Post, ending: Post, fingerprint: str) -> Post:
        return sealed(post, ending, self.style, digits=shown(fingerprint), link=self.link)

    def _deadline(self, state: AnyState) -> Inlines:
        if self.deadline is None or self.deadline[0] != state.rounds + 1:
            return ()
        return fill(_("Deadline: %(when)s."), when=Words(self.deadline[1]))

    def _orders(self, state: AnyState) -> RollOrders:
        """A hidden fighter's dice would show its stats, so they stay out."""
        hides = self.narrator(state).hides
        names = {each.id: self._name(state, each) for each in state.fighters if not hides(each.id)}
        return RollOrders(self.style, self.referee.purposes, names)

    def _names(self, state: AnyState, fighters: Sequence[str]) -> Inlines:
        names = [self._name(state, state.by_id[each]) for each in fighters]
        return listed(names)

    def _name(self, state: AnyState, fighter: BaseFighter) -> Inlines:
        return self._named(state, fighter.id, fighter.name)

    def _named(self, state: AnyState, fighter: str, form: str) -> Inlines:
        name = (Bold(inlines(form)),)
        if not self.style.colours or fighter not in state.by_id:
            return name
        return (Coloured(side_colour(state.sides.index(state.by_id[fighter].side)), name),)

    def _values(self, state: AnyState, number: int, outcome: Inlines) -> dict[str, str]:
        return {
            "forum": self.forum_name,
            "fight": self.title,
            "round": str(number),
            "outcome": phrases.plain(outcome),
            "fighters": " — ".join(phrases.side_names(state).values()),
        }

    def _framed(self, post: Post, state: AnyState, *, number: int, outcome: Inlines) -> Post:
        if not self.style.has_frame:
            return post
        return wording.frame(post, self.style, self._values(state, number, outcome))

    def _framed_round(self, post: Post, told: PlayedRound) -> Post:
        outcome = sentences(*self._outcomes(told)) if self.style.has_frame else ()
        return self._framed(post, told.state, number=told.state.rounds, outcome=outcome)


def _advice(example: str) -> Post:
    advice = _("Declare in one line at the end of your post, for example: “%(line)s”.")
    return (Line(fill(advice, line=Words(example))),) if example else ()
