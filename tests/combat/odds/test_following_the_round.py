"""The odds on the page follow the draft for a GM, and only the log for everyone else."""

import random

import pytest
from django.urls import reverse

from combat.drafting.preview import RoundPreview
from combat.models import Declaration, Encounter
from combat.odds import cache, fight, stored_fight
from combat.odds.effort import MILLISECOND
from combat.services.drafts import draft_of, draft_save, draft_type
from combat.services.encounters import Entrant
from combat.services.players import player_link_issue
from combat.services.preamble import fighters_join
from combat.services.rounds import round_resolve, round_undo
from combat.systems.shinobi.odds.solver import ShinobiOdds
from forums.markup.spans import plain_text
from tests.combat.gm_page import dice, text_of
from tests.combat.helpers import SYSTEMS
from tests.combat.odds.test_fight_odds import fragment
from tests.combat.odds.test_plans import CASTER, THROWER
from tests.combat.random_fights import RandomFight
from tests.conftest import client_of
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight, make_fight_of_characters
from tests.factories.forums import ForumFactory, MembershipFactory

MISSES = dice(f1_attack=1, f2_attack=1)
THROWS = {"f1-weapon": "shuriken"}


@pytest.fixture
def encounter(gm):
    forum = ForumFactory(owner=gm, system="shinobi")
    encounter = make_fight(forum, {"name": "Spark", **THROWER, **CASTER}, {"name": "Boulder"})
    encounter.show_odds = True
    encounter.save()
    return encounter


def enter(encounter, typed):
    draft_type(draft=draft_of(encounter), typed=typed)


def resolve(encounter, typed):
    enter(encounter, typed)
    round_resolve(preview=RoundPreview(encounter, draft_of(encounter)))


def rule(encounter, **ruling):
    draft = draft_of(encounter)
    draft.rulings.append({"fighter": "f2", "reason": "Mud", **ruling})
    draft_save(draft=draft)


def figures(client, encounter):
    return [share.figure for share in fragment(client, encounter).context["present"]["shares"]]


def words(client, encounter):
    return text_of(fragment(client, encounter))


def test_a_plan_that_nobody_declared_is_named_and_not_called_exact(gm_client, encounter):
    text = words(gm_client, encounter)

    assert "not what the players declare" in text
    assert "Spark: every round, punch (1d4)." in text
    assert "Exact" not in text


def test_the_forecast_tells_what_the_other_weapon_would_do(gm, gm_client):
    forum = ForumFactory(owner=gm, system="shinobi")
    spark = CharacterFactory(forum=forum, name="Spark", build=THROWER["shifts"])
    form = {"row": [1, 2], "row1-who": spark.public_id}
    form["row2-who"] = CharacterFactory(forum=forum).public_id

    text = text_of(gm_client.post(reverse("combat:forecast", args=[forum.public_id]), form))

    assert "Spark: shuriken (1d4) every round would win 93% of fights." in text
    assert "Exact" not in text


def test_the_gm_sees_the_draft_and_then_everyone_sees_the_round(gm_client, client, encounter):
    before = words(client, encounter)
    enter(encounter, THROWS)

    assert figures(gm_client, encounter) == ["93%", "7%"]
    text = words(gm_client, encounter)
    assert "Spark → Boulder: hits 70% of the time." in text
    assert "Exact, if they keep to this plan." in text
    assert "Only GMs see these figures." in text
    assert words(client, encounter) == before

    resolve(encounter, MISSES)
    assert figures(client, encounter) == ["93%", "7%"]
    assert "the declarations of round 1" in words(client, encounter)


def test_an_undone_round_is_a_secret_draft_again(gm, gm_client, client, encounter):
    resolve(encounter, THROWS | MISSES)
    figures(client, encounter)
    round_undo(encounter=encounter, user=gm)

    assert (figures(gm_client, encounter)[0], figures(client, encounter)[0]) == ("93%", "2%")


def test_the_last_rounds_technique_counts_until_the_draft_is_touched(gm_client, encounter):
    resolve(encounter, {"f1-move": "Fireball"} | MISSES)
    assert "Spark: every round, the technique “Fireball”" in words(gm_client, encounter)

    enter(encounter, THROWS)
    assert "Spark: every round, shuriken (1d4)." in words(gm_client, encounter)


def test_the_chart_and_the_closing_post_follow_what_was_thrown(client, encounter):
    resolve(encounter, THROWS | MISSES)

    assert fragment(client, encounter).context["chart"].rows[0] == (0, ["93%", "7%"])
    assert "Spark — 93%" in plain_text(stored_fight.closing_lines(encounter)[0].content)


def test_a_pending_ruling_counts_for_the_gm_alone(gm_client, client, encounter):
    before = words(client, encounter)
    rule(encounter, do="change", pool="health", amount=-17)

    assert figures(gm_client, encounter)[0] == "100%"
    assert "This round's rulings are counted." in words(gm_client, encounter)
    assert words(client, encounter) == before


