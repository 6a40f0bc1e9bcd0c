"""An archive is users' input. A bad one is refused whole, with its cause."""

import base64
import gzip
import io
from pathlib import Path

import pytest
from django.urls import reverse
from PIL import Image

from characters.models import Character
from forumfight.archive import lines
from forumfight.archive.importing import forum_import
from forums.errors import Refusal
from forums.models import Forum
from tests.factories.characters import CharacterFactory, EntryFactory
from tests.operations.archives import every, newest, packed, rows_of
from tests.operations.test_archive import upload

SCRIPT = "javascript:alert(1)"


@pytest.fixture
def refusal(gm, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path

    def refusal(archive):
        before = Forum.objects.count(), Character.objects.count()
        with pytest.raises(Refusal) as refused:
            forum_import(file=io.BytesIO(archive), owner=gm)
        assert (Forum.objects.count(), Character.objects.count()) == before
        assert not [path for path in Path(tmp_path).rglob("*") if path.is_file()]
        return str(refused.value)

    return refusal


def edited(kind, change, system="duel"):
    rows = rows_of(newest(system))
    every(rows, kind)[0].update(change)
    return packed(rows)


def picture(form, side):
    saved = io.BytesIO()
    Image.new("RGB", (side, side)).save(saved, form)
    return {"stamp": "a", "webp": base64.b64encode(saved.getvalue()).decode()}


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda good: b"", "not a forum's archive"),
        (lambda good: b"PK\x03\x04" + good, "not a forum's archive"),
        (lambda good: b'{"format": 1, "system": "duel"}', "not a forum's archive"),
        (lambda good: b"[" * 100_000, "not a forum's archive"),
        (lambda good: b'{"forumfight_archive": 99}\nanything', "from a newer Forumfight"),
        (lambda good: good[:-1], "damaged"),
        (lambda good: good[: len(good) // 2], "damaged"),
        (lambda good: good[:-900] + bytes([good[-900] ^ 1]) + good[-899:], "damaged"),
        (lambda good: gzip.decompress(good).replace(b"Moscow", b"Samara"), "damaged"),
        (lambda good: gzip.decompress(good).rsplit(b"\n", 2)[0], "damaged"),
        (lambda good: gzip.decompress(good) * 2, "damaged"),
        (lambda good: packed([]), "does not begin with a forum"),
        (lambda good: packed(rows_of(good)[1:]), "does not begin with a forum"),
        (lambda good: packed([*rows_of(good), {"user": {}}]), "'user' is not one of"),
        (lambda good: packed([*rows_of(good), []]), "one key"),
    ],
)
def test_a_damaged_or_foreign_file(refusal, spoil, cause):
    assert cause in refusal(spoil(newest("duel")))


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("MAX_BYTES", "An archive is at most"),
        ("MAX_UNPACKED_BYTES", "Unpacked"),
        ("MAX_LINES", "Unpacked"),
        ("MAX_LINE_BYTES", "Line 2 is over the limit"),
        ("MAX_LINE_VALUES", "over the limit"),
    ],
)
def test_an_oversize_file(refusal, monkeypatch, limit, cause):
    monkeypatch.setattr(lines, limit, 50)

    assert cause in refusal(newest("duel"))


