"""The model-labelled posts of rounds.json, through the command."""

import json

import pytest
from django.core.management import CommandError, call_command

from tests.combat.reading.reading import ROUNDS, fighters, wrong_and_missed
from tests.combat.systems.custom.files import system


@pytest.fixture
def read_round(tmp_path, capsys):
    def run(fight, posts, *options, encoding="utf-8"):
        (tmp_path / "fight.json").write_text(json.dumps(fight), "utf-8")
        (tmp_path / "posts.txt").write_bytes(posts.encode(encoding))
        call_command("read_round", tmp_path / "fight.json", tmp_path / "posts.txt", *options)
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("case", ROUNDS["cases"], ids=lambda case: case["name"])
def test_all_that_must_be_read_is_read_and_nothing_else(read_round, case):
    printed = json.loads(read_round(ROUNDS["fights"][case["fight"]], case["posts"], "--json"))
    assert wrong_and_missed(printed["fighters"], case["must"], case["may"]) == (set(), set())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_the_listing_has_declarations_dice_and_questions(read_round, encoding):
    posts = '[quote="Гром-Кузнец"]офф: атакую, +1 в силу\r\n[dice=9680-1:6:0:Реакция][/quote]'
    assert read_round(ROUNDS["fights"]["trio"], posts, encoding=encoding).splitlines() == [
        "Гром-Кузнец: attack, strength +1",
        "Гром-Кузнец: reaction (against Алый Журавль) — 5",
        "? Гром-Кузнец: “Target”: who is meant? (атакую, +1 в силу)",
    ]


def test_a_face_is_read_after_the_systems_own_name_for_its_roll(read_round):
    rules = system({"roll": "рывок", "formula": "1d20"})
    fight = {"format": 1, "system": "custom", "definition": rules, "rounds": []}
    posts = '[quote="Ясень"]Ясень прыгнул.\nрывок 19[/quote]'
    listing = read_round(fight | {"fighters": fighters("Ясень", "Вяз")}, posts)
    assert "Ясень: рывок — 19" in listing


def test_a_finished_fight_and_an_empty_or_oversize_file_are_refused(read_round):
    duel = ROUNDS["fights"]["duel"]
    with pytest.raises(CommandError, match="no next round"):
        read_round(duel | {"rounds": [{"ending": {}}]}, "офф: атакую")
    with pytest.raises(CommandError, match="is empty"):
        read_round(duel, "\n")
    with pytest.raises(CommandError, match="at most 500 KB"):
        read_round(duel, "а" * 300_000)
