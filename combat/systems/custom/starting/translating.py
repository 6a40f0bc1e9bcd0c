"""The systems that we ship are written once, in English, with a glossary for the Russian."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from combat.systems.custom.rules.names import BUILT_IN, LOGIC, OWNERS, name_key, spelt
from combat.systems.custom.rules.parser import FUNCTIONS
from combat.systems.custom.rules.tokens import Token, tokens_of
from forums.records import Json

Glossary: TypeAlias = Mapping[str, str]

# Keys of the system file, by what their texts are.
_WORDS = {"name", "about", "text", "outcome", "as", "spills_into"}
_STEPS = {"roll", "lose", "gain", "set", "apply", "remove", "out", "do"}
_KEYWORDS = {"id", "kind", "target", "by", "who", "pace"}
_FORMULAS_BY_NAME = {"gives", "cost"}
_LANGUAGE = {
    english: word
    for word, english in (LOGIC | OWNERS | BUILT_IN | FUNCTIONS).items()
    if word != english
}


def glossary_at(path: Path) -> Glossary:
    glossary: Glossary = json.loads(path.read_text(encoding="utf-8"))
    return glossary


def in_language(language: str, english: Json, russian: Glossary) -> Json:
    """A word that the glossary lacks is a `KeyError`, so no system is ever half translated."""
    if language != "ru":
        return english
    glossary = {name_key(word): translation for word, translation in russian.items()}
    return {key: _translated(key, value, glossary) for key, value in english.items()}


def _translated(key: str, value: Any, glossary: Glossary) -> Any:
    if isinstance(value, list):
        return [_translated(key, each, glossary) for each in value]
    if key in _FORMULAS_BY_NAME:
        return {glossary[name_key(name)]: _formula(each, glossary) for name, each in value.items()}
    if isinstance(value, dict):
        return {inner: _translated(inner, each, glossary) for inner, each in value.items()}
    if not isinstance(value, str) or key in _KEYWORDS:
        return value
    return glossary[name_key(value)] if key in _WORDS | _STEPS else _formula(value, glossary)


def _formula(text: str, glossary: Glossary) -> str:
    for token in reversed(tokens_of(text)):
        text = text[: token.start] + _token(token, glossary) + text[token.end :]
    return text


def _token(token: Token, glossary: Glossary) -> str:
    match token.kind:
        case "quoted":
            return f"«{glossary[name_key(token.key)]}»"
        case "word" if token.key not in _LANGUAGE:
            return spelt(glossary[token.key])
    return _LANGUAGE.get(token.key, token.text)
