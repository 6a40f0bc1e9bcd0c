import io

import pytest

from combat.display.standings import ranked
from combat.tournaments.prizes import Prize
from forumfight.archive.importing import forum_import
from forums.errors import Refusal
from tests.combat.tournaments.playing import build_of, cup_of, fight_of, places, reopen, win
from tests.operations.archives import every, exported, packed, rows_of


def copy_of(archive, gm):
    return forum_import(file=io.BytesIO(archive), owner=gm, as_copy=True).forum


def test_a_moved_tournament_goes_on_and_can_take_its_prize_back(pack, gm):
    win(cup_of(pack, "ABC", prizes=[Prize(place=1, title="champion")]), "BC", "AB")
    moved = copy_of(exported(pack), gm)
    cup = moved.tournaments.get()
    reopen(fight_of(cup, "AB"), gm)
    win(cup, "BA")
    assert moved.has_tournaments
    assert places(cup) == {"B": 1, "A": 2, "C": 3}
    assert [build_of(moved, name).experience_prize for name in "AB"] == [None, "champion"]


@pytest.mark.parametrize(
    ("kind", "change", "cause"),
    [
        ("tournament", {"draw": [2, 1]}, "draw"),  # It would have paired them otherwise.
        ("tournament", {"draw": [9, 1]}, "draw"),
        ("tournament", {"prizes": [{"place": 7}]}, "prizes"),
        ("seat", {"number": 2}, "number"),
        ("seat", {"slot": 3}, "slot"),
        ("seat", {"slot": 40}, "slot"),
        ("seat", {"place": 0}, "place"),
        ("seat", {"award": {"prize": 1}}, "award"),
        ("seat", {"character": "a" * 12}, "character"),
        ("encounter", {"tournament": "a" * 12}, "tournament"),
    ],
)
def test_a_tournament_that_could_not_have_been_is_refused(forum, gm, kind, change, cause):
    cup_of(forum, "ABC")
    rows = rows_of(exported(forum))
    every(rows, kind)[0].update(change)
    with pytest.raises(Refusal, match=rf"Line \d+: .*{cause}"):
        copy_of(packed(rows), gm)


def test_a_fight_that_no_longer_counts_is_in_no_tally_here_or_after_moving(forum, gm, client):
    def tallies(forum):
        return {row["name"]: (row["won"], row["lost"]) for row in ranked(forum, None)}

    cup = cup_of(forum, "ABCD")
    win(cup, "AB", "CD", "AC")
    reopen(fight_of(cup, "AB"), gm)
    win(cup, "BA")
    forum.refresh_from_db()
    expected = {"A": (0, 1), "B": (1, 0), "C": (1, 0), "D": (0, 1)}
    assert tallies(forum) == tallies(copy_of(exported(forum), gm)) == expected
    assert "does not count" in client.get(forum.character_set.get(name="A").get_absolute_url()).text

    reopen(fight_of(cup, "AB"), gm)
    win(cup, "AB")
    assert tallies(forum)["A"] == (2, 0)
