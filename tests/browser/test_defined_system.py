from playwright.sync_api import expect

from tests.browser.fighting import PAUSE_MS, clipboard, fight_to_the_end
from tests.browser.slow import Line, all_saved, type_keys
from tests.combat.systems.custom.files import definition
from tests.factories.combat import make_fight
from tests.factories.forums import ForumFactory


def test_a_fight_blow_by_blow_on_a_slow_line(gm, phone, sign_in, server_faces):
    rules = definition("bands-and-dodge")
    rules["pools"][0]["max"] = "3"
    forum = ForumFactory(owner=gm, definition=rules, language="ru")
    fight = make_fight(forum, {"name": "Цапля", "sheet": {"сила": 2}}, {"name": "Куница"})
    sign_in(phone, gm)
    phone.goto(fight.gm_url)
    line = Line(phone, latency_ms=800)

    expect(phone.locator(".tile", has_text="сейчас ходит")).to_contain_text("Цапля")
    phone.get_by_label("Цапля: натиск, d20", exact=True).tap()
    type_keys(phone, ["1", "1", "7", "Enter"], key_ms=200)
    phone.locator("#offer-result [data-copy]").tap()
    post = clipboard(phone).replace("\u2060", "")
    assert " — средняя: ОЗ -2.\n" in post
    assert "натиск: 11 + 2 (сила) = 13; средняя; Куница — уворот: 7" in post
    assert "Ходит Куница." in post

    all_saved(phone)
    phone.wait_for_timeout(PAUSE_MS)
    line.latency_ms = 0
    line.mend()
    server_faces.extend([1, 20, 1])
    fight_to_the_end(phone, first_round=2)
