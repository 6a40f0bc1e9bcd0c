from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.slow import Line
from tests.factories.forums import ForumFactory


def test_a_wording_is_tapped_together_on_a_slow_line_and_saved(phone, sign_in, gm):
    forum = ForumFactory(owner=gm, language="ru")
    sign_in(phone, gm)
    phone.goto(reverse("forums:post_style", args=[forum.public_id]))
    phone.get_by_role("link", name="Как описываются удары").tap()
    phone.get_by_role("link", name="Защита", exact=True).tap()
    Line(phone, latency_ms=600)

    boxes = phone.locator("textarea:visible")
    count = boxes.count()
    boxes.last.tap()
    phone.keyboard.type("Не достать")
    phone.get_by_role("button", name="кого Иву").tap()
    phone.keyboard.type("!")
    expect(phone.locator(f"#sample-{count}")).to_contain_text("Не достать Иву!")
    expect(boxes).to_have_count(count + 1)
    phone.get_by_role("button", name="Сохранить").tap()

    expect(phone.get_by_text(f"своих: {count}")).to_be_visible()
    forum.refresh_from_db()
    assert forum.wordings["own"]["duel/ru"]["defends"][-1] == "Не достать {кто:вин}!"


def test_all_five_cases_are_in_view_while_they_are_corrected(phone, sign_in, gm):
    forum = ForumFactory(owner=gm, language="ru")
    sign_in(phone, gm)
    phone.goto(f"/f/{forum.public_id}/characters/new/")
    phone.locator("[name=name]").fill("Рыжая Заря")
    phone.locator("[name=gender][value=f]").check()
    phone.get_by_text("Падежи", exact=True).tap()
    phone.get_by_role("button", name="Исправить").first.tap()
    forms = phone.locator("[name=name_forms]")
    assert "Рыжей Зарёй" in forms.input_value()
    assert forms.evaluate("it => it.scrollHeight <= it.clientHeight")
