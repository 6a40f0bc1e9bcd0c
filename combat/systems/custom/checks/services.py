"""Making, changing and rolling a check."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from django.db import transaction
from django.utils import translation
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from characters.ledger.grants import Amount, grant_make
from characters.models import Character, Grant
from characters.sheets.locking import forum_lock
from characters.sheets.pools import pools_change
from combat.checks.listing import attempts_this_week
from combat.checks.records import MAX_CHARACTERS, MAX_CHECKS, PLAYERS_WEEKLY, Result
from combat.models import Attempt, Check, CheckEntry
from combat.models.checks import system_checks
from combat.systems.custom.checks.dice import CheckDice
from combat.systems.custom.checks.playing import Inputs, Play, Turns
from combat.systems.custom.checks.procedure import Procedure
from combat.systems.custom.checks.surroundings import Surroundings
from combat.systems.custom.editor.exporting import numbered
from combat.systems.custom.editor.outline import outline_of
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules.names import word_key
from forums.errors import Refusal
from forums.limits import MAX_NAME
from forums.models import Forum
from forums.records import Json, dump


class OverLimit(Refusal):
    """A GM may go past it."""


@transaction.atomic
def check_add(*, forum: Forum, action: Json) -> Check:
    """`action` is as in a system file. A name that is taken gets a number."""
    forum_lock(forum)
    own = list(forum.checks.values_list("name", flat=True))
    if len(own) >= MAX_CHECKS:
        raise Refusal(_("A forum has at most %(limit)s checks.") % {"limit": MAX_CHECKS})
    taken = {*map(word_key, [*own, *(each["name"] for each in system_checks(forum).values())])}
    names = numbered(action["name"][: MAX_NAME - 4])
    name = next(each for each in names if word_key(each) not in taken)
    action = action | {"name": name, "kind": "check", "target": "self"}
    check = Check(forum=forum, name=name, outline=outline_of({"actions": [action]}))
    check.names = [dump(each) for each in Surroundings(forum).known]
    check_store(check=check)
    return check


def check_store(*, check: Check) -> None:
    check.save()
    _note_checks(check.forum)


def _note_checks(forum: Forum) -> None:
    if not forum.keeps_checks:
        forum.keeps_checks = True
        forum.save(update_fields=["keeps_checks"])


@transaction.atomic
def check_delete(*, check: Check) -> None:
    """Its entries stay in the log."""
    forum = check.forum
    check.delete()
    forum.keeps_checks = forum.checks.exists() or forum.check_entries.exists()
    forum.save(update_fields=["keeps_checks"])


def refuse_over_limit(check: Check, characters: Sequence[Character], limit: int | None) -> None:
    used = attempts_this_week(check, characters) if limit else {}
    if spent := [each.name for each in characters if limit and used[each.pk] >= limit]:
        cause = _("No attempts are left this week: %(names)s.")
        raise OverLimit(cause % {"names": ", ".join(spent)})


@transaction.atomic
def check_roll(
    *,
    check: Check,
    characters: Sequence[Character],
    dice: CheckDice,
    author: str,
    inputs: Inputs | None = None,
    words: str = "",
    over_limit: bool = False,
) -> CheckEntry:
    """An empty `author` is a player. Once the server has rolled a die, nothing is refused."""
    forum, inputs = check.forum, inputs or {}
    forum_lock(forum)
    procedure, characters = Procedure(check), _afresh(forum, characters)
    if not over_limit:
        limit = check.weekly_limit or (None if author else PLAYERS_WEEKLY)
        refuse_over_limit(check, characters, limit)
    _refuse_unready(procedure, characters, inputs)
    plays = [Play(procedure, each, inputs, dice) for each in characters]
    if waiting := [play.character.name for play in plays if play.needs]:
        raise Refusal(_("Some dice are still missing: %(names)s.") % {"names": ", ".join(waiting)})
    last = forum.check_entries.first()
    entry = CheckEntry(
        forum=forum,
        number=last.number + 1 if last else 1,
        check_key=check.key,
        name=check.name,
        inputs=_told(procedure.inputs, inputs),
        words=words,
        author=author,
    )
    numbers = count(last.last_roll + 1 if last else 1)
    turns: Turns = defaultdict(lambda: count(entry.number))
    attempts = [_attempt(entry, play, play.result(numbers, turns)) for play in plays]
    entry.last_roll = next(numbers) - 1
    entry.save()
    Attempt.objects.bulk_create(attempts)
    _note_checks(forum)
    return entry


def _afresh(forum: Forum, characters: Sequence[Character]) -> list[Character]:
    if len(characters) > MAX_CHARACTERS:
        cause = _("One entry has at most %(limit)s characters.")
        raise Refusal(cause % {"limit": MAX_CHARACTERS})
    found = forum.character_set.filter(pk__in=[each.pk for each in characters], archived=False)
    if len(fresh := list(found.prefetch_related("entries"))) < len(characters):
        raise Refusal(
            _("One of the chosen characters has been deleted, or can no longer be chosen.")
        )
    return fresh


def _refuse_unready(procedure: Procedure, characters: Sequence[Character], inputs: Inputs) -> None:
    """All that can be known without dice."""
    if procedure.fault:
        raise Refusal(_("This check cannot be rolled until the GM mends it."))
    sheets = procedure.surroundings.sheets
    for character in characters:
        standing = sheets.system.standing(sheets.read(character))
        if not standing.can_fight:
            raise Refusal(f"{character.name}: {standing.label}.")
        if failure := Play(procedure, character, inputs, CheckDice()).failure:
            raise Refusal(f"{character.name}: {failure}")


def _told(parts: Sequence[d.NumberInput | d.OptionInput], inputs: Inputs) -> list[list[str]]:
    """A number that is zero is not worth a word."""
    usual = (it.usual if isinstance(it, d.NumberInput) else it.options[0].name for it in parts)
    chosen = [(it.name, inputs.get(it.name, each)) for it, each in zip(parts, usual, strict=True)]
    return [[name, str(given)] for name, given in chosen if given]


def _attempt(entry: CheckEntry, play: Play, result: Result) -> Attempt:
    """Unsaved, but its gains are on the sheet. It keeps what of them the sheet could take."""
    character = play.character
    with translation.override(entry.forum.language):
        reason = _("%(name)s, entry no. %(number)s") % {
            "name": capfirst(entry.name),
            "number": entry.number,
        }
    author, done, grant = entry.author or character.player_name or character.name, {}, None
    if pools := {gain.key: gain.amount for gain in result.gains if gain.is_pool}:
        done = pools_change(character=character, amounts=pools, author=author, reason=reason)
    if amounts := [Amount(character, it.key, it.amount) for it in result.gains if not it.is_pool]:
        grant = grant_make(
            forum=entry.forum,
            amounts=amounts,
            cause=Grant.Cause.CHECK,
            author=author,
            reason=reason,
            trim=True,
        )
        done |= dict(grant.lines.values_list("counter", "amount")) if grant else {}
    gains = tuple(replace(it, amount=done[it.key]) for it in result.gains if it.key in done)
    return Attempt(
        entry=entry,
        character=character,
        name=character.name,
        was_hidden=character.hidden,
        record=dump(replace(result, gains=gains), brief=True),
        pasted_posts=play.pasted_posts,
        grant=grant.number if grant else None,
    )
