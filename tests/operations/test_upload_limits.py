"""The largest pictures and tables that are allowed, sent to a real server whose memory is read.

The process that unpacks an upload is capped by the kernel, so being accepted shows that it fitted.
"""

import html
import io
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import Image

from tests.operations.archives import every, newest, rows_of
from tests.operations.sites import Visitor

pytestmark = [
    pytest.mark.hosting,
    pytest.mark.skipif(sys.platform != "linux", reason="The figures are Linux's."),
]

ROWS = rows_of(newest("shinobi"))
FORUM = f"/f/{ROWS[0]['forum']['public_id']}/"
TABLE = f"{FORUM}characters/table/"
PICTURES = {
    "a phone's JPEG": ("RGB", (5760, 4320), "JPEG", {}),
    "progressive JPEG": ("RGB", (5760, 4320), "JPEG", {"progressive": True}),
    "full-colour JPEG": ("RGB", (5000, 4000), "JPEG", {"progressive": True, "subsampling": 0}),
    "PNG": ("RGBA", (5000, 5000), "PNG", {}),
    "16-bit PNG": ("I;16", (5000, 5000), "PNG", {}),
    "GIF": ("L", (5000, 5000), "GIF", {}),
    "BMP": ("1", (5000, 5000), "BMP", {}),
    "WebP": ("RGBA", (3840, 2400), "WEBP", {"method": 0}),
    "lossless WebP": ("RGB", (3840, 2400), "WEBP", {"method": 0, "lossless": True}),
}


@pytest.fixture(scope="module")
def served(new_site):
    with new_site().serving() as server:
        gm = Visitor(server.url)
        gm.sign_up(server.first_link)
        gm.upload("/forums/import/", "file", newest("shinobi"))
        assert gm.get(TABLE).status == 200
        yield gm, Path(f"/proc/{server.process.pid}")


@contextmanager
def taking_at_most(megabytes, process):
    def peak():
        return int(re.search(r"VmHWM:\s+(\d+)", (process / "status").read_text())[1]) >> 10

    (process / "clear_refs").write_text("5")  # The peak starts again from what is held now.
    before = peak()
    yield
    assert peak() - before <= megabytes


@pytest.mark.parametrize("picture", PICTURES)
def test_four_of_the_largest_pictures_at_once_cost_the_server_little(served, picture):
    (gm, process), (mode, size, kind, options) = served, PICTURES[picture]
    saved = io.BytesIO()
    Image.new(mode, size).save(saved, kind, **options)

    def upload(number):
        fields = {"name": f"{picture} {number}"}
        return gm.upload(f"{FORUM}characters/new/", "portrait", saved.getvalue(), fields)

    with taking_at_most(40, process), ThreadPoolExecutor(4) as senders:
        answers = list(senders.map(upload, range(4)))

    refused = [answer for answer in answers if "/c/" not in answer.url]
    assert ["The server is busy" in answer.text for answer in refused] in ([], [True])


def test_the_largest_table_goes_in_and_out(served):
    gm, process = served
    moves = [entry["name"] for entry in every(ROWS, "entry") if entry["kind"] == "move"]
    row = 'Ученик {0};{1};хорошо;0;−20;"' + "\n".join(moves) + '";' + "Слово " * 70
    rows = [row.format(number, number % 500) for number in range(2_000)]
    saved = "\n".join(["Имя;Уровень;Сила;Ловкость;Выносливость;Техники;Описание", *rows])

    with taking_at_most(100, process):
        page = gm.upload(TABLE, "file", saved.encode()).text
        previewed = html.unescape(re.search(r'name="previewed" value="([^"]*)"', page)[1])
        assert "2000 characters added" in gm.post(TABLE, {"previewed": previewed}).text
        assert gm.get(f"{TABLE}characters.csv").text.count("Ученик ") == 2_000
        part = gm.get(f"{TABLE}characters.xlsx?part=1").body
        assert "already has a character called" in gm.upload(TABLE, "file", part).text
