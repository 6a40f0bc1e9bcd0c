import json
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext as _

from combat.management.fight_files import REFUSED, replay_file
from combat.narration.phrases import side_names
from combat.odds import fight, wording
from combat.odds.assumptions import assumptions
from combat.odds.effort import SECOND, Effort, TooMuchWorkError
from combat.odds.positions import Position, file_position
from combat.odds.results import Chances
from combat.systems.base import system_behind
from forums.errors import Refusal
from forums.records import Json
from forums.text import one_line

EXACT_SECONDS = 30
SIMULATION_SECONDS = 5


class Command(BaseCommand):
    help = "Work out each side's chance from the last resolved round of a fight file."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="a fight file")
        parser.add_argument("--json", action="store_true", help="print JSON instead of text")
        parser.add_argument(
            "--declared",
            action="store_true",
            help="follow the file's latest declarations instead of the standard plan",
        )
        parser.add_argument("--seed", type=whole, default=fight.SEED, help="seed of a simulation")
        parser.add_argument(
            "--effort", type=whole, metavar="SECONDS", help="roughly how long to work at most"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        played = replay_file(options["file"])
        place = one_line(options["file"])
        if not system_behind(played.referee).has_odds:
            cause = _("This game system has no odds.")
            raise CommandError(f"{place}: {cause}", returncode=REFUSED)
        position = Position(played.referee, played.state)
        if options["declared"]:
            position = file_position(played)
        odds, state = position.odds, position.state
        usual = EXACT_SECONDS if fight.is_likely_exact(odds, state) else SIMULATION_SECONDS
        effort = Effort((options["effort"] or usual) * SECOND)
        try:
            chances = fight.chances(odds, state, effort, seed=options["seed"])
        except TooMuchWorkError:
            cause = _("This fight is too long to work out. Allow more time with --effort.")
            raise CommandError(f"{place}: {cause}", returncode=REFUSED) from None
        except Refusal as refusal:
            raise CommandError(f"{place}: {refusal}", returncode=REFUSED) from None
        if options["json"]:
            self.stdout.write(json.dumps(_summary(chances, position)))
            return
        for side, name in side_names(state).items():
            self.stdout.write(f"{name}: {wording.percent(chances.wins[side])}")
        self.stdout.write(f"{_('Draw')}: {wording.percent(chances.draw)}")
        if not state.is_over:
            plan = assumptions(odds, state, is_complete=position.is_complete)
            lines = [wording.duration(chances), plan.source, *position.remarks]
            lines += [*plan.fighters, *plan.notes, plan.method(chances)]
            lines += [*fight.next_checks(odds, state), *fight.advice(odds, state, effort)]
            self.stdout.write("\n".join(lines))


def whole(text: str) -> int:
    if not 0 <= int(text) < 2**64:
        raise ValueError(text)
    return int(text)


def _summary(chances: Chances, position: Position) -> Json:
    is_declared = position.odds.plan and position.declared.latest
    summary = {
        "method": "simulated" if chances.trials else "exact",
        "plan": "declared" if is_declared else "standard",
        "wins": chances.wins,
        "draw": chances.draw,
        "endless": chances.endless,
        "expected_rounds": chances.rounds,
    }
    return summary | ({"error": chances.error, "trials": chances.trials} if chances.trials else {})
