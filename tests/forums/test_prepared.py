"""A prepared query gives what the ordinary one would, each time it is run."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import DatabaseError, connection
from django.utils import timezone

from forums.database.prepared import FEW_ROWS, delete, insert, prepared, update
from forums.models import Forum, Invitation, Membership, User


@prepared
def listed(name, after):
    return Forum.objects.filter(listed=True, name=name, pk__gt=after).order_by("pk")


@prepared
def memberships(forum):
    return Membership.objects.filter(forum=forum).select_related("forum", "user")


def test_each_call_has_its_own_arguments_and_sees_the_latest_rows(db):
    first, second = (Forum.objects.create(name="100% 'Лес'") for _forum in range(2))
    assert listed(first.name, 0) == [first, second]
    assert listed(first.name, first.pk) == [second]
    assert listed("' OR 1=1 --", 0) == []
    Forum.objects.filter(pk=first.pk).update(listed=False)
    assert listed(first.name, 0) == [second]


def test_rows_come_with_their_relations_and_their_types(forum, gm, django_assert_num_queries):
    Forum.objects.update(departed=["Кто-то"])
    gm.last_login = timezone.now()
    gm.save()
    with django_assert_num_queries(1):
        [member] = memberships(forum.pk)
        assert (member.forum.departed, member.user.last_login) == (["Кто-то"], gm.last_login)
    assert member.is_owner is True


def test_threads_do_not_mix_their_arguments(transactional_db):
    forums = [Forum.objects.create(name=f"Forum {number}") for number in range(4)]

    def ask(forum):
        try:
            return all(listed(forum.name, 0) == [forum] for _time in range(50))
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(ask, forums))


@prepared
def users(name):
    return User.objects.filter(username=name).only("pk")


@prepared
def invitations(digest):
    return Invitation.objects.filter(digest=digest).select_related("forum")


def test_a_deferred_field_is_read_when_it_is_wanted(gm):
    [user] = users(gm.username)
    assert "username" in user.get_deferred_fields()
    assert user.username == gm.username


def test_a_missing_relation_is_none(db, django_assert_num_queries):
    Invitation.objects.create(digest="abc", expires=timezone.now())
    with django_assert_num_queries(1):
        assert [each.forum for each in invitations("abc")] == [None]


@pytest.mark.parametrize("count", [1, FEW_ROWS, FEW_ROWS + 1])
def test_inserted_rows_learn_their_keys(db, count):
    forums = [Forum(name=f"100% '{number}'", departed=[number]) for number in range(count)]
    insert(*forums)
    stored = Forum.objects.order_by("pk").values_list("pk", "name", "departed", "definition")
    assert list(stored) == [(each.pk, each.name, each.departed, None) for each in forums]


def test_an_update_writes_only_the_named_fields_of_its_own_row(db):
    forum, other = (Forum.objects.create(name="Лес") for _forum in range(2))
    forum.name, forum.departed, forum.departed_at = "Поле", ["Кто-то"], timezone.now()
    update(forum, "departed", "departed_at")
    stored = Forum.objects.order_by("pk").values_list("name", "departed", "departed_at")
    assert list(stored) == [("Лес", ["Кто-то"], forum.departed_at), ("Лес", [], None)]
    delete(Forum, "id", forum.pk)
    assert Forum.objects.get() == other
    with pytest.raises(DatabaseError):
        update(forum, "name")
