"""What a check can read and change, in every system."""

import pytest

from characters.ledger.fields import stored_fields
from characters.sheets.pools import lasting_pools
from characters.sheets.reading import Sheets
from combat.checks.listing import checks_of
from combat.checks.services import attempts_take_back
from combat.systems.custom.checks.editing import page_of
from combat.systems.custom.checks.ready import READY, check_add_ready
from combat.systems.custom.checks.surroundings import Surroundings
from combat.systems.custom.editor.outline import Thing
from forums.errors import Refusal
from forums.services.system_versions import system_version_add
from tests.combat.checks.helpers import held, own_check, results, rolled, url
from tests.combat.systems.custom.files import definition
from tests.factories.characters import CharacterFactory, extra_field
from tests.factories.forums import ForumFactory

FOXES = {"format": 1, "name": "Foxes", "stats": [{"name": "bite", "max": 5}]}


def pools_of(character):
    character.refresh_from_db()
    sheets = Sheets(character.forum)
    return {str(it.name): it.now for it in lasting_pools(sheets, sheets.read(character)).values()}


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("system", ["duel", "wolves", "shinobi", "opposed-d100", "one-die-table"])
def test_every_ready_check_is_sound_and_tells_a_story(gm, system, language):
    rules = {"definition": definition(system)} if "-" in system else {"system": system}
    forum = ForumFactory(owner=gm, language=language, **rules)
    character = CharacterFactory(forum=forum)
    knack = next((each.key for each in Surroundings(forum).knacks), "")
    for key in READY.keys() - {"blank"}:
        check = check_add_ready(forum=forum, key=key, knack=knack)
        assert page_of(check, gm.pk)["problems"] == []
        [result] = results(rolled(check, character))
        assert result.outcomes
        assert result.story.endswith((".", "!"))
        assert "{" not in result.story


def test_a_hunt_goes_on_to_the_chase_and_fills_the_counter(hunt, heron, marten, server_faces):
    server_faces += [16, 11, 6]
    caught, lost = results(rolled(hunt, heron, marten))
    assert caught.sums == (
        "search: 16 + 2 (agility) = 18",
        "big game",
        "chase: 11 + 2 (agility) = 13",
        "caught",
    )
    assert lost.outcomes == ("no trail",)
    assert (held(heron, "Prey"), held(marten, "Prey")) == (3, 0)
    assert heron.history.first().reason == "Hunt, entry no. 1"
    assert not heron.forum.encounters.exists()


def test_the_servers_dice_are_numbered_without_gaps(hunt, heron, marten):
    entries = [rolled(hunt, heron, marten) for _time in range(3)]
    numbers = [die.number for it in entries for result in results(it) for die in result.dice]
    assert numbers == list(range(1, entries[-1].last_roll + 1))
    assert [entry.number for entry in entries] == [1, 2, 3]


def test_a_second_hunt_shares_the_counter(forum, hunt):
    assert check_add_ready(forum=forum, key="hunt").name == "Hunt 2"
    assert [field.name for field in stored_fields(forum)] == ["Prey"]


def test_a_wolfs_number_is_its_die(pack):
    wolf = CharacterFactory(forum=pack, build={"age_months": 60})
    [result] = results(rolled(own_check(pack, {"roll": "leap", "formula": "age"}), wolf))
    [die] = result.dice
    assert (die.sides, result.totals) == (5, f"Leap — {die.face}.")


def test_a_formula_reads_the_forums_choices_and_counters(forum, heron):
    home = extra_field(forum, "Home", "choice", options=["North", "South"])
    coins = extra_field(forum, "Coins (gold)")
    heron.extras = {home.key: "x1", coins.key: 7}
    heron.save()
    check = own_check(forum, {"roll": "deal", "formula": 'coins_gold + if(home = "South"; 10; 0)'})
    assert results(rolled(check, heron))[0].totals == "Deal — 17."


def test_a_loss_takes_only_what_there_is(forum, heron):
    heron.extras = {extra_field(forum, "Coins").key: 2}
    heron.save()
    entry = rolled(own_check(forum, {"lose": "coins", "amount": 5}), heron)
    assert (results(entry)[0].gains[0].amount, held(heron, "Coins")) == (-2, 0)
    attempts_take_back(entry=entry, attempts=entry.attempts.all(), author="gm", reason="No")
    assert held(heron, "Coins") == 2


