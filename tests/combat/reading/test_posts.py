"""Model-labelled posts in every system. docs/reading-posts.md gives the figures."""

import random

import pytest

from combat.reading.teaching import example_line
from tests.combat.reading.reading import FIGHTS, facts, labelled, proposal, read, wrong_and_missed

TUNED = list(labelled("posts.txt"))


@pytest.mark.parametrize(("fight", "posts", "must", "may"), TUNED, ids=range(len(TUNED)))
def test_a_post_is_read_as_labelled(fight, posts, must, may):
    assert wrong_and_missed(read(fight, posts)["fighters"], must, may) == (set(), set()), posts


@pytest.mark.parametrize("name", ["players.txt", "short.txt", "held_out.txt"])
def test_of_other_posts_none_is_misread_and_nine_in_ten_are_found(name):
    wanted = missed = 0
    for fight, posts, must, may in labelled(name):
        wrong, lacking = wrong_and_missed(read(fight, posts)["fighters"], must, may)
        assert not wrong, posts
        wanted, missed = wanted + len(facts(must)), missed + len(lacking)
    assert missed <= wanted / 10


@pytest.mark.parametrize("name", FIGHTS)
def test_shuffled_words_give_a_round_that_can_be_drawn(name):
    chance, fight = random.Random(name), FIGHTS[name]
    own = (posts.partition("]")[2] for each, posts, _must, _may in TUNED if each is fight)
    words = [*" ".join(own).replace("[/quote]", "").split(), *"(),.:?+-0", "((", "[dice]"]
    for _post in range(15):
        text = " ".join(chance.choices(words, k=chance.randint(1, 14)))
        found = proposal(fight, f'[quote="{fight["fighters"][0]["name"]}"]офф: {text}[/quote]')
        assert not any(control.error for control in found.declared.table.controls), text
        assert found.stamp


def test_a_move_that_the_fighter_has_not_is_asked_about():
    posts = '[quote="Искра-на-Ветру"]офф: бью Валуна техникой «Водяной дракон»[/quote]'
    [question] = read(FIGHTS["shinobi"], posts)["questions"]
    assert "“Technique”: what is meant?" in question


def test_a_system_with_no_hints_is_read_by_its_labels(settings):
    parts = {name: f"tests.fourth_system.sumo.{name}" for name in ("rulebook", "sheets", "fights")}
    settings.GAME_SYSTEMS = settings.GAME_SYSTEMS | {"sumo": parts}
    fight = {"system": "sumo", "fighters": [{"id": it, "name": it} for it in ("Oak", "Elm", "Fir")]}
    found = read(fight, '[quote="Oak"]OOC: shoving Fir[/quote][quote="Elm"]OOC: I stand[/quote]')
    assert found["fighters"] == {"Oak": {"do": "shove", "target": "Fir"}, "Elm": {"do": "stand"}}
    preview = proposal(fight, "").preview
    taught = example_line(preview.encounter.system, preview.opening).text
    assert taught == "OOC: action: shove; target: Elm"
