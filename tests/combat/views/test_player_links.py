import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse

from characters.sheets.fighters import character_fighter
from combat.models import Encounter, PlayerLink
from combat.services.encounters import Entrant, encounter_create
from combat.services.players import player_link_issue
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight_of_characters


class Player:
    def __init__(self, fight, character, prefix):
        self.client, self.fight, self.prefix = Client(), fight, prefix
        self.link = player_link_issue(character=character)
        self.url = f"{self.link}{fight.public_id}/"

    def look(self):
        return self.client.get(self.link)

    def declare(self, number=1, *, roll_for_me=False, extra=(), **answers):
        fields = {f"{self.prefix}-{name}": value for name, value in answers.items()} | dict(extra)
        fields |= {"roll_for_me": "on"} if roll_for_me else {}
        return self.client.post(self.url, {"action": "declare", "round": number, **fields})

    def roll(self, number=1):
        return self.client.post(self.url, {"action": "roll", "round": number})


@pytest.fixture
def characters(forum):
    return [CharacterFactory(forum=forum, name=name) for name in ("Цапля", "Куница")]


@pytest.fixture
def fight(forum, characters):
    fight = make_fight_of_characters(forum, *characters)
    Encounter.objects.update(players_act=True)
    return fight


@pytest.fixture
def heron(fight, characters):
    return Player(fight, characters[0], "f1")


@pytest.fixture
def marten(fight, characters):
    return Player(fight, characters[1], "f2")


def press(gm_client, fight, action, **fields):
    fight.refresh_from_db()
    fields |= {"version": fight.version, "action": action}
    return gm_client.post(fight.gm_url, fields, headers={"HX-Request": "true"})


def declared(fight):
    return fight.drafts.get(number=1).values


def together(*requests):
    gate = Barrier(len(requests))

    def run(request):
        gate.wait()
        try:
            return request().status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(run, requests))


def test_two_who_ask_to_be_rolled_for_leave_the_gm_only_to_confirm(gm_client, fight, heron, marten):
    heron.declare(roll_for_me=True, strength="2", extra={"post_url": "https://forum.example/p1"})
    assert not fight.rolls.exists()
    marten.declare(roll_for_me=True)
    press(gm_client, fight, "resolve")
    stored = fight.log.get()
    assert stored.record["actions"]["f1"]["boost"] == {"strength": 2}
    assert {roll.origin for roll in fight.rolls.all()} == {"player"}
    assert stored.player_posts == [["f1", "https://forum.example/p1"]]


def test_nobody_rolls_before_all_have_declared(fight, heron, marten):
    heron.declare()
    assert "The dice wait until everyone has declared" in heron.roll().text
    assert not fight.rolls.exists()


def test_a_player_rolls_their_own_dice_once(fight, heron, marten):
    heron.declare()
    marten.declare()
    heron.roll()
    heron.roll()
    assert [(roll.fighter, roll.purpose) for roll in fight.rolls.all()] == [
        ("f1", "reaction"),
        ("f1", "agility"),
    ]


def test_a_declaration_is_hidden_from_the_other_side_until_all_are_in(heron, marten):
    heron.declare(do="defend", agility="2")
    before = marten.look()
    assert [(other.declared, other.declaration) for other in before.context["state"].others] == [
        (True, "")
    ]
    assert "f1-" not in before.text
    assert "defend" not in heron.look().context["parts"][0].source
    marten.declare()
    assert marten.look().context["state"].others[0].declaration == "defend, agility +2"


def test_a_forum_can_show_declarations_as_they_arrive(forum, heron, marten):
    forum.hide_declarations = False
    forum.save()
    heron.declare(do="defend")
    assert marten.look().context["state"].others[0].declaration == "defend"


def test_a_player_cannot_write_anything_but_their_own_declaration(fight, heron, marten):
    heron.declare(
        do="defend", order="9", extra={"f2-do": "idle", "die-f1-reaction-0": "6", "words": "!"}
    )
    assert declared(fight) == {"f1-do": "defend"} | dict.fromkeys(
        ["f1-strength", "f1-agility", "f1-reaction", "f1-no_dodge"], ""
    )


