import json

import pytest
from django.core.management import CommandError, call_command

from forums.limits import MAX_PASTE_BYTES

POST = "Поделиться122024-03-05 18:20:11\r\nМшанка\r\nУкус: 1д6 = 4\r\nУрон: 2к6+1 = 9\r\nк6: 7\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_json(encoding, tmp_path, capsys):
    (tmp_path / "post.txt").write_bytes(POST.encode(encoding))
    call_command("read_dice", tmp_path / "post.txt", "--json")
    assert json.loads(capsys.readouterr().out) == {
        "rolls": [{"sides": 6, "faces": [4]}, {"sides": 6, "faces": [], "total": 8}],
        "warnings": ["Мшанка: “к6: 7” was not counted. This die has no such face."],
    }


def test_listing(tmp_path, capsys):
    (tmp_path / "post.txt").write_bytes(POST.encode())
    call_command("read_dice", tmp_path / "post.txt")
    assert capsys.readouterr().out.splitlines() == [
        "Мшанка — Укус — 1d6: 4",
        "Мшанка — Урон — 2d6 = 8",
        "! Мшанка: “к6: 7” was not counted. This die has no such face.",
    ]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [(None, "cannot be read"), (b"x" * (MAX_PASTE_BYTES + 1), "500 KB"), (b"PK\0\0", "not a text")],
    ids=["missing", "oversize", "binary"],
)
def test_a_bad_file_is_refused_with_its_cause(saved, cause, tmp_path):
    if saved:
        (tmp_path / "post.txt").write_bytes(saved)
    with pytest.raises(CommandError, match=cause) as refusal:
        call_command("read_dice", tmp_path / "post.txt")
    assert refusal.value.returncode == 2
