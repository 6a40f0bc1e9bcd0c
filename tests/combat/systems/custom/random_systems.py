"""Systems made at random, of every kind of part, step and formula."""

STATS, VALUES, POOLS = ["might", "wit"], ["edge", "guard"], ["health", "mana"]
CONDITIONS, ACTIONS = ["stun", "burn"], ["strike", "spell", "trick"]


class RandomSystem:
    """Each is sound, though a round of it may be refused."""

    def __init__(self, chance):
        self.chance, self.pick = chance, chance.choice
        self.pace = self.pick(["in_turn", "together", "one_by_one"])

    def file(self):
        pick, formula = self.pick, self.formula
        sheet_only = {"names": STATS}
        return {
            "format": 1,
            "name": "Random",
            "stats": [{"name": name, "min": -1, "max": 4, "default": 2} for name in STATS],
            "choices": [
                {"name": "clan", "options": self.options("red", "blue")},
                {"name": "gifts", "many": True, "options": self.options("fang", "claw")},
            ],
            "values": [
                {"name": "edge", "formula": formula(**sheet_only)},
                {"name": "guard", "formula": formula(names=[*STATS, *POOLS, "edge"])},
            ],
            "pools": [
                {
                    "name": "health",
                    "max": f"8 + abs({formula(**sheet_only)})",
                    "min": pick([0, -3]),
                },
                {"name": "mana", "max": "4", "start": pick([0, "full(mana) / 2"])}
                | pick([{}, {"spills_into": "health"}, {"hidden": True}]),
            ],
            "conditions": [
                {"name": "stun", "skips_turn": True},
                {"name": "burn", "gives": {"guard": "-1"}, "each_turn": self.steps(1)},
            ],
            "inputs": [
                {"name": "effort", "min": pick([0, -20]), "max": 2},
                {"name": "stance", "options": self.options("high", "low")},
            ],
            "actions": [self.action(name) for name in ACTIONS],
            "pace": self.pace,
            "actions_per_turn": pick([1, 1, 2, "1 + (health < 4)"]),
            "each_turn": pick([[], self.steps(0)]),
            "out": [{"when": pick(["health <= 0", "health < 1 or round > 9"]), "as": "down"}],
            **pick([{}, {"order": formula(dice=True), "order_once": pick([True, False])}]),
            **pick([{}, {"limit": {"rounds": 4, "score": formula()}}]),
        }

    def options(self, *names):
        return [
            {"name": name, "gives": {self.pick(VALUES): self.formula(names=STATS)}}
            | self.pick([{}, {}, {"requires": "might > 1"}])
            for name in names
        ]

    def action(self, name):
        pick = self.pick
        return {
            "name": name,
            "target": pick(["enemy", "enemy", "enemy", "ally", "self", "enemies", "allies"]),
            "mutual": self.pace == "together" and pick([True, False]),
            "steps": self.steps(2),
            **pick([{}, {"uses": 2}, {"cost": {"mana": "1"}}, {"requires": self.formula()}]),
        }

    def steps(self, depth, rolls=()):
        steps = []
        for _step in range(self.chance.randint(1, 3)):
            steps.append(self.step(depth, rolls))
            rolls = (*rolls, steps[-1]["roll"]) if "roll" in steps[-1] else rolls
        return steps

    def step(self, depth, rolls):
        pick, who = self.pick, {"who": self.pick(["actor", "target", "target"])}
        number = self.formula(rolls=rolls)
        kind = pick(["roll"] * 5 + ["table"] * 4 * bool(depth) + ["pool"] * 5 + ["other"] * 3)
        if kind == "roll":
            formula, by = self.formula(rolls=rolls, dice=True), pick(["actor", "target", "both"])
            return {"roll": pick(["aim", "hard blow"]), "formula": formula, "by": by}
        if kind == "table":
            tests = [{"to": 2}, {"from": "edge", "to": 9}, {"when": self.formula(rolls=rolls)}, {}]
            rows = [
                test | {"outcome": pick(["", "hit", "miss"]), "then": self.steps(depth - 1, rolls)}
                for test in self.chance.sample(tests, 2)
            ]
            return {"on": number, "table": rows}
        if kind == "pool":
            return {pick(["lose", "lose", "gain", "set"]): pick(POOLS), "amount": number, **who}
        return pick(
            [
                {"apply": pick(CONDITIONS), "turns": number, **who},
                {"apply": "burn", **who},
                {"remove": pick(CONDITIONS), **who},
                {"table": [{"when": "health = 2", "then": [{"out": "flees", **who}]}]},
                {"table": [{"when": "mana = 1", "then": [{"do": pick(ACTIONS), "swap": True}]}]},
            ]
        )

    def formula(self, depth=2, *, names=None, rolls=(), dice=False):
        pick = self.pick
        if not depth or self.chance.random() < 0.3:
            return self.leaf(names, rolls, dice)
        a, b, c = (self.formula(depth - 1, names=names, rolls=rolls, dice=dice) for _ in range(3))
        forms = [f"{a} + {b}", f"{a} - ({b})", f"({a}) * ({b})", f"({a}) / 2", f"({a}) < ({b})"]
        forms += [f"if({a}; {b}; {c})", f"max({a}; {b})", f"nearest({a})", f"mod({a}; 3)"]
        return f"({pick([*forms, f'({a}) and not ({b})', f'({a}) or ({b})'])})"

    def leaf(self, names, rolls, dice):
        pick, whose = self.pick, self.pick(["", "", "target.", "other.", "actor."])
        leaves = [pick(["1", "2", "0.5"]), whose + pick(names or [*STATS, *VALUES, *POOLS])]
        leaves.append(pick(['(clan = "red")', '(gifts != "fang")', "(clan = target.clan)"]))
        if names is None:
            others = ["effort", "burn", "round", "full(health)", '(stance = "low")']
            leaves.append(pick([*others, '(target.action = "spell")', "(6 / (mana + 1))"]))
        if rolls:
            roll = pick(rolls).replace(" ", "_")
            leaves += [roll, roll, f"natural({roll})"]
        if dice:
            leaves += ["1d6", "2d4", pick(["best(1; 2d4)", "successes(3; (might)d4)", "1d(wit)"])]
        return pick(leaves)
