"""A round from two players' posts, on a phone."""

from playwright.sync_api import expect

from tests.combat.reading.test_page import BOTH, posts
from tests.factories.combat import make_fight
from tests.factories.forums import ForumFactory


def paste_into_a_fight(phone, sign_in, gm, text):
    fight = make_fight(ForumFactory(owner=gm, language="ru"))
    sign_in(phone, gm)
    phone.goto(fight.gm_url)
    box = phone.get_by_label("Вставленные посты")
    expect(box).to_be_in_viewport(ratio=1)
    box.tap()
    phone.keyboard.insert_text(text)
    return fight


def test_a_round_is_a_paste_and_two_taps(phone, sign_in, gm):
    fight = paste_into_a_fight(phone, sign_in, gm, BOTH)
    expect(phone.locator("#proposed-f1")).to_contain_text("атака, сила +2")
    expect(phone.locator("#proposed-f1")).to_be_in_viewport()
    phone.get_by_role("button", name="Принять и подвести итог").tap()
    phone.locator("#offer-result [data-copy]").tap()
    expect(phone.locator("#offer-result .chip-good")).to_be_visible()
    assert fight.log.get().record["actions"]["f1"]["boost"] == {"strength": 2}
    expect(phone.locator("#paste")).to_have_value("")


def test_an_answer_to_a_doubt_completes_the_round(phone, sign_in, gm):
    text = posts("офф: если он бьёт, то защищаюсь", "", dice=False)
    fight = paste_into_a_fight(phone, sign_in, gm, text)
    expect(phone.locator("#proposed-f2")).to_contain_text("В посте нет заявки")
    phone.get_by_label("«Действие»: что имеется в виду?").select_option(label="Оборона")
    expect(phone.locator("#commit")).to_contain_text("добросить")
    phone.get_by_role("button", name="Принять, добросить и подвести итог").tap()
    expect(phone.locator("#offer-result [data-copy]")).to_be_visible()
    assert fight.log.get().record["actions"]["f1"] == {"do": "defend"}
