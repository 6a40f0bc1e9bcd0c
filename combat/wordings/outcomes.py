"""A forum's outcomes as its GMs see them, and what a wording would give."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import NamedTuple

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from combat.narration.forum_wordings import ForumWordings
from combat.narration.voice import Outcome
from forums.errors import Refusal
from forums.models import Forum
from forums.names import Name
from forums.wordings.filling import Sentence, filled
from forums.wordings.placeholders import RUSSIAN, check_wording

# Short enough for a row of six cases to fit a phone.
CAST = {
    "en": {"actor": Name("Willow", "f"), "target": Name("Flint", "m")},
    "ru": {"actor": Name("Ива", "f"), "target": Name("Рык", "m")},
}


class Sample(NamedTuple):
    sentence: Sentence = ()
    slip: str = ""
    needs_gender: bool = False


@dataclass(frozen=True)
class ForumOutcome:
    outcome: Outcome  # its wordings are in the forum's language, and its title in the GM's
    language: str
    key: str  # under which the forum's own are stored
    own: Sequence[str]
    like: "ForumOutcome | None" = None

    @property
    def slug(self) -> str:
        """A GM's word for an outcome may hold any sign."""
        return blake2b(self.key.encode(), digest_size=6).hexdigest() if self.like else self.key

    @property
    def cast(self) -> dict[str, Name]:
        return CAST[self.language]

    @property
    def wordings(self) -> Sequence[str]:
        return self.own or self.outcome.wordings

    @property
    def example(self) -> Sentence:
        return self.sample(self.wordings[0]).sentence if self.wordings else ()

    def sample(self, wording: str) -> Sample:
        try:
            check_wording(wording, self.outcome.places, self.language)
        except Refusal as refusal:
            return Sample(slip=str(refusal))
        cast = self.cast
        unknown = {place: Name(name.full) for place, name in cast.items()}
        sentence = filled(wording, {**self.outcome.sample, **cast}) or ()
        needs_gender = filled(wording, {**self.outcome.sample, **unknown}) is None
        return Sample(sentence, needs_gender=needs_gender)


def outcomes_of(forum: Forum) -> list[ForumOutcome]:
    """Empty for a system that has only the plain style."""
    if (voice := forum.game_system.fights.voice) is None:
        return []
    language, labels = forum.language, voice.stock(get_language())
    written = ForumWordings.on(forum.wordings, forum.system, language)
    stock = {
        key: ForumOutcome(
            replace(each, group=labels[key].group, title=labels[key].title),
            language,
            key,
            written.of(key),
        )
        for key, each in voice.stock(language).items()
    }
    named = [
        ForumOutcome(
            replace(each, group=each.group or labels[each.like].title),
            language,
            written.key_of(each.key),
            written.of(each.key),
            stock[each.like],
        )
        for each in voice.named_outcomes(language)
    ]
    listed = [*named, *stock.values()]
    known, any_stock = {each.key for each in listed}, next(iter(stock.values()))
    left = (_left_over(key, own, any_stock) for key, own in written.own.items() if key not in known)
    return [*listed, *left]


def _left_over(key: str, own: Sequence[str], like: ForumOutcome) -> ForumOutcome:
    """A fight under older rules may still use it, and the GM may want its text."""
    action, _slash, word = key.partition("#")[0].partition("/")
    outcome = replace(
        like.outcome,
        group=_("No longer in the rules"),
        title=word or action,
        wordings=(),
        places=frozenset(RUSSIAN),
    )
    return ForumOutcome(outcome, like.language, key, own, like)
