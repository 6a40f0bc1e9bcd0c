from pathlib import Path

from django.utils.translation import gettext_lazy as _

from combat.narration.voice import Voice
from combat.systems.base import FightSystem, Term
from combat.systems.wolves import questions
from combat.systems.wolves.hints import HINTS
from combat.systems.wolves.narrator import Narrator
from combat.systems.wolves.rules.referee import Referee
from combat.systems.wolves.teller import Teller

fights = FightSystem(
    referee=Referee,
    narrator=Narrator,
    voice=Voice(teller=Teller, folder=Path(__file__).parent),
    ask=questions.ask_round,
    answers=questions.answers,
    carried=questions.CARRIED,
    wording=questions.WORDING,
    hints=HINTS,
    idle={"defends": True},
    terms=(Term("lethal", _("To the death"), default=False),),
    sparing={"lethal": False},
)
