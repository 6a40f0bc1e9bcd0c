import pytest

from tests.combat.gm_page import HIT, GmPage, Page, Tab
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
        fight.gm_url, {"version": fight.version, **fields}, headers={"HX-Request": "true"}
    )


def certain_picks(response):
    fields = Page(response).fields
    return {name: pick for name, pick in fields.items() if name.startswith("pick-") and "@" in pick}


def proposed(response):
    return [item.options.get(item.chosen, item.question) for item in response.context["found"]]


def pick_of(item, label):
    return next(word for word in item.options if item.options[word] == label)


def take(client, fight, paste):
    picks = certain_picks(send(client, fight, paste=paste))
    return send(client, fight, paste=paste, action="take_paste", **picks)


@pytest.fixture
def fight(forum):
    return make_fight(forum)


def test_a_paste_is_shown_and_changes_nothing_until_it_is_confirmed(gm_client, fight):
    response = send(gm_client, fight, paste=ONIWA + RYUGA)
    labels = proposed(response)
    assert labels == ["Онива: reaction", "Онива: agility", "Рюга: reaction", "Рюга: agility"]
    assert not fight.drafts.exists()


def test_confirmed_dice_resolve_the_round_and_keep_their_origin(gm_client, fight):
    assert Page(take(gm_client, fight, ONIWA + RYUGA)).fields["paste"] == ""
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
    response = send(gm_client, fight, paste=post_by("ежик", tag(4, reason="реакция")))
    assert proposed(response) == ["Цапля: reaction"]


def test_a_roll_of_nobody_in_particular_is_asked_about(gm_client, fight):
    paste = tag(4, reason="Реакция")
    [found] = send(gm_client, fight, paste=paste).context["found"]
    assert found.question == "Whose roll is this?"
    [pick] = (word for word, label in found.options.items() if label == "Рюга: reaction")
    response = send(gm_client, fight, paste=paste, action="take_paste", **{"pick-1": pick})
    assert response.context["preview"].draft.values == {"die-f2-reaction-0": "4"}


def test_two_rolls_cannot_take_one_die(gm_client, fight):
    paste = tag(4, reason="Реакция") + tag(3, reason="Реакция")
    found = send(gm_client, fight, paste=paste).context["found"]
    picks = {f"pick-{item.key}": pick_of(item, "Онива: reaction") for item in found}
    response = send(gm_client, fight, paste=paste, action="take_paste", **picks)
    assert "Two rolls are chosen for the same die" in response.text
    assert response.context["paste"] == paste


def test_a_face_that_the_paste_does_not_hold_is_refused(gm_client, fight):
    picks = certain_picks(send(gm_client, fight, paste=ONIWA))
    picks = {name: "6" + pick[1:] for name, pick in picks.items()}
    send(gm_client, fight, paste=ONIWA, action="take_paste", **picks)
    assert not fight.drafts.exists()


def test_dice_rolled_ahead_for_a_tie_are_taken_too(gm_client, fight):
    oniwa = post_by("Онива", tag(5, reason="Реакция") + tag(2, 6, reason="Ловкость"))
    ryuga = post_by("Рюга", tag(2, reason="Реакция") + tag(4, 1, reason="Ловкость"), 2)
    sheet = take(gm_client, fight, oniwa + ryuga).context["preview"]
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
    assert "First take what was found in the paste" in response.text
    assert not fight.rolls.exists()


def test_an_oversize_paste_is_refused_by_name(gm_client, fight):
    [warning] = send(gm_client, fight, paste="я" * 300_000).context["paste_warnings"]
    assert "500" in warning


def test_a_plain_post_shows_the_paste_and_what_was_found(gm_client, fight):
    response = gm_client.post(fight.gm_url, {"version": fight.version, "paste": ONIWA})
    assert len(certain_picks(response)) == 2


def choose(tab, answer, line, label):
    item = answer.context["found"][line]
    pick = "-" if label is None else pick_of(item, label)
    return tab.send(tab.step({"paste": tab.screen["paste"], f"pick-{item.key}": pick}))


