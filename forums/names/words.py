"""One Russian word in each case. Words come and go in lower case."""

import re
from collections.abc import Collection

from forums.names import lexicon
from forums.names.grammar import CASES, Forms, Gender

_VOWELS = "аеёиоуыэюя"
_HUSHING = "жчшщ"
_SHORTEST_IN_A_COMPOUND = 5
# The link of a compound: Огн-е-лев, Бел-о-мох.
_BEFORE_A_SHORT_NOUN = re.compile(r"\w{3,}[ое]")
_SOFT_ADJECTIVE = re.compile(r"(?:[вджзмнртхшь]|\Aси)н\Z|\Aкар\Z")
_REFLEXIVE = re.compile(r"(?<=[шщ](?:ий|ая|ее))ся\Z")
_NEUTER_SUFFIX = re.compile(r"(?:[уы]шко|ечко|ище|[внт]ие|ство|\w{3}ье)\Z")
_UNSTRESSED_TS = re.compile(r"(?:[аеия]нец|[аи]вец|[еио]мец|[аи]лец|[ае]рец)\Z")

_ADJECTIVE_ENDINGS: dict[Gender, str] = {"m": "ый ий ой", "f": "ая яя ья", "n": "ое ее ье"}


def plain(word: str) -> str:
    return word.replace("ё", "е")


def unchanged(word: str) -> Forms:
    return (word,) * len(CASES)


def listed_in(word: str, nouns: Collection[str]) -> str:
    """The one of `nouns` that the word is, or ends with as a compound."""
    word = plain(word)
    for start in range(len(word)):
        head, tail = word[:start], word[start:]
        if tail in nouns and (
            not head or len(tail) >= _SHORTEST_IN_A_COMPOUND or _BEFORE_A_SHORT_NOUN.fullmatch(head)
        ):
            return tail
    return ""


def noun_gender(word: str) -> Gender:
    """That of a common noun, which may differ from its bearer's. Empty for an unknown word."""
    known: tuple[tuple[Gender, Collection[str]], ...] = (
        ("m", lexicon.MASCULINE),
        ("f", lexicon.FEMININE),
        ("n", lexicon.NEUTER),
    )
    length, gender = max((len(listed_in(word, nouns)), gender) for gender, nouns in known)
    if length:
        return gender
    if re.search(r"(?:[ое]сть|[жчшщ]ь)\Z", word):
        return "f"
    if word.endswith("пламя") or _NEUTER_SUFFIX.search(word):
        return "n"
    return "m" if re.search(r"\w{2}(?:[жнтчш]ок|ёк|ник|тель|[ая]рь)\Z", word) else ""


def adjective_gender(word: str) -> Gender:
    """Empty for what is no adjective in the nominative."""
    word = _REFLEXIVE.sub("", word)
    stem, ending = plain(word[:-2]), word[-2:]
    genders = (key for key, its in _ADJECTIVE_ENDINGS.items() if ending in its.split())
    gender: Gender = next(genders, "")
    has_syllable = any(letter in _VOWELS for letter in stem) or stem == "зл"
    if not gender or not has_syllable or stem[-1] in _VOWELS or word in lexicon.NOT_ADJECTIVES:
        return ""
    if ending in {"ья", "ье"}:
        return gender if stem in lexicon.POSSESSIVE_STEMS else ""
    if ending == "ий" and not (stem[-1] in "гкх" + _HUSHING or _SOFT_ADJECTIVE.search(stem)):
        return gender if stem in lexicon.POSSESSIVE_STEMS else ""
    return gender


def adjective(word: str) -> Forms:
    if _REFLEXIVE.search(word):
        return tuple(form + "ся" for form in adjective(word[:-2]))
    stem, ending, gender = word[:-2], word[-2:], adjective_gender(word)
    if ending in {"ий", "ья", "ье"} and plain(stem) in lexicon.POSSESSIVE_STEMS:
        stem, is_soft = stem + "ь", True
    elif stem[-1] in _HUSHING:
        is_soft = ending not in {"ой", "ое"} and stem not in {"больш", "чуж"}
    else:
        is_soft = ending in {"ий", "яя", "ее"} and stem[-1] not in "гкх"
    o, y = "е" if is_soft else "о", "и" if is_soft or stem[-1] in "гкх" + _HUSHING else "ы"
    if gender == "f":
        accusative = {"ая": "ую", "яя": "юю", "ья": "ю"}[ending]
        return _with(stem, f"{o}й {o}й {accusative} {o}й {o}й")
    forms = _with(stem, f"{o}го {o}му {o}го {y}м {o}м")
    return _accusative_as(word, forms) if gender == "n" else forms


