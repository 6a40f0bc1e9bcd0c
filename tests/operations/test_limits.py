"""Each limit, sent to a real server that the kernel holds to a little memory and processor time."""

import gzip
import html
import io
import json
import re
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.operations.archives import every, newest, packed, rows_of
from tests.operations.sites import Visitor

pytestmark = [
    pytest.mark.hosting,
    pytest.mark.skipif(sys.platform != "linux", reason="The caps are Linux's."),
]

MB = 2**20
SPARE_MEMORY = 100 * MB
PROCESSOR_SECONDS = 10
ROWS = rows_of(newest("shinobi"))
FORUM = f"/f/{ROWS[0]['forum']['public_id']}/"
RUNNING = next(each for each in every(ROWS, "encounter") if each["players_act"])
GM_PAGE, VERSION = f"/fights/{RUNNING['public_id']}/gm/", RUNNING["version"]
BEAST = every(ROWS, "beast")[0]["public_id"]


@pytest.fixture(scope="module")
def capped(new_site):
    import resource

    site = new_site()
    with site.serving() as server:
        gm = Visitor(server.url)
        gm.sign_up(server.first_link)
        assert gm.upload("/forums/import/", "file", newest("shinobi")).url.endswith("/fights/")
        assert gm.get(GM_PAGE).status == 200
        pid = server.process.pid

        def with_fresh_caps():
            # For each request: the allocator keeps much of what an earlier one has freed.
            held = (
                int(re.search(r"VmData:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
                * 1024
            )
            resource.prlimit(
                pid, resource.RLIMIT_DATA, (held + SPARE_MEMORY, resource.RLIM_INFINITY)
            )
            ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
            allowed = sum(map(int, ticks)) // 100 + PROCESSOR_SECONDS
            resource.prlimit(pid, resource.RLIMIT_CPU, (allowed, resource.RLIM_INFINITY))
            return gm

        yield with_fresh_caps


def fight_file(gm, content=None, **parts):
    fight = {"format": 1, "system": "shinobi", "fighters": [{"id": "a"}, {"id": "b"}]} | parts
    return gm.upload(f"{FORUM}fights/import/", "file", content or json.dumps(fight).encode())


def crowd(gm, each):
    rows = {"row1-who": BEAST, "row1-side": 1, "row2-who": BEAST, "row2-side": 2}
    counts = {"row1-count": each, "row2-count": each}
    return gm.post(f"{FORUM}fights/new/", {"row": [1, 2], "start": 1} | rows | counts)


def free_roll(gm, dice):
    fields = {"version": VERSION, "fighter": "f1", "dice": dice, "reason": "Why not"}
    return gm.post(f"{GM_PAGE}rulings/roll/", fields)


def character(gm, **fields):
    return gm.post(f"{FORUM}characters/new/", {"name": "Камыш"} | fields)


def portrait(gm, content, page="characters/new/"):
    return gm.upload(FORUM + page, "portrait", content, {"name": "Камыш", "player_name": "Игрок"})


def blank_picture(width, height):
    saved = io.BytesIO()
    Image.new("1", (width, height)).save(saved, "PNG")
    return saved.getvalue()


def paste(gm, text):
    return gm.post(GM_PAGE, {"version": VERSION, "paste": text}, {"HX-Request": "true"})


def archive(gm, content):
    return gm.upload("/forums/import/", "file", content)


def unpacking_to(piece, times):
    return gzip.compress(b'{"forumfight_archive":1}\n') + gzip.compress(piece) * times


LIMITS = {
    "51 fighters in a file": (
        lambda gm: fight_file(gm, fighters=[{"id": str(n)} for n in range(51)]),
        "50",
    ),
    "200,000 fighters in a file": (lambda gm: fight_file(gm, fighters=[{}] * 200_000), "50"),
    "52 fighters on the page": (lambda gm: crowd(gm, 26), "at most 50 fighters"),
    "a billion fighters on the page": (lambda gm: crowd(gm, 10**9), "equal to 50"),
    "2,001 rounds": (lambda gm: fight_file(gm, rounds=[{}] * 2_001), "at most 2000 rounds"),
    "level 501 on a sheet": (lambda gm: character(gm, level=501), "equal to 500"),
    "level a billion in a file": (
        lambda gm: fight_file(gm, fighters=[{"id": "a", "level": 10**9}, {"id": "b"}]),
        "limit of 500",
    ),
    "101 dice": (lambda gm: free_roll(gm, "101d6"), "100 dice"),
    "101 dice in two terms": (lambda gm: free_roll(gm, "100d6+1d4"), "100 dice"),
    "1,001 sides": (lambda gm: free_roll(gm, "1d1001"), "1000 sides"),
    "a character's name of 81": (lambda gm: character(gm, name="я" * 81), "at most 80 char"),
    "a name of a million": (lambda gm: character(gm, name="я" * 10**6), "at most 80 char"),
    "a forum's name of 81": (lambda gm: gm.create_forum("я" * 81), "at most 80 char"),
    "a fighter's name of 81": (
        lambda gm: fight_file(gm, fighters=[{"id": "a", "name": "я" * 81}, {"id": "b"}]),
        "limit of 80",
    ),
    "a paste over 500 KB": (lambda gm: paste(gm, "1d6 " * (128_000 + 1)), "500 KB"),
    "a paste of 7 MB": (lambda gm: paste(gm, "1d6 " * (7 * MB // 4)), "500 KB"),
    "a Russian paste that fills a form": (lambda gm: paste(gm, "я" * (8 * MB // 7)), "500 KB"),
    "a form of 9 MB": (lambda gm: paste(gm, "x" * 9 * MB), "limit of 8 MB"),
    "a fight file over 20 MB": (lambda gm: fight_file(gm, b" " * (20 * MB + 1)), "20 MB"),
    "a fight file of 120 MB": (lambda gm: fight_file(gm, b" " * 120 * MB), "20 MB"),
    "six million empty rounds": (
        lambda gm: fight_file(gm, b'{"rounds":[' + b"{}," * 6_000_000 + b"{}]}"),
        "at most",
    ),
    "a portrait over 5 MB": (lambda gm: portrait(gm, b"x" * (5 * MB + 1)), "at most 5 MB"),
    "a portrait over 25 megapixels": (
        lambda gm: portrait(gm, blank_picture(5_000, 5_001)),
        "25 megapixels",
    ),
    "an applicant's 200 megapixels": (
        lambda gm: portrait(gm, blank_picture(20_000, 10_000), "apply/"),
        "25 megapixels",
    ),
    "an archive with a line of 2 GB": (
        lambda gm: archive(gm, unpacking_to(b"x" * MB, 2_000)),
        "limit of 16 MB",
    ),
    "an archive of 2 GB of blank lines": (
        lambda gm: archive(gm, unpacking_to(b"\n" * MB, 2_000)),
        "2000000 lines",
    ),
    "an archive with a million lists": (
        lambda gm: archive(gm, packed([{"forum": [[]] * 10**6}])),
        "900000 values",
    ),
    "an archive with 80,000 fighters": (
        lambda gm: archive(gm, packed([ROWS[0], crowded(80_000)])),
        "50",
    ),
}


def crowded(fighters):
    fight = every(ROWS, "encounter")[0]
    return {"encounter": fight | {"setup": fight["setup"] | {"fighters": [{}] * fighters}}}


@pytest.mark.parametrize("limit", LIMITS)
def test_what_is_past_a_limit_is_refused_by_name(capped, limit):
    send, named = LIMITS[limit]

    answer = send(capped())

    assert answer.status in {200, 400}
    told = html.unescape(re.sub(r"<[^>]*>", "", answer.text))
    assert re.search(rf"\b{named}" + (r"\b" if named[-1].isdigit() else ""), told), told[-2000:]
