"""Keeping what is typed, until the round is resolved."""

from collections.abc import Collection, Mapping, Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from characters.sheets.aftermath import SPARED
from combat.drafting import deaths
from combat.drafting.dice import die_key
from combat.drafting.fields import (
    EXTRA,
    FIELD_NAME,
    LAST,
    ORDER,
    ROUND,
    WORDS,
    as_values,
    prefix_of,
)
from combat.drafting.npcs import STANDING
from combat.drafting.preview import MAX_WORDS, RoundPreview
from combat.drafting.questions import shared_answers
from combat.models import Declaration, Draft, Encounter, Round
from combat.rules.recorded import declarations_of, dice_of
from forums.database.prepared import delete, insert, prepared, update
from forums.errors import Refusal
from forums.records import Json

MAX_FIELDS = 20_000
# Longer than any field accepts, so that an over-long text is kept and can be shortened.
KEPT_LENGTH = 2_000


def draft_of(encounter: Encounter, number: int | None = None) -> Draft:
    """The stored draft of a round, by default the present one, or else an unsaved one."""
    number = number or encounter.round_count + 1
    for stored in _stored(encounter.pk, number):
        stored.encounter = encounter
        return stored
    if number <= encounter.round_count:
        return draft_from_round(encounter.log.get(number=number))
    return Draft(encounter=encounter, number=number)


@prepared
def _stored(encounter: int, number: int) -> QuerySet[Draft]:
    return Draft.objects.filter(encounter=encounter, number=number)


def draft_from_round(resolved: Round) -> Draft:
    draft = draft_from_record(resolved.encounter, resolved.number, resolved.record)
    set_aside = {name.partition("-")[0] for name in resolved.unrecorded} - {"die", "death"}
    draft.values = {
        name: value
        for name, value in draft.values.items()
        if name.partition("-")[0] not in set_aside or name.endswith(f"-{ORDER}")
    }
    draft.values |= resolved.unrecorded | {WORDS: resolved.words}
    draft.pasted_posts = resolved.pasted_posts
    return draft


def draft_from_record(encounter: Encounter, number: int, record: Json) -> Draft:
    orders = encounter.referee.load_orders(declarations_of(record))
    draft = Draft(encounter=encounter, number=number, touched=True)
    for name in ("joins", "rulings", "sums", "withdrawn_dice"):
        setattr(draft, name, list(record.get(name, ())))
    sheets = [*(each.sheet for each in encounter.current.fighters), *orders.joins]
    if orders.ending is None:
        for subject in (ROUND, *(sheet.id for sheet in sheets)):
            draft.values |= as_values(subject, encounter.system.answers(orders, subject))
        for sheet in sheets:
            draft.values |= as_values(sheet.id, shared_answers(orders, sheet))
    draft.values |= {deaths.key_of(fighter): SPARED for fighter in orders.spared}
    dice = dice_of(record)
    rolled = {
        (roll.fighter, roll.purpose, roll.index, roll.face, roll.origin) for roll in dice.rolls
    }
    for slot, face, origin in dice.entries():
        if (*slot, face, origin) not in rolled:
            draft.values[die_key(*slot)] = str(face)
            draft.origins[die_key(*slot)] = [face, origin]
    return draft


def drafts_set_aside(
    *, encounter: Encounter, rounds: Sequence[Round], drafts: Sequence[Draft] = ()
) -> None:
    """Make rounds drafts again, with everything that was entered and declared for them.

    `drafts` are the rounds' own, if they were made before the fight was locked.
    """
    encounter.drafts.filter(number__in=[each.number for each in rounds]).delete()
    drafts = drafts or [draft_from_round(each) for each in rounds]
    for draft in drafts:
        draft.set_aside = True
    Draft.objects.bulk_create(drafts, batch_size=100)
    read = set(encounter.thread_posts.values_list("url", flat=True))
    Declaration.objects.bulk_create(
        declaration
        for resolved, draft in zip(rounds, drafts, strict=True)
        for declaration in _declarations(resolved, draft, read)
    )


