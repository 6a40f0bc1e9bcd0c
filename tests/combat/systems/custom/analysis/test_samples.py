import random
from collections import Counter
from itertools import product

import pytest

from combat.systems.custom.analysis import lookup
from combat.systems.custom.analysis.fighters import sample_builds
from combat.systems.custom.analysis.samples import Samples
from combat.systems.custom.analysis.suggestions import suggestions
from combat.systems.custom.analysis.uses import uses_of
from combat.systems.custom.analysis.warnings import warnings_of
from combat.systems.custom.rules.build import scene_of
from combat.systems.custom.rules.calculation import whole_of
from combat.systems.custom.rules.faults import found_at
from combat.systems.custom.rules.reading import ruleset_of
from tests.combat.systems.custom.files import NAMES, definition, system

STEPS = ("actions", 0, "steps")


def table(*rows, dice="1d10", **parts):
    source = system({"roll": "x", "formula": dice}, {"on": "x", "table": list(rows)}, **parts)
    return Samples(source).table_at((*STEPS, 1))


def span(low=None, high=None):
    return {key: end for key, end in (("from", low), ("to", high)) if end is not None}


@pytest.mark.parametrize("name", NAMES)
def test_sample_fighters_are_legal_and_every_table_is_exact(name):
    ruleset = ruleset_of(definition(name))
    it = ruleset.definition
    for build in sample_builds(ruleset):
        scene = scene_of(build, ruleset)
        assert scene.actor.able
        assert all(stat.min <= build.number(stat) <= stat.max for stat in it.stats)
        assert not it.budget or sum(build.stats.values()) == whole_of(it.budget, scene)
    samples = Samples(definition(name))
    for path in samples.tables:
        chances = samples.table_at(path)
        assert None not in chances.rows
        assert not chances.is_estimate


def test_a_sample_fighter_takes_only_an_option_that_is_allowed():
    options = [{"name": "a"}, {"name": "b", "requires": "might > 9"}, {"name": "c"}]
    source = system(
        stats=[{"name": "might"}], budget=4, choices=[{"name": "rank", "options": options}]
    )
    assert Samples(source).fighters == ["Spark (might 4, rank: a)", "Boulder (might 4, rank: a)"]


def test_a_range_follows_the_rows_that_lead_to_it():
    samples = Samples(definition("counters-and-crits"))
    hit = (*STEPS, 1, "table", 1, "then", 1, "table", 1, "then", 0, "amount")
    # Might 3 against guard 3, when the blow is no 6 and the block no higher.
    harms = [blow - block for blow, block in product(range(1, 6), range(1, 7)) if block <= blow]
    assert samples.range_at(hit)[:4] == (0, 4, pytest.approx(sum(harms) / len(harms)), False)
    assert samples.range_at((*STEPS, 0, "formula")).words == "4 to 9, on average 6.5"
    assert samples.range_at(("pools", 0, "max")).words == "25"


