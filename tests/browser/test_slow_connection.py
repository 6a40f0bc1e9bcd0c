"""The GM's and the player's forms, when answers come late or never."""

import pytest
from django.http import HttpResponse
from playwright.sync_api import expect

from combat.models import Encounter
from combat.services.players import player_link_issue
from combat.views import gm_page
from tests.browser.fighting import PAUSE_MS
from tests.browser.slow import Line, all_saved, tap, type_keys, wait_until
from tests.combat.gm_page import HIT, SURE_HIT, GmPage
from tests.factories.characters import CharacterFactory
from tests.factories.combat import BANDIT, GREY, make_fight, make_fight_of_characters
from tests.factories.forums import ForumFactory

KEY_MS = 250


@pytest.fixture
def open_fight(phone, sign_in, gm, server_faces):
    def open_fight(system="duel", *sheets):
        sign_in(phone, gm)
        forum = ForumFactory(owner=gm, system=system, language="ru")
        fight = make_fight(forum, *sheets, terms={"lethal": False} if system == "wolves" else {})
        phone.goto(fight.gm_url)
        return fight

    return open_fight


def type_from(page, name, keys):
    tap(page, f"#{name}")
    type_keys(page, keys, KEY_MS)


def faces(page):
    return [die.input_value() for die in page.locator(".die-input").all()]


FRAIL = {"name": "Белый", "age": 4, "wounds": 3, "lose_dice_at": [1, 2]}
WHOLE_FIGHTS = {
    "duel": ((), [("5222", {"f1": [5, 2], "f2": [2, 2]})] * 3),
    "wolves": (
        (GREY, FRAIL),
        [
            ("422111", {"f1": [4, 2, 2], "f2": [1, 1, 1]}),
            ("42211", {"f1": [4, 2, 2], "f2": [1, 1]}),
            ("4221", {"f1": [4, 2, 2], "f2": [1]}),
        ],
    ),
    "shinobi": (
        ({"name": "Кузнец", "usual_attack": {"damage": "1d20"}}, BANDIT),
        [("751 122", {"f1": [75, 1], "f2": [12, 2]}), ("9920", {"f1": [99, 20]})],
    ),
}


@pytest.mark.parametrize("system", WHOLE_FIGHTS)
def test_a_whole_fight_at_1500_ms_loses_nothing(phone, open_fight, system):
    sheets, rounds = WHOLE_FIGHTS[system]
    fight = open_fight(system, *sheets)
    Line(phone, 1500)
    for number, (keys, meant) in enumerate(rounds, start=1):
        tap(phone, ".die-input >> nth=0")
        type_keys(phone, [*keys, "Enter"], KEY_MS)
        expect(phone.locator("#offer-result > h2")).to_contain_text(str(number))
        phone.locator("#offer-result [data-copy]").tap()
        expect(phone.locator(".is-copied")).to_be_visible()
        assert f"Раунд {number}." in phone.evaluate("navigator.clipboard.readText()")[:20]
        dice = fight.log.get(number=number).record["dice"]
        purposes = fight.referee.purposes
        assert {
            fighter: [face for purpose in purposes for face in own.get(purpose, ())]
            for fighter, own in dice.items()
        } == meant
        phone.wait_for_timeout(PAUSE_MS)
    all_saved(phone)
    fight.refresh_from_db()
    assert (fight.finished, fight.roll_count) == (True, 0)
    assert not fight.log.filter(posted=False)


@pytest.mark.parametrize("latency_ms", [0, 1000])
@pytest.mark.parametrize("pause_ms", [0, 3000])
def test_a_half_typed_attack_leaves_the_damage_its_field(phone, open_fight, latency_ms, pause_ms):
    open_fight("shinobi")
    phone.locator("#f2-do").select_option("nothing")
    all_saved(phone)
    Line(phone, latency_ms)
    type_from(phone, "die-f1-attack-0", "7")
    phone.wait_for_timeout(pause_ms)
    type_keys(phone, "53", KEY_MS)
    all_saved(phone)
    assert faces(phone) == ["75", "3"]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("103", ["10", "3", "", ""]),
        ("1003", ["100", "3", "", ""]),
        ("003", ["00", "3", "", ""]),
        ("7 3 12 2", ["7", "3", "12", "2"]),
        ("20  55", ["20", "", "55", ""]),
        (["7", "4", "Backspace", "5", "3"], ["75", "3", "", ""]),
    ],
)
def test_each_digit_goes_where_it_is_expected(phone, open_fight, keys, expected):
    open_fight("shinobi")
    tap(phone, "#die-f1-attack-0")
    type_keys(phone, keys, 20)
    assert faces(phone) == expected


def test_a_corrected_slip_is_not_what_is_resolved(phone, open_fight):
    fight = open_fight()
    type_from(phone, "die-f1-reaction-0", "5222")
    all_saved(phone)
    Line(phone, 1500)
    for face in "15":
        phone.locator("#die-f1-reaction-0").fill(face)
        phone.wait_for_timeout(500)
    phone.locator("#commit").tap()
    expect(phone.locator("#offer-result")).to_contain_text(": -4.")
    assert fight.log.get().record["dice"]["f1"]["reaction"] == [5]


