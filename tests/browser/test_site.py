import errno
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from forums.models import Forum
from forums.services.accounts import invitation_create
from tests.browser.conftest import PHONE, PLAIN_HTTP_HOST
from tests.factories.forums import PASSWORD, ForumFactory, MembershipFactory

TYPED = "Лунная стая"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_newcomer_goes_from_the_first_link_to_a_forum(open_page):
    page = open_page(**PHONE, timezone_id="Asia/Omsk")
    page.goto(invitation_create(forum=None))
    page.get_by_label("Ник").fill("Хозяйка")
    page.locator("[name=password1]").fill(PASSWORD)
    page.get_by_label("Пароль ещё раз").fill(PASSWORD)
    press(page, "Создать аккаунт")

    page.get_by_label("Название").fill(TYPED)
    page.locator("[name=system][value=wolves]").check()
    page.get_by_role("button", name="Создать форум").dblclick()

    expect(page.locator(".masthead")).to_contain_text(TYPED)
    forum = Forum.objects.get()
    assert (forum.system, forum.language, forum.time_zone) == ("wolves", "ru", "Asia/Omsk")


def test_the_account_menu_signs_out(phone, sign_in, gm):
    sign_in(phone, gm)
    phone.goto("/")
    phone.locator(".site-header summary").click()

    press(phone, "Выйти")

    expect(phone.locator(".site-header").get_by_role("link", name="Войти")).to_be_visible()
    assert not Session.objects.exists()


def test_the_theme_follows_the_system_until_it_is_switched(open_page):
    page = open_page(color_scheme="dark")
    page.goto("/")
    expect(page.locator("html")).to_have_attribute("data-bs-theme", "dark")

    press(page, "Светлая тема")
    page.reload()

    expect(page.locator("html")).to_have_attribute("data-bs-theme", "light")


def test_one_tap_copies_on_plain_http(phone, sign_in, gm, forum, live_server):
    sign_in(phone, gm)
    plain = live_server.url.replace("localhost", PLAIN_HTTP_HOST)
    phone.goto(plain + reverse("forums:team", args=[forum.public_id]))
    press(phone, "Создать приглашение")

    press(phone, "Копировать ссылку")

    expect(phone.get_by_role("button", name="Скопировано")).to_be_visible()
    assert not phone.evaluate("isSecureContext")
    link = phone.locator("#new-link").input_value()
    phone.goto("/")
    assert phone.evaluate("navigator.clipboard.readText()") == link


def test_a_confirmation_is_asked_once_and_obeyed(phone, sign_in, gm, forum):
    MembershipFactory(forum=forum)
    sign_in(phone, gm)
    phone.goto(reverse("forums:team", args=[forum.public_id]))
    answers = ["dismiss", "accept"]
    phone.on("dialog", lambda dialog: getattr(dialog, answers.pop(0))())
    phone.locator(".member summary").click()

    press(phone, "Убрать из мастеров")
    assert forum.memberships.count() == 2
    press(phone, "Убрать из мастеров")

    expect(phone.locator("#messages")).to_contain_text("больше не мастер")
    assert answers == []


@pytest.fixture(params=["plain", "htmx"])
def typed_form(request, phone, sign_in, gm, forum):
    """The settings page with a new name typed in, sent either way that a page here sends forms."""
    sign_in(phone, gm)
    phone.goto(reverse("forums:settings", args=[forum.public_id]))
    if request.param == "htmx":
        phone.locator("main form").evaluate(
            """form => {
                form.setAttribute("hx-post", location.pathname);
                form.setAttribute("hx-select", "main form, #messages");
                form.setAttribute("hx-swap", "outerHTML");
                htmx.process(form);
            }"""
        )
    phone.get_by_label("Название").fill(TYPED)
    return phone


def save_succeeds(page, button="Сохранить настройки"):
    press(page, button)
    expect(page.get_by_text("Настройки сохранены.")).to_be_visible()
    expect(page.locator("#trouble")).to_be_hidden()
    return Forum.objects.get().name == TYPED


def test_a_dropped_network_is_reported_and_a_retry_saves(typed_form):
    typed_form.context.set_offline(True)
    press(typed_form, "Сохранить настройки")
    expect(typed_form.locator("#trouble")).to_contain_text("Нет связи с сервером")

    typed_form.context.set_offline(False)

    assert save_succeeds(typed_form)


def test_an_expired_sign_in_is_renewed_in_another_tab(typed_form, gm):
    Session.objects.all().delete()
    press(typed_form, "Сохранить настройки")

    with typed_form.context.expect_page() as opened:
        typed_form.get_by_role("link", name="Войти в новой вкладке").click()
    tab = opened.value
    tab.get_by_label("Ник").fill(gm.username)
    tab.get_by_label("Пароль").fill(PASSWORD)
    press(tab, "Войти")
    expect(tab).not_to_have_url(re.compile("sign-in"))

    assert save_succeeds(typed_form)


def test_a_full_disk_is_reported_and_a_retry_saves(typed_form, monkeypatch):
    def no_room(*args, **kwargs):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Forum, "save", no_room)
        press(typed_form, "Сохранить настройки")
        expect(typed_form.get_by_text("На диске сервера кончилось место")).to_be_visible()

    assert save_succeeds(typed_form, re.compile("Сохранить настройки|Отправить ещё раз"))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_shared_pages_are_accessible_and_fit_a_phone(open_page, sign_in, gm, scheme):
    forum = ForumFactory(owner=gm, name="Ш" * 80, system="wolves")
    MembershipFactory(forum=forum, user__username="Щ" * 80)
    page = open_page(**PHONE, color_scheme=scheme)

    def check(path):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        assert [fault["id"] for fault in Axe().run(page).response["violations"]] == [], path

    for path in ("/", reverse("login"), "/nowhere/"):
        check(path)
    sign_in(page, gm)
    check(reverse("forums:new"))
    for route in ("forums:settings", "forums:team"):
        check(reverse(route, args=[forum.public_id]))
