"""The GMs and the readers, each in a thread with a connection of its own."""

import http.client
import random
import re
from collections import defaultdict
from collections.abc import Callable
from threading import Event

from bench.browser import Answer, Browser, WrongAnswerError
from bench.gm_page import GmPage
from bench.server import POLL_SECONDS, PREVIEWS_A_ROUND, PlayerState
from bench.serving import browsing

# A GM with the players' posts at hand: a round every half a minute, with the trip to the forum.
TYPING_SECONDS, POSTING_SECONDS = 3, 18
POLLS_BEFORE_STRAYING = 6
PROBE_SECONDS = 0.25
# Parsing every reader's page in full would take more of the machine than serving it.
POLL = re.compile(r'hx-get="([^"]+/poll/[^"]+)"')
PROBE = "Health check"


class People:
    def __init__(self, pages: list[str]) -> None:
        self.pages = pages
        self.phase = ""  # under which the requests that end now are timed
        self.over = Event()
        self.times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        self.errors: list[str] = []

    def attend(self, port: int, act: Callable[[Browser], None], *, within: float) -> None:
        """After an error they come back, so that the load stays the same."""
        while self._pause(random.uniform(0, within)):
            with browsing(port) as browser:
                try:
                    act(browser)
                except (WrongAnswerError, OSError, http.client.HTTPException) as error:
                    self.errors.append(repr(error))

    def play(self, seat: PlayerState, browser: Browser) -> None:
        browser.cookies |= seat.cookies
        gm_page = GmPage(browser, seat.fights[seat.playing][0])
        self._note_with_odds("GM: encounter page", gm_page.shown, browser)
        while not gm_page.is_over:
            for _preview in range(PREVIEWS_A_ROUND):
                if not self._pause(TYPING_SECONDS):
                    return
                self._note_with_odds("GM: live preview", gm_page.preview(), browser)
            self._pause(TYPING_SECONDS)
            self._note_with_odds("GM: resolving a round", gm_page.resolve(), browser)
            gm_page.copy()
            self._note("GM: copying its post", gm_page.shown)
            self._pause(POSTING_SECONDS)
        seat.playing += 1

    def follow(self, seat: PlayerState, browser: Browser) -> None:
        while True:
            shown = self._note("Reader: a fight", browser.open(seat.fights[seat.playing][1]))
            for _poll in range(random.randint(1, 2 * POLLS_BEFORE_STRAYING - 1)):
                if not self._pause(POLL_SECONDS):
                    return
                answer = browser.fetch({"hx-get": POLL.findall(shown.text)[0]})
                shown = answer if self._note("Reader: poll", answer).body else shown
            self._note("Reader: another forum's page", browser.open(random.choice(self.pages)))

    def probe(self, browser: Browser) -> None:
        """It needs a thread and little else, so its wait is the wait for a thread."""
        while self._pause(PROBE_SECONDS):
            self._note(PROBE, browser.open("/health/"))

    def _note(self, kind: str, answer: Answer) -> Answer:
        self.times[self.phase][kind].append(answer.seconds)
        return answer

    def _note_with_odds(self, kind: str, answer: Answer, browser: Browser) -> None:
        for element in self._note(kind, answer).page.triggered_by("load"):
            self._note("GM: odds", browser.fetch(element))

    def _pause(self, seconds: float) -> bool:
        return not self.over.wait(seconds)
