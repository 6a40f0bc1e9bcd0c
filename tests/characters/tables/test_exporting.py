import io
import random
from dataclasses import replace
from datetime import timedelta

import pytest
from django import forms
from django.urls import reverse
from openpyxl import load_workbook

from characters.demo import populate
from characters.models import Character
from characters.sheets.forms import CharacterForm
from characters.sheets.reading import Sheets
from characters.sheets.services import character_create
from characters.sheets.sheet_form import sheet_form
from characters.systems.fields import LineField, TextField
from tests.characters.tables.pages import bring_in, confirm, download, preview
from tests.factories.characters import CharacterFactory, EntryFactory
from tests.factories.forums import ForumFactory

# What means something to CSV, to XML, to a spreadsheet or to the import itself.
AWKWARD = [
    *"\"';,|\t\n=+-—@#:<&/\\ \x0b\x1a\x1f\x85\xa0\u200b\u2028\ufeff\uffff\ufffd",
    *("\r\n", '""', '";"', "'-", "'=", "=1+1", "_x000D_", "_x005F_", "x005F_", "&amp;", "]]>"),
    *("Итого", "Sum", "Total: 2", "Name", "Имя", "нет", "no", "TRUE", "#N/A", " и ", " and "),
    *("007", "1e5", "2,5", "31.12.2030", "Ёж", "Renée", "🐺", "(ветвь)", "_x0041"),
]


def stored():
    return {
        each.name: (
            [getattr(each, name) for name in CharacterForm.stored],
            each.build,
            {*each.entries.all()},
        )
        for each in Character.objects.prefetch_related("entries")
    }


def awkward(chance):
    return "".join(chance.choices(AWKWARD, k=chance.choice([1, 1, 2, 6])))


def typed_into(field, chance, today):
    if isinstance(field, LineField | TextField):
        return awkward(chance)
    if isinstance(field, forms.URLField):
        return "https://forum.example/profile?u=1&n=Ёж;a,b"
    if isinstance(field, forms.BooleanField):
        return chance.random() < 0.3
    if isinstance(field, forms.DateField):
        return today + timedelta(days=chance.randint(1, 999))
    if isinstance(field, forms.ChoiceField):
        keys = [key for key, _label in field.choices]
        picked = chance.sample(keys, chance.randint(1, 2))
        return picked if isinstance(field, forms.MultipleChoiceField) else picked[0]
    if isinstance(field, forms.IntegerField):
        return chance.randint(max(field.min_value, -9), min(field.max_value, 12))
    return f"{chance.uniform(0, 12):.1f}"


def fill_forum(forum, gm, chance, count):
    """With whatever the sheet form takes, and with what only play leaves on a sheet."""
    sheets = Sheets(forum)
    for kind in sheets.kinds:
        for name in ("-", "нет", "Дым", "Дым (густой)", "Дым, Ёж", "Ёж", '\'=Ёж и "уж"; 1/2'):
            EntryFactory(forum=forum, kind=kind, name=name)
    options = {
        "sheets": sheets,
        "start": sheets.sheet_data(sheets.load({}), ()),
        "audience": "gm",
        "catalogue": list(forum.entry_set.all()),
    }
    form_class = sheet_form(CharacterForm, sheets)
    asked = {*CharacterForm.stored, *sheets.system.fields, *sheets.kinds}
    fields = {name: each for name, each in form_class(**options).fields.items() if name in asked}
    while forum.character_set.count() < count:
        data = {
            name: typed_into(field, chance, sheets.today)
            for name, field in fields.items()
            if field.required or chance.random() < (0.3 if name in form_class.rare else 0.7)
        }
        form = form_class(data, **options)
        if form.is_valid() and not forum.character_set.called(form.details()["name"]).exists():
            sheet_data = form.sheet_data
            if forum.system == "shinobi":
                rested = replace(sheet_data.build, chakra_fifths=chance.randrange(5))
                sheet_data = sheet_data.with_build(rested)
            details = form.details() | {"is_npc": chance.random() < 0.5}
            character_create(forum=forum, details=details, sheet_data=sheet_data, user=gm)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("system", ["duel", "wolves", "shinobi"])
