from functools import partial
from pathlib import Path

from combat.narration.voice import Voice
from combat.systems.base import FightSystem
from combat.systems.custom import questions
from combat.systems.custom.hints import hints_of
from combat.systems.custom.narrator import Narrator
from combat.systems.custom.outcomes import named_outcomes
from combat.systems.custom.rules.referee import Referee
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.teller import Teller


def fights_of(ruleset: Ruleset) -> FightSystem:
    return FightSystem(
        referee=Referee,
        narrator=Narrator,
        voice=Voice(teller=Teller, folder=Path(__file__).parent, named=named_outcomes(ruleset)),
        ask=questions.ask_round,
        answers=partial(questions.answers, ruleset),
        carried=questions.carried(ruleset),
        wording=questions.WORDING,
        hints=hints_of(ruleset),
        idle={"do": questions.NOTHING},
        vocabulary=ruleset.vocabulary,
    )
