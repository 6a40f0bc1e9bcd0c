"""How to ask a player for a roll on each kind of forum.

A live dice tag in the GM's post would roll for the GM, so tags are shown with spaces inside.
"""

from dataclasses import dataclass

from forums.phrases import Phrase, gettext_lazy
from forums.phrases import gettext as _
from forums.text import one_line


@dataclass(frozen=True)
class Roller:
    label: Phrase
    how: Phrase
    order: str = "%(count)sd%(sides)s"


_TYPE_THE_TAG = gettext_lazy("Type the tag in your post, leaving out the spaces at the brackets.")

ROLLERS = {
    "mybb": Roller(
        gettext_lazy("The dice button of mybb.ru, rusff and rolka"),
        gettext_lazy(
            "Use “Roll dice” above the reply box: the number before “d” is how many dice, and "
            "the one after it their sides. Add no bonus, and give what the roll is for as the "
            "reason."
        ),
    ),
    "forumotion": Roller(
        gettext_lazy("The dice of Forumotion and forum2x2"),
        gettext_lazy("Pick the die and the number of throws under the full reply form."),
    ),
    "xenforo": Roller(
        gettext_lazy("The XenForo dice add-on"),
        gettext_lazy("Send your post, then press “Throw dice” under it."),
    ),
    "phpbb-studio": Roller(
        gettext_lazy("phpBB Studio Dice"),
        gettext_lazy("Add the roll on the “Dice rolls” tab and place it in your post."),
    ),
    "dice-tag": Roller(
        gettext_lazy("A dice tag (phpBB fancydice, Paizo, Myth-Weavers)"),
        _TYPE_THE_TAG,
        "[ dice ]%(count)sd%(sides)s[ /dice ]",
    ),
    "roll-tag": Roller(
        gettext_lazy("A roll tag (SMF, Giant in the Playground)"),
        _TYPE_THE_TAG,
        "[ roll ]%(count)sd%(sides)s[ /roll ]",
    ),
    "discourse-dice": Roller(
        gettext_lazy("Discourse Dice"),
        _TYPE_THE_TAG,
        "[ wrap=dice ]%(count)sd%(sides)s[ /wrap ]",
    ),
    "discourse-dice-roller": Roller(
        gettext_lazy("Discourse Dice Roller"), _TYPE_THE_TAG, "[ roll %(count)sd%(sides)s ]"
    ),
    "site": Roller(
        gettext_lazy("A dice site or chat bot (Orokos, RPoL, Avrae)"),
        gettext_lazy("Roll with the dice site or bot, and copy its whole answer into your post."),
    ),
    "any": Roller(
        gettext_lazy("Any other way"),
        gettext_lazy("Roll as this forum usually does, and show every die in your post."),
    ),
}

_USUAL = {
    "mybb-ru": "mybb",
    "forumotion": "forumotion",
    "xenforo": "xenforo",
    "smf": "roll-tag",
    "discourse": "discourse-dice",
}
_NO_BRACKETS = str.maketrans("[]", "()")


def how_to_roll(roller: str, dialect: str) -> str:
    """One sentence for the player. An empty `roller` is the dialect's usual one."""
    return str(_chosen(roller, dialect).how)


def roll_order(roller: str, dialect: str, *, count: int, sides: int, reason: str) -> str:
    """One group of dice, as in “roll 2d6 for agility”."""
    chosen = _chosen(roller, dialect)
    # A bracket could open a tag here, and would cut short the tag that the player makes from it.
    reason = one_line(reason).translate(_NO_BRACKETS)
    dice = chosen.order % {"count": count, "sides": sides}
    return _("%(dice)s for %(reason)s") % {"dice": dice, "reason": reason} if reason else dice


def _chosen(roller: str, dialect: str) -> Roller:
    return ROLLERS.get(roller) or ROLLERS[_USUAL.get(dialect, "any")]
