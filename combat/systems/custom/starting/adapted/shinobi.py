from forums.limits import MAX_LEVEL
from forums.phrases import gettext_lazy as _
from forums.records import Json

LACKS = (
    _("Techniques and chakra natures. One technique is there as a pattern for your own."),
    _("Postures, cover, movement and side actions."),
    _("Waiting, preparing, and actions on a condition."),
    _("Characteristic rolls, and a rolled order of turns."),
    _("Attacks on the unconscious. Chakra is paid before the roll, not after it."),
    _("Rest by the hour."),
)
STATS = ("strength", "agility", "endurance")
GROWTH = {"formula": ("level / 2", "level"), "example": ("2 * level", "2 * level")}
LOWEST = "-9999"  # Both pools go below 0, and far enough below to kill.


def system(rules: Json) -> Json:
    health, chakra = GROWTH[rules["growth"]]
    all_out = _attack("strength", "1d4", bonus=f" + {rules['all_out']}")
    return {
        "format": 1,
        "name": "Our shinobi",
        "stats": [
            *({"name": stat, "min": -2, "max": 1, "default": 0} for stat in STATS),
            {"name": "level", "max": MAX_LEVEL, "gm_only": True},
        ],
        "budget": "0",
        "choices": [
            {"name": "techniques", "many": True, "gm_only": True, "options": [{"name": "fireball"}]}
        ],
        "values": [
            {"name": "AC", "formula": "down((50 + 2 * level) * (100 + 20 * agility) / 100)"},
            {"name": "weakness", "formula": "if(health < 0 or chakra < 0; 40; 0)"},
        ],
        "pools": [
            _pool("health", f"(10 + {health}) * (100 + 10 * (endurance + strength)) / 100"),
            _pool("chakra", f"(10 + {chakra}) * (100 + 20 * endurance) / 100"),
        ],
        "conditions": [{"name": "open", "gives": {"AC": str(-rules["all_out"])}}],
        "out": [
            {"when": "health < -full(health) or chakra < -full(chakra)", "as": "slain"},
            {
                "when": "health < -0.75 * full(health) or chakra < -0.75 * full(chakra)",
                "as": "unconscious",
            },
        ],
        "actions": [
            {"name": "punch", "steps": _attack("strength", "1d4")},
            {"name": "shuriken", "steps": _attack("agility", "1d4")},
            {
                "name": "all-out attack",
                "steps": [{"apply": "open", "turns": "1", "who": "actor"}, *all_out],
            },
            {
                "name": "fireball",
                "requires": 'techniques = "fireball"',
                "cost": {"chakra": "4"},
                "steps": _attack("agility", "2d6 + 1"),
            },
        ],
    }


def _pool(name: str, maximum: str) -> Json:
    return {"name": name, "max": maximum, "min": LOWEST, "carries": True}


def _attack(stat: str, damage: str, bonus: str = "") -> list[Json]:
    hit = [{"roll": "damage", "formula": damage}, {"lose": "health", "amount": "damage"}]
    rows = [{"when": "attack > target.AC", "outcome": "hit", "then": hit}, {"outcome": "miss"}]
    return [
        {"roll": "attack", "formula": f"1d100 + 20 * {stat} + 2 * level - weakness{bonus}"},
        {"table": rows},
    ]
