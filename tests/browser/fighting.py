"""Steps on the encounter page."""

from playwright.sync_api import expect

# The page ignores the second half of a double tap, and a test's taps are quicker than a finger's.
PAUSE_MS = 650


def clipboard(page):
    """Read by pasting, which also works on plain http."""
    # The browser writes to the clipboard after the tap has returned.
    expect(page.locator("[data-copy].is-copied")).to_be_visible()
    page.evaluate("document.body.append(document.createElement('textarea'))")
    pad = page.locator("body > textarea")
    pad.press("Control+V")
    return pad.input_value()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= 360


def resolve(page, number):
    page.locator("#commit").tap()
    expect(page.locator("#offer-result > h2")).to_contain_text(str(number))
    page.wait_for_timeout(PAUSE_MS)


def resolve_and_copy(page, number):
    resolve(page, number)
    page.locator("#offer-result [data-copy]").tap()


def fight_to_the_end(page, first_round=1):
    for number in range(first_round, 60):
        resolve_and_copy(page, number)
        assert fits(page)
        if page.locator(".finished").count():
            break
    expect(page.locator(".finished h2")).to_contain_text("Бой окончен")
