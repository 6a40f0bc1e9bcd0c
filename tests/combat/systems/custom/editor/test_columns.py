import pytest

from combat.systems.custom.editor.pasting import read_paste
from combat.systems.custom.rules.reading import ruleset_of
from tests.combat.systems.custom.files import definition

RANK = ("choices", 0)
ROWS = [["нож", "1d4", "0,5"], ["меч, длинный", "max(1; сила)", ""]]


def paste(page, text):
    page.press(page.offered("paste:"), **{page.at(*RANK, "paste"): text})


def test_a_new_column_makes_its_value_and_stays_while_it_is_empty(editor):
    page = editor("move-list", *RANK)

    page.press(page.offered("column:"), **{page.at(*RANK, "new_column"): "speed"})
    cell = page.at(*RANK, "options", 1, f"gives-{page.thing('values', 6).uid}")
    assert page.fields[cell] == ""
    page.type(cell, "3")

    assert page.file["values"][6] == {"name": "speed"}
    assert page.file["choices"][0]["options"][1]["gives"]["speed"] == "3"


def test_a_column_is_removed_with_its_cells(editor):
    page = editor("move-list", *RANK)

    page.press(page.offered("uncolumn:"))

    assert page.file["choices"][0]["options"][0]["gives"] == {"breath": "80", "rank bonus": "0"}


def test_pasted_rows_change_known_options_and_add_the_rest(editor):
    page = editor("move-list", *RANK)

    paste(page, "Rank\tBody\tspeed\tDescription\nApprentice\t25\t\t\nelder\t30\t1\tWise")

    first, _second, third = page.file["choices"][0]["options"]
    assert first["gives"] == {"body": "25", "breath": "80", "rank bonus": "0"}
    assert third == {"name": "elder", "gives": {"body": "30", "speed": "1"}, "text": "Wise"}
    assert "Rows added: 1. Rows updated: 1." in page.text
    assert ruleset_of(page.file)


@pytest.mark.parametrize(
    ("was", "many", "now"),
    [
        ("5", False, "max_health"),
        ("5", True, "5 + max_health"),
        ("2 * 3", False, "2 * 3 + max_health"),
    ],
)
def test_a_ranks_column_named_as_a_pool_gives_its_maximum(editor, was, many, now):
    ranks = {"name": "rank", "many": many, "options": [{"name": "kit"}]}
    rules = definition("one-die-table") | {"choices": [ranks]}
    page = editor(rules | {"pools": [{"name": "health", "max": was}]}, *RANK)

    paste(page, "Rank\tHealth\nkit\t20\nwarrior\t60")
    assert f"The maximum of “health” is now “{now}”." in page.text
    paste(page, "Rank\tHealth\nkit\t25")

    given = [each["gives"] for each in page.file["choices"][0]["options"]]
    assert given == [{"max health": "25"}, {"max health": "60"}]
    assert page.file["pools"][0]["max"] == now
    assert ruleset_of(page.file)


def test_a_moves_column_named_as_a_pool_is_a_cost(editor):
    page = editor("move-list", "inputs", 0)

    page.press(page.offered("column:"), **{page.at("inputs", 0, "new_column"): "Stamina"})

    assert page.file["values"][-1] == {"name": "stamina cost"}
    assert page.file["pools"] == page.forum.definition["pools"]
    assert "put “stamina_cost” in an action" in page.text


def test_a_paste_can_replace_the_whole_list_until_that_is_undone(editor):
    page = editor("move-list", *RANK)

    typed = {page.at(*RANK, "paste"): "kit\t5\nApprentice\t25"}
    page.press(page.offered("replace:"), **typed)

    assert [each["name"] for each in page.file["choices"][0]["options"]] == ["kit", "apprentice"]
    assert "Rows added: 1. Rows updated: 1. Rows removed: 1." in page.text
    page.press("undo")
    assert page.file == page.forum.definition


def test_an_old_tab_does_not_replace_rows_that_it_has_not_shown(editor, other_gm):
    page = editor("move-list", *RANK)
    paste(other_gm(page, *RANK), "elder\t30")

    page.press(page.offered("replace:"), **{page.at(*RANK, "paste"): "kit\t5"})

    assert "changed elsewhere" in page.text
    assert page.file["choices"][0]["options"][-1]["name"] == "elder"
    assert page.fields[page.at(*RANK, "paste")] == "kit\t5"


def test_rows_without_a_heading_fill_the_columns_in_order(editor):
    page = editor("move-list", *RANK)

    paste(page, "elder\t30\t60")

    assert page.file["choices"][0]["options"][2]["gives"] == {"body": "30", "breath": "60"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("elder\t1\t2\t3\t4", "names every column"),
        ("rank\tspeed\tpinned\nelder\t1\t2", "The column “pinned”: The name “pinned” is taken"),
        ("elder\t1\nElder\t2", "“elder” twice"),
        ("elder\t1\n\t2", "no name in its first column"),
    ],
)
def test_a_paste_that_is_refused_changes_nothing_and_stays_in_its_field(editor, text, cause):
    page = editor("move-list", *RANK)

    paste(page, text)

    assert cause in page.text
    assert page.file == page.forum.definition
    assert page.fields[page.at(*RANK, "paste")] == text


@pytest.mark.parametrize(
    "text",
    [
        "Оружие\tурон\tвес\nнож\t1d4\t0,5\nмеч, длинный\tmax(1; сила)\t\n",
        "Оружие кланов\n\n\tОружие\tурон\tвес\t\n\tнож\t1d4\t0,5\t\n\n\tмеч, длинный\tmax(1; сила)",
        '\ufeffОружие;урон;вес\nнож;1d4;0,5\nмеч, длинный;"max(1; сила)";',
        'Оружие,урон,вес\nнож,1d4,"0,5"\n"меч, длинный",max(1; сила),',
        "|Оружие|урон|вес|\n|-|-|-|\n|нож|1d4|0,5|\n|меч, длинный|max(1; сила)|—|",
        "№\tОружие\tурон\tвес\n1\tнож\t1d4\t0,5\n2\tмеч,\xa0длинный\tmax(1; сила)\t-",
        "\tЧисла\t\nНазвание\tурон\tвес\nнож\t1d4\t0,5\nмеч, длинный\tmax(1; сила)\nИтого\t\t0,5",
        "```\nурон\tназвание\tвес\n1d4\tнож\t0,5\nmax(1; сила)\tмеч, длинный\n```",
    ],
)
def test_a_table_is_read_however_it_was_copied(text):
    assert read_paste(text, ()) == (["урон", "вес"], ROWS)


def test_a_list_of_names_is_one_column():
    assert read_paste("нож\nмеч, длинный\nлук", ()).rows == [["нож"], ["меч, длинный"], ["лук"]]
