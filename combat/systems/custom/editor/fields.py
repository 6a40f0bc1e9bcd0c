"""What a GM can type about each kind of thing, and the words that ask for it."""

from dataclasses import dataclass, replace
from typing import Literal

from django.utils.translation import pgettext_lazy

from forums.phrases import Phrase

Type = Literal[
    "name",  # changing it rewrites what refers to it
    "word",
    "text",
    "whole",
    "formula",
    "range",
    "flag",
    "select",
    "radio",
    "reference",  # to a thing of the list `of`, by its uid
    "condition",  # a name, which may be a new one
    "cell",  # a formula, in `gives` or `cost`
    "scratch",  # it waits for a button
]


@dataclass(frozen=True)
class Field:
    key: str  # "limit-rounds" lies inside "limit"
    type: Type
    label: Phrase
    example: Phrase = ""  # what the empty field shows
    help: Phrase = ""
    choices: tuple[tuple[str, Phrase], ...] = ()  # the first is the format's default
    of: str = ""  # a reference's list, or the name that a cell is for
    is_required: bool = False
    group: str = "main"  # "rare" is folded away


def _rare(field: Field) -> Field:
    return replace(field, group="rare")


def _name(example: Phrase) -> Field:
    return Field("name", "name", pgettext_lazy("editor", "Name"), example, is_required=True)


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


_TEXT = _rare(Field("text", "text", pgettext_lazy("editor", "Description")))
_GM_ONLY = _rare(Field("gm_only", "flag", pgettext_lazy("editor", "Only a GM sets it")))
_ROLLED_AS = _rare(Field("rolled_as", "word", pgettext_lazy("editor", "The name of its dice roll")))
_REQUIRES = _rare(
    Field(
        "requires",
        "formula",
        pgettext_lazy("editor", "Allowed only if"),
        pgettext_lazy("editor", "strength >= 3"),
    )
)
_FROM = Field("min", "whole", pgettext_lazy("editor", "From"), "0")
_TO = Field("max", "whole", pgettext_lazy("editor", "To"), "100")
_DEFAULT = _rare(Field("default", "whole", pgettext_lazy("editor", "By default")))
_CONDITION = pgettext_lazy("editor", "Condition")
_NEW_COLUMN = Field(
    "new_column",
    "scratch",
    pgettext_lazy("editor", "What it gives: a new column"),
    pgettext_lazy("editor", "damage"),
    group="columns",
)
_PASTE = Field(
    "paste",
    "scratch",
    pgettext_lazy("editor", "Rows from a spreadsheet"),
    help=pgettext_lazy(
        "editor", "Names go in the first column. The first row may name the other columns."
    ),
    group="paste",
)
_PACES = (
    ("in_turn", pgettext_lazy("editor", "In turn")),
    ("together", pgettext_lazy("editor", "All at once")),
    ("one_by_one", pgettext_lazy("editor", "One turn a round")),
)
_TARGETS = (
    ("enemy", pgettext_lazy("editor", "an enemy")),
    ("ally", pgettext_lazy("editor", "an ally or oneself")),
    ("self", pgettext_lazy("editor", "oneself")),
    ("enemies", pgettext_lazy("editor", "all enemies")),
    ("allies", pgettext_lazy("editor", "all allies")),
)
_KINDS = (
    ("turn", pgettext_lazy("editor", "as a turn in a fight")),
    ("part", pgettext_lazy("editor", "only as a part of another action")),
    ("check", pgettext_lazy("editor", "as a check outside fights")),
)
_ROLLERS = (
    ("actor", pgettext_lazy("editor", "the actor rolls")),
    ("target", pgettext_lazy("editor", "the target rolls")),
    ("both", pgettext_lazy("editor", "both roll")),
)
_SHAPES = (
    ("options", pgettext_lazy("editor", "an option")),
    ("number", pgettext_lazy("editor", "a number")),
)

