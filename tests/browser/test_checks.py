"""A GM sends six on a hunt, on a slow phone."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from combat.systems.custom.checks.ready import check_add_ready
from tests.browser.fighting import fits
from tests.browser.slow import Line, type_keys
from tests.factories.characters import CharacterFactory
from tests.factories.forums import ForumFactory, UserFactory

HUNTERS = ["Берёза", "Вяз", "Дуб", "Ель", "Ива", "Клён"]


@pytest.fixture
def hunt(phone, sign_in):
    sign_in(phone, gm := UserFactory())
    forum = ForumFactory(owner=gm, language="ru")
    for name in (*HUNTERS, "Липа", "Ольха"):
        CharacterFactory(forum=forum, name=name)
    return check_add_ready(forum=forum, key="hunt")


def test_six_hunters_are_nine_taps_from_the_list_of_checks(phone, hunt):
    phone.goto(reverse("checks:list", args=[hunt.forum.public_id]))
    Line(phone, latency_ms=300)
    taps = [
        phone.get_by_role("link", name="Охота"),
        *(phone.get_by_role("checkbox", name=name) for name in HUNTERS),
        phone.get_by_role("button", name="Бросить"),
        phone.get_by_role("button", name="Копировать"),
    ]
    for target in taps:
        phone.wait_for_load_state()
        expect(target).to_be_visible()
        assert fits(phone)
        target.tap()

    assert len(taps) == 9
    post = phone.evaluate("navigator.clipboard.readText()")
    assert all(f"[b]{name}[/b]" in post for name in HUNTERS)
    assert "Липа" not in post
    assert not hunt.forum.encounters.exists()


def test_the_players_dice_are_typed_one_after_another(phone, hunt):
    phone.goto(hunt.get_absolute_url())
    Line(phone, latency_ms=300)
    for name in HUNTERS[:2]:
        phone.get_by_role("checkbox", name=name).tap()
    phone.get_by_role("button", name="Кубики с форума").tap()
    expect(phone.locator(".die-input")).to_have_count(4)
    phone.wait_for_load_state()

    phone.locator(".die-input").first.tap()
    type_keys(phone, "1915" + "104", key_ms=60)
    phone.get_by_role("button", name="Записать").tap()
    expect(phone.get_by_role("button", name="Копировать")).to_be_visible()

    attempts = hunt.forum.check_entries.get().attempts.order_by("name")
    assert [[die.face for die in each.result.dice] for each in attempts] == [[19, 15], [10, 4]]
    assert [[gain.amount for gain in each.result.gains] for each in attempts] == [[3], []]


def test_nothing_is_clipped_or_wrapped_while_choosing_and_typing(phone, hunt):
    phone.goto(hunt.get_absolute_url())
    search = phone.get_by_role("searchbox")
    search.fill(search.get_attribute("placeholder"))
    assert search.evaluate("it => it.scrollWidth <= it.clientWidth")
    search.clear()
    phone.get_by_role("checkbox", name=HUNTERS[0]).tap()
    phone.get_by_role("button", name="Кубики с форума").tap()
    expect(phone.locator(".die-input")).to_have_count(2)
    phone.wait_for_load_state()
    record, roll = (each.bounding_box() for each in phone.locator(".save-bar .btn").all())
    assert record["y"] == roll["y"]
