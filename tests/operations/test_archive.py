import gzip
import io
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, models
from django.urls import reverse

from characters.sheets.portraits import picture_bytes
from combat.models import Encounter, Participant
from forumfight.archive import exporting, views
from forumfight.archive.importing import forum_import
from forumfight.archive.kinds import ROWS
from forums.models import Forum
from tests.conftest import client_of
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight
from tests.factories.forums import UserFactory
from tests.operations.archives import every, exported, rows_of
from tests.operations.sagas import make_saga

OUR_MODELS = [
    model
    for app in ("forums", "characters", "combat", "forumfight")
    for model in apps.get_app_config(app).get_models()
]
ARCHIVED = [model for model in OUR_MODELS if model._meta.model_name in ROWS]
LEFT_OUT = {
    "accounts stay on their server": {"user", "membership", "throttle", "recoverycode"},
    "each host decides and measures anew": {"serversettings"}
    | {f"forum.{name}" for name in ("approved", "suspension", "private")}
    | {f"forum.{name}" for name in ("stored_bytes", "measured_at", "was_full")},
    "private links are secrets": {"invitation", "playerlink", "application.token_digest"},
    "a forum that has one cannot be exported": {"staging"},
    "accounts' undo, and open pages' steps": {
        f"{edited}.{name}"
        for edited in ("systemdraft", "check")
        for name in ("history", "clashes", "senders")
    },
    "only of use with the links": {"forum.departed", "forum.departed_at"},
    "worked out again": {
        "cachedodds",
        "character.player_key",
        "forum.has_tournaments",
        "encounter.title_key",
        "tournament.uncounted",
    }
    | {f"participant.{name}" for name in ("label", "label_key", "side")}
    | {f"{named}.name_key" for named in ("entry", "beast", "character", "application")},
    "only a page open on the old server has them": {
        "receipt",
        "sender",
        "encounter.last_request",
    },
}
NOT_KEPT = set().union(*LEFT_OUT.values())
# A row belongs to the one above it in the file.
PARENTS = {"forum", "encounter", "draft", "change.character"}
PARENTS |= {"grantline.grant", "attempt.entry", "seat.tournament"}


def fields_of(model):
    kind = model._meta.model_name
    return [
        field
        for field in (*model._meta.fields, *model._meta.many_to_many)
        if not field.primary_key and f"{kind}.{field.name}" not in NOT_KEPT
    ]


def contents(forum_key):
    """Everything in the database, read without the archive's code. Keys count from 0."""
    places = {
        model: {key: place for place, key in enumerate(ordered(model).values_list("pk", flat=True))}
        for model in ARCHIVED
    }
    assert list(places[Forum]) == [forum_key]

    def value(row, field):
        if isinstance(field, models.ManyToManyField):
            return {places[field.related_model][each.pk] for each in getattr(row, field.name).all()}
        stored = field.value_from_object(row)
        if isinstance(field, models.FileField):
            return picture_bytes(stored.name)
        return places[field.related_model][stored] if field.is_relation and stored else stored

    return {
        model.__name__: [
            {field.name: value(row, field) for field in fields_of(model)} for row in ordered(model)
        ]
        for model in ARCHIVED
    }


def ordered(model):
    keys = {"draft": ("encounter", "number"), "change": ("character", "pk")}
    return model._base_manager.order_by(*keys.get(model._meta.model_name, ["pk"]))


def erase(forum):
    for persona in (*forum.character_set.all(), *forum.application_set.all()):
        persona.portrait.delete(save=False)
    forum.banner.delete(save=False)
    Participant.objects.filter(encounter__forum=forum).delete()
    forum.tournaments.all().delete()
    forum.delete()


def upload(client, archive, **fields):
    file = SimpleUploadedFile("forum.jsonl.gz", archive)
    return client.post(reverse("archive:import"), {"file": file, **fields}, follow=True)


@pytest.mark.parametrize("model", OUR_MODELS)
def test_every_model_and_field_is_archived_or_left_out_on_purpose(model):
    kind = model._meta.model_name
    assert (kind in ROWS) != (kind in NOT_KEPT), "Add it to forumfight/archive, or to LEFT_OUT."
    if kind in ROWS:
        names = {field.name for field in fields_of(model)}
        own = {name for name in names if not {name, f"{kind}.{name}"} & PARENTS}
        own |= {"revealed"} if kind == "encounter" else set()  # It follows from the participants.
        assert own == ROWS[kind].__dataclass_fields__.keys()


@pytest.mark.parametrize("system", ["duel", "wolves", "shinobi"])
def test_a_forum_comes_back_equal_in_every_field(gm, gm_client, system):
    forum = make_saga(system, gm)
    before = contents(forum.pk)
    portrait = forum.character_set.exclude(portrait="")[0].portrait_url
    download = gm_client.get(reverse("archive:download", args=[forum.public_id]))
    archive = download.getvalue()
    erase(forum)

    heir = UserFactory()
    upload(client_of(heir), archive)

    moved = Forum.objects.get(memberships__user=heir, memberships__is_owner=True)
    empty = {name for name, found in before.items() if not found}
    assert empty == {"SystemVersion", "SystemDraft"}, "The saga must have a row of all others."
    assert contents(moved.pk) == before
    assert exported(moved) == archive
    assert moved.character_set.exclude(portrait="")[0].portrait_url == portrait
    assert download["Content-Disposition"].endswith('.jsonl.gz"')


