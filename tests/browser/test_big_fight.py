"""Six players against a bear, on a phone."""

from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.fighting import fits
from tests.browser.slow import all_saved
from tests.combat.drafting.crowds import SYSTEMS, bear_hunt
from tests.combat.gm_page import SURE_HIT, dice
from tests.factories.forums import UserFactory

PACK = ("Серый", "Ветролапка", "Камыш", "Онива", "Рюга", "Пепельный Хвост")
TWO_SCREENS = 2 * PHONE["viewport"]["height"]


def hunt(page, sign_in, system):
    sign_in(page, gm := UserFactory())
    gm_page = bear_hunt(system, PACK, ["Медведь"], gm=gm, language="ru")
    page.goto(gm_page.path)
    return gm_page


def foot_of(page, selector):
    return page.locator(selector).evaluate("it => it.getBoundingClientRect().bottom + scrollY")


def is_open(row):
    return row.evaluate("it => it.open")


def test_the_form_and_the_posts_copy_button_fit_two_screens(phone, sign_in):
    for system in SYSTEMS:
        hunt(phone, sign_in, system)
        assert fits(phone)
        assert foot_of(phone, "#offer-opening [data-copy]") <= TWO_SCREENS, system


def test_the_players_dice_are_typed_in_closed_rows_and_the_bears_are_left_out(phone, sign_in):
    gm_page = hunt(phone, sign_in, "wolves")
    bear = phone.locator("#row-f7 > summary")
    bear.tap()
    phone.get_by_label("Кубики бросает сервер").tap()
    expect(phone.locator("#dice-f7 input")).to_have_count(0)
    assert is_open(phone.locator("#row-f7"))
    bear.tap()

    phone.locator("#die-f1-age-0").tap()
    phone.keyboard.type("1" * 18)
    all_saved(phone)
    expect(phone.locator("#commit")).to_have_text("Подвести итог раунда")
    assert foot_of(phone, "#round") <= TWO_SCREENS
    assert gm_page.encounter.roll_count == 0
    phone.keyboard.press("Enter")
    expect(phone.locator("#offer-result")).to_be_visible()
    assert [roll.fighter for roll in gm_page.encounter.rolls.all()] == ["f7"] * 18


def test_the_cursor_opens_a_row_which_stays_open_and_keeps_the_focus(phone, sign_in):
    gm_page = hunt(phone, sign_in, "wolves")
    phone.locator("#die-f6-cunning-0").tap()
    phone.keyboard.type("1")
    expect(phone.locator("#die-f7-age-0")).to_be_focused()
    expect(phone.locator("#die-f7-age-0")).to_be_in_viewport()
    # With these in, the round waits for a player, and the server draws the bear's row closed.
    phone.keyboard.type("212")
    all_saved(phone)
    expect(phone.locator("#row-f7 .row-note")).to_contain_text("3 из 18")
    assert is_open(phone.locator("#row-f7"))
    expect(phone.locator("#die-f7-age-1")).to_be_focused()
    assert gm_page.reload().fields["die-f7-cunning-0"] == "2"


def test_a_row_opens_with_no_script(open_page, sign_in):
    phone = open_page(**PHONE, java_script_enabled=False)
    gm_page = hunt(phone, sign_in, "duel")
    phone.locator("#row-f7 > summary").tap()
    phone.locator("#f7-target").select_option("f3")
    phone.locator("#commit").tap()
    expect(phone.locator("#offer-result")).to_be_visible()
    assert gm_page.encounter.log.get().record["actions"]["f7"]["target"] == "f3"


def test_two_faces_typed_over_a_full_row_go_to_two_dice(phone, sign_in):
    sign_in(phone, gm := UserFactory())
    gm_page = bear_hunt("duel", PACK[:1], gm=gm)
    gm_page.type(SURE_HIT)
    phone.goto(gm_page.path)
    phone.locator("#die-f1-reaction-0").tap()
    phone.keyboard.type("53")
    all_saved(phone)
    assert gm_page.reload().fields.items() >= dice(f1_reaction=5, f1_agility=3).items()
