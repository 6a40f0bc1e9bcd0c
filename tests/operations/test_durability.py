"""The real server, killed and crowded. Every process here is one that the test started."""

import io
import json
import os
import random
import re
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPException
from threading import Barrier

import psycopg
import pytest

from forumfight.archive.checking import check_archive
from tests.operations.archives import every, newest, rows_of
from tests.operations.conftest import POSTGRES
from tests.operations.restarts import restarts
from tests.operations.sites import Site, Visitor

pytestmark = pytest.mark.hosting

KILLS, CLIENTS, VERSIONS = 50, 16, 8
GIANT = {"traits": [{"name": "Giant", "health": 100_000}]}
ENDLESS = {"format": 1, "system": "duel", "fighters": [GIANT | {"id": "f1"}, GIANT | {"id": "f2"}]}


class Table:
    """A GM at a fight that never ends."""

    def __init__(self, server):
        self.gm = Visitor(server.url)
        self.gm.sign_up(server.first_link)
        self.forum = re.search(r"/f/\w+/", self.gm.create_forum("Arena").url)[0]
        gm_page = self.gm.upload(
            f"{self.forum}fights/import/", "file", json.dumps(ENDLESS).encode()
        )
        self.fight = re.search(r"/fights/\w+/", gm_page.url)[0]
        self.first_version = int(re.search(r'name="version" value="(\d+)"', gm_page.text)[1])

    def another_tab(self, server):
        tab = Visitor(server.url)
        for cookie in self.gm.cookies:
            tab.cookies.set_cookie(cookie)
        return tab

    def send(self, tab, *, after_rounds, action="roll_resolve", words):
        """What the page was told to redraw: the fight, the stale notice, or just the form."""
        fields = {"version": self.first_version + after_rounds, "action": action, "words": words}
        answer = tab.post(f"{self.fight}gm/", fields, {"HX-Request": "true"})
        assert answer.status == 200, answer.text
        return answer.headers.get("HX-Retarget", "form")

    def checked_rows(self):
        """The check replays every round, and matches its dice to rolls numbered without a gap."""
        archive = self.gm.get(f"{self.forum}archive/").body
        check_archive(io.BytesIO(archive))
        return rows_of(archive)


def is_in_mid_write(site):
    if POSTGRES:
        with psycopg.connect(site.environment["DATABASE_URL"]) as probe:
            writers = (
                "pg_stat_activity WHERE datname = current_database() AND backend_xid IS NOT NULL"
            )
            return probe.execute(f"SELECT count(*) > 0 FROM {writers}").fetchone()[0]
    with closing(sqlite3.connect(site.data / "forumfight.sqlite3", timeout=0)) as probe:
        try:
            probe.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            return error.sqlite_errorname == "SQLITE_BUSY"
        return False


def kill_in_mid_write(site, pid, writing, chance):
    """Freeze the server at random moments, until one falls inside a transaction."""
    while not writing.done():
        time.sleep(chance.uniform(0, 0.06))
        os.kill(pid, signal.SIGSTOP)
        time.sleep(0.002)
        if is_in_mid_write(site):
            os.kill(pid, signal.SIGKILL)
            return True
        os.kill(pid, signal.SIGCONT)
    return False


def test_fifty_kills_lose_no_acknowledged_round_and_leave_none_half_there(site):
    chance, acknowledged = random.Random(8), []
    with site.serving() as server:
        table = Table(server)

    def play_one():
        # After a kill this is the very request that got no answer, as a GM would repeat it.
        words = f"Round {len(acknowledged) + 1}"
        assert table.send(table.gm, after_rounds=len(acknowledged), words=words) == "#fight"
        acknowledged.append(words)

    def play_on():
        while True:
            play_one()

    def check_and_retry(url):
        table.gm.base = url
        stored = json.loads(table.gm.get(f"{table.fight}fight.json").text)
        assert len(stored["rounds"]) - len(acknowledged) in {0, 1}
        assert "spare_rolls" not in stored
        play_one()

    with ThreadPoolExecutor() as pool, restarts(site) as start:
        for _kill in range(KILLS):
            pid, url = start()
            check_and_retry(url)
            writing = pool.submit(play_on)
            assert kill_in_mid_write(site, pid, writing, chance), writing.exception()
            assert isinstance(writing.exception(), OSError | HTTPException)

    with site.serving() as server:
        check_and_retry(server.url)
        rows = table.checked_rows()
    assert [row["words"] for row in every(rows, "round")] == acknowledged
    assert site.log.read_text() == ""


@pytest.mark.parametrize("processes", [1, 2])
def test_sixteen_clients_make_one_round_a_version_and_no_gap_in_the_rolls(
    site, tmp_path, processes
):
    site.environment["FORUMFIGHT_SECRET_KEY"] = "shared" * 12
    # Over PostgreSQL they share nothing else, as on two machines.
    sites = [site, Site(tmp_path, site.environment) if POSTGRES else site][:processes]
    together = Barrier(CLIENTS, timeout=120)

    with ExitStack() as running, ThreadPoolExecutor(CLIENTS) as pool:
        servers = [running.enter_context(each.serving()) for each in sites]
        table = Table(servers[0])
        tabs = [table.another_tab(servers[client % processes]) for client in range(CLIENTS)]

        def press(client, played):
            action = ("roll", "roll_resolve", "roll", "resolve")[(client // 2 + played) % 4]
            together.wait()
            words = f"{played} by {client}"
            return words, table.send(tabs[client], after_rounds=played, action=action, words=words)

        winners = []
        for played in range(VERSIONS):
            answers = pool.map(press, range(CLIENTS), [played] * CLIENTS)
            (winner,) = [words for words, redrawn in answers if redrawn == "#fight"]
            winners.append(winner)
        rows = table.checked_rows()

    rounds, rolls = every(rows, "round"), every(rows, "roll")
    assert [row["words"] for row in rounds] == winners
    assert [roll["number"] for roll in rolls] == list(range(1, len(rolls) + 1))
    dice = {(roll["round"], roll["fighter"], roll["purpose"], roll["index"]) for roll in rolls}
    assert len(dice) == len(rolls) >= 2 * VERSIONS
    assert [each.log.read_text() for each in sites] == [""] * processes


@pytest.mark.skipif(not POSTGRES, reason="It needs DATABASE_URL to name a PostgreSQL.")
def test_forums_move_from_sqlite_to_postgresql_and_back_unchanged(site, tmp_path_factory):
    first, last = (Site(tmp_path_factory.mktemp("sqlite")) for _ in range(2))
    archives, stops = [newest(system) for system in ("duel", "wolves", "shinobi")], []

    for stop in (first, site, last):
        with stop.serving() as server:
            gm = Visitor(server.url)
            gm.sign_up(server.first_link)
            pages = [gm.upload("/forums/import/", "file", archive).url for archive in archives]
            archives = [gm.get(page.replace("/fights/", "/archive/")).body for page in pages]
            stops.append([rows_of(archive) for archive in archives])

    assert stops[0] == stops[1] == stops[2]
    assert all(every(rows, "round") for rows in stops[2])
