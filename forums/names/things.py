"""The name of a thing, such as a stat, inside a sentence."""

import re

# Of things, only feminine ones change in the accusative. «Имя» and «пламя» are neuter.
_FEMININE = re.compile(r"(?:[а-яё]+[аяь]я )*(?:(?!(?:и|пла|вре|зна)мя\b)[а-яё]{2,}[ая]\b)?")
_ENDING = re.compile(r"(?:ая|яя|а|я)\b")
_ACCUSATIVE = {"ая": "ую", "яя": "юю", "а": "у", "я": "ю"}


def in_a_sentence(title: str, *, accusative: bool) -> str:
    """«Грубая сила» becomes «грубую силу». An abbreviation keeps its capitals."""
    first, space, rest = title.partition(" ")
    text = (first.lower() if first.istitle() else first) + space + rest
    changing = _FEMININE.match(text)
    if not accusative or not changing:
        return text
    declined = _ENDING.sub(lambda ending: _ACCUSATIVE[ending[0]], changing[0])
    return declined + text[changing.end() :]