FIELDS: dict[str, tuple[Field, ...]] = {
    "system": (
        Field(
            "name",
            "word",
            pgettext_lazy("editor", "The system's name"),
            is_required=True,
            group="about",
        ),
        Field("about", "text", pgettext_lazy("editor", "Description"), group="about"),
        Field(
            "budget",
            "formula",
            pgettext_lazy("editor", "Points to spend on stats"),
            pgettext_lazy("editor", "no limit"),
            group="budget",
        ),
        Field("pace", "radio", pgettext_lazy("editor", "Pace"), choices=_PACES, group="pace"),
        Field(
            "order",
            "formula",
            pgettext_lazy("editor", "Who goes first: the highest of"),
            pgettext_lazy("editor", "1d20 + agility"),
            pgettext_lazy("editor", "Left empty, fighters go as they are listed."),
            group="order",
        ),
        Field(
            "order_once",
            "flag",
            pgettext_lazy("editor", "Settle the order once a fight"),
            group="order",
        ),
        Field(
            "actions_per_turn",
            "formula",
            pgettext_lazy("editor", "Actions in a turn"),
            "1",
            group="order",
        ),
        Field(
            "limit-rounds",
            "whole",
            pgettext_lazy("editor", "The most rounds in a fight"),
            pgettext_lazy("editor", "no limit"),
            group="limit",
        ),
        Field(
            "limit-score",
            "formula",
            pgettext_lazy("editor", "Then the side wins that has more of"),
            pgettext_lazy("editor", "health"),
            group="limit",
        ),
    ),
    "stat": (_name(pgettext_lazy("editor", "new stat")), _FROM, _TO, _DEFAULT, _GM_ONLY, _TEXT),
    "choice": (
        _name(pgettext_lazy("editor", "new choice")),
        _rare(Field("many", "flag", pgettext_lazy("editor", "A fighter can have several"))),
        *(_GM_ONLY, _TEXT, _NEW_COLUMN, _PASTE),
    ),
    "option": (_name(pgettext_lazy("editor", "new option")), _REQUIRES, _TEXT),
    "value": (
        _name(pgettext_lazy("editor", "new value")),
        Field("formula", "formula", pgettext_lazy("editor", "Formula"), "0"),
        _TEXT,
    ),
    "pool": (
        _name(pgettext_lazy("editor", "new pool")),
        Field("max", "formula", pgettext_lazy("editor", "Maximum"), is_required=True),
        _rare(
            Field(
                "start",
                "formula",
                pgettext_lazy("editor", "At the start"),
                pgettext_lazy("editor", "full"),
            )
        ),
        _rare(Field("min", "formula", pgettext_lazy("editor", "Minimum"), "0")),
        _rare(
            Field(
                "spills_into",
                "reference",
                pgettext_lazy("editor", "Once it is empty, losses come from"),
                help=pgettext_lazy("editor", "This is how armour or a shield guards health."),
                of="pools",
            )
        ),
        _rare(Field("carries", "flag", pgettext_lazy("editor", "Carries over between fights"))),
        _rare(Field("hidden", "flag", pgettext_lazy("editor", "Not shown in posts"))),
        _TEXT,
    ),
    "condition": (
        _name(pgettext_lazy("editor", "new condition")),
        Field("skips_turn", "flag", pgettext_lazy("editor", "The fighter misses their turn")),
        *(_TEXT, _NEW_COLUMN),
    ),
    "input": (
        _name(pgettext_lazy("editor", "new input")),
        Field("shape", "select", pgettext_lazy("editor", "The player declares"), choices=_SHAPES),
        *(_FROM, _TO, _DEFAULT, _TEXT, _NEW_COLUMN, _PASTE),
    ),
    "action": (
        _name(pgettext_lazy("editor", "new action")),
        Field("target", "select", pgettext_lazy("editor", "Aimed at"), choices=_TARGETS),
        _REQUIRES,
        _rare(
            Field(
                "uses",
                "whole",
                pgettext_lazy("editor", "Uses in a fight"),
                pgettext_lazy("editor", "no limit"),
            )
        ),
        _rare(Field("kind", "select", pgettext_lazy("editor", "It is used"), choices=_KINDS)),
        _rare(
            Field(
                "mutual",
                "flag",
                pgettext_lazy("editor", "An exchange of blows"),
                help=pgettext_lazy(
                    "editor", "If two aim it at each other at once, it is played one time."
                ),
            )
        ),
        _TEXT,
    ),
    "ending": (
        Field(
            "when",
            "formula",
            pgettext_lazy("editor", "A fighter goes out when"),
            pgettext_lazy("editor", "health <= 0"),
            is_required=True,
        ),
        Field(
            "as",
            "word",
            pgettext_lazy("editor", "And is"),
            pgettext_lazy("editor", "beaten"),
            is_required=True,
        ),
    ),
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
        _rare(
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
