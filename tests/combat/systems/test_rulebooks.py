from dataclasses import replace

import pytest

from forums.systems import house_rule_changes, rulebook

SYSTEMS = ("duel", "wolves", "shinobi")


def text(system, **chosen):
    book = rulebook(system)
    chapters = book.chapters_under(replace(book.defaults, **chosen))
    return "\n".join(str(rule.text) for chapter in chapters for rule in chapter.rules)


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_value_of_every_house_rule_reads_differently(system):
    for rule in rulebook(system).house_rules:
        values = list(dict(rule.choices)) or [7, 13]
        assert len({text(system, **{rule.name: value}) for value in values}) == len(values)


def test_the_formulas_and_the_example_follow_the_growth_rule():
    told = text("shinobi", growth="example")
    assert "Health is 10 + 2 × level" in told
    assert "Chakra is 10 + 2 × level" in told
    assert "level / 2" not in told
    assert "78" not in told


def test_only_the_house_rules_that_differ_are_worded():
    book = rulebook("duel")
    assert house_rule_changes(book, book.defaults) == []
    assert house_rule_changes(book, replace(book.defaults, bonus_cap=0, block="defending")) == [
        "Largest bonus in a check — 0",
        "When a block works — Only while defending",
    ]
