"""Whose roll is it? By the post's author, a name put to the roll, or the one hero of its story."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, starmap

from forums.dice.cleaning import clean, stems_of, words_of
from forums.dice.reading import Form, Roll
from forums.text import search_key

_CLAUSE_END = re.compile(r"[.!?…,;:()\[\]\"—\n]| - ")
_SENTENCE_END = re.compile(r"[.!?…\n]")
_SPEAKER = re.compile(r"(?P<name>[^\W_][^:,.!?\"]{0,79}?)(?: ?:(?! ?[\"—-])|\Z)")
_ON_BEHALF = re.compile(r"\b(?:за|у|for) ", re.I)
_OWN_DIE = re.compile(r"\b(?:реакция|ловкость|инициатива|бросок|броски|кубики?) ", re.I)
_INSTRUMENTAL = re.compile(r"(?:[оеы]м|[ое]й)\Z")  # «за Кузнецом» is a chase
# The nominative of other Russian names differs from their other cases, and so marks the doer.
_NEVER_DECLINED = re.compile(r"[^а-я]\Z|[еиоуэю]\Z")
_PREPOSITIONS = {"за", "на", "в", "по", "у", "к", "от", "с", "против", "для", "под", "через"}
# Signs that the story has somebody besides the fighter whom it names.
_SOMEBODY_ELSE = re.compile(
    r"\b(?:я|меня|мне|мной|мо[йяеёию]|мо(?:его|ему|ей|им|их|ими|[её]м)|мы|нас|нам|ты|тебя|тебе"
    r"|он|она|ему|ей|но|а|однако|зато|пришлось|прид[её]тся|приходится|удалось|надо|нужно|пора"
    r"|\w{2,20}(?:[аяе]ю|[ую]сь)|бью"
    r"|i|me|my|we|us|our|you|your|he|she|him|but|yet|however|(?:at|on|to) her|her(?! \w))\b"
    r"|[,—] (?:и )?\w{2,20}[ую]\b",
    re.I,
)
_SHORTEST_PART = 3


@dataclass(frozen=True)
class Fighter:
    id: str
    name: str
    player: str = ""
    nicks: tuple[str, ...] = ()  # those that the GM has matched to this character before


@dataclass(frozen=True)
class Claim:
    """The fighters that a roll may belong to: one if it is plain, none if nothing tells."""

    fighters: frozenset[str] = frozenset()
    unlikely: frozenset[str] = frozenset()  # named in the story as the opponent
    stranger: str = ""


def nick_key(author: str) -> str:
    """Equal for two spellings of one nick: case, ё, spacing and ornaments do not count."""
    key = search_key(clean(author))
    return " ".join(re.findall(r"[^\W_]+", key)) or key


class Owners:
    def __init__(self, fighters: Sequence[Fighter], is_caption: Callable[[str], bool]) -> None:
        self._is_caption = is_caption
        self._names: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._declined: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._authors: dict[str, set[str]] = defaultdict(set)
        full_names = {tuple(words_of(fighter.name)) for fighter in fighters}
        for fighter in fighters:
            name = tuple(words_of(fighter.name))
            parts = {(word,) for word in name if len(word) >= _SHORTEST_PART} - full_names
            for alias in {name, *parts} - {()}:
                self._names[alias].add(fighter.id)
                self._declined[stems_of(" ".join(alias))].add(fighter.id)
            for author in filter(None, (fighter.name, fighter.player, *fighter.nicks)):
                self._authors[nick_key(author)].add(fighter.id)
        self._lengths = sorted({len(alias) for alias in self._names}, reverse=True)

    def of_each(self, rolls: Sequence[Roll], waiting: set[str]) -> Iterator[Claim]:
        claim = Claim()
        chained = [False, *starmap(self._follows_on, pairwise(rolls))][: len(rolls)]
        for roll, follows_on, sequel in zip(rolls, chained, _sequels(rolls, chained), strict=True):
            authors, stranger = self._authors_of(roll)
            if named := self._named(roll, authors, sequel):
                claim = Claim(frozenset(named))
            elif not follows_on:
                # Of one player's two fighters, perhaps only one has dice to roll.
                owners = frozenset((authors & waiting) or authors)
                claim = Claim(owners, frozenset() if owners else self._opponents(roll.lead))
            yield replace(claim, stranger=stranger)

    def _follows_on(self, previous: Roll, roll: Roll) -> bool:
        """Whether a roll that names nobody is the same fighter's as the one before it."""
        if (roll.post, roll.author) != (previous.post, previous.author):
            return False
        if "\n\n" in roll.lead and not roll.author:  # perhaps another player's post begins here
            return False
        line, _end, below = roll.lead.partition("\n")
        return self._is_caption(below) and (self._is_caption(line) or not re.search("[.!?]", line))

    def _by_author(self, author: str) -> set[str]:
        return self._authors.get(nick_key(author)) or self._by_name(author)

    def _by_name(self, name: str) -> set[str]:
        return self._names.get(tuple(words_of(name)), set())

    def _authors_of(self, roll: Roll) -> tuple[set[str], str]:
        """Whom the roll's author plays, and the author's nick if that is nobody."""
        post = roll.post
        posters = self._by_author(post.author) or self._by_author(post.account)
        named = self._by_author(roll.author) if roll.author != post.author else posters
        if posters and not named and roll.form < Form.ROLLER:  # "Finally rolled a 4"
            return posters, ""
        if posters and named and not posters & named:  # one player tells of another's roll
            return posters | named, ""
        return named, "" if named else roll.author

    def _named(self, roll: Roll, authors: set[str], sequel: str) -> set[str]:
        if len(authors) > 1 and roll.author != roll.post.author:
            return authors
        signed = self._signed(roll, by_stranger=bool(roll.author) and not authors)
        if authors and signed:
            return (signed & authors) or (signed | authors)
        if len(authors) > 1:
            lead = roll.lead.removeprefix(roll.author)
            caption = self._mentioned(roll.label) if self._is_caption(roll.label) else set()
            return (caption or self._heading(lead) or self._acting(lead)) & authors
        if authors or signed:
            return signed
        # A stranger's story may well be about the opponent, and asking once settles the nick.
        if roll.author:
            return self._heading(roll.lead, alone=True)
        return self._heading(roll.lead) or self._hero(roll.lead, sequel)

    def _signed(self, roll: Roll, *, by_stranger: bool) -> set[str]:
        """Those whose name is put to the roll: «за Мшанку», «Мшанка: реакция»."""
        line = re.split(r"[.!?…] ", roll.lead[-200:].rpartition("\n")[2])[-1].lstrip(" ,;")
        # A name alone in a stranger's reason may be the target's.
        reason = "" if by_stranger and self._by_name(roll.reason) else roll.reason[:200]
        signed: set[str] = set()
        for text in filter(None, (line, reason, roll.after)):
            signed = signed.union(*map(self._rolled_for, _CLAUSE_END.split(text)))
            if not signed and self._is_caption(text):
                signed |= self._name_at(tuple(words_of(text)), 0, self._names)[1]
        speaker = _SPEAKER.match(line)
        if not signed and speaker and self._is_caption(line[speaker.end() :]):
            return self._by_author(speaker["name"])
        return signed

    def _rolled_for(self, clause: str) -> set[str]:
        mark = _ON_BEHALF.search(clause) or (self._is_caption(clause) and _OWN_DIE.search(clause))
        if not mark or not self._is_caption(clause[: mark.start()]):
            return set()
        name = clause[mark.end() :]
        length, named = self._name_at(stems_of(name), 0, self._declined)
        return named if named and not _INSTRUMENTAL.search(words_of(name)[length - 1]) else set()

    def _heading(self, lead: str, *, alone: bool = False) -> set[str]:
        """A name on its own line, or before a colon, heads that fighter's words."""
        lines = lead.split("\n")
        for above, line in reversed(list(zip(["", *lines], lines, strict=False))):
            speaker = _SPEAKER.fullmatch(line) if alone else _SPEAKER.match(line)
            if speaker and not above.endswith(":"):  # not «Цель:» and then a name
                name = speaker["name"]
                if named := self._authors.get(" ".join(words_of(name))) or self._by_name(name):
                    return named
        return set()

    def _hero(self, lead: str, sequel: str) -> set[str]:
        """Those who act in an unsigned story, if it opens and ends on them and has nobody else."""
        story = [each for each in _SENTENCE_END.split(lead) if not self._is_caption(each)]
        if not story or _SOMEBODY_ELSE.search("\n".join([*story, sequel])):
            return set()
        is_framed = self._acting(story[0]) and self._acting(story[-1])
        return self._acting(lead) if is_framed else set()

    def _opponents(self, lead: str) -> frozenset[str]:
        mentioned = self._mentioned(lead)
        is_told_by_another = re.search(r"\b(?:я|меня|мне|i|me|my)\b", lead, re.I)
        return frozenset(mentioned if is_told_by_another else mentioned - self._acting(lead))

    def _mentioned(self, text: str) -> set[str]:
        stems = stems_of(text)
        names = (self._name_at(stems, index, self._declined)[1] for index in range(len(stems)))
        return set().union(*names)

    def _acting(self, text: str) -> set[str]:
        """Those who act in the text, as far as grammar shows: not those struck at or called to."""
        acting: set[str] = set()
        for clause in _CLAUSE_END.split(text):
            words = tuple(words_of(clause))
            index = 0
            while index < len(words):
                length, named = self._name_at(words, index, self._names)
                end = index + length
                if named and words[end : end + 1] not in {(), ("s",)}:
                    is_nominative = not _NEVER_DECLINED.search(words[end - 1])
                    if not index or (is_nominative and words[index - 1] not in _PREPOSITIONS):
                        acting |= named
                index = end
        return acting

    def _name_at(
        self, words: tuple[str, ...], index: int, names: dict[tuple[str, ...], set[str]]
    ) -> tuple[int, set[str]]:
        """How many words to step over, and whom they name."""
        for length in self._lengths:
            if (name := words[index : index + length]) in names:
                return len(name), names[name]
        return 1, set()


def _sequels(rolls: Sequence[Roll], chained: list[bool]) -> list[str]:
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
