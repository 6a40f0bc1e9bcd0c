"""Helpers for taking an archive apart, and for looking at all of a forum."""

import gzip
import io
import json
from pathlib import Path

from django.urls import reverse

from forumfight.archive.exporting import forum_export
from forumfight.archive.lines import write_lines

FIXTURES = Path(__file__).parent / "fixtures"


def exported(forum):
    file = io.BytesIO()
    forum_export(forum=forum, file=file)
    return file.getvalue()


def rows_of(archive):
    return [json.loads(line) for line in gzip.decompress(archive).splitlines()[1:-1]]


def packed(rows):
    file = io.BytesIO()
    write_lines(file, rows)
    return file.getvalue()


def every(rows, kind):
    return [row[kind] for row in rows if kind in row]


def forum_pages(forum):
    names = ("characters:roster", "characters:catalogue", "characters:applications", "combat:list")
    names += ("forums:rules", "forums:settings", "forums:post_style", "combat:standings")
    for name in (*names, "combat:new", "combat:forum_feed"):
        yield reverse(name, args=[forum.public_id])
    yield reverse("combat:inbox")


def sheet_pages(forum):
    for names, rows in {
        ("detail", "edit", "history"): forum.character_set,
        ("entry",): forum.entry_set,
        ("beast",): forum.beast_set,
        ("review",): forum.application_set,
    }.items():
        for row in rows.all():
            yield from (reverse(f"characters:{name}", args=[row.public_id]) for name in names)
    yield from filter(None, (character.portrait_url for character in forum.character_set.all()))


def fight_pages(forum):
    for fight in forum.encounters.all():
        for name in ("fight", "gm_page", "rolls", "whole", "download", "reminder", "aftermath"):
            yield reverse(f"combat:{name}", args=[fight.public_id])
        for number in range(1, min(fight.round_count, 4 if fight.corrections.exists() else 1) + 1):
            for name in ("round", "correct"):
                yield reverse(f"combat:{name}", args=[fight.public_id, number])


def open_every_page(client, forum):
    for page in (*forum_pages(forum), *sheet_pages(forum), *fight_pages(forum)):
        assert client.get(page, follow=True).status_code == 200, page


def newest(system):
    """The fixture that the latest version wrote."""
    paths = FIXTURES.glob(f"*/{system}.jsonl.gz")
    return max(paths, key=lambda path: [*map(int, path.parent.name.split("."))]).read_bytes()
