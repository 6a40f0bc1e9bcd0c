"""Three sample systems, built on a phone through the pages alone."""

import io
import json

import pytest
from django.core.management import call_command
from playwright.sync_api import expect

from forums.models import Forum
from tests.browser.editing import Gm, field, rows_of, steps_of
from tests.browser.fighting import clipboard, fits
from tests.browser.slow import all_saved
from tests.combat.systems.custom.files import worked_cases

MOST_TAPS = 25


@pytest.fixture
def me(gm, phone, sign_in):
    sign_in(phone, gm)
    phone.goto("/")
    return Gm(phone)


@pytest.fixture
def replays(tmp_path):
    def replays(name):
        cases = [it for it in worked_cases() if it["system"] == name and "replay" in it]
        assert cases
        for case in cases:
            path, out = tmp_path / "fight.json", io.StringIO()
            fight = case["fight"] | {"definition": Forum.objects.get().definition}
            path.write_text(json.dumps(fight))
            call_command("replay", str(path), "--json", stdout=out)
            printed, expected = json.loads(out.getvalue()), case["replay"]
            for key in ("status", "rounds", "winner", "outcomes"):
                assert printed[key] == expected[key], case["name"]
            assert sorted(printed["needs"], key=str) == sorted(expected["needs"], key=str)
            for fighter, facts in expected["fighters"].items():
                assert facts.items() <= printed["fighters"][fighter].items(), case["name"]

    return replays


def start(me, *answers):
    me.link("Новый форум")
    me.link("Свои правила", is_exact=False)
    me.fill("[name=name]", "Тихий лес")
    for answer in answers:
        me.tap(answer)
    with me.page.expect_navigation():
        me.button("Создать форум")


def publish(me):
    all_saved(me.page)
    expect(me.page.locator(".is-fault")).to_have_count(0)
    assert fits(me.page)
    me.link("Опубликовать")
    with me.page.expect_navigation():
        me.button("Опубликовать")


def test_one_die_table_from_a_new_forum_to_a_copied_round(me, replays):
    page = me.page
    start(me, "[name=pace][value=one_by_one]")
    me.fill(page.locator(".is-pool .is-name input").first, "health")
    me.fill(page.locator(".is-ending .for-as input").first, "dead")
    me.begin("check", "search")
    me.type("luck\n1d6\n\n1\nfailure\n2\nnothing\n3-4\nnearly\n5\nsuccess\n6\nsuccess and a prize")
    sixth = "16,7%"  # Whole numbers would add up to 101.
    expect(page.locator(".chance")).to_have_text([sixth, sixth, "33,3%", sixth, sixth, ""])
    me.link("Готово")
    me.open("action")
    me.fill(".is-head .is-name input", "attack\nblow\n1d6\n\n")
    me.type("1\nbacklash\n1\n2-3\nmiss\n\n4-5\nhit\n1\n6\ncritical hit\n2")
    me.link("Готово")
    publish(me)

    me.link("Бои")
    me.link("Новый бой")
    for place, name in enumerate(("Ольха", "Кремень")):
        me.fill(page.locator(".quick-sheet [name$=name]").nth(place), name)
    with me.page.expect_navigation():
        me.button("Начать бой")
    me.tap("#commit")
    me.tap("#offer-result [data-copy]")

    assert "Ольха" in clipboard(page)
    assert me.taps <= MOST_TAPS
    replays("one-die-table")


