import json
import random
import re

import pytest

from combat.systems.custom.analysis.warnings import warnings_of
from combat.systems.custom.starting.gallery import FOLDER, KEYS, gallery_system
from combat.systems.custom.starting.translating import in_language
from tests.combat.systems.custom.starting.playing import fought, numbers

every_system = pytest.mark.parametrize("key", KEYS)
FILE_WORDS = "actor target both self ally enemies check part together one_by_one"


def texts_of(value):
    if isinstance(value, dict | list):
        children = value.values() if isinstance(value, dict) else value
        return [text for child in children for text in texts_of(child)]
    return [value] if isinstance(value, str) else []


def test_the_gallery_shows_every_file_of_its_folder():
    assert {path.name.split(".")[0] for path in FOLDER.glob("*.json")} == set(KEYS)


@every_system
def test_a_fight_of_plain_attacks_ends_and_either_side_can_win(key):
    endings = [fought(gallery_system(key, "en"), seed, rounds=60)[-1] for seed in range(12)]

    assert all(state.is_over for state in endings)
    assert {fighter.id for state in endings for fighter in state.able} == {"a", "b"}


@every_system
@pytest.mark.parametrize("seed", range(3))
def test_both_languages_play_any_fight_alike(key, seed):
    def fight(language):
        system, pick = gallery_system(key, language), random.Random(seed).choice
        a, b = (
            {stat["name"]: pick([stat["min"], stat["max"]]) for stat in system.get("stats", ())}
            | {each["name"]: picked(each, pick) for each in system.get("choices", ())}
            for _fighter in "ab"
        )
        return numbers(fought(system, seed, a=a, b=b, pick=pick, rounds=15))

    assert fight("en") == fight("ru")


def picked(choice, pick):
    name = pick(choice["options"])["name"]
    return [name] if choice.get("many") else name


@every_system
def test_no_word_is_left_in_the_other_language_and_no_address(key):
    russian = set(texts_of(gallery_system(key, "ru"))) - set(FILE_WORDS.split())
    english = json.dumps(gallery_system(key, "en"), ensure_ascii=False)
    latin_but_for_dice = re.compile(r"(?!d[0-9(])[a-z]", re.IGNORECASE)

    assert not [text for text in russian if latin_but_for_dice.search(text)]
    assert not re.search(r"[а-я]|\w\.(ru|com|me|su|net)\b", english)


@every_system
def test_the_editor_has_nothing_to_warn_of(key):
    assert warnings_of(gallery_system(key, "en")) == []


def test_a_formula_is_translated_word_by_word():
    english = {"order": 'if(not target.rank = "old hand" or round > 1; 2d(war_cry); max(d6; 1))'}
    glossary = {"rank": "ранг", "old hand": "бывалый", "war cry": "боевой клич"}

    assert in_language("ru", english, glossary) == {
        "order": "если(не цель.ранг = «бывалый» или раунд > 1; 2d(боевой_клич); макс(d6; 1))"
    }
