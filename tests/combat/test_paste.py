import re

import pytest

from tests.factories.characters import CharacterFactory
from tests.factories.combat import BANDIT, make_fight, make_fight_of_characters
from tests.factories.forums import ForumFactory

K = 1936


def tag(*faces, sides=6, reason=""):
    return f"[dice={'-'.join(str(face * K) for face in faces)}-{len(faces)}:{sides}:0:{reason}]"


def post_by(author, text, number=1):
    return f'[quote="#p{number},{author}"]{text}[/quote]\n'


ONIWA = post_by(
    "Онива", f"Бьёт с разворота. {tag(5, reason='Реакция')} {tag(2, reason='Ловкость')}"
)
RYUGA = post_by(
    "Рюга", f"Уходит в сторону. {tag(2, reason='Реакция')} {tag(2, reason='Ловкость')}", 2
)


def send(client, fight, **fields):
    fight.refresh_from_db()
    return client.post(
        fight.desk_url, {"version": fight.version, **fields}, headers={"HX-Request": "true"}
    )


def certain_picks(response):
    return dict(re.findall(r'type="hidden" name="(pick-\d+)" value="([^"]+)"', response.text))


def take(client, fight, paste):
    picks = certain_picks(send(client, fight, paste=paste))
    return send(client, fight, paste=paste, action="take_paste", **picks)


@pytest.fixture
def fight(forum):
    return make_fight(forum)


def test_a_paste_is_shown_and_changes_nothing_until_it_is_confirmed(gm_client, fight):
    response = send(gm_client, fight, paste=ONIWA + RYUGA)
    labels = [label for item in response.context["found"] for label in item.options.values()]
    assert labels == ["Онива: reaction", "Онива: agility", "Рюга: reaction", "Рюга: agility"]
    assert not fight.drafts.exists()


def test_confirmed_dice_resolve_the_round_and_keep_their_origin(gm_client, fight):
    assert "paste" not in take(gm_client, fight, ONIWA + RYUGA).context
    send(gm_client, fight, action="resolve")
    record = fight.log.get().record
    assert record["dice"]["f1"] == {"reaction": [5], "agility": [2]}
    assert record["origins"]["f2"] == {"reaction": ["pasted"], "agility": ["pasted"]}


def test_a_pasted_face_that_the_gm_changes_counts_as_typed(gm_client, fight):
    take(gm_client, fight, ONIWA + RYUGA)
    send(gm_client, fight, action="resolve", **{"die-f1-reaction-0": "6"})
    assert fight.log.get().record["origins"]["f1"] == {"reaction": ["typed"], "agility": ["pasted"]}


def test_a_fighter_is_found_by_the_name_of_its_player(gm_client, forum):
    heron = CharacterFactory(forum=forum, name="Цапля", player_name="Ёжик")
    fight = make_fight_of_characters(forum, heron, CharacterFactory(forum=forum))
    [found] = send(gm_client, fight, paste=post_by("ежик", tag(4, reason="реакция"))).context[
        "found"
    ]
    assert (found.question, list(found.options.values())) == ("", ["Цапля: reaction"])


def test_a_roll_of_nobody_in_particular_is_asked_about(gm_client, fight):
    paste = tag(4, reason="Реакция")
    [found] = send(gm_client, fight, paste=paste).context["found"]
    assert found.question == "Whose roll is this?"
    response = send(
        gm_client, fight, paste=paste, action="take_paste", **{"pick-1": [*found.options][1]}
    )
    assert response.context["sheet"].draft.values == {"die-f2-reaction-0": "4"}


def test_two_rolls_cannot_take_one_die(gm_client, fight):
    paste = tag(4, reason="Реакция") + tag(3, reason="Реакция")
    found = send(gm_client, fight, paste=paste).context["found"]
    picks = {f"pick-{number}": next(iter(item.options)) for number, item in enumerate(found)}
    response = send(gm_client, fight, paste=paste, action="take_paste", **picks)
    assert "Two rolls are chosen for the same die" in response.text
    assert response.context["paste"] == paste


def test_a_face_that_the_paste_does_not_hold_is_refused(gm_client, fight):
    picks = certain_picks(send(gm_client, fight, paste=ONIWA))
    picks["pick-1"] = "6" + picks["pick-1"][1:]
    send(gm_client, fight, paste=ONIWA, action="take_paste", **picks)
    assert not fight.drafts.exists()


def test_dice_rolled_ahead_for_a_tie_are_taken_too(gm_client, fight):
    oniwa = post_by("Онива", tag(5, reason="Реакция") + tag(2, 6, reason="Ловкость"))
    ryuga = post_by("Рюга", tag(2, reason="Реакция") + tag(4, 1, reason="Ловкость"), 2)
    sheet = take(gm_client, fight, oniwa + ryuga).context["sheet"]
    assert sheet.played.record["dice"]["f2"]["agility"] == [4, 1]


def test_a_post_from_an_earlier_round_is_not_counted_again_unasked(gm_client, fight):
    take(gm_client, fight, ONIWA + RYUGA)
    send(gm_client, fight, action="resolve")
    response = send(gm_client, fight, paste=ONIWA)
    assert "already" in " ".join(response.context["paste_warnings"])


def test_a_sum_serves_where_the_rules_need_only_a_sum(gm, gm_client):
    wolf = {"age": 6, "experience": "champion", "cunning": "mastermind"}
    fight = make_fight(
        ForumFactory(owner=gm, system="wolves"), wolf | {"name": "Серый"}, wolf | {"name": "Белый"}
    )
    for name, total in (("Серый", 14), ("Белый", 9)):
        take(
            gm_client,
            fight,
            post_by(name, f"Игрок кинул 3 куба с 6 гранями\n\nРезультат броска: {total}"),
        )
    send(gm_client, fight, action="resolve")
    stored = fight.log.get()
    assert "dice" not in stored.record
    assert [entry["total"] for entry in stored.record["sums"]] == [14, 9]
    assert [fighter.wounds for fighter in stored.after.fighters] == [0, 1]


def test_an_attack_and_the_sum_of_its_damage_come_from_one_paste(gm, gm_client):
    smith = {"name": "Кузнец", "usual_attack": {"damage": "2d6"}}
    fight = make_fight(ForumFactory(owner=gm, system="shinobi"), smith, BANDIT)
    paste = post_by(
        "Кузнец",
        tag(90, sides=100, reason="Атака")
        + "\nИгрок кинул 2 куба с 6 гранями\n\nРезультат броска: 8",
    )
    take(gm_client, fight, paste)
    send(gm_client, fight, action="resolve", **{"f2-do": "nothing"})
    assert fight.log.get().after.by_id["f2"].health == 2


def test_the_server_does_not_roll_over_a_paste_that_waits(gm_client, fight):
    response = send(gm_client, fight, paste=ONIWA, action="roll_resolve")
    assert "First take the dice from the paste" in response.text
    assert not fight.rolls.exists()


def test_an_oversize_paste_is_refused_by_name(gm_client, fight):
    [warning] = send(gm_client, fight, paste="я" * 300_000).context["paste_warnings"]
    assert "500" in warning


def test_a_plain_post_shows_the_paste_and_what_was_found(gm_client, fight):
    response = gm_client.post(fight.desk_url, {"version": fight.version, "paste": ONIWA})
    assert len(certain_picks(response)) == 2
