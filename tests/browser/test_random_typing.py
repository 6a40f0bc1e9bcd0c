"""Random keystrokes, corrections, taps and cuts: a round is resolved on what the screen showed.

`--runs 300` plays that many seeds. The test knows only what a GM sees, so it runs on any version.
"""

import random

from playwright.sync_api import expect

from combat.drafting.dice import die_key, key_of
from combat.rules.recorded import dice_of
from combat.services.drafts import draft_from_round
from tests.browser.fighting import PAUSE_MS
from tests.browser.slow import PATIENCE_MS, WATCH, Line, tap, type_keys, wait_until
from tests.factories.combat import PAIRS, make_fight
from tests.factories.forums import ForumFactory

SYSTEMS = ("duel", "wolves", "shinobi")
CROWDED = 4  # every fourth seed is two against two, whose form has rows
ROUNDS, MOST_TRIES = 2, 12
CHOICES = {
    "duel": {"f2-do": ["attack", "defend"], "f1-strength": ["", "1", "2"]},
    "wolves": {"f2-horror": ["", "on"]},
    "shinobi": {"f2-do": ["attack", "all_out", "nothing"], "f1-do": ["attack", "all_out"]},
}
DICE = """() => [...document.querySelectorAll(".die-input")].map((die) => ({
    name: die.name,
    value: die.value,
    sides: Math.min(die.dataset.sides, die.name.includes("damage") ? 2 : 100),
    isFocused: die === document.activeElement,
}))"""
REFUSALS = "#round :is(#refusal, .alert-danger):visible"


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(metafunc.config.getoption("runs") or len(SYSTEMS) + 1))


