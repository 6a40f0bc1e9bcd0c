"""One ordinary account that asks for all its heaviest work at once, again and again."""

import http.client
import random
from collections import Counter
from collections.abc import Callable
from http import HTTPStatus
from io import BytesIO
from threading import Event
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from bench import world
from bench.browser import Browser, Headers, WrongAnswerError
from bench.gm_page import GmPage
from bench.public.forums import pad
from bench.serving import browsing
from forumfight.archive.exporting import forum_export
from forums.limits import MAX_FIGHTERS

CHARACTERS, LONG_FIGHT = 500, 40
RETRY_SECONDS = 0.5
LONGEST_JOB_SECONDS = 300
IMPORTING = "Importing an archive"
Job = Callable[[Browser], object]


class TurnedAwayError(Exception):
    pass


class HeavyAccount:
    def __init__(self, processes: int) -> None:
        self.stage = stage = world.Stage("duel")
        self.forum_id = stage.forum.public_id
        pad(stage.forum, stage.characters[0], CHARACTERS)
        self.long = stage.endless(rounds=LONG_FIGHT, pairs=MAX_FIGHTERS // 2)
        forum_export(forum=stage.forum, file=(archive := BytesIO()))
        self.archive = archive.getvalue()
        # Each connection that rolls has its own, or it would find the fight changed and do nothing.
        self.crowds = [
            stage.endless(rounds=0, pairs=MAX_FIGHTERS // 2) for _ in range(2 * processes)
        ]
        self.done: Counter[str] = Counter()
        self.turned_away: Counter[str] = Counter()
        self.errors: list[str] = []

    def jobs(self) -> list[tuple[str, Job]]:
        """For one process: more connections than it has threads."""
        rolled, typed_in = self.crowds.pop(), self.crowds.pop()
        table = reverse("characters:download", args=[self.forum_id, "characters", "xlsx"])
        return [
            (IMPORTING, self._import),
            ("Exporting the archive", _opening("archive:download", self.forum_id)),
            ("Exporting the characters", lambda browser: browser.open(table)),
            ("A long fight's file", _opening("combat:download", self.long.public_id)),
            ("Rolling out 50 fighters", lambda it: GmPage(it, rolled.gm_url).roll_out()),
            ("A round of 50 fighters", lambda it: GmPage(it, typed_in.gm_url).resolve()),
            ("Odds of 50 fighters", _opening("combat:odds", typed_in.public_id)),
            ("The whole post", _opening("combat:whole", self.long.public_id)),
            ("The lab", self._study),
            ("The lab", self._study),
        ]

    def repeat(self, port: int, name: str, job: Job, over: Event) -> None:
        def pause() -> bool:
            return not over.wait(random.uniform(0, 2 * RETRY_SECONDS))

        def insist(*request: Any) -> tuple[int, Headers, bytes]:
            while (answer := send(*request))[0] == HTTPStatus.SERVICE_UNAVAILABLE:
                self.turned_away[name] += 1
                if not pause():
                    raise TurnedAwayError
            return answer

        with browsing(port, timeout=LONGEST_JOB_SECONDS) as browser:
            send, browser.transport = browser.transport, insist
            browser.cookies |= self.stage.cookies | {"csrftoken": "a" * 32}
            while pause():  # Or the job that has just ended would take its own place again.
                try:
                    job(browser)
                    self.done[name] += 1
                except TurnedAwayError:
                    pass
                except (WrongAnswerError, OSError, http.client.HTTPException) as error:
                    self.errors.append(f"{name}: {error!r}")
                    return

    def _import(self, browser: Browser) -> None:
        file = SimpleUploadedFile("forum.jsonl.gz", self.archive)
        answer = browser.upload(reverse("archive:import"), {"file": file, "as_copy": "on"})
        if answer.status != HTTPStatus.FOUND:  # Its quota is full.
            self.turned_away[IMPORTING] += 1
            raise TurnedAwayError

    def _study(self, browser: Browser) -> None:
        budget = random.randint(5, 12)
        browser.open(f"{reverse('combat:lab', args=[self.forum_id])}?ask=1&step={budget}")


def _opening(route: str, public_id: str) -> Job:
    return lambda browser: browser.open(reverse(route, args=[public_id]))
