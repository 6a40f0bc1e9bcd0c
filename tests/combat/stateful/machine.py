"""What every rule of the stateful test works with: a fight, and ways of pressing its buttons."""

import random
from unittest import mock

from django.db import transaction
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize

from combat.drafting.fields import TICKED
from tests.combat.gm_page import Page, Tab
from tests.combat.stateful.table import Table


class FightMachine(RuleBasedStateMachine):
    def __init__(self, system, board):
        super().__init__()
        self.system, self.board, self.table = system, board, None
        board.posts.clear()
        self.undone = transaction.atomic()
        self.undone.__enter__()
        dice = random.Random(0)
        self.dice = mock.patch("combat.services.rolls.random_face", lambda n: dice.randint(1, n))
        self.dice.start()

    def teardown(self):
        self.dice.stop()
        transaction.set_rollback(True)
        self.undone.__exit__(None, None, None)

    @initialize(
        with_boss=st.booleans(),
        with_links=st.booleans(),
        begins_hidden=st.booleans(),
        rounds=st.integers(0, 2),
    )
    def begin(self, with_boss, with_links, begins_hidden, rounds):
        self.table = Table(
            self.system, with_boss=with_boss, with_links=with_links, begins_hidden=begins_hidden
        )
        self.gm_page = self.table.gm_page
        self.table.link_thread(self.board)
        for _round in range(rounds):
            self.press("roll_resolve")

    def corrections(self):
        fight = self.table.fight
        begun = fight.drafts.filter(number__lte=fight.round_count).order_by("number")
        return list(begun.values_list("number", flat=True))

    def where(self, chance):
        """The present round, or a correction."""
        fight = self.table.fight
        if fight.finished or (fight.round_count and chance.random() < 0.3):
            return [chance.choice(self.corrections() or range(1, fight.round_count + 1))]
        return []

    def press(self, action, typed=None, where=()):
        """As the page's script does on a bad connection: twice."""
        self.table.open(*where)
        tab = Tab(self.gm_page)
        step = tab.step(typed or {}, action)
        assert tab.post(step).status_code == 200
        before = self.table.fight
        assert tab.post(step).status_code == 200
        after = self.table.fight
        assert (after.version, after.roll_count) == (before.version, before.roll_count)

    def submit(self, name, *args, **typed):
        """A form and its repeat. None if the page leads elsewhere."""
        address = self.gm_page.url(name, *args)
        form = self.gm_page.client.get(address)
        if form.status_code != 200:
            return None
        fields = Page(form).fields | typed
        answer = self.gm_page.client.post(address, fields)
        before = self.table.fight
        assert self.gm_page.client.post(address, fields).status_code in {200, 302, 404}
        after = self.table.fight
        assert (after.version, after.roll_count) == (before.version, before.roll_count)
        return answer

    def edits(self, chance, where):
        sheet = self.table.open(*where).context["preview"]
        dice = [field for field in sheet.page_dice if not field.roll]
        typed = {
            field.name: chance.choice(
                ["", *[str(chance.randint(1, min(field.die.sides, 100)))] * 3]
            )
            for field in chance.sample(dice, chance.randint(0, len(dice)))
        }
        choices = [each for each in sheet.table.controls if each.options or each.kind == "flag"]
        for control in chance.sample(choices, min(len(choices), chance.randint(0, 2))):
            typed[control.name] = chance.choice([*control.options] or ["", TICKED])
        return typed | ({"words": f"Words {chance.random()}"} if chance.random() < 0.2 else {})
