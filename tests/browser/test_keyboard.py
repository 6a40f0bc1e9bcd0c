from playwright.sync_api import expect

from tests.factories.combat import make_fight


def tab_to(page, selector):
    for _press in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    raise AssertionError(f"Tab never reaches {selector}")


def test_a_round_needs_no_pointer_and_its_result_is_announced(desktop, sign_in, gm, forum):
    sign_in(desktop, gm)
    desktop.goto(make_fight(forum).gm_url)
    tab_to(desktop, "[name=f2-do]")
    desktop.keyboard.press("ArrowRight")
    expect(desktop.locator("#die-f1-reaction-0")).to_have_count(0)
    expect(desktop.locator("#f2-do-defend")).to_be_focused()

    tab_to(desktop, "#die-f1-agility-0")
    desktop.keyboard.type("22")
    expect(desktop.locator("#round-result[role=status]")).to_contain_text("Онива попадает.")
    desktop.keyboard.press("Enter")

    expect(desktop.locator("#announcer[role=status]")).to_contain_text("Рюга получает 4 единицы")
    desktop.keyboard.press("Enter")
    expect(desktop.get_by_role("button", name="Скопировано")).to_be_focused()
