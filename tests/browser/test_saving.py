"""Back, reload and second taps, as a real browser does them."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from characters.models import Application
from forums.models import Forum, Invitation
from forums.services.accounts import invitation_create
from tests.factories.characters import ApplicationFactory, CharacterFactory
from tests.factories.forums import PASSWORD


@pytest.mark.parametrize(("cached", "is_old"), [(True, False), (False, False), (False, True)])
def test_back_correct_and_send_amends_an_application(phone, forum, cached, is_old):
    if is_old:
        phone.add_init_script("window.navigation = undefined")
    if not cached:
        phone.route("**", lambda route: route.continue_())  # Playwright then turns the cache off.
    phone.goto(reverse("characters:apply", args=[forum.public_id]))
    phone.get_by_role("textbox", name="Имя", exact=True).fill("Ёжки")
    phone.get_by_label("Ваш ник на форуме").fill("Игрок")
    phone.get_by_role("button", name="Отправить мастеру").click()
    expect(phone.get_by_role("heading", name="Ёжки")).to_be_visible()
    link = phone.url

    phone.go_back()
    expect(phone.get_by_label("Ваш ник на форуме")).to_have_value("Игрок")
    phone.get_by_role("textbox", name="Имя", exact=True).fill("Ёжик")
    phone.get_by_role("button", name="Отправить мастеру").click()

    expect(phone.get_by_role("heading", name="Ёжик")).to_be_visible()
    assert (phone.url, Application.objects.get().name) == (link, "Ёжик")


def test_a_new_link_outlasts_reload_back_and_a_resend(phone, sign_in, gm, forum):
    sign_in(phone, gm)
    phone.goto(reverse("forums:team", args=[forum.public_id]))
    make = phone.locator("main form button.btn-primary")
    make.click()
    shown = phone.locator("#new-link")
    link = shown.input_value()

    phone.reload()
    expect(shown).to_have_value(link)
    phone.goto("/")
    phone.go_back()
    expect(shown).to_have_value(link)
    phone.go_back()
    make.click()
    expect(shown).to_have_value(link)
    assert Invitation.objects.count() == 1


def lose_the_first_answer(page):
    """The server gets the form, and the browser stays where it was, with its old cookies."""

    def swallow(route):
        if route.request.method != "POST":
            return route.continue_()
        cookies = page.context.cookies()
        route.fetch(max_redirects=0)
        page.context.clear_cookies()
        page.context.add_cookies(cookies)
        return route.fulfill(status=204)

    page.route(page.url, swallow, times=1)


def tap_twice(page, button):
    lose_the_first_answer(page)
    with page.expect_response(lambda response: response.status == 204):
        button.click()
    expect(page.locator("form[aria-busy]")).to_have_count(0)
    button.click()


def test_a_second_tap_makes_no_second_forum(phone, sign_in, gm):
    sign_in(phone, gm)
    phone.goto(reverse("forums:new"))
    phone.get_by_label("Название").fill("Заря")
    phone.locator("[name=system]").first.check()
    tap_twice(phone, phone.get_by_role("button", name="Создать форум"))
    expect(phone.get_by_text("Это уже сделано")).to_be_visible()
    assert Forum.objects.count() == 1


def test_a_second_tap_on_an_invitation_lets_the_new_gm_in(phone, forum):
    phone.goto(invitation_create(forum=forum))
    phone.locator("[name=username]").fill("Новичок")
    for name in ("password1", "password2"):
        phone.locator(f"[name={name}]").fill(PASSWORD)
    tap_twice(phone, phone.locator("main button"))
    expect(phone.get_by_role("link", name="Мои бои")).to_be_visible()
    assert forum.memberships.count() == 2


@pytest.mark.parametrize("script", [True, False])
def test_adding_a_move_from_a_review_keeps_the_comment(open_page, sign_in, gm, forum, script):
    page = open_page(java_script_enabled=script)
    sign_in(page, gm)
    page.goto(ApplicationFactory(forum=forum).get_absolute_url())
    page.locator("[name=comment]").fill("Добавляю приём")
    page.get_by_role("link" if script else "button", name="+ ").last.click()
    page.get_by_label("Название").fill("Подсечка")
    page.get_by_role("button", name="Сохранить").click()
    expect(page.locator("[name=comment]")).to_have_value("Добавляю приём")


def test_an_address_is_taken_without_its_scheme(phone, sign_in, gm, forum):
    sign_in(phone, gm)
    phone.goto(reverse("forums:settings", args=[forum.public_id]))
    phone.locator("[name=url]").fill("myforum.mybb.ru")
    phone.locator(".save-bar button").click()
    expect(phone.locator("[name=url]")).to_have_value("https://myforum.mybb.ru")


def test_a_players_new_link_outlasts_a_reload_and_back(phone, sign_in, gm, forum, client):
    sign_in(phone, gm)
    phone.goto(reverse("combat:player_link", args=[CharacterFactory(forum=forum).public_id]))
    phone.locator("[name=issue]").click()
    shown = phone.locator("main input[readonly]")
    link = shown.input_value()

    phone.reload()
    phone.goto("/")
    phone.go_back()

    expect(shown).to_have_value(link)
    assert client.get(link).status_code == 200


def test_back_and_start_again_leads_to_the_same_fight(phone, sign_in, gm, forum):
    CharacterFactory.create_batch(2, forum=forum)
    sign_in(phone, gm)
    phone.route("**", lambda route: route.continue_())
    phone.goto(reverse("combat:new", args=[forum.public_id]))
    start = phone.get_by_role("button", name="Начать бой")
    start.click()
    phone.wait_for_url("**/gm/")
    phone.go_back()
    start.click()
    phone.wait_for_url("**/gm/")
    assert forum.encounters.count() == 1


def test_a_piece_whose_first_request_is_cut_asks_again(phone, sign_in, gm, forum):
    CharacterFactory.create_batch(2, forum=forum)
    sign_in(phone, gm)
    phone.route("**/forecast/", lambda route: route.abort(), times=1)
    phone.goto(reverse("combat:new", args=[forum.public_id]))
    expect(phone.locator("#forecast")).to_contain_text("%", timeout=15_000)
    expect(phone.locator("#trouble")).to_be_hidden()


def test_back_to_a_page_that_refused_a_form_brings_the_form_back(phone, forum):
    ApplicationFactory(forum=forum, token="secret")
    phone.goto("/k/application/secret/amend/")
    address, send = phone.locator("[name=profile_url]"), phone.locator(".live .btn-primary")
    address.fill("not an address")
    send.click()
    expect(phone.locator(".invalid-feedback")).to_be_visible()
    address.fill("forum.example.org/me")
    send.click()
    phone.wait_for_url("**/secret/")

    phone.go_back()

    expect(address).to_have_value("forum.example.org/me")
