from dataclasses import dataclass

import pytest

from combat.rules.events import Event, PoolChanged
from combat.rules.orders import RULES_VERSION
from combat.rules.referee import dump_events
from combat.systems.wolves.rules.records import Wounded
from forums.errors import Refusal
from tests.combat.helpers import exchange, play, told
from tests.combat.rules.posts import post_of

NEWEST = {"rules_version": RULES_VERSION}
SALVE = {"name": "Salve", "effects": [{"kind": "healing", "amount": "1d10"}]}


def changed(amount, pool="health"):
    return {"rulings": [{"do": "change", "fighter": "b", "pool": pool, "amount": amount}]}


@pytest.mark.parametrize(("version", "amounts"), [({}, [-2, 10, 5]), (NEWEST, [-2, 2, 0])])
@pytest.mark.parametrize("system", ["duel", "shinobi"])
def test_healing_is_told_as_what_it_gave_except_under_the_first_rules(system, version, amounts):
    played = play(system, changed(-2), changed(10), changed(5), **version)
    assert [event.amount for event in told(played, PoolChanged)] == amounts
    assert played.state.fighters == played.start.fighters


def test_a_post_gives_the_real_change_beside_the_roll():
    salve = {"moves": {"b": {"name": "Salve"}}, "dice": {"b": {"effect": [9]}}}
    played = play("duel", changed(-2), salve, b={"moves": [SALVE]}, **NEWEST)
    assert "b: health +2, rolled 9 (Salve)." in post_of(played)
    assert "b: chakra unchanged." in post_of(play("shinobi", changed(3, "chakra"), **NEWEST))


@pytest.mark.parametrize(("version", "wounds"), [({}, 3), (NEWEST, 2)])
def test_a_wolf_takes_no_more_wounds_than_it_has_left(version, wounds):
    bonus = {"kind": "bonus", "to": "damage", "amount": 2}
    bite = exchange(rulings=[{"do": "impose", "fighter": "a", "effect": bonus}])
    assert told(play("wolves", bite, b={"wounds": 2}, **version), Wounded)[0].wounds == wounds


def test_a_headline_does_not_deny_the_harm_that_is_told_under_it():
    assert "Nobody is hurt" not in post_of(play("duel", changed(-2)))
    assert "Nobody is hurt" in post_of(play("duel", changed(2)))


def test_the_version_is_covered_by_the_fingerprint():
    assert play("duel").start_fingerprint != play("duel", **NEWEST).start_fingerprint


@pytest.mark.parametrize(
    ("version", "cause"),
    [(RULES_VERSION + 1, "Upgrade to open it"), (0, "below the least"), ("2", "a whole number")],
)
def test_an_unknown_version_is_refused(version, cause):
    with pytest.raises(Refusal, match=f"rules_version: .*{cause}"):
        play("duel", rules_version=version)


@pytest.mark.parametrize(
    ("version", "lost"), [({}, ("cunning", "age")), (NEWEST, ("age", "cunning"))]
)
def test_a_die_named_for_the_next_mark_is_not_taken_by_a_ruling(version, lost):
    record = exchange(drop={"b": ["cunning"]}) | changed(-3, "wounds")
    assert play("wolves", record, **version).state.by_id["b"].lost_dice == lost


def test_an_event_is_stored_under_its_key_whatever_its_class_is_called():
    @dataclass(frozen=True, kw_only=True)
    class Renamed(Event, key="Struck"):
        pass

    assert dump_events([Renamed()]) == [["Struck", {}]]
