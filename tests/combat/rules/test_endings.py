import io

import pytest

from combat.forms.rulings import EndingForm
from combat.models import Encounter
from combat.rules.orders import RULES_VERSION
from combat.services.transfer import encounter_import
from forumfight.archive.importing import forum_import
from forums.errors import Refusal
from forums.limits import MAX_ROUNDS
from tests.combat.gm_page import GmPage
from tests.combat.helpers import play, replayed
from tests.combat.rules.posts import post_of
from tests.factories.forums import ForumFactory
from tests.operations.archives import exported

PACK = {"a": {"side": "pack"}, "c": {"side": "pack"}}
FULL_LOG = [{}] * MAX_ROUNDS


def leaves(fighter, how="surrendered"):
    return {"rulings": [{"do": "leave", "fighter": fighter, "how": how}]}


def falls(fighter):
    return {"rulings": [{"do": "change", "fighter": fighter, "pool": "health", "amount": -99}]}


@pytest.mark.parametrize("last", [falls("b"), {"ending": {"winner": "pack"}}])
@pytest.mark.parametrize(
    ("first", "winners", "verdict"),
    [
        (leaves("c"), ["a"], "a wins."),
        (leaves("c", "fled"), ["a"], "a wins."),
        (falls("c"), ["a", "c"], "a and c win."),
    ],
)
def test_the_fallen_share_a_win_but_not_those_who_left(first, last, winners, verdict):
    played = play("duel", first, last, **PACK)
    assert [fighter.id for fighter in played.state.winners] == winners
    assert f"The fight is over: {verdict}" in post_of(played)


def test_a_running_or_drawn_fight_has_no_winners():
    assert play("duel", {}).state.winners == play("duel", {"ending": {}}).state.winners == ()


def test_an_agreement_cannot_award_the_fight_to_those_who_left():
    form = EndingForm(None, state=play("duel", leaves("c"), **PACK).state)
    assert form.fields["winner"].choices[1:] == [("pack", "a"), ("b", "b")]
    rounds = leaves("c"), {"ending": {"winner": "c"}}
    with pytest.raises(Refusal, match="ending: A side that has surrendered"):
        play("duel", *rounds, c={}, rules_version=RULES_VERSION)
    assert [fighter.id for fighter in play("duel", *rounds, c={}).state.winners] == ["c"]


def test_the_longest_fight_can_still_be_ended_by_agreement():
    state = play("duel", *FULL_LOG, {"ending": {"winner": "b"}}).state
    assert (state.rounds, state.winner) == (MAX_ROUNDS + 1, "b")


@pytest.mark.parametrize("more", [[{}], [{"ending": None}], [{}, {"ending": {}}]])
def test_nothing_else_can_follow_the_last_round(more):
    with pytest.raises(Refusal, match="at most 2000 rounds"):
        play("duel", *FULL_LOG, *more)


def test_the_longest_fight_is_ended_on_its_page_and_its_file_and_archive_import(gm, gm_client):
    forum = ForumFactory(owner=gm)
    gm_page = GmPage(gm_client, encounter_import(forum=forum, replay=play("duel", *FULL_LOG)))
    assert "It can still be ended by agreement." in gm_page.page.text
    gm_page.submit("end", winner="b")
    ended = gm_page.encounter
    assert (ended.finished, ended.round_count) == (True, MAX_ROUNDS + 1)
    assert "b wins." in gm_page.last_post()
    file = replayed(gm_client.get(gm_page.url("download")).getvalue())
    assert encounter_import(forum=ForumFactory(), replay=file).fingerprint == ended.fingerprint
    forum_import(file=io.BytesIO(exported(forum)), owner=gm, as_copy=True)
    assert Encounter.objects.filter(fingerprint=ended.fingerprint, finished=True).count() == 3
