import random

import pytest
from django.urls import reverse

from characters.sheets import history
from characters.sheets.fighters import available_characters, character_fighter, quick_form
from characters.sheets.reading import Sheets
from characters.tables.exporting import exported, table_rows
from combat.systems.custom.figures import figures_of
from combat.systems.custom.rules.build import Build
from combat.systems.custom.rules.reading import ruleset_of
from forums.models import Forum
from forums.systems import CUSTOM
from tests.combat.systems.custom.files import NAMES, definition, system
from tests.combat.systems.custom.random_systems import RandomSystem
from tests.combat.systems.custom.sheets import claws, page, publish, shown, summary
from tests.factories.characters import ApplicationFactory, BeastFactory, CharacterFactory
from tests.factories.combat import make_fight_of_characters
from tests.factories.forums import ForumFactory
from tests.operations.archives import open_every_page
from tests.tabs import Tab


def figure(rules, label, **build):
    figures = figures_of(Build(**build), ruleset_of(rules)).values()
    return next((each.value, each.how) for each in figures if each.label == label)


@pytest.mark.parametrize(
    ("formula", "value", "how"),
    [
        ("10 + 2 * power", "16", "10 + 6 (2 × power)"),
        ("power / 2", "1.5", "power / 2"),
        ("(power)d6 + power - 5", "3d6 − 2", "(power)d6 + power − 5"),
        ("2 * (1d4 + power)", "2 × (1d4 + 3)", "2 × (1d4 + power)"),
        ("if(power > 2; 1d8; 1d4)", "1d8", "1d8 if power > 2, else 1d4"),
        ("best(2; (power)d6)", "best(2; 3d6)", "the best 2 of (power)d6"),
        ("1 / (power - other.power)", "depends on the opponent", None),
        ("power + bet", "3", "power + bet; depends on what is declared: bet"),
        ('if(stance = "low"; 1; 2)', "depends on what is declared: stance", None),
        ("10 / round", "depends on the round", "10 / the round's number"),
        ("6 / (power - 3)", "cannot be worked out", None),
    ],
)
def test_a_value_says_what_it_is_made_of(formula, value, how):
    rules = system(
        stats=[{"name": "power", "default": 3}],
        inputs=[{"name": "bet"}, {"name": "stance", "options": [{"name": "low"}]}],
        values=[{"name": "edge", "formula": formula}],
    )
    found = figure(rules, "Edge")
    assert found == (value, how or found[1])


def test_a_value_that_a_declared_option_only_adjusts_keeps_its_number():
    stances = [{"name": "open"}, {"name": "wary", "gives": {"guard": "1"}}]
    rules = system(
        values=[{"name": "guard", "formula": "2"}], inputs=[{"name": "stance", "options": stances}]
    )
    assert figure(rules, "Guard") == ("2", "depends on what is declared: stance")


def test_a_number_that_new_rules_remove_is_not_quoted_like_a_word():
    assert history.line("Luck", "3", "") == "Luck: 3 → —"


def test_what_an_option_gives_is_named_after_it():
    build = {"stats": {"strength": 2}, "choices": {"rank": ("warrior",)}}
    assert figure(claws(), "Strength", **build) == ("3", "2 + 1 (warrior)")
    assert figure(claws(), "Blow", **build) == ("1d6 + 3", "strength + 1d6 (warrior)")


def test_values_that_double_each_others_dice_stay_short():
    values = [{"name": "v0", "formula": "1d6"}]
    values += [{"name": f"v{n + 1}", "formula": f"v{n} + v{n}"} for n in range(30)]
    assert len(figure(system(values=values), "V30")[0]) <= 60


@pytest.mark.parametrize("name", NAMES)
def test_every_sample_has_working_pages(gm, gm_client, name):
    forum = ForumFactory(owner=gm, definition=definition(name))
    assert page(gm_client, "characters:new", forum).send(name="Alder").status_code == 302
    alder = forum.character_set.get()
    assert summary(alder).standing.label == ""
    for route in ("detail", "card"):
        assert gm_client.get(reverse(f"characters:{route}", args=[alder.public_id])).content


