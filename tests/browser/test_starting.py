from playwright.sync_api import expect

from forums.models import Forum
from tests.factories.forums import UserFactory


def test_what_is_typed_for_a_new_forum_comes_along_through_the_gallery(phone, sign_in):
    sign_in(phone, UserFactory())
    phone.goto("/forums/new/")
    phone.get_by_label("Название").fill("Туманный лес")
    phone.get_by_label("Часовой пояс").select_option("Asia/Omsk")

    phone.get_by_role("link", name="Готовые системы").tap()
    phone.get_by_role("link", name="Взять за основу : Сшибка").tap()
    phone.get_by_role("button", name="Создать форум").tap()

    expect(phone.get_by_role("heading", name="Редактор правил")).to_be_visible()
    forum = Forum.objects.get()
    assert (forum.name, forum.time_zone) == ("Туманный лес", "Asia/Omsk")
    assert forum.rulebook.name == "Сшибка"
