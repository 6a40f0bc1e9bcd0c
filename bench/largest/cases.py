"""Each request, with what must be on the server before it. Every fight has the most fighters."""

import html
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from bench import world
from bench.browser import Answer, Browser, WrongAnswerError
from bench.gm_page import GmPage
from bench.largest import files
from bench.serving import browsing
from characters.models import Character
from combat.models import Encounter
from combat.rules.fight_file import read_document, replay
from combat.services.rolling_out import MOST_AT_ONCE
from combat.services.transfer import encounter_import
from combat.systems.base import referees
from forumfight.archive.exporting import forum_export
from forums.limits import MAX_FIGHT_FILE_BYTES, MAX_FIGHTERS, MAX_PASTE_BYTES, MAX_TABLE_ROWS
from forums.records import Json

ROUNDS_CORRECTED, ROUNDS_ARCHIVED, VISITORS = 100, 300, 4
PROSE = "Клинок описал дугу, и пыль медленно осела на камни старого двора. "


@dataclass(frozen=True)
class Case:
    title: str
    stage: world.Stage
    send: Callable[[Browser, int], float]  # given the GM's browser and the port; returns seconds


class Cases:
    """Each is made ready only when the one before has run, since it may use what that one left."""

    def __init__(self, percent: int) -> None:
        self.percent = percent

    def __iter__(self) -> Iterator[Case]:
        yield from self._in_a_round()
        yield from self._of_a_long_fight()
        yield from self._archives()
        rows, stage = self._share(MAX_TABLE_ROWS), world.Stage("shinobi")
        yield Case(f"Previewing and adding {rows:,} shinobi", stage, partial(_add, stage, rows))

    def _share(self, size: int) -> int:
        return size * self.percent // 100

    def _in_a_round(self) -> Iterator[Case]:
        stage = world.Stage("duel")
        rolled, pasted = (_fight(stage, files.of_rounds(1)) for _each in range(2))
        title = f"Rolling out {MOST_AT_ONCE // MAX_FIGHTERS} rounds"
        yield Case(title, stage, lambda it, _port: GmPage(it, rolled.gm_url).roll_out().seconds)
        size = self._share(MAX_PASTE_BYTES)
        yield Case(f"Taking a {size >> 10} KB paste", stage, partial(_paste, pasted, size))

    def _of_a_long_fight(self) -> Iterator[Case]:
        stage = world.Stage("duel")
        rounds = files.rounds_within(self._share(MAX_FIGHT_FILE_BYTES))
        file = files.written(files.of_rounds(rounds))
        title = f"Importing a {len(file) / 2**20:.1f} MB file: {_extent(rounds)}"
        yield Case(title, stage, _importing(reverse("combat:import", args=[_id(stage)]), file))
        fight = stage.forum.encounters.get()
        whole = reverse("combat:whole", args=[fight.public_id])
        yield Case("A page of that fight's whole post", stage, _opening(whole))
        title = f"Its file, asked for by {VISITORS} visitors at once"
        yield Case(title, stage, partial(_download, fight))
        archive = reverse("archive:download", args=[_id(stage)])
        yield Case("Its forum's archive", stage, _opening(archive))
        back = self._share(ROUNDS_CORRECTED)
        title = f"Reviewing and agreeing a correction that redoes {back} rounds"
        yield Case(title, stage, partial(_correct, fight, rounds - back + 1))

    def _archives(self) -> Iterator[Case]:
        rounds = self._share(ROUNDS_ARCHIVED)
        moves = f"{files.MOVES} moves a fighter, of {files.EFFECTS} effects each"
        documents = {_extent(rounds): files.of_rounds(rounds), moves: files.with_most_moves()}
        for contents, document in documents.items():
            fight = _fight(stage := world.Stage("duel"), document)
            forum_export(forum=stage.forum, file=(archive := BytesIO()))
            send = _importing(reverse("archive:import"), archive.getvalue())
            yield Case(f"Importing an archive with {contents}", stage, send)
        yield Case("That fight's page", stage, _opening(fight.gm_url))


