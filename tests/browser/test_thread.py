import re

import pytest
from playwright.sync_api import expect

from combat.models import Encounter
from tests.factories.combat import make_fight
from tests.factories.forums import ForumFactory
from tests.forums.threads.board import rolls


@pytest.fixture
def fight(board, gm, phone, sign_in):
    fight = make_fight(ForumFactory(owner=gm, language="ru", url=board.url))
    Encounter.objects.update(thread_url=f"{board.url}/viewtopic.php?id=7")
    board.post("Онива", 5, f"<p>Онива бьёт с разворота.</p><p>Офф: атакую</p>{rolls(5, 6)}")
    quote = f'<div class="quote-box"><blockquote>{rolls(5, 6)}</blockquote></div>'
    board.post("Рюга", 6, f"{quote}<p>Рюга закрывается.</p><p>Офф: защищаюсь</p>{rolls(2, 1)}")
    sign_in(phone, gm)
    phone.goto(fight.gm_url)
    return fight


def tap(page, name):
    """Without scrolling."""
    button = page.get_by_role("button", name=name)
    expect(button).to_be_in_viewport(ratio=0.99)
    button.tap()


def test_two_players_posts_become_a_copied_round_in_three_taps(phone, fight):
    tap(phone, "Прочитать новые посты")
    expect(phone.locator(".proposed li").last).to_contain_text("защищаюсь")
    expect(phone.locator(".proposed li").last).to_be_in_viewport()
    tap(phone, "Принять и подвести итог")
    tap(phone, "Копировать раунд 1")
    expect(phone.get_by_role("button", name="Скопировано")).to_be_visible()

    post = phone.evaluate("navigator.clipboard.readText()")
    assert re.match(r"\[b\]Раунд 1\.\[/b\]\n\[b\]Рюга.*\n.*Онива.*: -4\.\n", post)
    stored = fight.log.get()
    assert [fighter for fighter, _url in stored.player_posts] == ["f1", "f2"]


def test_what_is_typed_while_the_forum_is_slow_stays(phone, fight, board):
    board.gate.clear()
    tap(phone, "Прочитать новые посты")
    phone.locator("#fold-words summary").click()
    phone.locator("#words").press_sequentially("Ветер гонит пыль.")
    board.gate.set()
    expect(phone.locator(".thread-posts li")).to_have_count(2)
    expect(phone.locator("#words")).to_be_focused()
    expect(phone.locator("#words")).to_have_value("Ветер гонит пыль.")


def test_a_closed_forum_leads_to_the_paste_box(phone, fight, board):
    board.always(status=403)
    tap(phone, "Прочитать новые посты")
    expect(phone.get_by_text("Форум не показывает эту тему гостям")).to_be_in_viewport()
    expect(phone.get_by_label("Вставленные посты")).to_be_in_viewport()
