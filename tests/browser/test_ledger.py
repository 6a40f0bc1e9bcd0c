"""A GM brings in their spreadsheet, rewards a pack and posts the recap, on a slow phone."""

from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.slow import Line
from tests.factories.characters import CharacterFactory
from tests.factories.forums import ForumFactory, UserFactory

TABLE = "Имя\tСтая\tМонеты\nЯсень\tСевер\t5\nВяз\tСевер\t0\nЁлка\tЮг\t1"


def test_from_a_spreadsheet_to_the_recap(phone, sign_in):
    sign_in(phone, gm := UserFactory())
    forum = ForumFactory(owner=gm, language="ru")
    CharacterFactory(forum=forum, name="Ясень")
    phone.goto(reverse("characters:table", args=[forum.public_id]))
    Line(phone, latency_ms=300)

    def press(name):
        with phone.expect_navigation():
            phone.get_by_role("button", name=name).or_(phone.get_by_role("link", name=name)).tap()

    phone.fill("[name=pasted]", TABLE)
    press("Проверить таблицу")
    phone.get_by_label("Обновить анкеты").check()
    press("Взять все столбцы")
    expect(phone.locator("#verdicts")).to_contain_text("Монеты: 0 → 5")
    press("Сохранить изменения")

    phone.get_by_label("Стая").select_option(label="Север")
    expect(phone.locator(".roster-card")).to_have_count(2)
    press("Начислить им всем")
    phone.get_by_label("За что").fill("Дозор")
    phone.get_by_role("spinbutton", name="Монеты").fill("3")
    with phone.expect_navigation():
        phone.locator("[name=give]").tap()
    coins = forum.grants.first().lines.first().counter
    held = {each.name: each.extras[coins] for each in forum.character_set.all()}
    assert held == {"Вяз": 3, "Ёлка": 1, "Ясень": 8}

    phone.locator(".tabs summary").tap()
    press("Итоги")
    phone.get_by_role("button", name="Копировать").tap()
    assert "[b]Вяз[/b], [b]Ясень[/b]: Монеты +3" in phone.evaluate("navigator.clipboard.readText()")
