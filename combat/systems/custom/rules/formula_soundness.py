"""Whether a formula makes sense in its system, at the place where it stands."""

from dataclasses import dataclass

from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.definition import OTHER, Choice, Pick, Role
from combat.systems.custom.rules.names import BUILT_IN, name_key, spelt, unknown
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.syntax import Name, Node, Quoted
from forums.errors import Refusal
from forums.phrases import gettext as _


@dataclass(frozen=True)
class FormulaCheck:
    ruleset: Ruleset
    rolls: dict[str, str]  # every roll of the system: key → name
    made: frozenset[tuple[str, Role]] = frozenset()  # those made by this point, and by whom
    owner: Role = "actor"  # of a bare name

    def check(self, node: Node) -> None:
        match node:
            case syntax.Comparison() if any(map(self._is_pick, node.operands)):
                self._picks(node)
            case syntax.Call(function="full", operands=[pool]):
                if not isinstance(pool, Name):
                    raise Refusal(_("“full” takes the name of a pool."))
                if pool.key not in self.ruleset.pools:
                    names = (each.name for each in self.ruleset.pools.values())
                    raise unknown(_("There is no pool “%(name)s”."), pool.written, names)
            case syntax.Call(function="natural", operands=[roll]):
                if not isinstance(roll, Name):
                    raise Refusal(_("“natural” takes the name of a roll."))
                if roll.key not in self.rolls:
                    raise unknown(_("There is no roll “%(name)s”."), roll.written, self._made)
                self._roll(roll)
            case Quoted():
                cause = _("A word in quotes is only compared with a choice: rank = “%(name)s”.")
                raise Refusal(cause % {"name": node.written})
            case Name():
                self._name(node)
            case _:
                for child in node.children:
                    self.check(child)

    @property
    def _made(self) -> list[str]:
        return [self.rolls[key] for key, _role in sorted(self.made)]

    def _name(self, name: Name) -> None:
        if self._is_pick(name):
            example = next(iter(self._options(name).values()), "…")
            cause = _("“%(name)s” is not a number. Compare it: %(name)s = “%(example)s”.")
            raise Refusal(cause % {"name": name.written, "example": example})
        if name.key == "mutual" and self.ruleset.definition.pace != "together":
            raise Refusal(only_together())
        if name.key in self.ruleset.parts or name.key in BUILT_IN:
            return
        if name.key not in self.rolls:
            known = [*(part.name for part in self.ruleset.parts.values()), *self._made]
            names = map(spelt, (*known, *BUILT_IN))
            raise unknown(_("Nothing is called “%(name)s”."), name.written, names)
        self._roll(name)

    def _roll(self, name: Name) -> None:
        rollers = {role for key, role in self.made if key == name.key}
        if not rollers:
            cause = _(
                "The roll “%(name)s” may not have been made here. A roll is known only to the "
                "steps after it, up to the end of its row or action."
            )
        elif name.whose == "own" or self._role(name) in rollers:
            return
        elif "actor" in rollers:
            cause = _("The roll “%(name)s” is the actor's. The target has not made it.")
        else:
            cause = _("The roll “%(name)s” is the target's. The actor has not made it.")
        raise Refusal(cause % {"name": name.written})

    def _role(self, name: Name) -> str:
        return OTHER[self.owner] if name.whose == "other" else name.whose

    def _is_pick(self, node: Node) -> bool:
        return isinstance(node, Name) and (
            node.key == "action" or isinstance(self.ruleset.parts.get(node.key), Pick)
        )

    def _options(self, pick: Name) -> dict[str, str]:
        part = self.ruleset.parts.get(pick.key)
        options = part.options if isinstance(part, Pick) else self.ruleset.definition.actions
        return {option.key: option.name for option in options}

    def _picks(self, comparison: syntax.Comparison) -> None:
        pick, other = sorted(comparison.operands, key=self._is_pick, reverse=True)
        assert isinstance(pick, Name)
        part, options = self.ruleset.parts.get(pick.key), self._options(pick)
        if comparison.sign not in {"=", "!="}:
            cause = _("“%(name)s” is not a number, so it is compared only with = or ≠.")
            raise Refusal(cause % {"name": pick.written})
        if isinstance(other, Quoted):
            if other.key not in options:
                cause = _("“%(pick)s” has no option “%(name)s”.")
                raise unknown(cause, other.written, options.values(), pick=pick.written)
        elif not isinstance(other, Name) or other.key != pick.key:
            meant = {name_key(name): name for name in options.values()}
            example = meant.get(getattr(other, "key", ""), next(iter(meant.values()), "…"))
            cause = _("Put the option in quotes: %(name)s = “%(example)s”.")
            raise Refusal(cause % {"name": pick.written, "example": example})
        elif isinstance(part, Choice) and part.many:
            cause = _("A fighter can have many of “%(name)s”, so ask for one option at a time.")
            raise Refusal(cause % {"name": pick.written})


def only_together() -> str:
    return _("An exchange of blows needs the pace in which all act together.")
