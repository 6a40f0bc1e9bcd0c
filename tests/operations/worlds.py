"""What the tests of every route share: a forum to try it on, and a record of what it writes."""

import re
from contextlib import contextmanager

from django.db import connection, transaction

from characters.applications.services import application_relink
from combat.models import Correction
from combat.services.players import player_link_issue
from forums.services.accounts import invitation_create, user_reset_path
from tests.factories.forums import MembershipFactory, UserFactory
from tests.operations.sagas import make_saga

BOOKKEEPING = {"django_session", "forums_throttle", "combat_cachedodds"}


class World:
    """A forum with one of everything that a route can name."""

    def __init__(self):
        self.owner = UserFactory()
        self.forum = forum = make_saga("wolves", self.owner)
        self.helper = MembershipFactory(forum=forum)
        self.fight = fight = forum.encounters.get(finished=False)
        fight.show_odds = False
        fight.save()
        character = fight.participants.get(fighter="f1").character
        application = forum.application_set.get(status="waiting")
        application.portrait = character.portrait.name
        application.save()
        *_, user_code, reset, _end = user_reset_path(UserFactory()).split("/")
        self.tokens = {
            "join": invitation_create(forum=forum).split("/")[-2],
            "reset": reset,
            "application": application_relink(application=application),
            "player": player_link_issue(character=character).split("/")[-2],
        }
        self.ids = {
            "forum_id": forum.public_id,
            "fight_id": fight.public_id,
            "tournament_id": forum.tournaments.earliest("pk").public_id,
            "character_id": character.public_id,
            "idle_id": forum.character_set.get(name="Новенький").public_id,
            "application_id": application.public_id,
            "entry_id": forum.entry_set.filter(common=False)[0].public_id,
            "beast_id": forum.beast_set.all()[0].public_id,
            "membership_id": self.helper.public_id,
            "invitation_id": forum.invitations.get().public_id,
            "correction_id": Correction.objects.create(encounter=fight, number=1).pk,
            "stamp": character.portrait_stamp,
            "check_key": forum.checks.get().key,
            "uidb64": user_code,
        }

    def path(self, route, *, with_token=True, **instead):
        values = self.ids | {"number": 1, "corrected": 1, "seen": 0, "prefix": "f1", "step": "age"}
        values |= {"what": "characters", "extension": "csv", "uid": values.get("uid", "0" * 10)}
        values |= {"key": "clash", "system": "duel", "field_kind": "text", "field_key": "xf0"}
        values["outcome"] = "hit"
        values["chapter_name"] = "round"
        values["digits"] = "2b62b8"
        values["kind"] = "change" if "rulings" in route else "move"
        if route.startswith("host/"):
            values["number"] = self.helper.user_id
        if route.startswith("k/"):
            values["token"] = self.tokens[route.split("/")[1]] if with_token else "b" * 28
        return "/" + re.sub(r"<(\w+)>", lambda name: str((values | instead)[name[1]]), route)


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@contextmanager
def writes():
    """The names of the tables that change inside the block."""
    written = set()

    def note(run, sql, *rest):
        result = run(sql, *rest)
        table = re.match(r'(?:INSERT (?:OR IGNORE )?INTO|UPDATE|DELETE FROM) "?(\w+)', sql)
        if table and (sql.startswith("INSERT") or rest[-1]["cursor"].rowcount):
            written.add(table[1])
        return result

    with connection.execute_wrapper(note):
        yield written