def test_the_live_form_counts_points_and_checks_requirements(clan, gm_client):
    typed = {"name": "A", "stat-strength": "2", "stat-level": "1", "choice-traits": "quick"}
    path = reverse("characters:new", args=[clan.public_id])
    live = gm_client.post(path, typed | {"preview": "1"}, headers={"HX-Request": "true"}).text
    assert "Points left: 5 of 7" in live
    assert "“quick” can be chosen only if agility ≥ 3." in live


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"stat-strength": "6"}, "“strength” is a whole number from 0 to 5."),
        ({"stat-strength": "4", "stat-agility": "3"}, "Take back 1."),
    ],
)
def test_a_character_keeps_to_the_limits_and_a_monster_need_not(clan, gm_client, typed, cause):
    new = page(gm_client, "characters:new", clan)
    assert cause in new.refused(name="A", **typed).text
    assert new.send(name="A", unlimited="on", **typed).status_code == 302
    page(gm_client, "characters:new_beast", clan).send(name="Bear", **typed)
    assert shown(clan.beast_set.get())["Strength"] == typed["stat-strength"]
    made_up = quick_form(clan, {"name": "Wolf", **typed})
    assert made_up.fighter()["sheet"]["strength"] == int(typed["stat-strength"])


def test_an_applicant_cannot_set_what_is_the_gms(clan, client, gm_client):
    sneaked = {"stat-level": "9", "choice-rank": "warrior", "unlimited": "on", "extra_points": "9"}
    form = page(client, "characters:apply", clan)
    assert not sneaked.keys() & form.form().fields.keys()
    assert "quick — Strikes first. (only if agility ≥ 3)" in form.text
    form.send(name="Alder", player_name="P", **sneaked, **{"stat-strength": "5"})
    page(gm_client, "characters:review", clan.application_set.get()).send(verdict="approved")
    sheet = shown(clan.character_set.get())
    assert (sheet["Level"], sheet["Rank"], sheet["Points allocated"]) == ("0", "pupil", "5 of 6")


def test_a_gms_words_stay_text(gm, gm_client, client):
    markup = "<b>x</b>"
    rules = claws(name=markup)
    rules["stats"][0]["text"] = rules["choices"][0]["text"] = markup
    rules["choices"][0]["options"][0] |= {"name": markup, "id": f'"{markup}'}
    rules["choices"][1]["options"][0]["text"] = markup
    forum = ForumFactory(owner=gm, definition=rules)
    alder = CharacterFactory(forum=forum)
    for tab in (
        page(client, "characters:apply", forum),
        page(client, "characters:detail", alder),
        page(gm_client, "characters:edit", alder),
        page(gm_client, "characters:grow", alder, "choices"),
        page(gm_client, "characters:table", forum),
    ):
        assert markup not in tab.text
        assert "&lt;b&gt;x" in tab.text


def test_a_gms_raise_brings_the_points_that_it_needs(clan, gm_client):
    alder = CharacterFactory(forum=clan, build={"stats": {"strength": 3, "agility": 2}})
    growing = page(gm_client, "characters:grow", alder, "stats")
    assert "from 0 to 5" in growing.refused(**{"stat-strength": "3"}).text
    growing.send(**{"stat-strength": "2"})
    assert "Strength: 3 → 5" in alder.history.get().lines
    assert shown(alder)["Points allocated"] == "7 of 7"


def test_a_new_rank_goes_into_the_history(alder, gm_client):
    page(gm_client, "characters:grow", alder, "choices").send(**{"choice-rank": "warrior"})
    assert {"Rank: pupil → warrior", "Blow: 1d4 → 1d6 + 1"} <= {*alder.history.get().lines}


def test_everyones_rest_wakes_those_who_are_out_only_when_asked(clan, gm_client):
    hurt, down = (CharacterFactory(forum=clan, build={"pools": {"health": n}}) for n in (4, 0))
    assert (available_characters(clan), summary(down).standing.label) == ([hurt], "down")
    page(gm_client, "characters:grow_everyone", clan, "heal").send(**{"pool-health": "3"})
    assert [shown(each)["Health"] for each in (hurt, down)] == ["7/10", "0/10"]
    page(gm_client, "characters:grow_everyone", clan, "rest").send(even_out="on")
    assert [shown(each)["Health"] for each in (hurt, down)] == ["10/10", "10/10"]


def test_rest_leaves_a_store_that_checks_fill_unless_the_gm_says_otherwise(gm, gm_client):
    hunt = {"name": "Hunt", "kind": "check", "target": "self"}
    rules = system(
        pools=[
            {"name": "health", "max": "10", "carries": True},
            {"name": "prey", "max": "9", "start": "0", "carries": True},
            {"name": "rage", "max": "9", "start": "0", "carries": True},
        ],
        actions=[
            {"name": "Snarl", "target": "self", "steps": [{"gain": "rage", "amount": "1"}]},
            hunt | {"steps": [{"gain": "prey", "amount": "1"}]},
        ],
    )
    forum = ForumFactory(owner=gm, definition=rules)
    alder = CharacterFactory(forum=forum, build={"pools": {"health": 4, "prey": 3, "rage": 2}})
    page(gm_client, "characters:grow_everyone", forum, "rest").send()
    assert [shown(alder)[name] for name in ("Health", "Prey", "Rage")] == ["10/10", "3/9", "0/9"]
    birch = CharacterFactory(forum=forum, build={"pools": {"health": 4, "prey": 3}})
    page(gm_client, "characters:grow", birch, "rest").send(**{"pool-prey": ""})
    assert shown(birch)["Prey"] == "0/9"


