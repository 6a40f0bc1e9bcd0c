import pytest

from forums.text import decode, one_line, search_key


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('{"name": "Renée"}', "cp1252"),
        ("Zoë and José à la mode", "cp1252"),
        ("Яр", "cp1251"),
        ("«Heron» – 5", "cp1251"),
        ("ВОЙ №2 ЁЖ", "cp1251"),
        ("Вой\nЁж 🐺", "utf-16-be"),
        ("Вой \ufffd", "utf-8"),
    ],
)
def test_text_with_no_mark_is_read_in_its_own_encoding(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_one_bad_byte_does_not_spoil_the_rest_of_utf_8():
    assert decode("Метель и Вой".encode()[:-1]) == "Метель и Во\ufffd"


def test_a_dropped_character_leaves_no_spare_space():
    assert one_line("\x01 a \x02 b") == "a b"


@pytest.mark.parametrize("unseen", "\u200b\u200d\u2060\ufeff\xad\u202e\ufe0f\u3164\U000e0041")
def test_a_key_has_nothing_that_cannot_be_seen(unseen):
    assert search_key(f"{unseen} Ё{unseen}ж {unseen} Уж") == "еж уж"
