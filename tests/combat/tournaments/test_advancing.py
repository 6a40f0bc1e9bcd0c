import pytest

from characters.ledger.fields import MAX_COUNT
from combat.drafting.preview import RoundPreview
from combat.services.drafts import draft_of, draft_save, draft_type
from combat.services.preamble import ruling_add
from combat.services.rounds import round_roll_and_resolve
from combat.tournaments import rolling_out, services
from combat.tournaments.advancing import tournament_advance
from combat.tournaments.prizes import Prize
from combat.tournaments.progress import Progress
from combat.tournaments.rolling_out import tournament_roll_out
from tests.combat.systems.custom.files import definition
from tests.combat.tournaments import playing
from tests.combat.tournaments.playing import cup_of, end, fight_of, places, reopen, running, win
from tests.factories.characters import extra_field
from tests.factories.combat import correct
from tests.factories.forums import ForumFactory


def withdraw(cup, name):
    services.seat_withdraw(tournament=cup, number=playing.number_of(cup, name))


def play_a_round(fight):
    round_roll_and_resolve(preview=RoundPreview(fight, draft_of(fight)))


def test_winners_advance_as_soon_as_both_are_known(forum):
    cup = cup_of(forum, "ABCDE")
    assert running(cup) == ["BC", "DE"]
    win(cup, "CB", "DE")
    assert running(cup) == ["AC"]
    win(cup, "AC", "DA")
    assert places(cup) == {"D": 1, "A": 2, "C": 3, "E": 3, "B": 5}
    assert fight_of(cup, "AD").title == f"A — D ({cup.title}, final)"


def test_a_drawn_fight_is_fought_again_until_it_is_reopened_and_won(forum, gm):
    cup = cup_of(forum, "AB")
    end(drawn := fight_of(cup, "AB"), None)
    assert running(cup) == ["AB"]
    reopen(drawn, gm)
    end(drawn, "2")
    assert places(cup) == {"B": 1, "A": 2}
    assert list(cup.fights.all()) == [drawn]


def test_a_reopened_fight_that_ends_as_before_keeps_the_later_ones(forum, gm):
    cup = cup_of(forum, "ABCD")
    win(cup, "AB", "CD", "AC")
    reopen(fight_of(cup, "AB"), gm)
    assert (places(cup), playing.uncounted(cup)) == ({}, ["AC"])
    win(cup, "AB")
    assert (places(cup)["A"], cup.fights.count()) == (1, 3)


@pytest.mark.parametrize("typed", [{}, {"words": "They circle."}])
def test_a_new_winner_takes_the_place_and_nothing_typed_is_lost(forum, gm, typed):
    cup = cup_of(forum, "ABCD")
    win(cup, "AB", "CD")
    if typed:
        draft_type(draft=(draft := draft_of(fight_of(cup, "AC"))), typed=typed)
        draft_save(draft=draft)
    reopen(fight_of(cup, "AB"), gm)
    win(cup, "BA")
    assert running(cup)[-1] == "BC"
    assert playing.uncounted(cup) == (["AC"] if typed else [])


def test_correcting_the_final_moves_the_prize(pack, gm):
    coins = extra_field(pack, "Coins")
    cup = cup_of(pack, "AB", prizes=[Prize(place=1, title="champion", amounts={coins.key: 5})])
    final = fight_of(cup, "AB")
    flees = {"fighter": "f2", "do": "leave", "how": "fled"}
    ruling_add(encounter=final, draft=draft_of(final), ruling=flees)
    play_a_round(final)
    assert playing.build_of(pack, "A").current_experience == "champion"

    draft = draft_of(final := fight_of(cup, "AB"), 1)
    draft.rulings = [flees | {"fighter": "f1"}]
    draft_save(draft=draft)
    correct(RoundPreview(final, draft), reason="The other one fled", user=gm)
    loser, winner = pack.character_set.all()
    assert (loser.extras, winner.extras) == ({}, {coins.key: 5})
    assert [playing.build_of(pack, name).experience_prize for name in "AB"] == [None, "champion"]
    assert loser.history.first().reason == f"“{cup.title}”: the prize is taken back"


def test_a_prize_that_cannot_be_given_whole_does_not_hold_up_the_final(forum):
    coins = extra_field(forum, "Coins")
    cup = cup_of(forum, "AB", prizes=[Prize(place=1, amounts={coins.key: 5, "xgone": 1})])
    forum.character_set.update(extras={coins.key: MAX_COUNT - 1})
    win(cup, "AB")
    assert forum.grants.get().lines.get().amount == 1


