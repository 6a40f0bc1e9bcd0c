"""Chances in words."""

import math
from collections import Counter
from collections.abc import Sequence

from combat.narration.phrases import side_names
from combat.odds.results import Chances
from combat.rules.state import AnyState
from forums.phrases import gettext as _
from forums.phrases import ngettext, pgettext

ROUNDING_NOISE = 1e-12
AGES = 10_000  # rounds past which the number no longer matters
EVEN, FAVOURED, LOPSIDED = 0.1, 0.4, 0.8  # the lead of the favourite over the next side


def percent(chance: float) -> str:
    """Whole percents, but for the ends of the scale, where only a certainty reads 0 or 100."""
    if chance < ROUNDING_NOISE or chance > 1 - ROUNDING_NOISE:
        return f"{round(chance) * 100}%"
    if chance < 0.001:
        return f"<{decimal(0.1)}%"
    if chance > 0.999:
        return f">{decimal(99.9)}%"
    return f"{chance:.0%}" if 0.01 <= chance <= 0.99 else f"{decimal(chance * 100)}%"


def percents(chances: Sequence[float]) -> list[str]:
    """Of outcomes that exclude one another, rounded so that the whole percents add up.

    Equal chances read the same. Where that leaves no way to add up, all get a decimal.
    """
    exact = [round(chance * 100, 6) for chance in chances]
    counts = Counter(figure for figure in exact if 1 <= figure <= 99)
    whole = {figure: round(figure) for figure in counts}
    lacking = round(sum(counts.elements())) - sum(map(round, counts.elements()))
    step = 1 if lacking > 0 else -1
    for figure in sorted(counts, key=lambda each: step * (whole[each] - each)):
        if counts[figure] <= abs(lacking) and step * (figure - whole[figure]) > 0:
            whole[figure] += step
            lacking -= step * counts[figure]
    written = {
        figure: decimal(figure) if lacking and figure % 1 else whole[figure] for figure in counts
    }
    return [
        f"{written[figure]}%" if figure in written else percent(chance)
        for figure, chance in zip(exact, chances, strict=True)
    ]


def decimal(number: float) -> str:
    whole, tenths = f"{number:.1f}".split(".")
    return pgettext("a decimal", "%(whole)s.%(tenths)s") % {"whole": whole, "tenths": tenths}


def length(rounds: float) -> str:
    if rounds >= AGES:
        return _("over 10,000")
    return decimal(rounds) if rounds < 9.95 else str(round(rounds))


def estimate(chances: Chances) -> str:
    return ngettext(
        "Estimated from %(count)s simulated fight, to within %(error)s.",
        "Estimated from %(count)s simulated fights, to within %(error)s.",
        chances.trials,
    ) % {"count": chances.trials, "error": margin(chances.error)}


def margin(error: float) -> str:
    return f"±{math.ceil(error * 100)}%"


def duration(chances: Chances) -> str:
    if chances.endless > 1 - ROUNDING_NOISE:
        return _("Fought this way, it never ends: nobody can deal the last blow.")
    rounds = max(round(chances.rounds), 1)
    line = ngettext("About %(count)s round to go.", "About %(count)s rounds to go.", rounds)
    line = line % {"count": rounds} if rounds < AGES else _("Over 10,000 rounds to go.")
    if chances.endless < 0.001:
        return line
    stall = _("In %(chance)s of fights it stalls for good, which counts as a draw.")
    return f"{line} {stall % {'chance': percent(chances.endless)}}"


def verdict(chances: Chances, state: AnyState) -> str:
    favourite, *others = sorted(chances.wins, key=lambda side: -chances.wins[side])
    if chances.draw > chances.wins[favourite]:
        return _("A draw is the likeliest end.")
    lead = chances.wins[favourite] - (chances.wins[others[0]] if others else 0)
    if lead < EVEN:
        return _("An even fight.")
    if lead < FAVOURED:
        line = _("Slight edge: %(name)s.")
    else:
        line = _("Clear favourite: %(name)s.") if lead < LOPSIDED else _("A walkover: %(name)s.")
    return line % {"name": side_names(state)[favourite]}


def change(difference: float) -> str:
    """In percentage points."""
    points = round(difference * 100)
    return f"{points:+}".replace("-", "−") if points else "0"
