from datetime import UTC, datetime, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from combat.models import Encounter
from combat.services.players import player_link_issue
from tests.conftest import client_of
from tests.factories.characters import ApplicationFactory
from tests.factories.combat import make_fight, make_fight_of_characters
from tests.factories.forums import ForumFactory, UserFactory

EXAMPLE = {
    "die-f1-reaction-0": 5,
    "die-f1-agility-0": 2,
    "die-f2-reaction-0": 2,
    "die-f2-agility-0": 2,
}


def send(client, fight, **fields):
    fight.refresh_from_db()
    return client.post(fight.gm_url, {"version": fight.version, **fields}, follow=True)


def inbox(client):
    return client.get(reverse("combat:inbox")).context


def waits(listed):
    return [(each.encounter.title, each.wait.text) for each in listed]


@pytest.fixture
def fight(forum):
    return make_fight(forum, title="Мост")


@pytest.fixture
def overdue(fight):
    Encounter.objects.update(deadline=timezone.now() - timedelta(hours=1))
    return fight


def test_a_gm_with_no_forum_is_led_to_make_one(db):
    assert client_of(UserFactory()).get(reverse("combat:inbox")).url == reverse("forums:new")


def test_the_inbox_says_whose_move_it_is_in_every_forum(gm, gm_client, fight):
    ready = make_fight(ForumFactory(owner=gm), title="Брод")
    send(gm_client, ready, **EXAMPLE)
    make_fight(title="Чужой")
    page = inbox(gm_client)
    assert waits(page["for_me"]) == [("Брод", "Everything is in. Confirm the round.")]
    assert waits(page["for_players"]) == [("Мост", "Waiting for posts: Онива, Рюга.")]


def test_the_inbox_names_the_dice_that_are_awaited(gm_client, fight):
    send(gm_client, fight, **{"die-f1-reaction-0": 5})
    assert waits(inbox(gm_client)["for_players"]) == [("Мост", "Waiting for dice: Рюга.")]


def test_a_round_stays_in_the_inbox_until_it_is_marked_as_posted(gm_client, fight):
    send(gm_client, fight, action="resolve", **EXAMPLE)
    assert [(each["first"], each["rounds"]) for each in inbox(gm_client)["unposted"]] == [(1, 1)]
    gm_client.post(reverse("combat:whole", args=[fight.public_id]), {"from_inbox": ""})
    assert not inbox(gm_client)["unposted"]


def test_new_applications_are_counted(gm_client, forum):
    ApplicationFactory.create_batch(2, forum=forum)
    ApplicationFactory(forum=forum, status="declined")
    assert [queue["waiting"] for queue in inbox(gm_client)["applications"]] == [2]


def test_a_fight_opened_after_ten_days_says_where_it_stood(gm_client, fight):
    send(gm_client, fight, action="resolve", **EXAMPLE)
    long_ago = timezone.now() - timedelta(days=10)
    Encounter.objects.update(
        moved_at=long_ago, notes="Рюга блефует", thread_url="https://forum.example/t"
    )
    top = gm_client.get(fight.gm_url).text.partition('class="tiles"')[0]
    assert all(
        text in top
        for text in ("Last move", "Онива hits.", "Рюга блефует", "https://forum.example/t")
    )


def test_a_deadline_is_typed_and_posted_in_the_forums_time_zone(gm_client, forum, fight):
    forum.time_zone, forum.language = "Asia/Yekaterinburg", "en"
    forum.save()
    url = reverse("combat:deadline", args=[fight.public_id])
    gm_client.post(url, {"version": fight.version, "deadline": "2031-03-05T21:00"})
    fight.refresh_from_db()
    assert fight.deadline == datetime(2031, 3, 5, 16, tzinfo=UTC)
    for offer in gm_client.get(fight.gm_url).context["offers"]:
        assert "Deadline: 05.03.2031, 21:00 (UTC+5)." in offer.parts[0].source.replace("\u2060", "")


@pytest.mark.parametrize(("hours", "renewed"), [(72, True), (None, False)])
def test_the_next_round_gets_a_deadline_only_if_the_gm_gave_it_hours(
    gm_client, overdue, hours, renewed
):
    Encounter.objects.update(round_hours=hours)
    deadline = send(gm_client, overdue, action="resolve", **EXAMPLE).context["encounter"].deadline
    assert bool(deadline and deadline > timezone.now() + timedelta(hours=72)) is renewed
    assert renewed or deadline is None


def test_a_missed_deadline_is_the_gms_move_and_changes_nothing_by_itself(gm_client, overdue):
    send(gm_client, overdue, **{"die-f1-reaction-0": 5})
    assert waits(inbox(gm_client)["for_me"]) == [("Мост", "The deadline has passed. Late: Рюга.")]
    assert not overdue.rolls.exists()


def test_the_reminder_names_those_who_are_late(gm_client, overdue):
    send(gm_client, overdue, **{"die-f1-reaction-0": 5})
    [part] = gm_client.get(reverse("combat:reminder", args=[overdue.public_id])).context["parts"]
    assert "the round is waiting for you, [b]Рюга[/b]." in part.source


def test_the_default_action_idles_the_late_and_rolls_only_for_them(gm_client, overdue):
    response = send(gm_client, overdue, action="default", **{"die-f1-agility-0": 6})
    assert response.context["preview"].orders.actions["f2"].do == "idle"
    assert {roll.fighter for roll in overdue.rolls.all()} == {"f2"}
    assert not overdue.rounds.exists()


def test_the_default_action_needs_a_missed_deadline(gm_client, fight):
    assert "Nobody is late." in send(gm_client, fight, action="default").text


def test_with_links_the_default_action_stands_in_for_a_missing_declaration(
    gm_client, client, forum
):
    fight = make_fight_of_characters(forum)
    links = [
        player_link_issue(character=each.character) for each in fight.participants.order_by("pk")
    ]
    Encounter.objects.update(players_act=True, deadline=timezone.now() - timedelta(hours=1))
    client.post(
        f"{links[0]}{fight.public_id}/", {"action": "declare", "round": 1, "roll_for_me": "on"}
    )
    sheet = send(gm_client, fight, action="default").context["preview"]
    assert sheet.is_ready
    assert [action.do for action in sheet.orders.actions.values()] == ["attack", "idle"]


@pytest.mark.parametrize(("hours", "said"), [(0, "just now"), (5, "waiting for 5\xa0hours")])
def test_the_inbox_says_since_when_a_fight_waits(gm_client, fight, hours, said):
    Encounter.objects.update(moved_at=timezone.now() - timedelta(hours=hours))
    assert said in gm_client.get(reverse("combat:inbox")).text
