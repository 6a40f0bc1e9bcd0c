"""What lasts between fights is read and changed alike in every system."""

import pytest

from characters.sheets.pools import lasting_pools, pools_change
from characters.sheets.reading import Sheets
from combat.systems.custom.starting.adapted import adapted_system
from tests.factories.characters import CharacterFactory
from tests.factories.forums import ForumFactory

pytestmark = pytest.mark.django_db

LASTING = {"after_fight": "lasting"}
# The forum, a pool, what it is when rested, and the most harm that leaves a character standing.
CASES = {
    "duel": ({"system": "duel", "house_rules": LASTING}, "health", 10, -9),
    "wolves": ({"system": "wolves", "house_rules": LASTING}, "wounds", 0, 4),
    "shinobi": ({"system": "shinobi"}, "health", 10, -17),
    "defined": ({"definition": adapted_system("wolves", "en", LASTING)}, "wounds", 0, 4),
}


def pool_of(character, key):
    character.refresh_from_db()
    sheets = Sheets(character.forum)
    return lasting_pools(sheets, sheets.read(character))[key]


def change(character, **amounts):
    return pools_change(character=character, amounts=amounts, author="gm", reason="A hunt")


@pytest.mark.parametrize("case", CASES)
def test_a_loss_stops_short_of_putting_a_character_out_and_can_be_healed(case):
    forum, key, rested, most = CASES[case]
    character = CharacterFactory(forum=ForumFactory(**forum))
    assert pool_of(character, key).counts_up == (most > 0)
    assert change(character, **{key: 100 * most}, unknown=3) == {key: most}
    assert change(character, **{key: most}) == {}
    assert pool_of(character, key).now == rested + most
    assert [line.reason for line in character.history.all()] == ["A hunt"]
    change(character, **{key: pool_of(character, key).healing(1)})
    assert abs(pool_of(character, key).now - rested) == abs(most) - 1
    change(character, **{key: pool_of(character, key).healing()})
    assert character.build == {}


@pytest.mark.parametrize("system", ["duel", "wolves"])
def test_nothing_lasts_without_the_house_rule(system):
    assert lasting_pools(Sheets(ForumFactory(system=system))) == {}


def test_the_dead_are_not_healed():
    forum = ForumFactory(system="shinobi")
    assert change(CharacterFactory(forum=forum, build={"health": -11}), health=5) == {}
