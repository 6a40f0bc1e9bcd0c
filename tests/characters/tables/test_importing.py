from datetime import datetime

import pytest

from characters.models import Character
from tests.characters.tables.pages import bring_in, preview, workbook
from tests.factories.characters import EntryFactory

AS_PEOPLE_SAVE_IT = """Стая на зиму;;;;
;;;;
КЛИЧКА;Возраст (лет);боевой опыт;Хитрость;Нежить;Окрас

Метель;2,5;СТРАЖ;искусный тактик;;белый
;;;;
Вой;4 года 2 месяца;Skilled Fighter;-;нет;
"""


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8-sig", "utf-16"])
def test_a_table_as_people_save_it(gm_client, pack, encoding):
    saved = AS_PEOPLE_SAVE_IT.replace("\n", "\r\n").encode(encoding)
    assert preview(gm_client, pack, saved).context["table"].ignored == ["Окрас"]
    assert not Character.objects.exists()

    for _tap in range(2):
        bring_in(gm_client, pack, saved)
    assert list(Character.objects.values_list("name", "build")) == [
        ("Вой", {"age_months": 50, "experience": "skilled_fighter"}),
        ("Метель", {"age_months": 30, "experience": "warrior", "cunning": "skilled_tactician"}),
    ]


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("A,2,5,omega,no", "More cells than columns"),
        ("A,3,general,", "“general” is not one of: Omega, Patrol"),
        ("A,3,champion,yes", "The undead cannot"),
        ("A,3,omega,maybe", "Write yes or no"),
        ("A,,omega,", "required"),
        (",3,omega,", "required"),
        ("Total: 2,,,", "Only one cell"),
        ("Итого:,12,,", "a row of totals"),
        ("good,3,omega,", "Row 2 has the same name"),
        ('"A,3,omega,\nB,3,omega,', "never closed"),
    ],
)
def test_a_bad_row_gets_its_own_message_and_spoils_no_other(gm_client, pack, row, why):
    saved = f"Name,Age,Experience,Undead\nGood,3,omega,\n{row}\n"
    table = preview(gm_client, pack, saved).context["table"]
    assert [row.name for row in table.good] == ["Good"]
    assert [(row.number, why in row.problems[0]) for row in table.bad] == [(3, True)]


def test_a_workbook_does_not_pass_a_date_or_an_uncomputed_formula_for_a_number(gm_client, pack):
    saved = workbook(
        ["Name", "Age", "Wounds"],
        ["Good", 2.5, 10.0],
        ["Date", datetime.fromisoformat("2026-05-02"), 5],
        ["Formula", 3, "=2*5"],
    )
    table = preview(gm_client, pack, saved).context["table"]
    assert (table.good[0].sheet_data.build.age_months, table.good[0].sheet_data.build.wounds) == (
        30,
        10,
    )
    assert [row.name for row in table.bad] == ["Date", "Formula"]


def test_catalogue_entries_are_found_by_name_and_never_invented(gm_client, forum):
    for name in ("Slow, but sure", "Ёмкий"):
        EntryFactory(forum=forum, kind="trait", name=name)
    saved = 'Name;Traits\nA;"slow, but sure\nемкий"\nB;Wings\n'
    table = preview(gm_client, forum, saved).context["table"]
    assert len(table.good[0].sheet_data.entries) == 2
    assert "“Wings” is not in the catalogue" in table.bad[0].problems[0]


@pytest.mark.parametrize(
    ("saved", "why"),
    [
        (b"just,some\nwords,here", "No header found"),
        (b"Name,Strength\n", "no characters under the header"),
        ("Name,Strength,Сила\nA,1,2".encode(), "Two columns mean"),
        (b"PK\x03\x04 cut short", "cannot be read"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        (bytes(2 * 1024 * 1024 + 1), "at most 2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_table_is_refused_with_the_cause(gm_client, forum, saved, why):
    assert why in preview(gm_client, forum, saved).text


def test_the_preview_shows_all_that_was_read(gm_client, village):
    EntryFactory(forum=village, kind="clan", name="Reed house")
    page = preview(gm_client, village, "Name,Level,Clan,Health now\nOak,12,reed house,-1").text
    verdicts = page[page.index("Ready to add") : page.index("Add 1 character")]
    for read in ("Level: 12", "Reed house", "Health: −1/16", "weakened"):
        assert read in verdicts
