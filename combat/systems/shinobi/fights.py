from combat.systems.base import FightSystem
from combat.systems.shinobi import answers, questions, words
from combat.systems.shinobi.hints import HINTS
from combat.systems.shinobi.narrator import Narrator
from combat.systems.shinobi.rules.referee import Referee

fights = FightSystem(
    referee=Referee,
    narrator=Narrator,
    ask=questions.ask_round,
    answers=answers.answers,
    carried=answers.CARRIED,
    wording=words.WORDING,
    hints=HINTS,
    idle={"do": "nothing", "side": ""},
    sparing={"lethal": False},
    turn_order=answers.rolled_order,
)
