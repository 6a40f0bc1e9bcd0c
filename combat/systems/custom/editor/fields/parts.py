"""The fields of the system itself, and of all in it but steps."""

from django.utils.translation import pgettext_lazy

from combat.systems.custom.editor.fields.base import Field, rare
from forums.phrases import Phrase


def _name(example: Phrase) -> Field:
    return Field("name", "name", pgettext_lazy("editor", "Name"), example, is_required=True)


_TEXT = rare(Field("text", "text", pgettext_lazy("editor", "Description")))
_GM_ONLY = rare(Field("gm_only", "flag", pgettext_lazy("editor", "Only a GM sets it")))
_REQUIRES = rare(
    Field(
        "requires",
        "formula",
        pgettext_lazy("editor", "Allowed only if"),
        pgettext_lazy("editor", "strength >= 3"),
    )
)
_FROM = Field("min", "whole", pgettext_lazy("editor", "From"), "0")
_TO = Field("max", "whole", pgettext_lazy("editor", "To"), "100")
_DEFAULT = rare(Field("default", "whole", pgettext_lazy("editor", "By default")))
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
_SHAPES = (
    ("options", pgettext_lazy("editor", "an option")),
    ("number", pgettext_lazy("editor", "a number")),
)

PART_FIELDS: dict[str, tuple[Field, ...]] = {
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
        rare(Field("many", "flag", pgettext_lazy("editor", "A fighter can have several"))),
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
        rare(Field("carries", "flag", pgettext_lazy("editor", "Carries over between fights"))),
        rare(
            Field(
                "start",
                "formula",
                pgettext_lazy("editor", "At the start"),
                pgettext_lazy("editor", "full"),
                pgettext_lazy("editor", "If it carries over, this is what a new character has."),
            )
        ),
        rare(Field("min", "formula", pgettext_lazy("editor", "Minimum"), "0")),
        rare(
            Field(
                "spills_into",
                "reference",
                pgettext_lazy("editor", "Once it is empty, losses come from"),
                help=pgettext_lazy("editor", "This is how armour or a shield guards health."),
                of="pools",
            )
        ),
        rare(Field("hidden", "flag", pgettext_lazy("editor", "Not shown in posts"))),
        _TEXT,
    ),
    "condition": (
        _name(pgettext_lazy("editor", "new condition")),
        Field("skips_turn", "flag", pgettext_lazy("editor", "The fighter misses their turn")),
        _TEXT,
        Field(
            "new_column",
            "scratch",
            pgettext_lazy("editor", "What it raises or lowers"),
            pgettext_lazy("editor", "agility"),
            group="columns",
        ),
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
        rare(
            Field(
                "uses",
                "whole",
                pgettext_lazy("editor", "Uses in a fight"),
                pgettext_lazy("editor", "no limit"),
            )
        ),
        rare(Field("kind", "select", pgettext_lazy("editor", "It is used"), choices=_KINDS)),
        rare(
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
}
