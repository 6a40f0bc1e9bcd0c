"""Fights in defined systems, played through the GM's and the players' pages."""

import re
from html import unescape

import pytest
from django.test import Client

from combat.display.log import entry
from combat.models import Encounter
from combat.services.players import player_link_issue
from tests.combat.gm_page import PLAIN, GmPage, Page, dice
from tests.combat.helpers import replayed
from tests.combat.systems.custom.files import NAMES, definition, everything, system
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight, make_fight_of_characters
from tests.factories.forums import ForumFactory

ASH, ELM = {"name": "Ash"}, {"name": "Elm"}
HIT = {"die-f1-hard_blow-0": "3", "die-f2-dodge-0": "1"}


@pytest.fixture
def fight_in(gm, gm_client, server_faces):
    def fight_in(rules, *sheets):
        rules = definition(rules) if isinstance(rules, str) else rules
        forum = ForumFactory(owner=gm, definition=rules, post_style=PLAIN)
        return GmPage(gm_client, make_fight(forum, *(sheets or (ASH, ELM))))

    return fight_in


def asked(page):
    return [
        control.name for control in page.context["preview"].table.controls if control.place != "npc"
    ]


def dice_on(page):
    return [(field.name, field.die.sides) for field in page.context["preview"].page_dice]


@pytest.mark.parametrize("name", NAMES)
def test_a_fight_is_played_to_its_end_and_its_file_replays(fight_in, name):
    gm_page = fight_in(name)
    gm_page.press("roll_resolve")
    first = gm_page.copy()
    assert "Round 1" in first
    gm_page.undo()
    gm_page.press("resolve")
    assert gm_page.last_post() == first
    if name == "wounds-without-health":
        gm_page.submit("end", winner="1")
    elif not gm_page.encounter.finished:
        gm_page.press("roll_out")
    fight = gm_page.encounter
    assert "The fight is over" in gm_page.last_post()
    file = replayed(gm_page.client.get(gm_page.url("download")).getvalue())
    assert (file.state, file.fingerprints[-1]) == (fight.current, fight.fingerprint)


def test_one_by_one_asks_the_one_whose_turn_it_is_and_the_targets_defence(fight_in):
    gm_page = fight_in(everything("one_by_one"), ASH, ELM, {"name": "Yew", "side": "2"})
    assert asked(gm_page.page) == ["f1-do", "f1-target", "f1-in0", "f2-in1"]
    assert asked(gm_page.type({"f1-target": "f3"}))[-1] == "f3-in1"
    assert asked(gm_page.type({"f1-do": "a1"})) == ["f1-do"]
    gm_page.press("resolve")
    assert "Over to Elm." in gm_page.copy()
    tiles = gm_page.page.context["fighter_statuses"]
    assert [tile.name for tile in tiles if "has the turn" in tile.notes] == ["Elm"]


def test_a_round_of_one_turn_says_who_let_it_pass(fight_in):
    gm_page = fight_in(everything("one_by_one"))
    gm_page.resolve({"f1-do": "nothing"})
    assert "Round 1. Ash does nothing." in gm_page.copy()
    gm_page.submit("end", winner="1")
    assert "does nothing" not in gm_page.last_post()


def test_a_post_explains_each_sum_and_keeps_a_hidden_pool_out(fight_in):
    gm_page = fight_in(everything("in_turn"))
    order = dice(f1_order=20, f2_order=1)
    gm_page.resolve(order | HIT | {"f1-in0": "1", "f2-in1": "o1", "f2-do": "a2"})
    post = gm_page.last_post().replace("\u2060", "")
    assert "Ash, attack: hit. Elm: mail -2, health -3." in post
    assert "hard blow: 3 + 1 (might) + 1 (effort) = 5;" in post
    assert "Elm — dodge: 1 + 1 (wary) = 2; 5 (hard blow) – 2 (dodge) = 3; hit;" in post
    assert "breath" not in post


def test_the_page_and_then_the_post_say_why_an_action_is_not_possible(fight_in):
    gm_page = fight_in(everything("together"))
    gm_page.resolve({"f1-do": "a2", "f2-do": "nothing"})
    assert "“fire” is not possible now: there is not enough “breath”" in gm_page.page.text
    assert "As things stand, “fire” will not happen" in gm_page.type({"f1-do": "a1"}).text
    gm_page.resolve({})
    assert "Ash, fire: it does not happen, as there is not enough" in gm_page.last_post()


