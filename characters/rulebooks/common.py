from django.utils.translation import gettext_lazy as _

from forums.phrases import Phrase
from forums.systems import Chapter, Rule


def ruling(text: Phrase) -> Rule:
    return Rule(text, ruling=True)


EVERY_FIGHT = Chapter(
    _("In every fight"),
    (
        Rule(_("Each fighter belongs to a side. The last side with someone able to fight wins.")),
        ruling(_("If nobody on any side can go on, it is a draw.")),
        Rule(_("Players may throw their own dice. The GM counts, and the GM's word is final.")),
        Rule(
            _(
                "You may roll ahead. Dice count in the order thrown; spare ones lapse with the "
                "round."
            )
        ),
        Rule(
            _("Nobody has to use the dice: a fight may also end in a truce, surrender or flight.")
        ),
    ),
)