def test_an_archive_holds_no_secret_and_nothing_of_another_forum(gm, forum):
    own = make_saga("duel", gm)
    elsewhere = make_fight(forum)

    text = gzip.decompress(exported(own)).decode()

    digests = [each.token_digest for each in own.application_set.all()]
    digests += own.character_set.exclude(player_link=None).values_list(
        "player_link__digest", flat=True
    )
    assert len(digests) == 4
    for secret in (*digests, gm.password, forum.public_id, elsewhere.public_id):
        assert secret not in text


def test_a_copy_beside_its_original_shares_nothing_with_it(gm, settings):
    forum = make_saga("duel", gm)
    archive = exported(forum)
    stranger = UserFactory()

    response = upload(client_of(stranger), archive)

    copy = Forum.objects.run_by(stranger).get()
    assert "pages got new ones" in response.text
    assert exported(forum) == archive
    assert every(rows_of(exported(copy)), "round") == every(rows_of(archive), "round")
    assert not Participant.objects.filter(encounter__forum=copy, character__forum=forum)
    assert not copy.character_set.filter(entries__forum=forum)
    assert not copy.application_set.filter(character__forum=forum)
    erase(forum)
    pictures = [each.portrait.name for each in copy.character_set.exclude(portrait="")]
    assert [Path(settings.MEDIA_ROOT, name).is_file() for name in pictures] == [True, True]


def test_importing_your_own_forum_again_takes_a_tick(gm_client, forum):
    archive = exported(forum)

    repeated = upload(gm_client, archive)

    assert "You already run" in repeated.text
    assert 'name="as_copy"' in repeated.text
    assert Forum.objects.count() == 1
    upload(gm_client, archive, as_copy="on")
    assert Forum.objects.count() == 2


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") + b"\r\n",
        lambda text: text.rstrip(),
    ],
)
def test_an_archive_that_a_browser_or_an_editor_unpacked_is_read(forum, saved):
    fight = make_fight(forum)
    file = io.BytesIO(saved(gzip.decompress(exported(forum))))

    imported = forum_import(file=file, owner=UserFactory())

    assert imported.forum.encounters.get().fingerprint == fight.fingerprint


def test_imports_are_rationed(gm_client, forum, monkeypatch):
    monkeypatch.setattr(views, "IMPORTS_AN_HOUR", 1)
    upload(gm_client, exported(forum), as_copy="on")

    assert "Too many imports" in upload(gm_client, exported(forum), as_copy="on").text
    assert Forum.objects.count() == 2


@pytest.mark.parametrize("page", ["forums:new", "forums:settings"])
def test_the_pages_lead_to_the_archive(gm_client, forum, page):
    args = [forum.public_id] if page == "forums:settings" else []
    link = reverse("archive:download" if args else "archive:import", args=args)

    assert f'href="{link}"' in gm_client.get(reverse(page, args=args)).text


@pytest.mark.parametrize(
    ("limit", "size", "cause"),
    [
        ("lines.MAX_BYTES", 50, "An archive is at most"),
        ("lines.MAX_UNPACKED_BYTES", 50, "Unpacked"),
        ("lines.MAX_LINE_BYTES", 50, "Line 2 is over the limit"),
        ("checking.MAX_CHARACTERS", 0, "0 characters"),
    ],
)
def test_a_gm_is_warned_of_an_archive_that_cannot_be_imported(
    gm_client, forum, monkeypatch, limit, size, cause
):
    CharacterFactory(forum=forum)
    address = reverse("archive:download", args=[forum.public_id])
    browser = {"Accept": "text/html"}
    archive = gm_client.get(address, headers=browser).getvalue()
    assert archive == exported(forum)

    monkeypatch.setattr(f"forumfight.archive.{limit}", size)

    assert cause in gm_client.get(address, headers=browser).text
    assert gm_client.get(f"{address}?anyway=1", headers=browser).getvalue() == archive
    assert gm_client.get(address).getvalue() == archive


def test_an_archive_shows_one_moment_and_holds_up_no_writer(transactional_db, forum, monkeypatch):
    fight = make_fight(forum, title="Before")
    write_lines = exporting.write_lines

    def rename():
        Encounter.objects.update(title="After")
        connection.close()

    def write_meanwhile(file, rows):
        with ThreadPoolExecutor() as elsewhere:
            elsewhere.submit(rename).result()
        write_lines(file, rows)

    monkeypatch.setattr(exporting, "write_lines", write_meanwhile)

    assert every(rows_of(exported(forum)), "encounter")[0]["title"] == "Before"
    fight.refresh_from_db()
    assert fight.title == "After"
