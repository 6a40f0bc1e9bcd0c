"""A stored fight's posts, in its forum's language and markup, ready to copy."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import nullcontext
from datetime import timedelta
from typing import Any

from django.http import HttpRequest
from django.utils import translation
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from combat.display.player import declaration_of, is_secret
from combat.drafting.readiness import Readiness
from combat.models import Correction, Encounter, Round
from combat.narration.builder import PostBuilder
from combat.narration.storyteller import Storyteller
from combat.odds.stored_fight import closing_lines
from combat.reading.teaching import example_line
from combat.rules.fight_file import PlayedRound
from combat.rules.state import AnyState
from combat.services.players import readiness_of
from forums.http import absolute_url
from forums.markup.posts import Published, publish
from forums.markup.tree import Post

Parts = tuple[Published, ...]
# The cache counts its pieces and not their size, so larger posts are written anew each time.
KEPT_FIGHTERS, KEPT_WORDS = 10, 2_000


class Posts:
    def __init__(self, request: HttpRequest, encounter: Encounter) -> None:
        self.encounter = encounter
        self.builder = PostBuilder(
            referee=encounter.referee,
            narrator_type=encounter.system.narrator,
            style=encounter.forum.style,
            title=encounter.title,
            forum_name=encounter.forum.name,
            link=absolute_url(request, encounter.get_absolute_url()),
            veiled=encounter.hidden,
            names=encounter.names,
            unplayed=encounter.unplayed,
            deadline=_deadline(encounter),
        )

    def opening(self) -> Parts:
        start, fingerprint = self.encounter.before(1)
        return self.published(
            lambda: [self.builder.opening(start, fingerprint, example=self._example(start))]
        )

    def resolved(self, stored: Round) -> Parts:
        return self.published(
            lambda: [
                self.builder.round(
                    self._told(stored),
                    words=stored.words,
                    extra=self._odds(stored.after),
                    called=stored.called,
                )
            ]
        )

    def opening_stamp(self) -> Hashable:
        return self._stamp("opening")

    def resolved_stamp(self, stored: Round) -> Hashable:
        """Names all that `resolved` depends on. None for a post that must not be kept."""
        # A closing post has odds, which may come later.
        closes = self.encounter.finished and stored.number == self.encounter.round_count
        if closes or len(stored.words) > KEPT_WORDS:
            return None
        return self._stamp(stored.pk, stored.fingerprint, stored.words)

    def preview(self, played: PlayedRound, words: str) -> Parts:
        return self.published(lambda: [self.builder.preview(played, words=words)])

    def request(self, readiness: Readiness, *, late: Sequence[str] = ()) -> Parts:
        state, awaited = readiness.preview.opening, _awaited(readiness)
        return self.published(
            lambda: [
                self.builder.request(state, late=late, example=self._example(state), **awaited)
            ]
        )

    def _example(self, state: AnyState) -> str:
        """A hidden fighter's moves are no example."""
        return example_line(self.encounter.system, state, without=self.encounter.hidden).text

    def request_stamp(self, readiness: Readiness) -> Hashable:
        """As `resolved_stamp`. No fingerprint names the state once a ruling has changed it."""
        preview = readiness.preview
        if preview.opening is not preview.before:
            return None
        awaited = map(tuple, _awaited(readiness).values())
        against = tuple(field.die.against for field in preview.die_fields)
        return self._stamp(preview.previous_fingerprint, against, *awaited)

    def reminder(self, readiness: Readiness) -> Parts:
        return self.request(readiness, late=readiness.late)

    def declaration(self, fighter: str) -> Parts:
        def line() -> list[Post]:
            # Worked out here, so that its labels are in the forum's language.
            readiness = readiness_of(self.encounter)
            said = (
                _("declared in secret")
                if is_secret(readiness)
                else declaration_of(readiness, fighter)
            )
            rolls = [
                f"{field.label} — {field.roll.face} (№{field.roll.number})"
                for field in readiness.preview.die_fields
                if field.roll and field.die.fighter == fighter
            ]
            return [self.builder.declaration(readiness.preview.opening, fighter, said, rolls)]

        return self.published(line)

    def whole(self, numbers: range) -> Parts:
        encounter = self.encounter
        shown = encounter.log.filter(number__gte=numbers.start, number__lt=numbers.stop)
        rounds = ((self._told(stored), stored.words) for stored in shown.iterator(chunk_size=20))
        start, fingerprint = encounter.before(numbers.start)
        closes = numbers.stop > encounter.round_count
        return self.published(
            lambda: self.builder.whole(
                start,
                fingerprint,
                rounds,
                self._odds(encounter.current) if closes else (),
                closes=closes,
            )
        )

    def correction(self, correction: Correction) -> Parts:
        outdated = correction.rounds.filter(posted=True).order_by("number")
        return self.published(
            lambda: [
                self.builder.correction(
                    number=correction.number,
                    reason=correction.reason,
                    outdated=dict(outdated.values_list("number", "post_url")),
                    state=self.encounter.current,
                    fingerprint=self.encounter.fingerprint,
                )
            ]
        )

    def published(self, sections: Callable[[], Sequence[Post]]) -> Parts:
        language = self.encounter.forum.language
        is_active = language == translation.get_language()
        with nullcontext() if is_active else translation.override(language):
            return publish(sections(), self.builder.style)

    def _told(self, stored: Round) -> PlayedRound:
        return self._storyteller.retold(stored.played)

    @cached_property
    def _storyteller(self) -> Storyteller:
        return self.encounter.storyteller

    def _stamp(self, *own: Hashable) -> Hashable:
        if len(self.encounter.cast) > KEPT_FIGHTERS:
            return None
        return self._setting, own

    @cached_property
    def _setting(self) -> Hashable:
        encounter = self.encounter
        given = vars(self.builder) | {"referee": encounter.public_id}
        return encounter.game_system.stamp, encounter.forum.language, *given.values()

    def _odds(self, state: AnyState) -> Post:
        return closing_lines(self.encounter) if state.is_over else ()


def _awaited(readiness: Readiness) -> dict[str, Any]:
    """Nobody rolls until all have declared, and nobody for whom the server rolls at all."""
    fields = [
        field
        for field in (() if readiness.undeclared else readiness.preview.die_fields)
        if field.is_open and field.die.fighter not in readiness.served
    ]
    # A post to the players does not ask the GM's own bear to roll.
    fields = [field for field in fields if field.die.fighter not in readiness.npcs] or fields
    return {
        "needed": [field.die for field in fields if field.is_needed],
        "ahead": [field.die for field in fields if field.is_ahead],
        "undeclared": [each for each in readiness.undeclared if each in readiness.linked],
        "linked": sorted(readiness.linked),
    }


def _deadline(encounter: Encounter) -> tuple[int, str] | None:
    if encounter.deadline is None:
        return None
    when = encounter.deadline.astimezone(encounter.forum.zone)
    hours = (when.utcoffset() or timedelta()) / timedelta(hours=1)
    zone = f"UTC{hours:+g}" if hours else "UTC"
    return encounter.round_count + 1, f"{when:%d.%m.%Y, %H:%M} ({zone})"