def _declarations(resolved: Round, draft: Draft, read: Collection[str]) -> list[Declaration]:
    """`read` are the links of posts from the thread, which no player gave on their own page."""
    posts = {fighter: url for fighter, url in resolved.player_posts if url not in read}
    made = {fighter: details for fighter, *details in resolved.declared}
    if resolved.encounter.players_act and "ending" not in resolved.record:
        # The dice are out, so for whoever had not declared, the GM has.
        made = {fighter: [fighter in posts, False] for fighter in resolved.after.by_id} | made
    return [
        Declaration(
            draft=draft,
            fighter=fighter,
            by_player=by_player,
            roll_for_me=roll_for_me,
            post_url=posts.get(fighter, ""),
        )
        for fighter, (by_player, roll_for_me) in made.items()
    ]


def draft_begin(*, after: RoundPreview, order: Sequence[str]) -> Draft:
    """Start the present round with last round's declarations, unless it has a draft already."""
    draft = draft_of(after.encounter)
    if draft.pk is None:
        draft.values = _carried(after) | _places([prefix_of(fighter) for fighter in order])
        insert(draft)
    return draft


def _carried(preview: RoundPreview) -> dict[str, str]:
    """A target is carried only as a default, which gives way once that fighter is out."""
    carried, answers = preview.encounter.system.carried, preview.draft.values | preview.shown_values
    aimless = {control.name for control in preview.table.controls if not control.aims}
    values = {name: value for name, value in answers.items() if name.endswith(LAST)}
    for name, value in answers.items():
        question = name.partition("-")[2]
        if question in carried or question in EXTRA:
            aims = value in preview.opening.by_id and name not in aimless and question != ORDER
            values[name + LAST * aims] = value
        elif question in STANDING and value:
            values[name] = value
    return values


def draft_type(*, draft: Draft, typed: Mapping[str, str]) -> None:
    """Store fields as they were typed. Whether they make sense is the preview's question."""
    fields = {
        name: _storable(value, 10 * MAX_WORDS if name == WORDS else KEPT_LENGTH)
        for name, value in typed.items()
        if FIELD_NAME.fullmatch(name)
    }
    if len(draft.values) + len(fields) > MAX_FIELDS:
        raise Refusal(_("A round has at most %(limit)s fields.") % {"limit": MAX_FIELDS})
    if fields:
        draft.values |= fields
        draft.touched = True
        update(draft, "values", "touched")


def draft_save(*, draft: Draft) -> None:
    draft.touched = True
    draft.save()


def draft_delete(*, draft: Draft) -> None:
    delete(Declaration, "draft_id", draft.pk)
    delete(Draft, "id", draft.pk)
    draft.pk = None


def draft_share_order(*, preview: RoundPreview, leader: str) -> None:
    """Give a whole side the declaration of the fighter with this prefix."""
    asks = {ask.prefix: ask for ask in preview.table.fighters}
    if leader not in asks:
        return
    shared = (preview.encounter.system.carried | STANDING) - {ORDER}
    if asks[leader].fighter.id in preview.npcs.rules:  # Each of a pack then picks for itself.
        shared -= {
            it.question for it in asks[leader].controls if it.aims and it.value == it.default
        }
    order = {
        name: value
        for name in shared
        if (value := preview.shown_values.get(f"{leader}-{name}")) is not None
    }
    allies = [ask.prefix for ask in asks.values() if ask.fighter.side == asks[leader].fighter.side]
    draft_type(
        draft=preview.draft,
        typed={f"{ally}-{name}": value for ally in allies for name, value in order.items()},
    )


def draft_move_earlier(*, preview: RoundPreview, prefix: str) -> None:
    order = [ask.prefix for ask in preview.table.fighters]
    if prefix in order[1:]:
        place = order.index(prefix)
        order[place - 1], order[place] = order[place], order[place - 1]
        draft_type(draft=preview.draft, typed=_places(order))


def _places(prefixes: Sequence[str]) -> dict[str, str]:
    return {f"{prefix}-{ORDER}": str(place) for place, prefix in enumerate(prefixes, start=1)}


def _storable(text: str, length: int) -> str:
    # PostgreSQL refuses NUL, and a browser sends a textarea's line ends as CRLF.
    return text.replace("\0", "").replace("\r\n", "\n")[:length]
