"""What a GM must see in a fight that is longer than the screen."""

from playwright.sync_api import expect

from tests.browser.slow import wait_until
from tests.combat.drafting.crowds import PLAYERS, bear_hunt

UNCOVERED = """(button) => {
  const { x, y, width, height } = button.getBoundingClientRect();
  return document.elementFromPoint(x + width / 2, y + height - 2) === button;
}"""


def test_the_question_of_a_death_comes_into_view(phone, sign_in, gm):
    gm_page = bear_hunt("wolves", PLAYERS, gm=gm)
    gm_page.submit("ruling", "change", fighter="f1", amount="4", reason="A fall")
    fields = gm_page.reload().fields
    gm_page.type({it: "2" if "f7" in it else "1" for it in fields if it.startswith("die-")})
    sign_in(phone, gm)
    phone.goto(gm_page.encounter.gm_url)
    phone.locator("#commit").tap()
    expect(phone.locator("#refusal")).to_contain_text("Ash")
    button = phone.locator("[value='dies:f1']")
    wait_until(phone, lambda: button.evaluate(UNCOVERED), "The button is out of sight.")


def test_a_notice_does_not_take_the_shape_of_the_forums_banner(desktop, sign_in, gm):
    gm_page = bear_hunt("duel", gm=gm)
    gm_page.press("roll_resolve")
    sign_in(desktop, gm)
    desktop.goto(gm_page.url("correct", 1))
    expect(desktop.locator(".alert.banner")).to_have_css("aspect-ratio", "auto")
