"""A phone whose owner has made the text larger."""

from django.urls import reverse
from playwright.sync_api import expect

from combat.models import Encounter
from combat.services.players import player_link_issue
from tests.operations.sagas import make_saga


def test_pages_fit_the_screen_and_save_stays_in_reach(phone, sign_in, gm):
    forum = make_saga("shinobi", gm)
    sign_in(phone, gm)
    character = Encounter.objects.get(finished=False).participants.get(fighter="f1").character
    names = ("forums:test_post", "forums:settings", "forums:team", "characters:roster")
    pages = [reverse(name, args=[forum.public_id]) for name in names]
    pages += [player_link_issue(character=character), character.get_absolute_url()]
    forms = [
        reverse("characters:edit", args=[character.public_id]),
        reverse("characters:apply", args=[forum.public_id]),
        forum.application_set.get(status="waiting").get_absolute_url(),
    ]
    browser, wide = phone.context.new_cdp_session(phone), []
    for size in (24, 32):
        browser.send("Page.setFontSizes", {"fontSizes": {"standard": size, "fixed": size}})
        for path in pages + forms:
            phone.goto(path)
            if phone.evaluate("document.documentElement.scrollWidth") > 360:
                wide.append((size, path))
            if path in forms:
                phone.locator(".live").evaluate("bar => bar.scrollIntoView({block: 'end'})")
                expect(phone.locator(".live .btn-primary")).to_be_in_viewport(ratio=0.99)
    assert wide == []