def _id(stage: world.Stage) -> str:
    return str(stage.forum.public_id)


def _extent(rounds: int) -> str:
    return f"{rounds:,} rounds and {rounds * files.ROLLS_A_ROUND:,} rolls"


def _fight(stage: world.Stage, document: Json) -> Encounter:
    played = replay(read_document(files.written(document)), referees())
    return encounter_import(forum=stage.forum, replay=played)


def _opening(path: str) -> Callable[[Browser, int], float]:
    return lambda browser, _port: browser.open(path).seconds


def _importing(path: str, file: bytes) -> Callable[[Browser, int], float]:
    fields = {"file": SimpleUploadedFile("file", file), "as_copy": "on"}
    return lambda browser, _port: _taken(browser.upload(path, fields)).seconds


def _taken(answer: Answer) -> Answer:
    if answer.status != HTTPStatus.FOUND:
        raise WrongAnswerError("A form was refused.")
    return answer


def _hidden_fields(answer: Answer) -> dict[str, str]:
    found = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', answer.text)
    return {name: html.unescape(value) for name, value in found}


def _paste(fight: Encounter, size: int, browser: Browser, _port: int) -> float:
    """A long post of each fighter's, which ends in a declaration and two dice."""
    story = PROSE * (size // MAX_FIGHTERS // len(PROSE.encode()) - 2)
    paste = "".join(
        f'[quote="{name}"]{story}\nофф: атакую {files.NAMES[place ^ 1]}а, +1 в силу\n'
        "реакция 5, ловкость 3[/quote]\n"
        for place, name in enumerate(files.NAMES)
    )
    return sum(answer.seconds for answer in GmPage(browser, fight.gm_url).take(paste))


def _download(fight: Encounter, _browser: Browser, port: int) -> float:
    """One large file is written at a time, and whoever asks meanwhile is told to come back."""

    def ask(_visitor: int) -> float:
        with browsing(port) as browser, suppress(WrongAnswerError):
            return browser.open(reverse("combat:download", args=[fight.public_id])).seconds
        return 0

    with ThreadPoolExecutor(VISITORS) as pool:
        if not (seconds := max(pool.map(ask, range(VISITORS)))):
            raise WrongAnswerError("Nobody got the file.")
    return seconds


def _correct(fight: Encounter, number: int, browser: Browser, _port: int) -> float:
    """Points in strength change one blow, and so the health in every round after it."""
    page = GmPage(browser, reverse("combat:correct", args=[fight.public_id, number]))
    page.enter({f"{fighter}-strength": "2" for fighter in files.IDS[:2]})
    review = browser.open(reverse("combat:review", args=[fight.public_id, number]))
    agreed = browser.upload(browser.location, _hidden_fields(review) | {"reason": "Забыл очки"})
    if _taken(agreed) and not fight.corrections.exists():
        raise WrongAnswerError("Nothing was corrected.")
    return review.seconds + agreed.seconds


def _add(stage: world.Stage, rows: int, browser: Browser, _port: int) -> float:
    moves = stage.forum.entry_set.filter(kind="move").values_list("name", flat=True)[:5]
    cells = '"' + "\n".join(moves) + '";' + "Слово " * 70
    lines = (f"Ученик {number};{number % 500};{cells}" for number in range(rows))
    file = SimpleUploadedFile("t.csv", "\n".join(["Имя;Уровень;Техники;Описание", *lines]).encode())
    path = reverse("characters:table", args=[_id(stage)])
    preview = browser.upload(path, {"file": file})
    added = _taken(browser.upload(path, _hidden_fields(preview)))
    if Character.objects.filter(name__startswith="Ученик ").count() != rows:
        raise WrongAnswerError("Some rows were skipped.")
    return preview.seconds + added.seconds
