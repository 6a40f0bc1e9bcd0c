"""The loser of each match is out, and a drawn fight is fought again."""

from combat.tournaments.rules.matches import Bracket, Facts, Match, Slots


def filled_slots(fighters: int) -> list[bool]:
    """Byes fill the bracket up to a power of two, and lie as far apart as they can."""
    seeds = [1]
    while len(seeds) < fighters:
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) + 1 - seed)]
    return [seed <= fighters for seed in seeds]


def bracket(slots: Slots, facts: Facts) -> Bracket:
    pairs = zip(slots[::2], slots[1::2], strict=True)
    stages = [[facts.match(*pair, allows_draw=False) for pair in pairs]]
    while len(last := stages[-1]) > 1:
        stages.append([_next(*two, facts) for two in zip(last[::2], last[1::2], strict=True)])
    # The losers of one stage share a place: the second, the third, the fifth and so on.
    beaten = {match.loser: len(stage) + 1 for stage in stages for match in stage if match.loser}
    champion = stages[-1][0].winner
    places = {champion: 1, **beaten} if champion else {}
    return Bracket(stages, frozenset([*beaten, *facts.withdrawn]), places)


def _next(upper: Match, lower: Match, facts: Facts) -> Match:
    if upper.winner and lower.winner:
        return facts.match(upper.winner, lower.winner, allows_draw=False)
    return Match(upper.winner, lower.winner, "waiting")
