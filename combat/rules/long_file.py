"""Parsing a long fight file a round at a time. Parsed whole, it takes eight times its size."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from combat.rules.packed import Packed
from forums.limits import MAX_ROUNDS
from forums.records import Json

_SPACE = re.compile(r"[ \t\n\r]*")


def parse_long(text: str, decoder: json.JSONDecoder, check: Callable[[object], None]) -> Json:
    """`check` is shown each round. A ValueError leaves it to the usual parser to say why."""
    reader, document = _Reader(text, decoder), dict[str, Any]()
    for _member in reader.items("{", "}"):
        key = reader.value()
        if not isinstance(key, str) or key in document:
            raise ValueError(key)
        reader.expect(":")
        document[key] = _rounds(reader, check) if key == "rounds" else reader.value()
    if reader.peek():
        raise ValueError(reader.peek())
    return document


def _rounds(reader: "_Reader", check: Callable[[object], None]) -> Packed[Any]:
    rounds: Packed[Any] = Packed()
    for _item in reader.items("[", "]"):
        check(record := reader.value())
        rounds.append(record)
        if len(rounds) > MAX_ROUNDS + 1:
            raise ValueError(len(rounds))
    return rounds


class _Reader:
    def __init__(self, text: str, decoder: json.JSONDecoder) -> None:
        self.text, self.decoder, self.place = text, decoder, 0

    def peek(self) -> str:
        if space := _SPACE.match(self.text, self.place):
            self.place = space.end()
        return self.text[self.place : self.place + 1]

    def expect(self, mark: str) -> None:
        if self.peek() != mark:
            raise ValueError(mark)
        self.place += 1

    def value(self) -> Any:
        self.peek()
        value, self.place = self.decoder.raw_decode(self.text, self.place)
        return value

    def items(self, opening: str, closing: str) -> Iterator[None]:
        """Stops before each item, for the caller to read it."""
        self.expect(opening)
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self.place += 1
                yield
        self.expect(closing)
