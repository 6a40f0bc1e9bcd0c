"""A full disk on the encounter page: it is named, nothing is half saved, and a retry is safe."""

from itertools import count

import pytest
from django.db import connection, transaction

from tests.factories.combat import make_fight
from tests.operations.archives import exported
from tests.operations.test_error_pages import OURS, postgres_full

WORDS = "Ветер гонит пыль. " * 1000


@pytest.fixture
def fight(forum):
    return make_fight(forum)


@pytest.fixture
def resolve(fight, gm_client):
    gm_client.raise_request_exception = False
    fields = {"version": fight.version, "action": "roll_resolve", "words": WORDS}
    return lambda **headers: gm_client.post(fight.gm_url, fields, headers=OURS | headers)


def fails_at(failing):
    writes = count()

    def execute(run, sql, *rest):
        if sql.startswith(("INSERT", "UPDATE", "DELETE")) and next(writes) == failing:
            postgres_full()
        return run(sql, *rest)

    return connection.execute_wrapper(execute)


def test_whichever_write_fails_the_page_says_so_and_nothing_is_kept(fight, resolve):
    before = exported(fight.forum)

    for failing in count():
        with transaction.atomic(), fails_at(failing):
            response = resolve(HX_Request="true")
        if response.status_code != 507:
            break
        assert "disk is full" in response.text
        assert exported(fight.forum) == before

    assert failing > 5
    assert response["HX-Retarget"] == resolve(HX_Request="true")["HX-Retarget"] == "#fight"
    assert [each.words for each in fight.rounds.all()] == [WORDS]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite can be given a quota.")
def test_a_database_with_no_room_keeps_the_form_for_a_retry(transactional_db, fight, resolve):
    before = exported(fight.forum)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")  # as low as it goes: the present size
        try:
            refused = resolve()
        finally:
            cursor.execute("PRAGMA max_page_count = 1000000000")

    assert refused.status_code == 507
    assert "disk is full" in refused.text
    assert WORDS in refused.text
    assert exported(fight.forum) == before
    assert [resolve().status_code, resolve().status_code] == [302, 302]
    assert [each.words for each in fight.rounds.all()] == [WORDS]
