from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from characters.systems.bosses import bosses_chapter
from characters.systems.common_rules import EVERY_FIGHT, moves_chapter, ruling
from characters.systems.harm import house_rule
from combat.systems.wolves.rules.sheet import HouseRules
from forums.systems import Chapter, HouseRule, Rule, Rulebook

HOUSE_RULES = (
    HouseRule(
        "tie",
        _("Equal sums"),
        _("What happens when both roll the same sum in an exchange."),
        choices=(("nothing", _("Nobody is wounded")), ("both", _("Each takes a wound"))),
    ),
    HouseRule(
        "rise_on",
        _("Who may rise as undead"),
        _("Which victims of the undead roll the d4."),
        choices=(("death", _("Only the slain")), ("defeat", _("Also those left unconscious"))),
    ),
    house_rule(_("Wounds after a fight")),
)

TIE = {
    "nothing": _("On equal sums nobody is wounded."),
    "both": _("On equal sums each takes a wound."),
}
AFTER_FIGHT = {
    "healed": _("Every fight begins with no wounds and all three dice."),
    "lasting": _(
        "Wounds stay after a fight, until the GM heals them. A wolf begins the next one without "
        "the smallest die for each wound that costs one, and at the last wound cannot fight at all."
    ),
}
RISING = {
    "death": _(
        "A living fighter slain by an undead rolls a d4, and on anything but 1 will rise as undead."
    ),
    "defeat": _(
        "A living fighter slain or knocked out by an undead rolls a d4, and on anything but 1 "
        "will rise as undead."
    ),
}

DICE = Chapter(
    _("The three dice"),
    (
        Rule(
            _("Age: d2 up to two full years, d3 at three, d4 at four, d5 at five, d6 from six on.")
        ),
        ruling(_("A cub under a year old rolls a d2 as well.")),
        Rule(
            _(
                "Experience: omega d2, patrol d3, warrior or guard d4, skilled fighter d5, "
                "champion d6."
            )
        ),
        Rule(
            _(
                "Cunning: ordinary wolf d2, trickster d3, tactician d4, skilled tactician d5, "
                "mastermind d6. It covers ambushes and feints, whatever your post describes."
            )
        ),
    ),
)

TITLES = Chapter(
    _("Titles"),
    (
        Rule(
            _(
                "The d5 and d6 ranks are titles from the GM. A quest earns one for good; a prize "
                "lends one until a set day, and then your own rank returns."
            )
        ),
        Rule(
            _(
                "A gamma (the leader's right paw, left paw or herald) may be a skilled fighter by "
                "office, but no office makes a champion."
            )
        ),
        ruling(_("A gamma can still become a champion through a quest or a prize.")),
        ruling(_("You finish a fight with the ranks that you had when it began.")),
    ),
)


def _fight(rules: HouseRules) -> Chapter:
    return Chapter(
        _("Exchanges and wounds"),
        (
            Rule(
                _(
                    "In an exchange two enemies each add up their remaining dice. The lower sum "
                    "takes a wound. The fight may go round by round, or be rolled whole for one "
                    "post."
                )
            ),
            ruling(TIE[rules.tie]),
            ruling(
                _(
                    "A wolf may only defend, as does one whose turn is skipped. It starts no "
                    "exchange, uses no move or horror die, and deals no wound even with the higher "
                    "sum."
                )
            ),
            ruling(
                _(
                    "In a larger fight the GM pairs the fighters. Exchanges go in order, and one "
                    "whose fighter is already out is skipped."
                )
            ),
            Rule(
                _(
                    "A wolf bears 5 wounds. For other beasts the GM sets the number, such as 10 "
                    "for a bear."
                )
            ),
            Rule(
                _(
                    "The second wound and the fourth each cost a wolf one die of its choice, until "
                    "the fight ends."
                )
            ),
            ruling(
                _(
                    "Other beasts lose dice at two fifths and four fifths of their wounds, rounded "
                    "up, unless the GM says otherwise."
                )
            ),
            ruling(
                _(
                    "If you name no die, the smallest goes; among equals age goes first, then "
                    "experience."
                )
            ),
            Rule(
                _(
                    "The last wound kills. In a fight that is not to the death it only knocks out, "
                    "and the winner may show mercy."
                )
            ),
            ruling(AFTER_FIGHT[rules.after_fight]),
        ),
    )


def _undead(rules: HouseRules) -> Chapter:
    return Chapter(
        _("The undead"),
        (
            Rule(
                _(
                    "The undead keep all their dice and bear a fifth fewer wounds: 4 for a wolf. "
                    "None can be a skilled fighter or a champion."
                )
            ),
            ruling(_("Their wounds are rounded to the nearest whole number.")),
            Rule(
                _(
                    "Once a fight an undead may add the horror die, a d6. If its sum is then the "
                    "higher, the enemy flees and cannot return."
                )
            ),
            ruling(
                _(
                    "The horror die is declared before the roll and is spent either way. It "
                    "frightens the undead too, and whoever flees takes no wound."
                )
            ),
            ruling(
                _(
                    "Without the higher sum the exchange ends as usual. If both use the horror "
                    "die, the lower sum flees."
                )
            ),
            Rule(RISING[rules.rise_on]),
            ruling(
                _(
                    "The GM names the day of rising. One who is a skilled fighter or a champion "
                    "for good rises as a warrior; such a title held as a prize or by office just "
                    "ends."
                )
            ),
        ),
    )


MOVES = moves_chapter(
    _("Special moves"),
    _("You may use one move a round. Its cost is taken in wounds, before the exchanges."),
    _("A sure hit wounds without a roll. If both have one, they roll as usual."),
    _("On a lost turn you still roll, but deal no wound and use no move or horror die."),
    _("Healing closes wounds, but a lost die does not come back."),
)

BOSSES = bosses_chapter(
    _(
        "Each such blow is one more exchange, after all the usual ones. Its target only defends, "
        "and so deals no wound even with the higher sum."
    ),
)


def _chapters(rules: HouseRules) -> tuple[Chapter, ...]:
    return (DICE, TITLES, _fight(rules), _undead(rules), MOVES, BOSSES, EVERY_FIGHT)


rulebook = Rulebook(
    name=pgettext_lazy("game system", "Wolves"),
    summary=_("Three dice for age, experience and cunning. The higher sum deals a wound."),
    defaults=HouseRules(),
    house_rules=HOUSE_RULES,
    chapters=_chapters(HouseRules()),
    reworded=_chapters,
)