def test_an_action_that_the_sheet_rules_out_is_not_offered(fight_in):
    page = fight_in("action-points", ASH, ELM | {"sheet": {"курс": 5}}).page
    first, second = (
        ask.controls[0].options.values() for ask in page.context["preview"].table.fighters
    )
    assert ("Заклинание III" in first, "Заклинание III" in second) == (False, True)
    assert "it works only if the actor's курс ≥ 5" in unescape(page.text)


def test_a_move_that_is_not_learnt_is_neither_offered_nor_mentioned(fight_in):
    moves = {"name": "moves", "many": True, "options": [{"name": "Sting"}]}
    sting = {"name": "Sting", "requires": 'moves = "sting" and health < 5'}
    rules = system(
        choices=[moves],
        actions=[{"name": "attack"}, sting],
        inputs=[{"name": "grip", "options": [{"name": "loose"}, sting]}],
        order='grip = "sting"',
    )
    ash, elm = (
        fight_in(rules, ASH, ELM | {"sheet": {"moves": ["Sting"]}})
        .page.context["preview"]
        .table.fighters
    )
    assert ([*ash.controls[0].options], ash.hints) == (["a0", "nothing"], [])
    assert [*elm.controls[0].options] == ["a0", "a1", "nothing"]
    assert elm.hints[-1].endswith("only if the fighter has “Sting” (moves) and health < 5.")


@pytest.mark.parametrize(
    ("step", "told"),
    [
        ("max(1; blow - target.might)", "max(1; 7 (blow) – 2 (Elm — might)) = 5;"),
        ("max(0; blow - 9)", "max(0; 7 (blow) – 9) = 0"),
        ("blow + if(might > 1; -2; 0)", "7 (blow) – 2 (might > 1) = 5;"),
        ("9 - blow / 2", "9 – 7 (blow) / 2 = 5.5;"),
        ("down(blow * (1 - might))", "down(7 (blow) x (1 – 2 (might))) = -7"),
        ({"roll": "cut", "formula": "2 * 2d6 + 1"}, "cut: 2 x (1 + 5) + 1 = 13"),
        (
            {"on": "blow", "table": [{"from": "4 + target.might", "outcome": "hit"}]},
            "; “hit” takes at least 4 + 2 (Elm — might) = 6; hit",
        ),
    ],
)
def test_a_post_shows_the_numbers_inside_products_functions_and_bounds(fight_in, step, told):
    step = {"lose": "health", "amount": step} if isinstance(step, str) else step
    stats = [{"name": "might", "default": 2}]
    gm_page = fight_in(system({"roll": "blow", "formula": "1d8"}, step, stats=stats))
    gm_page.type({"f2-do": "nothing", "die-f1-blow-0": "7"})
    gm_page.resolve({"die-f1-cut-0": "1", "die-f1-cut-1": "5"} if "cut" in told else {})
    assert told in gm_page.last_post().replace("\u2060", "")


def test_only_a_gm_sees_the_numbers_of_a_hidden_pool(fight_in):
    gm_page = fight_in(everything("together"))
    gm_page.submit("ruling", "change", fighter="f1", change="-breath", amount="1", reason="Smoke")
    gm_page.resolve({"f1-do": "nothing", "f2-do": "nothing"})
    assert "breath 1/2" in gm_page.page.text
    for text in (Client().get(gm_page.encounter.get_absolute_url()).text, gm_page.last_post()):
        assert "breath is drained" in text
        assert not re.search(r"breath -?\d", text)


def test_the_pool_that_puts_a_fighter_out_has_the_first_bar(fight_in):
    pools = [{"name": "mail", "max": "2"}, {"name": "health", "max": "9"}]
    tile = fight_in(system(pools=pools)).page.context["fighter_statuses"][0]
    assert [gauge.pool for gauge in tile.gauges] == ["health", "mail"]


def test_the_log_keeps_the_dice_of_one_roll_together(fight_in):
    gm_page = fight_in(system({"roll": "aim", "formula": "2d6"}, {"roll": "cut", "formula": "1d4"}))
    gm_page.press("roll_resolve", {"f2-do": "nothing"})
    [handful] = entry(gm_page.encounter.log.get(), for_gm=True).telling.handfuls
    assert [die.purpose for die in handful.dice] == ["aim", "aim", "cut"]