@pytest.mark.parametrize(
    ("kind", "change", "cause"),
    [
        ("forum", {"url": SCRIPT}, "Line 2: forum: url: “javascript:alert(1)” is not a web"),
        ("character", {"profile_url": SCRIPT}, "not a web address"),
        ("application", {"profile_url": SCRIPT}, "not a web address"),
        ("encounter", {"thread_url": "javascript://example.org/%0Aalert(1)"}, "not a web address"),
        ("encounter", {"dice_thread_url": SCRIPT}, "not a web address"),
        ("threadpost", {"url": SCRIPT}, "not a web address"),
        ("round", {"post_url": SCRIPT}, "not a web address"),
        ("round", {"player_posts": [["f1", SCRIPT]]}, "not a web address"),
        ("declaration", {"post_url": SCRIPT}, "not a web address"),
        ("forum", {"system": "chess"}, "system: “chess” is not one of"),
        ("forum", {"language": "xx"}, "language"),
        ("forum", {"time_zone": "Europe"}, "time_zone"),
        ("forum", {"house_rules": {"luck": 1}}, "house_rules: luck"),
        ("forum", {"post_style": {"dialect": "tex"}}, "post_style"),
        ("forum", {"post_style": {"roller": "cup"}}, "post_style: roller"),
        ("forum", {"public_id": "not/an/id"}, "public_id"),
        ("forum", {"name": "я" * 81}, "limit of 80"),
        ("entry", {"kind": "clan"}, "kind"),
        ("entry", {"numbers": {"health": "4"}}, "numbers: health"),
        ("entry", {"numbers": {"luck": 4}}, "numbers: luck"),
        ("entry", {"kind": "move", "numbers": {"effects": [{"kind": "bonus"}]}}, "cannot change"),
        ("beast", {"build": {"strength": 99}}, "build: strength"),
        ("character", {"forum": 1}, "no such field"),
        ("character", {"notes": "a\0b"}, "NUL"),
        ("character", {"created": "0001-01-01T00:00:00+14:00"}, "year"),
        ("character", {"portrait": picture("PNG", 1)}, "WebP"),
        ("character", {"portrait": picture("WEBP", 481)}, "480 pixels"),
        ("character", {"portrait": picture("WEBP", 1) | {"stamp": "../a"}}, "stamp"),
        ("change", {"wording": ["text"]}, "wording"),
        ("encounter", {"round_count": 1}, "round_count: this does not follow"),
        ("encounter", {"finished": False}, "finished: this does not follow"),
        ("encounter", {"state": {}}, "state: this does not follow"),
        ("encounter", {"roll_count": 999}, "roll_count: this does not follow"),
        ("encounter", {"setup": {"format": 1, "system": "wolves"}}, "setup: system"),
        ("encounter", {"aftermath": [["f9", {"before": {}, "after": {}}]]}, "aftermath"),
        ("encounter", {"aftermath": [["f1", {"before": {}}]]}, "aftermath"),
        ("roll", {"number": 2}, "gap or a repeat"),
        ("roll", {"sides": 1000, "face": 1000}, "do not match the server's rolls"),
        ("roll", {"purpose": "luck"}, "purpose"),
        ("round", {"fingerprint": "0" * 64}, "fingerprint: this does not follow"),
        ("round", {"events": []}, "events: this does not follow"),
        ("round", {"number": 2}, "gap or a repeat"),
        ("round", {"superseded_by": None}, "gap or a repeat"),
        ("round", {"superseded_by": 99}, "superseded_by"),
        ("draft", {"rulings": [{"do": "smite"}]}, "rulings"),
        ("draft", {"joins": [{}]}, "needs an id"),
        ("draft", {"values": {"words": 1}}, "values"),
    ],
)
def test_a_value_that_the_site_could_not_have_stored(refusal, kind, change, cause):
    assert cause in refusal(edited(kind, change))


def test_a_field_that_holds_a_link_is_among_those_tried_above():
    fields = {(kind, name) for row in rows_of(newest("duel")) for kind in row for name in row[kind]}

    assert len({field for field in fields if "url" in field[1]}) == 8


@pytest.mark.parametrize("kind", ["application", "participant", "beast"])
def test_an_id_from_another_forum(refusal, forum, kind):
    change = {"character": CharacterFactory(forum=forum).public_id}
    if kind == "beast":
        change = {"entries": [EntryFactory(forum=forum).public_id]}

    assert "is not in this archive" in refusal(edited(kind, change))


@pytest.mark.parametrize("kind", ["forum", "change", "participant", "declaration"])
def test_a_row_with_nothing_to_belong_to(refusal, kind):
    rows = rows_of(newest("duel"))

    stray = packed([rows[0], {kind: every(rows, kind)[0]}])

    assert refusal(stray) == "Line 3: this line is out of place"


def test_a_repeat_found_only_while_storing_leaves_no_row_and_no_portrait(refusal):
    rows = rows_of(newest("duel"))

    assert "repeats" in refusal(packed([*rows, {"draft": every(rows, "draft")[-1]}]))


def test_the_page_gives_the_cause_in_russian(gm_client):
    gm_client.defaults["HTTP_ACCEPT_LANGUAGE"] = "ru"

    response = upload(gm_client, newest("duel")[:-1])

    assert "Архив повреждён" in response.text
    assert response.request["PATH_INFO"] == reverse("archive:import")


def test_a_draft_that_breaks_a_rule_is_kept_and_its_page_says_why(gm, gm_client):
    rows = rows_of(newest("duel"))
    [ruling] = [ruling for draft in every(rows, "draft") for ruling in draft["rulings"]]
    ruling["fighter"] = "f9"

    forum = forum_import(file=io.BytesIO(packed(rows)), owner=gm).forum

    assert "“f9”" in gm_client.get(forum.encounters.get(finished=False).gm_url).text
