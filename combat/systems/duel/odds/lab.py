from collections.abc import Mapping
from itertools import product

from combat.odds.system import Contender, Scale, SystemLab
from combat.systems.duel.rules.sheet import MAX_ALLOCATED, STATS
from forums.phrases import Phrase, gettext_lazy
from forums.phrases import gettext as _
from forums.records import Json


class DuelLab(SystemLab):
    SCALE = Scale(gettext_lazy("Points to allocate"), 5, MAX_ALLOCATED * len(STATS))
    LEGEND = gettext_lazy("A build is strength·agility·reaction.")

    def builds(self, step: int) -> list[Contender]:
        return [
            Contender("·".join(map(str, points)), dict(zip(STATS, points, strict=True)))
            for points in product(range(MAX_ALLOCATED + 1), repeat=len(STATS))
            if sum(points) == step
        ]

    def rested(self, sheet: Json) -> Json:
        return {key: value for key, value in sheet.items() if key != "harm"}

    def upgrades(self, sheet: Json) -> list[Contender]:
        return [
            Contender(f"{name.capitalize()} +1", sheet | {stat: sheet.get(stat, 0) + 1})
            for stat, name in STATS.items()
            if sheet.get(stat, 0) < MAX_ALLOCATED
        ]

    def caveats(self, tactic: str) -> Mapping[str, Phrase]:
        return {"block": _("Nobody defends in this plan, so a block that needs it never works.")}
