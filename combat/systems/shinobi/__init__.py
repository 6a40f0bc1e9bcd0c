from combat.rules.shinobi.referee import Referee
from combat.systems.base import FightSystem
from combat.systems.shinobi import answers, declarations, terms
from combat.systems.shinobi.narrator import Narrator

fights = FightSystem(
    referee=Referee,
    narrator=Narrator,
    ask=declarations.ask_round,
    answers=answers.answers,
    carried=answers.CARRIED,
    wording=terms.WORDING,
    idle={"do": "nothing", "side": ""},
    turn_order=answers.rolled_order,
)
