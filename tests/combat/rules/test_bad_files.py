import copy
import json
import random
import re
import sys
from contextlib import suppress

import pytest

from forums.errors import Refusal
from forums.limits import MAX_FIGHT_FILE_BYTES
from tests.combat.helpers import (
    SYSTEMS,
    attack,
    cases,
    exchange,
    fight_file,
    replayed,
    strike,
    turn,
)

EXAMPLE = cases("duel")[0]["fight"]
TEXT = json.dumps(EXAMPLE, ensure_ascii=False, indent=2)
FRAIL = {"traits": [{"health": -9}]}
UNDEAD = {"undead": True}


def duel(*rounds, **setup):
    return fight_file("duel", *rounds, **setup)


def acts(**actions):
    return {"actions": actions}


def wolves(*exchanges, a=None, **more):
    return fight_file("wolves", {"exchanges": list(exchanges), **more}, a=a)


def shinobi(*turns, **setup):
    return fight_file("shinobi", {"turns": list(turns)}, **setup)


REFUSED = [
    (b"", "Line 1, column 1: this is not JSON"),
    (b"[]", "one JSON object"),
    (b"[" * 100_000, "nested too deeply"),
    (b'{"format": ' + b"9" * 5_000 + b"}", "too long a number"),
    (b'{"format": 1, "format": 1}', "“format” is given twice"),
    (duel(format=True), "format: A fight file must say"),
    (duel() | {"system": "chess"}, 'system: "chess" is not one of duel, wolves, shinobi'),
    (duel() | {"rounds": {}}, "rounds: The rounds must be a list"),
    (duel([]), "round 1: A round must be a JSON object"),
    (duel(*[{}] * 2_001), "at most 2000 rounds"),
    (duel(fighters=[{"id": "a"}]), "at least two fighters"),
    (duel(fighters=[{"id": str(number)} for number in range(51)]), "at most 50 fighters"),
    (duel(b={"id": "a"}), "fighters[1]: Two fighters have the id “a”"),
    (duel(b={"id": " "}), "fighters[1]: A fighter needs an id"),
    (duel(a={"name": "я" * 81}), "fighters[0].name: the text is longer than the limit of 80"),
    (duel(a={"name": "a\0b"}), "NUL"),
    (duel(a={"strength": -1}), "fighters[0].strength: -1 is below"),
    (duel(a={"strength": True}), "expected a whole number, found true"),
    (duel(a={"strength": 1.5}), "expected a whole number, found 1.5"),
    (duel(rules={"block": "never"}), 'rules.block: "never" is not one of'),
    (duel(rules={"tie": "both"}), "rules.tie: there is no such field"),
    (duel(acts(a=attack("b")), {}), "round 1: dice.a.agility: a d6 is missing"),
    (duel(strike(0)), "a d6 has no face 0"),
    (duel(strike(10**50)), "dice.a.agility[0]"),
    (duel({"dice": {"a": {"reaction": [1, 7]}}}), "dice.a.reaction[1]: a d6 has no face 7"),
    (duel({"dice": {"z": {"reaction": [1]}}}), "dice: There is no fighter “z”"),
    (duel({"dice": {"a": {"luck": [1]}}}), "“luck” is not one of reaction, agility"),
    (duel(acts(z={"do": "defend"})), "actions.z: There is no fighter “z”"),
    (duel(acts(a={"do": "defend", "target": "z"})), "actions.a: There is no fighter “z”"),
    (duel(acts(a={"do": "attack"})), "actions.a: An attack needs a target"),
    (duel(acts(a=attack("a"))), "on the same side"),
    (duel(acts(a={"boost": {"strength": 3, "agility": -1}})), "boost.agility: -1 is below"),
    (duel(strike(), acts(b={"do": "defend"}), b=FRAIL, c={}), "round 2: actions.b: b is already"),
    (duel(strike(), acts(c=attack("b")), b=FRAIL, c={}), "round 2: actions.c: b is already"),
    (duel(strike(), {}, b=FRAIL), "round 2: The fight is already over"),
    (fight_file("wolves", a={"age": float("nan")}), "fighters[0].age"),
    (fight_file("wolves", a={"wounds": 0}), "fighters[0].wounds"),
    (fight_file("wolves", a={"lose_dice_at": [4, 2]}), "cannot be lost before the first"),
    (fight_file("wolves", exchange(3)), "dice.a.age[0]: a d2 has no face 3"),
    (fight_file("wolves", exchange(), c={}), "say who fights whom"),
    (wolves({"between": ["a", "a"]}), "exchanges[0]: a and a are on the same side"),
    (wolves({"between": ["a"]}), "exchanges[0].between"),
    (wolves({"between": ["a", "b"], "horror": ["b"]}, a=UNDEAD), "b is not undead"),
    (wolves(drop={"a": ["age", "age"]}), "drop.a: a cannot give up one die twice"),
    (wolves(drop={"z": ["age"]}), "drop.z: There is no fighter"),
    (shinobi(a={"level": 501}), "above the limit of 500"),
    (shinobi(a={"shifts": {"strength": 2, "agility": -2}}), "No shift can be above +1"),
    (shinobi(a={"clan_bonus": {"agility": 4}}), "Grades run from -2 to 3"),
    (shinobi(a={"health": 11}), "above the maximum of 10"),
    (shinobi(turn("a"), turn("a")), "turns[1]: a has only one turn"),
    (shinobi(turn("a", attack("a"))), "cannot be their own target"),
    (shinobi(turn("a", {"do": "wait", "target": "z"})), "turns[0]: There is no fighter “z”"),
    (shinobi(turn("a", attack("b", damage="2d"))), "damage: “2d” is not a roll"),
    (shinobi(turn("a", attack("b", chakra=-1))), "chakra: -1 is below"),
    (shinobi(turn("a", side_action={"do": "posture"})), "must name the posture"),
]


