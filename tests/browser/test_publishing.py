import json

from django.urls import reverse
from playwright.sync_api import expect

from tests.combat.systems.custom.sheets import claws
from tests.factories.forums import ForumFactory


def test_a_sheet_follows_rules_that_come_from_a_file(phone, sign_in, gm):
    forum = ForumFactory(owner=gm, definition=claws(), language="ru")
    sign_in(phone, gm)
    phone.goto(reverse("characters:new", args=[forum.public_id]))
    phone.get_by_role("textbox", name="Имя", exact=True).fill("Ольха")
    phone.get_by_label("Strength").fill("4")
    expect(phone.locator("#live")).to_contain_text("Осталось очков: 2 из 6")
    phone.get_by_role("button", name="Сохранить", exact=True).click()
    expect(phone.get_by_role("heading", name="Ольха")).to_be_visible()

    phone.goto(reverse("forums:rules", args=[forum.public_id]))
    phone.get_by_role("link", name="Версии и файлы").click()
    saved = json.dumps(claws(budget="3")).encode()
    file = {"name": "rules.json", "mimeType": "application/json", "buffer": saved}
    phone.get_by_label("Файл правил").set_input_files(file)
    phone.get_by_role("button", name="Проверить файл").click()
    expect(phone.locator(".alert-warning")).to_contain_text("Ольха")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    phone.get_by_role("button", name="Опубликовать").click()
    phone.get_by_role("button", name="Копировать").click()
    expect(phone.locator("[data-copy].is-copied")).to_be_visible()

    phone.goto(forum.get_absolute_url())
    expect(phone.get_by_text("не по правилам")).to_be_visible()
