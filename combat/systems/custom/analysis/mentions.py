"""Every place where a draft names something. It goes by tokens, so a formula need not parse."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from combat.systems.custom.analysis import lookup
from combat.systems.custom.analysis.lookup import Named
from combat.systems.custom.rules.definition import OTHER, Role
from combat.systems.custom.rules.faults import Path, found_at
from combat.systems.custom.rules.names import BUILT_IN, OWNERS, name_key, word_key
from combat.systems.custom.rules.tokens import Token, legible_tokens
from forums.records import Json

_REFERENCES = ("lose", "gain", "set", "apply", "remove", "spills_into")
_NOTHING = Token("end", "", "", 0)


class Mention(NamedTuple):
    path: Path
    # A "key" is one of `gives` or `cost`. A "field" holds the name and nothing else.
    form: Literal["formula", "key", "field"]
    key: str
    pick: str | None = None  # of an option, its choice's key; of an action, "action"
    token: Token = _NOTHING
    whose: str = "own"


def mentions(source: Json) -> Iterator[Mention]:
    for path, text in lookup.formulas(source):
        yield from mentions_in(path, text)
    for path, record in lookup.records(source):
        for key in ("gives", "cost"):
            for name in lookup.keys_at(record, (key,)):
                yield Mention((*path, key, name), "key", name_key(name))
        for key in _REFERENCES:
            if isinstance(record.get(key), str):
                yield Mention((*path, key), "field", name_key(record[key]))
        if isinstance(record.get("do"), str):
            yield Mention((*path, "do"), "field", word_key(record["do"]), "action")


def mentions_of(source: Json, thing: Named) -> list[Mention]:
    """None, if it has a twin that they may just as well mean."""
    if thing.section == "rolls":
        reads = roll_reads(source, thing.key)
        return [mention for mention, rolls in reads if thing.path in rolls]
    if not thing.key or any(each.key == thing.key for each in lookup.peers(source, thing)):
        return []
    pick = "action" if thing.section == "actions" else None
    if thing.section == "options":
        pick = lookup.named_at(source, thing.path[:-2]).key
    return [each for each in mentions(source) if (each.key, each.pick) == (thing.key, pick)]


def roll_reads(source: Json, *keys: str) -> list[tuple[Mention, set[Path]]]:
    """Where formulas have those names, each with the steps whose roll it may then read."""
    named = chain.from_iterable(mentions_in(*each) for each in lookup.formulas(source))
    return [
        (each, rolls_read(source, each)) for each in named if each.key in keys and each.pick is None
    ]


def rolls_read(source: Json, mention: Mention) -> set[Path]:
    known = lookup.rolls_known(source, mention.path)
    made = {role: roll.path for (key, role), roll in known.items() if key == mention.key}
    if found_at(source, (*mention.path[:2], "target")) in ("ally", "allies"):
        return set(made.values())  # aimed at oneself, either roll replaces the other
    found = set()
    for owner in lookup.owners(source, mention.path):
        role = role_of(mention.whose, owner)
        role = OTHER[role] if mention.whose == "own" and role not in made else role
        if role in made:
            found.add(made[role])
    return found


def role_of(whose: str, owner: Role) -> Role:
    if whose in {"own", "other"}:
        return owner if whose == "own" else OTHER[owner]
    return "actor" if whose == "actor" else "target"


def mentions_in(path: Path, text: str) -> Iterator[Mention]:
    tokens = [_NOTHING, _NOTHING, *legible_tokens(text), _NOTHING]
    for place, token in enumerate(tokens):
        if token.kind == "word" and not _is_sign(tokens[place + 1], "(", "."):
            owner = tokens[place - 2].key if _is_sign(tokens[place - 1], ".") else ""
            yield Mention(path, "formula", token.key, None, token, OWNERS.get(owner, "own"))
        elif token.kind == "quoted":
            pick = _compared(tokens[place - 1 :: -1]) or _compared(tokens[place + 1 :])
            yield Mention(path, "formula", word_key(token.key), BUILT_IN.get(pick, pick), token)


def _compared(outwards: Sequence[Token]) -> str:
    """The key of the name beyond an equals sign, going one way from a quotation."""
    near = (each for each in outwards if not _is_sign(each, "(", ")", "."))
    if not _is_sign(next(near), "=", "!="):
        return ""
    name = next(each for each in near if each.key not in OWNERS)
    return name.key if name.kind == "word" else ""


def _is_sign(token: Token, *signs: str) -> bool:
    return token.kind == "sign" and token.key in signs
