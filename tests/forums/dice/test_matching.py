import pytest

from forums.dice.matching import Fighter, Slot, match_rolls
from forums.dice.paste import read_paste
from tests.forums.dice.cases import page_post, shown

FIGHTERS = [Fighter("m", "Мшанка", "Весна"), Fighter("o", "Чёрный Ольхогрив", "Thornwick")]
REACTION, AGILITY = ("реакция", "reaction"), ("ловкость", "agility")
DUEL = [
    Slot("m-reaction", "m", 6, REACTION),
    Slot("o-reaction", "o", 6, REACTION),
    Slot("m-agility", "m", 6, AGILITY, needed=False),
    Slot("o-agility", "o", 6, AGILITY, needed=False),
]
WOLF = [
    Slot("age", "m", 4, ("возраст",), sum_group="exchange"),
    Slot("experience", "m", 6, ("опыт",), sum_group="exchange"),
    Slot("cunning", "m", 6, ("хитрость",), sum_group="exchange"),
]


def tag(face, reason="", sides=6):
    return f"[dice={face * 1936}-1:{sides}:0:{reason}]"


def propose(text, slots=DUEL, fighters=FIGHTERS, **options):
    return match_rolls(read_paste(text), fighters=fighters, slots=slots, **options)


def filled(proposal):
    return {"+".join(each.slots): each.value for each in proposal.assignments}


def asked(proposal):
    return [
        (each.value, each.text, ["+".join(option) for option in each.options])
        for each in proposal.questions
    ]


@pytest.mark.parametrize(
    "text",
    [
        page_post(1, "МШАНКА", shown(6, 5)) + page_post(2, "черный ольхогрив", shown(6, 2)),
        page_post(1, "Весна", f"Ольхогрив близко.\n{tag(5)}") + page_post(2, "Thornwick", tag(2)),
        f'[quote="#p1,Весна"]{tag(5)}[/quote][quote=Ольхогрив]{tag(2)}[/quote]',
        f"Мшанка бьёт Ольхогрива.\n{tag(5)}\n\nОт Мшанки Ольхогрив уходит.\n{tag(2)}",
        f"Весна\nОльхогрив близко.\n{tag(5)}\nОльхогрив\nМшанка далеко.\n{tag(2)}",
        "Мшанка: выпало 5, Ольхогрив: выпало 2",
        page_post(1, "Мастер", f"{tag(5, 'за Мшанку')} {tag(2, 'бросок за Ольхогрива')}"),
    ],
)
def test_fighters_are_found_by_author_player_or_name(text):
    proposal = propose(text)
    assert filled(proposal) == {"m-reaction": 5, "o-reaction": 2}
    assert (proposal.questions, proposal.warnings) == ((), ())


@pytest.mark.parametrize(
    "rolls",
    [
        f"{tag(5)}\n{tag(3)}",
        "[dice=9680-5808-26]",
        f"{tag(3, 'на ловкость')} {tag(5, 'проверка реакции')}",
        f"{tag(3, 'Agility')} {tag(5)}",
        f"Ловкость:\n{tag(3)}\nРеакция:\n{tag(5)}",
        f"{tag(3)} — ловкость\n{tag(5)} — реакция",
        f"{tag(3)} — ловкость {tag(5)} — реакция",
        "[dice=5808-9680-2:6:0:ловкость и реакция]",
        "Выпало 3 на ловкость и 5 на реакцию",
    ],
)
def test_labels_choose_the_slot_and_other_rolls_go_in_order(rolls):
    assert filled(propose(f"Мшанка прыгает.\n{rolls}")) == {"m-reaction": 5, "m-agility": 3}


@pytest.mark.parametrize(
    "text",
    [tag(5), f"Бью Ольхогрива.\n{tag(5)}", f"Мшанка бьёт. Ольхогрив падает.\n{tag(5)}"],
)
def test_an_unclear_owner_is_asked_with_the_needed_dice_first(text):
    proposal = propose(text, slots=DUEL[::-1])
    assert not proposal.assignments
    assert asked(proposal) == [
        (5, "Whose roll is this?", ["o-reaction", "m-reaction", "o-agility", "m-agility"])
    ]


@pytest.mark.parametrize("gap", ["\n\n", "\nУворачиваюсь.\n"])
def test_a_nameless_post_does_not_go_to_the_previous_fighter(gap):
    proposal = propose(f"Мшанка бьёт.\n{tag(5)}{gap}{tag(2)}")
    assert filled(proposal) == {"m-reaction": 5}
    assert asked(proposal) == [(2, "Whose roll is this?", ["o-reaction", "m-agility", "o-agility"])]


