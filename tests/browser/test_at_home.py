from PIL import Image
from playwright.sync_api import expect

from tests.factories.characters import CharacterFactory


def test_a_gm_at_home_downloads_the_card_and_gets_a_post_with_no_link(phone, sign_in, gm, forum):
    character = CharacterFactory(forum=forum, name="Рюга")
    sign_in(phone, gm)
    phone.goto(character.get_absolute_url())

    with phone.expect_download() as download:
        phone.get_by_role("link", name="Скачать карточку").click()

    assert Image.open(download.value.path()).format == "PNG"
    expect(phone.locator("#post")).to_contain_text("Рюга")
    assert "localhost" not in phone.locator("#post textarea").input_value()
