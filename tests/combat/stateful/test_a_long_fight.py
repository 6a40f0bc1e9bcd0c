"""Everything that can be done to a fight, through its pages, in random order.

A new action on a fight gets a rule here. `--runs 200` makes that many runs for each system.
"""

import random
from unittest import mock

import pytest
from django.test import Client
from django.urls import reverse
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import invariant, precondition, rule, run_state_machine_as_test

from characters.sheets.aftermath import DIES, SPARED
from combat.drafting.fields import TICKED
from combat.drafting.npcs import RULES
from combat.models import Participant
from combat.reading.teaching import example_line
from forums.services.house_rules import house_rules_save
from tests.combat.gm_page import Page, Tab
from tests.combat.helpers import SYSTEMS
from tests.combat.stateful.machine import FightMachine
from tests.combat.stateful.table import PACES
from tests.combat.systems.custom.files import everything
from tests.combat.systems.custom.sheets import publish

HOUSE_RULES = {
    "duel": {"rule-bonus_cap": ["0", "1", "3"]},
    "wolves": {"rule-rise_on": ["1", "3"]},
    "shinobi": {"rule-all_out": ["10", "30"], "rule-growth": ["formula", "example"]},
}
DEADLY_POOLS = {"wolves": "-wounds", "shinobi": "-health"}
chances = st.integers(0, 10**6).map(random.Random)


def running(machine):
    return not machine.table.fight.finished


def has_rounds(machine):
    return machine.table.fight.round_count


def correcting(machine):
    return machine.corrections()


