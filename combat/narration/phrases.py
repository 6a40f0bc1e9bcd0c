"""Wording that every system shares."""

from characters.rules.fighter import BaseSheet
from characters.rules.moves import Effect
from characters.rules.vocabulary import COMMON_STATUSES, FIGHTING, Status
from combat.rules.state import AnyState, BaseFighter
from forums.limits import MAX_NAME
from forums.markup.lists import listed
from forums.markup.spans import plain_text
from forums.markup.tree import Filling, Inlines, UserText, Words, fill, inlines
from forums.names import Names
from forums.phrases import gettext as _
from forums.phrases import is_russian, ngettext

_RUSSIAN_FATES = {
    "dead": ("погиб", "погибла", "погибло"),
    "fled": ("сбежал", "сбежала", "сбежало"),
    "surrendered": ("сдался", "сдалась", "сдалось"),
}


def plain(filling: Filling) -> str:
    """A line without its markup, for our own pages."""
    return plain_text(inlines(filling))


def signed(amount: int) -> str:
    return f"{amount:+}"


def status_news(status: Status, name: str) -> Inlines:
    """A system's words are no template: nothing in them but the fighter's name is filled in."""
    if not status.news:
        return fill("%(name)s: %(status)s.", name=name, status=str(status.name))
    first, *others = map(Words, str(status.news).split("%(name)s"))
    parts = (first, *(part for words in others for part in (UserText(name), words)))
    return tuple(part for part in parts if part.text)


def fates(state: AnyState, names: Names) -> dict[str, str]:
    """«Погибла» for «смерть», and so on, for each fighter whose gender is known."""
    found = {
        fighter.id: names.of(fighter.id, fighter.name).pick(*_RUSSIAN_FATES[fighter.status])
        for fighter in (state.fighters if is_russian() else ())
        if fighter.status in _RUSSIAN_FATES
        # A forum's own word for it is left as it is.
        and fighter.status_name == str(COMMON_STATUSES[fighter.status].name)
    }
    return {fighter: word for fighter, word in found.items() if word}


def rough_state(fighter: BaseFighter) -> str:
    """All that the public learns of a fighter whose stats are hidden."""
    if not fighter.able:
        return fighter.status_name
    hurt = _rough_hurt(*fighter.life)
    return hurt if fighter.status == FIGHTING else f"{hurt}, {fighter.status_name}"


def rough_change(sheet: BaseSheet, pool: str, amount: int) -> str:
    """The rough state goes by the life pool alone, so any other is named."""
    if not amount:
        return _("no change")
    if pool == sheet.vocabulary.life_pool:
        return _("fares worse") if amount < 0 else _("fares better")
    template = _("%(pool)s is drained") if amount < 0 else _("%(pool)s is restored")
    return template % {"pool": sheet.vocabulary.pools[pool]}


def _rough_hurt(left: int, maximum: int) -> str:
    if left >= maximum:
        return _("unhurt")
    if 3 * left > 2 * maximum:
        return _("lightly hurt")
    return _("hurt") if 3 * left > maximum else _("badly hurt")


def effect(what: Effect, sheet: BaseSheet) -> str:
    match what.kind:
        case "bonus":
            return f"{sheet.vocabulary.bonuses[what.to]} {signed(int(what.amount))}"
        case "sure_hit":
            return _("cannot miss")
        case "lost_turn":
            return _("loses turns")
        case "damage":
            once = _("damage %(amount)s") % {"amount": what.amount}
        case "healing":
            once = _("healing %(amount)s") % {"amount": what.amount}
    if what.to and what.to != sheet.vocabulary.life_pool:
        once = f"{once} ({sheet.vocabulary.pools[what.to]})"
    return _("%(effect)s each round") % {"effect": once} if what.rounds else once


def condition(name: str, turns: int | None) -> str:
    if turns is None:
        return name
    template = ngettext("%(name)s (%(count)s turn)", "%(name)s (%(count)s turns)", turns)
    return template % {"name": name, "count": turns}


def takes_damage(name: str, amount: int | None) -> Inlines:
    """With no amount for a hidden fighter, whose defences it would give away."""
    if amount is None:
        return fill(_("%(name)s takes damage."), name=name)
    template = ngettext(
        "%(name)s takes %(count)s damage.", "%(name)s takes %(count)s damage.", amount
    )
    return fill(template, name=name, count=amount)


def side_names(state: AnyState) -> dict[str, str]:
    """A side is known by its fighters."""
    members: dict[str, list[str]] = {}
    for fighter in state.fighters:
        members.setdefault(fighter.side, []).append(fighter.name)
    return {side: ", ".join(names) for side, names in members.items()}


def default_title(state: AnyState) -> str:
    title = " — ".join(side_names(state).values())
    return title if len(title) <= 2 * MAX_NAME else title[: 2 * MAX_NAME - 1] + "…"


def verdict(state: AnyState) -> Inlines:
    if not state.is_over:
        return ()
    winners = [fighter.name for fighter in state.winners]
    if not winners:
        return fill(_("The fight is over: a draw."))
    template = (
        _("The fight is over: %(names)s wins.")
        if len(winners) == 1
        else _("The fight is over: %(names)s win.")
    )
    return fill(template, names=listed(winners))
