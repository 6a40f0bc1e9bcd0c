import pytest
from django.db import connection
from django.forms import model_to_dict
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from characters.models import Change, Character, Entry
from characters.tables import storing
from forums.models import Forum
from tests.characters.tables.pages import bring_in, confirm, download, preview
from tests.factories.characters import CharacterFactory, EntryFactory
from tests.factories.forums import ForumFactory
from tests.tabs import Tab

TWO = "Name;Traits\nA;Horns\nB;Horns"


@pytest.fixture(autouse=True)
def horns(forum):
    return EntryFactory(forum=forum, kind="trait", name="Horns")


@pytest.fixture
def previewed(gm_client, forum):
    return preview(gm_client, forum, TWO).context["previewed"]


def just_before_the_lock(monkeypatch, happening):
    lock = storing.forum_lock
    monkeypatch.setattr(storing, "forum_lock", lambda forum: (happening(), lock(forum)))


def names():
    return [character.name for character in Character.objects.all()]


def test_an_imported_character_is_stored_as_a_typed_one_is(gm_client, forum, horns):
    def taken_out():
        character = Character.objects.get()
        row = model_to_dict(character, exclude=["id", "created", "portrait"])
        history = list(character.history.values("author", "wording", "private"))
        character.delete()
        return row, character.name_key, character.player_key, history

    typed = {"name": "Ёж", "player_name": "Уж", "strength": 2, "trait": horns.public_id}
    gm_client.post(reverse("characters:new", args=[forum.public_id]), typed | {"hidden": "on"})
    by_hand = taken_out()
    bring_in(gm_client, forum, "Name;Player;Strength;Traits;Hidden\nЁж;Уж;2;horns;yes")
    assert taken_out() == by_hand


def test_the_previews_form_saves_once_even_if_its_names_are_free_again(gm_client, forum):
    page = preview(gm_client, forum, TWO)
    tab = Tab(gm_client, page.request["PATH_INFO"], page)
    first = tab.send()
    Character.objects.get(name="A").delete()
    assert tab.send().url == first.url
    assert names() == ["B"]


def test_sending_it_again_without_the_forms_key_changes_nothing(gm_client, forum, previewed):
    confirm(gm_client, forum, previewed)
    before = list(Character.objects.values()), Change.objects.count()
    assert "2 rows are skipped" in confirm(gm_client, forum, previewed).text
    assert (list(Character.objects.values()), Change.objects.count()) == before


def test_a_row_shown_as_skipped_is_not_added_after_all(gm_client, forum):
    namesake = CharacterFactory(forum=forum, name="B")
    previewed = preview(gm_client, forum, TWO).context["previewed"]
    namesake.delete()
    confirm(gm_client, forum, previewed)
    assert names() == ["A"]


def test_a_name_taken_during_the_import_is_skipped(gm_client, forum, previewed, monkeypatch):
    just_before_the_lock(monkeypatch, lambda: CharacterFactory(forum=forum, name="b"))
    page = confirm(gm_client, forum, previewed).text
    assert "1 row is skipped. This forum already has a character called “B”." in page
    assert names() == ["A", "b"]


@pytest.mark.parametrize(
    "change",
    [
        lambda: Entry.objects.all().delete(),
        lambda: Entry.objects.update(numbers={"strength": 1}),
        lambda: Forum.objects.update(house_rules={"tie": "both"}),
    ],
    ids=["entry deleted", "entry edited", "house rule"],
)
def test_rows_checked_against_what_has_since_changed_are_not_stored(
    gm_client, forum, previewed, monkeypatch, change
):
    just_before_the_lock(monkeypatch, change)
    assert "Check the table again" in confirm(gm_client, forum, previewed).text
    assert names() == []


def test_a_preview_is_good_only_for_its_own_forum(gm, gm_client, previewed):
    assert "Choose the file again" in confirm(gm_client, ForumFactory(owner=gm), previewed).text


def test_the_queries_do_not_grow_with_the_rows(gm_client, forum):
    def queries(rows):
        saved = "Name;Traits\n" + "".join(f"{rows} {number};Horns\n" for number in range(rows))
        with CaptureQueriesContext(connection) as made:
            bring_in(gm_client, forum, saved)
            for extension in ("csv", "xlsx"):
                download(gm_client, forum, extension)
        return len(made)

    queries(1)  # The first pages fill caches.
    assert queries(30) == queries(300)
    assert Character.objects.count() == 331
