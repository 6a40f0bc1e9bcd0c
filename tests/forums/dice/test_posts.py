from dataclasses import replace

import pytest

from forums.dice.matching import match_rolls, nick_key
from forums.dice.paste import read_paste
from tests.forums.dice.posts import DUEL, POSTS, RUSSIAN, A, B, by, slots_of, tag

SLOTS = slots_of(RUSSIAN, *DUEL)


def propose(text, fighters=RUSSIAN, slots=SLOTS):
    return match_rolls(read_paste(text), fighters=fighters, slots=slots)


def lines_of(proposal):
    return [*proposal.assignments, *proposal.questions, *proposal.left_over]


def noted(proposal):
    certain = [f"{each.slots[0]}{each.value}" for each in proposal.assignments]
    asked = [f"?{each.value}" for each in proposal.questions]
    return " ".join([*certain, *asked, *(f"-{each.value}" for each in proposal.left_over)])


@pytest.mark.parametrize(("fighters", "purposes", "text", "lines"), POSTS, ids=range(len(POSTS)))
def test_post(fighters, purposes, text, lines):
    assert noted(propose(text, fighters, slots_of(fighters, *purposes))) == lines, text


def test_a_line_can_go_to_any_die_that_it_fits():
    certain, _other = propose(by("Кузнец", tag(5, "ловкость") + B)).assignments
    assert certain.alternatives == (("Sa",), ("Sr",), ("Ha",), ("Hr",))


def test_the_likeliest_dice_for_a_stranger_are_not_the_opponents_and_follow_in_order():
    first, second = propose(by("Ворон", f"Журавль бьёт, но я ухожу. {A} {B}")).questions
    assert (first.alternatives[0], second.alternatives[0]) == (("Sr",), ("Sa",))


def test_an_outranked_number_is_left_out_with_its_reason_and_no_warning():
    proposal = propose(by("Весна", f"Выпала двойка.\n{A}"))
    (story,) = proposal.left_over
    assert (story.options, story.alternatives[0]) == ((), ("Ha",))
    assert "own dice count" in story.text
    assert not proposal.warnings


def test_a_remembered_nick_makes_a_strangers_lines_certain():
    text = by("Red Crane", f"Кузнец отступает {A} {B}")
    assert [each.stranger for each in propose(text).questions] == ["Red Crane"] * 2
    known = [replace(RUSSIAN[0], nicks=(nick_key("RED_CRANE"),)), RUSSIAN[1]]
    proposal = propose(text, known)
    assert noted(proposal) == "Hr5 Ha3"
    assert not any(each.stranger for each in proposal.assignments)


def test_the_stranger_behind_a_mask_is_the_mask():
    (question,) = propose(by("Мастер", f"[nick]Тень[/nick]{A}")).questions
    assert question.stranger == "Тень"


def test_nicks_of_signs_alone_stay_apart():
    assert nick_key("Ёж\u200b ") == nick_key("~еж~")
    assert len({nick_key("☆"), nick_key("†"), nick_key("")}) == 3


@pytest.mark.parametrize(
    ("post", "other"),
    [(by("Весна", f"Бью. {A} {A}"), by("Весна", f"Ещё. {A}")), (f"Бью. {A} {A}", f"Ухожу. {A}")],
)
def test_a_key_survives_other_posts_and_other_slots(post, other):
    alone = {each.key for each in lines_of(propose(post))}
    assert len(alone) == 2
    for text in (f"{other}\n\n{post}", f"{post}\n\n{other}"):
        keys = {each.key for each in lines_of(propose(text, slots=SLOTS[:2])) if each.value == 5}
        assert keys - alone == {each.key for each in lines_of(propose(other))}
        assert keys > alone
