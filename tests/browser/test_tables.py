from playwright.sync_api import expect

from tests.factories.characters import EntryFactory
from tests.factories.forums import ForumFactory

TABLE = """Имя;Клан;Сила;Ловкость;Выносливость;Окрас
Камыш;Учиха (побочная ветвь);хорошо;средне;плохо;рыжий
Осока;;отлично;0;0;
Ряска;;;;;
"""


def test_a_gm_imports_a_table_and_downloads_it(phone, sign_in, gm):
    forum = ForumFactory(owner=gm, system="shinobi")
    EntryFactory(forum=forum, kind="clan", name="Учиха")
    sign_in(phone, gm)
    page = f"/f/{forum.public_id}/characters/table/"
    phone.goto(page)
    upload = {"name": "отряд.csv", "mimeType": "text/csv", "buffer": TABLE.encode("cp1251")}
    phone.locator("input[type=file]").set_input_files(upload)
    phone.get_by_role("button", name="Проверить").click()
    expect(phone.get_by_text("прочитано как «Учиха»")).to_be_visible()
    expect(phone.get_by_text("+1 = хорошо (+20)")).to_be_visible()
    phone.get_by_role("button", name="Добавить 2").click()
    expect(phone.get_by_role("link", name="Ряска")).to_be_visible()

    phone.goto(page)
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Скачать CSV").click()
    assert '"Камыш";"";"";0;1;0;-1;"";"Учиха"' in download.value.path().read_text("utf-8")
