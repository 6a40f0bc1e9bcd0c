from forums.phrases import gettext_lazy as _
from forums.records import Json

LACKS = (
    _("Special moves. You can add them as actions."),
    _("The undead, the horror die and rising from the dead."),
    _("Choosing which die to lose: the smallest always goes first."),
    _("Only defending, and several exchanges that one wolf starts in a round."),
    _("Titles for a time or by office, and age in months. A player may pick any rank."),
    _("Fights to the death: the last wound puts a wolf out, and the GM says the rest."),
)
EXPERIENCE = ("omega", "patrol", "warrior", "skilled fighter", "champion")
CUNNING = ("ordinary", "trickster", "tactician", "skilled tactician", "mastermind")
DICE = ("age_die", "experience_die", "cunning_die")
SUM = (
    "1d(largest_die)"
    " + if(wounds < up(0.8 * wound_limit); 1d(middle_die); 0)"
    " + if(wounds < up(0.4 * wound_limit); 1d(smallest_die); 0)"
)


def system(rules: Json) -> Json:
    lasting: Json = {"carries": True} if rules["after_fight"] == "lasting" else {}
    return {
        "format": 1,
        "name": "Our wolves",
        "stats": [
            {"name": "age", "max": 10_000, "default": 2},
            {"name": "wound limit", "min": 1, "max": 1_000, "default": 5, "gm_only": True},
        ],
        "choices": [
            {"name": "combat experience", "options": _ranks(EXPERIENCE, "experience die")},
            {"name": "wiles", "options": _ranks(CUNNING, "cunning die")},
        ],
        "values": [
            {"name": "age die", "formula": "max(2; min(6; age))"},
            {"name": "experience die"},
            {"name": "cunning die"},
            {"name": "smallest die", "formula": f"min({'; '.join(DICE)})"},
            {"name": "largest die", "formula": f"max({'; '.join(DICE)})"},
            {"name": "middle die", "formula": f"{' + '.join(DICE)} - smallest_die - largest_die"},
        ],
        "pools": [{"name": "wounds", "max": "wound_limit", "start": "0"} | lasting],
        "pace": "together",
        "out": [{"when": "wounds >= wound_limit", "as": "beaten"}],
        "actions": [{"name": "exchange", "mutual": True, "steps": _exchange(rules)}],
    }


def _ranks(names: tuple[str, ...], die: str) -> list[Json]:
    return [{"name": name, "gives": {die: str(sides)}} for sides, name in enumerate(names, 2)]


def _exchange(rules: Json) -> list[Json]:
    theirs = {"gain": "wounds", "amount": "1"}
    ours = theirs | {"who": "actor"}
    rows = [
        {"from": "1", "outcome": "wound", "then": [theirs]},
        {"to": "-1", "outcome": "wound", "then": [ours]},
        {"outcome": "a tie"} | ({"then": [theirs, ours]} if rules["tie"] == "both" else {}),
    ]
    return [
        {"roll": "sum", "formula": SUM, "by": "both"},
        {"on": "sum - target.sum", "table": rows},
    ]