def test_bands_and_dodge(me, replays):
    page = me.page
    start(me, "[name=stats]", "[name=pace][value=one_by_one]")
    for stat in page.locator(".is-stat:not(.is-blank)").all():
        me.fill(field(stat, "min"), "-3\n12")
        me.unfold(stat)
        me.fill(field(stat, "default"), "0")
    me.fill(".for-budget input", "")
    me.fill(page.locator(".is-pool .is-name input").first, "ОЗ\n20")
    me.fill(page.locator(".is-ending .for-as input").first, "повержен")
    me.tap("#turns > summary")
    me.fill(".for-order input", "лов")
    me.button("ловкость")

    me.open("action")
    body = page.locator("#body")
    me.fill(".is-roll .is-name input", "натиск\n1к20 + сила\n\n")
    me.type("до -2\nсебе во вред\n1\n-1..1\nслишком слабо\n\n2-7\nслабая")
    bands = rows_of(steps_of(body).nth(1))
    me.do(bands.nth(3), "Удалить")
    me.do(steps_of(bands.nth(2)).first, "Удалить")
    dodge = me.add_step(bands.nth(2), "Бросок")
    me.type("уворот\n1к20 + ловкость")
    me.choose(field(dodge, "by"), "бросает цель")
    me.add_step(bands.nth(2), "Таблица исходов")
    me.type("\n5+\nуворот\n\nиначе\nпопадание\n1")
    others = [("8-13\nсредняя", 10, 2), ("14-19\nсильная", 14, 3), ("20-29\nтяжёлая", 18, 5)]
    for place, (band, needed, harm) in enumerate([*others, ("30+\nнеумолимая", 20, 7)], 2):
        me.do(bands.nth(place), "Копия")
        expect(field(bands.nth(place + 1), "range")).to_be_focused()
        me.type(f"{band}\n\n\n\n{needed}+\n\n\n\n\n{harm}")
    assert fits(page)
    me.link("Готово")

    me.begin("action", "бегство")
    me.type("рывок\n1к20 + ловкость\n\n1+\nудаётся\n\nиначе\nне удаётся")
    me.choose(field(steps_of(body).first, "by"), "бросают оба")
    flight = me.add_step(rows_of(steps_of(body).nth(1)).first, "Вывести из боя")
    me.type("сбегает")
    me.choose(field(flight, "who"), "атакующий выбывает")
    me.link("Готово")
    publish(me)

    replays("bands-and-dodge")


RANKS = "rank\tbody\tbreath\trank bonus\napprentice\t20\t80\t0\nyoung warrior\t45\t160\t2"
MOVES = """move\teffort\tharm\tchance\trequires
claw swipe\t2\t2 + rank_bonus\t5
back kick\t6\t5 + rank_bonus\t3
belly rake\t10\t6 + 2 * rank_bonus\t3\trank != "apprentice"
last stand\t15\t12\t6\thealth <= full(health) / 2
pin down\t8\t0\t3"""


def paste_rows(me, text):
    me.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    me.tap(".is-option.is-blank .is-name input")
    me.page.keyboard.press("Control+V")
    expect(me.page.locator("#reply")).to_contain_text("Добавлено строк")
    assert fits(me.page)


def test_move_list(me, replays):
    page = me.page
    start(me)
    me.tap("#sheet > summary")
    me.begin("choice", "rank")
    paste_rows(me, RANKS)
    me.link("Готово")
    me.fill(page.locator(".is-pool .is-name input").first, "health\nbody\nstamina\nbreath")
    me.tap(me.unfold(page.locator(".is-pool").first).get_by_label("Сохраняется между боями"))
    me.fill(page.locator(".is-ending .for-as input").first, "beaten")
    me.tap("#inputs > summary")
    me.begin("input", "move")
    paste_rows(me, MOVES)
    me.link("Готово")

    me.do(page.locator(".is-action").first, "Удалить")
    me.begin("action", "fight")
    body = page.locator("#body")
    me.type("luck\n1d6\n\nдо chance\nlands\nharm\nиначе\nmisses")
    me.fill(page.get_by_label("Цена: stamina"), "effort")
    test = me.add_step(rows_of(steps_of(body).nth(1)).first, "Если…, то…")
    me.type("mo")
    me.tap(page.locator("[data-suggests] button", has_text="pin down"))
    hold = me.add_step(rows_of(test).first, "Наложить состояние")
    me.type("pinned\n1d3")
    me.button("Добавить состояние «pinned»")
    all_saved(page)
    me.unfold(hold)
    me.fill(field(hold, "rolled_as"), "hold")
    all_saved(page)
    me.link("Готово")

    me.begin("action", "catch breath")
    me.choose(page.get_by_label("Направлено на"), "себя")
    rest = me.add_step(body, "Лечение, прибавка")
    me.type("20")
    me.choose(field(rest, "gain"), "stamina")
    me.link("Готово")
    me.open("condition")
    me.tap(page.get_by_label("Боец пропускает ход"))
    all_saved(page)
    me.link("Готово")
    publish(me)

    replays("move-list")
