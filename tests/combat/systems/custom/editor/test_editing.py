import pytest
from django.urls import reverse

from combat.systems.custom.editor.drafts import system_draft_exists
from combat.systems.custom.rules.faults import Faults
from combat.systems.custom.rules.reading import ruleset_of
from forums.models import SystemDraft
from tests.combat.systems.custom.editor.pages import Page
from tests.combat.systems.custom.files import system
from tests.tabs import Tab

ATTACK = ("actions", 0)
ROLL, TABLE = (*ATTACK, "steps", 0), (*ATTACK, "steps", 1)
HIT = (*TABLE, "table", 2)


def steps(page):
    return page.file["actions"][0]["steps"]


def test_typing_into_blank_rows_makes_a_roll_a_table_and_its_damage(editor):
    page = editor(system(), *ATTACK)
    typed = {
        f"{page.blank('lose')}.amount": "2",
        f"{page.blank('row')}.range": "4+",
        f"{page.blank('roll')}.formula": "1d6",
    }

    page.send(page.body(typed))

    assert steps(page) == [
        {"roll": "roll", "formula": "1d6"},
        {"on": "roll", "table": [{"from": "4", "then": [{"lose": "health", "amount": "2"}]}]},
    ]
    assert "50%" in page.text
    assert "The target loses 2 health." in page.text


def test_otherwise_is_tried_last_wherever_it_stands(editor):
    page = editor("one-die-table", *ATTACK)

    page.type(f"{page.blank('row')}.range", "6, 8")

    assert steps(page)[1]["table"][3] == {"when": "blow = 6 or blow = 8"}
    assert steps(page)[1]["table"][4]["outcome"] == "critical hit"


def test_dice_as_an_amount_make_their_own_roll_and_a_range_is_offered_as_dice(editor):
    page = editor("one-die-table", *ATTACK)

    page.type(page.at(*HIT, "then", 0, "amount"), "5-10")
    page.press(page.offered("dice:"))

    assert steps(page)[1]["table"][2]["then"] == [
        {"roll": "damage", "formula": "1d6 + 4"},
        {"lose": "health", "amount": "damage"},
    ]
    assert "5 to 10" in page.text
    reopened = editor(page.file, *ATTACK)
    assert reopened.fields[reopened.at(*HIT, "then", 0, "amount")] == "1d6 + 4"


def test_dice_that_a_later_step_reads_become_a_roll_that_can_be_renamed(editor):
    rules = system({"lose": "health", "amount": "1"}, {"gain": "health", "amount": "1"})
    page = editor(rules, *ATTACK)
    page.type(page.at(*ROLL, "amount"), "1d4")

    page.type(page.at(*ATTACK, "steps", 1, "amount"), "damage / 2")
    page.type(page.at(*ROLL, "roll"), "bite")

    assert steps(page) == [
        {"roll": "bite", "formula": "1d4"},
        {"lose": "health", "amount": "bite"},
        {"gain": "health", "amount": "bite / 2"},
    ]


def test_a_value_with_dice_makes_a_roll_too(editor):
    rules = system({"lose": "health", "amount": "1"}, values=[{"name": "claws", "formula": "1d4"}])
    page = editor(rules, *ATTACK)

    page.type(page.at(*ROLL, "amount"), "claws + 1")

    assert steps(page)[0] == {"roll": "damage", "formula": "claws + 1"}
    assert ruleset_of(page.file)


@pytest.mark.parametrize(
    ("place", "text", "cause"),
    [
        ((*ROLL, "formula"), "1d6 + (", "A number or a name must follow"),
        ((*HIT, "range"), "5-4", "The smaller number comes first"),
        ((*HIT, "then", 0, "amount"), "1d6 + fate", "Nothing is called"),
        ((*ATTACK, "uses"), "thrice", "Expected a whole number"),
        ((*ROLL, "roll"), "health", "is taken"),
        ((*ATTACK, "name"), "", "Give it a name"),
    ],
)
def test_what_is_wrong_is_kept_and_named_in_place_and_on_the_front_page(editor, place, text, cause):
    page = editor("one-die-table", *ATTACK)
    name = page.at(*place)

    page.type(name, text)

    assert Page(page.client, page.forum, *ATTACK).fields[name] == text
    assert page.text.count(cause) == 2
    front = page.client.get(reverse("systems:edit", args=[page.forum.public_id]))
    assert f'{page.url}#at-{name.split(".")[2]}-{place[-1]}"' in front.text
    with pytest.raises(Faults):
        ruleset_of(page.file)


def test_an_unknown_name_can_be_made_on_the_spot(editor):
    page = editor("one-die-table", *ATTACK)

    page.type(page.at(*ROLL, "formula"), "1d6 + max(0; raw_might)")
    page.press(page.offered("create:stats"))

    assert page.file["stats"] == [{"name": "raw might"}]
    assert ruleset_of(page.file)