def test_any_line_can_be_given_to_another_die_or_left_out(gm_client, fight):
    tab = Tab(GmPage(gm_client, fight))
    answer = choose(tab, tab.send(tab.step({"paste": ONIWA})), 0, "Онива: agility")
    assert proposed(answer) == ["Онива: agility", "Which die is this?"]
    assert "or leave it out" in tab.send(tab.step({}, "take_paste")).context["reply"].refusal
    tab.screen[f"pick-{answer.context['found'][1].key}"] = "-"
    tab.send(tab.step({}, "take_paste"))
    assert fight.drafts.get().values == {"die-f1-agility-0": "5"}


def test_a_post_pasted_just_before_the_tap_is_not_thrown_away(gm_client, fight):
    tab = Tab(GmPage(gm_client, fight))
    tab.send(tab.step({"paste": ONIWA}))
    answer = tab.send(tab.step({"paste": ONIWA + RYUGA}, "take_paste"))
    assert "Look over" in answer.context["reply"].refusal
    assert len(answer.context["found"]) == 4


@pytest.fixture
def pair(forum):
    return [CharacterFactory(forum=forum, name=name) for name in ("Цапля", "Куница")]


def by_stranger(number):
    rolls = f"{tag(5, reason='Реакция')} {tag(2, reason='Ловкость')}"
    return post_by("xXShadowXx", f"Я бью Куницу, в {number}-й раз. {rolls}", number)


def match_stranger(client, fight, name):
    tab = Tab(GmPage(client, fight))
    answer = choose(tab, tab.send(tab.step({"paste": by_stranger(1)})), 0, f"{name}: reaction")
    assert proposed(answer) == [f"{name}: reaction", f"{name}: agility"]
    assert tab.send(tab.step({}, "take_paste")).context["reply"].done


def test_a_nick_is_asked_about_once_and_known_in_later_fights(gm_client, forum, pair):
    first, second = (make_fight_of_characters(forum, *pair) for _fight in range(2))
    assert proposed(send(gm_client, first, paste=by_stranger(1))) == ["Whose roll is this?"] * 2
    match_stranger(gm_client, first, "Цапля")
    again = send(gm_client, second, paste=by_stranger(2))
    assert proposed(again) == ["Цапля: reaction", "Цапля: agility"]


def test_a_nick_that_was_matched_wrongly_is_put_right_by_matching_it_anew(gm_client, forum, pair):
    first, second, third = (make_fight_of_characters(forum, *pair) for _fight in range(3))
    match_stranger(gm_client, first, "Куница")
    found = send(gm_client, second, paste=by_stranger(2)).context["found"]
    labels = ("Цапля: reaction", "Цапля: agility")
    picks = {f"pick-{item.key}": pick_of(item, to) for item, to in zip(found, labels, strict=True)}
    send(gm_client, second, paste=by_stranger(2), action="take_paste", **picks)
    assert proposed(send(gm_client, third, paste=by_stranger(3))) == [*labels]


def test_a_roll_moved_from_a_fighters_own_post_teaches_no_nick(gm_client, fight):
    paste = post_by("Онива", tag(4, reason="Реакция"))
    [item] = send(gm_client, fight, paste=paste).context["found"]
    picks = {f"pick-{item.key}": pick_of(item, "Рюга: reaction")}
    send(gm_client, fight, paste=paste, action="take_paste", **picks)
    assert [each.nicks for each in fight.participants.all()] == [[], []]


def test_a_pasted_roll_for_a_filled_field_is_asked_about_and_holds_up_the_round(gm_client, fight):
    gm_page = GmPage(gm_client, fight)
    gm_page.type(HIT | {"die-f1-reaction-0": "6"})
    tab = Tab(gm_page)
    answer = tab.send(tab.step({"paste": ONIWA}, "resolve"))
    assert "First take what was found" in answer.context["reply"].refusal
    assert proposed(answer) == ["That die already has another face. Replace it?", ""]
    choose(tab, answer, 0, "Онива: reaction, in place of 6")
    tab.send(tab.step({}, "take_paste"))
    assert fight.drafts.get().values == HIT


def test_moving_one_roll_of_a_remembered_nick_moves_its_others(gm_client, forum, pair):
    first, second = (make_fight_of_characters(forum, *pair) for _fight in range(2))
    match_stranger(gm_client, first, "Куница")
    match_stranger(gm_client, second, "Цапля")