@pytest.mark.parametrize(("document", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_a_bad_file_is_refused_with_the_place_and_the_cause(document, cause):
    with pytest.raises(Refusal, match=re.escape(cause)):
        replayed(document)


def test_millions_of_tiny_values_are_refused_before_they_fill_the_memory():
    with pytest.raises(Refusal, match="at most 2500000 values"):
        replayed(b'{"rounds": [' + b"{}," * 1_300_000 + b"{}]}")


def test_a_file_over_the_limit_is_refused_unread():
    with pytest.raises(Refusal, match="at most 20 MB"):
        replayed(bytes(MAX_FIGHT_FILE_BYTES + 1))


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1251"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace(" ", "\N{NO-BREAK SPACE}").encode(),
    ],
    ids=["BOM", "UTF-16", "windows-1251", "CRLF", "no-break spaces"],
)
def test_how_a_file_was_saved_changes_nothing(saved):
    assert replayed(saved).fingerprints == replayed(EXAMPLE).fingerprints


def test_a_no_break_space_inside_a_text_keeps_the_fingerprint():
    fight = shinobi(turn("a", {"do": "prepare", "note": "10\N{NO-BREAK SPACE}м"}))
    saved = json.dumps(fight, ensure_ascii=False).encode()
    assert replayed(saved).fingerprints == replayed(fight).fingerprints


def test_an_id_is_spaced_alike_wherever_it_stands():
    saved = json.dumps(duel(strike())).replace('"a"', '"grey\N{NO-BREAK SPACE}wolf "').encode()
    assert replayed(saved).state.by_id["b"].health == 9


def test_a_backslash_before_u0000_is_only_text():
    assert replayed(duel(a={"name": r"\u0000"})).state.by_id["a"].name == r"\u0000"


@pytest.mark.parametrize("key", ["system", "rules", "spare_rolls"])
def test_nesting_just_inside_the_parsers_reach_is_refused(key):
    limit = sys.getrecursionlimit()
    for depth in range(limit - 120, limit):
        saved = json.dumps(duel() | {key: "@"}).replace('"@"', "[" * depth + "]" * depth)
        with pytest.raises(Refusal):
            replayed(saved.encode())


ODD_VALUES = [
    *(None, True, 0, -1, 1, 7, 2.5, 10**30, float("inf"), "", "a", "b", "attack", "wait", "1d6"),
    *("%(x)s", "\ud800", "line\nbreak", [], {}, [[]], ["a", "b"], [1] * 5, {"a": {}}),
]


def containers(value):
    if isinstance(value, dict | list) and value:
        yield value
        for child in value.values() if isinstance(value, dict) else value:
            yield from containers(child)


def mutated(document, chance):
    document = copy.deepcopy(document)
    for _change in range(chance.randint(1, 2)):
        everything = list(containers(document))
        holder = chance.choice(everything)
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        how = chance.choice(["remove", "rename", "transplant", "replace", "replace"])
        if how == "remove":
            del holder[key]
        elif how == "rename" and isinstance(holder, dict):
            holder[str(chance.choice(ODD_VALUES))] = holder.pop(key)
        else:
            values = everything if how == "transplant" else ODD_VALUES
            holder[key] = copy.deepcopy(chance.choice(values))
    return document


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_mangled_fight_is_replayed_or_refused_in_one_printable_line(system):
    chance, fights = random.Random(system), [case["fight"] for case in cases(system)]
    refusals = []
    for _try in range(300):
        try:
            json.dumps(replayed(mutated(chance.choice(fights), chance)).summary())
        except Refusal as refusal:
            refusals.append(str(refusal))
    assert 100 < len(refusals) < 300
    assert [message for message in refusals if not message.isprintable()] == []


def test_mangled_bytes_never_crash_the_reader():
    chance = random.Random(1)
    for _try in range(300):
        saved = bytearray(TEXT.encode())
        start = chance.randrange(len(saved))
        saved[start : start + chance.randint(0, 3)] = chance.randbytes(chance.randint(0, 3))
        with suppress(Refusal):
            assert replayed(bytes(saved)).summary()["rounds"] <= 1
