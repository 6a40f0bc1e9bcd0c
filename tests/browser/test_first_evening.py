"""From the first sign-in to the first copied round, with no manual and no saved sheet."""

import pytest
from playwright.sync_api import expect

from characters.models import Character
from forums.services.accounts import invitation_create
from tests.factories.forums import PASSWORD


@pytest.mark.parametrize("system", ["duel", "wolves", "shinobi"])
def test_the_first_round_is_five_screens_and_seven_taps_away(phone, system):
    screens, taps = [], []
    phone.on("framenavigated", lambda frame: screens.append(frame.url))

    def tap(target):
        taps.append(target)
        target.tap()

    def button(name):
        return phone.get_by_role("button", name=name, exact=True)

    phone.goto(invitation_create(forum=None))
    phone.get_by_label("Ник").fill("Сказитель")
    phone.locator("[name=password1]").fill(PASSWORD)
    phone.locator("[name=password2]").fill(PASSWORD)
    tap(button("Создать аккаунт"))

    phone.get_by_label("Название").fill("Лунная поляна")
    tap(phone.locator(f"[name=system][value={system}]"))
    tap(button("Создать форум"))

    tap(phone.get_by_role("link", name="Новый бой"))

    phone.get_by_label("Имя").first.fill("Цапля")
    phone.get_by_label("Имя").last.fill("Куница")
    tap(button("Начать бой"))

    tap(button("Бросить и подвести итог"))
    tap(phone.locator("#offer-result").get_by_role("button", name="Копировать"))
    expect(button("Скопировано")).to_be_visible()

    post = phone.evaluate("navigator.clipboard.readText()")
    assert post.startswith("[b]Раунд 1.[/b]\n")
    assert "[b]Цапля[/b] — " in post
    assert (len(screens), len(taps)) == (5, 7)
    assert not Character.objects.exists()


def test_an_empty_page_covers_none_of_its_buttons(desktop, sign_in, gm, forum):
    sign_in(desktop, gm)
    desktop.goto(forum.get_absolute_url())

    desktop.get_by_role("link", name="Новый персонаж").click()

    expect(desktop.get_by_role("heading", name="Новый персонаж")).to_be_visible()
