from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from combat.drafting.fields import Answers
from combat.drafting.questions import FighterQuestions, Questionnaire
from combat.systems.duel.rules.records import FLOATING_POINTS, Fighter, Orders, check_boost
from combat.systems.duel.rules.resolver import IDLE
from combat.systems.duel.rules.sheet import STATS
from forums.errors import Refusal
from forums.phrases import Phrase
from forums.records import Json

CARRIED = frozenset({"do", "target", *STATS})
WORDING: dict[str, Phrase] = {
    **{str(stat): "%(label)s %(answer)s" for stat in STATS},
    "move": gettext_lazy("the move “%(answer)s”"),
    "move_target": gettext_lazy("aimed at %(answer)s"),
}


def ask_round(table: Questionnaire[Fighter]) -> Json:
    return {"actions": {ask.fighter.id: _action(ask) for ask in table.fighters}}


def _action(ask: FighterQuestions[Fighter]) -> Json:
    deeds = {
        "attack": pgettext("declaration", "Attack"),
        "defend": pgettext("declaration", "Defend"),
        "idle": pgettext("declaration", "Idle"),
    }
    action: Json = {"do": ask.buttons("do", _("Action"), deeds)}
    if action["do"] == "attack":
        action["target"] = ask.enemy("target", _("Target"))
    stats = {str(stat): name.capitalize() for stat, name in STATS.items()}
    boost = ask.points(_("Floating points"), stats, FLOATING_POINTS)
    try:
        check_boost(sum(boost.values()))
    except Refusal as refusal:
        ask.refuse(str(refusal))
    if boost:
        action["boost"] = boost
    move = ask.move(_("Special move"))
    if action["do"] == "attack":
        ask.also_struck(move, action["target"])
    if action["do"] != "idle":
        ask.extra_attacks()
    if ask.flag("no_dodge", _("Does not dodge"), "folded"):
        action["no_dodge"] = True
    return action


def answers(orders: Orders, fighter: str) -> Answers:
    action = orders.actions.get(fighter, IDLE)
    boost = {str(stat): points for stat, points in action.boost.items()}
    return {"do": action.do, "target": action.victim, "no_dodge": action.no_dodge, **boost}
