"""What a round's story says, in each system."""

import random
import re
from itertools import islice, pairwise

import pytest
from django.utils import translation

from combat.narration.forum_wordings import ForumWordings
from combat.narration.turns import Turns
from combat.systems.custom.analysis.samples import sample_sheets
from combat.systems.custom.analysis.trial import Entrant, Trial
from combat.systems.custom.fights import fights_of
from combat.systems.custom.rules.reading import ruleset_of
from combat.systems.custom.starting.gallery import KEYS, gallery_system
from forums.names import Name
from forums.systems import all_systems
from forums.wordings.filling import filled, text_of
from forums.wordings.placeholders import check_wording
from forums.wordings.things import with_move
from tests.combat.helpers import SYSTEMS, attack, blow, clash, exchange, play, strike, turn
from tests.combat.narration.stories import NAMES, lines_of, outcomes, stories
from tests.combat.random_fights import RandomFight
from tests.combat.rules.posts import post_of
from tests.combat.systems.custom.files import definition

VOICES = {each.key: each.fights.voice for each in all_systems() if each.key in SYSTEMS}
VOICES["custom"] = fights_of(ruleset_of(definition("one-die-table"))).voice
UNKNOWN = {"actor": Name("A"), "target": Name("B")}
SLOPPY = re.compile(r"[{}\0]|  | [.,:)]|[:,—]\s*[.,:]|\(\)|«»|“”")
SWORD = {"traits": [{"name": "Бамбуковый меч", "weapon": True}]}
MIGHTY = {"traits": [{"damage": 50}]}
NEW = {"rules_version": 2}


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("system", VOICES)
def test_every_outcome_has_several_wordings_that_read_with_any_value_missing(system, language):
    stock = VOICES[system].stock(language)
    assert {key: it.places for key, it in stock.items()} == {
        key: it.places for key, it in VOICES[system].stock("en").items()
    }
    for outcome in stock.values():
        neutral = [it for it in outcome.wordings if filled(it, {**outcome.sample, **UNKNOWN})]
        assert len(set(neutral)) >= 2, outcome.key
        people = {"actor": Name("Ива", "f"), "target": Name("Чудище", "n")}
        for wording in outcome.wordings:
            check_wording(wording, outcome.places, language)
            for lacking in ((), ["with"], ["result"], ["with", "result", "outcome", "detail"]):
                values = {**outcome.sample, **dict.fromkeys(lacking, ""), **people}
                assert not SLOPPY.search(text_of(filled(wording, values))), wording


@pytest.mark.parametrize(
    ("played", "a", "told"),
    [
        (strike(2, 1), SWORD, "barely бамбуковым мечом: −1"),
        (strike(3, 1), {}, "hit: −1"),
        (strike(6, 1), {}, "squarely: −1"),
        (strike(1, 2), SWORD, "parried бамбуковым мечом"),
        (strike(1, 6), {}, "miss"),
        (strike(), MIGHTY, "last_blow: −50"),
    ],
)
def test_a_duellists_blow_is_one_sentence_that_matches_how_it_went(played, a, told):
    assert outcomes(play("duel", played, a=a)) == [f"a {told}."]


def test_a_hidden_fighters_blow_gives_away_no_margin_and_no_weapon():
    played = play("duel", strike(6, 1), a=SWORD)
    assert outcomes(played, veiled=frozenset("a")) == ["a hit: −1."]
    assert outcomes(played, veiled=frozenset("b")) == ["a hit бамбуковым мечом."]


def test_two_who_fell_each_other_are_not_told_to_strike_from_the_ground():
    tie = clash((3, 3)) | {"dice": {"a": {"reaction": [3], "agility": [6, 1]}}}
    tie["dice"]["b"] = {"reaction": [3], "agility": [1, 6]}
    told = outcomes(play("duel", tie, a=MIGHTY, b=MIGHTY))
    assert told == ["a last_blow: −50.", "b parting: −50. a down."]


def test_a_boss_names_its_move_only_for_the_blow_of_that_move():
    boss = MIGHTY | {"extra_attacks": 1, "moves": [{"name": "Таран"}]}
    played = strike(extra_attacks={"a": ["c"]}, moves={"a": {"name": "Таран"}})
    played["dice"] |= {"a": {"agility": [6, 1]}, "c": {"agility": [6]}}
    sides = {"b": {"side": "2"}, "c": {"side": "2"}}
    told = outcomes(play("duel", played, a=boss, **sides, **NEW))
    assert told == ["a miss.", "a last_blow «Тараном»: −50."]


def test_a_wolf_dies_in_the_sentence_of_the_bite_unless_the_gm_spares_it():
    frail = {"b": {"wounds": 1}, "lethal": True}
    assert outcomes(play("wolves", exchange(), **frail)) == ["a kills: +1 рана."]
    spared = outcomes(play("wolves", exchange(spared=["b"]), **frail))
    assert spared == ["a last_blow: +1 рана. b spared."]


