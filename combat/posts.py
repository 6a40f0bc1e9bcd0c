"""A stored fight's posts, in its forum's language and markup, ready to copy."""

from collections.abc import Callable, Sequence

from django.http import HttpRequest
from django.utils import translation

from combat.chances import closing_lines
from combat.models import Correction, Encounter, Round
from combat.narration.herald import Herald
from combat.rules.fight_file import PlayedRound
from combat.rules.fingerprint import chained
from combat.rules.state import AnyState
from combat.worksheet import Worksheet
from forums.http import absolute_url
from forums.markup.posts import Published, publish
from forums.markup.tree import Post

Parts = tuple[Published, ...]


class Posts:
    def __init__(self, request: HttpRequest, encounter: Encounter) -> None:
        self.encounter = encounter
        self.herald = Herald(
            referee=encounter.referee,
            narrator_type=encounter.system.narrator,
            style=encounter.forum.style,
            title=encounter.title,
            forum_name=encounter.forum.name,
            link=absolute_url(request, encounter.get_absolute_url()),
            veiled=not encounter.revealed,
        )

    def opening(self) -> Parts:
        start, fingerprint = self.encounter.start, chained("", self.encounter.setup)
        return self.published(lambda: [self.herald.opening(start, fingerprint)])

    def resolved(self, stored: Round) -> Parts:
        return self.published(
            lambda: [
                self.herald.round(stored.played, words=stored.words, extra=self._odds(stored.after))
            ]
        )

    def round(self, played: PlayedRound, words: str) -> Parts:
        return self.published(lambda: [self.herald.round(played, words=words)])

    def request(self, sheet: Worksheet) -> Parts:
        fields = [field for field in sheet.die_fields if field.is_open]
        needed = [field.die for field in fields if field.is_needed]
        ahead = [field.die for field in fields if field.is_ahead]
        return self.published(
            lambda: [self.herald.request(sheet.opening, needed=needed, ahead=ahead)]
        )

    def whole(self) -> Parts:
        encounter = self.encounter
        rounds = ((stored.played, stored.words) for stored in encounter.log.iterator())
        fingerprint = chained("", encounter.setup)
        return self.published(
            lambda: self.herald.whole(
                encounter.start, fingerprint, rounds, self._odds(encounter.current)
            )
        )

    def correction(self, correction: Correction) -> Parts:
        outdated = correction.rounds.filter(posted=True).order_by("number")
        return self.published(
            lambda: [
                self.herald.correction(
                    number=correction.number,
                    reason=correction.reason,
                    outdated=dict(outdated.values_list("number", "post_url")),
                    state=self.encounter.current,
                    fingerprint=self.encounter.fingerprint,
                )
            ]
        )

    def published(self, sections: Callable[[], Sequence[Post]]) -> Parts:
        with translation.override(self.encounter.forum.language):
            return publish(sections(), self.herald.style)

    def _odds(self, state: AnyState) -> Post:
        return closing_lines(self.encounter) if state.is_over else ()
