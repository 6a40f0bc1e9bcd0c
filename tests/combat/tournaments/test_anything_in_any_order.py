"""Everything that bears on a bracket, done at random, with what must hold after each step."""

import io
import random

import pytest

from combat.services.encounters import encounter_delete
from combat.tournaments import services
from combat.tournaments.advancing import is_untouched, tournament_advance
from combat.tournaments.prizes import Prize
from combat.tournaments.progress import Progress
from forumfight.archive.checking import check_archive
from tests.combat.tournaments.playing import build_of, cup_of, end, reopen
from tests.factories.characters import extra_field
from tests.operations.archives import exported

STEPS, COINS = 30, {1: 5, 2: 2}


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(metafunc.config.getoption("runs") or 2))


def act(cup, chance, gm):
    progress = Progress(cup)
    seats = list(progress.seats.values())
    unfinished = list(cup.fights.filter(finished=False).order_by("pk"))

    def delete(fight):
        encounter_delete(encounter=fight)
        tournament_advance(key=cup.pk)

    def call_off_or_resume(_cup):
        if cup.called_off:
            services.tournament_resume(tournament=cup)
        else:
            services.tournament_call_off(tournament=cup, reason="Rain")

    actions = [
        (12, unfinished, lambda fight: end(fight, chance.choice(["1", "2", "1", "2", None]))),
        (4, list(cup.fights.filter(finished=True).order_by("pk")), lambda each: reopen(each, gm)),
        (1, [each for each in unfinished if each.is_deletable], delete),
        (6 if cup.called_off else 0.5, [cup], call_off_or_resume),
        (
            1,
            [seat.number for seat in seats if progress.may_withdraw(seat)],
            lambda number: services.seat_withdraw(tournament=cup, number=number),
        ),
        (
            1,
            [seat.number for seat in seats if seat.withdrew_at],
            lambda number: services.seat_bring_back(tournament=cup, number=number),
        ),
    ]
    possible = [each for each in actions if each[1]]
    [(_weight, subjects, action)] = chance.choices(possible, [each[0] for each in possible])
    action(chance.choice(subjects))


def check(cup, coins):
    progress = Progress(cup)
    bracket = progress.bracket
    assert bool(cup.finished_at) == (bracket.present is None and not cup.called_off)
    if cup.is_running:
        statuses = {match.status for match in bracket.matches}
        assert "running" in statuses
        assert "due" not in statuses
    for fight in progress.results:
        is_needless = fight.pair & bracket.out and fight.key not in bracket.counted
        assert not (is_needless and is_untouched(progress.fights[fight.key]))
    for seat in progress.seats.values():
        assert seat.place == (bracket.places[seat.number] if cup.finished_at else None)
        place = None if seat.withdrew_at else seat.place
        assert seat.character.extras.get(coins.key) == COINS.get(place)
        assert bool(build_of(cup.forum, seat.character.name).cunning_prize) == (place == 1)


@pytest.mark.parametrize("kind", ["knockout", "round_robin"])
def test_the_fights_and_the_prizes_always_agree_with_the_bracket(
    pack, gm, server_faces, kind, seed
):
    chance, coins = random.Random(seed), extra_field(pack, "Coins")
    prizes = [
        Prize(place=place, title="mastermind" if place == 1 else "", amounts={coins.key: amount})
        for place, amount in COINS.items()
    ]
    names = "ABCDEF"[: 3 + seed % (4 if kind == "knockout" else 2)]
    cup = cup_of(pack, names, kind=kind, prizes=prizes, by_hand=())
    for _step in range(STEPS):
        act(cup, chance, gm)
        cup.refresh_from_db()
        check(cup, coins)
    check_archive(io.BytesIO(exported(pack)))
