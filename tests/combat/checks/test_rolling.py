"""The GM's page for rolling a check, and a player's."""

from datetime import timedelta

from django.urls import reverse

from combat.checks.listing import week_start
from combat.models import Attempt, CheckEntry
from combat.services.players import player_link_issue
from combat.systems.custom.checks.ready import check_add_ready
from tests.combat.checks.helpers import (
    dice_page,
    die_fields,
    held,
    own_check,
    post_on,
    results,
    rolled,
    url,
)
from tests.factories.characters import CharacterFactory
from tests.tabs import Tab


def dice_of(entry):
    return [[(die.face, die.origin) for die in result.dice] for result in results(entry)]


def players_url(check, character):
    token = player_link_issue(character=character).split("/")[-2]
    return reverse("checks:player", args=[token, check.key])


def test_server_dice_give_one_post_however_often_the_form_is_sent(
    gm_client, hunt, heron, marten, server_faces
):
    server_faces += [10, 15, 1]
    page = Tab(gm_client, hunt.get_absolute_url())
    typed = {"who": [heron.public_id, marten.public_id], "words": "At [i]dawn[/i]."}
    first, second = (page.send(button="roll", **typed) for _time in range(2))
    assert first.url == second.url == CheckEntry.objects.get().get_absolute_url()
    post = post_on(Tab(gm_client, first.url))
    assert "At [i]dawn[/i]." in post
    assert "[b]Heron[/b] picks up a hare" in post
    assert "(prey +1)" in post
    assert "rolled by the server, no. 1–2" in post
    assert "[b]Marten[/b] picks up a scent" in post


def test_both_stages_can_be_typed_at_once(gm_client, hunt, heron):
    page = dice_page(gm_client, hunt, heron)
    search, chase = die_fields(page)
    assert "a hare, caught, prey +1" in page.refused(button="preview", **{search: 9, chase: 9}).text
    assert not CheckEntry.objects.exists()
    page.send(button="record", **{search: 9, chase: 9})
    assert dice_of(CheckEntry.objects.get()) == [[(9, "typed"), (9, "typed")]]


def test_recording_never_rolls_but_the_rest_can_be_rolled(gm_client, hunt, heron, server_faces):
    page = dice_page(gm_client, hunt, heron)
    page = page.refused(button="record", **{die_fields(page)[0]: 9})
    assert "Some dice are still missing: Heron." in page.text
    server_faces += [20]
    page.send(button="roll")
    assert dice_of(CheckEntry.objects.get()) == [[(9, "typed"), (20, "server")]]


def test_a_wrong_face_stops_the_server_from_rolling(gm_client, hunt, heron):
    page = dice_page(gm_client, hunt, heron)
    chase = die_fields(page)[1]
    page = page.refused(button="roll", **{chase: "21"})
    assert "Heron, chase. A d20 shows a number from 1 to 20, not “21”" in page.text
    assert page.value(chase) == "21"


def test_typed_dice_outlive_a_mistake_elsewhere(gm_client, hunt, heron):
    page = dice_page(gm_client, hunt, heron)
    search = die_fields(page)[0]
    assert page.refused(button="record", who=[], **{search: "3"}).value(search) == "3"


def test_pasted_dice_count_once_they_have_been_seen(gm_client, hunt, heron, marten):
    paste = "Heron: search 1d20 = 12, chase 1d20 = 15\n\nMarten: search 1d20 = 2"
    page = dice_page(gm_client, hunt, heron, marten).refused(button="record", paste=paste)
    assert "Look over what was found" in page.text
    page.send(button="record")
    assert dice_of(CheckEntry.objects.get()) == [[(12, "pasted"), (15, "pasted")], [(2, "pasted")]]
    again = dice_page(gm_client, hunt, heron, marten).refused(button="preview", paste=paste)
    assert "was pasted into a check before" in again.text


def test_a_roll_that_may_be_anyones_is_asked_about(gm_client, hunt, heron, marten):
    page = dice_page(gm_client, hunt, heron, marten).refused(button="preview", paste="1d20 = 2")
    assert "Which die is this?" in page.text
    assert "Choose a die for each roll" in page.refused(button="roll").text


def test_a_pasted_sum_stands_for_its_dice(gm_client, forum, heron):
    check = own_check(forum, {"roll": "scent", "formula": "2d6 + agility"})
    page = dice_page(gm_client, check, heron).refused(button="preview", paste="Heron: 2d6 = 9")
    page.send(button="record")
    [result] = results(CheckEntry.objects.get())
    assert (result.totals, result.dice[0].count) == ("Scent — 11.", 2)


