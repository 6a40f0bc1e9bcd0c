"""Whose words are these? By the post's author, or by a name at the head of a line."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from combat.reading.passages import Passage, PlayerPost, Tone, passages_of_line
from forums.dice.cleaning import words_of
from forums.dice.owners import Fighter, Owners, names_of

NOBODY = ""
_HEADING = re.compile(
    r"(?P<behalf>(?:за|for|as) )?(?P<name>[^\W_][^:,.!?\"—]{0,79}?)(?: ?(?::|—| - |\Z)) ?", re.I
)
_NEXT_HEADING = re.compile(r"(?<=[.;!]) ")


class Authors:
    def __init__(self, fighters: Sequence[Fighter], acting: Collection[str]) -> None:
        self._owners = Owners(fighters, is_caption=lambda text: False)
        self._names = names_of(fighters)
        self._acting = set(acting)

    def shares(self, post: PlayerPost) -> dict[str, list[Passage]]:
        """The post's passages by fighter, with those of nobody certain under NOBODY."""
        posters = self._owners.played_by(post.author) or self._owners.played_by(post.account)
        posters = (posters & self._acting) or posters
        usual = owner = next(iter(posters)) if len(posters) == 1 else NOBODY
        shares: dict[str, list[Passage]] = defaultdict(list, {usual: []} if usual else {})
        above = ""
        for passage in (part for whole in post.passages for part in self._by_heading(whole)):
            named, rest = self._heading(passage) if not above.endswith(":") else (NOBODY, "")
            above = passage.text
            is_theirs = named in posters or not posters
            if named and is_theirs:
                owner = named
                shares[owner] += _under_heading(passage, rest)
            elif named and rest:  # another's fighter, spoken to or spoken for
                shares[NOBODY] += _under_heading(passage, rest)
            elif passage.follows_gap and not (post.author or posters):
                owner = NOBODY  # perhaps another player's post begins here
                shares[owner].append(passage)
            else:
                shares[owner if usual else self._doer(passage, posters) or owner].append(passage)
        return shares

    def _by_heading(self, passage: Passage) -> list[Passage]:
        """«Ива: атакую. Журавль: оборона» is two passages."""
        groups: list[list[str]] = []
        for text in _NEXT_HEADING.split(passage.text):
            part = replace(passage, text=text)
            if not groups or all(self._heading(part)) or self._doer(part, ()):
                groups.append([])
            groups[-1].append(text)
        if passage.tone == Tone.STORY and not self._heading(passage)[0]:
            return [passage]
        return [replace(passage, text=" ".join(group)) for group in groups]

    def _heading(self, passage: Passage) -> tuple[str, str]:
        """The fighter whose name heads the passage, and the rest of it."""
        heading = _HEADING.match(passage.text) if passage.tone > Tone.SPEECH else None
        if heading is None:
            return NOBODY, ""
        name, rest = heading["name"], passage.text[heading.end() :]
        named = self._owners.played_by(name)
        if heading["behalf"]:
            last, named = self._names.declined_opening(name)
            named = named if [last] == words_of(name)[-1:] else set()
        is_story = not (rest or passage.opens_line)
        return (next(iter(named)), rest) if len(named) == 1 and not is_story else (NOBODY, "")

    def _doer(self, passage: Passage, posters: Collection[str]) -> str:
        """«Офф: Ива атакует», from one who plays several fighters or none."""
        named = self._names.opening(passage.text) if passage.tone > Tone.STORY else set()
        named = named & set(posters) if posters else named
        return next(iter(named)) if len(named) == 1 else NOBODY


def _under_heading(passage: Passage, rest: str) -> list[Passage]:
    """What follows a name and a colon is read as if it stood in brackets."""
    parts = passages_of_line(rest, passage.tone)
    return [
        replace(passage, text=text, tone=Tone.ASIDE if tone == Tone.STORY else tone)
        for text, tone in parts
    ]
