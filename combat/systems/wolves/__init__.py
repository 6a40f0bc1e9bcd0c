from django.utils.translation import gettext_lazy as _

from combat.rules.wolves.referee import Referee
from combat.systems.base import FightSystem, Term
from combat.systems.wolves import declarations
from combat.systems.wolves.narrator import Narrator

fights = FightSystem(
    referee=Referee,
    narrator=Narrator,
    ask=declarations.ask_round,
    answers=declarations.answers,
    carried=declarations.CARRIED,
    wording=declarations.WORDING,
    idle={"defends": True},
    terms=(Term("lethal", _("To the death"), default=True),),
)
