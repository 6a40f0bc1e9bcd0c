"""The real server on loopback and the big database: a first load, then readers and GMs at once."""

import http.client
import random
import re
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urljoin

from django.conf import settings

from bench import table, world
from bench.browser import Answer, Browser, WrongAnswerError
from bench.gm_page import GmPage
from bench.serving import browsing, peak_megabytes, serving
from combat.views.gm_page_context import ROUNDS_SHOWN
from forums.systems import system_keys

READERS, GMS, SECONDS = 200, 10, 60
POLL_SECONDS = 10  # as the public page asks
PREVIEWS_A_ROUND, PAUSE_SECONDS = 3, 1
FIGHTS_EACH = 15
MOST_MEGABYTES, MOST_KILOBYTES = 150, 150


@dataclass
class PlayerState:
    """A GM's fights, as pairs of a desk and a public page. Readers follow the one being played."""

    cookies: dict[str, str]
    fights: list[tuple[str, str]]
    playing: int = 0


class Crowd:
    def __init__(self, port: int) -> None:
        self.port = port
        self.ends = time.monotonic() + SECONDS
        self.times: dict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []

    def attend(self, act: Callable[[Browser, PlayerState], None], seat: PlayerState) -> None:
        time.sleep(random.uniform(0, POLL_SECONDS))
        with browsing(self.port) as browser:
            try:
                act(browser, seat)
            except (WrongAnswerError, OSError, http.client.HTTPException) as error:
                self.errors.append(repr(error))

    def play(self, browser: Browser, seat: PlayerState) -> None:
        browser.cookies |= seat.cookies
        for seat.playing, (url, _public) in enumerate(seat.fights):  # noqa: B020
            gm_page = GmPage(browser, url)
            self._note("GM: encounter page", gm_page.shown, browser)
            while not gm_page.is_over:
                for _preview in range(PREVIEWS_A_ROUND):
                    if not self._pause(PAUSE_SECONDS):
                        return
                    self._note("GM: live preview", gm_page.preview(), browser)
                self._note("GM: resolving a round", gm_page.resolve(), browser)

    def follow(self, browser: Browser, seat: PlayerState) -> None:
        while True:
            following = seat.playing
            shown = browser.open(seat.fights[following][1])
            self._note("Reader: public page", shown, browser)
            while seat.playing == following:
                if not self._pause(POLL_SECONDS):
                    return
                answer = browser.fetch(shown.page.triggered_by("every")[0])
                self._note("Reader: poll", answer, browser)
                shown = answer if answer.body else shown

    def _note(self, kind: str, answer: Answer, browser: Browser) -> None:
        self.times[kind].append(answer.seconds)
        for element in answer.page.triggered_by("load"):
            self._note("GM: odds", browser.fetch(element), browser)

    def _pause(self, seconds: float) -> bool:
        time.sleep(max(0, min(seconds, self.ends - time.monotonic())))
        return time.monotonic() < self.ends


def run() -> bool:
    database, stage = world.big_server()
    with world.using(database):
        seats = [_seat(system) for system in islice(cycle(system_keys()), GMS)]
        full_log = stage.pair(rounds=ROUNDS_SHOWN).gm_url
    with serving(Path(database.settings_dict["NAME"]).parent) as (process, port):
        with browsing(port) as browser:
            browser.cookies |= stage.cookies
            kilobytes = _first_load(browser, full_log) / 1e3
        crowd = Crowd(port)
        with ThreadPoolExecutor(GMS + READERS) as pool:
            people = [pool.submit(crowd.attend, crowd.play, seat) for seat in seats]
            followed = islice(cycle(seats), READERS)
            people += [pool.submit(crowd.attend, crowd.follow, seat) for seat in followed]
        for person in people:
            person.result()
        megabytes = peak_megabytes(process)
    return _report(crowd, megabytes, kilobytes)


def _report(crowd: Crowd, megabytes: float | None, kilobytes: float) -> bool:
    table.head(f"{READERS} readers and {GMS} GMs for {SECONDS} s", "Requests", "p50", "p95")
    everything = [taken for times in crowd.times.values() for taken in times]
    for kind, times in [*sorted(crowd.times.items()), ("All", everything)]:
        p95 = quantiles(times, n=20, method="inclusive")[-1]
        table.row(kind, len(times), table.milliseconds(median(times)), table.milliseconds(p95))
    memory = "measured only on Linux" if megabytes is None else f"{megabytes:.0f} MB"
    figures = [
        ("Errors", str(len(crowd.errors)), "0", not crowd.errors),
        ("Server's peak memory", memory, f"{MOST_MEGABYTES} MB", (megabytes or 0) < MOST_MEGABYTES),
        ("First load", f"{kilobytes:.0f} KB", f"{MOST_KILOBYTES} KB", kilobytes < MOST_KILOBYTES),
    ]
    table.head("Figure", "Measured", "Target")
    for name, figure, target, met in figures:
        table.row(name, table.judged(figure, met=met), target)
    print(*set(crowd.errors), sep="\n")
    return all(met for *_cells, met in figures)


def _seat(system: str) -> PlayerState:
    stage = world.Stage(system)
    fights = [stage.pair() for _fight in range(FIGHTS_EACH)]
    return PlayerState(
        stage.cookies, [(fight.gm_url, fight.get_absolute_url()) for fight in fights]
    )


def _first_load(browser: Browser, url: str) -> int:
    """The page, its odds, and every file that it or its styles name, but not the portraits."""
    shown = browser.open(url)
    answers = [shown, *map(browser.fetch, shown.page.triggered_by("load"))]
    named = set()
    for path in shown.page.assets:
        if path.startswith(settings.STATIC_URL):
            answers.append(browser.open(path))
            styles = answers[-1].text if "css" in answers[-1].headers["content-type"] else ""
            files = re.findall(r'url\("(?!data:)(.+?)"\)', styles)
            named |= {urljoin(path, file) for file in files}
    answers += map(browser.open, named - shown.page.assets)
    return sum(len(answer.body) for answer in answers)
