"""A prepared query gives what the ordinary one would, each time it is run."""

from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from django.utils import timezone

from forums.models import Forum, Membership
from forums.prepared import prepared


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