def test_the_target_of_an_english_sentence_is_not_its_roller():
    fighters = [Fighter("m", "Marrowfen"), Fighter("o", "Quillgrass")]
    assert filled(propose("Quillgrass bites Marrowfen. 1d6: 4", fighters=fighters)) == {
        "o-reaction": 4
    }
    assert not propose(
        "I bite Marrowfen. Marrowfen's ear bleeds. 1d6: 4", fighters=fighters
    ).assignments


def test_a_player_with_two_fighters_must_name_one():
    fighters = [Fighter("m", "Мшанка", "Весна"), Fighter("o", "Ольхогрив", "Весна")]
    named = page_post(1, "Весна", f"Ольхогрив бьёт.\n{tag(5)}\n{tag(1)}")
    assert filled(propose(named, fighters=fighters)) == {"o-reaction": 5, "o-agility": 1}
    assert propose(page_post(1, "Весна", tag(5)), fighters=fighters).questions


def test_a_label_that_names_another_players_fighter_is_asked():
    proposal = propose(page_post(1, "Весна", tag(5, "реакция за Ольхогрива")))
    assert asked(proposal) == [(5, "Whose roll is this?", ["m-reaction", "o-reaction"])]


def test_one_face_with_two_purposes_is_asked():
    proposal = propose(page_post(1, "Весна", tag(5, "реакция или ловкость")))
    assert asked(proposal) == [(5, "Which die is this?", ["m-reaction", "m-agility"])]


def test_a_second_roll_for_one_purpose_is_left_over():
    proposal = propose(page_post(1, "Весна", tag(1, "реакция") + tag(6, "реакция")))
    assert filled(proposal) == {"m-reaction": 1}
    (spare,) = proposal.left_over
    assert (spare.text, spare.options) == (
        "“d6: 6” is left over: the round has no place for it.",
        (),
    )
    assert spare.alternatives == (("m-reaction",), ("m-agility",), ("o-reaction",), ("o-agility",))
    assert not proposal.warnings


def test_a_roll_for_a_purpose_that_is_done_fills_no_other():
    text = page_post(1, "Весна", tag(6, "реакция"))
    assert not propose(text, slots=DUEL[2:], closed_words=REACTION).assignments


def test_the_wrong_die_is_not_used():
    proposal = propose(page_post(1, "Весна", tag(3, sides=20)))
    assert (proposal.assignments, proposal.questions) == ((), ())
    assert proposal.warnings == ("Весна: “d20: 3” is the wrong die: the round needs d6.",)


def test_named_dice_find_their_slots_in_any_order():
    text = page_post(1, "Весна", tag(6) + tag(2, sides=4) + tag(1))
    assert filled(propose(text, slots=WOLF)) == {"experience": 6, "age": 2, "cunning": 1}


def test_faces_of_unnamed_dice_go_in_order_only_while_they_fit():
    assert filled(propose("Мшанка: выпало 2, 5, 3", slots=WOLF)) == {
        "age": 2,
        "experience": 5,
        "cunning": 3,
    }
    proposal = propose("Мшанка: выпало 5, 2, 3", slots=WOLF)
    assert not proposal.assignments
    assert asked(proposal)[0] == (5, "Which die is this?", ["experience", "cunning"])


def test_a_sum_fills_slots_of_which_only_the_sum_is_needed():
    proposal = propose("Мшанка: 2d6 = 9, 1d4 = 3", slots=WOLF)
    assert filled(proposal) == {"experience+cunning": 9, "age": 3}


def test_a_sum_of_unlike_dice_is_offered():
    (question,) = propose("Мшанка: 2d6+1d4 = 11", slots=WOLF).questions
    assert (question.value, question.options) == (11, (("age", "experience", "cunning"),))


def test_a_sum_is_never_split_into_faces():
    proposal = propose("Мшанка: 2d6 = 9")
    assert (proposal.assignments, proposal.questions) == ((), ())
    assert "only a sum" in proposal.warnings[0]


def test_a_used_post_is_held_back():
    text = page_post(1, "Весна", tag(5, "реакция"))
    proposal = propose(text, used={propose(text).assignments[0].roll.post.digest})
    assert asked(proposal) == [
        (5, "This post was already used. Count its roll again?", ["m-reaction"])
    ]
    assert proposal.warnings == ("Весна: This post was already used in this fight.",)


def test_the_same_short_text_may_be_an_honest_new_roll():
    text = f"Мшанка: {tag(5)}"
    proposal = propose(text, used={propose(text).assignments[0].roll.post.digest})
    assert filled(proposal) == {"m-reaction": 5}
    assert "pasted before" in proposal.warnings[0]


def test_a_doubtful_roll_is_asked():
    proposal = propose(page_post(1, "Весна", f"Тинолап написал(а):\nБью.\n{tag(5, 'реакция')}"))
    assert asked(proposal) == [(5, "It may be part of a quote.", ["m-reaction"])]
