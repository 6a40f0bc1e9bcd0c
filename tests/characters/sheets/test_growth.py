from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from characters.models import Character
from characters.sheets.fighters import character_fighter
from characters.sheets.services import character_change, roster_grow, roster_version
from combat.systems.shinobi.rules import build as shinobi
from combat.systems.wolves.growth import GrowOlder
from combat.systems.wolves.rules import build as wolves
from forums.errors import Stale
from forums.models import Forum
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight_of_characters


def grow(client, character, step, **typed):
    response = client.post(reverse("characters:grow", args=[character.public_id, step]), typed)
    character.refresh_from_db()
    return response


def days_pass(monkeypatch, forum, days):
    later = forum.today() + timedelta(days=days)
    monkeypatch.setattr(Forum, "today", lambda forum: later)


def test_points_are_granted_once_for_a_double_tap(gm_client, forum):
    character = CharacterFactory(forum=forum)
    for _tap in range(2):
        grow(gm_client, character, "points", points=2, version=0, reason="Came of age")
    assert character.build == {"budget": 5}


def test_a_prize_holds_through_its_last_day_and_lapses_by_itself(
    client, gm_client, pack, monkeypatch
):
    wolf = CharacterFactory(forum=pack, build={"experience": "patrol"})
    until = pack.today() + timedelta(days=3)
    grow(gm_client, wolf, "title", rank="champion", source="prize", until=until)
    days_pass(monkeypatch, pack, 3)
    assert character_fighter(wolf)["experience"] == "champion"

    days_pass(monkeypatch, pack, 1)
    assert character_fighter(wolf)["experience"] == "patrol"
    lapse = client.get(wolf.get_absolute_url()).context["sheet"].recent_changes[0]
    assert "Experience: Champion (d6) → Patrol (d3)" in lapse.lines

    grow(gm_client, wolf, "age", months=1)
    assert [change.lines for change in wolf.history.filter(author="")] == [lapse.lines]
    assert len(client.get(wolf.get_absolute_url()).context["sheet"].recent_changes) == 3


@pytest.mark.parametrize(
    ("build", "typed", "why"),
    [
        (
            {},
            {"rank": "champion", "source": "herald"},
            "An office can make a skilled fighter",
        ),
        ({}, {"rank": "champion", "source": "prize"}, "needs a last day"),
        ({}, {"rank": "champion", "source": "prize", "until": "2001-01-01"}, "today or later"),
        ({"undead": True}, {"rank": "skilled_fighter"}, "The undead cannot"),
        ({"experience": "champion"}, {"rank": "skilled_fighter"}, "already holds"),
    ],
)
def test_a_title_against_the_rules_is_refused(gm_client, pack, build, typed, why):
    wolf = CharacterFactory(forum=pack, build=build)
    assert why in grow(gm_client, wolf, "title", **typed).text
    assert wolf.build == build


def test_a_gamma_is_a_skilled_fighter_and_a_quest_can_still_make_a_champion(gm_client, pack):
    wolf = CharacterFactory(forum=pack)
    grow(gm_client, wolf, "title", rank="skilled_fighter", source="left_paw")
    assert character_fighter(wolf)["experience"] == "skilled_fighter"
    grow(gm_client, wolf, "title", rank="champion", source="quest")
    assert character_fighter(wolf)["experience"] == "champion"


def test_the_slain_rise_on_the_named_day_without_their_title():
    day = date(2030, 5, 1)
    slain = wolves.Build(experience="patrol", office="herald", dead=True, rising=True, rises_on=day)
    assert wolves.as_of(slain, day - timedelta(days=1)) == slain
    assert wolves.as_of(slain, day) == wolves.Build(experience="patrol", undead=True)


@pytest.mark.parametrize(
    ("held", "rank"),
    [
        ({"experience_prize": "champion", "experience_until": date(2030, 5, 2)}, "omega"),
        ({"experience": "skilled_fighter"}, "warrior"),
        ({"experience": "champion", "office": "herald"}, "warrior"),
    ],
)
def test_only_a_title_held_for_good_rises_as_a_warrior(held, rank):
    assert wolves.risen(wolves.Build(dead=True, **held)).current_experience == rank