class Gm:
    """Remembers what they meant to enter, apart from anything that the page says."""

    def __init__(self, page, fight, chance):
        self.page, self.fight, self.chance = page, fight, chance
        self.key_ms = chance.randint(80, 500)
        self.line = Line(page, chance.randint(0, 2500))
        self.story = [f"{self.line.latency_ms} ms latency, {self.key_ms} ms a key"]

    def play_round(self, number):
        self.meant, self.rolled, self.may_roll = {}, set(), False
        self.declared = dict(self.page.evaluate("readScreen()"))
        deeds = [self.type_die] * 4 + [self.correct_die, self.slip, self.declare, self.roll_die]
        deeds += [self.write, self.cut, self.lose_an_answer, self.pause]
        for attempt in range(MOST_TRIES):
            for deed in self.chance.choices(deeds, k=0 if attempt else self.chance.randint(3, 8)):
                self.story.append(deed.__name__)
                deed()
            while self.chance.random() < 0.9 and self.type_die():
                pass
            screen = self.commit()
            shown = {name: screen["fields"].get(name) for name in self.meant}
            assert shown == self.meant, f"The screen lost what was typed: {self.story}"
            if self.is_resolved(number):
                return self.check(number, screen)
        raise AssertionError(f"Round {number} could not be resolved: {self.story}")

    def dice(self, *, empty):
        dice = [die for die in self.page.evaluate(DICE) if die["name"] not in self.rolled]
        return [die for die in dice if bool(die["value"]) != empty]

    def open_row(self, name):
        for row in self.page.locator(f".is-row:has([name={name}]) > details:not([open])").all():
            tap(self.page, f"#{row.get_attribute('id')} > summary")

    def enter(self, die, face, *, aim=True):
        if aim:
            if self.page.locator(f".folds-dice #{die['name']}").count():
                self.open_row(die["name"])
            self.page.evaluate("document.activeElement.blur()")
            tap(self.page, f"#{die['name']}")
            self.page.keyboard.press("Control+A")
        self.story.append(f"{die['name']}={face}")
        self.meant[die["name"]] = str(face)
        type_keys(self.page, str(face), self.key_ms)

    def type_die(self):
        if dice := self.dice(empty=True):
            die = next((each for each in dice if each["isFocused"]), dice[0])
            self.enter(die, self.chance.randint(1, die["sides"]), aim=not die["isFocused"])
        return bool(dice)

    def correct_die(self):
        if dice := self.dice(empty=False):
            die = self.chance.choice(dice)
            self.enter(die, self.chance.randint(1, die["sides"]))
            return die
        return None

    def slip(self):
        """Change a face, and a moment later change it back."""
        if die := self.correct_die():
            self.page.wait_for_timeout(self.chance.randint(0, 700))
            self.enter(die, die["value"])

    def declare(self):
        name, answers = self.chance.choice([*CHOICES[self.fight.forum.system].items()])
        field = self.page.locator(f"[name={name}]")
        self.open_row(name)
        for _change in range(self.chance.randint(1, 2) if field.count() else 0):
            answer = self.meant[name] = self.chance.choice(answers)
            self.story.append(f"{name}={answer}")
            match field.first.get_attribute("type"):
                case "radio" if self.page.locator(f".points#slot-{name}").count():
                    shown = int(self.page.locator(f"[name={name}]:checked").input_value() or 0)
                    for _tap in range((int(answer or 0) - shown) % len(answers)):
                        tap(self.page, f"#slot-{name}")
                case "radio":
                    tap(self.page, f"#{name}-{answer}")
                case "checkbox":
                    field.set_checked(bool(answer))
                case _:
                    field.select_option(answer)
            self.page.wait_for_timeout(self.key_ms)

    def roll_die(self):
        # One that stays in the round whatever else is declared.
        steady = ("die-f1-agility-0", "die-f2-agility-0", "die-f1-attack-0", "die-f1-age-0")
        for die in [each for each in self.dice(empty=True) if each["name"] in steady]:
            self.rolled.add(die["name"])
            self.open_row(die["name"])
            tap(self.page, f"[value='roll:{die['name']}']")
            self.page.wait_for_timeout(self.key_ms)

    def write(self):
        if not self.page.locator("#words").is_visible():
            tap(self.page, "#fold-words > summary")
        tap(self.page, "#words")
        self.page.keyboard.press("End")
        word = self.chance.choice(["Лязг", "Пыль"])
        self.meant["words"] = self.meant.get("words", "") + word
        type_keys(self.page, word, self.key_ms)

    def cut(self):
        self.line.mend() if self.line.is_cut else self.line.cut()

    def lose_an_answer(self):
        self.line.lose_an_answer()

    def pause(self):
        self.page.wait_for_timeout(self.chance.randint(0, 2000))

    def commit(self):
        self.page.evaluate("window.atTap = null")
        in_die = self.page.evaluate("document.activeElement.matches('.die-input')")
        if in_die and self.chance.random() < 0.5:
            self.page.keyboard.press("Enter")
        else:
            self.page.locator("#commit").tap()
        screen = self.page.evaluate("window.atTap")
        assert screen, f"The tap was ignored: {self.story}"
        self.story.append(f"pressed “{screen['label'] or 'Enter'}”")
        self.may_roll |= "Бросить" in screen["label"]
        if self.line.is_cut:
            self.page.wait_for_timeout(self.chance.randint(0, 1500))
            self.line.mend()
        return screen

    def is_resolved(self, number):
        done = self.fight.log.filter(number=number).exists
        refused = self.page.locator(REFUSALS).count
        complaint = f"The press did nothing, and nothing said why: {self.story}"
        wait_until(self.page, lambda: done() or refused(), complaint)
        if not done():
            self.page.wait_for_timeout(PAUSE_MS)
        return done()

    def check(self, number, screen):
        stored, shown = self.fight.log.get(number=number), screen["fields"]
        entries = [(die_key(*slot), *rest) for slot, *rest in dice_of(stored.record).entries()]
        typed = {name: str(face) for name, face, origin in entries if origin == "typed"}
        faces = {name: face for name, face in shown.items() if name.startswith("die-") and face}
        # A spare face is on record only if those before it are.
        assert typed.items() <= faces.items(), self.story
        assert {name for name in faces if name.endswith("-0")} <= typed.keys(), self.story
        rolls = [key_of(roll.die) for roll in self.fight.rolls.filter(round=number)]
        assert len(rolls) == len(set(rolls)), self.story
        assert set(rolls) >= self.rolled if self.may_roll else set(rolls) == self.rolled, self.story
        assert set(rolls).isdisjoint(faces), self.story
        answers = draft_from_round(stored).values
        for name in (*CHOICES[self.fight.forum.system], "words"):
            assert answers.get(name, "") == shown.get(name, ""), (name, self.story)
        expect(self.page.locator(".log .entry")).to_have_count(number, timeout=PATIENCE_MS)
        assert self.fight.log.count() == number, self.story
        self.page.wait_for_timeout(PAUSE_MS)


def test_the_round_is_resolved_on_what_the_screen_showed(phone, sign_in, gm, server_faces, seed):
    sign_in(phone, gm)
    system = SYSTEMS[seed % len(SYSTEMS)]
    sheets = [sheet | {"side": str(side)} for side, sheet in enumerate(PAIRS[system])]
    sheets *= 1 if (seed + 1) % CROWDED else 2
    fight = make_fight(ForumFactory(owner=gm, system=system, language="ru"), *sheets)
    phone.add_init_script(WATCH)
    phone.goto(fight.gm_url)
    player = Gm(phone, fight, random.Random(seed))
    for number in range(1, ROUNDS + 1):
        player.play_round(number)
        if phone.locator(".finished").count():
            break
