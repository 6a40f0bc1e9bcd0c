import html
from datetime import timedelta

import pytest
from django.urls import reverse

from combat.models import Round
from combat.services.drafts import draft_of, draft_save
from combat.services.preamble import ruling_add
from combat.tournaments.prizes import Prize
from combat.tournaments.services import seat_withdraw
from combat.tournaments.views import lookup
from tests.combat.recap.test_recap import recap
from tests.combat.tournaments.playing import cup_of, end, fight_of, places, reopen, running, win
from tests.combat.tournaments.test_advancing import play_a_round
from tests.combat.views.test_old_tabs import deleting_after
from tests.factories.characters import CharacterFactory, extra_field
from tests.tabs import Tab


def address(name, cup):
    return reverse(f"tournaments:{name}", args=[cup.public_id])


def new_form(client, forum, names):
    chosen = [CharacterFactory(forum=forum, name=name).public_id for name in names]
    return Tab(client, address("new", forum)), chosen


def post_of(client, cup):
    return client.get(cup.get_absolute_url()).context["parts"][0].source


def test_the_draw_is_shown_die_by_die(gm_client, client, forum, server_faces):
    tab, chosen = new_form(gm_client, forum, "DCBA")
    server_faces += [3, 1, 2]
    tab.send(fighters=chosen)
    cup = forum.tournaments.get()
    assert running(cup) == ["CA", "DB"]
    assert "d4 = 3: C\nd3 = 1: A\nd2 = 2: D\nthe last name: B" in post_of(gm_client, cup)
    page = client.get(cup.get_absolute_url()).text
    assert "d4 = 3" in page
    assert address("roll", cup) not in page
    assert address("list", forum) in page


def test_pairs_are_set_by_hand_in_a_second_step(gm_client, forum):
    tab, (a, b, c) = new_form(gm_client, forum, "ABC")
    pairs = tab.refused(fighters=[a, b, c], draw="hand", title="Spring")
    wrong = pairs.refused(slot0=b)
    assert "B is chosen twice." in wrong.text
    assert "A has no pair." in wrong.text
    pairs.send(slot0=c, slot1=a, slot2="", slot3=b)
    cup = forum.tournaments.get()
    assert (cup.title, cup.draw, running(cup)) == ("Spring", [], ["CA"])


@pytest.mark.parametrize(
    ("count", "cause"), [(0, "at least two"), (1, "at least two"), (17, "at most 16")]
)
def test_too_few_or_too_many_are_refused(gm_client, forum, count, cause):
    tab, chosen = new_form(gm_client, forum, map(str, range(max(count, 2))))
    assert cause in tab.refused(fighters=chosen[:count], kind="round_robin").text


def test_a_form_sent_again_after_back_makes_no_second_tournament(gm_client, forum):
    tab, chosen = new_form(gm_client, forum, "ABC")
    tab.send(fighters=chosen[:2])
    assert "is already under way" in tab.refused(fighters=chosen).text


def test_an_old_page_rolls_nothing(gm_client, forum):
    cup = cup_of(forum, "ABCD")
    tab = Tab(gm_client, cup.get_absolute_url())
    win(cup, "AB", "CD")
    assert "has moved on" in gm_client.get(tab.send(address("roll", cup)).url).text
    assert running(cup) == ["AC"]


def test_a_deleted_fight_is_made_again_from_todays_sheets(gm_client, pack):
    cup = cup_of(pack, "AB")
    old = cup.fights.get()
    pack.character_set.update(build={"experience": "warrior"})
    assert (
        gm_client.post(reverse("combat:delete", args=[old.public_id])).url == cup.get_absolute_url()
    )
    assert cup.fights.get().setup["fighters"][0]["experience"] == "warrior"


def test_a_fights_pages_lead_to_the_bracket_and_say_when_it_no_longer_counts(gm_client, forum, gm):
    cup = cup_of(forum, "ABC")
    win(cup, "BC", "AB")
    pages = (final := fight_of(cup, "AB")).gm_url, final.get_absolute_url()
    for path in pages:
        assert cup.get_absolute_url() in (page := gm_client.get(path).text)
        assert "does not count" not in page
    reopen(fight_of(cup, "BC"), gm)
    assert all("does not count" in gm_client.get(path).text for path in pages)


