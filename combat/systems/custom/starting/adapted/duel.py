from forums.phrases import gettext_lazy as _
from forums.records import Json

LACKS = (
    _("Special moves. You can add them as actions."),
    _("The first strike, and choosing not to dodge."),
    _("In a group fight, the strikes of a round may be rolled in another order."),
)
STATS = ("strength", "agility", "reaction")
CARRIED = "lost_checks + 3 * poised"


def system(rules: Json) -> Json:
    is_capped = rules["carried_bonus"] == "stat"
    lasting: Json = {"carries": True} if rules["after_fight"] == "lasting" else {}
    definition: Json = {
        "format": 1,
        "name": "Our duel",
        "stats": [
            *({"name": stat, "max": 5} for stat in STATS),
            {"name": "points", "max": 15, "default": 3, "gm_only": True},
        ],
        "budget": "points",
        "choices": [
            _granted("traits", "hardy", {"extra health": "2"}),
            _granted("weapons", "blade", {"extra damage": "1"}),
        ],
        "inputs": [{"name": f"{stat} boost", "max": 2} for stat in STATS],
        "values": [
            {
                "name": "quickness",
                "formula": "reaction + reaction_boost" + (f" + {CARRIED}" if is_capped else ""),
            },
            {"name": "deftness", "formula": "agility + agility_boost"},
            {"name": "floating points", "formula": " + ".join(f"{stat}_boost" for stat in STATS)},
            {"name": "extra health"},
            {"name": "extra damage"},
        ],
        "pools": [
            {"name": "health", "max": "max(1; 10 + 2 * strength + extra_health)"} | lasting,
            {"name": "lost checks", "max": "3", "start": "0"},
            {"name": "streak", "max": "3", "start": "0"},
        ],
        "conditions": [{"name": "poised"}],
        "pace": "together",
        "out": [{"when": "health <= 0", "as": "down"}],
        "actions": [_attack(rules), _defence(), _hesitation(), _strike(rules)],
    }
    if rules["combo_break"] == "any":
        definition["pools"].append({"name": "has hit", "max": "1", "start": "0", "hidden": True})
        definition["each_turn"] = [
            {"table": [{"when": "not has_hit", "then": [{"set": "streak", "amount": "0"}]}]},
            {"set": "has hit", "amount": "0"},
        ]
    return definition


def _granted(name: str, example: str, gives: Json) -> Json:
    options = [{"name": example, "gives": gives}]
    return {"name": name, "many": True, "gm_only": True, "options": options}


def _check(value: str, rules: Json) -> str:
    return f"1d6 + max(0; min({rules['bonus_cap']}; {value} - other.{value}))"


def _attack(rules: Json) -> Json:
    check = _check("quickness", rules) + (
        f" + {CARRIED}" if rules["carried_bonus"] == "roll" else ""
    )
    ours, theirs = {"do": "strike"}, {"do": "strike", "swap": True}
    exchange = [
        {"roll": "reaction check", "formula": check, "by": "both"},
        {
            "on": "reaction_check - target.reaction_check",
            "table": [
                {"from": "1", "then": [ours, {"do": "hesitation", "swap": True}]},
                {"to": "-1", "then": [theirs, {"do": "hesitation"}]},
                {"outcome": "both strike", "then": [ours, theirs]},
            ],
        },
    ]
    return {
        "name": "attack",
        "mutual": True,
        "requires": "floating_points <= 2",
        "steps": [{"table": [{"when": "not mutual", "then": [ours]}, {"then": exchange}]}],
    }


def _defence() -> Json:
    return {
        "name": "defence",
        "target": "self",
        "requires": "floating_points <= 2",
        "steps": [{"apply": "poised"}],
    }


def _hesitation() -> Json:
    steps = [_own("gain", "lost checks", "1"), {"remove": "poised", "who": "actor"}]
    return {"name": "hesitation", "kind": "part", "steps": steps}


def _strike(rules: Json) -> Json:
    rows = [
        {"to": "-1", "outcome": "miss", "then": [_own("set", "streak", "0")]},
        {"to": "0", "then": [{"do": "strike"}]},
        {"outcome": "hit", "then": _hit(rules)},
    ]
    steps = [
        _own("set", "lost checks", "0"),
        {"remove": "poised", "who": "actor"},
        {"roll": "agility check", "formula": _check("deftness", rules), "by": "both"},
        {"on": "agility_check - target.agility_check", "table": rows},
    ]
    return {"name": "strike", "kind": "part", "steps": steps}


def _hit(rules: Json) -> list[Json]:
    damage = "max(1; strength + strength_boost + extra_damage) * if(streak = 3; 2; 1)"
    blocks = "target.strength >= 4"
    if rules["block"] == "defending":
        blocks += ' and target.action = "defence"'
    halved = f"max(1; {rules['block_rounding']}(damage / 2))"
    return [
        {"table": [{"when": "agility >= 4", "then": [_own("gain", "streak", "1")]}]},
        {"roll": "damage", "formula": damage},
        {
            "table": [
                {
                    "when": blocks,
                    "outcome": "block",
                    "then": [{"lose": "health", "amount": halved}],
                },
                {"then": [{"lose": "health", "amount": "damage"}]},
            ]
        },
        {
            "table": [
                {"when": "streak = 3", "outcome": "combo", "then": [_own("set", "streak", "0")]}
            ]
        },
        *([_own("set", "has hit", "1")] if rules["combo_break"] == "any" else []),
    ]


def _own(step: str, pool: str, amount: str) -> Json:
    return {step: pool, "amount": amount, "who": "actor"}
