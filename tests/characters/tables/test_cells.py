"""Cells as other programs store them, and as people copy them from the app's own pages."""

import io
import zipfile
from datetime import date

import pytest

from tests.characters.tables.pages import preview, workbook
from tests.factories.characters import EntryFactory
from tests.factories.forums import ForumFactory


@pytest.fixture
def rows(gm_client):
    return lambda forum, saved: preview(gm_client, forum, saved).context["table"].rows


def rewritten(saved, old, new):
    changed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(saved)) as source,
        zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return changed.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        workbook(["Name", "Description", "Notes"], ["A", "one\ntwo"]),
        workbook(["Name", "Description", "Notes"], ["A", "one_x000D_\ntwo"]),
        'Name;Description;Notes\nA;"one\r\ntwo"\n',
        'Name;Description;Notes\rA;"one\rtwo" ;',
    ],
    ids=["xlsx", "escaped", "short line", "padded"],
)
def test_a_line_break_in_a_rows_last_cell_is_a_line_break(rows, forum, saved):
    [row] = rows(forum, saved)
    assert (row.problems, row.details["description"]) == ([], "one\ntwo")


@pytest.mark.parametrize(
    "rest", ['\nB;b\n"C";c\n', "\nB;b\n", "\nB;b" * 40_000], ids=["quoted", "plain", "long"]
)
def test_an_open_quote_is_reported_in_any_column(rows, forum, rest):
    good, swallowing, *_rest = rows(forum, f'Name;Notes\nGood;g\nA;"a{rest}')
    assert not good.problems
    assert "never closed" in swallowing.problems[0]


@pytest.mark.parametrize(
    ("name", "encoding", "doubt"),
    [
        ("Renée Müller", "cp1252", "windows-1252"),
        ("Метель", "cp866", "cp866"),
        ("Метель и Dаrk", "cp1251", "windows-1251"),
        ("Метель «Ёж»", "cp1251", ""),
        ("Метель", "utf-16-le", ""),
        ("Метель", "utf-16-be", ""),
    ],
)
def test_an_unmarked_encoding_is_guessed_and_a_doubt_is_told(
    gm_client, forum, name, encoding, doubt
):
    page = preview(gm_client, forum, f"Name;Strength\n{name};1\n".encode(encoding))
    assert page.context["table"].good[0].name == name
    assert (f"it was read as {doubt}" in page.text) == bool(doubt)


def test_a_date_may_be_a_spreadsheets_count_of_days(rows, pack):
    header = ["Name", "Age", "Dead", "Day of rising"]
    serial, year = rows(pack, workbook(header, ["A", 3, "yes", 73050], ["B", 3, "yes", 2099]))
    assert serial.sheet_data.build.rises_on == date(2099, 12, 31)
    assert serial.warnings == ["Day of rising: “73050” is read as “31.12.2099”."]
    assert "Write the date as" in year.problems[0]


@pytest.mark.parametrize(
    ("header", "undead", "cell", "alive", "shown"),
    [
        ("Раны", "да", 4, 5, "4"),
        ("Wounds", "yes", 8, 10, "8"),
        ("Раны", "нет", 4, 4, "4"),
        ("Wounds when alive", "yes", 4, 4, "3"),
    ],
)
def test_wounds_are_those_on_the_page_unless_the_header_says_alive(
    rows, pack, header, undead, cell, alive, shown
):
    [row] = rows(pack, f"Name;Age;Undead;{header}\nA;3;{undead};{cell}")
    assert row.sheet_data.build.wounds == alive
    assert [figure.value for figure in row.figures if figure.label == "Wounds"] == [shown]
    assert bool(row.warnings) == (alive != cell)


@pytest.mark.parametrize(
    ("cells", "shifts"),
    [
        ("хорошо;Средне;плохо;", (1, 0, -1)),
        ("+20;0;−20;", (1, 0, -1)),
        ("good (+20);good +20;terrible (-40);", (1, 1, -2)),
        ("1;0;-1;Reed", (1, 0, -1)),
        ("отлично;средне;плохо;Reed", (1, 0, -1)),
        ("0;+20;0;Reed", (-1, 1, 0)),
    ],
)
def test_shinobi_stats_are_shifts_or_what_the_page_writes(rows, village, cells, shifts):
    EntryFactory(forum=village, kind="clan", name="Reed", numbers={"strength": 1})
    [row] = rows(village, f"Имя;Сила;Ловкость;Выносливость;Клан\nA;{cells}")
    build = row.sheet_data.build
    assert (build.strength, build.agility, build.endurance) == shifts


def test_a_grade_that_no_shift_gives_is_refused_with_those_that_one_does(rows, village):
    [row] = rows(village, "Name;Strength\nA;excellent")
    assert row.problems == [
        "Strength: “excellent” is not one of: "
        "−2 = terrible (−40), −1 = poor (−20), 0 = average (0), +1 = good (+20)."
    ]


