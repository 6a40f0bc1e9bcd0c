import pytest

from combat.rules.fight_file import replay
from combat.services.transfer import encounter_import
from combat.systems.base import referees
from forums.errors import Refusal

ROLL = {"number": 1, "round": 1, "fighter": "a", "purpose": "agility", "index": 0, "sides": 6}
ROLL |= {"face": 3, "origin": "server"}


def imported(forum, *rolls):
    document = {"format": 1, "system": "duel", "fighters": [{"id": "a"}, {"id": "b"}]}
    return encounter_import(
        forum=forum, replay=replay(document | {"spare_rolls": rolls}, referees())
    )


def test_a_roll_and_its_replacement_come_in(forum):
    assert imported(forum, ROLL, ROLL | {"number": 2, "replaces": 1}).roll_count == 2


@pytest.mark.parametrize(
    "odd", [{"purpose": "luck"}, {"replaces": 2}, {"replaces": 1, "fighter": "b"}]
)
def test_a_roll_that_the_fight_could_not_have_made_is_refused(forum, odd):
    with pytest.raises(Refusal, match=r"Roll no\. 2 is not one"):
        imported(forum, ROLL, ROLL | {"number": 2} | odd)
    assert not forum.encounters.exists()
