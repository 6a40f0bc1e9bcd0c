import re

from playwright.sync_api import expect

from tests.combat.gm_page import ROUND_OF_A_HIT
from tests.factories.combat import make_fight
from tests.factories.forums import ForumFactory

POSTS = """\
[quote="#p41,Онива"]Онива бьёт с разворота.
[dice=9680-1:6:0:Реакция] [dice=3872-1:6:0:Ловкость][/quote]
[quote="#p42,Рюга"]Рюга пытается ответить.
[dice=3872-1:6:0:Реакция] [dice=3872-1:6:0:Ловкость][/quote]
"""


def test_two_pasted_posts_become_a_copied_result_with_no_die_typed(phone, sign_in, gm):
    sign_in(phone, gm)
    phone.goto(make_fight(ForumFactory(owner=gm, language="ru")).gm_url)
    phone.get_by_label("Вставленные посты").fill(POSTS)
    expect(phone.locator(".found li")).to_have_count(4)
    phone.get_by_role("button", name="Только принять").click()
    expect(phone.get_by_label("Вставленные посты")).to_have_value("")
    phone.get_by_role("button", name="Подвести итог раунда").click()
    phone.locator("#offer-result").get_by_role("button", name="Копировать").click()
    expect(phone.get_by_role("button", name="Скопировано")).to_be_visible()

    post = phone.evaluate("navigator.clipboard.readText()")
    assert re.match(ROUND_OF_A_HIT, post)
    expect(phone.get_by_text("из поста на форуме")).to_have_count(2)