def test_a_name_alone_is_a_blank_sheet_but_a_remark_is_not(rows, forum):
    name, *remarks = rows(forum, "Name;Strength\nSum Yun;\nGuests:;\n# old;\nВсего 12;\n;3")
    assert not name.problems
    assert "Only the name is filled" in name.warnings[0]
    assert ["Only one cell" in row.problems[0] for row in remarks] == [True] * 4


def test_an_entry_found_without_its_brackets_is_announced(gm_client, village):
    for name in ("Учиха", "Хьюга", "Хьюга (побочная ветвь)"):
        EntryFactory(forum=village, kind="clan", name=name)
    saved = "Name;Clan\nA;Учиха (побочная ветвь)\nB;хьюга (побочная ветвь)"
    page = preview(gm_client, village, saved)
    assert "“Учиха (побочная ветвь)” is read as “Учиха”" in page.text
    exact = page.context["table"].good[1]
    assert (exact.entries[0].name, exact.warnings) == ("Хьюга (побочная ветвь)", [])


def test_cells_under_no_header_are_named_as_left_out(gm_client, forum):
    saved = workbook(["Name", "Strength"], ["A", 1, None, "aside"])
    table = preview(gm_client, forum, saved).context["table"]
    assert (len(table.good), table.ignored) == (1, ["column 4, which has no header"])


@pytest.mark.parametrize("cell", ["soon", "[]", '{"level": 9}', '{"chakra_fifths": 9}'])
def test_the_apps_own_column_takes_only_what_the_app_puts_there(rows, village, cell):
    [row] = rows(village, workbook(["Name", "Kept by the app"], ["A", cell]))
    assert row.problems[0].startswith("Kept by the app: ")


def test_a_small_workbook_that_unpacks_to_too_much_is_refused(gm_client, forum):
    saved = rewritten(workbook(["Name"], ["A"]), b"</sheetData>", b" " * 11_000_000)
    assert "too large" in preview(gm_client, forum, saved).text


RELEASED = {
    "duel": (
        "Name;Player;Points granted;Strength;Agility;Reaction;Traits;Weapons;Special moves;"
        "Link to the forum profile;Description;GMs' notes;NPC;Hidden NPC",
        "Имя;Игрок;Выдано очков;Сила;Ловкость;Реакция;Особенности;Оружие;Приёмы;"
        "Ссылка на профиль на форуме;Описание;Заметки мастеров;НПС;Скрытый НПС",
        "A;B;7;2;4;1;;;;;;;;",
        {"budget": 7, "strength": 2, "agility": 4, "reaction": 1},
    ),
    "wolves": (
        "Name;Player;Age, years;and months;Experience;Cunning;Wounds when alive;Undead;"
        "Special moves;Gamma's office;Prize title in experience;Experience prize until;"
        "Prize title in cunning;Cunning prize until;First die lost at wound;"
        "Second die lost at wound;Dead;Will rise as undead;Day of rising",
        "Имя;Игрок;Возраст, лет;и месяцев;Опыт;Хитрость;Сколько ран выдерживает;Нежить;Приёмы;"
        "Должность гаммы;Награда: звание за опыт;Срок награды за опыт;Награда: звание за хитрость;"
        "Срок награды за хитрость;Первый дайс теряется на ране;Второй дайс теряется на ране;"
        "Среди павших;Восстанет нежитью;Когда восстанет",
        "A;B;7;1;Воин;Trickster;10;да;;;;;;;2;3;;;",
        {"age_months": 85, "experience": "warrior", "cunning": "trickster", "wounds": 10},
    ),
    "shinobi": (
        "Name;Player;A clan of your own;Level;Strength;Agility;Endurance;Chakra natures;Clan;"
        "Techniques;Health now;Chakra now;Dead",
        "Имя;Игрок;Свой клан;Уровень;Сила;Ловкость;Выносливость;Стихии чакры;Клан;Техники;"
        "Здоровье сейчас;Чакра сейчас;Среди павших",
        "A;B;;10;1;1;-2;Молния;;;-1;3;",
        {"level": 10, "endurance": -2, "natures": ("lightning",), "health": -1, "chakra": 3},
    ),
}


@pytest.mark.parametrize("system", RELEASED)
def test_the_first_releases_tables_are_still_read(gm, gm_client, system):
    *headers, row, build = RELEASED[system]
    forum = ForumFactory(owner=gm, system=system)
    for header in headers:
        table = preview(gm_client, forum, f"{header}\n{row}").context["table"]
        assert table.ignored == []
        assert vars(table.good[0].sheet_data.build).items() >= build.items()
