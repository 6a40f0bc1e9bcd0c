"""Weigh a fighter's claims against each other, into answers that are sure and those in doubt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from combat.reading.claims import CHANGE, STRAY, Claim, Trust
from combat.reading.hints import ACTION, MOVE, TARGET
from combat.reading.terms import Terms
from combat.reading.thesaurus import ATTACK, group_of
from combat.reading.words import plain_words


@dataclass
class Weighed:
    sure: dict[str, str] = field(default_factory=dict)
    # By question, the answers that were spoken of. There may be none that was understood.
    doubts: dict[str, list[str]] = field(default_factory=dict)
    # By the question whose answer they were named with: those aimed at, and whether surely.
    aims: dict[str, tuple[list[str], bool]] = field(default_factory=dict)
    marks: dict[str, int] = field(default_factory=dict)


def weigh(claims: Sequence[Claim], terms: Terms) -> Weighed:
    weighed = Weighed()
    claims = _without_general(_after_changes(claims), terms)
    claims = list(_in_series(claims, terms))
    by_question: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        by_question[claim.question].append(claim)
    targets = by_question.pop(TARGET, [])
    for question, own in by_question.items():
        values, is_sure = _verdict(own)
        if is_sure:
            weighed.sure[question] = values[0]
            if mark := next((claim.mark for claim in own if claim.mark), None):
                weighed.marks[question] = mark
        elif any(claim.trust != Trust.DENIED for claim in own):
            weighed.doubts[question] = values
    _doubt_numbers_together(weighed, by_question, terms)
    for series in terms.hints.series:  # Half a list is no answer either.
        for question in series if weighed.doubts.keys() & series else ():
            if question in weighed.sure:
                weighed.doubts[question] = [weighed.sure.pop(question)]
    anchors = [it for it in claims if it.question in weighed.sure and it.trust == Trust.SURE]
    aimed: dict[str, list[Claim]] = defaultdict(list)
    for target in targets:
        for question in _anchors_of(target, anchors, terms):
            aimed[question].append(target)
    weighed.aims = {question: _verdict(own) for question, own in aimed.items()}
    return weighed


def _verdict(claims: Sequence[Claim]) -> tuple[list[str], bool]:
    """The answers that are spoken of, the latest first, and whether there is one that is sure."""
    sure = [claim for claim in claims if claim.trust == Trust.SURE and claim.value is not None]
    spoken = [claim for claim in reversed(claims) if claim.trust != Trust.DENIED]
    values = list(dict.fromkeys(claim.value for claim in spoken if claim.value is not None))
    if len({claim.value for claim in sure}) != 1:
        return values, False
    last = sure[-1]
    for claim in claims:
        if claim.value == last.value:
            is_against = claim.trust == Trust.DENIED and claim.place >= last.place
        elif claim.trust == Trust.HEDGED:
            is_against = not last.is_labelled or claim.place[:2] == last.place[:2]
        else:
            is_later = claim.place[:1] > last.place[:1] or claim.place == last.place
            is_against = claim.trust == Trust.MENTIONED and is_later
        if is_against:
            return values, False
    return [last.value or ""], True


def _after_changes(claims: Sequence[Claim]) -> list[Claim]:
    """After «передумал», what is said anew replaces the old, and the rest is in doubt."""
    last = max((at for at, it in enumerate(claims) if it.question == CHANGE), default=-1)
    later = list(claims[last + 1 :])
    anew = {claim.question for claim in later if claim.trust == Trust.SURE} | {CHANGE}
    earlier = (claim for claim in claims[: last + 1] if claim.question not in anew)
    return [*(claim.doubted(Trust.HEDGED) for claim in earlier), *later]


def _without_general(claims: Sequence[Claim], terms: Terms) -> list[Claim]:
    """«Бью заклинанием» and «атакую, тотальная атака» are one action each."""
    named = [it for it in claims if it.question == ACTION and not it.is_general and it.value]
    clauses = {claim.place for claim in named if claim.trust != Trust.DENIED}
    posts = {it.place[:1] for it in named if it.trust == Trust.SURE and _is_an_attack(it, terms)}
    return [
        claim
        for claim in claims
        if not (claim.is_general and claim.question == ACTION)
        or not (claim.place in clauses or claim.place[:1] in posts)
    ]


def _is_an_attack(claim: Claim, terms: Terms) -> bool:
    label = terms.questions[ACTION].controls[0].options.get(claim.value or "", "")
    return any(group_of(word) is ATTACK for word in plain_words(str(label)))


def _in_series(claims: Sequence[Claim], terms: Terms) -> Iterator[Claim]:
    """Give each answer of a list its own question. Every post starts the list again."""
    filled: dict[tuple[object, ...], list[Claim]] = defaultdict(list)
    sentences = {
        it.place[:2] for it in claims if it.trust == Trust.SURE and terms.series_of(it.question)
    }
    for claim in claims:
        series = terms.series_of(claim.question)
        if not series or claim.trust == Trust.DENIED or claim.value is None:
            yield claim
            continue
        is_provision = claim.question in terms.hints.provisional
        earlier = filled[claim.question, claim.place[:1]]
        is_repeat = any(
            it.value == claim.value and (is_provision or it.place[:2] != claim.place[:2])
            for it in earlier
        )
        if claim.trust == Trust.MENTIONED and claim.place[:2] not in sentences:
            yield claim
            continue
        for _time in range(1 if is_provision else min(claim.mark or 1, len(series))):
            if len(earlier) < len(series) and not (is_repeat and is_provision):
                own = replace(claim, question=series[len(earlier)])
                own = own if is_provision else replace(own, mark=None)
                earlier.append(own)
                # Said again in another sentence, it may be the same deed.
                yield own.doubted(Trust.HEDGED) if is_repeat else own


def _doubt_numbers_together(
    weighed: Weighed, by_question: dict[str, list[Claim]], terms: Terms
) -> None:
    """Points are shared out as a whole, so half of them are no answer."""
    numeric = {STRAY, *(name for name, asked in terms.questions.items() if asked.takes_number)}
    claims = [claim for question in numeric for claim in by_question.get(question, ())]
    sure = [claim for claim in claims if claim.trust == Trust.SURE]
    posts = {claim.place[:1] for claim in sure}
    is_repeated = len({(it.question, it.place[:2]) for it in sure}) < len(sure)
    is_mixed = any(len({it.place[:1] for it in sure if it.question == name}) < len(posts)
                   for name in {claim.question for claim in sure})  # fmt: skip
    is_hedged = any(claim.trust == Trust.HEDGED for claim in claims)
    sentences = {claim.place[:2] for claim in sure}
    is_torn = any(
        claim.question in weighed.doubts and claim.place[:2] in sentences for claim in claims
    )
    if is_repeated or is_mixed or is_hedged or is_torn:
        for question in numeric & weighed.sure.keys():
            weighed.doubts[question] = [weighed.sure.pop(question)]


def _anchors_of(target: Claim, anchors: Sequence[Claim], terms: Terms) -> list[str]:
    """The questions whose answers a name goes with: those of its clause, or else the last."""
    hints = terms.hints
    aiming = [it for it in anchors if it.question in {ACTION, MOVE, *hints.targets}]
    own = [claim.question for claim in aiming if claim.place == target.place]
    if target.is_labelled and not own:
        deeds = [it for it in aiming if ACTION in (it.question, *hints.series_of(it.question))]
        sentence = [it for it in deeds if it.place[:2] == target.place[:2]]
        own = [it.question for it in sentence if it.place < target.place][-1:]
        own = own or [claim.question for claim in deeds]
    earlier = [claim.question for claim in aiming if claim.place < target.place]
    return list(dict.fromkeys(own or earlier[-1:] or [ACTION]))
