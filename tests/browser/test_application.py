from django.urls import reverse
from playwright.sync_api import expect

from tests.factories.characters import EntryFactory
from tests.factories.forums import ForumFactory


def test_an_application_becomes_a_public_page(phone, desktop, sign_in, gm):
    forum = ForumFactory(owner=gm, system="shinobi", language="ru")
    clan = EntryFactory(forum=forum, kind="clan", name="Узумаки", numbers={"endurance": 2})

    phone.goto(forum.get_absolute_url())
    phone.get_by_role("link", name="Подать анкету").click()
    phone.get_by_label("Клан", exact=True).select_option(clan.public_id)
    phone.get_by_role("group", name="Выносливость").get_by_label("+1").check()
    numbers = phone.locator("#live")
    expect(numbers).to_contain_text("Сумма сдвигов должна быть 0, а не 1.")
    phone.get_by_role("group", name="Ловкость").get_by_label("−1").check()
    phone.get_by_label("Ветер").check()
    name = phone.get_by_role("textbox", name="Имя", exact=True)
    name.press_sequentially("Ёжик", delay=120)
    expect(numbers.locator(".live-derived dd")).to_contain_text(["13", "16", "40"])
    expect(name).to_be_focused()
    expect(name).to_have_value("Ёжик")
    phone.get_by_label("Ваш ник на форуме").fill("Игрок")
    phone.get_by_label("Пожелания мастеру").fill("Вихрь: режет издалека")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    phone.get_by_role("button", name="Отправить мастеру").click()
    expect(phone.get_by_text("На проверке")).to_be_visible()

    sign_in(desktop, gm)
    desktop.goto(reverse("characters:applications", args=[forum.public_id]))
    desktop.get_by_role("link", name="Ёжик").click()
    desktop.get_by_role("link", name="+ Техника").click()
    desktop.get_by_label("Название").fill("Вихрь")
    desktop.get_by_label("Дальность").select_option("ranged")
    desktop.get_by_label("Урон", exact=True).fill("2к6")
    effect = desktop.get_by_role("group", name="Эффект 1", exact=True)
    effect.get_by_label("Что делает").select_option("bonus:armour_class")
    effect.get_by_label("Сколько", exact=True).fill("10")
    expect(desktop.locator("#live")).to_contain_text("На себя: КБ +10")
    desktop.get_by_role("button", name="Сохранить").click()
    desktop.get_by_role("button", name="Принять").click()
    expect(desktop.get_by_text("Анкета принята", exact=True)).to_be_visible()

    phone.reload()
    phone.get_by_role("link", name="Открыть страницу персонажа").click()
    expect(phone.get_by_role("heading", name="Вихрь")).to_be_visible()
    phone.locator("#post").get_by_role("button", name="Копировать").click()
    expect(phone.locator("[data-copy].is-copied")).to_be_visible()
    assert "[b]Чакра:[/b] 16" in phone.evaluate("navigator.clipboard.readText()")