def test_the_post_tells_byes_replays_and_the_prize(gm_client, pack):
    coins, favour = extra_field(pack, "Coins"), extra_field(pack, "Favour", public=False)
    prize = Prize(place=1, title="champion", days=7, amounts={coins.key: 5, favour.key: 1})
    cup = cup_of(pack, "ABC", prizes=[prize])
    end(fight_of(cup, "BC"), None)
    post = post_of(gm_client, cup)
    assert "First place wins: the title “Champion” for 7 days, Coins +5\n" in post
    assert "A goes through without a fight\nB — C: a draw, so they fight again" in post
    win(cup, "CB", "CA")
    post, until = post_of(gm_client, cup), f"{pack.today() + timedelta(days=7):%d.%m.%Y}"
    assert f"First place — [b]C[/b]. The prize: the title “Champion” until {until}" in post
    assert "B — C: [b]C[/b] wins the replay" in post


@pytest.mark.parametrize("kind", ["knockout", "round_robin"])
def test_names_stay_text_and_a_hidden_character_has_no_link(gm_client, client, forum, kind):
    name = "<i>[b]x%(name)s"
    hidden = CharacterFactory(forum=forum, name="H", hidden=True)
    cup = cup_of(forum, [name, "H"], kind=kind, title=name, prizes=[Prize(place=1, words=name)])
    end(cup.fights.get(), "1")
    page = client.get(cup.get_absolute_url()).text
    assert name not in page
    assert html.escape(name) in page
    assert hidden.public_id not in page
    assert "[b]x" not in post_of(gm_client, cup)


def test_a_prize_changed_after_the_end_is_given_anew(gm_client, forum):
    coins = extra_field(forum, "Coins")
    cup = cup_of(forum, "AB", prizes=[Prize(place=1, amounts={coins.key: 5})])
    win(cup, "AB")
    typed = {f"place1-amount-{coins.key}": "7", f"place2-amount-{coins.key}": "1"}
    Tab(gm_client, address("edit", cup)).send(**typed)
    assert [each.extras[coins.key] for each in forum.character_set.all()] == [7, 1]


def test_copying_the_post_settles_only_the_fights_that_had_no_posts(gm_client, pack, server_faces):
    cup = cup_of(pack, "ABCD")
    Tab(gm_client, cup.get_absolute_url()).send(address("roll", cup))
    fight_of(cup, "AB").log.filter(number=1).update(posted=True)
    Tab(gm_client, cup.get_absolute_url()).send(address("posted", cup))
    assert {each.encounter for each in Round.objects.filter(posted=False)} == {fight_of(cup, "AB")}


@pytest.mark.parametrize("is_rolled", [False, True])
def test_calling_off_erases_no_rolled_draw(gm_client, forum, is_rolled):
    cup = cup_of(forum, "AB", **({"by_hand": ()} if is_rolled else {}))
    Tab(gm_client, address("call_off", cup)).send(reason="Rain")
    forum.refresh_from_db()
    assert (forum.tournaments.exists(), forum.has_tournaments) == (is_rolled, is_rolled)
    assert not forum.encounters.exists()


def test_a_character_who_waits_in_a_bracket_is_archived_and_not_deleted(gm_client, forum):
    cup = cup_of(forum, "ABC")
    gm_client.post(reverse("characters:delete", args=[forum.character_set.first().public_id]))
    win(cup, "BC", "AB")
    assert places(cup)["A"] == 1


def test_the_list_names_the_winner(client, forum):
    win(cup_of(forum, "AB"), "BA")
    assert "★ B" in client.get(address("list", forum)).text


def test_a_forum_that_only_fights_has_no_tab_for_it(gm_client, client, forum):
    def has_tab():
        fights = reverse("combat:list", args=[forum.public_id])
        return [address("list", forum) in each.get(fights).text for each in (gm_client, client)]

    assert has_tab() == [False, False]
    cup_of(forum, "AB")
    assert has_tab() == [True, True]


def test_the_recap_tells_a_finished_tournament_in_one_line(gm_client, forum):
    win(cup_of(forum, "ABC", title="Spring"), "BC", "BA")
    win(cup_of(forum, "ABC", title="Summer"), "CB")
    fights, tournaments, *_others = recap(gm_client, forum)
    assert fights == ["Fights", "B — C (Summer, semi-final): C wins"]
    assert tournaments == ["Tournaments", "Spring: B wins"]


