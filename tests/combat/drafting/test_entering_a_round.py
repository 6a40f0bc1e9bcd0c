import pytest

from tests.combat.gm_page import HIT, Page, dice, text_of
from tests.combat.helpers import SYSTEMS


def needed(page):
    return [field.name for field in page.context["preview"].die_fields if field.is_needed]


def test_typed_dice_make_the_round_and_its_post(gm_page):
    page = gm_page.resolve(HIT)
    assert gm_page.left() == 10
    assert "Онива: 5 + 1 = 6" in page.posts["result"]
    assert "typed by the GM" in page.text
    assert gm_page.encounter.roll_count == 0


def test_the_outcome_and_the_post_follow_the_typing_and_nothing_is_rolled(gm_page):
    half = Page(gm_page.post("", dice(f1_reaction=5, f2_reaction=2), htmx=True))
    assert "Онива strikes." in half.text
    assert "please roll" in half.posts["request"]
    assert ": -4.\n" in Page(gm_page.post("", HIT, htmx=True)).posts["preview"]
    assert (gm_page.encounter.round_count, gm_page.encounter.roll_count) == (0, 0)


def test_the_page_asks_for_exactly_the_dice_needed_and_for_more_after_a_tie(gm_page):
    assert needed(gm_page.page) == list(dice(f1_reaction="", f2_reaction=""))
    tie = gm_page.press("resolve", HIT | dice(f2_agility=4))
    assert needed(tie) == ["die-f1-agility-1", "die-f2-agility-1"]
    assert "Some dice are still missing" in tie.text
    gm_page.resolve(dice(f1_agility=(2, 6), f2_agility=(4, 1)))
    assert gm_page.left() == 10


def test_the_server_rolls_only_what_was_not_typed_ties_included(gm_page, server_faces):
    server_faces += [2, 2, 4, 6, 1]
    gm_page.press("roll_resolve", dice(f1_reaction=5))
    record = gm_page.encounter.log.get().record
    assert record["dice"]["f1"] == {"reaction": [5], "agility": [2, 6]}
    assert record["origins"]["f1"] == {"reaction": ["typed"], "agility": ["server", "server"]}
    assert [roll.number for roll in gm_page.encounter.rolls.all()] == [1, 2, 3, 4, 5]


def test_a_die_rolled_by_itself_is_rolled_once_and_cannot_be_typed_over(gm_page, server_faces):
    server_faces += [6]
    gm_page.post("roll:die-f2-reaction-0")
    gm_page.post("roll:die-f2-reaction-0")
    assert "changed elsewhere" in gm_page.press("resolve", HIT | dice(f1_reaction=1)).text
    gm_page.resolve({})
    assert gm_page.encounter.roll_count == 1
    assert gm_page.encounter.log.get().record["dice"]["f2"]["reaction"] == [6]


@pytest.mark.parametrize(
    ("wrong", "field", "message"),
    [
        (dice(f1_reaction=7), "die-f1-reaction-0", "A d6 shows a number from 1 to 6, not “7”."),
        (dice(f2_agility="ж"), "die-f2-agility-0", "A d6 shows a number from 1 to 6, not “ж”."),
        ({"f1-strength": "2", "f1-reaction": "1"}, "f1-reaction", "There are only 2 floating"),
    ],
)
def test_a_mistake_gets_a_message_beside_its_field_and_all_else_stays(
    gm_page, wrong, field, message
):
    typed = HIT | {"words": "Steel rings."} | wrong
    page = gm_page.press("roll_resolve", typed)
    assert f'id="{field}-error">{message}' in page.text
    assert typed.items() <= page.fields.items()
    assert (gm_page.encounter.round_count, gm_page.encounter.roll_count) == (0, 0)


def test_a_half_entered_round_is_there_on_another_device(gm_page):
    typed = dice(f1_agility=3) | {"f2-do": "defend", "f1-no_dodge": "on", "words": "One\nTwo"}
    gm_page.type(typed)
    assert typed.items() <= gm_page.other_tab().page.fields.items()


def test_declarations_start_as_last_rounds_and_dice_and_words_do_not(gm_page):
    declared = {"f2-do": "defend", "f1-strength": "2"}
    page = gm_page.resolve(declared | dice(f1_agility=6, f2_agility=1) | {"words": "Steel rings."})
    assert gm_page.left() == 8
    assert "Steel rings." in page.posts["result"]
    assert (declared | dice(f1_agility="") | {"words": ""}).items() <= page.fields.items()


