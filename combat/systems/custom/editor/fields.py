"""What a GM can type about each kind of thing, and the words that ask for it."""

from dataclasses import dataclass, replace
from typing import Literal

from django.utils.translation import pgettext_lazy as _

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
    return Field("name", "name", _("editor", "Name"), example, is_required=True)


def _who(target: Phrase, actor: Phrase) -> Field:
    return Field("who", "select", _("editor", "Who"), choices=(("target", target), ("actor", actor)))


def _pool_step(kind: str, target: Phrase, actor: Phrase) -> tuple[Field, ...]:
    return (
        _who(target, actor),
        Field(kind, "reference", _("editor", "Pool"), of="pools", is_required=True),
        Field("amount", "formula", _("editor", "Amount"), _("editor", "how much")),
        _ROLLED_AS,
    )


_TEXT = _rare(Field("text", "text", _("editor", "Description")))
_GM_ONLY = _rare(Field("gm_only", "flag", _("editor", "Only a GM sets it")))
_ROLLED_AS = _rare(Field("rolled_as", "word", _("editor", "The name of its roll, if it has dice")))
_REQUIRES = _rare(
    Field("requires", "formula", _("editor", "Allowed only if"), _("editor", "strength >= 3"))
)
_FROM = Field("min", "whole", _("editor", "From"), "0")
_TO = Field("max", "whole", _("editor", "To"), "100")
_DEFAULT = _rare(Field("default", "whole", _("editor", "By default")))
_CONDITION = _("editor", "Condition")
_NEW_COLUMN = Field(
    "new_column", "scratch", _("editor", "What it gives"), _("editor", "damage"), group="columns"
)
_PASTE = Field(
    "paste",
    "scratch",
    _("editor", "Rows from a spreadsheet"),
    help=_("editor", "Names go in the first column. The first row may name the other columns."),
    group="paste",
)
_PACES = (
    ("in_turn", _("editor", "In turn")),
    ("together", _("editor", "All at once")),
    ("one_by_one", _("editor", "One turn a round")),
)
_TARGETS = (
    ("enemy", _("editor", "an enemy")),
    ("ally", _("editor", "an ally or oneself")),
    ("self", _("editor", "oneself")),
    ("enemies", _("editor", "all enemies")),
    ("allies", _("editor", "all allies")),
)
_KINDS = (
    ("turn", _("editor", "as a turn in a fight")),
    ("part", _("editor", "only as a part of another action")),
    ("check", _("editor", "as a check outside fights")),
)
_ROLLERS = (
    ("actor", _("editor", "the actor rolls")),
    ("target", _("editor", "the target rolls")),
    ("both", _("editor", "both roll")),
)
_SHAPES = (("options", _("editor", "one from a list")), ("number", _("editor", "a number")))

