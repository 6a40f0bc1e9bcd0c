"""A round's sentences stay as they were posted."""

import io
import json

import pytest
from django.core.management import call_command

from combat.services.transfer import encounter_import
from forumfight.archive.importing import forum_import
from forums.errors import Refusal
from forums.models import Forum
from tests.combat.gm_page import HIT, MISS, PLAIN, GmPage
from tests.combat.helpers import fight_file, replayed, strike
from tests.combat.narration.stories import lines_of
from tests.factories.combat import ONIWA, RYUGA
from tests.operations.archives import exported

OWN = {"own": {"duel/en": {"hit": ["First {result}", "Second {result}"], "miss": ["Wide"]}}}


def told(encounter):
    return [lines_of(each.story) for each in encounter.log]


def test_a_round_is_posted_as_its_preview_read_whatever_changes_later(gm_page):
    [_heading, sentence, *_rest] = gm_page.type(HIT).posts["preview"].splitlines()
    post = gm_page.resolve({}).posts["result"]
    assert sentence in post
    for change in ({"wordings": OWN}, {"post_style": PLAIN}):
        Forum.objects.update(**change)
        assert gm_page.last_post() == post
    gm_page.resolve(HIT)
    Forum.objects.update(post_style={})
    assert "Рюга takes 4 damage." in gm_page.last_post()


def test_a_round_that_is_undone_and_entered_again_reads_the_same(gm_page):
    gm_page.resolve(MISS, MISS, MISS)
    before = told(gm_page.encounter)
    gm_page.undo()
    gm_page.resolve(MISS)
    assert told(gm_page.encounter) == before


def test_a_correction_tells_anew_only_what_it_changes(gm_page):
    gm_page.resolve(MISS, MISS, HIT)
    first, second, _third = told(gm_page.encounter)
    Forum.objects.update(wordings=OWN)
    gm_page.correct(1, {"words": "Rain."})
    assert told(gm_page.encounter)[:2] == [first, second]
    gm_page.correct(2, HIT)
    kept, *changed = told(gm_page.encounter)
    assert (kept, sorted(changed)) == (first, [["First −4."], ["Second −4."]])


def test_a_round_is_told_again_once_a_fighter_is_hidden_or_the_language_is_another(open_gm_page):
    gm_page = open_gm_page("duel", ONIWA, RYUGA | {"hidden": True})
    gm_page.submit("details", revealed="f2")
    assert ": -4." in gm_page.resolve(HIT).posts["result"]
    gm_page.submit("details", revealed=[])
    assert ": -4" not in gm_page.last_post()
    Forum.objects.update(language="ru")
    assert not set("aeiou") & set(gm_page.last_post().splitlines()[1])


def test_the_gms_file_and_the_archive_carry_the_sentences_and_whose_turn_is_next(
    open_gm_page, gm, client, tmp_path
):
    gm_page = open_gm_page(wordings=OWN)
    gm_page.resolve(HIT)
    fight, file = gm_page.encounter, gm_page.client.get(gm_page.url("download")).content
    archived = forum_import(file=io.BytesIO(exported(fight.forum)), owner=gm, as_copy=True).forum
    assert archived.wordings == OWN
    copies = archived.encounters.get(), encounter_import(forum=fight.forum, replay=replayed(file))
    for copy in copies:
        assert (told(copy), copy.fingerprint) == (told(fight), fight.fingerprint)
        GmPage(gm_page.client, copy).resolve(HIT)
        assert sorted(told(copy)) == [["First −4."], ["Second −4."]]

    (tmp_path / "fight.json").write_bytes(file)
    for wording, is_kept in (
        ([], True),
        (["--wording=lively"], False),
        (["--wording=plain"], False),
    ):
        out = io.StringIO()
        call_command("replay", tmp_path / "fight.json", "--language=en", *wording, stdout=out)
        assert (told(fight)[0][0].split()[0] in out.getvalue()) == is_kept
    assert (
        "stories" not in json.loads(client.get(gm_page.url("download") + "?about").content)["about"]
    )


def test_a_file_with_a_broken_story_is_refused_by_its_place():
    with pytest.raises(Refusal, match=r"about: stories\[0\]: language"):
        replayed(fight_file("duel", strike(), about={"stories": [{"lines": [["Text"]]}]}))
