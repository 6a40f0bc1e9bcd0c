from pathlib import Path

from combat.narration.voice import Voice
from combat.systems.base import FightSystem
from combat.systems.shinobi import answers, questions, words
from combat.systems.shinobi.hints import HINTS
from combat.systems.shinobi.narrator import Narrator
from combat.systems.shinobi.rules.referee import Referee
from combat.systems.shinobi.teller import Teller

fights = FightSystem(
    referee=Referee,
    narrator=Narrator,
    voice=Voice(teller=Teller, folder=Path(__file__).parent),
    ask=questions.ask_round,
    answers=answers.answers,
    carried=answers.CARRIED,
    wording=words.WORDING,
    hints=HINTS,
    idle={"do": "nothing", "side": ""},
    sparing={"lethal": False},
    turn_order=answers.rolled_order,
)
