import pytest

from forums.dice.paste import read_paste
from forums.dice.reading import describe
from forums.errors import Refusal
from forums.limits import MAX_PASTE_BYTES
from tests.forums.dice.cases import BLOW, VARIATIONS, WORKED, page_post, shown


def noted(text, **options):
    return " | ".join(describe(roll) for roll in read_paste(text, **options).rolls)


def digests(text):
    return [roll.post.digest for roll in read_paste(text).rolls]


@pytest.mark.parametrize("case", WORKED, ids=lambda case: case["id"])
def test_worked_case(case):
    assert [
        (roll.sides, list(roll.faces), roll.total) for roll in read_paste(case["text"]).rolls
    ] == [(roll["sides"], roll["faces"], roll.get("total")) for roll in case["rolls"]]


@pytest.mark.parametrize(("text", "expected"), VARIATIONS, ids=range(len(VARIATIONS)))
def test_variation(text, expected):
    assert noted(text) == expected


@pytest.mark.parametrize(
    "resave",
    [
        str.upper,
        str.lower,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \n\t"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace(" ", "  "),
        lambda text: text.replace("й", "и\u0306"),
        lambda text: f"\ufeff\n{text}\n\n",
    ],
)
def test_how_the_text_was_saved_changes_nothing(resave):
    for text in [case["text"] for case in WORKED] + [text for text, _rolls in VARIATIONS]:
        assert noted(resave(text)) == noted(text), text


def test_rolls_of_different_rollers_can_follow_one_another():
    singles = [
        (text, rolls)
        for text, rolls in VARIATIONS
        if rolls and not any(mark in text for mark in ("quote", "написал", "Поделиться", "member"))
        if not text.replace(",", "").replace("\n", "").replace(" ", "").isdigit()
    ]
    for (first, first_rolls), (second, second_rolls) in zip(singles, singles[7:], strict=False):
        assert noted(f"{first}\n\n{second}") == f"{first_rolls} | {second_rolls}", (first, second)


@pytest.mark.parametrize(
    ("text", "author", "label"),
    [
        (BLOW, "Мшанка", ""),
        (
            "Поделиться7Вчера 18:20:11\nАвтор: Серый Хвост\n[dice=9680-1:6:0:Укус: 2]",
            "Серый Хвост",
            "Укус: 2",
        ),
        ("7\nМшанка\nРеакция: [dice=9680-16]", "Мшанка", "Реакция"),
        ('[quote="#p12,Мшанка"][dice=9680-16] — реакция[/quote]', "Мшанка", "реакция"),
        ('[quote="Thornwick, post: 5, member: 2"]Bite: 1d6: 4[/quote]', "Thornwick", "Bite"),
        (
            "[quote author=Old Thornwick link=topic=1.msg2#msg2 date=1]1d6: 4[/quote]",
            "Old Thornwick",
            "",
        ),
        ("Мшанка, [05.03.2024 18:20]\nвыпало 5 на уворот", "Мшанка", "на уворот"),
        ("Thornwick — Today at 6:20 PM\n1d6: 4", "Thornwick", ""),
        (
            "by Thornwick » Tue Mar 05, 2024 6:20 pm\nSwing: 1d6: [4] = 4",
            "Thornwick",
            "Swing",
        ),
        ("Thornwick Request: [1d6] Roll: [6] Result: 6 Reason: bite", "Thornwick", "bite"),
        ("14:05, Today: Old Thornwick rolled 4 using 1d6.  Nerve.", "Old Thornwick", "Nerve"),
        ("Thornwick rolled 1 6-sided dice:\n5", "Thornwick", ""),
        ("And then I rolled a 4.", "", ""),
        ("Мшанка с ловкостью кошки прыгает через ручей [dice=9680-16]", "", ""),
    ],
)
def test_author_and_label(text, author, label):
    (roll,) = read_paste(text).rolls
    assert (roll.author, roll.label) == (author, label)


def test_a_forum_can_have_its_own_dice_key():
    assert noted("[dice=3885-16]", dice_key=777) == "1d6: 5"
    assert noted("[dice=9680-16]", dice_key=777) == ""


def test_a_post_keeps_its_digest_among_others_and_on_another_day():
    today = BLOW.replace("2024-03-06", "Сегодня").replace("\n0\n", "\n+2\n")
    other = page_post(2, "Мшанка", f"Бью по носу.\n{shown(6, 6)}")
    first, second = digests(today + other)
    assert [first] == digests(BLOW)
    assert first != second


def test_a_source_keeps_its_digest_whatever_follows_the_roll():
    source = "Мшанка метит в плечо.\n[dice=9680-16]"
    assert digests(source) == digests(f"{source.upper()}\r\nПодпись")
    assert digests(source) != digests(source.replace("плечо", "ухо"))


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (
            "[dice=9680-16]\nОтредактировано Мшанка (Сегодня 18:25:40)",
            "Мшанка: The post was edited",
        ),
        ("1d6: 4\nLast edited by Thornwick on Tue", "The post was edited"),
        ("[dice=9681-16]", "changed by hand"),
        ("[dice=13552-16]", "no such face"),
        ("[dice=3872-2:6:0:x]", "differs from the number of dice"),
        ("[quote][dice=9680-16][/quote] Ой.", "quoted"),
        ("[roll0]", "Copy the text of the page"),
        (BLOW + BLOW, "twice"),
        ("Тишина.", "No rolls were found"),
    ],
)
def test_warning(text, warning):
    assert warning in " ".join(read_paste(text).warnings)


def test_a_roll_after_a_quote_of_an_absent_post_is_kept_for_the_gm():
    reading = read_paste(f"Мшанка написал(а):\nБью.\n{shown(6, 6)}")
    assert not reading.rolls
    assert [(roll.faces, roll.doubt) for roll in reading.doubtful] == [
        ((6,), "It may be part of a quote.")
    ]


def test_a_flood_of_warnings_is_cut_short():
    warnings = read_paste("".join(f"[dice={value}-16]" for value in range(1, 100))).warnings
    assert len(warnings) == 31
    assert warnings[-1] == "More warnings not shown: 70."


def test_an_oversize_paste_is_refused():
    with pytest.raises(Refusal, match="500 KB"):
        read_paste("я" * (MAX_PASTE_BYTES // 2 + 1))
