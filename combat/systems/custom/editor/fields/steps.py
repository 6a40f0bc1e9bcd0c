"""The fields of steps, and of the rows of their tables."""

from django.utils.functional import lazy
from django.utils.translation import get_language, pgettext, pgettext_lazy

from combat.systems.custom.editor.fields.base import Field, rare
from forums.phrases import Phrase
from forums.wordings.placeholders import Placeholder


def _who(target: Phrase, actor: Phrase) -> Field:
    return Field(
        "who",
        "select",
        pgettext_lazy("editor", "Who"),
        choices=(("target", target), ("actor", actor)),
    )


def _pool_step(kind: str, target: Phrase, actor: Phrase) -> tuple[Field, ...]:
    return (
        _who(target, actor),
        Field(kind, "reference", pgettext_lazy("editor", "Pool"), of="pools", is_required=True),
        Field(
            "amount",
            "formula",
            pgettext_lazy("editor", "Amount"),
            pgettext_lazy("editor", "how much"),
        ),
        _ROLLED_AS,
    )


def _wording_help() -> str:
    text = pgettext("editor", "One wording a line: they take turns. %(name)s is the character.")
    return text % {"name": Placeholder("actor").written(get_language())}


_ROLLED_AS = rare(Field("rolled_as", "word", pgettext_lazy("editor", "The name of its dice roll")))
_CONDITION = pgettext_lazy("editor", "Condition")
_ROLLERS = (
    ("actor", pgettext_lazy("editor", "the actor rolls")),
    ("target", pgettext_lazy("editor", "the target rolls")),
    ("both", pgettext_lazy("editor", "both roll")),
)

STEP_FIELDS: dict[str, tuple[Field, ...]] = {
    "roll": (
        Field(
            "roll",
            "name",
            pgettext_lazy("editor", "Roll"),
            is_required=True,
        ),
        Field("formula", "formula", pgettext_lazy("editor", "Dice"), "1d6", is_required=True),
        Field("by", "select", pgettext_lazy("editor", "Who"), choices=_ROLLERS),
    ),
    "table": (
        Field("on", "formula", pgettext_lazy("editor", "Table of outcomes, by"), "1d6"),
        _ROLLED_AS,
    ),
    "row": (
        Field("range", "range", pgettext_lazy("editor", "Result"), "1-3"),
        Field(
            "outcome",
            "word",
            pgettext_lazy("editor", "Outcome"),
            pgettext_lazy("editor", "outcome"),
        ),
        rare(
            Field(
                "when",
                "formula",
                pgettext_lazy("editor", "Only if"),
                pgettext_lazy("editor", "strength >= 3"),
            )
        ),
    ),
    "lose": _pool_step(
        "lose", pgettext_lazy("editor", "target loses"), pgettext_lazy("editor", "actor loses")
    ),
    "gain": _pool_step(
        "gain", pgettext_lazy("editor", "target gains"), pgettext_lazy("editor", "actor gains")
    ),
    "set": _pool_step(
        "set",
        pgettext_lazy("editor", "target's becomes"),
        pgettext_lazy("editor", "actor's becomes"),
    ),
    "apply": (
        _who(pgettext_lazy("editor", "target gets"), pgettext_lazy("editor", "actor gets")),
        Field(
            "apply", "condition", _CONDITION, pgettext_lazy("editor", "condition"), is_required=True
        ),
        Field(
            "turns",
            "formula",
            pgettext_lazy("editor", "Turns"),
            pgettext_lazy("editor", "for good"),
        ),
        _ROLLED_AS,
    ),
    "remove": (
        _who(
            pgettext_lazy("editor", "target is rid of"), pgettext_lazy("editor", "actor is rid of")
        ),
        Field(
            "remove",
            "condition",
            _CONDITION,
            pgettext_lazy("editor", "condition"),
            is_required=True,
        ),
    ),
    "out": (
        _who(pgettext_lazy("editor", "target goes out"), pgettext_lazy("editor", "actor goes out")),
        Field(
            "out",
            "word",
            pgettext_lazy("editor", "And is"),
            pgettext_lazy("editor", "fled"),
            is_required=True,
        ),
    ),
    "do": (
        Field(
            "do",
            "reference",
            pgettext_lazy("editor", "Play the action"),
            of="actions",
            is_required=True,
        ),
        Field("swap", "flag", pgettext_lazy("editor", "The target does it to the actor")),
    ),
}
# A row has it only in a check.
WORDING = rare(
    Field("text", "text", pgettext_lazy("editor", "In the post"), help=lazy(_wording_help, str)())
)
# What "add a step" offers.
STEP_LABELS: dict[str, Phrase] = {
    "roll": pgettext_lazy("editor", "A roll"),
    "table": pgettext_lazy("editor", "A table of outcomes"),
    "if": pgettext_lazy("editor", "If…, then…"),
    "lose": pgettext_lazy("editor", "Damage, or another loss"),
    "gain": pgettext_lazy("editor", "Healing, or another gain"),
    "apply": pgettext_lazy("editor", "Apply a condition"),
    "remove": pgettext_lazy("editor", "Remove a condition"),
    "set": pgettext_lazy("editor", "Set a pool to a number"),
    "out": pgettext_lazy("editor", "Put out of the fight"),
    "do": pgettext_lazy("editor", "Another action: a counter, a second blow"),
}
# In place of "who", where the actor is the target.
ALONE: dict[str, Phrase] = {
    "lose": pgettext_lazy("editor", "loses"),
    "gain": pgettext_lazy("editor", "gains"),
    "set": pgettext_lazy("editor", "becomes"),
    "apply": pgettext_lazy("editor", "gets"),
    "remove": pgettext_lazy("editor", "is rid of"),
    "out": pgettext_lazy("editor", "goes out"),
}
