"""From a system file to a `Ruleset`, or to the faults that keep it from being one."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, cast

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from combat.rules.fingerprint import chained
from combat.systems.custom.rules.definition import FORMAT, STEP_KINDS, Definition
from combat.systems.custom.rules.faults import Fault, Faults, Path
from combat.systems.custom.rules.limits import MAX_FILE_BYTES, MAX_NESTED_TABLES
from combat.systems.custom.rules.names import unknown
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.soundness import faults_of
from forums.errors import Refusal
from forums.limits import MAX_NAME
from forums.phrases import gettext as _
from forums.records import cause_of, load
from forums.text import one_line

MAX_FAULTS = 30
SMALL_FILE = 10_000  # characters
_KEYS = (
    "format name about id text stats min max default gm_only budget choices options many gives "
    "requires values formula pools start spills_into carries hidden conditions skips_turn "
    "each_turn inputs actions kind target cost uses mutual steps pace order order_once "
    "actions_per_turn out when as limit rounds score by on from to outcome then amount who turns "
    "swap"
)


def ruleset_of(source: object) -> Ruleset:
    """The same file gives the same object, while it is remembered. Raises `Faults`."""
    _check_nesting(source)
    text = json.dumps(source, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
    return _remembered(text) if len(text) < SMALL_FILE else _remembered_large(text)


def _read(text: str) -> Ruleset:
    source = json.loads(text)
    if cause := _fault_of_the_whole(text, source):
        raise Faults(source, [Fault((), cause)])
    try:
        ruleset = Ruleset(load(Definition, source), chained("", source))
    except Refusal as refusal:
        errors = cast(ValidationError, refusal.__cause__).errors(include_url=False)
        # A misspelt key is the cause of the missing one.
        errors.sort(key=lambda error: error["type"] != "unexpected_keyword_argument")
        raise Faults(source, [*map(_fault, errors[:MAX_FAULTS])]) from None
    if faults := [*dict.fromkeys(islice(faults_of(ruleset), MAX_FAULTS))]:
        raise Faults(source, faults)
    return ruleset


_remembered = lru_cache(maxsize=64)(_read)
_remembered_large = lru_cache(maxsize=4)(_read)


def _fault_of_the_whole(text: str, source: object) -> str:
    if len(text.encode(errors="replace")) > MAX_FILE_BYTES:
        return _("A system is at most %(limit)s KB.") % {"limit": MAX_FILE_BYTES // 1024}
    if not isinstance(source, dict) or "format" not in source:
        return _("This is not a system file. One starts with “format”: 1.")
    if type(source["format"]) is int and source["format"] > FORMAT:
        cause = _("This file is in format %(found)s, from a newer Forumfight. Upgrade to open it.")
        return cause % {"found": source["format"]}
    return ""


def _check_nesting(source: object) -> None:
    level: list[Any] = [source]
    # An action's step is 4 deep. Each table adds its list, a row, the row's list and a step.
    for _depth in range(4 + 4 * MAX_NESTED_TABLES + 1):
        if not (level := [*_containers(level)]):
            return
    cause = _("Tables lie inside one another at most %(limit)s deep.")
    raise Faults(source, [Fault((), cause % {"limit": MAX_NESTED_TABLES})])


def _containers(level: list[Any]) -> Iterator[Any]:
    for parent in level:
        if isinstance(parent, dict | list):
            for child in parent.values() if isinstance(parent, dict) else parent:
                if isinstance(child, dict | list):
                    yield child


def _fault(error: ErrorDetails) -> Fault:
    path: Path = tuple(step for step in error["loc"] if not _is_tag(step))
    match error["type"]:
        case "unexpected_keyword_argument":
            key, known = one_line(str(path[-1])[:MAX_NAME]), [*_KEYS.split(), *STEP_KINDS]
            cause = _("The key “%(name)s” has no meaning here.")
            return Fault(path[:-1], str(unknown(cause, key, () if key in known else known)))
        case "union_tag_not_found":
            cause = _("A step needs one of these keys: %(keys)s.")
            return Fault(path, cause % {"keys": ", ".join(STEP_KINDS)})
    return Fault(path, cause_of(error))


def _is_tag(step: str | int) -> bool:
    return isinstance(step, str) and step.startswith(("<", "[key]"))