def test_two_taps_on_die_buttons_roll_two_dice(phone, open_fight):
    fight = open_fight()
    Line(phone, 1000)
    for fighter in ("f1", "f2"):
        tap(phone, f"#roll-die-{fighter}-reaction-0")
    expect(phone.locator(".die-rolled")).to_have_count(2)
    assert fight.rolls.count() == 2


def test_with_every_face_typed_the_button_never_rolls_a_tie(phone, open_fight):
    fight = open_fight()
    Line(phone, 1500)
    type_from(phone, "die-f1-reaction-0", "5224")
    assert phone.locator("#commit").inner_text() == "Подвести итог раунда"
    phone.locator("#commit").tap()
    expect(phone.locator("#refusal")).to_contain_text("не хватает", ignore_case=True)
    assert not fight.rolls.exists()


def test_a_press_whose_answer_is_lost_is_done_once(phone, open_fight):
    fight = open_fight()
    Line(phone).lose_an_answer()
    phone.locator("#commit").tap()
    expect(phone.locator("#offer-result [data-copy]")).to_be_focused()
    assert fight.log.count() == 1
    expect(phone.locator("#refusal")).to_be_hidden()


def test_what_is_typed_offline_survives_a_reload_and_is_sent(phone, open_fight, monkeypatch):
    fight, answer_step = open_fight(), gm_page._answer_step
    # A page that is closing tries once more, and that request can slip past the browser's route.
    monkeypatch.setattr(gm_page, "_answer_step", lambda *_step: HttpResponse())
    warned = []
    phone.on("dialog", lambda dialog: (warned.append(dialog.type), dialog.accept()))
    phone.route(phone.url, lambda to: to.abort() if to.request.post_data else to.continue_())
    type_from(phone, "die-f1-reaction-0", "52")
    tap(phone, "#fold-words > summary")
    phone.locator("#words").fill("Сталь звенит")
    expect(phone.locator("#saving")).to_contain_text("Нет связи")
    phone.reload()
    expect(phone.locator("#words")).to_have_value("Сталь звенит")
    assert (warned, fight.drafts.count(), faces(phone)) == (["beforeunload"], 0, ["5", "2", "", ""])
    monkeypatch.setattr(gm_page, "_answer_step", answer_step)
    phone.unroute(phone.url)
    all_saved(phone)
    assert fight.drafts.get().values == {
        "die-f1-reaction-0": "5",
        "die-f1-agility-0": "2",
        "words": "Сталь звенит",
    }
    assert phone.evaluate("Object.keys(localStorage)") == []


def test_an_impatient_second_tap_does_not_press_the_button_that_came_instead(phone, open_fight):
    fight = open_fight("wolves")
    Line(phone, 1000)
    box = phone.locator("#roll").bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    phone.touchscreen.tap(*spot)
    phone.wait_for_function("() => !document.getElementById('roll')")
    phone.touchscreen.tap(*spot)
    expect(phone.locator("#refusal")).to_contain_text("только что появилась")
    all_saved(phone)
    assert not fight.log.exists()


@pytest.mark.parametrize("again", [True, False])
def test_a_tap_made_offline_gives_way_to_a_later_one_or_is_called_off(phone, open_fight, again):
    fight = open_fight()
    line = Line(phone)
    line.cut()
    type_from(phone, "die-f1-reaction-0", [*"5222", "Enter"])
    expect(phone.locator("#saving")).to_contain_text("Нажатие сработает")
    phone.locator("#die-f1-reaction-0").fill("6")
    phone.locator("#commit" if again else "#call-off").tap()
    line.mend()
    all_saved(phone)
    resolved = [each.record["dice"]["f1"]["reaction"] for each in fight.log]
    assert resolved == ([[6]] if again else [])


def test_a_link_waits_for_the_last_edit(phone, open_fight):
    fight = open_fight()
    Line(phone, 800)
    phone.get_by_text("Вмешаться").tap()
    phone.locator("#die-f1-reaction-0").fill("5")
    phone.get_by_role("link", name="Добавить бойцов").tap()
    phone.wait_for_url("**/join/")
    assert fight.drafts.get().values == {"die-f1-reaction-0": "5"}


def test_what_is_typed_after_the_tap_is_shown_and_enters_no_round(phone, open_fight):
    fight = open_fight()
    Line(phone, 1500)
    type_from(phone, "die-f1-reaction-0", [*"5222", "Enter"])
    phone.locator("#die-f2-agility-0").fill("6")
    expect(phone.locator("#stale textarea")).to_have_value("Рюга, ловкость: 6\n")
    assert fight.log.get().record["dice"]["f2"]["agility"] == [2]
    assert faces(phone) == [""] * 4


