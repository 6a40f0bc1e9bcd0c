import random
import re
from itertools import pairwise

import pytest
from django.utils import translation

from combat.systems.custom.analysis.renaming import renamed
from combat.systems.custom.describing.changes import Change, announcement, changes_between
from combat.systems.custom.rulebook import chapters_of
from combat.systems.custom.rules.definition import Roll
from combat.systems.custom.rules.reading import ruleset_of
from combat.systems.custom.rules.sites import givers_of, steps_of
from forums.markup.posts import publish
from forums.markup.style import PostStyle
from tests.combat.systems.custom.files import NAMES, definition, system
from tests.combat.systems.custom.random_systems import RandomSystem

SECTIONS = ("stats", "choices", "values", "pools", "conditions", "inputs", "actions")


def changes(old, new):
    return changes_between(ruleset_of(old), ruleset_of(new))


def named_things(source):
    it = ruleset_of(source).definition
    yield from ((key, place) for key in SECTIONS for place in range(len(source.get(key, ()))))
    yield from (path for path, _giver in givers_of(it) if "options" in path)
    yield from (site.path for site in steps_of(it) if isinstance(site.step, Roll))


@pytest.mark.parametrize("name", NAMES)
def test_any_renaming_is_told_as_that_and_nothing_else(name):
    old = definition(name)
    for path in named_things(old):
        (change,) = changes(old, renamed(old, path, "new name"))
        (told,) = change.details or [change.title]
        assert "is now called “new name”" in told


@pytest.mark.parametrize("language", ["en", "ru"])
def test_random_systems_are_told_and_compared(language):
    files = [RandomSystem(random.Random(seed)).file() for seed in range(12)]
    with translation.override(language):
        for old, new in pairwise(files):
            assert changes(old, old) == []
            told = f"{changes(old, new)} {changes(system(), new)} {chapters_of(ruleset_of(new))}"
            assert "%(" not in told
            assert not re.search(r"[ “«]None", told)


def test_two_stats_that_swap_names_change_no_formula():
    old = new = definition("counters-and-crits")
    for place, name in ((0, "spare"), (1, "might"), (0, "guard")):
        new = renamed(new, ("stats", place), name)
    assert changes(old, new) == [
        Change("Stat “might” is now called “guard”"),
        Change("Stat “guard” is now called “might”"),
    ]


def test_another_spelling_is_no_change():
    old, new = ({"roll": "x", "formula": each} for each in ("1d6+health", "(к6) + HEALTH"))
    assert changes(system(old), system(new)) == []


def test_a_step_in_a_table_is_told_with_its_row():
    new = definition("one-die-table")
    new["actions"][0]["steps"][1]["table"][3]["then"][0]["amount"] = 3
    details = (
        "Before: Critical hit → The target loses 2 health.",
        "Now: Critical hit → The target loses 3 health.",
    )
    assert changes(definition("one-die-table"), new) == [Change("Action “attack”", details)]


def test_what_is_added_is_told_whole_and_what_is_removed_by_name():
    old, new = system(stats=[{"name": "wit"}]), system(stats=[{"name": "luck", "max": 3}])
    assert changes(old, new) == [
        Change("New: stat “luck”", ("From 0 to 3.",)),
        Change("Removed: stat “wit”"),
    ]


def test_options_are_matched_one_by_one():
    new = definition("rank-threshold")
    options = new["choices"][0]["options"]
    options[1]["gives"]["порог"] = 8
    options[4] = {"name": "вождь", "gives": {"порог": 2}}
    with translation.override("ru"):
        (change,) = changes(definition("rank-threshold"), new)
    assert change.details == (
        "Вариант «ученик». Было: Порог +9. Стало: Порог +8.",
        "Новый вариант «вождь». Порог +2.",
        "Вариант «воин» убран.",
    )


@pytest.mark.parametrize(
    "edit",
    [
        {"name": "Other"},
        {"about": "Be kind."},
        {"budget": 3},
        {"stats": [{"name": "b"}, {"name": "a"}]},
        {"stats": [{"name": "a", "gm_only": True}, {"name": "b"}]},
        {"pools": [{"name": "health", "max": 10, "carries": True}]},
        {"actions": [{"name": "attack", "uses": 1}]},
        {"pace": "together"},
        {"order": "1d6"},
        {"actions_per_turn": 2},
        {"each_turn": [{"gain": "health", "amount": 1}]},
        {"out": []},
        {"limit": {"rounds": 5, "score": "health"}},
    ],
)
def test_one_edit_is_one_change_either_way(edit):
    old = system(stats=[{"name": "a"}, {"name": "b"}])
    assert len(changes(old, old | edit)) == len(changes(old | edit, old)) == 1


def test_the_announcement_links_to_the_rules_and_keeps_names_as_text():
    told = changes(system(), system(name="[img]x[/img]"))
    url = "https://example.org/rules/"
    (post,) = publish(announcement(told, version=4, url=url), PostStyle())
    assert "version 4" in post.source
    assert url in post.source
    assert "[img]" not in post.source
