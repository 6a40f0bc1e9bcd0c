"""Text as people really save and type it."""

import codecs
import unicodedata

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(saved: bytes) -> str:
    """Read Unicode with or without a BOM, or else windows-1251. Line ends become newlines."""
    return _decoded(saved).replace("\r\n", "\n").replace("\r", "\n")


def _decoded(saved: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if saved.startswith(mark):
            return saved.decode(encoding, "replace")
    try:
        return saved.decode("utf-8")
    except UnicodeDecodeError:
        return saved.decode("cp1251", "replace")


def one_line(text: str) -> str:
    """Collapse white space, and drop the characters that a database or a header would refuse."""
    collapsed = " ".join(text.split())
    if collapsed.isprintable():
        return collapsed
    return "".join(char for char in collapsed if unicodedata.category(char) not in {"Cc", "Cs"})


def search_key(text: str) -> str:
    """Fold case, ё and spacing in Python, because the databases do not agree on Cyrillic."""
    return one_line(unicodedata.normalize("NFKC", text)).casefold().replace("ё", "е")