def test_the_gm_names_the_stat_and_the_difficulty(gm_client, forum, heron, server_faces):
    page = Tab(gm_client, check_add_ready(forum=forum, key="against").get_absolute_url())
    difficulty, _modifier, stat = (it for it in page.form().fields if it.startswith("input-"))
    server_faces += [13]
    page.send(button="roll", who=heron.public_id, **{difficulty: 15, stat: "agility"})
    entry = CheckEntry.objects.get()
    assert entry.inputs == [["difficulty", "15"], ["stat", "agility"]]
    assert results(entry)[0].outcomes == ("success",)


def test_the_gm_may_go_over_the_weekly_limit_knowingly(gm_client, hunt, heron, marten):
    Tab(gm_client, url("terms", hunt)).send(weekly_limit=1)
    rolled(hunt, heron)
    page = Tab(gm_client, hunt.get_absolute_url())
    assert "tries left: 0" in page.text
    page = page.refused(button="roll", who=[heron.public_id, marten.public_id])
    assert "No attempts are left this week: Heron." in page.text
    page.send(button="roll", over_limit="on")
    assert Attempt.objects.count() == 3


def test_another_forums_character_cannot_be_chosen(gm_client, hunt, heron):
    page = Tab(gm_client, hunt.get_absolute_url())
    page = page.refused(button="roll", who=CharacterFactory().public_id)
    assert "can no longer be chosen" in page.text


def test_a_player_rolls_until_the_week_is_spent(client, gm_client, hunt, heron, server_faces):
    Tab(gm_client, url("terms", hunt)).send(weekly_limit=1, open_to_players="on")
    address = players_url(hunt, heron)
    assert address in client.get(address.partition("checks/")[0]).text
    first, second = Tab(client, address), Tab(client, address)
    server_faces += [20, 20]
    first.send()
    assert "No attempts are left" in second.refused().text
    assert dice_of(CheckEntry.objects.get()) == [[(20, "player"), (20, "player")]]
    assert "(prey +3)" in post_on(Tab(client, address))
    assert held(heron, "Prey") == 3
    CheckEntry.objects.update(created=week_start(hunt.forum) - timedelta(seconds=1))
    assert second.send().status_code == 302


def test_a_player_cannot_roll_a_closed_check(client, hunt, heron):
    assert "has closed that check" in client.post(players_url(hunt, heron), follow=True).text
    assert not CheckEntry.objects.exists()


def test_a_player_rolls_on_the_gms_usual_values(client, gm_client, forum, heron, server_faces):
    check = check_add_ready(forum=forum, key="against")
    page = Tab(gm_client, url("terms", check))
    difficulty, _modifier, stat = (it for it in page.form().fields if it.startswith("input-"))
    page.send(open_to_players="on", **{difficulty: 18, stat: "agility"})
    server_faces += [15]
    Tab(client, players_url(check, heron)).send(**{difficulty: 1})
    [result] = results(CheckEntry.objects.get())
    assert result.outcomes == ("failure",)
    assert "15 + 2 (agility)" in result.sums[0]


def test_the_page_says_what_is_rolled_and_how_likely_each_outcome_is(gm_client, forum, heron):
    rows = [
        {"to": "4", "outcome": "nothing"},
        {"outcome": "a find", "then": [{"roll": "haul", "formula": "1d4"}]},
    ]
    check = own_check(forum, {"roll": "luck", "formula": "2d6"}, {"on": "luck", "table": rows})
    summary = gm_client.get(check.get_absolute_url()).context["summary"]
    assert summary.dice == "2d6"
    assert [line.chance for line in summary.lines] == ["", "17%", "83%"]
    assert summary.lines[2].inner[0][:2] == ("Haul:", "1d4")


def test_the_dice_of_one_roll_are_told_apart(gm_client, forum, heron):
    page = dice_page(gm_client, own_check(forum, {"roll": "luck", "formula": "2d6"}), heron)
    assert all(f'aria-label="Heron: {label}"' in page.text for label in ("luck", "luck #2"))


def test_a_bare_number_after_a_rolls_name_is_pasted(gm_client, hunt, heron):
    paste = '[quote="Ann"]Heron sniffs the air.\nsearch 14, chase 11[/quote]'
    page = dice_page(gm_client, hunt, heron).refused(button="preview", paste=paste)
    page.send(button="record")
    assert [die.face for die in results(CheckEntry.objects.get())[0].dice] == [14, 11]
