"""From the front page to the first copied post with no account, and on to one."""

import pytest
from playwright.sync_api import expect

from forums.models import Forum
from tests.browser.conftest import PHONE
from tests.browser.fighting import PAUSE_MS
from tests.browser.slow import Line
from tests.factories.forums import PASSWORD, UserFactory


@pytest.mark.parametrize("system", ["duel", "wolves", "shinobi"])
def test_the_first_post_is_four_taps_away_and_the_trial_can_be_kept(open_page, settings, system):
    settings.OPEN_SIGN_UP = True
    UserFactory(is_host=True)
    phone, taps = open_page(**PHONE, timezone_id="Asia/Omsk"), []
    Line(phone, latency_ms=200 * (system == "duel"))

    def tap(target):
        taps.append(target)
        target.tap()

    def button(name):
        return phone.get_by_role("button", name=name, exact=True)

    phone.goto("/")
    tap(phone.get_by_role("link", name="Попробовать бой"))
    tap(phone.locator(f"[name=system][value={system}]"))
    tap(button("Бросить и подвести итог"))
    tap(phone.locator("#offer-result").get_by_role("button", name="Копировать"))
    expect(button("Скопировано")).to_be_visible()

    post = phone.evaluate("navigator.clipboard.readText()")
    assert post.startswith("[b]Раунд 1.[/b]\n")
    assert "[b]Цапля[/b] — " in post
    assert len(taps) == 4

    phone.wait_for_timeout(PAUSE_MS)
    phone.get_by_role("link", name="Оставить себе").tap()
    phone.get_by_label("Ник").fill("Сказитель")
    phone.locator("[name=password1]").fill(PASSWORD)
    phone.locator("[name=password2]").fill(PASSWORD)
    button("Создать аккаунт").tap()
    expect(phone.get_by_text("Пробный форум теперь ваш")).to_be_visible()
    forum = Forum.objects.get(memberships__user__username="Сказитель")
    assert (forum.private, forum.time_zone) == (False, "Asia/Omsk")