def test_each_further_action_is_judged_by_what_the_earlier_ones_leave(fight_in):
    gm_page = fight_in("action-points")
    assert "will not happen" not in gm_page.type({"f1-do2": "a0"}).text
    assert "will not happen" in gm_page.type({"f1-do3": "a0"}).text


def test_a_die_whose_sides_depend_on_the_round_is_not_asked_for_ahead(fight_in):
    gm_page = fight_in("action-points")
    assert ("die-f1-урон-0", 4) in dice_on(gm_page.page)
    mixed = dict(dice_on(gm_page.type({"f1-do2": "a1"})))
    assert ("die-f1-чары-1" in mixed, "die-f1-урон-0" in mixed) == (True, False)


def test_an_exchange_of_blows_asks_for_one_set_of_dice(fight_in):
    assert len(dice_on(fight_in("wolves").page)) == 6


def test_a_number_out_of_range_is_kept_and_marked(fight_in):
    gm_page = fight_in("percent-and-armour")
    page = gm_page.press("roll_resolve", {"f1-in0": "31"})
    assert (page.fields["f1-in0"], gm_page.encounter.round_count) == ("31", 0)
    assert "a whole number from -30 to 30" in page.text
    gm_page.press("roll_resolve", {"f1-in0": "−30"})
    assert gm_page.encounter.log.get().record["turns"]["f1"]["inputs"] == {"поправка мастера": -30}


def test_a_formula_that_fails_in_a_round_is_named_on_the_page(fight_in):
    gm_page = fight_in(system({"lose": "health", "amount": "1 / (round - 1)"}))
    assert "“1 / (round - 1)” cannot be worked out" in gm_page.press("roll_resolve").text
    gm_page.resolve({"f1-do": "nothing", "f2-do": "nothing"})


def test_pasted_dice_find_a_roll_by_its_name(fight_in):
    gm_page = fight_in(everything("one_by_one"))
    gm_page.type({"paste": "Elm: dodge 1d4 = 2\nAsh: hard blow 1d6 = 4"})
    page = gm_page.press("take_paste")
    assert (page.fields["die-f1-hard_blow-0"], page.fields["die-f2-dodge-0"]) == ("4", "2")


@pytest.mark.parametrize("note", ["hard blow 4", "Hard blow: 4", "4 for hard blow, 1 for dodge"])
def test_a_bare_number_after_the_systems_own_name_for_a_roll_is_its_face(fight_in, note):
    gm_page = fight_in(everything("one_by_one"))
    gm_page.type({"paste": f'[quote="Ash"]Ash springs.\n{note}[/quote]'})
    assert gm_page.press("take_paste").fields["die-f1-hard_blow-0"] == "4"


@pytest.mark.parametrize(
    ("names", "faces"),
    [
        (["удар", "урон"], ["12", ""]),
        (["удар", "атака"], ["", "12"]),
        (["натиск", "удар"], ["", ""]),
        (["урон", "удача"], ["", ""]),
    ],
)
def test_an_attack_in_a_paste_is_the_blow_that_opens_the_action(fight_in, names, faces):
    gm_page = fight_in(system(*({"roll": name, "formula": "1d20"} for name in names)))
    gm_page.type({"paste": '[quote="Ash"]Ash springs.\nатака 12[/quote]'})
    fields = gm_page.press("take_paste").fields
    assert [fields[f"die-f1-{name}-0"] for name in names] == faces


def test_a_hidden_fighters_numbers_stay_out_of_the_post(fight_in):
    gm_page = fight_in(everything("one_by_one"), ASH, ELM | {"hidden": True})
    gm_page.resolve(HIT | {"f2-in1": "o1"})
    post = gm_page.last_post().replace("\u2060", "")
    assert "hard blow: 3 + 1 (might) = 4; Elm — dodge: hidden; hit." in post
    assert not [word for word in ("wary", "(dodge)", "mail -", "health -") if word in post]


