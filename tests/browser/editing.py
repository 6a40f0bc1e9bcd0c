"""A GM at the rules editor, on a phone. Every tap is counted."""

import time

from playwright.sync_api import expect

from tests.browser.slow import all_saved

# Every tap is in the middle of the screen, so Chromium would take two quick ones for a double tap.
BETWEEN_TAPS_S = 0.45


class Gm:
    def __init__(self, page, key_ms=0):
        self.page, self.key_ms, self.taps = page, key_ms, 0
        self._tapped_at = 0

    def tap(self, target):
        """What is folded away takes a tap for each fold."""
        target = self.page.locator(target) if isinstance(target, str) else target
        folds = target.locator("xpath=ancestor::details[not(@open)]/summary")
        while not target.evaluate("it => it.checkVisibility()"):
            self.tap(folds.first)
        target.evaluate("it => it.scrollIntoView({block: 'center', behavior: 'instant'})")
        time.sleep(max(0, self._tapped_at + BETWEEN_TAPS_S - time.monotonic()))
        target.tap()
        self._tapped_at = time.monotonic()
        self.taps += 1

    def button(self, name, within=None):
        self.tap((within or self.page).get_by_role("button", name=name, exact=True).first)

    def link(self, name, *, is_exact=True):
        with self.page.expect_navigation():
            self.tap(self.page.get_by_role("link", name=name, exact=is_exact).first)

    def choose(self, select, label):
        """One tap opens the list, and another picks."""
        select.select_option(label=label)
        self.taps += 2

    def type(self, text):
        """A line break is Enter."""
        self.page.keyboard.type(text, delay=self.key_ms)

    def fill(self, field, text):
        self.tap(field)
        self.page.keyboard.press("Control+A")
        self.page.keyboard.press("Backspace")
        self.type(text)

    def begin(self, kind, name):
        """Enter after the name of a new action or list opens its page."""
        with self.page.expect_navigation():
            self.fill(f".of-{kind} > .is-blank .is-name input", f"{name}\n")

    def open(self, kind, place=0):
        with self.page.expect_navigation():
            self.tap(self.page.locator(f".of-{kind} .open").nth(place))

    def unfold(self, thing):
        self.tap(thing.locator("> .more > summary"))
        return thing.locator("> .more")

    def do(self, thing, verb):
        """Something under a thing's "⋯"."""
        self.button(verb, self.unfold(thing))
        all_saved(self.page)

    def add_step(self, owner, label):
        """The new step gets the focus."""
        self.tap(owner.locator("> .of-step > .add-step > summary"))
        self.button(label, owner.locator("> .of-step > .add-step"))
        expect(steps_of(owner).last.locator(":focus")).to_have_count(1)
        return steps_of(owner).last


def field(thing, key):
    return thing.locator(f"> :is(.line, .more) .for-{key} :is(input, select)")


def steps_of(owner):
    return owner.locator("> .of-step > .thing")


def rows_of(table):
    return table.locator("> .of-row > .thing")
