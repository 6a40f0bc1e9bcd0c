from datetime import timedelta

import pytest
from django.utils import timezone

from characters.ledger.counters import counters_of
from characters.ledger.grants import Amount, grant_make, grant_reverse
from characters.ledger.totals import totals_between
from forums.errors import Refusal
from tests.factories.characters import CharacterFactory, extra_field
from tests.factories.forums import ForumFactory

pytestmark = pytest.mark.django_db


def give(*amounts, cause="gm", **options):
    amounts = [Amount(*each) for each in amounts]
    forum = amounts[0].character.forum
    return grant_make(
        forum=forum, amounts=amounts, cause=cause, author="gm", reason="A hunt", **options
    )


def fresh(character):
    character.refresh_from_db()
    return character


def test_a_grant_reaches_the_sheet_and_its_history():
    ash = CharacterFactory(extras={"xf0": 5})
    coins = extra_field(ash.forum, "Coins")
    grant = give((ash, coins.key, 3))
    assert (grant.number, fresh(ash).extras, ash.version) == (1, {coins.key: 8}, 1)
    assert [(str(each), each.reason) for each in ash.history.all()] == [
        ("Coins: 5 → 8 (+3)", "A hunt")
    ]


def test_taking_too_much_from_one_changes_nobody():
    ash = CharacterFactory(extras={"xf0": 5})
    elm = CharacterFactory(forum=ash.forum, name="Elm", extras={"xf0": 1})
    coins = extra_field(ash.forum, "Coins")
    with pytest.raises(Refusal, match="Elm: “Coins” is at 1, and cannot go below 0"):
        give((ash, coins.key, -2), (elm, coins.key, -2))
    assert fresh(ash).extras == {coins.key: 5}


def test_a_trimmed_grant_is_reversed_by_what_it_really_took():
    ash = CharacterFactory(extras={"xf0": 1})
    coins = extra_field(ash.forum, "Coins")
    grant = give((ash, coins.key, -4), (ash, "xgone", 2), trim=True)
    assert fresh(ash).extras == {}
    assert grant_reverse(grant=grant, author="gm", reason="")
    assert not grant_reverse(grant=grant, author="gm", reason="")
    assert fresh(ash).extras == {coins.key: 1}


def test_reversing_what_was_spent_leaves_a_debt():
    ash = CharacterFactory()
    coins = extra_field(ash.forum, "Coins")
    prize = give((ash, coins.key, 10))
    give((ash, coins.key, -7))
    grant_reverse(grant=prize, author="gm", reason="A slip")
    assert fresh(ash).extras == {coins.key: -7}
    give((ash, coins.key, 2))
    assert fresh(ash).extras == {coins.key: -5}


@pytest.mark.parametrize(
    ("system", "name", "start"), [("duel", "budget", 3), ("shinobi", "level", 2)]
)
def test_a_systems_own_number_is_given_like_a_counter(system, name, start):
    ash = CharacterFactory(forum=ForumFactory(system=system), build={name: start})
    [key] = counters_of(ash.forum)
    grant = give((ash, key, 2))
    assert fresh(ash).build[name] == start + 2
    grant_reverse(grant=grant, author="gm", reason="")
    assert fresh(ash).build.get(name, start) == start


def test_points_that_are_spent_cannot_be_taken():
    ash = CharacterFactory(build={"strength": 3})
    with pytest.raises(Refusal, match="only 2 granted"):
        give((ash, "sheet:budget", -1))
    assert give((ash, "sheet:budget", -1), trim=True) is None


def test_totals_leave_out_secrets_corrections_and_what_was_reversed():
    ash = CharacterFactory()
    forum, spy = ash.forum, CharacterFactory(forum=ash.forum, hidden=True)
    coins, doom = extra_field(forum, "Coins"), extra_field(forum, "Doom", public=False)
    give((ash, coins.key, 5), (ash, doom.key, 1), (spy, coins.key, 9))
    give((ash, coins.key, -2), cause="check")
    give((ash, coins.key, 100), cause="table")
    grant_reverse(grant=give((ash, coins.key, 40)), author="gm", reason="")
    now = timezone.now()
    totals = totals_between(forum, now - timedelta(days=1), now)
    assert [(each.character, each.text) for each in totals] == [(ash, "Coins +3")]


def test_all_who_have_too_little_are_named_or_counted():
    forum = ForumFactory()
    coins = extra_field(forum, "Coins")
    poor = [CharacterFactory(forum=forum, name=name) for name in "ABCDEFG"]
    with pytest.raises(Refusal, match=r"^A: .* B: .* E: [^:]*Others who hold it up: 2\.$"):
        give(*((each, coins.key, -1) for each in poor))
