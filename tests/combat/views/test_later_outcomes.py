"""An outcome is a change: taking it back and applying it again keeps whatever came after it."""

import io
import random
from dataclasses import replace
from datetime import timedelta

import pytest

from characters.models import Character
from characters.sheets.services import character_change
from combat.models import Encounter
from combat.services.aftermath import (
    aftermath_enact,
    aftermath_forms,
    aftermath_outdated_by,
    aftermath_take_back,
)
from combat.systems.wolves.rules.build import risen
from forumfight.archive.importing import forum_import
from forums.services.house_rules import house_rules_save
from forums.services.team import forum_delete
from tests.combat.gm_page import GmPage, dice
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight_of_characters
from tests.factories.forums import ForumFactory
from tests.operations.archives import exported


class Career:
    """One character's fights, each against a fresh opponent."""

    def __init__(self, gm, client, system="shinobi", house_rules=None, **build):
        self.gm, self.client = gm, client
        self.forum = ForumFactory(owner=gm, system=system, house_rules=house_rules or {})
        self.pk = CharacterFactory(forum=self.forum, build=build).pk

    @property
    def character(self):
        return Character.objects.get(pk=self.pk)

    @property
    def sheet(self):
        return {key: value for key, value in self.character.build.items() if key != "kept"}

    def start(self, **enemy):
        enemy = CharacterFactory(forum=self.forum, build=enemy)
        return GmPage(self.client, make_fight_of_characters(self.forum, self.character, enemy))

    def wound(self, gm_page, damage):
        blow = {"change": "-health" if damage > 0 else "+health", "amount": abs(damage)}
        gm_page.submit("ruling", "change", fighter="f1", reason="A blow", **blow)
        gm_page.resolve_deadly({"f1-do": "nothing", "f2-do": "nothing"})
        if not gm_page.encounter.finished:
            gm_page.submit("end", winner="2")
        return gm_page

    def fight(self, damage):
        return self.apply(self.wound(self.start(), damage))

    def apply(self, gm_page, level=True):
        encounter = gm_page.encounter
        forms = aftermath_forms(encounter, None if level else {})
        aftermath_enact(encounter=encounter, forms=forms, user=self.gm)
        return gm_page

    def take_back(self, gm_page):
        aftermath_take_back(encounter=gm_page.encounter, user=self.gm)

    def edit(self, change=lambda build: build, **values):
        def revise(sheet_data):
            return sheet_data.with_build(replace(change(sheet_data.build), **values))

        character_change(character=self.character, user=self.gm, revise=revise)


@pytest.fixture
def career(gm, gm_client):
    return lambda *args, **build: Career(gm, gm_client, *args, **build)


def test_reopening_takes_back_only_its_own_wounds_and_level(career):
    reed = career()
    first, second = reed.fight(6), reed.fight(3)
    assert reed.sheet == {"level": 2, "health": 1}
    reed.take_back(first)
    assert reed.sheet == {"level": 1, "health": 7}
    reed.apply(first)
    assert reed.sheet == {"level": 2, "health": 1}
    for gm_page in (second, first):
        reed.take_back(gm_page)
    assert reed.character.build == {}


def test_wounds_that_were_slept_off_are_neither_given_back_nor_dealt_twice(career):
    reed = career()
    first = reed.fight(6)
    reed.edit(health=None)
    reed.fight(3)
    reed.take_back(first)
    assert reed.sheet == {"level": 1, "health": 7}
    assert "not counted again" in first.get("aftermath").text
    reed.apply(first)
    assert reed.sheet == {"level": 2, "health": 7}


@pytest.mark.parametrize(("damage", "health"), [(2, 9), (8, 7)])
def test_a_corrected_outcome_adds_only_a_further_loss_to_an_edited_pool(career, damage, health):
    reed = career()
    first = reed.fight(6)
    reed.edit(health=9)
    first.undo()
    reed.apply(reed.wound(first, damage - 6))
    assert reed.sheet == {"level": 1, "health": health}


def test_two_fights_at_once_add_up_but_do_not_kill(career):
    reed = career()
    both = [reed.wound(reed.start(), 12) for _fight in range(2)]
    for gm_page in both:
        reed.apply(gm_page, level=False)
    assert reed.sheet == {"health": -10}
    for gm_page in reversed(both):
        reed.take_back(gm_page)
    assert reed.sheet == {}


@pytest.mark.parametrize(
    ("old", "new", "damage", "health"),
    [({"growth": "example"}, {}, 90, -20), ({}, {"growth": "example"}, 36, -38)],
)
def test_the_unconscious_stay_so_under_rules_that_changed_meanwhile(
    career, gm, old, new, damage, health
):
    reed = career("shinobi", old, level=20)
    gm_page = reed.start()
    house_rules_save(forum=reed.forum, chosen=new, user=gm)
    reed.apply(reed.wound(gm_page, damage), level=False)
    assert gm_page.encounter.current.by_id["f1"].status == "unconscious"
    assert reed.sheet == {"level": 20, "health": health}