def test_a_shinobi_who_is_spared_is_first_struck_down():
    *_, told = outcomes(play("shinobi", blow(damage="99", spared=["b"])))
    assert told == "a last_blow: −99. b spared."


@pytest.mark.parametrize(
    ("note", "means"), [("Ржавый кунай", " ржавым кунаем"), ("прыгает и достаёт кунай", "")]
)
def test_a_shinobis_weapon_is_named_if_the_note_is_only_that(note, means):
    played = blow(1) | {"turns": [turn("a", attack("b", note=note)), turn("b")]}
    assert outcomes(play("shinobi", played))[0] == f"a miss{means}."


def test_names_take_their_cases_and_an_unknown_one_gets_a_wording_without_any():
    played = play("duel", strike())
    own = ForumWordings({"squarely": ["{кто} {кто:сбил|сбила} {цель:вин}"]})
    assert stories(played, own=own, names=NAMES) == [["Искра сбила Валуна."]]
    assert stories(played, own=own) == stories(played)


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_same_outcome_is_never_told_the_same_twice_running(language):
    told = stories(play("duel", *[strike(1, 6)] * 12), language)
    assert all(first != second for first, second in pairwise(told))


def test_nor_does_a_fighter_of_a_group_get_the_same_wording_each_round():
    used, rounds = {}, []
    for _round in range(6):
        turns = Turns(used, "")
        rounds.append([turns.next("hit", [*"XYZ"], {}, actor=each) for each in "abc"])
        used = turns.used
    said = [each for one in rounds for each in one]
    assert all(first != second for first, second in pairwise(said))
    for before, after in pairwise(rounds):
        assert all(first != second for first, second in zip(before, after, strict=True))


@pytest.mark.parametrize("system", SYSTEMS)
def test_any_round_of_a_built_in_system_is_told_in_whole_sentences(db, system):
    for seed in range(2):
        fight = RandomFight(system, random.Random(seed)).play(4)
        russian = fight.system.storyteller("ru").each_told(each.played for each in fight.log)
        for story in (*(each.story for each in fight.log), *(each.story for each in russian)):
            assert not [line for line in lines_of(story) if SLOPPY.search(line)]


@pytest.mark.parametrize("key", KEYS)
def test_so_is_any_round_of_a_defined_one(key):
    rules = gallery_system(key, "ru")
    with translation.override("ru"):
        trial = Trial(rules, [*map(Entrant, sample_sheets(ruleset_of(rules)))])
    for told in fights_of(trial.ruleset).storyteller("ru").each_told(islice(trial.rounds(1), 15)):
        assert not [line for line in lines_of(told.story) if SLOPPY.search(line)]


@pytest.mark.parametrize(
    ("ours", "boost", "theirs", "sums"),
    [
        (2, 0, 2, "Agility 2 against 2: no edge. a: 6. b: 1."),
        (1, 2, 3, "Agility 1 + 2 (floating points) = 3 against 3: no edge. a: 6. b: 1."),
        (3, 0, 2, "Agility 3 against 2: an edge of 1. a: 6 + 1 = 7."),
        (5, 2, 1, "= 7 against 1: the edge stops at 3. a: 6 + 3 = 9."),
    ],
)
def test_the_sums_say_what_became_of_a_stat_and_its_points(ours, boost, theirs, sums):
    played = strike() | {"actions": {"a": attack("b", boost={"agility": boost})}}
    assert sums in post_of(play("duel", played, a={"agility": ours}, b={"agility": theirs}, **NEW))


def test_the_sums_say_why_points_were_not_used_at_all():
    boosted = {"a": attack("b", boost={"strength": 1, "reaction": 1})}
    post = post_of(play("duel", strike(1, 6) | {"actions": boosted}, **NEW))
    assert "a: the +1 to strength is unused, as no damage is dealt." in post
    assert "a: the +1 to reaction is unused, as it is not checked." in post


def test_a_counterblow_is_told_of_the_one_who_takes_it():
    rules = gallery_system("counterblows", "en")
    trial = Trial(rules, [*map(Entrant, sample_sheets(ruleset_of(rules)))])
    fights = fights_of(trial.ruleset)
    assert {it.word: it.like for it in fights.voice.named}["countered"] == "backfires"
    own = ForumWordings({"backfires": ["{actor} pays: {result}"]})
    told = fights.storyteller("en", own=own).each_told(trial.rounds(3))
    lines = [line for each in told for line in lines_of(each.story)]
    assert any(re.fullmatch(r"\w+ pays: health −\d\.", line) for line in lines)


@pytest.mark.parametrize("system", SYSTEMS)
def test_no_russian_wording_is_left_hanging_without_a_weapon(system):
    values = {"actor": Name("Ива", "f"), "target": Name("Рык", "m"), "result": "−1"}
    for outcome in VOICES[system].stock("ru").values():
        for wording in outcome.wordings:
            assert not re.search(r"наносит[.,:]", text_of(filled(wording, values)))


def test_a_sweep_of_the_paw_is_declined():
    assert with_move("Размах лапы", "ru", "приёмом") == "«Размахом лапы»"
