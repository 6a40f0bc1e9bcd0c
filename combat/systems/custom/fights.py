from functools import partial

from combat.systems.base import FightSystem
from combat.systems.custom import questions
from combat.systems.custom.hints import hints_of
from combat.systems.custom.narrator import Narrator
from combat.systems.custom.rules.referee import Referee
from combat.systems.custom.rules.ruleset import Ruleset


def fights_of(ruleset: Ruleset) -> FightSystem:
    return FightSystem(
        referee=Referee,
        narrator=Narrator,
        ask=questions.ask_round,
        answers=partial(questions.answers, ruleset),
        carried=questions.carried(ruleset),
        wording=questions.WORDING,
        hints=hints_of(ruleset),
        idle={"do": questions.NOTHING},
        vocabulary=ruleset.vocabulary,
    )
