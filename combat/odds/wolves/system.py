from collections.abc import Iterator
from itertools import combinations_with_replacement

from characters.rules.wolves import (
    BARRED_TO_UNDEAD,
    CUNNING_RANKS,
    DICE,
    EXPERIENCE_RANKS,
    LARGEST_DIE,
    SMALLEST_DIE,
    DieName,
    Sheet,
)
from combat.odds.dice import SeededDice, contest, totals
from combat.odds.effort import Effort
from combat.odds.results import Split
from combat.odds.system import Build, OddsPart, Scale, SystemLab, SystemOdds
from combat.odds.wolves import chain
from combat.odds.wording import percent
from combat.rules.events import total_of
from combat.rules.state import State
from combat.rules.wolves.records import Exchange, Exchanged, Fighter, Orders, Setup, Wounded
from forums.phrases import gettext as _
from forums.phrases import gettext_lazy
from forums.records import Json, load


class WolvesOdds(SystemOdds[Setup, Fighter, Orders]):
    PAIR_PLAN = gettext_lazy(
        "The smallest die is lost first, a horror die is used at its best moment (at once, if both "
        "have one), and nobody uses special moves."
    )
    GROUP_PLAN = gettext_lazy(
        "Enemies pair up at random so that everyone fights each round. The smallest die is lost "
        "first, horror dice are used at once, and nobody uses special moves."
    )
    TURN_WORK = 50

    def solve(self, first: Fighter, second: Fighter, effort: Effort) -> Split:
        return chain.solve(first, second, self.setup.rules, effort).best

    def orders(self, state: State[Fighter], dice: SeededDice) -> Orders:
        unpaired = {fighter.id: fighter for fighter in state.able}
        exchanges = []
        while unpaired:
            fighter = unpaired.pop(list(unpaired)[dice.below(len(unpaired))])
            enemies = state.enemies_of(fighter)
            enemies = [enemy for enemy in enemies if enemy.id in unpaired] or enemies
            enemy = enemies[dice.below(len(enemies))]
            fresh = (fighter, enemy) if unpaired.pop(enemy.id, None) else (fighter,)
            horror = tuple(one.id for one in fresh if one.has_horror)
            exchanges.append(Exchange(between=(fighter.id, enemy.id), horror=horror))
        return Orders(exchanges=tuple(exchanges))

    def next_checks(self, state: State[Fighter], first: Fighter, second: Fighter) -> list[str]:
        orders = Orders(exchanges=(Exchange(between=(first.id, second.id)),))
        for event in self.probe(state, orders):
            if isinstance(event, Wounded) and event.sure_hit:
                return [self.hits(state.by_id[event.attacker], state.by_id[event.target], 1)]
            if isinstance(event, Exchanged):
                ours, theirs = (total_of(throw.bonuses) for throw in event.throws)
                margins = totals([*first.dice.values()], [*second.dice.values()])
                ahead, level, behind = map(percent, contest(margins, ours - theirs))
                line = _("Higher sum: %(first)s %(ahead)s, %(second)s %(behind)s, a tie %(level)s.")
                names = {"first": first.name, "second": second.name}
                return [line % {**names, "ahead": ahead, "level": level, "behind": behind}]
        return []

    def advice(self, first: Fighter, second: Fighter, effort: Effort) -> Iterator[str]:
        for fighter, enemy in ((first, second), (second, first)):
            if fighter.has_horror and not enemy.has_horror:
                yield self._horror_advice(fighter, enemy, effort)
            if len(fighter.lost_dice) < len(fighter.sheet.marks):
                yield from self._drop_advice(fighter, enemy, effort)

    def _horror_advice(self, fighter: Fighter, enemy: Fighter, effort: Effort) -> str:
        solution = chain.solve(fighter, enemy, self.setup.rules, effort)
        now, later = solution.horror_now or solution.best, solution.horror_later or solution.best
        line = (
            _("%(name)s: use the horror die now. It wins %(now)s of fights, against %(later)s.")
            if solution.best == now
            else _("%(name)s: keep the horror die. That wins %(later)s of fights, against %(now)s.")
        )
        facts = {"now": percent(now.first), "later": percent(later.first)}
        return line % {"name": fighter.name, **facts}

    def _drop_advice(self, fighter: Fighter, enemy: Fighter, effort: Effort) -> Iterator[str]:
        # Dice of one size are one choice.
        choices: dict[int, DieName] = {}
        for die, sides in fighter.dice.items():
            choices.setdefault(sides, die)
        if len(choices) == 1:
            return
        wins = {
            sides: chain.solve(fighter, enemy, self.setup.rules, effort, die).best.first
            for sides, die in sorted(choices.items())
        }
        best = max(wins, key=lambda sides: round(wins[sides], 12))
        yield _("%(name)s: the best die to lose is %(die)s. Chance to win without: %(all)s.") % {
            "name": fighter.name,
            "die": f"{DICE[choices[best]]} (d{best})",
            "all": ", ".join(f"d{sides} — {percent(chance)}" for sides, chance in wins.items()),
        }


class WolvesLab(SystemLab):
    SCALE = Scale(
        gettext_lazy("Experience"),
        default=EXPERIENCE_RANKS.index("warrior"),
        maximum=len(EXPERIENCE_RANKS) - 1,
        names=(
            gettext_lazy("Omega"),
            gettext_lazy("Patrol"),
            gettext_lazy("Warrior"),
            gettext_lazy("Skilled fighter"),
            gettext_lazy("Champion"),
        ),
    )
    LEGEND = gettext_lazy(
        "A build is the sides of the age and cunning dice, in either order; † marks the undead."
    )

    def builds(self, step: int) -> list[Build]:
        experience = EXPERIENCE_RANKS[step]
        dice = list(combinations_with_replacement(range(SMALLEST_DIE, LARGEST_DIE + 1), 2))
        return [
            Build(
                f"{age}·{cunning}{'†' * undead}",
                {
                    "age": age,
                    "experience": experience,
                    "cunning": CUNNING_RANKS[cunning - SMALLEST_DIE],
                    "undead": undead,
                },
            )
            for undead in ((False,) if experience in BARRED_TO_UNDEAD else (False, True))
            for age, cunning in dice
        ]

    def upgrades(self, sheet: Json) -> list[Build]:
        wolf = load(Sheet, sheet)
        found = []
        for die, sides in wolf.dice.items():
            if sides < LARGEST_DIE:
                rank = sides + 1 - SMALLEST_DIE
                values = sides + 1, EXPERIENCE_RANKS[rank], CUNNING_RANKS[rank]
                value = dict(zip(DICE, values, strict=True))[die]
                if not (wolf.undead and value in BARRED_TO_UNDEAD):
                    found.append(Build(f"{DICE[die]} +1", sheet | {die: value}))
        return found


odds = OddsPart(WolvesOdds, WolvesLab())