def test_an_outcome_is_taken_back_across_a_change_of_rules(career, gm):
    reed = career("shinobi", {"growth": "example"}, level=20, health=-21)
    gm_page = reed.fight(20)
    house_rules_save(forum=reed.forum, chosen={}, user=gm)
    reed.take_back(gm_page)
    assert reed.sheet == {"level": 20, "health": -15}


def test_the_level_from_a_fight_does_not_wake_its_loser(career):
    reed = career(level=1)
    reed.fight(18)
    assert reed.sheet == {"level": 2, "health": -9}


def test_a_death_is_taken_back_and_not_repeated_on_the_revived(career):
    reed = career()
    gm_page = reed.fight(25)
    reed.take_back(gm_page)
    assert reed.character.build == {}
    reed.apply(gm_page)
    assert reed.sheet == {"health": -15, "dead": True}
    reed.edit(dead=False, health=1)
    reed.take_back(gm_page)
    reed.apply(gm_page)
    assert reed.sheet == {"health": 1}


def test_receipts_of_the_first_release_are_taken_back_as_changes(career):
    reed = career()
    first, second = reed.fight(6), reed.fight(3)
    for gm_page in (first, second):
        old = [
            [fighter, {key: receipt[key] for key in ("before", "after")}]
            for fighter, receipt in gm_page.encounter.aftermath
        ]
        Encounter.objects.filter(pk=gm_page.pk).update(aftermath=old)
    reed.take_back(second)
    assert reed.sheet == {"level": 1, "health": 4}
    Encounter.objects.filter(pk=second.pk).update(aftermath=old)
    reed.edit(level=2, health=1)
    reed.take_back(first)
    assert reed.sheet == {"level": 1, "health": 7}


@pytest.mark.parametrize("seed", range(6))
def test_taking_any_outcome_back_and_applying_it_again_changes_nothing(career, seed):
    chance, reed = random.Random(seed), career(level=20)
    gm_pages = [reed.fight(4)]
    assert reed.sheet["health"] == 16
    for _step in range(6):
        match chance.choice(["fight", "fight", "sleep", "edit", "level"]):
            case "fight":
                gm_pages.append(reed.fight(chance.randint(1, 5)))
            case "sleep":
                reed.edit(health=None)
            case "edit":
                reed.edit(health=chance.randint(5, 19))
            case "level":
                reed.edit(level=chance.randint(20, 30))
        before, gm_page = reed.sheet, chance.choice(gm_pages)
        reed.take_back(gm_page)
        reed.apply(gm_page)
        assert reed.sheet == before


def test_an_archive_keeps_receipts_and_what_was_counted(career, gm):
    reed = career()
    first = reed.fight(6)
    reed.edit(health=9)
    reed.take_back(first)
    second = reed.fight(1)
    build, receipts, archive = (
        reed.character.build,
        second.encounter.aftermath,
        exported(reed.forum),
    )
    name = reed.character.name
    forum_delete(forum=reed.forum)
    forum = forum_import(file=io.BytesIO(archive), owner=gm).forum
    assert forum.character_set.get(name=name).build == build
    assert forum.encounters.get(aftermath__isnull=False).aftermath == receipts


def test_only_a_different_ending_outdates_the_outcome(career):
    encounter = career().fight(6).encounter
    state = encounter.current
    loser, winner = state.fighters
    assert not aftermath_outdated_by(encounter, replace(state, rounds=7))
    assert aftermath_outdated_by(encounter, replace(state, ending=None))
    hurt = replace(loser, health=3)
    assert aftermath_outdated_by(encounter, replace(state, fighters=(hurt, winner)))


def slain_wolf(career):
    grey = career("wolves")
    gm_page = grey.start(undead=True)
    return grey, grey.apply(slay(gm_page))


def slay(gm_page):
    gm_page.submit("ruling", "change", fighter="f1", amount="4", reason="Old wounds")
    gm_page.type(dice(f2_age=2, f2_experience=2, f2_cunning=2, f1_cunning=1))
    gm_page.resolve_deadly(dice(f1_rise=4))
    return gm_page


def test_a_wolf_raised_since_is_not_killed_again(career):
    grey, gm_page = slain_wolf(career)
    grey.edit(risen)
    grey.take_back(gm_page)
    grey.apply(gm_page)
    assert grey.sheet == {"undead": True}


def test_a_day_of_rising_named_later_goes_and_returns_with_the_death(career):
    grey, gm_page = slain_wolf(career)
    grey.edit(rises_on=grey.forum.today() + timedelta(days=9))
    before = grey.sheet
    grey.take_back(gm_page)
    assert grey.sheet == {}
    gm_page.submit("aftermath", apply="")
    assert grey.sheet == before


def test_a_wolf_slain_in_two_fights_stays_dead_when_one_is_reopened(career):
    grey = career("wolves")
    first, second = (slay(grey.start(undead=True)) for _fight in range(2))
    grey.apply(first)
    grey.apply(second)
    grey.take_back(first)
    assert grey.sheet["dead"]