def test_a_post_says_why_a_hidden_fighters_action_is_dropped_only_if_all_can_see_it(fight_in):
    actions = [{"name": "fell", "steps": [{"out": "down"}]}, {"name": "x", "cost": {"health": 99}}]
    secret = [{"name": name, "side": "2", "hidden": True} for name in ("Elm", "Yew")]
    gm_page = fight_in(system(actions=actions), ASH, *secret)
    gm_page.resolve({"f1-target": "f2", "f3-do": "a1"})
    assert "Elm, fell: it does not happen, as the fighter is already out" in gm_page.last_post()
    assert "Yew, x: it does not happen." in gm_page.last_post()


def test_the_gm_gives_and_lifts_a_condition(fight_in):
    gm_page = fight_in(everything("together"))
    idle = {"f1-do": "nothing", "f2-do": "nothing"}
    gm_page.submit("ruling", "condition", fighter="f2", name="burning", turns="", reason="Torch")
    gm_page.resolve(idle)
    assert "The GM rules. Elm: burning. Reason: Torch." in gm_page.last_post()
    gm_page.submit("ruling", "lift", reason="Rain")
    gm_page.resolve(idle)
    assert (gm_page.left(), gm_page.encounter.current.by_id["f2"].conditions) == (8, ())


def test_a_fight_decided_on_points_can_be_corrected_and_reopened(fight_in):
    gm_page = fight_in(everything("one_by_one") | {"limit": {"rounds": 1, "score": "health"}})
    gm_page.resolve(HIT)
    assert "The fight is over: Ash wins." in gm_page.last_post()
    gm_page.correct(1, {"die-f2-dodge-0": "4"})
    assert "The fight is over: a draw." in gm_page.last_post()
    gm_page.undo()
    assert not gm_page.encounter.finished


def test_a_systems_words_stay_text(fight_in):
    word = "[b]<i>%(name)s[ /b]"
    steps = [{"table": [{"outcome": word, "then": [{"out": word}]}]}]
    gm_page = fight_in(system(name=word, actions=[{"name": word, "steps": steps}]))
    assert "<i>%" not in gm_page.client.get(gm_page.path).text
    gm_page.resolve({})
    for post in (gm_page.last_post(), gm_page.get("opening").posts["post"]):
        assert "<i>%" in post
        assert "[b]<i>" not in post
        assert "[ /b]" not in post


def test_a_player_is_awaited_only_if_the_round_concerns_them(gm, gm_client):
    forum = ForumFactory(owner=gm, definition=everything("one_by_one"))
    characters = [CharacterFactory(forum=forum, name=name) for name in ("Ash", "Elm", "Yew")]
    fight = make_fight_of_characters(forum, *characters)
    Encounter.objects.update(players_act=True)
    ash, elm, yew = (
        f"{player_link_issue(character=each)}{fight.public_id}/" for each in characters
    )

    def declare(link, **answers):
        fields = Page(Client().get(link)).fields | answers
        return Client().post(link, fields | {"action": "declare", "roll_for_me": "on"})

    assert "does not act in this round" in Client().get(yew).text
    declare(ash, **{"f1-target": "f3"})
    assert "does not act in this round" in Client().get(elm).text
    declare(yew, **{"f3-in1": "o1"})
    GmPage(gm_client, fight).resolve({})
    assert fight.log.get().record["turns"]["f3"] == {"inputs": {"stance": "wary"}}


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(
    "limit", [{"requires": "target.health < 5"}, {"cost": {"health": "target.health + 7"}}]
)
def test_a_players_page_judges_no_action_by_a_hidden_fighters_numbers(gm, hidden, limit):
    forum = ForumFactory(owner=gm, definition=system(actions=[{"name": "finish", **limit}]))
    ash, elm = CharacterFactory(forum=forum), CharacterFactory(forum=forum, hidden=hidden)
    fight = make_fight_of_characters(forum, ash, elm)
    Encounter.objects.update(players_act=True)
    text = Client().get(f"{player_link_issue(character=ash)}{fight.public_id}/").text
    assert ("is not possible now" in text or "will not happen" in text) != hidden


def test_a_requirement_on_the_targets_stats_is_not_taken_for_one_on_the_sheet(fight_in):
    rules = system(
        stats=[{"name": "might"}],
        choices=[{"name": "rank", "options": [{"name": "cub"}, {"name": "elder"}]}],
        actions=[{"name": "dare", "requires": 'rank = "elder" or target.might > 3'}],
    )
    page = fight_in(rules, ASH, ELM | {"sheet": {"might": 4}}).page
    assert page.fields["f1-do"] == "a0"
