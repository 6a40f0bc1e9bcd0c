"""A forum with one fight, and what the test itself knows must be true of it."""

import io
import re
from datetime import timedelta

from django.db import transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from characters.ledger.rewards import Reward, rewards_set
from characters.sheets.reading import Sheets
from combat.models import Encounter, Participant
from combat.narration.story import last_used_in
from combat.rules.fingerprint import shown
from combat.rules.recorded import dice_of
from combat.services.players import player_link_issue
from forumfight.archive.importing import forum_import
from forums.models import Forum
from tests.combat.gm_page import GmPage, Page
from tests.combat.helpers import replayed
from tests.combat.systems.custom.files import everything
from tests.conftest import client_of
from tests.factories.characters import CharacterFactory, EntryFactory, extra_field
from tests.factories.combat import make_fight_of_characters
from tests.factories.forums import ForumFactory, UserFactory
from tests.operations.archives import exported, rows_of

PACES = ("in_turn", "together", "one_by_one")  # each stands for a defined system
HIDDEN_POOL = "breath"  # of theirs
FAME = {"won": 5, "lost": 1, "drawn": 2}


class Table:
    def __init__(self, system, *, with_links, begins_hidden, with_boss=False):
        self.gm = UserFactory()
        rules = {"definition": everything(system)} if system in PACES else {"system": system}
        self.forum = ForumFactory(owner=self.gm, post_style={"layout": "detailed"}, **rules)
        self.fame = extra_field(self.forum, "Fame")
        rewards_set(forum=self.forum, rewards={self.fame.key: Reward(**FAME)})
        self.characters = [
            CharacterFactory(forum=self.forum, name=name, hidden=hidden, is_npc=hidden)
            for name, hidden in (
                ("Ash", False),
                ("Birch", begins_hidden),
                ("Cedar", False),
                ("Elm", True),
            )
        ]
        if with_boss and system not in PACES:
            EntryFactory(forum=self.forum, name="Sweep", numbers={"targets": 3}, common=True)
            self.characters[1].build = {"extra_attacks": 2}
            self.characters[1].save()
        fight = make_fight_of_characters(self.forum, *self.characters[:2], title="At the ford")
        Encounter.objects.filter(pk=fight.pk).update(players_act=with_links)
        self.links = {
            each: f"{player_link_issue(character=each)}{fight.public_id}/"
            for each in self.characters
            if not each.is_npc
        }
        self.gm_page = GmPage(client_of(self.gm), fight)
        self.visitor = GmPage(Client(), fight)
        self.played_by = {"f1": self.characters[0], "f2": self.characters[1]}
        self.entered_hidden = {"f2"} if begins_hidden else set()
        self.revealed, self.copied, self.rolls = set(), set(), []
        self.may_die = set()  # the players' characters whose death the GM has ever confirmed

    @property
    def fight(self):
        return self.gm_page.encounter

    @property
    def secretive(self):
        return self.entered_hidden | {key for key, each in self.played_by.items() if each.hidden}

    @property
    def hidden(self):
        return self.secretive - self.revealed

    def open(self, corrected=None):
        self.gm_page.path = (
            self.gm_page.url("correct", corrected) if corrected else self.gm_page.url("gm_page")
        )
        return self.gm_page.reload()

    def link_thread(self, board):
        self.forum.url = board.url
        self.forum.save(update_fields=["url"])
        address = f"{board.url}/viewtopic.php?id=7"
        Encounter.objects.filter(pk=self.gm_page.pk).update(thread_url=address)

    def miss_the_deadline(self):
        late = timezone.now() - timedelta(hours=1)
        Encounter.objects.filter(pk=self.gm_page.pk).update(deadline=late)

    @staticmethod
    def what_it_tells(stored):
        return (
            stored.number,
            repr(stored.played.events),
            repr(stored.after),
            stored.words,
            repr(stored.story.get("lines")),
        )

    def check_file(self):
        """It replays to what the pages show, and no roll is ever missing or changed."""
        fight, answer = self.fight, self.visitor.client.get(self.gm_page.url("download"))
        if answer.status_code == 403:
            assert self.hidden
            answer = self.gm_page.client.get(self.gm_page.url("download"))
        file = replayed(answer.getvalue())
        logged = [(each.played.events, each.after, each.fingerprint) for each in fight.log]
        assert [(each.events, each.state, each.fingerprint) for each in file.rounds] == logged
        assert fight.last_used == last_used_in(fight.log.last().story if logged else {})
        page = self.visitor.get("fight")
        assert page.context["fight"].finished == file.state.is_over
        assert [each.fingerprint for each in page.context["log"]] == [
            shown(each.fingerprint) for each in file.rounds[:-11:-1]
        ]
        assert {
            tile.name: [gauge.left for gauge in tile.gauges]
            for tile in page.context["fighter_statuses"]
        } == {
            each.name: [
                max(left, 0)
                for pool, (left, _most) in each.pools.items()
                if each.id not in self.hidden and pool != HIDDEN_POOL
            ]
            for each in file.state.fighters
        }
        rolls = [
            *file.spare_rolls,
            *(r for each in file.rounds for r in dice_of(each.record).rolls),
        ]
        rolls = sorted((roll.number, roll.round, roll.die, roll.face) for roll in rolls)
        assert [number for number, *_rest in rolls] == list(range(1, fight.roll_count + 1))
        assert rolls[: len(self.rolls)] == self.rolls
        self.rolls = rolls

    def check_rewards(self):
        """A sheet has the reward for the fight as it stands now, once, or else none at all."""
        fight, due = self.fight, {}
        for each in fight.participants.all() if fight.aftermath is not None else ():
            fighter = fight.current.by_id.get(each.fighter)
            if each.character and fighter and fighter.status != "dead":
                due[each.character] = 0 if each.character.is_npc else FAME[each.result]
        for character in self.forum.character_set.all():
            assert self.fame.value_in(character.extras) == due.get(character, 0)

    def check_lives(self):
        """Nobody's character is dead or out unconfirmed, and no harm lasts without the rule."""
        fighters, sheets = self.fight.current.fighters, Sheets(Forum.objects.get(pk=self.forum.pk))
        dead = {self.played_by[each.id] for each in fighters if each.status == "dead"}
        for character in sheets.forum.character_set.all():
            sheet_data = sheets.read(character)
            life = sheets.system.life(sheet_data)
            if life.dead or life.out_as or character in dead:
                assert character.is_npc or character in self.may_die
            if getattr(sheets.rules, "after_fight", "") == "healed":
                assert not sheet_data.build.harm.taken

    def check_hidden(self):
        fight, hidden = self.fight, self.hidden
        assert fight.hidden == hidden
        if not hidden:
            return
        own_rolls = set(fight.rolls.filter(fighter__in=hidden).values_list("number", flat=True))
        if own_rolls or hidden & fight.current.by_id.keys():
            assert self.visitor.client.get(self.gm_page.url("download")).status_code == 403
        numbers = sorted(set(fight.rounds.values_list("number", flat=True)))[-3:]
        addresses = [self.gm_page.url(name) for name in ("fight", "rolls", "fight_feed", "odds")]
        addresses += [self.gm_page.url("poll", 0), *(self.gm_page.url("round", n) for n in numbers)]
        addresses += [reverse("combat:forum_feed", args=[self.forum.public_id])]
        players = {self.played_by.get(fighter) for fighter in hidden}
        addresses += [link for each, link in self.links.items() if each not in players]
        texts = list(self.open().posts.values())
        for address in addresses:
            answer = self.visitor.client.get(address)
            texts.append(answer.text)
            for roll in (answer.context or {}).get("rolls") or ():
                assert roll.number not in own_rolls or roll.die.sides is roll.die.face is None
        # A name is checked only if every fighter who has borne it is hidden.
        names = {each.name for each in players - {None}}
        names -= {each.name for key, each in self.played_by.items() if key not in hidden}
        for name in names:
            number = rf"{name}(?:\[/b\])?(?::| —| rolls| takes) (?:[a-z]+ )?[-+−]?\d.{{0,40}}"
            assert not [found for text in texts for found in re.findall(number, text)]

    def check_participants(self):
        fight = self.fight
        joining = fight.drafts.filter(number=fight.round_count + 1).values_list("joins", flat=True)
        expected = set(fight.current.by_id)
        expected |= {sheet["id"] for joins in joining for sheet in joins if not fight.finished}
        assert set(fight.participants.values_list("fighter", flat=True)) == expected
        fighting = [self.played_by[key].pk for key in expected if key in self.played_by]
        listed = Participant.objects.filter(character__forum=self.forum)
        assert sorted(listed.values_list("character", flat=True)) == sorted(set(fighting))
        assert {bool(each.result) for each in fight.participants.all()} == {fight.finished}

    def check_copy(self):
        log, page = list(self.fight.log), self.open()
        assert all(self.what_it_tells(each) in self.copied for each in log if each.posted)
        assert page.text.count('data-copy="#preview') == 0
        if log:
            due = next((each for each in log if not each.posted), log[-1])
            assert page.context["offers"][0].resolved == due
            assert shown(due.fingerprint) in page.posts["result"].replace("\u2060", "")
            assert page.posts["result"] == self.gm_page.get("round_post", due.number).posts["post"]

    def check_thread(self):
        """A round has the link of each post that it took, once, after any undo or correction."""
        links = dict(self.fight.log.values_list("number", "player_posts"))
        for post in self.fight.thread_posts.filter(is_taken=True, round__in=links):
            for fighter in post.fighters:
                holders = [n for n, own in links.items() for it in own if it == [fighter, post.url]]
                assert holders == [post.round]

    def check_archive(self):
        archive = exported(self.forum)
        with transaction.atomic():
            copy = forum_import(file=io.BytesIO(archive), owner=self.gm, as_copy=True).forum
            assert _without_addresses(exported(copy)) == _without_addresses(archive)
            transaction.set_rollback(True)

    def as_player(self, character):
        answer = Client().get(self.links[character])
        return Page(answer) if answer.status_code == 200 else None


def _without_addresses(archive):
    """A copy beside its original gets new ones."""
    rows, places = rows_of(archive), {}
    for row in rows:
        (fields,) = row.values()
        for name in ("public_id", "character"):
            if fields.get(name):
                fields[name] = places.setdefault(fields[name], len(places) + 1)
    return rows
