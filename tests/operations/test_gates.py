"""Every route of a forum that is a trial, is suspended or is full."""

import re
from copy import deepcopy

import pytest
from django.urls import URLResolver, get_resolver, resolve

from forums.models import Forum, User
from forums.quotas import routes as kinds
from forums.quotas.quota import FOR_ACCOUNTS, MEGABYTE
from forums.services.hosting import forum_suspend, user_suspend
from tests.factories.forums import UserFactory
from tests.operations.routes import ANYONE, CHARACTER, FIGHT, FORUM, GM_PAGE, GMS, OWNER, ROUTES
from tests.operations.saves import SAVES
from tests.operations.test_routes import attempt
from tests.operations.test_saves import Sender
from tests.operations.worlds import BOOKKEEPING, World, undone

OF_A_FORUM = [route for route in ROUTES if re.search(r"_id>|k/player|k/application", route)]
DELETIONS = [save for save in SAVES if save.route.endswith("/delete/")]


@pytest.fixture(scope="module")
def built(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), undone():
        yield World()


@pytest.fixture
def world(built, db):
    return deepcopy(built)


def fill():
    Forum.objects.update(stored_bytes=FOR_ACCOUNTS.megabytes * MEGABYTE, was_full=True)


def names(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            yield from names(each.url_patterns, f"{each.namespace}:" if each.namespace else prefix)
        else:
            yield prefix + each.name


def test_the_quotas_name_only_routes_that_exist():
    named = {name for key, each in vars(kinds).items() if key.isupper() for name in each}
    assert named <= set(names())


@pytest.mark.parametrize(
    ("closed", "status", "words"),
    [({"private": True}, 404, "private trial"), ({"suspension": "forum"}, 403, "suspended")],
)
def test_no_route_of_a_closed_forum_serves_anybody_else(world, closed, status, words):
    Forum.objects.update(**closed)
    for route in OF_A_FORUM:
        for method in ROUTES[route][0]:
            tried = attempt(None, method, world.path(route))
            assert tried.written <= BOOKKEEPING, route
            if tried.response.status_code != 302 or ROUTES[route][1] == ANYONE:
                assert tried.response.status_code == status, route
                assert words in tried.response.text, route
            else:
                assert tried.verdict == "refused", route


def test_the_host_can_look_at_a_suspended_forum_and_not_at_a_trial(world):
    host, page = UserFactory(is_host=True), world.path(CHARACTER)
    forum_suspend(forum=world.forum)
    assert attempt(host, "GET", page).response.status_code == 200
    Forum.objects.update(private=True)
    assert attempt(host, "GET", page).response.status_code == 404


@pytest.mark.parametrize("cause", ["full", "suspended forum", "suspended account"])
def test_its_owner_reads_and_exports_everything_and_adds_nothing(world, cause):
    if cause == "full":
        fill()
    elif cause == "suspended forum":
        forum_suspend(forum=world.forum)
    else:
        user_suspend(user=world.owner)
    status, spared = (507, kinds.ACCESS) if cause == "full" else (403, set())
    for route in OF_A_FORUM:
        (methods, readers, *_writers), path = ROUTES[route], world.path(route)
        if "GET" in methods and readers in (ANYONE, GMS, OWNER):
            assert attempt(world.owner, "GET", path).verdict == "done", route
        name = resolve(path).view_name
        stores = "delete" not in name and name not in kinds.READS | kinds.REMOVALS | spared
        if "POST" in methods and stores:
            tried = attempt(world.owner, "POST", path)
            assert (tried.response.status_code, tried.written - BOOKKEEPING) == (status, set()), (
                route
            )


@pytest.mark.parametrize("save", DELETIONS, ids=str)
@pytest.mark.parametrize("cause", ["full", "suspended"])
def test_deleting_goes_on(world, save, cause):
    sender = Sender(world, save)
    fill() if cause == "full" else Forum.objects.update(suspension="forum")

    assert sender.send().status_code == 302
    assert save.changes in sender.written


def test_a_suspended_gm_harms_nobody_elses_forum_and_can_leave_it(world):
    user_suspend(user=(helper := world.helper.user))

    for route in ("c/<idle_id>/delete/", GM_PAGE, "forums/new/"):
        assert attempt(helper, "POST", world.path(route)).response.status_code == 403
    assert "forums_membership" in attempt(helper, "POST", world.path(FORUM + "team/leave/")).written
    assert attempt(None, "GET", world.path(FIGHT)).verdict == "done"


def test_a_suspended_account_can_delete_itself(world):
    [save] = [save for save in SAVES if save.route == "account/delete/"]
    sender = Sender(world, save)
    user_suspend(user=world.owner)

    sender.send()

    assert not User.objects.filter(pk=world.owner.pk).exists()
    assert not Forum.objects.exists()