def surname(word: str, gender: Gender) -> Forms | None:
    """Иванов and Иванова, which are half adjectives. None for any other word."""
    if word in lexicon.FIRST_NAMES_LIKE_SURNAMES or noun_gender(word):
        return None
    if gender == "m" and re.search(r"(?:\w{3}[оеё]в|\w{4}[иы]н)\Z", word):
        return _with(word, "а у а ым е")
    if gender == "f" and re.search(r"(?:\w{3}[оеё]в|\w{4}[иы]н)а\Z", word):
        return _with(word[:-1], "ой ой у ой ой")
    return None


def noun(word: str, gender: Gender) -> Forms:
    """`gender` is the word's own if that is known, and else its bearer's."""
    if word.endswith("пламя"):
        return _accusative_as(word, _with(word[:-1], "ени ени я енем ени"))
    if not any(letter in _VOWELS for letter in word) or len(word) == 1:
        return unchanged(word)
    if word[-1] in "ая":
        return _in_a(word)
    if word[-1] in _VOWELS:
        return _neuter(word) if gender == "n" and word[-1] in "оеё" else unchanged(word)
    if gender != "f":
        return unchanged(word) if word.endswith(("ых", "ъ")) else _masculine(word)
    # A woman's name that ends in a consonant does not change: Кэтрин, Николь.
    if word[-1] == "ь" and (noun_gender(word) or not word.endswith(("оль", "бель", "шель"))):
        return _with(word[:-1], "и и ь ью и")
    return unchanged(word)


def _in_a(word: str) -> Forms:
    stem, before = word[:-1], word[-2]
    is_stressed = bool(listed_in(word, lexicon.STRESSED))
    if word.endswith("ия") and len(word) > len("лия"):
        return _with(stem, "и и ю ей и")
    if word[-1] == "я":
        return _with(stem, f"и е ю {'ёй' if is_stressed else 'ей'} е")
    if before in _VOWELS:
        return _with(stem, "и е у ей е") if before in "ие" else unchanged(word)
    genitive = "и" if before in "гкх" + _HUSHING else "ы"
    instrumental = "ей" if before in _HUSHING + "ц" and not is_stressed else "ой"
    return _with(stem, f"{genitive} е у {instrumental} е")


def _neuter(word: str) -> Forms:
    stem = word[:-1]
    if word[-1] == "о" or stem[-1] in _HUSHING + "ц":
        endings = f"а у а {word[-1]}м е"
    else:
        endings = f"я ю я {word[-1]}м {'и' if stem[-1] == 'и' else 'е'}"
    return _accusative_as(word, _with(stem, endings))


def _masculine(word: str) -> Forms:
    """The accusative is the genitive, since whatever fights is alive."""
    stem, is_stressed = _stem(word), bool(listed_in(word, lexicon.STRESSED))
    if word[-1] in "ьй":
        last = "и" if word.endswith("ий") else "е"
        return _with(stem, f"я ю я {'ём' if is_stressed else 'ем'} {last}")
    if word[-1] == "ц":
        is_stressed |= word.endswith("ец") and not _UNSTRESSED_TS.search(word)
    elif word[-1] in _HUSHING:
        is_stressed |= word.endswith(("ач", "ыш")) and not plain(word).endswith("еныш")
    else:
        is_stressed = True
    return _with(stem, f"а у а {'ом' if is_stressed else 'ем'} е")


def _stem(word: str) -> str:
    """Many lose their last vowel: Клинок and Клинка, Уголёк and Уголька, Боец and Бойца."""
    if known := listed_in(word, lexicon.STEMS):
        return word[: -len(known)] + lexicon.STEMS[known]
    if word[-1] in "ьй":
        return word[:-1]
    found = re.fullmatch(rf"(.*[{_VOWELS}].*)(ок|ёк|(?<=[чшжлн])ек|ец)", word)
    if not found or plain(word) in lexicon.STEADY or word.endswith("бок"):
        return word
    head, suffix = found[1], found[2]
    if head[-1] in _VOWELS:
        return f"{head}й{suffix[-1]}" if suffix != "ок" else word
    if head[-1] in "влнр" and head[-2] not in _VOWELS:  # Кузнеца could not be said without it.
        return word
    is_softened = suffix != "ок" and head[-1] in ("л" if suffix == "ец" else "лнрс")
    return head + "ь" * is_softened + suffix[-1]


def _with(stem: str, endings: str) -> Forms:
    return tuple(stem + ending for ending in endings.split())


def _accusative_as(word: str, forms: Forms) -> Forms:
    return tuple(word if case == "acc" else form for case, form in zip(CASES, forms, strict=True))
