import pytest

from forums.text import decode, one_line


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