FIELDS: dict[str, tuple[Field, ...]] = {
    "system": (
        Field("name", "word", _("editor", "The system's name"), is_required=True, group="about"),
        Field("about", "text", _("editor", "Description"), group="about"),
        Field(
            "budget",
            "formula",
            _("editor", "Points to spend on stats"),
            _("editor", "no limit"),
            group="budget",
        ),
        Field("pace", "radio", _("editor", "Pace"), choices=_PACES, group="pace"),
        Field(
            "order",
            "formula",
            _("editor", "Who goes first: the highest of"),
            _("editor", "1d20 + agility"),
            _("editor", "Left empty, fighters go as they are listed."),
            group="order",
        ),
        Field("order_once", "flag", _("editor", "Settle the order once a fight"), group="order"),
        Field("actions_per_turn", "formula", _("editor", "Actions in a turn"), "1", group="order"),
        Field(
            "limit-rounds",
            "whole",
            _("editor", "The most rounds in a fight"),
            _("editor", "no limit"),
            group="limit",
        ),
        Field(
            "limit-score",
            "formula",
            _("editor", "Then the side wins that has more of"),
            _("editor", "health"),
            group="limit",
        ),
    ),
    "stat": (_name(_("editor", "new stat")), _FROM, _TO, _DEFAULT, _GM_ONLY, _TEXT),
    "choice": (
        _name(_("editor", "new choice")),
        _rare(Field("many", "flag", _("editor", "A fighter can have several"))),
        *(_GM_ONLY, _TEXT, _NEW_COLUMN, _PASTE),
    ),
    "option": (_name(_("editor", "new option")), _REQUIRES, _TEXT),
    "value": (
        _name(_("editor", "new value")),
        Field("formula", "formula", _("editor", "Formula"), "0"),
        _TEXT,
    ),
    "pool": (
        _name(_("editor", "new pool")),
        Field("max", "formula", _("editor", "Maximum"), is_required=True),
        _rare(Field("start", "formula", _("editor", "At the start"), _("editor", "full"))),
        _rare(Field("min", "formula", _("editor", "Minimum"), "0")),
        _rare(
            Field(
                "spills_into",
                "reference",
                _("editor", "Once it is empty, losses come from"),
                help=_("editor", "This is how armour or a shield guards health."),
                of="pools",
            )
        ),
        _rare(Field("carries", "flag", _("editor", "Carries over between fights"))),
        _rare(Field("hidden", "flag", _("editor", "Not shown in posts"))),
        _TEXT,
    ),
    "condition": (
        _name(_("editor", "new condition")),
        Field("skips_turn", "flag", _("editor", "The fighter misses their turn")),
        *(_TEXT, _NEW_COLUMN),
    ),
    "input": (
        _name(_("editor", "new input")),
        Field("shape", "select", _("editor", "The player declares"), choices=_SHAPES),
        *(_FROM, _TO, _DEFAULT, _TEXT, _NEW_COLUMN, _PASTE),
    ),
    "action": (
        _name(_("editor", "new action")),
        Field("target", "select", _("editor", "Aimed at"), choices=_TARGETS),
        _REQUIRES,
        _rare(Field("uses", "whole", _("editor", "Uses in a fight"), _("editor", "no limit"))),
        _rare(Field("kind", "select", _("editor", "It is used"), choices=_KINDS)),
        _rare(
            Field(
                "mutual",
                "flag",
                _("editor", "An exchange of blows"),
                help=_("editor", "If two aim it at each other at once, it is played one time."),
            )
        ),
        _TEXT,
    ),
    "ending": (
        Field(
            "when",
            "formula",
            _("editor", "A fighter goes out when"),
            _("editor", "health <= 0"),
            is_required=True,
        ),
        Field("as", "word", _("editor", "And is"), _("editor", "beaten"), is_required=True),
    ),
    "roll": (
        Field("roll", "name", _("editor", "Roll"), _("editor", "its name"), is_required=True),
        Field("formula", "formula", _("editor", "Dice"), "1d6", is_required=True),
        Field("by", "select", _("editor", "Who"), choices=_ROLLERS),
    ),
    "table": (Field("on", "formula", _("editor", "Table of outcomes, by"), "1d6"), _ROLLED_AS),
    "row": (
        Field("range", "range", _("editor", "Result"), "1-3"),
        Field("outcome", "word", _("editor", "Outcome"), _("editor", "outcome")),
        _rare(Field("when", "formula", _("editor", "Only if"), _("editor", "strength >= 3"))),
    ),
    "lose": _pool_step("lose", _("editor", "target loses"), _("editor", "actor loses")),
    "gain": _pool_step("gain", _("editor", "target gains"), _("editor", "actor gains")),
    "set": _pool_step("set", _("editor", "target's becomes"), _("editor", "actor's becomes")),
    "apply": (
        _who(_("editor", "target gets"), _("editor", "actor gets")),
        Field("apply", "condition", _CONDITION, _("editor", "condition"), is_required=True),
        Field("turns", "formula", _("editor", "Turns"), _("editor", "turns; empty is for good")),
        _ROLLED_AS,
    ),
    "remove": (
        _who(_("editor", "target is rid of"), _("editor", "actor is rid of")),
        Field("remove", "condition", _CONDITION, _("editor", "condition"), is_required=True),
    ),
    "out": (
        _who(_("editor", "target goes out"), _("editor", "actor goes out")),
        Field("out", "word", _("editor", "And is"), _("editor", "fled"), is_required=True),
    ),
    "do": (
        Field("do", "reference", _("editor", "Play the action"), of="actions", is_required=True),
        Field("swap", "flag", _("editor", "The target does it to the actor")),
    ),
}
# What "add a step" offers.
STEP_LABELS: dict[str, Phrase] = {
    "roll": _("editor", "A roll"),
    "table": _("editor", "A table of outcomes"),
    "if": _("editor", "If…, then…"),
    "lose": _("editor", "Damage, or another loss"),
    "gain": _("editor", "Healing, or another gain"),
    "apply": _("editor", "Apply a condition"),
    "remove": _("editor", "Remove a condition"),
    "set": _("editor", "Set a pool to a number"),
    "out": _("editor", "Put out of the fight"),
    "do": _("editor", "Another action: a counter, a second blow"),
}
