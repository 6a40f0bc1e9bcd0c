"""A whole name in each case: which of its words change, and as what."""

import re
from functools import cache, lru_cache

from forums.names import lexicon, words
from forums.names.grammar import CASES, Forms, Gender

_WORD = re.compile(r"([^\W\d_]+)")
_RUSSIAN = re.compile(r"[а-яё]+")
_GENITIVE_ADJECTIVE = re.compile(r"\w{2}(?:[ое]го|[ыи]х)\Z")


@lru_cache(maxsize=1024)
def declined(name: str, gender: Gender) -> Forms:
    """Our proposal, by rules and a few hundred words. It is not always right."""
    pieces = _WORD.split(name)  # Every second one is a word.
    columns = [words.unchanged(piece) for piece in pieces]
    head = ""  # the first noun
    agreed: Gender = ""  # of the adjective just before
    for place in range(1, len(pieces), 2):
        word, before, after = pieces[place].lower(), pieces[place - 1], pieces[place + 1]
        following = "".join(pieces[place + 2 : place + 3])
        if _stays(word, after, following):
            continue
        # In «Жрец культа», small letters show what is no second name.
        is_small = before == " " and pieces[place].islower() and not name.islower()
        if "(" in before and head:
            break
        if place > 1 and _ends_the_name(word, head, is_last=not following, is_small=is_small):
            break
        if words.adjective_gender(word):
            forms, agreed = words.adjective(word), words.adjective_gender(word)
        else:
            # A neuter bearer says nothing of a word: Наруто stays as it is.
            own = words.noun_gender(word) or agreed or ("m" if gender == "n" else gender)
            as_surname = words.surname(word, gender) if head and not agreed else None
            forms, head, agreed = as_surname or words.noun(word, own), head or word, ""
        columns[place] = tuple(_spelt_like(pieces[place], form) for form in forms)
    return tuple("".join(column[case] for column in columns) for case in range(len(CASES)))


def likely_gender(name: str) -> Gender:
    """What a Russian reader would assume, if anything. Only for a GM to confirm."""
    found = [word for word in _WORD.findall(name.lower()) if _RUSSIAN.fullmatch(word)]
    if not found:
        return ""
    first = found[0]
    gender = words.adjective_gender(first) or words.noun_gender(first)
    if gender:
        return "" if gender == "n" else gender
    # Two unknown words may be a surname and a name in either order, so they have to agree.
    endings = {_gender_by_ending(word) for word in found[:2] if word not in lexicon.PREPOSITIONS}
    return endings.pop() if len(endings) == 1 else ""


def _gender_by_ending(word: str) -> Gender:
    return "f" if word[-1] in "ая" else "" if word[-1] in "еёиоуыэюь" else "m"


def _ends_the_name(word: str, head: str, *, is_last: bool, is_small: bool) -> bool:
    """What follows a preposition or is a genitive does not change: Капля Дождя."""
    if word in lexicon.PREPOSITIONS and not is_last:
        return True
    if not head:
        return False
    if _GENITIVE_ADJECTIVE.search(word) or (word.endswith(("ой", "ей")) and not is_last):
        return True
    if words.plain(word) in _genitives():
        return True
    is_common = bool(is_small or words.noun_gender(head)) and not words.adjective_gender(word)
    return is_common and word.endswith(("а", "я", "ов", "ев", "ей")) and not _is_a_title(word)


def _is_a_title(word: str) -> bool:
    """As in Волк-одиночка and Тень-убийца."""
    return word.endswith(("очка", "ийца", "ница", "яга"))


def _stays(word: str, after: str, following: str) -> bool:
    """A foreign word, an initial, a particle, or the first half of Жан-Поль and Д'Артаньян."""
    if not _RUSSIAN.fullmatch(word) or word in lexicon.PARTICLES:
        return True
    if not following:
        return False
    is_own_word = word[-1] in "ая" or words.noun_gender(word) or word in lexicon.PREPOSITIONS
    if after == "-":
        return not is_own_word and not following.islower()
    return after[0] in "'’`."


@cache
def _genitives() -> frozenset[str]:
    nouns: tuple[tuple[Gender, frozenset[str]], ...] = (
        ("m", lexicon.MASCULINE),
        ("n", lexicon.NEUTER),
    )
    return frozenset(
        words.plain(words.noun(word, key)[0]) for key, group in nouns for word in group
    )


def _spelt_like(model: str, form: str) -> str:
    if model.isupper() and len(model) > 1:
        return form.upper()
    kept = (new.upper() if old.isupper() else new for old, new in zip(model, form, strict=False))
    return "".join(kept) + form[len(model) :]
