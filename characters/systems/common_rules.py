from django.utils.translation import gettext_lazy as _

from forums.phrases import Phrase
from forums.systems import Chapter, Rule


def ruling(text: Phrase) -> Rule:
    return Rule(text, ruling=True)


def moves_chapter(title: Phrase, *own: Phrase) -> Chapter:
    """How effects work in every system, then what they mean in one. No author describes them."""
    shared = (
        _(
            "An effect that comes at once counts this round as its first. One that comes on a hit "
            "starts next round."
        ),
        _(
            "A single dose of damage or healing comes on the spot. A lasting one comes at the end "
            "of each round, while the fighter and the fight go on. Healing stops at the maximum."
        ),
        _("Bonuses and penalties add up, and every effect ends with the fight."),
    )
    return Chapter(title, tuple(map(ruling, (*own, *shared))))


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
        ruling(
            _(
                "Newcomers join, and the GM's rulings take effect, at the start of a round, before "
                "anyone acts."
            )
        ),
        Rule(
            _("Nobody has to use the dice: a fight may also end in a truce, surrender or flight.")
        ),
    ),
)
