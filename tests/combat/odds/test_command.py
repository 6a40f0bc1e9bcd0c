import json
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from tests.combat.odds.fights import document, solved
from tests.combat.odds.test_plans import SHURIKEN, THROWER, turns


@pytest.fixture
def odds(tmp_path, capsys):
    def run(fight_file, *options):
        path = tmp_path / "fight.json"
        path.write_text(json.dumps(fight_file), encoding="utf-8")
        call_command("odds", path, *options)
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in options else printed

    return run


def test_a_waiting_round_does_not_count(odds):
    printed = odds(document("wolves", {"age": 5}, {}, rounds=[{}]), "--json")

    assert printed["method"] == "exact"
    assert printed["wins"] == solved("wolves", {"age": 5}, {}).wins


@pytest.mark.parametrize(("winner", "wins", "draw"), [("b", [0, 1], 0), (None, [0, 0], 1)])
def test_a_finished_fight_is_certain(odds, winner, wins, draw):
    printed = odds(document("duel", {}, {}, rounds=[{"ending": {"winner": winner}}]), "--json")

    assert (printed["method"], [*printed["wins"].values()], printed["draw"]) == (
        "exact",
        wins,
        draw,
    )


def test_a_group_is_simulated_with_an_error_bound(odds, monkeypatch):
    monkeypatch.setattr("combat.management.commands.odds.SIMULATION_SECONDS", 0.1)

    printed = odds(document("wolves", {}, {}, {}), "--json")

    assert printed["method"] == "simulated"
    assert printed["wins"] == pytest.approx(dict.fromkeys("abc", 1 / 3), abs=printed["error"])


def test_text_names_the_fighters_and_the_plan(odds):
    printed = odds(document("duel", {"name": "Онива"}, {"name": "Рюга"}))

    assert printed.startswith("Онива: 49%\nРюга: 49%\nDraw: 1%\n")
    assert "Both attack every round" in printed


def test_declarations_count_only_when_asked_for(odds):
    waiting = document("shinobi", THROWER, {}, rounds=[turns(SHURIKEN)])

    standard, declared = odds(waiting, "--json"), odds(waiting, "--json", "--declared")

    assert (standard["plan"], round(standard["wins"]["a"], 2)) == ("standard", 0.02)
    assert (declared["plan"], round(declared["wins"]["a"], 2)) == ("declared", 0.93)
    assert "Exact" not in odds(waiting)
    assert "a: every round, shuriken (1d4)." in odds(waiting, "--declared")


def test_a_broken_file_exits_with_2(odds):
    with pytest.raises(CommandError, match=r"fighters\[0\].strength") as refusal:
        odds(document("duel", {"strength": 6}, {}))

    assert refusal.value.returncode == 2


def test_the_server_starts_without_numpy():
    script = (
        "import sys, django; django.setup(); import forumfight.urls; "
        "sys.exit('numpy' in sys.modules)"
    )

    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
