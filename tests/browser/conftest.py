import os
import shutil

import pytest
from django.conf import settings

from tests.conftest import client_of

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
# Loopback counts as a secure origin. Under this name the same server is plain http.
PLAIN_HTTP_HOST = "forumfight.test"


@pytest.fixture(scope="package")
def browser():
    """Chromium, for this package only: while Playwright runs, Django sees an event loop."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    executable = next(filter(None, map(shutil.which, names)), None)
    if executable is None:
        if os.environ.get("CI"):
            pytest.fail("CI must run the browser tests, and Chromium is not installed.")
        pytest.skip("Chromium is not installed, so the browser tests do not run.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)  # CI runs several tests on each core.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(
            executable_path=executable,
            args=[f"--host-resolver-rules=MAP {PLAIN_HTTP_HOST} 127.0.0.1", "--no-proxy-server"],
        )


@pytest.fixture
def open_page(browser, live_server, transactional_db):
    """Open a page in a browser of its own. A script error or a CSP breach fails the test."""
    contexts, faults = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(**options):
        context = browser.new_context(**{"base_url": live_server.url, "locale": "ru-RU"} | options)
        context.set_default_timeout(15_000)
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.on("weberror", lambda fault: faults.append(str(fault.error)))
        context.on("console", note_breach)
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def phone(open_page):
    return open_page(**PHONE)


@pytest.fixture
def desktop(open_page):
    return open_page(**DESKTOP)


@pytest.fixture
def sign_in():
    def sign_in(page, user):
        name = settings.SESSION_COOKIE_NAME
        cookie = {"name": name, "value": client_of(user).cookies[name].value, "path": "/"}
        hosts = ("localhost", PLAIN_HTTP_HOST)
        page.context.add_cookies([cookie | {"domain": host} for host in hosts])

    return sign_in