def test_whatever_is_exported_is_imported_the_same(gm, gm_client, system, seed):
    forum = ForumFactory(owner=gm, system=system)
    fill_forum(forum, gm, chance := random.Random(f"{system} {seed}"), 30)
    before, languages = stored(), chance.sample(["en", "ru"], 2)
    for extension, language in zip(["csv", "xlsx"], languages, strict=True):
        gm_client.cookies["django_language"] = language
        saved = download(gm_client, forum, extension)
        Character.objects.all().delete()
        gm_client.cookies["django_language"] = chance.choice(languages)
        page = preview(gm_client, forum, saved)
        table = page.context["table"]
        assert (table.bad, table.guessed, table.ignored) == ([], [], [])
        assert not table.accepted.doubtful_encoding
        confirm(gm_client, forum, page.context["previewed"])
        assert stored() == before


def test_a_forum_too_large_for_one_file_is_offered_in_parts_that_import(gm_client, forum):
    for _character in range(60):
        CharacterFactory(forum=forum, description='я"' * 5_000, notes="ё" * 10_000)
    before = stored()
    whole = download(gm_client, forum, "csv")
    assert whole.count(b"\r\n") == 61
    assert "at most 2 MB" in preview(gm_client, forum, whole).text
    page = gm_client.get(reverse("characters:table", args=[forum.public_id]))
    assert page.text.count("?part=") == 2
    parts = [download(gm_client, forum, "csv", part=number) for number in (1, 2)]
    Character.objects.all().delete()
    for part in parts:
        bring_in(gm_client, forum, part)
    assert stored() == before


def test_a_part_has_no_more_rows_than_an_import_takes(gm_client, forum, monkeypatch):
    monkeypatch.setattr("characters.tables.exporting.MAX_TABLE_ROWS", 2)
    CharacterFactory.create_batch(5, forum=forum)
    parts = [download(gm_client, forum, "csv", part=number) for number in (1, 2, 3)]
    assert [part.count(b"Fighter") for part in parts] == [2, 2, 1]
    url = reverse("characters:download", args=[forum.public_id, "characters", "csv"])
    assert gm_client.get(url, {"part": 4}).status_code == 404


@pytest.mark.parametrize(
    ("system", "extension", "language"),
    [
        ("duel", "csv", "en"),
        ("wolves", "csv", "ru"),
        ("wolves", "xlsx", "en"),
        ("shinobi", "xlsx", "ru"),
    ],
)
def test_the_demo_comes_back_the_same(gm, gm_client, system, extension, language, monkeypatch):
    monkeypatch.setattr("characters.demo.portrait", lambda *_: b"")
    forum = ForumFactory(owner=gm, system=system)
    populate(forum, gm)
    CharacterFactory(forum=forum, name="=1+1", description='\'-2 "quoted";\nnext', notes="-")
    gm_client.cookies["django_language"] = language
    before, saved = stored(), download(gm_client, forum, extension)
    Character.objects.all().delete()
    bring_in(gm_client, forum, saved)
    assert stored() == before


def test_exported_text_never_becomes_a_formula(gm_client, forum):
    CharacterFactory(forum=forum, name="=1+1", player_name="@home", notes="+7")
    assert '"\'=1+1","\'@home"' in download(gm_client, forum, "csv").decode()
    sheet = load_workbook(io.BytesIO(download(gm_client, forum, "xlsx"))).active
    assert (sheet["A2"].value, sheet["A2"].data_type) == ("=1+1", "s")


def test_the_template_is_just_the_header(gm_client, forum):
    CharacterFactory(forum=forum)
    (header,) = download(gm_client, forum, "csv", "template").decode("utf-8-sig").splitlines()
    assert header.startswith('"Name","Player","Points granted","Strength"')