def test_a_ruling_that_ends_the_fight_leaves_no_plan(gm_client, encounter):
    rule(encounter, do="leave", how="fled")

    assert figures(gm_client, encounter) == ["100%", "0%"]
    assert "every round" not in words(gm_client, encounter)


def test_a_ruling_counts_once_its_die_is_in(gm_client, encounter):
    rule(encounter, do="impose", effect={"kind": "damage", "amount": "1d20"})
    text = words(gm_client, encounter)
    assert "A ruling waits for its dice." in text
    assert "Exact" not in text

    enter(encounter, dice(f2_effect=20))
    assert figures(gm_client, encounter) == ["100%", "0%"]


def test_a_hidden_newcomer_counts_for_the_gm_and_leaves_no_public_trace(
    gm_client, client, encounter, monkeypatch
):
    monkeypatch.setattr(stored_fight, "PRESENT_WORK", 300 * MILLISECOND)
    before = words(client, encounter)
    boss = Entrant({"name": "Boss", "level": 60, "hidden": True}, "1")
    fighters_join(encounter=encounter, draft=draft_of(encounter), entrants=[boss])

    assert "Newcomers are counted: Boss." in words(gm_client, encounter)
    assert fragment(gm_client, encounter).context["present"]["shares"][0].chance > 0.9
    assert words(client, encounter) == before


def test_a_draft_with_a_mistake_falls_back_on_the_last_round(gm_client, encounter):
    resolve(encounter, THROWS | MISSES)
    enter(encounter, {"f1-weapon": "custom", "f1-damage": "lots"})

    assert figures(gm_client, encounter)[0] == "93%"
    assert "its declarations are not counted" in words(gm_client, encounter)


def test_a_linked_player_who_has_not_declared_is_named(gm_client, forum):
    heron, marten = (CharacterFactory(forum=forum, name=name) for name in ("Heron", "Marten"))
    encounter = make_fight_of_characters(forum, heron, marten)
    Encounter.objects.update(players_act=True)
    for character in (heron, marten):
        player_link_issue(character=character)
    enter(encounter, {"f1-agility": "2"})
    Declaration.objects.create(draft=draft_of(encounter), fighter="f1", by_player=True)

    text = words(gm_client, encounter)

    assert "Heron: every round, attack, agility +2." in text
    assert "assumed to go on as before: Marten." in text
    assert "Exact" not in text


def test_dice_and_words_set_off_no_work(gm_client, encounter, monkeypatch):
    enter(encounter, THROWS)
    before, rows = words(gm_client, encounter), encounter.cached_odds.count()
    monkeypatch.delattr(ShinobiOdds, "solve")
    monkeypatch.delattr(fight, "next_checks")

    enter(encounter, MISSES | {"words": "Rain", "f1-note": "from the roof"})

    assert (words(gm_client, encounter), encounter.cached_odds.count()) == (before, rows)


def test_changing_a_declaration_does_not_pile_up_rows(gm_client, encounter, monkeypatch):
    monkeypatch.setattr(stored_fight, "KEPT_OF_THE_PRESENT", 4)

    for damage in range(1, 6):
        enter(encounter, {"f1-weapon": "custom", "f1-damage": str(damage)})
        figures(gm_client, encounter)

    assert encounter.cached_odds.count() == 4


def test_a_system_without_a_plan_says_that_it_ignores_declarations(gm_client, encounter):
    class Fixed(ShinobiOdds):
        def following(self, declared):
            return self

    enter(encounter, THROWS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cache, "odds_of", Fixed)
        assert "not what the players declare" in words(gm_client, encounter)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("system", SYSTEMS)
def test_any_round_has_odds(system, seed, db, server_faces, monkeypatch):
    for limit in ("PRESENT_WORK", "PAST_WORK"):
        monkeypatch.setattr(stored_fight, limit, 30 * MILLISECOND)
    monkeypatch.setattr(cache, "WIDEST_ERROR", 1)
    played = RandomFight(system, random.Random(f"odds{system}{seed}"))
    encounter, client = played.encounter, client_of(MembershipFactory(forum=played.forum).user)

    while not encounter.finished and encounter.round_count < 5:
        preview = played.fill()
        preview.draft.touched = True
        preview.draft.save()
        page = client.get(reverse("combat:odds", args=[encounter.public_id]))
        if present := page.context["present"]:
            assert sum(share.chance for share in present["shares"]) == pytest.approx(1, abs=1e-3)
        else:
            assert page.context["too_large"]
        round_resolve(preview=preview)


def test_a_ruling_does_not_turn_the_forms_defaults_into_declarations(gm_client, encounter):
    draft = draft_of(encounter)
    draft.rulings = [{"do": "change", "fighter": "f2", "pool": "health", "amount": -1}]
    draft_save(draft=draft)
    text = text_of(fragment(gm_client, encounter))
    assert "The plan is a standard one, not what the players declare." in text
    assert "Exact" not in text