def test_a_declaration_can_be_changed_until_all_are_in_and_not_after(fight, heron, marten):
    heron.declare(do="defend")
    heron.declare(do="attack")
    marten.declare(roll_for_me=True)
    assert "are closed" in heron.declare(do="idle").text
    assert declared(fight)["f1-do"] == "attack"


def test_nobody_declares_after_seeing_dice_that_the_gm_rolled(gm_client, fight, heron, marten):
    press(gm_client, fight, "roll")
    assert "form" not in heron.look().context
    assert "are closed" in heron.declare(do="defend").text


def test_a_second_tap_on_the_last_declaration_is_no_error(heron, marten):
    heron.declare()
    assert [marten.declare(do="defend").status_code for _tap in range(2)] == [302, 302]


def test_an_illegal_boost_is_explained_and_the_rest_is_kept(fight, heron):
    response = heron.declare(do="defend", strength="2", agility="1")
    assert "There are only 2 floating points" in response.text
    assert response.context["form"].values()["f1-do"] == "defend"
    assert not fight.drafts.exists()


def test_a_form_from_an_old_round_changes_nothing(gm_client, fight, heron):
    press(gm_client, fight, "roll_resolve")
    assert "has moved on" in heron.declare(1, do="defend").text
    assert not fight.drafts.get().declarations.exists()


def test_the_gm_returns_a_declaration_with_a_comment(gm_client, fight, heron, marten):
    heron.declare(strength="2")
    url = reverse("combat:return", args=[fight.public_id, "f1"])
    gm_client.post(url, {"version": fight.version, "comment": "В посте нет удара"})
    marten.declare(roll_for_me=True)
    assert "В посте нет удара" in heron.look().text
    assert not fight.rolls.exists()
    heron.declare(strength="", roll_for_me=True)
    assert fight.rolls.exists()


def test_the_gm_is_stopped_from_confirming_what_they_have_not_seen(gm_client, fight, heron):
    page = gm_client.get(fight.gm_url).context
    heron.declare(do="defend")
    response = press(
        gm_client, fight, "roll_resolve", drawn=page["drawn"], **page["preview"].shown_values
    )
    assert "changed elsewhere" in response.text
    assert declared(fight)["f1-do"] == "defend"
    assert not fight.rolls.exists()


def test_the_gm_declares_for_an_npc_before_the_player_rolls(gm_client, forum, characters):
    entrants = [
        Entrant(character_fighter(characters[0]), "1", characters[0]),
        Entrant({"name": "Волк"}, "2"),
    ]
    fight = encounter_create(forum=forum, entrants=entrants)
    Encounter.objects.update(players_act=True)
    Player(fight, characters[0], "f1").declare(roll_for_me=True)
    assert not fight.rolls.exists()
    assert press(gm_client, fight, "declare").context["preview"].is_ready
    assert {(roll.fighter, roll.origin) for roll in fight.rolls.all()} == {
        ("f1", "player"),
        ("f2", "server"),
    }


def test_the_gms_page_is_told_when_something_arrives(gm_client, fight, heron):
    url = reverse("combat:pulse", args=[fight.public_id, fight.revision])
    assert "HX-Trigger" not in gm_client.get(url)
    heron.declare()
    assert "catch-up" in gm_client.get(url)["HX-Trigger"]


def test_a_link_does_nothing_in_a_fight_that_does_not_use_links(fight, heron):
    Encounter.objects.update(players_act=False)
    heron.declare(do="defend")
    assert not fight.drafts.exists()


def test_a_link_opens_no_fight_of_other_characters(forum, heron):
    other = make_fight_of_characters(forum)
    assert heron.client.get(f"{heron.link}{other.public_id}/").status_code == 404


def test_links_are_shown_once_and_can_be_revoked(gm_client, client, fight, characters):
    page = reverse("combat:players", args=[fight.public_id])
    links = re.findall(
        r'value="http://testserver(/k/player/[^"]+)"', gm_client.post(page, {"on": ""}).text
    )
    assert [client.get(link).status_code for link in links] == [200, 200]
    assert "/k/player/" not in gm_client.get(page).text
    gm_client.post(page, {"revoke": characters[0].public_id})
    assert sorted(client.get(link).status_code for link in links) == [200, 404]


