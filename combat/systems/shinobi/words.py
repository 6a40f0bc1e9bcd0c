"""The author's names for what a shinobi can do."""

from collections.abc import Mapping

from django.utils.translation import gettext_lazy, pgettext_lazy

from forums.phrases import Phrase

MANOEUVRES: Mapping[str, Phrase] = {
    "attack": pgettext_lazy("manoeuvre", "attack"),
    "all_out": pgettext_lazy("manoeuvre", "all-out attack"),
    "prepare": pgettext_lazy("manoeuvre", "prepare"),
    "run": pgettext_lazy("manoeuvre", "run"),
    "wait": pgettext_lazy("manoeuvre", "wait"),
    "nothing": pgettext_lazy("manoeuvre", "nothing"),
    "other": pgettext_lazy("manoeuvre", "something else"),
}
SIDE_ACTIONS: Mapping[str, Phrase] = {
    "move": pgettext_lazy("side action", "move"),
    "posture": pgettext_lazy("side action", "change posture"),
    "talk": pgettext_lazy("side action", "talk"),
    "quick": pgettext_lazy("side action", "quick action"),
    "other": pgettext_lazy("side action", "something else"),
}
POSTURES: Mapping[str, Phrase] = {
    "standing": pgettext_lazy("posture", "standing"),
    "crouching": pgettext_lazy("posture", "crouching"),
    "kneeling": pgettext_lazy("posture", "kneeling"),
    "prone": pgettext_lazy("posture", "prone"),
}
WORDING: Mapping[str, Phrase] = {
    **dict.fromkeys(("do", "weapon", "stat", "then_side"), "%(answer)s"),
    **dict.fromkeys(("side_posture", "then_side_posture"), "%(answer)s"),
    **dict.fromkeys(("note", "side_note", "then_side_note"), gettext_lazy("“%(answer)s”")),
    **dict.fromkeys(
        ("chakra", "side_chakra", "then_side_chakra", "if_chakra"),
        gettext_lazy("for %(answer)s chakra"),
    ),
    "trigger": gettext_lazy("until “%(answer)s”"),
    "then": gettext_lazy("then %(answer)s"),
    "damage": "%(label)s %(answer)s",
    "move": gettext_lazy("the technique “%(answer)s”"),
    "move_target": gettext_lazy("aimed at %(answer)s"),
    "side": gettext_lazy("and also %(answer)s"),
    "if": gettext_lazy("in reserve: “%(answer)s”"),
}