def test_a_field_with_the_focus_or_a_text_outlives_its_question(phone, open_fight, gm_client):
    fight = open_fight("shinobi")
    phone.locator("#f1-do").select_option("wait")
    phone.locator("#f1-trigger").fill("шорох")
    phone.locator("#f1-do").select_option("attack")
    expect(phone.locator("#slot-f1-trigger")).to_contain_text("не учитывается")
    expect(phone.locator("#f1-trigger")).to_have_value("шорох")

    tap(phone, "#die-f2-attack-0")
    GmPage(gm_client, fight).type({"f2-do": "nothing"})
    phone.evaluate("dispatchEvent(new Event('online'))")
    expect(phone.locator("#f2-do")).to_have_value("nothing")
    expect(phone.locator("#die-f2-attack-0")).to_be_focused()


def test_a_wrong_declaration_leaves_the_dice_where_they_are(phone, open_fight):
    phone.route("**/points*.js", lambda route: route.abort())  # It would keep to the two points.
    open_fight()
    for stat in ("strength", "strength", "agility", "agility"):
        phone.locator(f"#slot-f1-{stat}").tap()
    expect(phone.locator(".field-error")).to_be_visible()
    assert faces(phone) == [""] * 4


def test_a_paste_outlives_a_reload(phone, open_fight):
    open_fight()
    phone.locator("#paste").fill('[quote="Онива"][dice=9680-1:6:0:Реакция][/quote]')
    expect(phone.locator(".found li")).to_have_count(1)
    phone.reload()
    phone.get_by_role("button", name="Принять эти броски").tap()
    expect(phone.locator("#die-f1-reaction-0")).to_have_value("5")
    phone.reload()
    expect(phone.locator("#paste")).to_have_value("")


def test_a_copy_made_offline_counts_as_posted_and_can_be_taken_back(phone, open_fight, gm_client):
    fight = open_fight()
    GmPage(gm_client, fight).resolve(HIT)
    phone.reload()
    line = Line(phone)
    line.cut()
    tap(phone, "#offer-result [data-copy]")
    expect(phone.locator("#saving")).to_contain_text("Нет связи")
    line.mend()
    expect(phone.locator("#offer-result .chip-good")).to_be_visible()
    assert fight.log.get().posted
    phone.get_by_role("button", name="Снять отметку").tap()
    expect(phone.locator("#offer-result .chip-good")).to_have_count(0)
    assert not fight.log.get().posted


@pytest.mark.parametrize("page", ["1", "whole"])
def test_copying_on_a_posts_own_page_counts_too(phone, open_fight, gm_client, page):
    fight = open_fight()
    GmPage(gm_client, fight).resolve(HIT)
    phone.goto(f"{fight.gm_url}posts/{page}/")
    tap(phone, "[data-copy]")
    expect(phone.locator("#mark .chip-good")).to_be_visible()
    assert fight.log.get().posted
    phone.get_by_role("button", name="Снять отметку").tap()
    phone.wait_for_url(f"**{fight.gm_url}")
    assert not fight.log.get().posted


@pytest.fixture
def linked(gm, phone):
    forum = ForumFactory(owner=gm, language="ru")
    heron, marten = (CharacterFactory(forum=forum, name=name) for name in ("Цапля", "Куница"))
    fight = make_fight_of_characters(forum, heron, marten)
    Encounter.objects.update(players_act=True)
    phone.goto(player_link_issue(character=heron))
    return fight


def test_a_player_declares_what_the_screen_showed_even_after_a_cut(phone, linked):
    line = Line(phone, 1000)
    for answer in ("defend", "attack", "defend"):
        tap(phone, f"#f1-do-{answer}")
        phone.wait_for_timeout(400)
    line.cut()
    for _point in range(2):
        phone.locator("#slot-f1-agility").tap()
    phone.get_by_role("button", name="Подать заявку").tap()
    expect(phone.locator("#saving")).to_contain_text("Нет связи")
    line.mend()
    expect(phone.get_by_text("Строка для вашего поста")).to_be_visible()
    assert {"f1-do": "defend", "f1-agility": "2"}.items() <= linked.drafts.get().values.items()


def test_a_players_form_survives_a_reload_and_tells_when_the_round_closes(phone, linked, gm_client):
    tap(phone, "#f1-do-defend")
    phone.get_by_label("Ссылка на ваш пост").fill("forum.example/p7")
    expect(phone.locator("#saving")).to_have_attribute("data-state", "held")
    phone.reload()
    expect(phone.locator("#f1-do-defend")).to_be_checked()
    expect(phone.get_by_label("Бросить за меня")).to_be_checked()
    assert not linked.drafts.exists()

    GmPage(gm_client, linked).resolve(SURE_HIT)
    expect(phone.locator("#stale textarea")).to_have_value(
        "Цапля, действие: Оборона\nforum.example/p7\n"
    )
    expect(phone.locator("#round h2")).to_have_text("Ваш ход Раунд 2")
    wait_until(phone, lambda: not phone.evaluate("localStorage.length"), "It is still held.")
