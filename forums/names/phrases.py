"""A whole name in each case."""

from functools import lru_cache

from forums.names.grammar import CASES, Forms, Gender


@lru_cache(maxsize=1024)
def declined(name: str, gender: Gender) -> Forms:
    word, space, rest = name.partition(" ")
    if word.endswith("а"):
        endings = ("и" if word[-2:-1] in "гкхжшчщ" else "ы", "е", "у", "ой", "е")
        return tuple(word[:-1] + ending + space + rest for ending in endings)
    if gender == "m" and word.endswith(tuple("бвгдзклмнпрстфх")):
        return tuple(word + ending + space + rest for ending in ("а", "у", "а", "ом", "е"))
    return (name,) * len(CASES)
