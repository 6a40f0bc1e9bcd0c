"""What is each die for? By its reason, or by a caption that is nothing but a caption."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from forums.dice.cleaning import stems_of
from forums.dice.reading import PastedRoll
from forums.dice.slots import Purpose
from forums.dice.vocabulary import CAPTION, OTHER_NAMES, OUT_OF_CHARACTER, USUAL_PURPOSES

Mention = frozenset[Purpose]  # all that one word may mean

_WORD = r"[^\W\d]{2,30}"
_AND_ANOTHER = rf"(?: (?:и|and) (?:(?:в|к|to|into) )?{_WORD}(?!\w| ?:))?"
_DECLARED = re.compile(
    rf"(?:(?<![0-9])[-+] ?[0-9]{{1,2}}(?: очк\w{{1,2}}| points?)?(?: (?:в|во|к|на|to|into|in|on))?"
    rf"|\b(?:очк\w{{1,2}}|points?|бонус|вкладываю|вложу|[12])"
    r"(?: ?[-—:])? (?:в|во|к|на|to|into|in|on)"
    rf"|\b(?<!бросок )(?:в|во|into|отда\w{{1,3}}|сбрасываю"
    r"|теряю|жертвую|без|не|drop|give up|no|not))"
    rf" {_WORD}{_AND_ANOTHER}"
    r"|\b(?:очки|статы|бонусы?|points|boosts?|stats) ?[-—:][^.;\n]{0,60}",
    re.I,
)
_BONUS = re.compile(r"[-+] ?[0-9]|[^\W\d] [0-9]{1,2}\W*\Z")
_ROLLED_FOR = re.compile(
    r"\b(?:кида|кин|брос|куб|дайс|roll)[-\w]{0,8} (?:\w{1,8} )?(?:на|for) [^,(—]{1,40}", re.I
)
_DODGING = re.compile(r"\b(?:увора|уверн|уклон|dodg|evad)", re.I)
_CLAUSE_END = re.compile(r"[.!?…;|,:()\[\]—]| - ")
_LONGEST_CAPTION = 200
_MOST_WORDS_IN_HINT = 6


@dataclass(frozen=True)
class Aim:
    """What one face is said to be for. With neither field, it takes the next die in order."""

    named: tuple[Mention, ...] = ()
    hinted: Mention = frozenset()  # too weak to choose a die, but enough to doubt the order


class Purposes:
    def __init__(
        self, purposes: Collection[Purpose], names: Collection[str], synonyms: Mapping[str, str]
    ) -> None:
        self._spellings: dict[tuple[str, ...], set[Purpose]] = defaultdict(set)
        for purpose in purposes:
            for word in purpose:
                self._spellings[stems_of(word)].add(purpose)
        self._spellings.pop((), None)
        proper = dict(self._spellings)
        own = [(name, stems_of(words)) for name, words in synonyms.items()]
        for name, others in (*OTHER_NAMES.items(), *own):
            meant = proper.get(stems_of(name), set())
            for other in others if meant else ():
                if (other,) not in proper:
                    self._spellings[other,] |= meant
        self._lengths = sorted({len(spelling) for spelling in self._spellings}, reverse=True)
        self._openings = {spelling[0] for spelling in self._spellings}
        self._idle = CAPTION.union(*map(stems_of, names), {"за", "s", ""})

    def is_caption(self, text: str) -> bool:
        """Whether the text holds only purposes, names, numbers and words about rolling."""
        return len(text) <= _LONGEST_CAPTION and self._read(text, USUAL_PURPOSES)[1]

    def of_each(self, rolls: Sequence[PastedRoll]) -> Iterator[list[Aim]]:
        """For each roll, the aim of each of its faces."""
        for _post, of_post in groupby(rolls, key=lambda roll: roll.post):
            runs = _runs(list(of_post))
            for run, (before, after) in zip(runs, self._captions(runs), strict=True):
                yield from self._aims(run, before, after)

    def _captions(self, runs: list[list[PastedRoll]]) -> Iterator[tuple[str, str]]:
        """The words before and after each run. Words between two runs go to only one of them."""
        trailing = [""] * (len(runs) + 1)
        for index in reversed(range(len(runs))):
            last = runs[index][-1]
            words, _end, rest = last.tail.lstrip().partition("\n")
            ends_line = not last.tail.lstrip(" ").startswith("\n") and "\n" in last.tail
            heads_next = index + 1 < len(runs) and not ends_line and not rest.strip()
            if last.after:
                trailing[index] = last.after
            elif ":" not in words and not re.search(r"[0-9]", words) and self._caption(words):
                trailing[index] = words if trailing[index + 1] or not heads_next else ""
        taken, passed = False, ""
        for run, after in zip(runs, trailing, strict=False):
            lead = run[0].lead.lstrip().partition("\n")[2] if taken else run[0].lead
            before = _last_line(lead if lead.strip() or "\n" in lead else passed)
            is_named = bool(self._caption(before) or self._reason(run[-1]).named)
            yield before, "" if is_named else after
            taken = bool(after) and not is_named and not run[-1].after
            passed = run[-1].after if is_named else ""

    def _aims(self, run: list[PastedRoll], before: str, after: str) -> Iterator[list[Aim]]:
        sizes = [len(roll.faces) or 1 for roll in run]
        mentions = self._caption(before) or self._caption(after)
        is_doubtful = _is_doubtful(before, run[0].lead, sum(sizes))
        if len(mentions) == sum(sizes):  # "Reaction and agility" names two faces in order.
            aims = [Aim(hinted=each) if is_doubtful else Aim((each,)) for each in mentions]
        elif len(mentions) == 1 and (len(run) > 1 or is_doubtful):
            aims = [Aim(hinted=mentions[0])] * sum(sizes)
        elif mentions or sum(sizes) > 1:
            aims = [Aim(mentions)] * sum(sizes)
        else:
            aims = [Aim(hinted=self._hint(before) | self._hint(after))]
        captioned = iter(aims)
        for roll, size in zip(run, sizes, strict=True):
            own, shared = self._reason(roll), list(islice(captioned, size))
            if len(own.named) == size:
                yield [Aim((mention,)) for mention in own.named]
            else:
                yield [own] * size if own.named or (own.hinted and not mentions) else shared

    def _reason(self, roll: PastedRoll) -> Aim:
        reason = roll.reason[:_LONGEST_CAPTION]
        undeclared = _DECLARED.sub(",", reason)
        if named := self._read(undeclared)[0]:
            return Aim(named)
        if _DECLARED.fullmatch(reason.strip()):  # «+1 к реакции» may well name its die
            return Aim(hinted=frozenset().union(*self._read(reason)[0]))
        if _DODGING.search(reason):
            return Aim(hinted=frozenset().union(*self._read("agility")[0]))
        is_damage = not OTHER_NAMES["damage"].isdisjoint(stems_of(undeclared))
        return Aim(hinted=frozenset({("damage",)} if is_damage else ()))

    def _caption(self, line: str) -> tuple[Mention, ...]:
        """The purposes in those last clauses of the line that tell no story."""
        if _has_bonus(line) and not OUT_OF_CHARACTER.isdisjoint(stems_of(line)[:1]):
            return ()
        undeclared = _DECLARED.sub(",", line)
        mentions: tuple[Mention, ...] = ()
        for clause in reversed(_CLAUSE_END.split(undeclared)):
            named, is_plain = self._read(clause)
            if not is_plain:
                # «бью, ловкость +2» spends points, where «бью, ловкость +2:» heads a roll.
                return () if _has_bonus(line) else mentions or self._announced(undeclared)
            mentions = (*named, *mentions)
        return tuple(dict.fromkeys(mentions))

    def _announced(self, line: str) -> tuple[Mention, ...]:
        """«Ухожу вбок и кидаю на ловкость», or «Ловкость, чтобы увернуться:»."""
        sentence = re.split(r"[.!?…] ", line.rstrip())[-1]
        if said := _ROLLED_FOR.search(sentence):
            return self._read(said[0])[0]
        named, is_plain = self._read(_CLAUSE_END.split(sentence)[0])
        return named if is_plain and sentence.endswith(":") else ()

    def _hint(self, line: str) -> Mention:
        line = _DECLARED.sub(",", line)
        is_short = len(line.split()) <= _MOST_WORDS_IN_HINT or line.rstrip().endswith(":")
        near = line if is_short else " ".join(line.split()[-2:])
        if line.rstrip().endswith((".", "!", "?", "…")):
            return frozenset()
        return frozenset().union(*self._read(near)[0])

    def _read(self, text: str, also_idle: Collection[str] = ()) -> tuple[tuple[Mention, ...], bool]:
        """The purposes in the text's order, and whether its other words are all idle."""
        stems = stems_of(text)
        mentions, is_plain, index = [], True, 0
        while index < len(stems):
            lengths = self._lengths if stems[index] in self._openings else ()
            spellings = (stems[index : index + length] for length in lengths)
            spelling = next((each for each in spellings if each in self._spellings), ())
            if spelling:
                mentions.append(frozenset(self._spellings[spelling]))
            elif is_plain and stems[index] not in self._idle and stems[index] not in also_idle:
                is_plain = bool(re.search(r"[0-9]", stems[index]))
            index += len(spelling) or 1
        return tuple(dict.fromkeys(mentions)), is_plain


def _runs(rolls: list[PastedRoll]) -> list[list[PastedRoll]]:
    """Rolls with no words between them share their caption."""
    runs: list[list[PastedRoll]] = []
    for roll in rolls:
        is_apart = re.search(r"[^\W\d]", re.sub(r"\b(?:и|and)\b", "", roll.lead))
        if runs and not is_apart and not runs[-1][-1].after:
            runs[-1].append(roll)
        else:
            runs.append([roll])
    return runs


def _last_line(lead: str) -> str:
    return lead.rstrip()[-_LONGEST_CAPTION:].rpartition("\n")[2]


def _has_bonus(line: str) -> bool:
    return bool(_BONUS.search(line)) and not line.rstrip().endswith(":")


def _is_doubtful(caption: str, lead: str, faces: int) -> bool:
    """«Ловкость +2» may be points spent, unless beside one die. «Ловкость!» may be a cry."""
    is_above = _has_bonus(caption) and lead.rstrip(" ").endswith("\n")
    is_over_several = faces > 1 and bool(_BONUS.search(caption))
    return is_above or is_over_several or caption.rstrip().endswith(("!", "?", "…"))
