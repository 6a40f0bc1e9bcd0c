"""A list makes the same number of queries however many rows it has."""

from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from combat.drafting.preview import RoundPreview
from combat.services.drafts import draft_of
from combat.services.rounds import fight_end, round_roll_and_resolve
from forums.models import Membership
from tests.factories.characters import (
    ApplicationFactory,
    BeastFactory,
    CharacterFactory,
    EntryFactory,
)
from tests.factories.combat import make_fight, make_fight_of_characters
from tests.factories.forums import ForumFactory, UserFactory
from tests.factories.tournaments import make_tournament

TOUGH = {"strength": 2, "agility": 2, "reaction": 2, "traits": [{"name": "Hide", "health": 9999}]}
OF_THE_FORUM = (
    *("characters:roster", "characters:catalogue", "characters:applications", "combat:list"),
    *("combat:standings", "combat:forum_feed", "combat:new", "forums:team", "forums:rules"),
    "tournaments:list",
)
OF_THE_FIGHT = ("fight", "gm_page", "rolls", "whole", "fight_feed", "download")


def play(fight):
    round_roll_and_resolve(preview=RoundPreview(fight, draft_of(fight)))


def add_rows(forum, gm, hero, long_fight):
    ForumFactory(owner=gm)
    ForumFactory()
    Membership.objects.create(forum=forum, user=UserFactory())
    entries = [EntryFactory(forum=forum)]
    BeastFactory(forum=forum, entries=entries)
    ApplicationFactory(forum=forum, entries=entries)
    rival = CharacterFactory(forum=forum, entries=entries, player_name="A player")
    hero.history.create(author="GM", reason="Grew", wording={})
    fight_end(encounter=make_fight_of_characters(forum, hero, rival), winner=None, reason="")
    make_fight_of_characters(forum, hero, rival)
    fight_end(encounter=make_tournament(forum, [hero, rival]).fights.get(), winner="2", reason="")
    play(long_fight)


def test_no_list_asks_row_by_row(gm, gm_client, forum):
    hero = CharacterFactory(forum=forum)
    long_fight = make_fight(forum, TOUGH | {"name": "One"}, TOUGH | {"name": "Two"})
    pages = [
        *map(reverse, ("home", "combat:inbox")),
        *(reverse(name, args=[forum.public_id]) for name in OF_THE_FORUM),
        *(reverse(f"combat:{name}", args=[long_fight.public_id]) for name in OF_THE_FIGHT),
        *(reverse(f"characters:{name}", args=[hero.public_id]) for name in ("detail", "history")),
        reverse("characters:edit", args=[hero.public_id]),
        reverse("characters:download", args=[forum.public_id, "characters", "csv"]),
    ]
    clients = {"GM": gm_client, "visitor": Client()}

    def queries_of(page, who):
        cache.clear()
        with CaptureQueriesContext(connection) as queries:
            assert clients[who].get(page).status_code == 200 or who == "visitor", page
        return len(queries)

    counts = []
    for more in (21, 10):  # The first fills every list that shows only its latest rows.
        for _row in range(more):
            add_rows(forum, gm, hero, long_fight)
        counts.append({(page, who): queries_of(page, who) for page in pages for who in clients})
    assert counts[0] == counts[1]
