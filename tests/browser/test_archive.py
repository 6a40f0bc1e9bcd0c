from playwright.sync_api import expect

from tests.factories.combat import make_fight


def test_a_gm_downloads_a_forum_and_imports_a_copy(phone, sign_in, gm, forum):
    make_fight(forum, title="Бой у водопада")
    sign_in(phone, gm)
    phone.goto(f"/f/{forum.public_id}/settings/")
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Скачать архив").click()

    phone.goto("/forums/new/")
    phone.get_by_role("link", name="Перенести форум из архива").click()
    phone.get_by_label("Архив форума").set_input_files(download.value.path())
    phone.get_by_role("button", name="Перенести форум").click()
    expect(phone.get_by_text("Вы уже ведёте форум")).to_be_visible()
    phone.get_by_label("Загрузить как второй форум").check()
    phone.get_by_label("Архив форума").set_input_files(download.value.path())
    phone.get_by_role("button", name="Перенести форум").click()

    expect(phone.get_by_text("Форум на месте")).to_be_visible()
    expect(phone.get_by_role("link", name="Бой у водопада")).to_be_visible()
    assert forum.public_id not in phone.url
