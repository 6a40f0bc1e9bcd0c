from django.urls import reverse
from playwright.sync_api import expect

from tests.combat.systems.custom.files import system
from tests.factories.forums import ForumFactory, UserFactory


def test_a_gm_tries_what_was_just_typed_without_leaving_the_editor(phone, sign_in):
    rules = system({"lose": "health", "amount": "1"}, stats=[{"name": "might", "max": 4}])
    bite = {"name": "Bite", "steps": [{"lose": "health", "amount": "3"}]}
    rules["actions"].append(bite)
    forum = ForumFactory(owner=(gm := UserFactory()), definition=rules, language="ru")
    sign_in(phone, gm)
    phone.goto(reverse("systems:edit", args=[forum.public_id]))
    phone.get_by_role("link", name="Открыть").last.click()
    post = phone.locator(".trial .post-preview")

    phone.locator("#editor input[name$='.amount']").first.fill("might + 5")
    phone.get_by_role("button", name="Один раунд").click()
    expect(post).to_contain_text("Валун — health 3/10")
    expect(post).to_be_in_viewport(ratio=0.9)
    expect(phone.get_by_label("Что делает Искра")).to_have_value("bite")

    phone.get_by_text("Изменить бойцов").click()
    phone.locator("[name=trial-a-stat-might]").fill("5")
    phone.get_by_role("button", name="Весь бой").click()
    expect(phone.locator(".trial")).to_contain_text("побеждает Искра. Он занял 1 раунд.")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
