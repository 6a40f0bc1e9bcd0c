from pathlib import Path

from bench import table, world
from bench.largest.cases import Cases
from bench.largest.watch import watching
from bench.serving import browsing, peak_megabytes, serving

MOST_MEGABYTES, LONGEST_LOCK, LONGEST_WAIT = 150, 1, 2
LONGEST_REQUEST = 600  # seconds


def run(percent: int = 100) -> bool:
    database = world.new_database("largest")
    file = Path(database.settings_dict["NAME"])
    table.head("Request", "Took", "Memory", "Longest lock", "Reader's longest wait")
    met = True
    with world.using(database):
        for case in Cases(percent):
            with (
                serving(file.parent) as (process, port),
                browsing(port, timeout=LONGEST_REQUEST) as browser,
                watching(file, port) as longest,
            ):
                browser.cookies |= case.stage.cookies | {"csrftoken": "a" * 32}
                seconds = case.send(browser, port)
                megabytes = peak_megabytes(process)
            memory = f"{megabytes:.0f} MB" if megabytes else "measured only on Linux"
            figures = [
                (memory, (megabytes or 0) <= MOST_MEGABYTES),
                (_seconds(longest.lock) if longest.lock else "none", longest.lock <= LONGEST_LOCK),
                (_seconds(longest.wait), longest.wait < LONGEST_WAIT),
            ]
            cells = (table.judged(figure, met=is_met) for figure, is_met in figures)
            table.row(case.title, _seconds(seconds), *cells)
            met &= all(is_met for _figure, is_met in figures)
    table.row("Target", "none", f"{MOST_MEGABYTES} MB", f"{LONGEST_LOCK} s", f"{LONGEST_WAIT} s")
    return met


def _seconds(seconds: float) -> str:
    return f"{seconds:.{2 if seconds < 1 else 1}f} s"
