"""Nothing that moves a shinobi's maximums changes their condition."""

import copy
from dataclasses import replace

import pytest

from characters.catalogue.services import beast_save, entry_delete, entry_give, entry_save
from characters.sheets.fighters import character_fighter
from characters.sheets.reading import Sheets
from characters.sheets.services import character_change
from combat.systems.shinobi.rules.pools import Pool
from combat.systems.shinobi.rules.sheet import HouseRules
from forums.services.house_rules import house_rules_impacts, house_rules_save
from tests.factories.characters import BeastFactory, CharacterFactory, EntryFactory
from tests.factories.forums import ForumFactory

WEAKENED = "weakened: −40 to d100 rolls"


def standing(holder):
    holder = type(holder).objects.get(pk=holder.pk)
    sheets = Sheets(holder.forum)
    return sheets.system.standing(sheets.read(holder)).label, holder.build.get("health")


def edit(character, user, **values):
    def revise(sheet_data):
        return sheet_data.with_build(replace(sheet_data.build, **values))

    character_change(character=character, user=user, revise=revise)


@pytest.fixture
def veteran(gm):
    forum = ForumFactory(owner=gm, system="shinobi", house_rules={"growth": "example"})
    return CharacterFactory(forum=forum, name="Reed", build={"level": 20, "health": -21})


def test_a_pool_keeps_its_condition_and_moves_only_to_keep_it():
    for old in range(2, 25):
        for new in range(2, 25):
            for left in range(-old - 3, old):
                pool = Pool(left, old)
                legal = [n for n in range(-60, new + 1) if Pool(n, new).condition == pool.condition]
                assert pool.under(new).left == min(legal, key=lambda n: abs(n - left))
            assert Pool(old, old).under(new).is_full


def test_a_house_rule_is_previewed_then_kills_nobody_and_is_in_the_history(veteran, gm):
    forum = veteran.forum
    novice = CharacterFactory(forum=forum)
    beast = BeastFactory(forum=forum, name="Toad", build={"level": 20, "health": -40})
    impacts = house_rules_impacts(forum, {})
    assert [impact.name for impact in impacts] == ["Reed", "Toad"]
    assert impacts[0].lines == ["Health: −21/50 → −15/20", "Chakra: 50 → 30"]
    assert standing(veteran) == (WEAKENED, -21)

    for _tap in range(2):
        house_rules_save(forum=forum, chosen={}, user=gm)
    assert (standing(veteran), standing(beast)) == ((WEAKENED, -15), ("unconscious", -20))
    change = veteran.history.get()
    assert (change.lines, change.author) == (impacts[0].lines, gm.get_username())
    assert "By the formulas" in change.reason
    assert not novice.history.exists()


def test_a_house_rule_that_sheets_do_not_use_touches_none(veteran, gm):
    house_rules_save(forum=veteran.forum, chosen={"growth": "example", "all_out": 5}, user=gm)
    veteran.refresh_from_db()
    assert (veteran.version, veteran.forum.rules.all_out) == (0, 5)


def test_a_forum_saved_directly_revives_nobody(village):
    fallen = CharacterFactory(forum=village, build={"level": 20, "health": -21})
    village.house_rules = {"growth": "example"}
    village.save()
    assert standing(fallen) == ("slain", -51)
    assert fallen.history.get().author == "GM"


def test_an_edit_read_before_a_house_rule_changed_goes_by_the_new_one(veteran, gm):
    house_rules_save(forum=copy.copy(veteran.forum), chosen={}, user=gm)
    edit(veteran, gm, level=0)
    assert standing(veteran) == (WEAKENED, -7)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"level": 0}, (WEAKENED, -7)),
        ({"level": 30}, (WEAKENED, -21)),
        ({"level": 9, "strength": -1, "agility": 1}, (WEAKENED, -18)),
        ({"level": 0, "health": -9}, ("unconscious", -9)),
    ],
)
def test_an_edit_changes_the_condition_only_by_typing_a_pool(veteran, gm, values, expected):
    edit(veteran, gm, **values)
    assert standing(veteran) == expected


def test_joining_changing_and_deleting_a_clan_keep_the_condition(village, gm):
    character = CharacterFactory(forum=village, build={"health": -8})
    clan = EntryFactory(forum=village, kind="clan", numbers={"endurance": 2, "strength": 2})
    entry_give(entry=clan, holder=character, user=gm)
    assert standing(character) == ("unconscious", -11)
    edited = copy.copy(clan)
    edited.numbers = {"endurance": 3, "strength": 3}
    entry_save(entry=clan, edited=edited, user=gm)
    assert standing(character) == ("unconscious", -13)
    entry_delete(entry=edited, user=gm)
    assert standing(character) == ("unconscious", -10)
    assert "Health: −13/16 → −10/10" in character.history.first().lines


def test_a_beasts_level_keeps_its_condition(village):
    beast = BeastFactory(forum=village, build={"level": 20, "health": -12})
    sheet_data = Sheets(village).read(beast)
    lowered = sheet_data.with_build(replace(sheet_data.build, level=0))
    beast_save(beast=beast, details={"name": beast.name}, sheet_data=lowered, version=None)
    assert standing(beast) == (WEAKENED, -7)


def test_a_newcomer_is_carried_to_the_rules_of_the_fight(veteran):
    assert character_fighter(veteran)["health"] == -21
    assert character_fighter(veteran, HouseRules())["health"] == -15


@pytest.mark.parametrize(("name", "said"), [("Reeds", []), ("Rushes", ["Clan: Reeds → Rushes"])])
def test_a_catalogue_clan_in_place_of_ones_own_is_one_change(village, gm, name, said):
    character = CharacterFactory(forum=village, build={"clan_name": "Reeds"})
    clan = EntryFactory(forum=village, kind="clan", name=name, numbers={"agility": 1})
    entry_give(entry=clan, holder=character, user=gm)
    assert [line for line in character.history.get().lines if "Clan" in line] == said
