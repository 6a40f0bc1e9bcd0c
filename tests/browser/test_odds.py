from django.urls import reverse
from playwright.sync_api import expect

from combat.odds import cache, stored_fight
from combat.odds.effort import MILLISECOND
from tests.combat.odds.fights import document, duellist
from tests.combat.odds.test_fight_odds import stored
from tests.factories.characters import CharacterFactory

FITS = "document.documentElement.scrollWidth <= innerWidth"


def test_the_lab_fills_in_its_heat_map_and_tries_a_house_rule(
    phone, sign_in, gm, forum, monkeypatch
):
    monkeypatch.setattr(cache, "SLICE_SECONDS", 0.2)
    sign_in(phone, gm)

    phone.goto(reverse("combat:lab", args=[forum.public_id]))
    expect(phone.locator(".lab-heat .ahead, .lab-heat .behind")).to_have_count(441, timeout=30_000)
    assert phone.evaluate(FITS)

    phone.fill("[name=step]", "2")
    phone.get_by_text("Попробовать другие домашние правила").click()
    phone.fill("[name=rule-bonus_cap]", "1")
    phone.get_by_role("button", name="Рассчитать").click()
    expect(phone.locator(".lab-heat")).to_have_count(2, timeout=30_000)
    assert phone.evaluate(FITS)


def test_a_study_goes_on_after_the_network_comes_back(phone, sign_in, gm, forum, monkeypatch):
    monkeypatch.setattr(cache, "SLICE_SECONDS", -1)
    sign_in(phone, gm)
    phone.goto(reverse("combat:lab", args=[forum.public_id]) + "?ask=1&step=2")

    phone.context.set_offline(True)
    expect(phone.locator("#trouble")).to_be_visible()
    monkeypatch.setattr(cache, "SLICE_SECONDS", 1)
    phone.context.set_offline(False)

    expect(phone.locator(".lab-heat")).to_have_count(1, timeout=30_000)
    expect(phone.locator("#trouble")).to_be_hidden()


def test_a_made_up_build_is_asked_for_only_when_chosen(phone, sign_in, gm, forum):
    CharacterFactory(forum=forum, name="Онива")
    sign_in(phone, gm)

    phone.goto(reverse("combat:lab", args=[forum.public_id]) + "?study=pair")
    expect(phone.locator("[name=first-name]")).to_be_hidden()
    phone.fill("[name=second-name]", "Тень")
    phone.get_by_role("button", name="Рассчитать").click()

    expect(phone.get_by_role("heading", name="Тень: что даёт прибавка")).to_be_visible()


def test_the_odds_load_after_the_public_page(phone, forum):
    fight_file = document("duel", duellist(3, 1, 1), duellist(2, 2, 1))

    phone.goto(stored(forum, fight_file, show_odds=True).get_absolute_url())

    expect(phone.locator(".odds-figure")).to_have_text(["30%", "68%", "1%"])


def test_a_group_is_simulated_behind_a_progress_bar(phone, forum, monkeypatch):
    monkeypatch.setattr(stored_fight, "PRESENT_WORK", 100 * MILLISECOND)

    phone.goto(stored(forum, document("wolves", {}, {}, {}), show_odds=True).get_absolute_url())

    expect(phone.locator(".odds")).to_contain_text("погрешность")
    expect(phone.locator("progress")).to_have_count(0)