@pytest.mark.parametrize("days", [(10, 30), (30, 30), (30, 10)])
@pytest.mark.parametrize("first_undone", [0, 1])
def test_two_tournaments_titles_come_off_in_any_order(pack, gm, days, first_undone):
    cups = [cup_of(pack, "AB", prizes=[Prize(place=1, title="champion", days=n)]) for n in days]
    for cup in cups:
        win(cup, "AB")

    def days_left():
        until = playing.build_of(pack, "A").experience_until
        return until and (until - pack.today()).days

    assert days_left() == max(days)
    reopen(cups[first_undone].fights.get(), gm)
    assert days_left() == days[1 - first_undone]
    reopen(cups[1 - first_undone].fights.get(), gm)
    assert days_left() is None


@pytest.mark.parametrize(
    "build",
    [
        {"undead": True},
        {"experience": "champion"},
        {"experience_prize": "champion", "experience_until": "8000-01-01"},
    ],
)
def test_a_title_that_is_barred_or_no_gain_leaves_the_sheet(pack, gm, build):
    cup = cup_of(pack, "AB", prizes=[Prize(place=1, title="skilled_fighter")])
    pack.character_set.update(build=build)
    win(cup, "AB")
    assert pack.character_set.get(name="A").build == build
    reopen(cup.fights.get(), gm)
    assert pack.character_set.get(name="A").build == build


def test_a_withdrawal_loses_a_begun_fight_and_drops_an_untouched_one(forum, server_faces):
    cup = cup_of(forum, "ABCD")
    play_a_round(fight_of(cup, "AB"))
    withdraw(cup, "A")
    withdraw(cup, "D")
    assert fight_of(cup, "AB").current.winner == "2"
    assert (running(cup), cup.fights.count()) == (["BC"], 2)
    services.seat_bring_back(tournament=cup, number=playing.number_of(cup, "D"))
    assert (running(cup)[-1], playing.uncounted(cup)) == ("CD", ["BC"])


def test_one_who_withdrew_wins_no_prize(forum):
    cup = cup_of(forum, "AB", prizes=[Prize(place=place, words="Glory") for place in (1, 2)])
    withdraw(cup, "A")
    assert [seat.character.name for seat in cup.seats.exclude(award__isnull=True)] == ["B"]


def test_a_fighter_who_cannot_fight_holds_up_only_their_own_match(pack):
    cup = cup_of(pack, "ABCD")
    win(cup, "AB")
    pack.character_set.filter(name="A").update(build={"dead": True})
    win(cup, "CD")
    assert tournament_advance(key=cup.pk) == ["A: cannot fight now (slain)."]
    pack.character_set.update(build={})
    assert (tournament_advance(key=cup.pk), running(cup)) == ([], ["AC"])


@pytest.mark.parametrize(("system", "pool"), [("wolves", "wounds"), ("shinobi", "health")])
def test_no_blow_kills(gm, system, pool):
    fight = cup_of(ForumFactory(owner=gm, system=system), "AB").fights.get()
    blow = {"fighter": "f1", "do": "change", "pool": pool, "amount": -500}
    ruling_add(encounter=fight, draft=draft_of(fight), ruling=blow)
    play_a_round(fight)
    assert (fight.finished, fight.current.by_id["f1"].status) == (True, "unconscious")


@pytest.mark.parametrize("kind", ["knockout", "round_robin"])
@pytest.mark.parametrize("system", ["duel", "wolves", "shinobi", "one-die-table"])
def test_any_system_is_rolled_out_by_stages_or_to_the_end(gm, server_faces, system, kind):
    own = {"definition": definition(system)} if "-" in system else {"system": system}
    cup = cup_of(ForumFactory(owner=gm, **own), "ABC", kind=kind, by_hand=())
    assert tournament_roll_out(tournament=cup) == []
    assert Progress(cup).bracket.present == 1
    assert tournament_roll_out(tournament=cup, to_the_end=True) == []
    assert (len(places(cup)), running(cup)) == (3, [])


def test_a_long_roll_out_stops_and_says_so(pack, server_faces, monkeypatch):
    monkeypatch.setattr(rolling_out, "SECONDS_AT_ONCE", -1)
    cup = cup_of(pack, "ABCD")
    assert "Press the button again" in tournament_roll_out(tournament=cup)[0]
    assert running(cup) == ["CD"]


def test_endless_draws_are_not_rolled_for_ever(forum, monkeypatch):
    monkeypatch.setattr(rolling_out, "_roll", lambda fight: end(fight, None))
    cup = cup_of(forum, "AB")
    assert "name the winner" in tournament_roll_out(tournament=cup, to_the_end=True)[0]
    assert cup.fights.filter(finished=True).count() == rolling_out.FIGHTS_A_MATCH
