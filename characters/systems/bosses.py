"""A boss's extra attacks on the sheet, its form and the rules page."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.rules.fighter import MAX_EXTRA_ATTACKS
from characters.systems.common_rules import ruling
from characters.systems.fields import WholeField
from characters.systems.values import Figure
from forums.phrases import Phrase
from forums.systems import Chapter


def extra_attacks_field() -> WholeField:
    return WholeField(
        label=gettext_lazy("Extra attacks in a round"),
        min_value=0,
        max_value=MAX_EXTRA_ATTACKS,
        help_text=gettext_lazy("For a boss. Each has its own target and dice."),
    )


def boss_figures(extra_attacks: int) -> list[Figure]:
    return [Figure(_("Extra attacks in a round"), str(extra_attacks))] if extra_attacks else []


def bosses_chapter(*own: Phrase) -> Chapter:
    shared = (
        gettext_lazy(
            "The GM may give a boss extra attacks in every round. Each has its own target and "
            "dice, and none is made with a special move. A lost turn loses them all."
        ),
        gettext_lazy(
            "Some moves strike several enemies. The move is paid for once, the attack is rolled "
            "against each enemy, and whatever the move does to a target it does to each."
        ),
    )
    title = gettext_lazy("Bosses, and moves that strike several")
    return Chapter(title, tuple(map(ruling, (*shared, *own))))
