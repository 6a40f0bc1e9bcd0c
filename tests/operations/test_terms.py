"""One word for one thing. docs/architecture.md has the table of Russian terms."""

import re

import polib
import pytest

from forumfight.environment import ASSETS

# A pattern that was turned down, and what is written instead.
RUSSIAN = {
    r"(?<![а-яё])к\d|^к$": "d20",
    r"\bформулиров": "фраза",
    r"\bкаталог": "справочник",
    r"\bтитул": "звание",
    r"\bвраг": "противник",
    r"\b(до|от)кид[аы]": "разыграть",
    r"\bимпорт|\bэкспорт": "загрузка, выгрузка",
    r"(хозя|владел)\w+ сервера": "администратор сервера",
    r"\bпробн\w+ режим": "пробный форум",
    r"\bпроверк\w+ баланса": "баланс",
    r"\bпоряд\w+ ходов": "очерёдность",
    r"\bсимвол(а|ов)\b": "знаков",
    r"^скопировать": "Копировать",
    r"\bтопик|\bтред": "тема",
    r"\bгм\b|\bведущ": "мастер",
    r"\bхп\b|\bnpc\b": "здоровье, НПС",
    r"№ ": "№5",
}
ENGLISH = {r"\btopic": "thread", r"\bboards?\b": "forum", r"server's owner": "host"}


@pytest.fixture(scope="module")
def entries():
    return polib.pofile(ASSETS / "locale/ru/LC_MESSAGES/django.po")


def russian_of(entry):
    return "\n".join([entry.msgstr, *entry.msgstr_plural.values()])


def rejected(terms, texts):
    return [
        (text, term)
        for pattern, term in terms.items()
        for text in filter(re.compile(pattern, re.IGNORECASE | re.MULTILINE).search, texts)
    ]


def test_the_catalogue_has_no_rejected_synonym(entries):
    assert rejected(RUSSIAN, [russian_of(entry) for entry in entries]) == []
    assert rejected(ENGLISH, [entry.msgid for entry in entries]) == []


def test_only_the_wolves_call_a_die_by_their_authors_word(entries):
    files = {
        file
        for entry in entries
        if "дайс" in russian_of(entry).lower()
        for file, _line in entry.occurrences
    }

    assert [file for file in files if "wolves" not in file] == []
