import re

from playwright.sync_api import expect


def test_a_gm_tunes_the_post_and_tries_it_on_their_board(phone, sign_in, gm, forum):
    sign_in(phone, gm)
    phone.goto(f"/f/{forum.public_id}/posts/")
    phone.get_by_label("Таблица: бойцы по строкам").check()
    phone.get_by_text("Свой текст").click()
    phone.get_by_label("Над каждым постом").fill("[color=red]{fight}")
    preview = phone.locator(".post-preview")
    expect(preview.locator("font")).to_have_text("The fight at the bridge")
    expect(preview.locator("table")).to_be_visible()
    expect(phone.locator(".post-problem")).to_contain_text("[color]")
    expect(phone.get_by_label("Над каждым постом")).to_be_focused()

    phone.get_by_role("button", name="Сохранить и открыть пробный пост").click()
    phone.get_by_role("button", name="Копировать пробный пост").click()
    expect(phone.locator("[data-copy].is-copied")).to_be_visible()
    assert "[spoiler][table]" in phone.evaluate("navigator.clipboard.readText()")
    assert phone.evaluate("document.documentElement.scrollWidth") == 360

    phone.get_by_label("10. Таблица").uncheck()
    phone.get_by_role("button", name="Сохранить").click()
    expect(preview).to_contain_text("Oniwa — Condition: health 18/18")
    phone.locator(".post-switch summary").click()
    phone.get_by_label("Движок форума").select_option("discourse")
    expect(phone.locator(".post-source")).to_have_value(re.compile(r"\| --- \|"))
    expect(phone.locator(".post-source")).to_be_visible()
    expect(preview).to_be_hidden()
