"""Whose roll is it? By the post's author, a name put to the roll, or the one hero of its story."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, starmap

from forums.dice.cleaning import clean, words_of
from forums.dice.names import CLAUSE_END, NameFinder
from forums.dice.reading import Form, PastedRoll
from forums.text import search_key

_SPEAKER = re.compile(r"(?P<name>[^\W_][^:,.!?\"]{0,79}?)(?: ?:(?! ?[\"—-])|\Z)")
_ON_BEHALF = re.compile(r"\b(?:за|у|for) ", re.I)
_OWN_DIE = re.compile(r"\b(?:реакция|ловкость|инициатива|бросок|броски|кубики?) ", re.I)
_INSTRUMENTAL = re.compile(r"(?:[оеы]м|[ое]й)\Z")  # «за Кузнецом» is a chase
# Signs that the story has somebody besides the fighter whom it names.
_SOMEBODY_ELSE = re.compile(
    r"\b(?:я|меня|мне|мной|мо[йяеёию]|мо(?:его|ему|ей|им|их|ими|[её]м)|мы|нас|нам|ты|тебя|тебе"
    r"|он|она|ему|ей|но|а|однако|зато|пришлось|прид[её]тся|приходится|удалось|надо|нужно|пора"
    r"|\w{2,20}(?:[аяе]ю|[ую]сь)|бью"
    r"|i|me|my|we|us|our|you|your|he|she|him|but|yet|however|(?:at|on|to) her|her(?! \w))\b",
    re.I,
)
_LONGEST_STORY = 400


@dataclass(frozen=True)
class Fighter:
    id: str
    name: str
    player: str = ""
    nicks: tuple[str, ...] = ()  # those that the GM has matched to this character before
    short_name: str = ""
    cases: tuple[str, ...] = ()  # of either name, where the GM has corrected them


@dataclass(frozen=True)
class Ownership:
    """The fighters that a roll may belong to: one if it is plain, none if nothing tells."""

    fighters: frozenset[str] = frozenset()
    unlikely: frozenset[str] = frozenset()  # named in the story as the opponent
    stranger: str = ""


def nick_key(author: str) -> str:
    """Equal for two spellings of one nick: case, ё, spacing and ornaments do not count."""
    key = search_key(clean(author))
    return " ".join(re.findall(r"[^\W_]+", key)) or key


def names_of(fighters: Sequence[Fighter]) -> NameFinder:
    names = NameFinder({fighter.id: fighter.name for fighter in fighters})
    for fighter in fighters:
        names.add(fighter.id, fighter.short_name, fighter.cases)
    return names


class Owners:
    def __init__(self, fighters: Sequence[Fighter], is_caption: Callable[[str], bool]) -> None:
        self._is_caption = is_caption
        self._names = names_of(fighters)
        self._authors: dict[str, set[str]] = defaultdict(set)
        for fighter in fighters:
            for author in filter(
                None, (fighter.name, fighter.short_name, fighter.player, *fighter.nicks)
            ):
                self._authors[nick_key(author)].add(fighter.id)

    def of_each(self, rolls: Sequence[PastedRoll], waiting: set[str]) -> Iterator[Ownership]:
        claim = Ownership()
        chained = [False, *starmap(self._follows_on, pairwise(rolls))][: len(rolls)]
        for roll, follows_on, sequel in zip(rolls, chained, _sequels(rolls, chained), strict=True):
            authors, stranger = self._authors_of(roll)
            if named := self._named(roll, authors, sequel):
                claim = Ownership(frozenset(named))
            elif not follows_on:
                # Of one player's two fighters, perhaps only one has dice to roll.
                owners = frozenset((authors & waiting) or authors)
                claim = Ownership(owners, frozenset() if owners else self._opponents(roll.lead))
            yield replace(claim, stranger=stranger)

    def _follows_on(self, previous: PastedRoll, roll: PastedRoll) -> bool:
        """Whether a roll that names nobody is the same fighter's as the one before it."""
        if (roll.post, roll.author) != (previous.post, previous.author):
            return False
        if "\n\n" in roll.lead and not roll.author:  # perhaps another player's post begins here
            return False
        line, _end, below = roll.lead.partition("\n")
        return self._is_caption(below) and (self._is_caption(line) or not re.search("[.!?]", line))

    def _by_author(self, author: str) -> set[str]:
        return self._authors.get(nick_key(author)) or self._names.called(author)

    def played_by(self, nick: str) -> set[str]:
        if self._names.is_common(nick):
            return self._authors.get(nick_key(nick), set())
        return self._by_author(nick) if nick else set()

    def _authors_of(self, roll: PastedRoll) -> tuple[set[str], str]:
        """Whom the roll's author plays, and the author's nick if that is nobody."""
        post = roll.post
        posters = self.played_by(post.author) or self.played_by(post.account)
        named = self._by_author(roll.author) if roll.author != post.author else posters
        if posters and not named and roll.form < Form.ROLLER:  # "Finally rolled a 4"
            return posters, ""
        if posters and named and not posters & named:  # one player tells of another's roll
            return posters | named, ""
        return named, "" if named else roll.author

    def _named(self, roll: PastedRoll, authors: set[str], sequel: str) -> set[str]:
        if len(authors) > 1 and roll.author != roll.post.author:
            return authors
        signed = self._signed(roll, by_stranger=bool(roll.author) and not authors)
        if authors and signed:
            return (signed & authors) or (signed | authors)
        if len(authors) > 1:
            lead = roll.lead.removeprefix(roll.author)
            caption = self._names.mentioned(roll.label) if self._is_caption(roll.label) else set()
            return (caption or self._heading(lead) or self._names.acting(lead)) & authors
        if authors or signed:
            return signed
        if roll.author:  # A stranger's words may be to the opponent, and one answer settles it.
            return set()
        return self._heading(roll.lead) or self._hero(roll.lead, sequel)

    def _signed(self, roll: PastedRoll, *, by_stranger: bool) -> set[str]:
        """Those whose name is put to the roll: «за Мшанку», «Мшанка: реакция»."""
        line = re.split(r"[.!?…] ", roll.lead[-200:].rpartition("\n")[2])[-1].lstrip(" ,;")
        # A name alone in a stranger's reason may be the target's.
        reason = "" if by_stranger and self._names.called(roll.reason) else roll.reason[:200]
        signed: set[str] = set()
        for text in filter(None, (line, reason, roll.after)):
            signed = signed.union(*map(self._rolled_for, CLAUSE_END.split(text)))
            if not signed and self._is_caption(text):
                signed |= self._names.opening(text)
        speaker = _SPEAKER.match(line)
        if not signed and speaker and self._is_caption(line[speaker.end() :]):
            return self._by_author(speaker["name"])
        return signed

    def _rolled_for(self, clause: str) -> set[str]:
        mark = _ON_BEHALF.search(clause) or (self._is_caption(clause) and _OWN_DIE.search(clause))
        if not mark or not self._is_caption(clause[: mark.start()]):
            return set()
        word, named = self._names.declined_opening(clause[mark.end() :])
        return set() if _INSTRUMENTAL.search(word) else named

    def _heading(self, lead: str) -> set[str]:
        """A name on its own line, or before a colon, heads that fighter's words."""
        for above, line in reversed(list(pairwise(["", *lead.split("\n")]))):
            speaker = _SPEAKER.match(line)
            if speaker and not above.endswith(":"):  # not «Цель:» and then a name
                name = speaker["name"]
                if named := self._authors.get(" ".join(words_of(name))) or self._names.called(name):
                    return named
        return set()

    def _hero(self, lead: str, sequel: str) -> set[str]:
        """Those who act in an unsigned story, if it opens and ends on them and has nobody else."""
        if len(lead) > _LONGEST_STORY or _SOMEBODY_ELSE.search(sequel):
            return set()
        clauses = filter(None, CLAUSE_END.split(lead))
        story = [clause for clause in clauses if not self._is_caption(clause)]
        if not (story and self._names.acting(story[0]) and self._names.acting(story[-1])):
            return set()
        return set() if _SOMEBODY_ELSE.search("\n".join(story)) else self._names.acting(lead)

    def _opponents(self, lead: str) -> frozenset[str]:
        story = lead[-_LONGEST_STORY:]
        mentioned = self._names.mentioned(story)
        if not mentioned or re.search(r"\b(?:я|меня|мне|i|me|my)\b", story, re.I):
            return frozenset(mentioned)
        return frozenset(mentioned - self._names.acting(story))


def _sequels(rolls: Sequence[PastedRoll], chained: list[bool]) -> list[str]:
    """For each roll, how its story goes on after the dice."""
    sequels: list[str] = []
    following = None
    for roll, goes_on in zip(reversed(rolls), reversed([*chained[1:], False]), strict=False):
        if goes_on:
            sequels.append(f"{roll.tail[:100]}\n{sequels[-1][:300]}")
        else:
            may_be_next_post = following and following.post is roll.post and "\n\n" not in roll.tail
            sequels.append(roll.tail.partition("\n" if may_be_next_post else "\n\n")[0])
        following = roll
    return sequels[::-1]
