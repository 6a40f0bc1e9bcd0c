import pytest
from django.urls import reverse

from combat.models import Encounter
from tests.combat.gm_page import GmPage, Page, text_of
from tests.combat.helpers import SYSTEMS
from tests.factories.characters import BeastFactory, CharacterFactory
from tests.factories.combat import make_fight, make_fight_of_characters
from tests.factories.forums import ForumFactory


@pytest.fixture
def start(gm_client):
    def start(forum, typed=(), *, taps=1):
        url = reverse("combat:new", args=[forum.public_id])
        data = Page(gm_client.get(url)).fields | {"row": ["1", "2"], "start": ""} | dict(typed)
        return [gm_client.post(url, data, follow=True) for _tap in range(taps)][-1]

    return start


def names(encounter):
    return [fighter.name for fighter in encounter.current.fighters]


@pytest.mark.parametrize("system", SYSTEMS)
def test_two_characters_start_one_fight_even_on_a_double_tap(gm, start, system):
    forum = ForumFactory(owner=gm, system=system)
    for name in ("Ash", "Birch"):
        CharacterFactory(forum=forum, name=name)
    assert "Fight: Ash — Birch" in Page(start(forum, taps=2)).posts["opening"]
    assert Encounter.objects.get().participants.exclude(character=None).count() == 2


def test_fighters_can_be_made_up_on_the_spot(forum, start):
    start(forum, {"row1-sheet-name": "Ash", "row1-sheet-strength": "4", "row2-sheet-name": "Birch"})
    assert [fighter.health for fighter in Encounter.objects.get().current.fighters] == [18, 10]


def test_beasts_come_in_groups_whose_labels_stay_unique(forum, start, gm_client):
    CharacterFactory(forum=forum, name="Ash")
    wolf = BeastFactory(forum=forum, name="Wolf").public_id
    start(forum, {"row2-who": wolf, "row2-count": "3"})
    gm_page = GmPage(gm_client, Encounter.objects.get())
    gm_page.submit("join", **{"row1-who": wolf, "row1-side": "2", "start": ""})
    gm_page.press("roll_resolve")
    assert names(gm_page.encounter) == ["Ash", "Wolf 1", "Wolf 2", "Wolf 3", "Wolf 4"]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"row2-count": "50"}, "at most 50 fighters"),
        ({"row2-count": "2", "row2-side": "1"}, "at least two sides"),
    ],
)
def test_a_lineup_that_cannot_fight_is_refused_and_kept(forum, start, typed, message):
    CharacterFactory(forum=forum)
    typed = typed | {"row2-who": BeastFactory(forum=forum).public_id, "title": "At dawn"}
    page = Page(start(forum, typed))
    assert message in page.text
    assert typed.items() <= page.fields.items()
    assert not Encounter.objects.exists()


def test_a_character_cannot_fight_itself(forum, start):
    ash = CharacterFactory(forum=forum, name="Ash")
    assert "Ash is chosen twice" in text_of(start(forum, {"row2-who": ash.public_id}))


def test_a_fight_keeps_the_sheets_and_house_rules_it_began_with(gm):
    forum = ForumFactory(owner=gm, house_rules={"bonus_cap": 1})
    ash, birch = CharacterFactory.create_batch(2, forum=forum, build={"strength": 1})
    make_fight_of_characters(forum, ash, birch)
    forum.house_rules, ash.build = {}, {"strength": 3}
    forum.save()
    ash.save()
    setup = Encounter.objects.get().referee.setup
    assert (setup.rules.bonus_cap, setup.fighters[0].strength) == (1, 1)


def test_the_gm_is_warned_while_a_character_is_in_two_running_fights(forum, gm_client):
    ash, birch, cedar = (CharacterFactory(forum=forum, name=name) for name in ("Ash", "B", "C"))
    first = GmPage(gm_client, make_fight_of_characters(forum, ash, birch))
    warning = "Also in another fight: Ash"
    assert warning not in first.page.text
    new_fight = gm_client.get(reverse("combat:new", args=[forum.public_id]))
    assert new_fight.text.count("<small>in a fight</small>") == 2
    second = GmPage(gm_client, make_fight_of_characters(forum, ash, cedar))
    assert warning in second.page.text
    first.submit("end")
    assert warning not in second.reload().text


def test_a_fight_with_nothing_on_record_can_be_deleted(forum, gm_client):
    gm_client.post(reverse("combat:delete", args=[make_fight(forum).public_id]))
    assert not Encounter.objects.exists()
