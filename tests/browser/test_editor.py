"""The rules editor on a bad connection, and beside another GM."""

import pytest
from playwright.sync_api import expect

from combat.systems.custom.editor.drafts import system_draft_definition
from tests.browser.conftest import PHONE
from tests.browser.editing import Gm, field, rows_of, steps_of
from tests.browser.slow import Line, all_saved
from tests.browser.test_every_page import faults_of
from tests.combat.systems.custom.editor.pages import Page
from tests.combat.systems.custom.files import definition
from tests.factories.drafts import put_draft
from tests.factories.forums import ForumFactory

# Whether drawing an answer has ever moved the focused field, its text or its caret.
WATCH = """
window.disturbed = [];
const morph = Idiomorph.morph;
Idiomorph.morph = (...given) => {
  const field = document.activeElement;
  const state = () =>
    [field === document.activeElement, field.value, field.selectionStart, field.selectionEnd] + '';
  const [before, observer] = [state(), new MutationObserver(() => {})];
  observer.observe(document.body, { childList: true, subtree: true });
  morph(...given);
  const removed = observer.takeRecords().flatMap((it) => [...it.removedNodes]);
  const isMoved = removed.some((it) => it.contains(field));
  if (field.matches("input") && (isMoved || state() !== before)) disturbed.push([before, state()]);
};
0
"""


@pytest.fixture
def own(gm, transactional_db):
    return ForumFactory(owner=gm, definition=definition("one-die-table"), language="ru")


@pytest.fixture
def me(gm, own, phone, sign_in):
    sign_in(phone, gm)
    phone.goto(f"/f/{own.public_id}/system/edit/")
    return Gm(phone)


@pytest.mark.parametrize(("latency_ms", "key_ms"), [(700, 90), (0, 150)])
def test_typing_runs_ahead_of_the_answers(me, own, latency_ms, key_ms):
    page = me.page
    me.begin("action", "укус")
    page.evaluate(WATCH)
    line = Line(page, latency_ms)
    line.lose_an_answer()
    me.key_ms = key_ms

    for burst in ("зуб\n1к", "6\n\n1-", "3\nмимо\n\n", "4+\nда", "\n1к", "4\n"):
        me.type(burst)
        page.wait_for_timeout(600)
    all_saved(page)

    hit = [{"roll": "урон", "formula": "1к4"}, {"lose": "health", "amount": "урон"}]
    rows = [
        {"from": "1", "to": "3", "outcome": "мимо"},
        {"from": "4", "outcome": "да", "then": hit},
    ]
    assert system_draft_definition(own)["actions"][2]["steps"] == [
        {"roll": "зуб", "formula": "1к6"},
        {"on": "зуб", "table": rows},
    ]
    expect(page.locator(".chance")).to_have_text(["50%", "50%", ""])
    expect(page.locator(".is-row.is-blank .is-range input")).to_be_focused()
    assert page.evaluate("disturbed") == []


def test_what_is_typed_with_no_connection_is_sent_by_the_next_page(me, own):
    page = me.page
    url, line = page.url, Line(page)
    line.cut()
    me.fill(".is-pool.is-blank .is-name input", "силы\n3\nмана\n4")
    expect(page.locator("#saving")).to_contain_text("Нет связи")

    later = page.context.new_page()
    page.close()
    later.goto(url)

    expect(later.locator(".is-pool .is-name input").nth(2)).to_have_value("мана")
    pools = [{"name": "силы", "max": "3"}, {"name": "мана", "max": "4"}]
    assert system_draft_definition(own)["pools"][1:] == pools


def test_anothers_edit_leaves_the_focused_field_alone_and_is_not_overwritten(me, own, gm_client):
    page, other = me.page, Page(gm_client, own)
    page.evaluate(WATCH)
    most = field(page.locator(".is-pool").first, "max")
    me.tap(most)
    other.type(other.at("pools", 0, "max"), "7")
    other.type(f"{other.blank('stat')}.name", "сила")
    other.press(f"copy:{other.thing('pools', 0).address}")
    other.press(f"up:{other.thing('pools', 1).address}")

    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.locator(".is-pool")).to_have_count(3)
    expect(page.locator(":focus")).to_have_value("5")
    me.type("0")

    expect(page.locator(".is-pool .is-warning", has_text="Вы ввели «50»")).to_be_visible()
    assert system_draft_definition(own)["pools"][1]["max"] == "7"
    assert page.evaluate("disturbed") == []
    me.button("Поставить моё")
    all_saved(page)
    assert system_draft_definition(own)["pools"][1]["max"] == "50"


def test_the_selection_stays_while_rows_round_it_go_and_move(me, own, gm_client):
    page, other = me.page, Page(gm_client, own)
    page.evaluate(WATCH)
    me.fill(".is-pool.is-blank .is-name input", "силы\n3\nмана\n4\nпыл\n5")
    all_saved(page)
    me.tap(page.locator(".is-pool .is-name input").nth(2))
    page.keyboard.press("Control+A")
    health, _first, mana, last = (other.thing("pools", place).address for place in range(4))

    for press in (f"up:{last}", f"up:{mana}", f"up:{mana}", f"drop:{health}", f"down:{mana}"):
        other.press(press)
        with page.expect_response(page.url):
            page.evaluate("dispatchEvent(new Event('online'))")
        page.wait_for_timeout(200)
    assert page.evaluate("disturbed") == []
    me.type("чары")
    all_saved(page)

    assert [each["name"] for each in system_draft_definition(own)["pools"]] == [
        "силы",
        "чары",
        "пыл",
    ]


def test_a_fault_leads_from_the_front_page_to_its_folded_field(me):
    page = me.page
    me.open("action")
    row = rows_of(steps_of(page.locator("#body")).nth(1)).first
    me.unfold(row)
    me.fill(field(row, "when"), "1 +")
    all_saved(page)
    assert faults_of(page) == []
    me.link("Готово")
    assert faults_of(page) == []

    with page.expect_navigation():
        me.tap("#problems .is-fault")

    expect(field(row, "when")).to_be_focused()
    me.button("Отменить")
    expect(field(row, "when")).to_have_value("")


def test_a_simple_system_is_one_screen(me, own):
    attack, _search = own.definition["actions"]
    put_draft(own, own.definition | {"actions": [attack]})
    me.page.reload()
    last, bar = (me.page.locator(each).bounding_box() for each in ("#order", "#bar"))

    assert last["y"] + last["height"] <= bar["y"]


def test_it_works_without_scripts(gm, own, open_page, sign_in):
    page = open_page(**PHONE, java_script_enabled=False)
    sign_in(page, gm)
    page.goto(f"/f/{own.public_id}/system/edit/")

    page.locator("#pools > summary").click()
    page.locator(".is-pool.is-blank .is-name input").fill("силы")
    with page.expect_navigation():
        page.locator(".is-pool.is-blank .for-max input").fill("3")
        page.keyboard.press("Enter")

    assert system_draft_definition(own)["pools"][1] == {"name": "силы", "max": "3"}
