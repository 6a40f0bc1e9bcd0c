"""A phone whose owner has made the text larger."""

from django.urls import reverse
from playwright.sync_api import expect

from combat.models import Encounter
from combat.services.players import player_link_issue
from tests.operations.sagas import make_saga

SPOILT_WORDS = r"""links => links.flatMap(({ lastChild: text }) =>
  [...text.data.matchAll(/\S+/g)].filter(({ 0: word, index }) => {
    const range = new Range();
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    const boxes = [...range.getClientRects()];
    return boxes.length > 1 || boxes.some(({ left, right }) => left < 0 || right > 360);
  }).map(([word]) => word))"""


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


def test_the_navigation_breaks_no_word_and_stays_on_the_screen(phone, sign_in, gm, forum):
    sign_in(phone, gm)
    browser = phone.context.new_cdp_session(phone)
    for size in (16, 24, 32):
        browser.send("Page.setFontSizes", {"fontSizes": {"standard": size, "fixed": size}})
        phone.goto(forum.get_absolute_url())
        phone.locator(".tabs summary").tap()

        assert phone.locator(".tabs a:visible").count() == 11
        assert phone.locator(".site-header a, .tabs a").evaluate_all(SPOILT_WORDS) == []
