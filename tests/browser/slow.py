"""A phone on a bad connection, and a person's fingers."""

import time

from playwright.sync_api import expect

# Loaded before the page's own scripts, and so first to see a press.
WATCH = """
window.readScreen = () => {
  const form = document.getElementById("round");
  const fields = {};
  for (const field of form.querySelectorAll("input:not([type=hidden]), select, textarea")) {
    const isBox = ["radio", "checkbox"].includes(field.type);
    if (!isBox || field.checked) fields[field.name] = field.value;
    else fields[field.name] ??= "";
  }
  return fields;
};
addEventListener("submit", ({ submitter }) => {
  window.atTap = { fields: readScreen(), label: submitter.textContent.trim() };
}, true);
"""
PATIENCE_MS = 40_000


class Line:
    """The page's connection to the server."""

    def __init__(self, page, latency_ms=0):
        self.page, self.latency_ms, self.is_cut = page, latency_ms, False
        self.tools = page.context.new_cdp_session(page)
        self.tools.send("Network.enable")
        self.mend()

    def cut(self):
        self._set(is_cut=True)

    def mend(self):
        self._set(is_cut=False)

    def lose_an_answer(self):
        """The next request reaches the server, and the page never hears of that."""

        def lose(route):
            route.fetch()
            route.abort()

        self.page.route(self.page.url, lose, times=1)

    def _set(self, *, is_cut):
        self.is_cut = is_cut
        conditions = {"offline": is_cut, "latency": self.latency_ms}
        unlimited = {"downloadThroughput": -1, "uploadThroughput": -1}
        self.tools.send("Network.emulateNetworkConditions", conditions | unlimited)


def type_keys(page, keys, key_ms):
    for key in keys:
        page.keyboard.press(key) if key.isascii() else page.keyboard.type(key)
        page.wait_for_timeout(key_ms)


def tap(page, selector):
    """In the middle of the screen, clear of the bar at its foot."""
    page.locator(selector).evaluate(
        "it => it.scrollIntoView({block: 'center', behavior: 'instant'})"
    )
    page.locator(selector).tap()


def all_saved(page):
    expect(page.locator("#saving")).to_have_attribute("data-state", "saved", timeout=PATIENCE_MS)


def wait_until(page, condition, complaint):
    end = time.monotonic() + PATIENCE_MS / 1000
    while not condition():
        assert time.monotonic() < end, complaint
        page.wait_for_timeout(100)