def test_a_new_link_ends_the_old_one(gm_client, heron, characters):
    gm_client.post(reverse("combat:player_link", args=[characters[0].public_id]), {"issue": ""})
    assert heron.look().status_code == 404


def test_a_link_leaks_nowhere(gm_client, client, fight, characters, heron, marten):
    heron.declare(roll_for_me=True)
    marten.declare(roll_for_me=True)
    own = heron.look()
    press(gm_client, fight, "resolve")
    token = heron.link.split("/")[-2]
    pages = [fight.get_absolute_url(), characters[0].get_absolute_url()]
    pages += [
        reverse(f"combat:{name}", args=[fight.public_id])
        for name in ("download", "fight_feed", "whole", "gm_page")
    ]
    assert not [page for page in pages if token in gm_client.get(page).text]
    assert token not in own.context["parts"][0].source + marten.look().text
    assert not PlayerLink.objects.filter(digest=token).exists()
    assert own["Referrer-Policy"] == "strict-origin"


@pytest.mark.django_db(transaction=True)
def test_rolls_that_arrive_together_are_made_once(fight, heron, marten):
    heron.declare()
    marten.declare()
    assert set(together(*[heron.roll, marten.roll] * 4)) == {302}
    rolls = list(fight.rolls.all())
    assert len({roll.die for roll in rolls}) == len(rolls) >= 4
    assert [roll.number for roll in rolls] == list(range(1, len(rolls) + 1))


@pytest.mark.django_db(transaction=True)
def test_a_change_that_races_the_dice_either_precedes_them_or_is_refused(fight, heron, marten):
    heron.declare(do="attack", roll_for_me=True)
    changed, _closed = together(
        lambda: heron.declare(do="defend", roll_for_me=True),
        lambda: marten.declare(roll_for_me=True),
    )
    # Reaction is rolled only if both were attacking at that moment.
    reacted = fight.rolls.filter(purpose="reaction").exists()
    assert (changed, declared(fight)["f1-do"]) == ((200, "attack") if reacted else (302, "defend"))


def test_a_declaration_for_the_next_round_leaves_the_post_under_copy(gm_client, fight, heron):
    press(gm_client, fight, "roll_resolve")
    heron.declare(2)
    result, request = gm_client.get(fight.gm_url).context["offers"]
    assert (result.resolved.number, request.is_folded) == (1, True)


def test_nobody_who_is_rolled_for_is_told_to_roll(gm_client, fight, heron, marten):
    heron.declare(roll_for_me=True)
    marten.declare()
    [post] = gm_client.get(fight.gm_url).context["offers"][0].parts
    assert "Куница" in post.source
    assert "Цапля" not in post.source


def step(player, number, action="", **fields):
    layout = player.look().context["layout"]
    sent = {"step": f"a1b2c3d4-{number}", "round": 1, "layout": layout, "action": action}
    return player.client.post(player.url, sent | fields, headers={"HX-Request": "true"})


def test_a_players_edits_are_echoed_and_not_stored_until_they_declare(fight, heron):
    form = step(heron, 1, **{"f1-do": "defend", "post_url": "htt"}).context["form"]
    assert (form.values()["f1-do"], form["roll_for_me"].value()) == ("defend", True)
    assert not form.errors
    assert not fight.drafts.exists()


def test_a_late_copy_of_a_declaration_does_not_undo_its_change(fight, heron, marten):
    for number, deed in ((1, "defend"), (2, "idle"), (1, "defend")):
        step(heron, number, "declare", **{"f1-do": deed})
    assert declared(fight)["f1-do"] == "idle"


def test_a_player_does_not_declare_on_a_state_that_they_have_not_seen(fight, heron):
    reply = step(heron, 1, "declare", layout="another", **{"f1-do": "defend"}).context["reply"]
    assert "Look it over" in reply.refusal
    assert not fight.drafts.exists()


def test_a_replaced_links_open_page_is_told_so(heron, characters):
    player_link_issue(character=characters[0])
    answer = heron.client.post(heron.url, {"step": "a1b2c3d4-1"}, headers={"HX-Request": "true"})
    assert (answer.status_code, answer.text) == (
        404,
        "This link no longer works. Ask your GM for a new one.",
    )