def test_lost_health_lasts_and_comes_back_with_the_attempt(village):
    ninja = CharacterFactory(forum=village)
    before = pools_of(ninja)
    entry = rolled(own_check(village, {"lose": "health", "amount": 3}), ninja)
    assert pools_of(ninja)["health"] == before["health"] - 3
    for _time in range(2):
        attempts_take_back(entry=entry, attempts=entry.attempts.all(), author="gm", reason="No")
    assert pools_of(ninja) == before


def test_a_defined_systems_own_check_is_rolled_too(gm, server_faces):
    forum = ForumFactory(owner=gm, definition=definition("hunt-and-scuffle"))
    cat, [hunt] = CharacterFactory(forum=forum), checks_of(forum)
    server_faces += [6, 6]
    [result] = results(rolled(hunt, cat))
    assert [gain.amount for gain in result.gains] == [forum.grants.get().lines.get().amount] == [1]
    assert list(pools_of(cat).values()) == [1]


def test_training_can_raise_a_defined_stat(gm):
    forum = ForumFactory(owner=gm, definition=FOXES)
    fox = CharacterFactory(forum=forum)
    rolled(own_check(forum, {"gain": "bite on the sheet", "amount": 9}), fox)
    fox.refresh_from_db()
    assert fox.build["stats"] == {"bite": 5}


def test_a_check_follows_a_renamed_stat_and_counter(gm):
    forum = ForumFactory(owner=gm, definition=FOXES)
    fox = CharacterFactory(forum=forum, build={"stats": {"bite": 4}})
    extra_field(forum, "Mice")
    check = own_check(forum, {"gain": "mice", "amount": "bite"})
    forum.extra_fields[0]["name"] = "Field voles"
    forum.save()
    renamed = FOXES | {"stats": [{"name": "fangs", "id": "bite", "max": 5}]}
    system_version_add(forum=forum, definition=renamed, author="")
    rolled(check, fox)
    assert held(fox, "Field voles") == 4


def test_a_check_whose_counter_is_gone_waits_to_be_mended(forum, hunt, heron):
    forum.extra_fields[0]["removed"] = True
    forum.save()
    with pytest.raises(Refusal, match="until the GM mends it"):
        rolled(hunt, heron)


def test_a_formula_that_fails_after_a_roll_does_not_buy_another(forum, heron, server_faces):
    steps = {"roll": "a", "formula": "1d6"}, {"roll": "b", "formula": "6 / (a - 1)"}
    server_faces += [1]
    [result] = results(rolled(own_check(forum, *steps), heron))
    assert "divides by zero" in result.failure
    assert [die.face for die in result.dice] == [1]


def test_the_dead_do_not_hunt(pack):
    wolf = CharacterFactory(forum=pack, name="Ash", build={"dead": True})
    with pytest.raises(Refusal, match="Ash: slain"):
        rolled(check_add_ready(forum=pack, key="table"), wolf)


def test_wordings_take_turns_and_fall_back_on_the_outcome(forum, heron, marten):
    row = {"outcome": "found", "text": "{actor} digs\n{actor} sniffs\n{actor:he|she} waits"}
    check = own_check(forum, {"table": [row]}, {"table": [{"outcome": "wet", "text": "{target}"}]})
    stories = [result.story for result in results(rolled(check, heron, marten))]
    assert sorted(stories) == ["Heron sniffs. Wet.", "Marten digs. Wet."]


def test_a_ready_check_does_not_take_the_name_of_the_systems_own(gm):
    actions = [{"name": "Wait"}, {"name": "hunt", "kind": "check", "target": "self"}]
    rules = FOXES | {"pools": [{"name": "health", "max": 5}], "actions": actions}
    forum = ForumFactory(owner=gm, system="custom", definition=rules)
    assert check_add_ready(forum=forum, key="hunt").name == "Hunt 2"


def test_the_systems_own_check_opens_on_its_page_of_the_rules_editor(gm, gm_client):
    actions = [{"name": "Wait"}, {"name": "Stalk", "kind": "check", "target": "self"}]
    forum = ForumFactory(owner=gm, definition=FOXES | {"actions": actions})
    page = gm_client.get(url("edit", checks_of(forum)[0]), follow=True)
    assert page.context["part"].thing.name == "Stalk"


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("key", ["hunt", "gathering", "training", "table"])
def test_two_with_one_outcome_are_not_told_in_the_same_words(gm, key, language):
    check = check_add_ready(forum=ForumFactory(owner=gm, language=language), key=key)
    rows = [each for each in Thing(check.outline).walk() if each.kind == "row"]
    assert min(len(row.text("text").splitlines()) for row in rows) >= 2
