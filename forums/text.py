"""Text as people really save and type it."""

import codecs
import re
import unicodedata
from typing import NamedTuple

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_RUSSIAN = re.compile(r"[а-яё]{3,}", re.IGNORECASE)
# Unicode's default ignorable code points: joiners, direction marks, fillers, variation selectors.
_INVISIBLE = re.compile(
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3"
    "\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_BRAILLE_BLANK = "\u2800"
_SAMPLE = 500_000  # bytes from which an encoding is guessed


class Encoding(NamedTuple):
    name: str
    is_doubtful: bool = False


def decode(saved: bytes) -> str:
    """Read text in the encoding that it seems to have. Line ends become newlines."""
    text = saved.decode(encoding_of(saved).name, "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(saved: bytes) -> Encoding:
    """Unicode with or without a BOM, or else what Russian or Western Windows or DOS saves."""
    for mark, name in _BYTE_ORDER_MARKS:
        if saved.startswith(mark):
            return Encoding(name)
    if b"\n\0" in saved or b"\0\n" in saved:
        # A zero is the upper half of a space or a Latin letter, so its side gives the byte order.
        first, second = saved[::2].count(0), saved[1::2].count(0)
        if max(first, second) > len(saved) / 50:
            return Encoding("utf-16-be" if first > second else "utf-16-le")
    text = saved.decode("utf-8", "replace")
    damaged = text.count("\ufffd") - saved.count("\ufffd".encode())
    whole = len(text) - len(text.encode("ascii", "ignore")) - damaged
    if not damaged or whole > 4 * damaged:
        return Encoding("utf-8", is_doubtful=bool(damaged))
    return _old_encoding(saved[:_SAMPLE])


def _old_encoding(sample: bytes) -> Encoding:
    windows, dos = (sample.decode(name, "replace") for name in ("cp1251", "cp866"))
    if sum(map(len, _RUSSIAN.findall(dos))) > sum(map(len, _RUSSIAN.findall(windows))):
        return Encoding("cp866", is_doubtful=True)
    # Read as Cyrillic, an accent gives a word in two alphabets: Renée becomes Renйe.
    words = [word for word in _WORD.findall(windows) if not word.isascii()]
    mixed = sum(bool(word.encode("ascii", "ignore")) for word in words)
    if mixed > len(words) - mixed:
        return Encoding("windows-1252", is_doubtful=True)
    return Encoding("windows-1251", is_doubtful=bool(mixed))


def one_line(text: str) -> str:
    """Collapse white space, and drop the characters that a database or a header would refuse."""
    collapsed = " ".join(text.split())
    if collapsed.isprintable():
        return collapsed
    kept = (char for char in collapsed if unicodedata.category(char) not in {"Cc", "Cs"})
    return " ".join("".join(kept).split())


def search_key(text: str) -> str:
    """Equal for texts that differ only in case, ё, spacing or characters that draw nothing.

    It is folded in Python, because the databases do not agree on Cyrillic. Keys are stored, so a
    change here needs a migration.
    """
    visible = _INVISIBLE.sub("", text).replace(_BRAILLE_BLANK, " ")
    return one_line(unicodedata.normalize("NFKC", visible)).casefold().replace("ё", "е")


def paragraphs(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def uncapitalised(text: str) -> str:
    """For the middle of a sentence. Any later capital may be a name's, and stays."""
    return text[:1].lower() + text[1:]