def test_a_post_from_a_home_computer_has_no_trace_of_its_links(gm_client, forum):
    win(cup := cup_of(forum, "AB"), "BA")
    page = gm_client.get(cup.get_absolute_url(), headers={"Host": "localhost:8000"})
    assert "A — B: [b]B[/b] wins" in page.context["parts"][0].source.splitlines()


def test_the_recap_has_the_prize_title_of_whoever_keeps_it(gm_client, gm, pack):
    win(cup := cup_of(pack, "AB", prizes=[Prize(place=1, title="champion")]), "AB")
    title = f"Champion until {pack.today() + timedelta(days=30):%d.%m.%Y}"
    assert ["New titles", f"A: {title}"] in recap(gm_client, pack)
    reopen(cup.fights.get(), gm)
    win(cup, "BA")
    assert ["New titles", f"B: {title}"] in recap(gm_client, pack)


def test_the_gm_is_told_that_an_uncounted_fight_is_on_the_sheets(gm_client, client, gm, forum):
    win(cup := cup_of(forum, "ABC"), "BC", "AB")
    final, warning = fight_of(cup, "AB"), "still on the sheets"
    reopen(fight_of(cup, "BC"), gm)
    assert warning not in gm_client.get(cup.get_absolute_url()).text
    Tab(gm_client, reverse("combat:aftermath", args=[final.public_id])).send(button="apply")
    assert warning in gm_client.get(cup.get_absolute_url()).text
    assert warning not in client.get(cup.get_absolute_url()).text
    reopen(final, gm)
    assert warning not in gm_client.get(cup.get_absolute_url()).text


def test_the_posted_table_says_why_one_with_points_is_last(gm_client, forum):
    win(cup := cup_of(forum, "ABCD", kind="round_robin"), "AB")
    seat_withdraw(tournament=cup, number=cup.seats.get(character__name="A").number)
    assert "4. A (withdrawn)" in post_of(gm_client, cup)


def test_a_prize_that_players_will_not_see_is_marked(gm_client, forum):
    extra_field(forum, "Suspicion", public=False)
    assert "for GMs" in new_form(gm_client, forum, "AB")[0].text


@pytest.mark.parametrize("page", ["call_off", "edit", "resume"])
def test_one_that_another_gm_has_just_deleted_is_simply_gone(gm_client, forum, monkeypatch, page):
    cup = cup_of(forum, "AB")
    deleting_after(monkeypatch, lookup, "get_object_or_404", forum.tournaments.all())
    assert gm_client.post(address(page, cup), {"reason": "Snow"}).status_code == 404


def test_a_correction_that_changes_the_winner_says_what_the_bracket_will_do(gm_client, forum):
    cup = cup_of(forum, "AB")
    flees = {"fighter": "f2", "do": "leave", "how": "fled"}
    ruling_add(encounter=(final := fight_of(cup, "AB")), draft=draft_of(final), ruling=flees)
    play_a_round(final)
    for change, is_told in (({"reason": "Scared"}, False), ({"fighter": "f1"}, True)):
        draft = draft_of(fight_of(cup, "AB"), 1)
        draft.rulings = [flees | change]
        draft_save(draft=draft)
        page = gm_client.get(reverse("combat:review", args=[final.public_id, 1]))
        assert ("bracket will follow" in page.text) == is_told


def test_a_fight_that_no_longer_counts_is_not_in_the_recap(gm_client, forum, gm):
    cup = cup_of(forum, "ABCD")
    win(cup, "AB", "CD", "AC")
    reopen(fight_of(cup, "AB"), gm)
    win(cup, "BA")
    page = gm_client.get(reverse("combat:recap", args=[forum.public_id])).text
    assert ("C — D" in page, "A — C" in page) == (True, False)


def test_the_list_of_fights_tells_the_old_final_from_the_new(client, forum, gm):
    win(cup := cup_of(forum, "ABCD"), "AB", "CD", "AC")
    reopen(fight_of(cup, "AB"), gm)
    win(cup, "BA")
    cards = client.get(reverse("combat:list", args=[forum.public_id])).text.split("<article")
    assert ["A — C" in card for card in cards if "does not count" in card] == [True]
