"""The file itself: gzipped lines of JSON, between a heading and a checksum.

It is written and read a line at a time, so a forum of any size takes the same memory.
"""

import codecs
import gzip
import hashlib
import json
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain
from typing import IO

from django.utils.translation import gettext as _

from forumfight.archive.kinds import ROWS
from forumfight.archive.rows import FightRow
from forums.errors import Refusal, refusals_at
from forums.limits import MAX_NAME
from forums.records import Json, Record, load

FORMAT = 2
HEADING, CHECKSUM = "forumfight_archive", "sha256"

MAX_BYTES = 250 * 2**20
MAX_UNPACKED_BYTES = 1_000 * 2**20
MAX_LINES = 2_000_000
# Fifty fighters with the most moves and effects make 7 MB and 410,000 values, and format 1 has
# their sheets twice.
MAX_LINE_BYTES = 16 * 2**20
# Parsed, three bytes such as `[],` take eighty.
MAX_LINE_VALUES = 900_000
LONG_LINE = 2**20

_GZIP = b"\x1f\x8b"
_ESCAPE = re.compile(rb"\\u0000|\\.")


@dataclass(frozen=True)
class Line:
    place: str
    size: int
    row: Record


def write_lines(file: IO[bytes], rows: Iterable[Json]) -> None:
    checksum = hashlib.sha256()
    with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
        for row in chain([{HEADING: FORMAT}], rows):
            # Sorted, because the databases keep an object's keys in different orders.
            line = json.dumps(
                row,
                ensure_ascii=False,
                sort_keys=True,
                separators=(",", ":"),
                default=datetime.isoformat,
            ).encode()
            checksum.update(line)
            packed.write(line + b"\n")
        packed.write(json.dumps({CHECKSUM: checksum.hexdigest()}).encode() + b"\n")


def check_whole(file: IO[bytes]) -> int:
    """Its format. A file that is not ours, too new, too large or not as written is refused."""
    if file.seek(0, os.SEEK_END) > MAX_BYTES:
        raise Refusal(_("An archive is at most %(limit)s MB.") % {"limit": MAX_BYTES >> 20})
    lines = (line for _number, line in _unpacked(file))
    last = next(lines, b"")
    version = _check_heading(last)
    checksum = hashlib.sha256()
    for line in lines:
        checksum.update(last)
        last = line
    if _parsed_or_empty(last) != {CHECKSUM: checksum.hexdigest()}:
        raise _damaged()
    return version


def read_lines(file: IO[bytes]) -> Iterator[Line]:
    """The rows of a file that `check_whole` has passed."""
    lines = _unpacked(file)
    next(lines)
    number, line = next(lines)
    place = _("Line %(number)s")
    for following in lines:
        with refusals_at(here := place % {"number": number}):
            row = _row(line)
        yield Line(here, len(line), row)
        number, line = following


def _unpacked(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Some browsers unpack what they download, so a file need not be gzipped."""
    file.seek(0)
    is_packed = file.read(len(_GZIP)) == _GZIP
    file.seek(0)
    stream = gzip.GzipFile(fileobj=file, mode="rb") if is_packed else file
    number = size = 0
    try:
        while line := stream.readline(MAX_LINE_BYTES + 1):
            number, size = number + 1, size + len(line)
            if number > 1:  # A first line of any length means some other kind of file.
                _check_size(line, number, size)
            if line := line.removeprefix(codecs.BOM_UTF8).strip():
                yield number, line
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise _damaged() from error


def _check_size(line: bytes, number: int, size: int) -> None:
    if len(line) > MAX_LINE_BYTES or _too_many_values(line):
        raise Refusal(
            _("Line %(number)s is over the limit of %(size)s MB or %(values)s values.")
            % {"number": number, "size": MAX_LINE_BYTES >> 20, "values": MAX_LINE_VALUES}
        )
    if size > MAX_UNPACKED_BYTES or number > MAX_LINES:
        raise Refusal(
            _("Unpacked, an archive is at most %(size)s MB and %(lines)s lines.")
            % {"size": MAX_UNPACKED_BYTES >> 20, "lines": MAX_LINES}
        )


def _too_many_values(line: bytes) -> bool:
    return len(line) > MAX_LINE_VALUES and sum(map(line.count, b",[{")) > MAX_LINE_VALUES


def _check_heading(line: bytes) -> int:
    version = _parsed_or_empty(line).get(HEADING)
    if type(version) is not int or version < 1:
        raise Refusal(
            _(
                "This is not a forum's archive. Choose the .jsonl.gz file from the forum's "
                "settings, just as it was downloaded."
            )
        )
    if version > FORMAT:
        raise Refusal(
            _("This file is in format %(found)s, from a newer Forumfight. Upgrade to open it.")
            % {"found": version}
        )
    return version


def _damaged() -> Refusal:
    return Refusal(_("The archive is damaged, cut short or edited. Download it again."))


def _parsed_or_empty(line: bytes) -> Json:
    try:
        hook = _sharing_words() if len(line) > LONG_LINE else None
        parsed = {} if _too_many_values(line) else json.loads(line.decode(), object_hook=hook)
    except (ValueError, RecursionError):
        return {}
    return parsed if isinstance(parsed, dict) else {}


def _sharing_words() -> Callable[[Json], Json]:
    """Half of a long line's memory would go on copies of a few words, such as "on_hit"."""
    words: dict[str, str] = {}

    def share(parsed: Json) -> Json:
        for key, value in parsed.items():
            if type(value) is str:
                parsed[key] = words.setdefault(value, value)
        return parsed

    return share


def _row(line: bytes) -> Record:
    parsed = _parsed_or_empty(line)
    if len(parsed) != 1:
        raise Refusal(_("expected a JSON object with one key"))
    # SQLite would take it, and the forum could then never move to PostgreSQL.
    if rb"\u0000" in line and any(found[0] == rb"\u0000" for found in _ESCAPE.finditer(line)):
        raise Refusal(_("a text holds the NUL character"))
    ((kind, fields),) = parsed.items()
    if kind not in ROWS:
        raise Refusal(
            _("%(found)s is not one of %(expected)s")
            % {"found": ascii(kind[:MAX_NAME]), "expected": ", ".join(ROWS)}
        )
    with refusals_at(kind):
        if kind != "encounter" or not isinstance(fields, dict):
            return load(ROWS[kind], fields)
        # These have checks of their own, and loading them here would take twenty times their size.
        large = {key: fields[key] for key in ("setup", "state") if type(fields.get(key)) is dict}
        return replace(load(FightRow, fields | {key: {} for key in large}), **large)
