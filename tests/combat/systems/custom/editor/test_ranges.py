import pytest
from django.utils import translation

from combat.systems.custom.editor.ranges import (
    Span,
    read_range,
    spans_in,
    when_of,
    write_range,
)
from forums.errors import Refusal

TYPED = {
    ("1", "5"): ["1-5", "1 – 5", "1—5", "1..5", "от 1 до 5", "From 1 to 5", " 1-5, "],
    ("6", "6"): ["6", "=6"],
    ("-2", "-2"): ["-2", "−2"],
    ("-3", "-1"): ["-3--1", "от -3 до -1", "-3…-1"],
    ("11", ""): ["11+", "11 +", "от 11", ">= 11", "≥11", "> 10", "11 и выше", "11 or more"],
    ("", "3"): ["до 3", "up to 3", "3-", "<4", "≤ 3", "3 и меньше", "меньше 4", "не больше 3"],
    ("", "-2"): ["до -2", "-2 и ниже"],
    ("", ""): ["", "иначе", "Otherwise", "всё остальное"],
    ("1", "шанс"): ["1-шанс", "от 1 до шанс"],
    ("цель.защита - 2", ""): ["от цель.защита - 2", "цель.защита - 2+"],
    ("", "min(a; 3)"): ["до min(a; 3)"],
    ("down(skill) + 1", ""): ["> skill", "больше skill"],
    ("", "up(skill) - 1"): ["< skill"],
    ("skill", "skill"): ["skill", "= skill"],
    ("skill - 1", "skill - 1"): ["= skill - 1"],
}


@pytest.mark.parametrize("bounds", TYPED)
def test_a_range_is_read_as_gms_write_it_and_written_so_that_it_reads_the_same(bounds):
    span = Span(*bounds)

    assert {text: read_range(text) for text in TYPED[bounds]} == {t: [span] for t in TYPED[bounds]}
    for language in ("en", "ru"):
        with translation.override(language):
            assert read_range(write_range([span])) == [span]


@pytest.mark.parametrize("text", ["2, 5-6, 8+", "2;5-6;8+", "2, 5-6 или 8+"])
def test_a_list_becomes_a_test_and_comes_back(text):
    when = when_of(read_range(text), "blow")

    assert when == "blow = 2 or blow >= 5 and blow <= 6 or blow >= 8"
    assert write_range(spans_in(when, "blow")) == "2, 5-6, 8+"
    assert spans_in(f"{when} or luck = 1", "blow") == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("5-1", "comes first: “1-5”"),
        ("1-5-7", "Write it as"),
        ("skill-1", "Write it as"),
        ("1, skill", "plain numbers"),
    ],
)
def test_a_doubtful_range_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_range(text)
