from combat.systems.base import FightSystem
from combat.systems.duel import questions
from combat.systems.duel.hints import HINTS
from combat.systems.duel.narrator import Narrator
from combat.systems.duel.rules.referee import Referee

fights = FightSystem(
    referee=Referee,
    narrator=Narrator,
    ask=questions.ask_round,
    answers=questions.answers,
    carried=questions.CARRIED,
    wording=questions.WORDING,
    hints=HINTS,
    idle={"do": "idle"},
)
