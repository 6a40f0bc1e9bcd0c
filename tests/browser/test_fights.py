import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PLAIN_HTTP_HOST
from tests.browser.fighting import PAUSE_MS, clipboard, fight_to_the_end, resolve
from tests.browser.slow import all_saved
from tests.combat.gm_page import MISS, ROUND_OF_A_HIT, GmPage
from tests.conftest import client_of
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight
from tests.factories.forums import ForumFactory, UserFactory


@pytest.fixture
def russian_forum(phone, sign_in, server_faces):
    def russian_forum(system="duel"):
        gm = UserFactory()
        sign_in(phone, gm)
        return ForumFactory(owner=gm, system=system, language="ru")

    return russian_forum


@pytest.fixture
def fight(phone, russian_forum):
    fight = make_fight(russian_forum())
    phone.goto(fight.gm_url)
    return fight


@pytest.mark.parametrize(
    ("system", "champion"),
    [
        ("duel", {"strength": 5, "agility": 3, "budget": 8}),
        ("wolves", {"age_months": 72}),
        ("shinobi", {"level": 20}),
    ],
)
def test_a_fight_goes_from_the_lineup_to_its_end(phone, russian_forum, system, champion):
    forum = russian_forum(system)
    CharacterFactory(forum=forum, name="Ясень", build=champion)
    CharacterFactory(forum=forum, name="Берёза")
    phone.goto(f"/f/{forum.public_id}/fights/new/")
    phone.get_by_role("button", name="Начать бой").tap()
    fight_to_the_end(phone)
    assert "Бой окончен" in clipboard(phone)
    assert forum.encounters.get().finished


@pytest.mark.parametrize("host", ["localhost", PLAIN_HTTP_HOST])
def test_the_authors_example_is_four_digits_enter_and_one_tap(phone, fight, live_server, host):
    phone.goto(live_server.url.replace("localhost", host) + fight.gm_url)
    assert phone.evaluate("isSecureContext") is (host == "localhost")
    phone.locator("#die-f1-reaction-0").tap()
    phone.keyboard.type("5222")
    phone.keyboard.press("Enter")
    phone.locator("#offer-result [data-copy]").tap()
    assert re.match(ROUND_OF_A_HIT, clipboard(phone))


def test_an_ordinary_round_with_server_dice_takes_two_taps(phone, fight, server_faces):
    server_faces += [5, 2, 2, 2]
    phone.locator("#commit").tap()
    copy = phone.locator("#offer-result [data-copy]")
    expect(copy).to_be_in_viewport()
    copy.tap()
    assert re.match(ROUND_OF_A_HIT, clipboard(phone))


@pytest.mark.parametrize("gap_ms", [0, 300])
def test_a_double_tap_makes_one_round(phone, fight, server_faces, gap_ms):
    server_faces += [5, 2, 2, 2]
    phone.locator("#commit").dblclick(delay=gap_ms / 2)
    expect(phone.locator("#round h2")).to_have_text("Раунд 2")
    phone.wait_for_timeout(PAUSE_MS)
    fight.refresh_from_db()
    assert (fight.round_count, fight.roll_count) == (1, 4)
    expect(phone.locator("#stale")).to_be_empty()


def test_an_update_takes_neither_the_focus_nor_what_is_being_typed(phone, fight):
    held = []
    phone.route(f"**{fight.gm_url}", lambda route: held.append(route), times=1)
    phone.locator("#fold-words summary").tap()
    with phone.expect_request(f"**{fight.gm_url}"):
        phone.locator("#die-f1-reaction-0").fill("5")
    phone.locator("#die-f2-reaction-0").fill("2")
    words = phone.locator("#words")
    words.press_sequentially("Сталь ")
    with phone.expect_response(f"**{fight.gm_url}"):
        held[0].continue_()
    phone.keyboard.type("звенит", delay=60)

    expect(phone.locator("#round-result")).to_contain_text("Бьёт Онива")
    expect(words).to_be_focused()
    expect(words).to_have_value("Сталь звенит")
    expect(phone.locator("[name=drawn]")).to_have_value(re.compile("Сталь звенит"))
    phone.reload()
    expect(words).to_have_value("Сталь звенит")
    expect(phone.locator("#die-f2-reaction-0")).to_have_value("2")


def test_a_seven_gets_a_message_beside_the_field(phone, fight):
    phone.locator("#die-f1-reaction-0").tap()
    phone.keyboard.type("57")
    expect(phone.locator("#die-f1-agility-0-error")).to_contain_text("от 1 до 6")
    expect(phone.locator("#die-f1-agility-0")).to_be_focused()
    expect(phone.locator("#die-f1-reaction-0")).to_have_value("5")


def test_a_stale_tab_keeps_what_was_typed(phone, fight):
    GmPage(client_of(fight.forum.memberships.get().user), fight).resolve(MISS)
    phone.locator("#die-f1-reaction-0").fill("5")
    expect(phone.locator("#stale .alert")).to_be_in_viewport()
    expect(phone.locator("#stale textarea")).to_have_value("Онива, реакция: 5\n")


def test_the_public_page_follows_along_by_itself(phone, fight, open_page, server_faces):
    server_faces += [5, 2, 2, 2]
    visitor = open_page()
    visitor.clock.install()
    visitor.goto(fight.get_absolute_url())
    resolve(phone, 1)
    visitor.clock.run_for(11_000)
    expect(visitor.locator(".entry-outcome")).to_contain_text("Онива попадает")


def test_a_duellists_two_points_are_two_taps_wherever_they_were(phone, fight):
    def points_after(*stats):
        for stat in stats:
            phone.locator(f"#slot-f1-{stat}").tap()
        all_saved(phone)
        values = fight.drafts.get().values
        return [values.get(f"f1-{stat}", "") for stat in ("strength", "agility", "reaction")]

    assert points_after("strength", "strength") == ["2", "", ""]
    assert points_after("agility", "reaction") == ["", "1", "1"]
    assert points_after("reaction", "reaction") == ["", "", ""]


def test_the_log_that_answers_have_built_is_that_of_a_fresh_page(phone, fight):
    """An answer leaves out the rounds that the page has, and the oldest of five drops off."""
    for _round in range(5):
        GmPage(client_of(fight.forum.memberships.get().user), fight).resolve(MISS)
    phone.reload()
    phone.locator("#commit").tap()
    phone.locator(".log h3", has_text="6").wait_for()
    phone.wait_for_timeout(PAUSE_MS)
    phone.locator("#offer-result [data-copy]").tap()
    expect(phone.locator("#offer-result > h2")).to_contain_text("2")
    all_saved(phone)
    built = phone.locator(".log").inner_text()
    phone.reload()
    assert built == phone.locator(".log").inner_text()