def test_chances_agree_with_counting_every_throw():
    rows = [{"when": "natural(a) = 2"}, {"from": "b"}, {"when": "a * b > 20 or mod(b; 2)"}, {}]
    source = system(
        {"roll": "a", "formula": "2d4 + 1"},
        {"roll": "b", "formula": "1d(a)", "by": "target"},
        {"on": "a / 2", "table": rows},
    )
    counted = Counter()
    for first, second in product(range(1, 5), repeat=2):
        a = first + second + 1
        for b in range(1, a + 1):
            counted[[a == 3, a // 2 >= b, bool(a * b > 20 or b % 2), True].index(True)] += (
                1 / 16 / a
            )
    assert Samples(source).table_at((*STEPS, 2)).rows == pytest.approx(
        [counted[n] for n in range(4)]
    )


def test_a_condition_that_an_earlier_step_applies_counts():
    samples = Samples(
        system(
            {"apply": "rage", "who": "actor"},
            {"roll": "x", "formula": "d6 + might"},
            values=[{"name": "might"}],
            conditions=[{"name": "rage", "gives": {"might": 10}}],
        )
    )
    assert samples.range_at((*STEPS, 1, "formula"))[:2] == (11, 16)


@pytest.mark.parametrize(
    ("rows", "row", "words"),
    [
        ([span(1, 4), span(7)], None, "No row takes 5–6, so nothing happens then. Widen"),
        ([span(1, 5), span(5)], 1, "Row 1 has 5 too"),
        ([span(high=6), span(2, 3), {}], 1, "take all its numbers"),
        ([{}, span(3)], 1, "take everything"),
        ([span(5, 2), {}], 0, "No number fits"),
        ([span(high=10), span(11)], 1, "the results here are 1–10"),
        ([span(1, 3), {"when": "x = 3 or x = 8"}, {}], 1, "Row 1 has 3 too"),
    ],
)
def test_gaps_and_overlaps_are_pointed_out(rows, row, words):
    [note] = table(*rows).notes
    assert (note.row, note.is_mild) == (row, False)
    assert words in note.words


def test_a_ladder_is_no_overlap_and_a_row_for_stronger_fighters_no_fault():
    chances = table(span(high=3), span(high=20), {}, dice="d6 + might", stats=[{"name": "might"}])
    assert (chances.labels, chances.notes) == (["0%", "100%", "0%"], [])


def test_what_is_too_large_is_estimated_the_same_each_time_and_says_so():
    rolls = [{"roll": name, "formula": "1d100"} for name in "abc"]
    source = system(*rolls, {"table": [{"when": "a > b and a > c"}, {}]})
    chances = Samples(source).table_at((*STEPS, 3))
    assert chances.rows[0] == pytest.approx(0.328, abs=0.03)
    assert chances.labels[0].startswith("≈")
    assert chances == Samples(source).table_at((*STEPS, 3))


def test_what_is_too_large_to_estimate_gets_no_figures():
    assert table(span(high=5), {}, dice=" + ".join(["100d1000"] * 40)).labels == ["", ""]


def test_a_division_by_zero_is_told_at_its_formula():
    samples = Samples(
        system({"roll": "x", "formula": "6 / (d6 - 1)"}, {"lose": "health", "amount": "x"})
    )
    assert "divides by zero" in samples.range_at((*STEPS, 0, "formula")).words
    assert samples.range_at((*STEPS, 1, "amount")) is None


def test_an_unsound_draft_gets_figures_wherever_they_do_not_rest_on_the_fault():
    samples = Samples(
        system(
            {"roll": "x", "formula": "d6 + edge"},
            {"roll": "y", "formula": "d4"},
            {"lose": "health", "amount": "x"},
            {"on": "y", "table": [span(high=1), span(high="2 +"), {}]},
            values=[{"name": "edge", "formula": "nothing"}],
        )
    )
    assert (
        samples.range_at((*STEPS, 0, "formula")) is samples.range_at((*STEPS, 2, "amount")) is None
    )
    assert samples.table_at((*STEPS, 3)).labels == ["25%", "", ""]


def test_an_unsound_stat_is_left_out_of_the_fighters_words():
    samples = Samples(system(stats=[{"name": "might", "max": 4}, {"name": "wit", "min": 200}]))
    assert [("might" in each, "," in each) for each in samples.fighters] == [(True, False)] * 2


def leaves(source, path=()):
    inner = enumerate(source) if isinstance(source, list) else source.items()
    for key, child in inner:
        yield (*path, key)
        if isinstance(child, dict | list):
            yield from leaves(child, (*path, key))


@pytest.mark.parametrize("name", NAMES)
def test_a_damaged_draft_breaks_nothing(name):
    rng = random.Random(name)
    for _draft in range(6):
        source = definition(name)
        for _damage in range(2):
            *inside, key = rng.choice(list(leaves(source)))
            wrong = rng.choice([None, "", "1 +", "zz", "1/0", "d6", "round", -1, [], {}, [1], True])
            found_at(source, tuple(inside))[key] = wrong
        samples = Samples(source)
        for path, _text in list(lookup.formulas(source))[::3]:
            found = samples.range_at(path)
            assert found is None or found.words
            assert suggestions(source, path)
        assert all(samples.table_at(path) for path in samples.tables)
        assert all(doubt.worded(source) for doubt in warnings_of(source))
        assert all(use.words for part in lookup.parts(source) for use in uses_of(source, part.path))
