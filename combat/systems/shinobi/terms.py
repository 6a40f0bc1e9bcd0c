"""The author's names for what a shinobi can do."""

from collections.abc import Mapping

from django.utils.translation import pgettext_lazy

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
