import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from characters.models import Character
from tests.factories.characters import CharacterFactory, EntryFactory
from tests.factories.forums import ForumFactory


def new(forum):
    return reverse("characters:new", args=[forum.public_id])


def edit(character):
    return reverse("characters:edit", args=[character.public_id])


def live(client, forum, **typed):
    response = client.post(new(forum), {"preview": "1", **typed}, headers={"HX-Request": "true"})
    assert "<input" not in response.text
    return response.context["live"]


def figures(shown):
    return {figure.label: figure.text for figure in shown.summary.figures}


def test_the_duel_form_counts_the_points_left_and_saves_nothing(gm_client, forum):
    shown = live(gm_client, forum, name="Oniwa", budget=5, strength=4)
    assert (shown.hint, shown.problems) == ("Points left: 1 of 5", [])
    assert figures(shown)["Health"] == "18"
    assert not Character.objects.exists()


def test_the_shinobi_form_gives_the_authors_example(gm_client, village):
    clan = EntryFactory(forum=village, kind="clan", numbers={"endurance": 2})
    shown = figures(live(gm_client, village, clan=clan.public_id, agility=-1, endurance=1))
    assert (shown["AC"], shown["Health"], shown["Chakra"]) == ("40", "13", "16")


def test_numbers_follow_shifts_that_do_not_balance_yet(gm_client, village):
    shown = live(gm_client, village, agility=1)
    assert shown.problems == ["The shifts must sum to 0, not to 1."]
    assert figures(shown)["AC"] == "60"


def test_an_undead_bear_has_a_fifth_fewer_wounds(gm_client, pack):
    shown = live(gm_client, pack, age="7", cunning="mastermind", wounds=10, undead="on")
    assert (figures(shown)["Roll"], figures(shown)["Wounds"]) == ("d6 + d2 + d6", "8")


@pytest.mark.parametrize(
    ("system", "typed", "why"),
    [
        ("duel", {"budget": 3, "strength": 5}, "only 3 granted. Take back 2."),
        ("duel", {"budget": 9, "strength": 6}, "less than or equal to 5"),
        ("wolves", {"age": "3", "experience": "champion", "undead": "on"}, "The undead cannot"),
        ("wolves", {"age": "3", "office": "herald", "undead": "on"}, "An office makes"),
        ("wolves", {"age": "old"}, "Write the age in years"),
        ("wolves", {"age": "3", "experience_prize": "champion"}, "a title and a last day"),
        ("wolves", {"age": "3", "first_mark": 4, "second_mark": 2}, "before the first"),
        ("wolves", {"age": "3", "first_mark": 4}, "both wounds"),
        ("wolves", {"age": "3", "rises_on": "9999-12-31"}, "less than or equal"),
        ("shinobi", {"level": 501}, "less than or equal to 500"),
        ("shinobi", {"natures": ["fire", "water", "wind"]}, "one or two"),
        ("shinobi", {"strength": 2, "agility": -2}, "less than or equal to 1"),
    ],
)
def test_an_illegal_build_is_told_why_and_keeps_what_was_typed(gm, gm_client, system, typed, why):
    forum = ForumFactory(owner=gm, system=system)
    assert why in " ".join(live(gm_client, forum, **typed).problems)
    response = gm_client.post(new(forum), {"name": "Kept name", **typed})
    assert why in response.text
    assert "Kept name" in response.text
    assert not Character.objects.exists()


def test_an_edit_goes_into_the_history_with_who_and_why(gm, gm_client, forum):
    character = CharacterFactory(forum=forum, name="Oniwa")
    typed = {"name": "Oniwa", "budget": 5, "strength": 2, "reason": "Trained", "version": 0}
    gm_client.post(edit(character), typed)
    change = character.history.get()
    assert (change.author, change.reason) == (gm.username, "Trained")
    assert "Strength: 0 → 2" in change.lines
    assert "Сила: 0 → 2" in change.wording["ru"]


def test_a_stale_tab_is_warned_once_and_keeps_what_was_typed(gm_client, forum):
    character = CharacterFactory(forum=forum, version=4)
    response = gm_client.post(edit(character), {"name": "Late", "version": 3})
    assert "has changed since" in response.text
    assert Character.objects.get().name != "Late"

    gm_client.post(edit(character), response.context["form"].data)
    assert Character.objects.get().name == "Late"


def test_a_double_tap_makes_one_character(gm_client, forum):
    gm_client.post(new(forum), {"name": "Ёж"})
    assert "already has a character" in gm_client.post(new(forum), {"name": "еж"}).text
    assert Character.objects.count() == 1


def test_another_forums_trait_cannot_be_picked(gm_client, forum):
    EntryFactory(forum=forum, kind="trait")
    gm_client.post(new(forum), {"name": "Thief", "trait": EntryFactory(kind="trait").public_id})
    assert not Character.objects.exists()


def test_a_profile_link_must_be_a_web_address(gm_client, forum):
    response = gm_client.post(new(forum), {"name": "A", "profile_url": "javascript:alert(1)"})
    assert "profile_url" in response.context["form"].errors


def test_a_portrait_is_stored_as_a_fresh_square_without_metadata(client, gm_client, forum, picture):
    exif = Image.Exif()
    exif[0x010F] = "Secret camera"
    gm_client.post(new(forum), {"name": "Face", "portrait": picture(exif=exif)})
    served = client.get(Character.objects.get().portrait_url).content
    image = Image.open(io.BytesIO(served))
    assert (image.format, image.size) == ("WEBP", (480, 480))
    assert b"Secret camera" not in served


def test_a_removed_portrait_leaves_no_file(
    gm_client, forum, picture, settings, django_capture_on_commit_callbacks
):
    gm_client.post(new(forum), {"name": "Face", "portrait": picture()})
    with django_capture_on_commit_callbacks(execute=True):
        gm_client.post(edit(Character.objects.get()), {"name": "Face", "remove_portrait": "on"})
    assert Character.objects.get().portrait_url == ""
    assert not list(settings.MEDIA_ROOT.rglob("*.webp"))


def test_a_bad_portrait_is_refused_with_its_cause(gm_client, forum, picture):
    uploads = {
        "5 MB": SimpleUploadedFile("big.png", bytes(5 * 1024 * 1024 + 1)),
        "25 megapixels": picture((6000, 5000), "PNG", "1"),
        "not a whole JPEG": SimpleUploadedFile("cut.jpg", picture().read()[:700]),
        "WebP or GIF": SimpleUploadedFile("drawing.svg", b"<svg/>"),
    }
    for cause, upload in uploads.items():
        form = gm_client.post(new(forum), {"name": "A", "portrait": upload}).context["form"]
        assert cause in form.errors["portrait"][0]