def test_wounds_that_count_up_heal_downward_and_a_lower_limit_fells_nobody(gm, gm_client):
    rules = system(
        stats=[{"name": "grit", "default": 6}],
        pools=[{"name": "wounds", "max": "grit", "start": "0", "carries": True}],
        out=[{"when": "wounds >= grit", "as": "down"}],
    )
    forum = ForumFactory(owner=gm, definition=rules)
    alder = CharacterFactory(forum=forum, build={"pools": {"wounds": 5}})
    page(gm_client, "characters:grow", alder, "heal").send(**{"pool-wounds": "1"})
    assert character_fighter(forum.character_set.get())["start"] == {"wounds": 4}
    page(gm_client, "characters:edit", alder).send(**{"stat-grit": "3"})
    assert shown(alder)["Wounds"] == "2/3"


def test_a_formula_that_fails_for_a_sheet_is_a_problem_and_breaks_no_page(clan, gm, gm_client):
    alder = CharacterFactory(forum=clan)
    make_fight_of_characters(clan)
    BeastFactory(forum=clan), ApplicationFactory(forum=clan)
    publish(clan, claws(pools=[{"name": "health", "max": "12 / agility"}]), gm)
    open_every_page(gm_client, clan)
    assert available_characters(clan) == []
    beast = clan.beast_set.get().public_id
    pair = {"row": [1, 2], "row1-who": beast, "row2-who": beast, "row2-side": "2"}
    new_fight = page(gm_client, "combat:new", clan).refused(button="start", **pair)
    assert "“12 / agility” cannot be worked out" in new_fight.text
    editing = page(gm_client, "characters:edit", alder)
    assert "“12 / agility” cannot be worked out" in editing.refused(name="B").text
    editing.send(**{"stat-agility": "2"})
    assert shown(alder)["Health"] == "6"


def test_a_table_comes_back_whatever_things_are_called(gm, gm_client):
    rules = claws(budget=None)
    rules["stats"].append({"name": "description"})
    blades = [{"name": "sword (long)"}, {"name": "sword (short)"}, {"name": "no"}]
    rules["choices"].append({"name": "blade", "options": blades})
    here, there = (ForumFactory(owner=gm, definition=rules) for _forum in range(2))
    build = {
        "stats": {"agility": 3, "description": 7},
        "choices": {"blade": ["sword (short)"], "traits": ["quick", "tough"]},
        "pools": {"health": 4},
    }
    alder = CharacterFactory(forum=here, build=build, description="Tall")
    assert "Description on the sheet" in next(table_rows(here, exported(here)))
    path = reverse("characters:download", args=[here.public_id, "characters", "csv"])
    text = gm_client.get(path).getvalue().decode("utf-8-sig")
    table = page(gm_client, "characters:table", there)
    Tab(gm_client, table.path, table.send(pasted=text)).send()
    copy = there.character_set.get()
    assert (shown(copy), copy.description) == (shown(alder), "Tall")


def test_the_catalogue_offers_only_the_bestiary(clan, gm_client):
    assert "catalogue/new/" not in page(gm_client, "characters:catalogue", clan).text
    new_move = reverse("characters:new_entry", args=[clan.public_id, "move"])
    assert gm_client.get(new_move).status_code == 404


def test_any_sheet_of_any_system_can_be_shown(request):
    shown_figures = 0
    for seed in range(request.config.getoption("runs") or 60):
        chance = random.Random(seed)
        sheets = Sheets(Forum(system=CUSTOM, definition=RandomSystem(chance).file()))
        it = sheets.system.ruleset.definition
        build = Build(
            stats={each.identity: chance.choice([0, 1, -3, 200, 10**9]) for each in it.stats},
            choices={each.identity: (chance.choice(each.options).identity,) for each in it.choices},
            pools={each.identity: chance.randint(-5, 50) for each in it.pools},
        )
        sheet_data = sheets.sheet_data(build, ())
        figures = sheets.summary(sheet_data).figures
        assert all(figure.label and figure.value for figure in figures)
        assert all(sheets.problems(sheet_data))
        shown_figures += len(figures)
    assert shown_figures > 150
