from pathlib import Path

from combat.narration.voice import Voice
from combat.systems.base import FightSystem
from combat.systems.duel import questions
from combat.systems.duel.hints import HINTS
from combat.systems.duel.narrator import Narrator
from combat.systems.duel.rules.referee import Referee
from combat.systems.duel.teller import Teller

fights = FightSystem(
    referee=Referee,
    narrator=Narrator,
    voice=Voice(teller=Teller, folder=Path(__file__).parent),
    ask=questions.ask_round,
    answers=questions.answers,
    carried=questions.CARRIED,
    wording=questions.WORDING,
    hints=HINTS,
    idle={"do": "idle"},
)