def test_renaming_rewrites_formulas_and_bounds_and_keeps_what_sheets_know(editor):
    page = editor("move-list", *ATTACK)
    page.type(page.at(*TABLE, "table", 0, "range"), "1-chance")

    for typed in ("", "h", "harm", "harm odds"):
        page.type(page.at("values", 5, "name"), typed)

    assert page.file["values"][4:] == [{"name": "harm"}, {"name": "harm odds", "id": "chance"}]
    assert page.fields[page.at(*TABLE, "table", 0, "range")] == "from 1 to harm_odds"
    assert steps(page)[1]["table"][0]["then"][0]["amount"] == "harm"


def test_half_a_name_does_not_capture_what_a_formula_calls_so(editor):
    page = editor("one-die-table")
    page.type(page.at(*ROLL, "formula"), "1d6 + will")
    name = f"{page.blank('stat')}.name"

    page.type(name, "will")
    page.type(name, "willow")

    assert page.file["stats"] == [{"name": "willow"}]
    assert steps(page)[0]["formula"] == "1d6 + will"


def test_two_things_can_swap_their_names(editor):
    page = editor("bands-and-dodge")

    for place, name in ((0, "ловкость"), (1, "мощь"), (1, "сила")):
        page.type(page.at("stats", place, "name"), name)

    assert [(each["name"], each["id"]) for each in page.file["stats"]] == [
        ("ловкость", "сила"),
        ("сила", "ловкость"),
    ]
    assert steps(page)[0]["formula"] == "1d20 + ловкость"


def test_removing_names_the_uses_first_and_can_be_undone(editor):
    page = editor("move-list")

    page.press(f"remove:{page.thing('values', 4).address}")
    assert "amount: harm" in page.text
    assert not system_draft_exists(page.forum)

    page.press(page.offered("drop:"))
    assert {"name": "harm"} not in page.file["values"]

    page.press("undo")
    assert not system_draft_exists(page.forum)


def test_steps_are_added_moved_copied_and_removed_inside_a_row(editor):
    page = editor("one-die-table", *ATTACK)
    page.press(f"add:{page.thing(*HIT).uid}.then.{'a' * 10}:out")
    page.type(page.at(*HIT, "then", 1, "out"), "stunned")

    page.press(f"up:{page.thing(*HIT, 'then', 1).address}")
    page.press(f"copy:{page.thing(*HIT, 'then', 0).address}")
    page.press(f"remove:{page.thing(*HIT, 'then', 2).address}")

    assert steps(page)[1]["table"][2]["then"] == [{"out": "stunned"}] * 2


def test_a_word_typed_in_pieces_is_undone_as_one(editor):
    page = editor("one-die-table")
    page.type(page.at("pools", 0, "max"), "9")
    name = f"{page.blank('action')}.name"
    for typed in ("k", "ki", "kick"):
        page.type(name, typed)

    page.press("undo")

    assert (len(page.file["actions"]), page.file["pools"][0]["max"]) == (2, "9")


def test_discarding_returns_to_the_published_rules_and_can_be_undone(editor):
    page = editor("one-die-table")
    page.type(page.at("pools", 0, "max"), "9")

    page.press("discard")
    assert not system_draft_exists(page.forum)

    page.press("undo")
    assert page.file["pools"][0]["max"] == "9"


def test_the_form_works_as_a_plain_post(editor):
    page = editor("move-list")
    typed = {
        page.at("values", 0, "name"): "flesh",
        page.at("pools", 0, "max"): "body + 1",
        page.at("pools", 0, "carries"): None,
        f"{page.blank('stat')}.name": "luck",
    }
    tab = Tab(page.client, page.url)
    mark = f"new.{page.blank('stat')}"

    assert tab.send(**typed, **{mark: "stat"}).status_code == 302

    assert page.file["pools"][0] == {"name": "health", "max": "flesh + 1"}
    assert page.file["stats"] == [{"name": "luck"}]


def test_a_gms_words_stay_text(editor):
    page = editor("one-die-table", *ATTACK)
    markup = "<img src=x>"

    response = page.send(
        page.body({page.at(*HIT, "outcome"): markup, page.at(*HIT, "when"): markup})
    )

    assert markup not in response.text


@pytest.mark.parametrize(
    "body",
    [
        {"drawn": "[1]", "a.b.c.d": "\0"},
        {"action": "add:system.stats.aaaaaaaaaa:roll"},
        {"action": "up:..system"},
        {"action": "create:pools:x", "seen": "x"},
        {"action": "create:stats:1d6"},
        {"new.aaaaaaaaaa.then.aaaaaaaaaa": "lose", "aaaaaaaaaa.then.aaaaaaaaaa.amount": "1"},
        {"..system.pace": "sideways", "..system.format": "2"},
    ],
)
def test_nonsense_changes_nothing(editor, body):
    page = editor("one-die-table")

    page.send({"step": "odd-1"} | body)

    assert not system_draft_exists(page.forum)


def test_a_draft_cannot_grow_without_end(editor):
    page = editor("one-die-table")

    response = page.client.post(page.url, page.body({page.at("about"): "a" * 2_000_000}))

    assert response.status_code == 413
    assert not SystemDraft.objects.exists()


def test_a_forum_with_a_built_in_system_has_no_editor(gm_client, forum):
    response = gm_client.post(reverse("systems:edit", args=[forum.public_id]))

    assert response.url == reverse("forums:rules", args=[forum.public_id])
