from combat.rules.duel.referee import Referee
from combat.systems.base import FightSystem
from combat.systems.duel import declarations
from combat.systems.duel.narrator import Narrator

fights = FightSystem(
    referee=Referee,
    narrator=Narrator,
    ask=declarations.ask_round,
    answers=declarations.answers,
    carried=declarations.CARRIED,
    wording=declarations.WORDING,
    idle={"do": "idle"},
)
