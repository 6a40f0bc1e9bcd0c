"""None of these tests may touch the database: pytest-django would fail one that did."""

import json

import pytest

from combat.management.commands.replay import Command
from combat.rules.fingerprint import shown
from tests.combat.helpers import SYSTEMS, cases, clash, fight_file, replayed, strike
from tests.combat.systems.custom.files import worked_cases

DEFINED = [case for case in worked_cases() if "replay" in case]
EXAMPLE = cases("duel")[0]["fight"]
CAUSES = {
    "a 7 on a d6": "round 1: dice.a.reaction[0]: a d6 has no face 7",
    "an unknown target": "round 1: actions.a: There is no fighter",
    "three floating points": "round 1: actions.a: There are only 2 floating points",
    "six allocated points in one stat": "6 is above the limit of 5",
    "a misspelt house rule": "rules.blok: there is no such field",
    "an undead champion": "The undead cannot be a skilled fighter or a champion",
    "a second horror die": "has already spent the horror die",
    "a round after the end": "The fight is already over",
    "shifts that do not sum to 0": "The shifts must sum to 0",
    "a billion damage dice": "damage: A roll has at most 100 dice",
    "a newer format": "format: This file is in format 99",
    "a misspelt name": "step 1 “натиск”, formula: Nothing is called “силла”. Did you mean “сила”?",
    "an unclosed bracket": "formula: A bracket is not closed",
    "an ambiguous comma": "“1,2” could be one number or two",
    "an unknown option": "“ранг” has no option “вождь”",
    "a roll read outside its row": "step 4, amount: The roll “урон” may not have been made",
    "dice in an amount": "step 4, amount: Dice cannot be used here (“удар”)",
    "a value that depends on itself": "“ярость” depends on itself",
    "a division by zero": "“1к20 / цель.сила” cannot be worked out: it divides by zero",
    "an action that never ends": "round 1: “атака” never ends",
    "two actions in one turn": "round 1: turns.a: Цапля has too many actions",
    "a face that the die lacks": "round 1: dice.a.урон[0]: a d6 has no face 7",
}


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("django.core.management.base.connections.close_all", lambda: None)

    def run(document, *options):
        path, code = tmp_path / "fight.json", 0
        if document is not None:
            path.write_text(json.dumps(document, ensure_ascii=False), "utf-8")
        try:
            Command().run_from_argv(["manage.py", "replay", str(path), *options])
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return run


@pytest.mark.parametrize("case", [*cases(*SYSTEMS), *DEFINED], ids=lambda case: case["name"])
def test_a_worked_case_prints_its_state(run, case):
    code, out, err = run(case["fight"], "--json")
    printed, expected = json.loads(out), case["replay"]
    assert (code, err) == (0, "")
    for key in ("status", "rounds", "winner"):
        assert printed[key] == expected[key]
    assert printed.get("outcomes") == expected.get("outcomes")
    assert sorted(printed["needs"], key=str) == sorted(expected["needs"], key=str)
    for fighter, facts in expected["fighters"].items():
        assert facts.items() <= printed["fighters"][fighter].items()


@pytest.mark.parametrize(
    "case", cases("refused", "custom-refused"), ids=lambda case: case["refused"]
)
def test_a_refused_case_exits_with_2_and_one_line_that_names_the_cause(run, case):
    code, out, err = run(case["fight"], "--json")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert CAUSES[case["refused"]] in err


def test_a_missing_file_is_refused_in_the_same_way(run):
    code, _out, err = run(None)
    assert (code, err.count("\n")) == (2, 1)
    assert "fight.json: the file cannot be read" in err


def test_the_post_is_russian_bbcode_unless_told_otherwise(run):
    assert "[b]Раунд 1. Онива попадает. Рюга получает 4 единицы урона.[/b]" in run(EXAMPLE)[1]
    english = run(EXAMPLE, "--markup", "discourse", "--language", "en")[1]
    assert "**Round 1. Онива hits. Рюга takes 4 damage.**" in english


def test_the_post_of_a_waiting_fight_says_who_must_roll(run):
    waiting = fight_file("duel", clash((1, 1)) | {"dice": {"a": {"reaction": [3]}}})
    out = run(waiting, "--markup", "plain", "--language", "en")[1]
    assert "Round 1: time to roll.\nb, please roll " in out


def test_a_fingerprint_matches_its_round_until_anything_before_it_is_rewritten(run):
    fight = fight_file("duel", strike(6, 1), strike(5, 1))
    opening, _first, second = map(shown, replayed(fight).fingerprints)
    assert "matches the opening" in run(fight, "--fingerprint", opening)[1]
    assert "matches round 2" in run(fight, "--fingerprint", f"Отпечаток: {second.upper()}")[1]

    fight["rounds"][0] = strike(6, 2)
    code, _out, err = run(fight, "--fingerprint", second)
    assert code == 1
    assert "No round of this fight has that code" in err
    assert run(fight, "--fingerprint", "nonsense")[0] == 2


def test_the_post_follows_what_the_file_says_about_the_fight(run):
    about = {"title": "At the ford", "words": ["Steel rings."], "hidden": ["b"]}
    document = fight_file("duel", strike(), strike(), a={"hidden": True}, about=about)
    _code, out, _err = run(document, "--language", "en")
    assert all(told in out for told in ("At the ford", "Steel rings.", "health 10/10"))
    assert "8/10" not in out
