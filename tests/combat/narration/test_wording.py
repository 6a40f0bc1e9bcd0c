"""What a GM and the players read, in Russian, word for word."""

import re

import pytest
from django.utils import translation

from combat.display.declared import in_words, players_controls
from combat.drafting.fields import as_values
from combat.drafting.questions import Questionnaire
from combat.forms.rulings import ChangeForm
from combat.models import Encounter
from combat.services.players import player_link_issue
from tests.combat.gm_page import HIT, GmPage, dice
from tests.factories.characters import CharacterFactory
from tests.factories.combat import BLIGHT, GREY, ONIWA, RYUGA, make_fight, make_fight_of_characters
from tests.factories.forums import ForumFactory

pytestmark = pytest.mark.django_db

TRIPPING = ONIWA | {"moves": [{"name": "Подсечка", "effects": [{"kind": "sure_hit"}]}]}
CLAUSES = [
    ("duel", (), {"do": "defend", "agility": 2}, "оборона, ловкость +2"),
    ("duel", (ONIWA, RYUGA, RYUGA | {"name": "Барсук"}), {}, "атака, цель — Рюга"),
    ("duel", (TRIPPING, RYUGA), {"move": "Подсечка"}, "атака, приём «Подсечка»"),
    ("duel", (), {"no_dodge": True}, "атака, не уклоняется"),
    ("wolves", (), {}, "продолжает бой"),
    ("wolves", (BLIGHT, GREY), {"horror": True}, "пускает в ход хоррор-дайс"),
    ("wolves", (), {"drop1": "age"}, "если терять дайс, то возраст d4"),
    ("shinobi", (), {"side": "move"}, "атака, кулак (1d4), заодно движение"),
    (
        "shinobi",
        (),
        {"do": "wait", "trigger": "Враг подойдёт на 100%"},
        "ожидание, сигнал — «Враг подойдёт на 100%», затем атака, кулак (1d4)",
    ),
    (
        "shinobi",
        (),
        {"do": "prepare", "note": "Печати", "chakra": 3},
        "подготовка, «Печати», ценой 3 ед. чакры",
    ),
]


def lines(post):
    return post.replace("\N{WORD JOINER}", "").splitlines()


@pytest.mark.parametrize(("system", "sheets", "answers", "said"), CLAUSES)
def test_a_declaration_reads_as_a_phrase(system, sheets, answers, said):
    fight = make_fight(ForumFactory(system=system), *sheets)
    with translation.override("ru"):
        table = Questionnaire(fight.current, as_values("f1", answers))
        fight.system.ask(table)
        assert in_words(players_controls(table.fighters[0]), fight.system.wording) == said


def test_a_reminder_names_each_late_player_once(gm, gm_client):
    forum = ForumFactory(owner=gm, language="ru")
    characters = [CharacterFactory(forum=forum, name=name) for name in ("Цапля", "Куница")]
    for character in characters:
        player_link_issue(character=character)
    gm_page = GmPage(gm_client, make_fight_of_characters(forum, *characters))
    Encounter.objects.update(players_act=True)
    assert lines(gm_page.get("reminder").posts["post"]) == [
        "[b]Раунд 1.[/b]",
        "[b]Цапля[/b] и [b]Куница[/b], напоминаем: ход за вами. "
        "Заявите действие и распределите два очка. Заявку подайте по своей личной ссылке.",
    ]


def test_a_cause_stays_inside_its_sentence(open_gm_page):
    gm_page = open_gm_page(language="ru")
    gm_page.submit("ruling", "leave", fighter="f2", how="fled", reason="Обвал.")
    post = gm_page.resolve({}).posts["result"]
    assert lines(post)[1] == "[b]Рюга[/b] бежит с поля боя (Обвал)."


def test_a_groups_outcomes_are_a_list_and_not_a_wall_of_bold(open_gm_page):
    sheets = [{"name": name, "side": str(at // 3)} for at, name in enumerate("АБВГДЕ")]
    gm_page = open_gm_page("duel", *sheets, language="ru", post_style={"plain": True})
    winners = {f"f{at}_{stat}": 6 for at in (1, 2, 3) for stat in ("reaction", "agility")}
    losers = {f"f{at}_{stat}": 1 for at in (4, 5, 6) for stat in ("reaction", "agility")}
    post = gm_page.resolve(dice(**winners, **losers)).posts["result"]
    assert lines(post)[:2] == ["[b]Раунд 1.[/b]", "А попадает. Г получает 1 единицу урона."]


@pytest.mark.parametrize(
    ("system", "choices"),
    [
        ("wolves", ["урон", "лечение"]),
        ("shinobi", ["урон", "лечение", "чакра убывает", "чакра восполняется"]),
    ],
)
def test_the_gm_hurts_or_heals_in_plain_words(system, choices):
    with translation.override("ru"):
        form = ChangeForm(None, state=make_fight(ForumFactory(system=system)).current)
    assert [label for _value, label in form.fields["change"].choices] == choices


def test_the_menu_offers_to_lift_an_effect_only_while_there_is_one(gm_page):
    assert "Lift an effect" not in gm_page.page.text
    gm_page.submit("ruling", "effect", fighter="f2", kind="bonus:damage", amount="1", reason="Mud")
    assert "Lift an effect" in gm_page.page.text
    assert "Lift an effect" not in gm_page.resolve(HIT).text


def test_replacing_a_roll_says_whose_it_is(gm_page):
    gm_page.press("roll:die-f2-reaction-0")
    assert re.search(
        r"Round 1\. Рюга, reaction: a d6 showed \d", gm_page.get("replace_roll", 1).text
    )


def test_the_inbox_tells_unposted_fights_apart_by_their_forum(gm_page, gm_client):
    gm_page.resolve(HIT, HIT)
    card = gm_client.get("/inbox/").text.partition("Resolved, but not posted")[2].split("<form")[0]
    assert gm_page.encounter.forum.name in card
    assert "2 rounds are not posted" in card


@pytest.mark.parametrize(
    ("rounds", "told"),
    [
        (1, "Прежний пост за раунд 1 больше не в силе."),
        (2, "Прежние посты за раунды 1, 2 больше не в силе."),
    ],
)
def test_a_correction_notice_counts_its_outdated_posts(open_gm_page, rounds, told):
    gm_page = open_gm_page(language="ru")
    gm_page.resolve(*[HIT] * rounds)
    gm_page.submit("whole")
    gm_page.correct(1, {"f1-strength": "2"})
    [part] = gm_page.get("notice", gm_page.encounter.corrections.get().pk).context["parts"]
    assert told in lines(part.source)
