"""The run itself, and its tables."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from math import inf
from statistics import median, quantiles
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection

from bench import table, world
from bench.public.cluster import postgresql_url
from bench.public.forums import CHARACTERS, Site, populate, settle
from bench.public.heavy import HeavyAccount
from bench.public.people import POSTING_SECONDS, PROBE, People
from bench.serving import cpu_seconds, peak_megabytes, serving

FORUMS, GMS, READERS, PROCESSES = 500, 50, 500, 2
ARRIVING_SECONDS, SECONDS = 30, 60
CALM, HEAVY = "Ordinary load", "Beside one heavy account"
LONGEST_WAIT_MS = 2_000


@dataclass(frozen=True)
class Target:
    milliseconds: int
    megabytes: int | None


TARGETS = {CALM: Target(300, 150), HEAVY: Target(1_000, None)}


@dataclass(frozen=True)
class Spent:
    megabytes: float  # the largest process's peak so far
    cores: float  # all the processes together


def run(percent: int) -> bool:
    forums, gms, readers = (full * percent // 100 for full in (FORUMS, GMS, READERS))
    with ExitStack() as stack:
        if not (url := stack.enter_context(postgresql_url())):
            print("Not measured: install PostgreSQL, or set BENCH_DATABASE_URL.")
            return True
        database = stack.enter_context(world.postgresql_database(url))
        with world.using(database):
            site = populate(forums=forums, gms=gms)
            stored = _database_megabytes()
            heavy = HeavyAccount(PROCESSES)
            settle()
        variables = {
            "DATABASE_URL": urlsplit(url)._replace(path=database.settings_dict["NAME"]).geturl(),
            "FORUMFIGHT_OPEN_SIGN_UP": "1",
        }
        servers = [
            stack.enter_context(serving(settings.DATA_FOLDER, **variables))
            for _ in range(PROCESSES)
        ]
        people, spent = _load(site, readers, heavy, dict(servers))
    print(
        f"\n{forums} forums of {CHARACTERS} characters in {stored:.0f} MB of PostgreSQL,", end=" "
    )
    print(f"{gms} GMs, {readers} readers, {PROCESSES} processes, {SECONDS} s for each load.")
    return _report(people, heavy, spent)


def _load(
    site: Site, readers: int, heavy: HeavyAccount, ports: dict[int, int]
) -> tuple[People, dict[str, Spent]]:
    """Each connection keeps to one process. `ports` is by process id."""
    people, next_port = People(site.pages), cycle(ports.values())
    acts = [partial(people.play, seat) for seat in site.seats]
    acts += [partial(people.follow, seat) for seat in islice(cycle(site.seats), readers)]
    jobs = [(port, *job) for port in ports.values() for job in heavy.jobs()]
    sys.setswitchinterval(0.001)  # Our own threads' waits for each other are timed too.
    with ThreadPoolExecutor(len(acts) + len(ports) + len(jobs)) as pool:
        try:
            threads = [
                pool.submit(people.attend, next(next_port), act, within=POSTING_SECONDS)
                for act in acts
            ]
            threads += [
                pool.submit(people.attend, it, people.probe, within=1) for it in ports.values()
            ]
            time.sleep(ARRIVING_SECONDS)
            spent = {CALM: _phase(people, CALM, list(ports))}
            threads += [pool.submit(heavy.repeat, *job, people.over) for job in jobs]
            spent[HEAVY] = _phase(people, HEAVY, list(ports))
        finally:
            people.over.set()
    for thread in threads:
        thread.result()
    return people, spent


def _phase(people: People, name: str, processes: list[int]) -> Spent:
    people.phase, before = name, sum(map(cpu_seconds, processes))
    time.sleep(SECONDS)
    megabytes = max(peak_megabytes(each) or 0 for each in processes)
    return Spent(megabytes, (sum(map(cpu_seconds, processes)) - before) / SECONDS)


def _report(people: People, heavy: HeavyAccount, spent: dict[str, Spent]) -> bool:
    errors = people.errors + heavy.errors
    figures = [("Errors", str(len(errors)), "0", not errors)]
    for phase, target in TARGETS.items():
        times = dict(people.times[phase])
        longest, used = max(times.pop(PROBE)), spent[phase]
        times = dict(sorted(times.items())) | {"All": [t for each in times.values() for t in each]}
        table.head(phase, "Requests", "p50", "p95")
        for kind, each in times.items():
            table.row(kind, len(each), *map(table.milliseconds, (median(each), _p95(each))))
        p95 = _p95(times["All"])
        figures += [
            _figure(f"{phase}: p95", p95 * 1e3, "ms", target.milliseconds),
            _figure(f"{phase}: longest health check", longest * 1e3, "ms", LONGEST_WAIT_MS),
            _figure(f"{phase}: a process's peak memory", used.megabytes, "MB", target.megabytes),
            _figure(f"{phase}: both processes' use of a core", used.cores * 100, "%", None),
        ]
    table.head("The heavy account", "Done", "Turned away")
    for name in sorted({*heavy.done, *heavy.turned_away}):
        table.row(name, heavy.done[name], heavy.turned_away[name])
    table.head("Figure", "Measured", "Target")
    for name, figure, wanted, met in figures:
        table.row(name, table.judged(figure, met=met), wanted)
    print(*sorted(set(errors))[:20], sep="\n")
    return all(met for *_cells, met in figures)


def _figure(name: str, value: float, unit: str, most: int | None) -> tuple[str, str, str, bool]:
    return name, f"{value:.0f} {unit}", f"{most} {unit}" if most else "none", value < (most or inf)


def _p95(times: list[float]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1] if len(times) > 1 else times[0]


def _database_megabytes() -> float:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database())")
        return float(cursor.fetchone()[0]) / 1e6