@pytest.mark.parametrize("htmx", [False, True])
def test_a_double_tap_makes_one_round_and_no_more_rolls(gm_page, htmx):
    gm_page.post("roll_resolve", htmx=htmx)
    rolls = gm_page.encounter.roll_count
    again = gm_page.post("roll_resolve", htmx=htmx)
    assert (gm_page.encounter.round_count, gm_page.encounter.roll_count) == (1, rolls)
    assert "has moved on" not in text_of(again)


def test_a_stale_tab_is_told_so_changes_nothing_and_keeps_what_was_typed(gm_page):
    stale = gm_page.other_tab()
    gm_page.resolve(HIT)
    plain = text_of(stale.post("roll_resolve", {"words": "My long prose"}))
    assert "The fight has moved on" in plain
    assert "My long prose" in plain
    assert stale.post("roll_resolve", htmx=True)["HX-Retarget"] == "#stale"
    assert (gm_page.encounter.round_count, gm_page.encounter.roll_count) == (1, 0)


def test_two_devices_add_to_one_draft_and_neither_resolves_what_it_has_not_seen(gm_page):
    laptop = gm_page.other_tab()
    gm_page.type(dice(f1_reaction=5, f1_agility=2))
    page = laptop.press("resolve", dice(f2_reaction=2, f2_agility=2))
    assert "changed elsewhere" in page.text
    assert HIT.items() <= page.fields.items()
    laptop.resolve({})
    assert gm_page.left() == 10


def test_undo_gives_the_round_back_as_a_draft_and_buys_no_new_roll(gm_page):
    gm_page.press("roll_resolve", {"f1-agility": "1", "words": "Steel rings."})
    done = gm_page.encounter
    page = gm_page.undo()
    assert gm_page.encounter.current == done.start
    assert (page.fields["f1-agility"], page.fields["words"]) == ("1", "Steel rings.")
    gm_page.press("roll_resolve")
    again = gm_page.encounter
    assert (again.fingerprint, again.roll_count) == (done.fingerprint, done.roll_count)


def test_a_double_tap_on_undo_takes_back_one_round(gm_page):
    version = gm_page.resolve(HIT, HIT | dice(f1_reaction=6)).fields["version"]
    for _tap in range(2):
        gm_page.client.post(gm_page.url("undo"), {"version": version})
    assert gm_page.encounter.round_count == 1


def test_a_roll_is_replaced_only_with_a_reason_and_both_stay_in_public_view(gm_page, server_faces):
    server_faces += [1]
    gm_page.press("roll:die-f1-reaction-0")
    assert "This field is required" in gm_page.submit("replace_roll", 1, face="5").text
    gm_page.submit("replace_roll", 1, face="5", reason="Rolled on the forum")
    assert "already been replaced" in gm_page.submit("replace_roll", 1, reason="Again").text
    gm_page.resolve(HIT)
    assert gm_page.left() == 10
    rolls = gm_page.get("rolls")
    assert [roll.die.face for roll in rolls.context["rolls"]] == [1, 5]
    assert "Replaces roll no. 1: Rolled on the forum" in rolls.text


def test_a_roll_can_be_neither_changed_nor_erased(gm_page):
    gm_page.press("roll")
    roll = gm_page.encounter.rolls.first()
    for change in (roll.save, roll.delete):
        with pytest.raises(TypeError):
            change()
    gm_page.client.post(gm_page.url("delete"))
    assert gm_page.encounter.rolls.exists()


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_whole_fight_can_be_rolled_for_one_post(open_gm_page, system):
    gm_page = open_gm_page(system)
    [post] = gm_page.press("roll_out").posts.values()
    encounter = gm_page.encounter
    assert encounter.finished
    assert all(f"Round {number}." in post for number in range(1, encounter.round_count + 1))
    assert "The fight is over" in post


@pytest.mark.parametrize(
    ("system", "declared"),
    [
        ("duel", {"f1-do": "defend", "f2-do": "idle"}),
        ("shinobi", {"f1-do": "run", "f2-do": "nothing"}),
    ],
)
def test_a_fight_in_which_nobody_attacks_is_not_rolled_out(open_gm_page, system, declared):
    gm_page = open_gm_page(system)
    assert "Nobody attacks" in gm_page.press("roll_out", declared).text
    assert gm_page.encounter.round_count == 0


def test_a_fight_that_nobody_can_win_is_not_rolled_for_ever(open_gm_page, monkeypatch):
    monkeypatch.setattr("combat.services.rolling_out.ROUNDS_AT_ONCE", 3)
    gm_page = open_gm_page("shinobi")
    gm_page.type({"f1-weapon": "custom", "f2-do": "run"})
    page = gm_page.press("roll_out", {"f1-damage": "0"})
    assert "the fight is still not decided" in page.text
