"""A forum leaves a coded system for its editable copy, and keeps its characters."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from characters.models import Application, Character, Entry, SheetHolder
from characters.rules.pools import PoolChange
from characters.sheets.reading import Sheets
from characters.sheets.rewrites import rewrite_of, rewrites_store
from characters.sheets.services import forum_lock
from characters.systems.adapting import Adapted
from characters.systems.values import Receipt, SheetData
from combat.systems.custom.publishing.catalogue import Catalogue
from combat.systems.custom.publishing.impacts import sheets_under
from combat.systems.custom.rules.build import Build
from combat.systems.custom.rules.definition import Choice, Pool, Stat
from combat.systems.custom.rules.names import name_key, word_key
from combat.systems.custom.rules.reading import ruleset_of
from combat.systems.custom.starting.adapted import adapted_system
from forums.errors import Refusal
from forums.models import Forum, SystemVersion, User
from forums.records import Json, dump, load
from forums.services.system_versions import rules_changed_meanwhile, system_version_add


@dataclass(frozen=True)
class Losses:
    """For the page that asks the GM, beside what the copy lacks for any forum."""

    general: list[str]
    sheets: list[tuple[str, list[str]]]  # by name, for those that lose something


@dataclass(frozen=True)
class _Moved:
    holder: SheetHolder
    before: SheetData[Any]
    after: SheetData[Build]
    is_retired: bool  # dead, say, in a way that the copy cannot hold


class Move:
    """It stores nothing. It raises a `Refusal` if the forum cannot move."""

    def __init__(self, forum: Forum) -> None:
        if forum.game_system.adapted is None:
            raise Refusal(_("This forum's system has no copy to move to."))
        self.forum, self.old = forum, Sheets(forum)
        self.adapted: Adapted = forum.game_system.adapted
        # `Adapted` speaks English. A translation keeps every list in the same order.
        self.english = ruleset_of(adapted_system(self.adapted.definition, "en", forum.house_rules))
        self.definition = adapted_system(self.adapted.definition, forum.language, forum.house_rules)
        # A fight that is still running will tell of its pools by their names in the coded system.
        for pool, own in zip(self.english.pools, self.definition.get("pools", ()), strict=True):
            if own.get("carries") and name_key(own["name"]) != pool:
                own["id"] = pool
        with translation.override(forum.language):
            self.catalogue = Catalogue(self.old, self.adapted, self.english, self.definition)
        self.ruleset, self.new = ruleset_of(self.definition), sheets_under(forum, self.definition)
        own_parts = self.ruleset.definition
        self.parts = {
            part.key: own
            for section in ("stats", "choices", "pools")
            for part, own in zip(
                getattr(self.english.definition, section), getattr(own_parts, section), strict=False
            )
        }

    def sheets(self) -> Iterator[_Moved]:
        forum = self.forum
        for holders in (forum.character_set, forum.beast_set, forum.application_set):
            for holder in holders.prefetch_related("entries"):
                before = self.old.read(holder)
                after = self.new.sheet_data(self._build(before), ())
                if self.new.problems(after):
                    after = after.with_build(replace(after.build, unlimited=True))
                is_retired = (
                    isinstance(holder, Character)
                    and not holder.archived
                    and not self.old.system.standing(before).can_fight
                    and self.new.system.standing(after).can_fight
                )
                yield _Moved(holder, before, after, is_retired)

    def lost(self, moved: _Moved) -> list[str]:
        lines = list(self.adapted.lost(moved.before))
        if moved.is_retired:
            words = _("Goes to the archive, since the copy cannot say “%(condition)s”.")
            lines.append(words % {"condition": self.old.system.standing(moved.before).label})
        return lines

    def losses(self) -> Losses:
        general = self.catalogue.losses()
        if self.forum.encounters.filter(aftermath__isnull=True).exists():
            general.append(
                _(
                    "Fights that have begun go on under the old rules, and only made-up fighters "
                    "can join them. Their outcome changes no more than the pools that last."
                )
            )
        in_use = (
            moved
            for moved in self.sheets()
            if not isinstance(moved.holder, Application) or moved.holder.is_open
        )
        lost = ((moved.holder.name, self.lost(moved)) for moved in in_use)
        return Losses(general, [(name, lines) for name, lines in lost if lines])

    def receipt(self, stored: Json) -> Json:
        """Reopening the fight will take back what it did to the pools."""
        old, pools = load(Receipt, stored), dict[str, PoolChange]()
        for name, change in old.pools.items():
            if isinstance(pool := self.parts.get(name_key(name)), Pool):
                pools[pool.identity] = change
        return dump(replace(old, before={}, after={}, pools=pools), brief=True)

    def _build(self, before: SheetData[Any]) -> Build:
        build = Build()
        for name, value in self.adapted.values(before).items():
            match self.parts[key := name_key(name)], self.english.parts[key]:
                case Stat() as stat, _:
                    build = build.with_number(stat, int(value))
                case Pool() as pool, _:
                    build = build.with_left(pool, int(value))
                case Choice() as choice, Choice() as original:
                    place = list(original.by_key).index(word_key(str(value)))
                    build = build.with_options(choice, [choice.options[place].identity])
        return self.catalogue.with_entries(build, before.entries, self.ruleset)


@transaction.atomic
def forum_move(*, forum: Forum, user: User) -> SystemVersion:
    forum_lock(forum)
    if forum.has_defined_system:
        raise rules_changed_meanwhile()
    move, author = Move(forum), user.get_username()
    sheets = list(move.sheets())

    def words(moved: _Moved) -> list[str]:
        return [_("Moved to the forum's own rules"), *move.lost(moved)]

    rewrites_store(
        rewrite_of(
            move.old, it.holder, it.after, words=partial(words, it), author=author, reason=""
        )
        for it in sheets
    )
    retired = [moved.holder.pk for moved in sheets if moved.is_retired]
    Character.objects.filter(pk__in=retired).update(archived=True)
    Entry.objects.filter(forum=forum).delete()
    for fight in forum.encounters.filter(aftermath__isnull=False).only("forum", "aftermath"):
        fight.aftermath = [[fighter, move.receipt(it)] for fighter, it in fight.aftermath or ()]
        fight.save(update_fields=["aftermath"])
    return system_version_add(forum=forum, definition=move.definition, author=author)
