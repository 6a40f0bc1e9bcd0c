"""Renaming anything in a draft, so that formulas keep their meaning and sheets their values."""

import re
from itertools import count

from combat.systems.custom.analysis import lookup
from combat.systems.custom.analysis.lookup import Named
from combat.systems.custom.analysis.mentions import Mention, mentions_of, roll_reads
from combat.systems.custom.rules.faults import Path, found_at, place_in_words
from combat.systems.custom.rules.limits import MAX_FORMULA
from combat.systems.custom.rules.names import check_name, spelt
from forums.errors import Refusal
from forums.limits import MAX_NAME
from forums.phrases import gettext as _
from forums.records import Json
from forums.text import one_line, uncapitalised

_QUOTATION_MARKS = ('""', "«»", "“”", "„“")


def renamed(source: Json, path: Path, name: str) -> Json:
    """A copy of the draft, in which the thing at `path` and every mention of it have that name.

    `path` is like ("stats", 0), ("choices", 0, "options", 2) or, for a roll, its step's. It may
    end in "name" or "roll". A `Refusal` says why the name cannot be had.
    """
    old = lookup.named_at(source, path)
    new = Named(old.path, one_line(name))
    if new.name == old.name:
        return lookup.copied(source)
    check_free(source, old.path, name)
    if old.section == "rolls":
        return _with_roll_renamed(source, old, new)
    draft = _rewritten(source, mentions_of(source, old), new)
    record = found_at(draft, old.path)
    identity = _identity(source, old)
    record["name"] = new.name
    record.pop("id", None)
    if identity not in {"", new.key, *_taken_identities(source, old)}:
        record["id"] = identity
    _avoid_clash(draft, new)
    return draft


def check_free(source: Json, path: Path, name: str) -> None:
    """Refuse a name that the thing at `path` cannot have. The thing need not be there yet."""
    thing = Named(path, one_line(name))
    if not thing.key:
        raise Refusal(_("Give it a name."))
    if len(thing.name) > MAX_NAME:
        raise Refusal(_("A name has at most %(limit)s characters.") % {"limit": MAX_NAME})
    others = lookup.peers(source, thing)
    if not thing.is_quoted:
        check_name(thing.name)
        others += [] if thing.section == "rolls" else lookup.rolls(source)
    for other in others:
        if other.key == thing.key:
            raise _taken(source, other.path, thing)


def identified(source: Json, path: Path) -> Json:
    """Call it after adding the thing at `path`. In the copy it has an `id` only if it needs one.

    It does if something that was renamed is still known to sheets by the new thing's name.
    """
    draft = lookup.copied(source)
    thing = lookup.named_at(draft, path)
    if thing.section != "rolls":
        _avoid_clash(draft, thing)
    return draft


def quoted(name: str, marks: str = '""') -> str:
    """The name of an option or an action in those marks, or in others if it holds them."""
    for opening, closing in map(tuple, (marks, *_QUOTATION_MARKS)):
        if closing not in name:
            return f"{opening}{name}{closing}"
    raise Refusal(_("A formula cannot quote a name that has every kind of quotation mark."))


def _identity(source: Json, thing: Named) -> str:
    return lookup.text_at(source, (*thing.path, "id")) or thing.key


def _taken_identities(source: Json, thing: Named) -> set[str]:
    return {_identity(source, each) for each in lookup.peers(source, thing)}


def _avoid_clash(draft: Json, thing: Named) -> None:
    taken = _taken_identities(draft, thing)
    if _identity(draft, thing) in taken:
        # No key of a stat or the like has this sign, so no later name can clash with it.
        numbered = (f"{thing.key[: MAX_NAME - 5]}#{number}" for number in count(2))
        found_at(draft, thing.path)["id"] = next(each for each in numbered if each not in taken)


def _with_roll_renamed(source: Json, old: Named, new: Named) -> Json:
    reads = roll_reads(source, old.key, new.key)
    # One word can read two rolls, as in a formula that both fighters roll. They stay namesakes.
    family = {old.path}
    while more := {path for _read, rolls in reads if rolls & family for path in rolls} - family:
        family |= more
    draft = _rewritten(source, [read for read, rolls in reads if rolls & family], new)
    for path in family:
        found_at(draft, path)["roll"] = new.name
    for (_read, meant), (read, now) in zip(reads, roll_reads(draft, old.key, new.key), strict=True):
        if meant and meant != now:
            cause = _(
                "Another roll is called “%(name)s”, and a formula would mix them up: %(place)s."
            )
            raise Refusal(cause % {"name": new.name, "place": _place(source, read.path)})
    return draft


def _rewritten(source: Json, mentions: list[Mention], new: Named) -> Json:
    draft = lookup.copied(source)
    # Formulas first and from their ends, while paths and positions still hold.
    for each in sorted(mentions, key=lambda each: (each.form == "key", -each.token.start)):
        record, key = found_at(draft, each.path[:-1]), each.path[-1]
        if each.form == "field":
            record[key] = new.name
        elif each.form == "formula":
            record[key] = _respelt(record[key], each, new)
            if len(record[key]) > MAX_FORMULA >= len(lookup.text_at(source, each.path)):
                cause = _("With that name a formula would be too long: %(place)s.")
                raise Refusal(cause % {"place": _place(source, each.path)})
        elif any(Named(new.path, name).key == new.key for name in record if name != key):
            raise _taken(source, each.path[:-1], new)
        else:
            in_order = {new.name if name == key else name: given for name, given in record.items()}
            record.clear()
            record.update(in_order)
    return draft


def _respelt(formula: str, mention: Mention, new: Named) -> str:
    token = mention.token
    before, after = formula[: token.start], formula[token.end :]
    if token.kind == "quoted":
        return before + quoted(new.name, token.text[0] + token.text[-1]) + after
    if new.name[-1].isdigit() and re.match(r",[0-9]", after):
        after = f", {after[1:]}"  # or it would read as a decimal comma
    return before + spelt(new.name) + after


def _taken(source: Json, path: Path, thing: Named) -> Refusal:
    cause = _("The name “%(name)s” is taken: %(place)s.")
    return Refusal(cause % {"name": thing.name, "place": _place(source, path)})


def _place(source: Json, path: Path) -> str:
    place = place_in_words(source, path)
    return uncapitalised(place)
