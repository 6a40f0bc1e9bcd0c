import io

import pytest

from forumfight.archive.importing import forum_import
from tests.characters.ledger.pages import fresh, tab
from tests.combat.gm_page import SURE_HIT, GmPage, dice
from tests.factories.characters import CharacterFactory, extra_field
from tests.factories.combat import make_fight_of_characters
from tests.operations.archives import exported
from tests.tabs import Tab


def ended(client, forum, *characters, winner="1"):
    page = GmPage(client, make_fight_of_characters(forum, *characters))
    page.submit("end", winner=winner)
    return page


def outcome_of(page):
    return Tab(page.client, page.url("aftermath"))


@pytest.fixture
def fame(gm_client, forum):
    field = extra_field(forum, "Fame")
    amounts = {"won-xf0": 5, "lost-xf0": 1, "drawn-xf0": 2}
    tab(gm_client, "rewards", forum).send(**amounts)
    return field


@pytest.fixture
def pair(forum):
    return CharacterFactory.create_batch(2, forum=forum)


def held(characters):
    return [fresh(each).extras.get("xf0", 0) for each in characters]


@pytest.mark.parametrize(("winner", "due"), [("1", [5, 1]), ("", [2, 2])])
def test_rewards_are_given_once_and_taken_back_on_reopening(
    gm_client, forum, fame, pair, winner, due
):
    page = ended(gm_client, forum, *pair, winner=winner)
    for screen in [outcome_of(page), outcome_of(page)]:
        screen.send(button="apply")
    assert held(pair) == due
    assert "The rewards in a post" in page.reload().text
    page.undo()
    assert held(pair) == [0, 0]


def test_the_gm_changes_a_proposal_and_an_npc_gets_none(gm_client, forum, fame, pair):
    bear = CharacterFactory(forum=forum, is_npc=True)
    outcome_of(ended(gm_client, forum, bear, pair[0])).send(button="apply", **{"f2-reward-xf0": 4})
    assert held([bear, pair[0]]) == [0, 4]


def test_an_old_outcome_screen_does_not_reward_the_old_winner(gm_client, forum, fame, pair):
    page = ended(gm_client, forum, *pair)
    old = outcome_of(page)
    page.undo()
    page.submit("end", winner="2")
    old.send(button="apply")
    assert held(pair) == [0, 0]
    outcome_of(page).send(button="apply")
    assert held(pair) == [1, 5]


def test_a_correction_that_changes_the_winner_moves_the_rewards(gm_client, forum, fame, pair):
    page = GmPage(gm_client, make_fight_of_characters(forum, *pair))
    for fighter in ("f1", "f2"):
        page.submit(
            "ruling", "change", fighter=fighter, amount=page.left(fighter) - 1, reason="Ill"
        )
    page.resolve(SURE_HIT)
    outcome_of(page).send(button="apply")
    assert held(pair) == [5, 1]

    page.correct(1, {"words": "It rained."})
    assert held(pair) == [5, 1]

    page.correct(1, dice(f1_reaction=1, f2_reaction=6, f1_agility=1, f2_agility=6))
    assert held(pair) == [0, 0]
    outcome_of(page).send(button="apply")
    assert held(pair) == [1, 5]


def test_a_reward_reversed_from_the_journal_is_not_taken_again(gm_client, forum, fame, pair):
    page = ended(gm_client, forum, *pair)
    outcome_of(page).send(button="apply")
    tab(gm_client, "grant", forum, 1).send()
    page.undo()
    assert held(pair) == [0, 0]


def test_a_shinobis_level_is_the_systems_own_box(gm_client, village):
    pair = CharacterFactory.create_batch(2, forum=village)
    tab(gm_client, "rewards", village).send()
    assert fresh(village).rewards == {}
    tab(gm_client, "rewards", village).send(**{"lost-sheet:level": ""})
    outcome_of(ended(gm_client, village, *pair)).send(button="apply")
    assert [fresh(each).build.get("level", 0) for each in pair] == [1, 0]


def test_a_copy_of_the_forum_can_still_take_its_rewards_back(gm, gm_client, forum, fame, pair):
    outcome_of(ended(gm_client, forum, *pair)).send(button="apply")
    copy = forum_import(file=io.BytesIO(exported(forum)), owner=gm, as_copy=True).forum
    GmPage(gm_client, copy.encounters.get()).undo()
    assert (held(copy.character_set.all()), held(pair)) == ([0, 0], [5, 1])
