"""A forum's accent colour and banner."""

import base64
import io
import sys

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import ExifTags, Image

from characters.unpacking.banners import banner_webp
from combat.services.players import player_link_issue
from forumfight.archive.importing import forum_import
from forumfight.look.services import look_set
from forums.colours import DARK, LIGHT, shades
from forums.errors import Refusal
from forums.services.team import forum_delete
from tests.characters.ledger.pages import fresh
from tests.factories.combat import make_fight_of_characters
from tests.operations.archives import exported, packed, rows_of
from tests.tabs import Tab

BLUE = "#2b62b8"


@pytest.fixture(autouse=True)
def _own_media_folder(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"


def picture(size=(600, 100), kind="WEBP", **options):
    saved = io.BytesIO()
    Image.new("RGB", size).save(saved, kind, **options)
    return saved.getvalue()


def upload():
    return SimpleUploadedFile("top.webp", picture())


def look(client, forum):
    return Tab(client, reverse("look:edit", args=[forum.public_id]))


@pytest.fixture
def dressed(forum):
    look_set(forum=forum, accent=BLUE, banner_part="top", banner=picture())
    return forum


def test_a_saved_look_is_served_to_anyone(client, gm_client, forum):
    look(gm_client, forum).send(accent="2B62B8", banner=upload())
    sheet, banner = client.get(fresh(forum).accent_url), client.get(fresh(forum).banner_url)
    assert sheet["Content-Type"] == "text/css"
    assert all(f"--ember: {shades(BLUE, each).text};" in sheet.text for each in (LIGHT, DARK))
    assert Image.open(io.BytesIO(banner.content)).size == (600, 100)
    assert "immutable" in banner["Cache-Control"]


def test_every_kind_of_page_has_it_at_once(client, gm_client, forum):
    fight = make_fight_of_characters(forum)
    character = forum.character_set.first()
    pages = [forum.get_absolute_url(), fight.get_absolute_url(), character.get_absolute_url()]
    pages.append(player_link_issue(character=character))
    card = reverse("characters:card", args=[character.public_id])
    plain_card = client.get(card).content
    assert not [page for page in pages if "/accents/" in client.get(page, follow=True).text]

    look_set(forum=forum, accent=BLUE, banner_part="top", banner=picture())

    for text in (client.get(page, follow=True).text for page in pages):
        assert forum.accent_url in text
        assert forum.banner_url in text
    assert client.get(card).content != plain_card
    running = gm_client.get(fight.gm_url).text
    assert (forum.accent_url in running, forum.banner_url in running) == (True, False)


@pytest.mark.parametrize(
    ("size", "orientation", "stored"),
    [
        ((2400, 400), 1, (1200, 200)),
        ((3000, 2000), 1, (1200, 400)),
        ((3000, 100), 1, (600, 100)),
        ((400, 2400), 6, (1200, 200)),
        ((1, 500), 1, (1, 1)),
    ],
)
def test_a_banner_is_cut_upright_and_never_enlarged(size, orientation, stored):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    banner = Image.open(io.BytesIO(banner_webp(picture(size, "JPEG", exif=exif))))
    assert (banner.size, dict(banner.getexif())) == (stored, {})


def test_a_refusal_names_its_cause_and_saves_nothing(gm_client, dressed):
    page = look(gm_client, dressed).refused(accent="синий", banner=upload())
    assert page.value("accent") == "синий"
    assert "such as #2b62b8" in page.text
    assert "Choose the picture again" in page.text
    broken = SimpleUploadedFile("top.png", b"not a picture")
    assert "not a whole JPEG" in page.refused(accent="", banner=broken).text
    assert (fresh(dressed).accent, fresh(dressed).banner) == (BLUE, dressed.banner)


def test_an_old_tab_neither_undoes_a_colour_nor_removes_an_unseen_banner(gm_client, dressed):
    old_tab = look(gm_client, dressed)
    look(gm_client, dressed).send(accent="#14808a", banner=upload())
    page = old_tab.refused(remove_banner="on")
    assert "Look at it first" in page.text
    page.send()
    assert (fresh(dressed).accent, fresh(dressed).banner_url) == ("#14808a", "")


def test_a_banners_file_goes_when_it_is_replaced_and_with_its_forum(
    gm_client, dressed, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        look(gm_client, dressed).send(banner=upload())
    assert default_storage.listdir("banners")[1] == [f"{fresh(dressed).banner_stamp}.webp"]
    with django_capture_on_commit_callbacks(execute=True):
        forum_delete(forum=fresh(dressed))
    assert default_storage.listdir("banners")[1] == []


@pytest.mark.parametrize(
    "wrong",
    [
        {"accent": "red;}"},
        {"accent": "#2b62b8\n"},
        {"banner": {"stamp": "a", "webp": base64.b64encode(picture((1300, 9))).decode()}},
    ],
)
def test_an_archive_with_an_impossible_look_is_refused(gm, forum, wrong):
    rows = rows_of(exported(forum))
    rows[0]["forum"] |= wrong
    with pytest.raises(Refusal, match=next(iter(wrong))):
        forum_import(file=io.BytesIO(packed(rows)), owner=gm, as_copy=True)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux holds the decoder to a cap.")
def test_a_whole_picture_that_takes_too_much_memory_is_not_called_broken(gm_client, forum):
    tall = picture((1599, 12000), "JPEG", progressive=True, subsampling=0)
    page = look(gm_client, forum).refused(banner=SimpleUploadedFile("top.jpg", tall))
    assert "takes too much to open" in page.text
