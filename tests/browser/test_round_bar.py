"""The buttons at the foot of a phone's screen, and what they bring into view."""

import pytest
from playwright.sync_api import expect

from tests.browser.fighting import PAUSE_MS, resolve
from tests.factories.combat import make_fight
from tests.factories.forums import ForumFactory

SIX = [{"name": f"Волк {number}", "side": str(number % 2)} for number in range(1, 7)]
WRONG_DIE = '[quote="#p1,Онива"][dice=9680-1:20:0:Реакция][/quote]'
RIGHT_DIE = '[quote="#p1,Онива"][dice=9680-1:6:0:Реакция][/quote]'
LINES_OF_TEXT = """button => {
    const text = document.createRange();
    text.selectNodeContents(button);
    return text.getClientRects().length;
}"""


@pytest.fixture
def open_fight(sign_in, gm):
    def open_fight(page, *sheets):
        sign_in(page, gm)
        page.goto(make_fight(ForumFactory(owner=gm, language="ru"), *sheets).gm_url)

    return open_fight


def paste(page, text):
    page.get_by_label("Вставленные посты").focus()
    page.keyboard.insert_text(text)


def bottom(locator):
    box = locator.bounding_box()
    return box["y"] + box["height"]


def test_the_main_button_keeps_to_one_line(phone, open_fight):
    open_fight(phone)
    assert phone.locator("#commit").evaluate(LINES_OF_TEXT) == 1


def test_a_refusal_brings_the_wrong_field_into_view(phone, open_fight):
    open_fight(phone, *SIX)
    phone.locator("[name=die-f6-reaction-0]").fill("9")
    error = phone.locator("#card-f6 .field-error")
    expect(error).to_be_visible()
    phone.locator("#card-f1").evaluate("card => card.scrollIntoView({behavior: 'instant'})")
    expect(error).not_to_be_in_viewport()
    phone.locator("#commit").tap()
    expect(error).to_be_in_viewport()


def test_pasted_rolls_show_above_the_button_that_takes_them(phone, open_fight):
    open_fight(phone)
    paste(phone, RIGHT_DIE)
    expect(phone.locator("#commit")).to_have_text("Принять эти броски")
    phone.wait_for_function(
        """() => document.querySelector(".found").getBoundingClientRect().bottom
            <= document.querySelector(".round-actions").getBoundingClientRect().top"""
    )
    expect(phone.locator(".found")).to_be_in_viewport(ratio=1)


def test_a_paste_with_no_fitting_roll_is_not_a_dead_end(phone, open_fight):
    open_fight(phone)
    paste(phone, WRONG_DIE)
    phone.get_by_role("button", name="Подходящих бросков нет").tap()
    expect(phone.get_by_label("Вставленные посты")).to_have_value("")
    expect(phone.locator("#commit")).to_have_text("Бросить и подвести итог")


def test_a_group_has_the_paste_above_its_fighters(phone, open_fight):
    open_fight(phone, *SIX)
    assert bottom(phone.locator("#fold-paste")) <= phone.locator("#card-f1").bounding_box()["y"]


def test_a_long_posts_outcome_shares_the_screen_with_its_copy_button(phone, open_fight):
    open_fight(phone, *SIX)
    phone.locator("#commit").tap()
    expect(phone.locator("#offer-result [data-copy]")).to_be_in_viewport()
    expect(phone.locator("#offer-result .post-preview b").first).to_be_in_viewport()


def test_a_desktop_has_the_odds_beside_the_log(desktop, open_fight):
    open_fight(desktop)
    desktop.locator("#commit").click()
    expect(desktop.locator(".log .entry")).to_be_visible()
    expect(desktop.locator(".odds-slot > *").first).to_be_visible()
    log, odds = (desktop.locator(part).bounding_box() for part in (".log", ".odds-slot"))
    assert odds["x"] >= log["x"] + log["width"]


def test_what_the_answer_to_a_resolve_leaves_out_is_there_when_wanted(phone, open_fight):
    open_fight(phone)
    resolve(phone, 1)
    phone.get_by_text("Пост: кто что бросает").tap()
    expect(phone.locator("#offer-later-request .post-preview")).to_contain_text("Раунд 2")
    phone.wait_for_timeout(PAUSE_MS)
    phone.get_by_role("button", name="Отменить").tap()
    expect(phone.locator("#round > h2")).to_have_text("Раунд 1")
