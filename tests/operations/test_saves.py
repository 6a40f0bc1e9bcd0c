"""Every form of the product, sent as its page draws it: once, again, and without its key."""

import re
from copy import deepcopy

import pytest
from django.apps import apps
from django.contrib.auth.hashers import MD5PasswordHasher
from django.db import connection
from django.test import Client

import characters.sheets.forms
from forums.tokens import token_in
from tests.conftest import client_of
from tests.factories.forums import UserFactory
from tests.operations.routes import ROUTES
from tests.operations.saves import SAVES, STORE_NOTHING
from tests.operations.worlds import BOOKKEEPING, World, undone, writes
from tests.tabs import Tab

PULSES = {"revision", "moved_at", "last_request"}
every_save = pytest.mark.parametrize("save", SAVES, ids=str)


@pytest.fixture(scope="module")
def built(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), undone():
        yield World()


@pytest.fixture
def world(built, db, settings):
    settings.OPEN_SIGN_UP = True
    return deepcopy(built)


class Sender:
    """Somebody with the form open and filled in."""

    def __init__(self, world, save):
        if save.given:
            save.given(world)
        users = {"owner": world.owner, "co-GM": world.helper.user, "outsider": UserFactory()}
        self.client = Client(enforce_csrf_checks=True)
        if save.who in users:
            self.client.cookies = client_of(users[save.who]).cookies
        self.world, self.save = world, save
        tab = Tab(self.client, world.path(save.page or save.route))
        if save.after:
            tab = Tab(self.client, tab.path, tab.send(**save.after))
        action = world.path(save.route) if save.page else None
        self.path, self.fields = tab.filled(action, save.button)

    def send(self, *, without=()):
        typed = self.save.typed.items()
        fields = self.fields | {name: v(self.world) if callable(v) else v for name, v in typed}
        with writes() as self.written:
            return self.client.post(self.path, {k: fields[k] for k in fields if k not in without})

    def send_again(self, *, signing_in=False):
        before = everything_stored(but=PULSES)
        response = self.send()
        if self.save.has_receipt:
            assert self.written <= BOOKKEEPING | ({"forums_user"} if signing_in else set())
        else:
            assert everything_stored(but=PULSES) == before
        return response


def links_on(response):
    return re.findall(r'value="http://testserver(/k/[^"]+)"', response.text)


def test_every_route_that_takes_a_post_is_tried_here():
    tried = {save.route.replace("idle_id", "character_id") for save in SAVES} | set(STORE_NOTHING)
    posts = {route for route, (methods, *_who) in ROUTES.items() if "POST" in methods}
    assert tried == posts, "Give it a form that it accepts, in tests/operations/saves.py."


@every_save
def test_a_repeat_changes_nothing_and_leads_where_the_first_one_led(world, save):
    sender = Sender(world, save)

    first = sender.send()
    assert first.status_code == 302
    assert save.changes in sender.written
    assert sender.client.get(first.url).status_code == 200

    again = sender.send_again()
    assert (again.status_code, again.url) == (302, first.url)


@every_save
def test_a_second_tap_works_in_a_browser_that_dropped_the_first_answer(world, save):
    sender = Sender(world, save)
    cookies = deepcopy(sender.client.cookies)
    first = sender.send()
    user = sender.client.session.get("_auth_user_id")

    sender.client.cookies = cookies
    again = sender.send_again(signing_in=save.signs_in or "password" in str(list(save.typed)))

    assert (again.status_code, again.url) == (302, first.url)
    assert sender.client.get(again.url).status_code == 200
    assert sender.client.session.get("_auth_user_id") == user


@every_save
def test_a_post_with_no_key_and_no_drawn_values_is_accepted_too(world, save):
    sender = Sender(world, save)

    response = sender.send(without={"form_key", "drawn"})

    assert save.changes in sender.written
    if save.shows_codes:
        assert response.context["codes"]
    else:
        assert links_on(response) if save.shows_link else response.status_code == 302


@pytest.mark.parametrize("save", [save for save in SAVES if save.shows_link], ids=str)
def test_a_new_link_is_shown_again_to_its_maker_alone_and_is_not_stored(world, save):
    sender = Sender(world, save)
    page = sender.send().url

    with writes() as written:
        links, reloaded = (links_on(sender.client.get(page)) for _visit in range(2))

    assert links == reloaded != []
    assert written <= BOOKKEEPING
    assert not links_on(client_of(world.helper.user).get(page))
    stored = everything_stored()
    assert sender.fields["form_key"][0] not in stored
    assert not [link for link in links if token_in(link) in stored]


@pytest.mark.parametrize("save", [save for save in SAVES if save.who == "visitor"], ids=str)
def test_a_receipt_gives_away_no_private_address_or_password(world, save):
    sender = Sender(world, save)
    paths = [sender.path, sender.send().url]

    secrets = re.findall(r"/k/(?:application|player|join)/(\w+)", " ".join(paths))
    secrets += [value for name, value in save.typed.items() if "password" in name]
    assert secrets
    assert not [secret for secret in secrets if secret in everything_stored()]


def everything_stored(but=()):
    rows = []
    for model in apps.get_models():
        names = [field.attname for field in model._meta.fields if field.name not in but]
        rows += model._base_manager.order_by("pk").values_list(*names)
    cells = (cell for row in rows for cell in row)
    return " ".join(str(bytes(cell) if isinstance(cell, memoryview) else cell) for cell in cells)


@pytest.mark.parametrize("route", STORE_NOTHING)
def test_the_routes_that_need_no_receipt_store_nothing(world, route):
    client = client_of(world.owner)

    with writes() as written:
        answers = [client.post(world.path(route), STORE_NOTHING[route]) for _tap in range(2)]

    assert written <= BOOKKEEPING
    assert len({(each.status_code, each.get("Location")) for each in answers}) == 1
    assert answers[0].status_code < 400


@pytest.mark.parametrize(
    "save", [save for save in SAVES if re.search("password|portrait", str(save.typed))], ids=str
)
def test_passwords_and_pictures_are_worked_on_before_the_lock(world, save, monkeypatch):
    sender, depths = Sender(world, save), []

    def watch(owner, name):
        original = getattr(owner, name)

        def watched(*args, **options):
            depths.append(len(connection.atomic_blocks))
            return original(*args, **options)

        monkeypatch.setattr(owner, name, watched)

    watch(MD5PasswordHasher, "encode")
    watch(characters.sheets.forms, "reencoded")
    sender.send()

    assert set(depths) == {len(connection.atomic_blocks)}
