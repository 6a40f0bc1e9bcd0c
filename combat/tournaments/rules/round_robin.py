"""Everyone meets everyone once, for points."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from combat.tournaments.rules.matches import Bracket, Facts, Match, Score, Slots

FOR_A_WIN, FOR_A_DRAW = 2, 1


def filled_slots(fighters: int) -> list[bool]:
    return [True] * fighters + [False] * (fighters % 2)


def bracket(slots: Slots, facts: Facts) -> Bracket:
    stages: list[list[Match]] = []
    busy: set[int] = set()  # A fighter's next fight waits until their earlier ones are over.
    for pairs in _schedule(slots):
        stage = [facts.match(*pair, allows_draw=True) for pair in pairs]
        stages.append([_held(match, busy) for match in stage])
        busy.update(each for match in stage if match.is_open for each in match.fighters)
    decided = [each for stage in stages for each in stage if not each.is_open]
    met = [match for match in decided if match.status != "bye"]
    scores = _scores([each for each in slots if each], met, facts.withdrawn)
    places = {} if busy else {score.fighter: score.place for score in scores}
    return Bracket(stages, frozenset(facts.withdrawn), places, scores)


def _schedule(slots: Slots) -> Iterator[list[tuple[int | None, int | None]]]:
    """The circle method: one stays where they are, and the others move round by one each stage."""
    ring = [*slots[::2], *reversed(slots[1::2])]
    for _stage in range(len(ring) - 1):
        yield [(ring[place], ring[-1 - place]) for place in range(len(ring) // 2)]
        ring.insert(1, ring.pop())


def _held(match: Match, busy: set[int]) -> Match:
    is_early = match.status == "due" and not busy.isdisjoint(match.fighters)
    return replace(match, status="waiting") if is_early else match


def _scores(fighters: Sequence[int], met: Sequence[Match], withdrawn: Sequence[int]) -> list[Score]:
    """By points, then by points against those who have as many. Whoever withdrew comes last."""
    points = _points(met)
    level = {each: (each not in withdrawn, points[each]) for each in fighters}
    among_equals = _points(each for each in met if len({level[one] for one in each.fighters}) == 1)
    merit = {each: (*level[each], among_equals[each]) for each in fighters}
    return [
        Score(
            fighter,
            place=1 + sum(other > merit[fighter] for other in merit.values()),
            points=points[fighter],
            won=sum(match.winner == fighter for match in met),
            drawn=sum(fighter in match.fighters for match in met if not match.winner),
            lost=sum(match.loser == fighter for match in met),
        )
        for fighter in sorted(sorted(fighters), key=merit.__getitem__, reverse=True)
    ]


def _points(matches: Iterable[Match]) -> Counter[int]:
    points = Counter[int]()
    for match in matches:
        shared = dict.fromkeys(match.fighters, FOR_A_DRAW)
        points.update({match.winner: FOR_A_WIN} if match.winner else shared)
    return points
