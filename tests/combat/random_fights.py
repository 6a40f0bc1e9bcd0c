"""Random fights, entered through the same controls and forms that the pages draw."""

from django import forms

from combat.drafting.preview import RoundPreview
from combat.forms.rulings import RULINGS
from combat.services import drafts, rolls, rounds
from combat.services.encounters import Entrant
from combat.services.preamble import fighters_join, ruling_add
from forums.errors import Refusal
from forums.systems import rulebook
from tests.factories.combat import make_fight
from tests.factories.forums import ForumFactory

BONUSES = {
    "duel": ["strength", "reaction", "agility_check", "damage"],
    "wolves": ["exchange", "damage"],
    "shinobi": ["agility", "attack", "armour_class", "damage"],
}


class RandomFight:
    """`text` makes every name and remark. `entered` keeps what went into each round."""

    def __init__(self, system, chance, text=None):
        self.system, self.chance, self.entered = system, chance, {}
        self.text = text or (lambda: f"Text\N{NO-BREAK SPACE}{chance.randrange(10**6)}")
        house_rules = {
            rule.name: chance.choice(rule.choices)[0] if rule.choices else chance.randint(1, 5)
            for rule in rulebook(system).house_rules
        }
        self.forum = ForumFactory(system=system, house_rules=house_rules)
        self.sheets = [self._sheet() | {"side": side} for side in "12123"[: chance.randint(2, 5)]]
        self.encounter = make_fight(self.forum, *self.sheets)

    def play(self, most):
        while not self.encounter.finished and self.encounter.round_count < most:
            rounds.round_resolve(preview=self.fill())
        return self.encounter

    def fill(self, number=None):
        """Enter the present round, or change an earlier one, until it is ready."""
        draft = drafts.draft_of(self.encounter, number)
        self._step_in(draft)
        for _attempt in range(50):
            preview = self._throw(self._declare(draft))
            if preview.is_ready:
                self.entered[draft.number] = preview
                return preview
            draft.values = {}
        raise AssertionError(preview.problem)

    def _declare(self, draft):
        answered = set()
        while True:
            preview = RoundPreview(self.encounter, draft)
            fresh = [control for control in preview.table.controls if control.name not in answered]
            if not fresh:
                break
            answered |= {control.name for control in fresh}
            draft.values |= {each.name: self._answer(each) for each in fresh if self._tries(each)}
        if preview.table.is_ordered and self.chance.random() < 0.3:
            prefix = self.chance.choice(preview.table.fighters).prefix
            drafts.draft_move_earlier(preview=preview, prefix=prefix)
            return RoundPreview(self.encounter, draft)
        return preview

    def _tries(self, control):
        if control.name.endswith(("-move", "-target")) or control.place == "reminder":
            return self.chance.random() < 0.5
        return self.chance.random() < (0.25 if control.place == "open" else 0.1)

    def _answer(self, control):
        if control.options:
            return self.chance.choice(list(control.options))
        if control.kind == "text":
            return self.chance.choice(["2d6-1", "1к8", "3"]) if control.default else self.text()
        return "on" if control.kind == "flag" else str(self.chance.randint(0, 3))

    def _throw(self, preview):
        """Type some of the dice, ahead of need too, and let the server roll the rest."""
        open_dice = [field for field in preview.die_fields if field.is_open]
        typed = {
            field.name: str(self.chance.randint(1, field.die.sides))
            for field in self.chance.sample(open_dice, len(open_dice) // 2)
        }
        drafts.draft_type(draft=preview.draft, typed=typed)
        rolls.dice_roll_needed(preview=RoundPreview(self.encounter, preview.draft))
        return RoundPreview(self.encounter, preview.draft)

    def _step_in(self, draft):
        if self.chance.random() < 0.15:
            entrant = Entrant(self._sheet(), self.chance.choice("12"))
            fighters_join(encounter=self.encounter, draft=draft, entrants=[entrant])
        if self.chance.random() < 0.4:
            state, kind = (
                RoundPreview(self.encounter, draft).opening,
                self.chance.choice([*RULINGS]),
            )
            data = {"amount": "2", "rounds": "2", "dice": "2к6+1", "reason": self.text()}
            for name, field in RULINGS[kind](None, state=state).fields.items():
                if isinstance(field, forms.ChoiceField) and field.choices:
                    data[name] = self.chance.choice(field.choices)[0]
            if (form := RULINGS[kind](data, state=state)).is_valid():
                try:
                    ruling_add(encounter=self.encounter, draft=draft, ruling=form.ruling())
                except Refusal:
                    draft.rulings.pop()

    def _sheet(self):
        pick, number = self.chance.choice, self.chance.randint
        stats = {
            "duel": {stat: number(0, 5) for stat in ("strength", "agility", "reaction")}
            | {"traits": [{"name": self.text(), "first_strike": pick([True, False])}]},
            "wolves": {"age": number(1, 7), "undead": pick([True, False]), "wounds": number(3, 7)},
            "shinobi": {"level": number(0, 12), "clan_bonus": {"agility": number(-2, 1)}},
        }
        moves = [self._move(f"{place}{self.text()}") for place in range(2)]
        boss = {"extra_attacks": pick([0, 0, 2])}
        return {"name": self.text(), "moves": moves, **boss, **stats[self.system]}

    def _move(self, name):
        pick = self.chance.choice
        effect = pick(
            [
                {"kind": "bonus", "to": pick(BONUSES[self.system]), "amount": pick(["-2", "1"])},
                {"kind": pick(["damage", "healing"]), "amount": pick(["1", "1d2"])},
                {"kind": pick(["sure_hit", "lost_turn"])},
            ]
        )
        effect |= {"on": pick(["self", "target"]), "when": pick(["at_once", "on_hit"])}
        return {
            "name": name,
            "effects": [effect | {"rounds": pick([0, 1, 2])}],
            "cost": pick([0, 0, 1]),
            "uses": pick([None, 1, 2]),
            "harmless": pick([False, False, True]),
            "targets": pick([1, 3]),
        }
