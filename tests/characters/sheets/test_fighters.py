from datetime import timedelta

import pytest

from characters.models import Character
from characters.sheets.aftermath import Outcome, aftermath_apply, aftermath_form, aftermath_revert
from characters.sheets.fighters import (
    available_characters,
    beast_fighter,
    bestiary,
    character_fighter,
    quick_form,
)
from characters.systems import sheet_system
from forums.records import load
from tests.factories.characters import BeastFactory, CharacterFactory, EntryFactory
from tests.factories.forums import ForumFactory

pytestmark = pytest.mark.django_db


def apply(character, outcome, user, **choices):
    form = aftermath_form(character, outcome, choices)
    assert form.is_valid()
    return aftermath_apply(form=form, user=user, reason="The fight at the ford")


@pytest.mark.parametrize("system", ["duel", "wolves", "shinobi"])
def test_an_empty_build_is_a_legal_fighter(system):
    character = CharacterFactory(forum__system=system)
    fighter = character_fighter(character)
    assert load(sheet_system(character.forum).sheet, fighter).name == character.name
    assert not {"id", "side"} & set(fighter)


def test_a_fighter_has_its_traits_its_own_moves_and_the_common_ones(forum):
    sword = EntryFactory(forum=forum, kind="weapon", name="Sword", numbers={"damage": 2})
    feint = EntryFactory(forum=forum, name="Feint", numbers={"uses": 1})
    EntryFactory(forum=forum, name="Shove", common=True)
    EntryFactory(forum=forum, name="Somebody else's")
    fighter = character_fighter(CharacterFactory(forum=forum, entries=[sword, feint]))
    assert [move["name"] for move in fighter["moves"]] == ["Feint", "Shove"]
    assert fighter["traits"][0]["damage"] == 2


def test_a_beast_keeps_its_hidden_stats_hidden():
    bear = BeastFactory(forum__system="wolves", build={"wounds": 10}, hidden=True)
    fighter = beast_fighter(bestiary(bear.forum).get())
    assert (fighter["wounds"], fighter["hidden"]) == (10, True)


def test_the_dead_and_the_archived_cannot_fight_but_the_risen_can():
    forum = ForumFactory(system="wolves")
    CharacterFactory(forum=forum, build={"dead": True})
    CharacterFactory(forum=forum, archived=True)
    risen = CharacterFactory(forum=forum, build={"dead": True, "rises_on": str(forum.today())})
    assert available_characters(forum) == [risen]


@pytest.mark.parametrize(
    ("system", "typed", "expected"),
    [
        ("duel", {"strength": 4, "agility": 4}, {"strength": 4, "reaction": 0}),
        ("wolves", {"age": "2,5", "experience": "champion"}, {"age": 2.5, "wounds": 5}),
        ("shinobi", {"level": 3, "agility": 1, "strength": -1}, {"level": 3}),
    ],
)
def test_a_made_up_fighter_needs_no_saved_sheet(system, typed, expected):
    form = quick_form(ForumFactory(system=system), {"name": "Stranger", **typed})
    assert form.is_valid(), form.errors
    assert form.fighter().items() >= {"name": "Stranger", **expected}.items()


def test_a_fight_leaves_a_shinobi_tired_and_a_level_higher_until_it_is_reopened(gm):
    character = CharacterFactory(forum__system="shinobi")
    outcome = Outcome("weakened", {"health": -2, "chakra": 10})
    assert "Level: 0 → 1" in aftermath_form(character, outcome).changes()

    receipt = apply(character, outcome, gm, level_up="on")
    assert character.build == {"level": 1, "health": -2}
    assert character.history.get().reason == "The fight at the ford"

    aftermath_revert(character=character, receipt=receipt, user=gm, reason="Reopened")
    assert character.build == {}


def test_reopening_keeps_what_the_gm_changed_since(gm):
    character = CharacterFactory(forum__system="shinobi")
    receipt = apply(character, Outcome("fighting", {"health": 3}), gm, level_up="on")
    Character.objects.update(build={"level": 3, "health": 7})
    aftermath_revert(character=character, receipt=receipt, user=gm, reason="")
    assert character.build == {"level": 2, "health": 7}


def test_reopening_takes_back_a_rising_that_has_already_come(gm):
    wolf = CharacterFactory(forum__system="wolves", build={"experience": "champion"})
    yesterday = wolf.forum.today() - timedelta(days=1)
    slain = Outcome("dead", {}, fate={"rises": True})
    receipt = apply(wolf, slain, gm, rises_on=str(yesterday), fate="dies")
    assert wolf.build == {"experience": "warrior", "undead": True}

    aftermath_revert(character=wolf, receipt=receipt, user=gm, reason="")
    assert wolf.build == {"experience": "champion"}


def test_a_duel_leaves_the_sheet_alone(forum, gm):
    character = CharacterFactory(forum=forum)
    form = aftermath_form(character, Outcome("down", {"health": 0}))
    assert (form.fields, form.changes()) == ({}, [])
    apply(character, Outcome("down", {"health": 0}), gm)
    assert not character.history.exists()
