"""A GM goes on typing in a forum that takes no changes."""

from django.urls import reverse
from playwright.sync_api import expect

from tests.factories.combat import make_fight


def test_the_cause_is_told_once(phone, sign_in, gm, forum):
    fight = make_fight(forum)
    forum.suspension = "forum"
    forum.save()
    sign_in(phone, gm)

    for path, field, note in (
        (reverse("characters:new", args=[forum.public_id]), "name", "#trouble"),
        (fight.gm_url, "die-f1-reaction-0", "#saving"),
    ):
        phone.goto(path)
        phone.locator(f"[name={field}]").fill("3")

        expect(phone.locator(note)).to_contain_text("Не сохранено")
        expect(phone.get_by_text("этот форум")).to_have_count(1)
