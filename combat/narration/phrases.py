"""Wording that every system shares."""

from characters.rules.fighter import BaseSheet
from characters.rules.moves import Effect
from combat.rules.state import AnyState, BaseFighter
from forums.limits import MAX_NAME
from forums.markup.spans import plain_text
from forums.markup.tree import Filling, Inlines, fill, inlines, joined
from forums.phrases import gettext as _
from forums.phrases import ngettext, pgettext


def plain(filling: Filling) -> str:
    """A line without its markup, for our own pages."""
    return plain_text(inlines(filling))


def signed(amount: int) -> str:
    return f"{amount:+}"


def status(word: str) -> str:
    return {
        "fighting": pgettext("fighter's status", "fighting"),
        "weakened": pgettext("fighter's status", "weakened"),
        "down": pgettext("fighter's status", "down"),
        "unconscious": pgettext("fighter's status", "unconscious"),
        "dead": pgettext("fighter's status", "dead"),
        "fled": pgettext("fighter's status", "fled"),
        "surrendered": pgettext("fighter's status", "surrendered"),
    }.get(word, word)


def status_change(word: str) -> str:
    return {
        "fighting": _("%(name)s recovers."),
        "weakened": _("%(name)s is weakened."),
        "unconscious": _("%(name)s falls unconscious."),
        "dead": _("%(name)s dies."),
        "fled": _("%(name)s flees."),
        "surrendered": _("%(name)s surrenders."),
    }.get(word, _("%(name)s goes down."))


def rough_state(fighter: BaseFighter) -> str:
    """All that the public learns of a fighter whose stats are hidden."""
    if not fighter.able:
        return status(fighter.status)
    hurt = _rough_hurt(*next(iter(fighter.pools.values())))
    return hurt if fighter.status == "fighting" else f"{hurt}, {status(fighter.status)}"


def rough_change(sheet: BaseSheet, pool: str, amount: int) -> str:
    """The rough state goes by the first pool alone, so any other is named."""
    if not amount:
        return _("no change")
    if pool == next(iter(sheet.POOLS)):
        return _("fares worse") if amount < 0 else _("fares better")
    template = _("%(pool)s is drained") if amount < 0 else _("%(pool)s is restored")
    return template % {"pool": sheet.POOLS[pool]}


def _rough_hurt(left: int, maximum: int) -> str:
    if left >= maximum:
        return _("unhurt")
    if 3 * left > 2 * maximum:
        return _("lightly hurt")
    return _("hurt") if 3 * left > maximum else _("badly hurt")


def effect(what: Effect, sheet: BaseSheet) -> str:
    match what.kind:
        case "bonus":
            return f"{sheet.BONUSES[what.to]} {signed(int(what.amount))}"
        case "sure_hit":
            return _("cannot miss")
        case "lost_turn":
            return _("loses turns")
        case "damage":
            once = _("damage %(amount)s") % {"amount": what.amount}
        case "healing":
            once = _("healing %(amount)s") % {"amount": what.amount}
    if what.to and what.to != next(iter(sheet.POOLS)):
        once = f"{once} ({sheet.POOLS[what.to]})"
    return _("%(effect)s each round") % {"effect": once} if what.rounds else once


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
    return fill(template, names=joined(", ", winners))
