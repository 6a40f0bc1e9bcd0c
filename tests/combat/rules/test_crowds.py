"""A crowd's sheets are checked one by one, to save memory. Nothing else may differ."""

import pytest

from combat.systems.duel.rules.referee import Referee
from forums.errors import Refusal
from forums.records import load

MOVE = {"name": "Jab", "effects": [{"kind": "damage", "amount": "1d4"}]}


def crowd(last):
    sheets = [{"id": f"f{number}", "moves": [MOVE]} for number in range(7)]
    return {"format": 1, "system": "duel", "fighters": [*sheets, {"id": "last", **last}]}


def test_the_setup_is_the_same():
    setup = crowd({"moves": [MOVE]})
    assert Referee.from_json(setup).setup == load(Referee.setup_type, setup)


@pytest.mark.parametrize(
    "last", [{"moves": [MOVE | {"cost": "x"}]}, {"moves": [MOVE, MOVE]}, {"moves": 1}, {"x": 1}]
)
def test_a_refusal_names_the_same_place(last):
    with pytest.raises(Refusal) as whole:
        load(Referee.setup_type, crowd(last))
    with pytest.raises(Refusal) as one_by_one:
        Referee.from_json(crowd(last))
    assert str(one_by_one.value) == str(whole.value)
    assert str(whole.value).startswith("fighters[7]")
