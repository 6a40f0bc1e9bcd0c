"""The words that people put in a table's cells."""

import re

from django.conf import settings
from django.utils import translation

from forums.phrases import Phrase
from forums.text import search_key

SYNONYMS = {
    "name": ("имя персонажа", "персонаж", "кличка", "герой", "character", "character name"),
    "player_name": ("имя игрока", "ник", "ник игрока", "player"),
    "profile_url": ("профиль", "ссылка", "ссылка на профиль", "profile", "link", "url"),
    "notes": ("заметки", "примечание", "примечания"),
    "is_npc": ("нпс", "нпц"),
    "gender": ("пол", "гендер", "sex", "pronouns"),
    "m": ("м", "муж", "мужской", "мужчина", "кот", "самец", "male", "man", "he/him"),
    "f": ("ж", "жен", "женский", "женщина", "кошка", "самка", "female", "woman", "she/her"),
    "n": ("средний", "neuter"),
    "short_name": ("краткое имя", "сокращение", "сокращенное имя"),
    "hidden": ("скрыт", "скрытый"),
}
YES = {"да", "д", "+", "1", "истина", "yes", "y", "true", "x", "х", "✓", "v"}
NO = {"нет", "н", "0", "ложь", "no", "n", "false"}
BLANK = {"", "-", "–", "—"}
NOTHING = BLANK | {"нет", "no", "none"}
TOTALS = {"итого", "итог", "всего", "сумма", "среднее", "total", "sum", "average"}
LONGEST = 200  # No header, choice or name is longer.

_ASIDE = re.compile(r"\s*\((?![^)]*(?:мес|month|лун))[^)]*\)")  # but a unit is not an aside


def without_asides(text: str) -> str:
    return _ASIDE.sub("", text) if len(text) <= LONGEST else text


def word_key(text: str) -> str:
    return search_key(without_asides(text).replace("_", " ")).strip(" :*.?\ufeff")


def word_keys(*phrases: Phrase) -> frozenset[str]:
    """In every language."""
    keys: set[str] = set()
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            keys.update(word_key(str(phrase)) for phrase in phrases)
    return frozenset(keys)


def is_reserved(text: str) -> bool:
    """A dash or “Total” means something in a table, so as a name it needs an apostrophe first."""
    bare = text.lstrip("'")
    return bool(bare) and (search_key(bare) in BLANK or word_key(bare) in TOTALS)