def test_a_death_whose_rising_is_today_is_in_the_history(gm_client, pack):
    wolf = CharacterFactory(forum=pack)
    grow(gm_client, wolf, "death", rises_on=pack.today())
    died, rose = (line for line in wolf.history.get().lines if line.startswith("Condition"))
    assert died.startswith("Condition: slain")
    assert rose.endswith("→ undead")


def test_ageing_everyone_makes_as_many_queries_for_many_as_for_few(gm_client, pack):
    def queries(more):
        CharacterFactory.create_batch(more, forum=pack)
        url = reverse("characters:grow_everyone", args=[pack.public_id, "age"])
        typed = {"years": 1, "version": roster_version(pack), "reason": "Spring"}
        with CaptureQueriesContext(connection) as made:
            gm_client.post(url, typed)
        return len(made)

    assert queries(3) == queries(60)
    change = pack.character_set.latest("pk").history.get()
    assert (change.lines[0], change.reason) == ("Age: 2 years (d2) → 3 years (d3)", "Spring")


def test_a_sheet_saved_while_everyone_is_being_aged_is_not_overwritten(gm, pack):
    wolf = CharacterFactory(forum=pack)

    class Interrupted(GrowOlder):
        def grown(self, sheet_data):
            character_change(character=wolf, user=gm, details={"name": "Renamed"})
            return super().grown(sheet_data)

    form = Interrupted({"years": 1})
    assert form.is_valid()
    with pytest.raises(Stale):
        roster_grow(forum=pack, form=form, user=gm, reason="", version=roster_version(pack))
    assert Character.objects.get().build == {}


def test_a_prize_that_lapsed_before_the_rising_makes_no_warrior():
    slain = wolves.Build(
        experience_prize="champion", experience_until=date(2030, 4, 1), rises_on=date(2030, 5, 1)
    )
    assert wolves.as_of(slain, date(2031, 1, 1)).experience == "omega"


def test_the_whole_forum_ages_once_except_the_dead_and_the_archived(gm_client, pack):
    CharacterFactory(forum=pack, name="a", build={"age_months": 34})
    CharacterFactory(forum=pack, name="b", build={"age_months": 34, "dead": True})
    CharacterFactory(forum=pack, name="c", build={"age_months": 34}, archived=True)
    typed = {"months": 3, "version": roster_version(pack)}
    for _tap in range(2):
        gm_client.post(reverse("characters:grow_everyone", args=[pack.public_id, "age"]), typed)
    assert [wolf.build["age_months"] for wolf in pack.character_set.all()] == [37, 34, 34]


def test_five_short_rests_give_as_much_as_one_long_one():
    build = shinobi.Build(chakra=-5)
    for _hour in range(5):
        build = shinobi.rested(build, shinobi.Pools(10, 10, build.chakra, 16), hours=1)
    assert build.chakra == 11


def test_hours_restore_chakra_and_only_sleep_restores_health(gm_client, village):
    character = CharacterFactory(forum=village, build={"health": 2, "chakra": 1})
    grow(gm_client, character, "rest", hours=2)
    assert character.build == {"health": 2, "chakra": 5}
    grow(gm_client, character, "sleep")
    assert character.build == {}
    assert [change.lines[0] for change in character.history.all()] == ["Sleep", "Rest: 2 hours"]


def test_sleep_does_not_wake_the_dead(gm_client, village):
    character = CharacterFactory(forum=village, build={"health": -11})
    grow(gm_client, character, "sleep")
    assert character.build == {"health": -11}


def test_a_character_who_never_fought_can_be_deleted(gm_client, forum):
    character = CharacterFactory(forum=forum)
    gm_client.post(reverse("characters:delete", args=[character.public_id]))
    assert not Character.objects.exists()


def test_a_character_who_has_fought_is_archived_instead(gm_client, forum):
    character = CharacterFactory(forum=forum)
    make_fight_of_characters(forum, character, CharacterFactory(forum=forum))
    gm_client.post(reverse("characters:delete", args=[character.public_id]))
    character.refresh_from_db()
    assert character.archived