class LongFight(FightMachine):
    @rule(chance=chances)
    def type(self, chance):
        where = self.where(chance)
        self.press("", self.edits(chance, where), where)

    @rule(chance=chances)
    def roll(self, chance):
        where = self.where(chance)
        dice = self.table.open(*where).context["preview"].page_dice
        self.press(chance.choice(["roll", *(f"roll:{field.name}" for field in dice)]), {}, where)

    @rule(chance=chances)
    def take_posts(self, chance):
        where = self.where(chance)
        state = self.table.open(*where).context["preview"].opening
        system = self.table.fight.system
        lines = (example_line(system, state, without={*state.by_id} - {it}) for it in state.by_id)
        paste = "".join(
            f'[quote="{state.by_id[line.fighter].name}"]{line.text}[/quote]'
            for line in lines
            if line.text and chance.random() < 0.9
        )
        tab = Tab(self.gm_page)
        answer = tab.send(tab.step({"paste": paste}))
        # When everyone skips the turn there is nothing to take, and so no such button.
        ending = answer.context.get("paste_ending") if 'id="take"' in answer.text else ""
        step, rounds = tab.step({}, ending or "take_paste"), self.table.fight.round_count
        for _time in range(2):
            assert tab.post(step).status_code == 200
        if self.table.fight.round_count != rounds + bool(ending):
            assert ending == "take_roll_resolve"
            assert self.table.open().context["doomed"]

    @precondition(running)
    @rule(times=st.integers(1, 3))
    def resolve(self, times):
        if self.table.fight.thread_posts.filter(is_taken=False).exists():
            self.press("forget_paste")
        for _round in range(times):
            self.press("roll_resolve")

    @precondition(running)
    @rule()
    def roll_out(self):
        if len(self.table.fight.current.fighters) == 2:
            with mock.patch("combat.services.rolling_out.ROUNDS_AT_ONCE", 12):
                self.press("roll_out")

    @precondition(has_rounds)
    @rule()
    def undo_or_reopen(self):
        before, fields = self.table.fight.round_count, self.table.open().fields
        for _tap in range(2):
            self.gm_page.client.post(self.gm_page.url("undo"), {"version": fields["version"]})
        assert self.table.fight.round_count == before - 1

    @precondition(has_rounds)
    @rule(chance=chances, adjust=st.booleans())
    def correct_or_adjust(self, chance, adjust):
        number = chance.choice(self.corrections() or range(1, self.table.fight.round_count + 1))
        self.press("", self.edits(chance, [number]), [number])
        self.press("roll", {}, [number])
        before = self.table.fight.fingerprint
        self.submit("review", number, reason="A slip", **({"adjust": ""} if adjust else {}))
        assert not adjust or self.table.fight.fingerprint == before

    @precondition(correcting)
    @rule(chance=chances)
    def discard(self, chance):
        number, before = chance.choice(self.corrections()), self.table.fight.fingerprint
        self.gm_page.client.post(self.gm_page.url("discard", number))
        assert number not in self.corrections()
        sheet = self.table.open(number).context["preview"]
        stored = self.table.fight.log.get(number=number)
        # A roll that was replaced for an adjustment is the one that a later correction starts from.
        logged = stored.record.get("rolls", ())
        if all(roll.entry() in logged for roll in sheet.stored_rolls if roll.replaces):
            assert sheet.played.state == stored.after
        assert self.table.fight.fingerprint == before

    @precondition(lambda machine: machine.table.fight.roll_count)
    @rule(chance=chances, face=st.sampled_from(["", "1"]))
    def replace_a_roll(self, chance, face):
        number = chance.randint(
            max(self.table.fight.roll_count - 8, 1), self.table.fight.roll_count
        )
        self.submit("replace_roll", number, face=face, reason="Rolled on the forum")

    @rule(chance=chances)
    def ruling(self, chance):
        kind, fields = chance.choice(
            [
                ("change", {"amount": chance.choice("1149")}),
                ("roll", {"dice": chance.choice(["1d6", "2d4"])}),
                ("effect", {"rounds": "2", "amount": "1"}),
                ("condition", {"turns": chance.choice(["", "1"])}),
                ("lift", {}),
                ("leave", {}),
            ]
        )
        where = self.where(chance)
        fighter = chance.choice(self.table.open(*where).context["preview"].opening.fighters).id
        self.submit("ruling", *where, kind, fighter=fighter, reason="Mud", **fields)

    @rule(chance=chances)
    def join(self, chance):
        table, character = self.table, chance.choice(self.table.characters[2:])
        row = {"row1-who": character.public_id, "row1-side": chance.choice("12"), "start": ""}
        self.submit("join", *self.where(chance), **row)
        for each in Participant.everyone.filter(encounter=table.gm_page.pk):
            if each.fighter not in table.played_by:
                table.played_by[each.fighter] = character
                table.entered_hidden |= {each.fighter} if character.hidden else set()

    @precondition(running)
    @rule(aim=st.sampled_from([*RULES]), unseen=st.sampled_from(["", TICKED]))
    def leave_an_npc_to_the_server(self, aim, unseen):
        if not self.table.open().context["preview"].npcs.ids:
            self.join(random.Random(0))
        npcs, rolls = self.table.open().context["preview"].npcs.ids, self.table.fight.roll_count
        orders = {"npc_aim": aim, "npc_unseen": unseen}.items()
        self.press("", {f"{npc}-{name}": answer for npc in npcs for name, answer in orders})
        assert self.table.fight.roll_count == rolls
        before, rounds = self.table.open().fields, self.table.fight.round_count
        self.press("resolve" if unseen else "roll_resolve")
        if self.table.fight.round_count > rounds:
            again = self.table.open(rounds + 1).fields
            own = [name for name in before if aim and name.partition("-")[0] in npcs]
            assert [again[name] for name in own] == [before[name] for name in own]

    @precondition(lambda machine: machine.system in DEADLY_POOLS)
    @rule(chance=chances, word=st.sampled_from([DIES, SPARED]))
    def rule_on_a_death(self, chance, word):
        where = self.where(chance)
        if not self.table.open(*where).context["doomed"]:
            blow = {"change": DEADLY_POOLS[self.system], "amount": "40", "reason": "A fall"}
            self.submit("ruling", *where, "change", fighter="f1", **blow)
        for fighter, _name in self.table.open(*where).context["doomed"]:
            self.press(f"{word}:{fighter}", {}, where)
            self.table.may_die |= {self.table.played_by[fighter]} if word == DIES else set()
        if not where:
            self.press("roll_resolve")

    @precondition(lambda machine: machine.system in {"duel", "wolves"})
    @rule(chance=chances, rule=st.sampled_from(["lasting", "lasting", "healed"]))
    def let_harm_last_and_heal_it(self, chance, rule):
        table = self.table
        table.forum.refresh_from_db()
        chosen = table.forum.house_rules | {"after_fight": rule}
        house_rules_save(forum=table.forum, chosen=chosen, user=table.gm)
        step, before = chance.choice(["heal", "hurt"]), table.fight.current
        address = reverse("characters:grow", args=[chance.choice(table.characters).public_id, step])
        fields = Page(self.gm_page.client.get(address)).fields | {"amount": "1"}
        assert self.gm_page.client.post(address, fields).status_code == 302
        assert table.fight.current == before

    @rule(chance=chances)
    def withdraw(self, chance):
        where = self.where(chance)
        if pending := self.table.open(*where).context["pending"]:
            item = chance.choice(pending)
            self.press(f"withdraw:{item.kind}-{item.key}", {}, where)

    @rule(chance=chances)
    def hide_or_show(self, chance):
        character = chance.choice(self.table.characters)
        address = reverse("characters:edit", args=[character.public_id])
        fields = Page(self.gm_page.client.get(address)).fields
        fields["hidden"] = "" if character.hidden else TICKED
        if self.gm_page.client.post(address, fields).status_code == 302:
            character.hidden = not character.hidden

    @rule(chance=chances)
    def name(self, chance):
        character = chance.choice(self.table.characters)
        address = reverse("characters:edit", args=[character.public_id])
        naming = {"gender": chance.choice(["", "m", "f"]), "short_name": chance.choice(["", "Bo"])}
        self.gm_page.client.post(address, Page(self.gm_page.client.get(address)).fields | naming)
        self.submit("names")

    @precondition(lambda machine: machine.table.secretive)
    @rule(chance=chances)
    def reveal(self, chance):
        table = self.table
        chosen = [each for each in sorted(table.secretive) if chance.random() < 0.6]
        self.submit("details", revealed=chosen)
        table.revealed = (table.revealed - table.secretive) | set(chosen)

    @precondition(running)
    @rule()
    def skip(self):
        self.table.miss_the_deadline()
        self.press("default")

    @precondition(lambda machine: machine.table.fight.players_act)
    @rule(chance=chances)
    def declare_by_link(self, chance):
        character = chance.choice([*self.table.links])
        if page := self.table.as_player(character):
            form = page.context.get("form")
            typed = {"roll_for_me": chance.choice(["", TICKED]), "post_url": "https://f.example/1"}
            for control in form.open if form else ():
                typed |= (
                    {control.name: chance.choice([*control.options])} if control.options else {}
                )
            fields = page.fields | typed | {"action": "declare" if form else "roll"}
            assert Client().post(self.table.links[character], fields).status_code in {200, 302}
        self.press("declare")

    @precondition(running)
    @rule(chance=chances, then=st.sampled_from(["", "forget_paste", "take_paste", "take_paste"]))
    def read_the_thread(self, chance, then):
        preview = self.table.open().context["preview"]
        if self.board.posts and chance.random() < 0.3:
            chance.choice(self.board.posts)["message"] += " Edited."
        self.board.post("Somebody", 70, "Well fought!")
        for account, fighter in enumerate(preview.opening.fighters, start=2):
            dice = [field.die for field in preview.die_fields if field.die.fighter == fighter.id]
            rolled = (f"1d{die.sides} = {chance.randint(1, die.sides)}" for die in dice)
            self.board.post(fighter.name, account, "<br>".join(["OOC: attack", *rolled]))
        before = self.table.fight.fingerprint
        self.press("read_thread")
        page = self.table.open()
        unanswered = {name: "-" for name, it in page.fields.items() if "pick-" in name and not it}
        self.press(then, unanswered)
        for changed in page.context["changed_posts"][:1]:
            self.press(f"accept_change:{changed.post.change_name}")
        assert self.table.fight.fingerprint == before

    @precondition(lambda machine: machine.system in HOUSE_RULES)
    @rule(chance=chances)
    def change_a_house_rule(self, chance):
        address = reverse("forums:settings", args=[self.table.forum.public_id])
        before, page = self.conditions(), Page(self.gm_page.client.get(address))
        rules = {name: chance.choice(values) for name, values in HOUSE_RULES[self.system].items()}
        answer = self.gm_page.client.post(address, page.fields | rules)
        if answer.status_code == 200:  # It asks first, if sheets would change.
            answer = self.gm_page.client.post(address, Page(answer).fields)
        assert answer.status_code == 302
        assert self.conditions() == before

    @precondition(lambda machine: machine.system in PACES)
    @rule(pace=st.sampled_from(PACES), health=st.sampled_from(["6", "20"]))
    def publish_a_version(self, pace, health):
        rules, before = everything(pace), self.table.fight.current
        rules["pools"][0]["max"] = health
        self.table.forum.refresh_from_db()
        if rules != self.table.forum.definition:
            publish(self.table.forum, rules, self.table.gm)
        assert self.table.open().context["encounter"].current == before

    def conditions(self):
        pages = [self.gm_page.client.get(each.get_absolute_url()) for each in self.table.characters]
        return [page.context["sheet"].summary.standing.label for page in pages]

    @precondition(running)
    @rule(winner=st.sampled_from(["", "1"]))
    def end(self, winner):
        self.submit("end", winner=winner)

    @precondition(lambda machine: not running(machine))
    @rule(fate=st.sampled_from(["", DIES, SPARED]))
    def apply_the_outcome(self, fate):
        table = self.table
        asked = table.played_by if fate else ()
        self.submit("aftermath", apply="", **{f"{key}-fate": fate for key in asked})
        table.may_die |= {table.played_by[key] for key in asked if fate == DIES}

    @precondition(has_rounds)
    @rule(take_back=st.booleans())
    def copy(self, take_back):
        stored = self.table.open().context["offers"][0].resolved
        self.table.copied.add(self.table.what_it_tells(stored))
        self.press(f"{'un' * (take_back and stored.posted)}posted:{stored.name}")
        assert self.table.fight.log.get(pk=stored.pk).posted != (take_back and stored.posted)

    @invariant()
    def all_is_well(self):
        self.table.check_file()
        self.table.check_hidden()
        self.table.check_participants()
        self.table.check_rewards()
        self.table.check_lives()
        self.table.check_copy()
        self.table.check_thread()
        self.table.check_archive()


@pytest.mark.parametrize("system", [*SYSTEMS, *PACES])
def test_a_fight_stays_true_whatever_is_done_to_it(db, request, system, board):
    runs = request.config.getoption("runs")
    chosen = settings(
        max_examples=runs or (3 if system in SYSTEMS else 2),
        stateful_step_count=40 if runs else 15,
        derandomize=not runs,
        database=None,
        deadline=None,
        phases=["generate"],  # Shrinking would take hours.
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: LongFight(system, board), settings=chosen)
