"""A forum's sheets in the terms of a system file, so that a check's formulas can name them.

Whatever the forum's system, its numbers become stats, and all that can be given or taken becomes a
pool. A check is one more action in that file, and is edited and played as any other.
"""

import re
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from characters.ledger.counters import Counter, counters_of
from characters.ledger.fields import ExtraField, fields_of
from characters.models import Character
from characters.rules.pools import LastingPool
from characters.sheets.pools import lasting_pools
from characters.sheets.reading import Sheets
from characters.systems.numbers import SheetNumber
from characters.systems.values import SheetData
from combat.systems.custom.analysis.fighters import sample_builds
from combat.systems.custom.analysis.suggestions import in_language
from combat.systems.custom.checks.renaming import Known
from combat.systems.custom.editor.exporting import numbered
from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.definition import FORMAT
from combat.systems.custom.rules.entering import entered
from combat.systems.custom.rules.limits import MAX_PARTS
from combat.systems.custom.rules.names import check_name, name_key, spelt, word_key
from combat.systems.custom.rules.reading import ruleset_of
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.sheet import Entry, Sheet
from combat.systems.custom.rules.soundness import SECTIONS
from forums.errors import Refusal
from forums.limits import MAX_NAME
from forums.models import Forum
from forums.records import Json
from forums.text import uncapitalised

# The identities of what every check can be asked, and of the bonus that the last one gives.
DIFFICULTY, MODIFIER, STAT, STAT_BONUS = "#difficulty", "#modifier", "#stat", "#stat bonus"
SIDES = "#sides"  # begins the identity of a stat that only sizes a die
USUAL_DIFFICULTY, MOST_INPUT = 10, 10_000
NOT_CHOSEN = "—"
USUAL_BONUS = 3  # on a d20
_OF_FIGHTS = ("out", "limit", "order", "each_turn", "actions_per_turn")


class Knack(NamedTuple):
    """A number of the sheet, and the formula that makes a bonus for a d20 of it."""

    key: str
    name: str
    bonus: str


class Holding(NamedTuple):
    """What a pool of the file stands for: a counter, or a pool that lasts between fights."""

    key: str
    name: str
    counter: Counter | None = None


class Surroundings:
    def __init__(self, forum: Forum) -> None:
        self.forum, self.sheets = forum, Sheets(forum)
        self.file: Json = {"format": FORMAT, "name": "-"}
        self.knacks: list[Knack] = []
        # These three are by the names' keys.
        self.holdings: dict[str, Holding] = {}
        self.fields: dict[str, ExtraField] = {}
        self._numbers: dict[str, SheetNumber] = {}
        self._taken: set[str] = set()
        with translation.override(forum.language):
            if forum.has_defined_system:
                self._adopt(forum.definition)
            else:
                for number in self.sheets.system.numbers:
                    self._add_number(number)
                for pool in lasting_pools(self.sheets).values():
                    self._add_pool(pool)
            self._add_ledger()
            self._add_inputs()

    @property
    def known(self) -> list[Known]:
        return [_known(part) for section in SECTIONS for part in self.file.get(section, ())]

    def name_of(self, identity: str) -> str:
        """As a formula writes it."""
        return spelt(next(each.name for each in self.known if each.key == identity))

    def free_name(self, wanted: str) -> str:
        """The nearest that a formula can write, and that nothing else has."""
        name = " ".join(re.findall(r"[^\W_]+(?:-[^\W_]+)*", wanted))[: MAX_NAME - 10].strip()
        try:
            check_name(name)
        except Refusal:
            name = f"{pgettext('name in a formula', 'field')} {name}".strip()
        return next(each for each in numbered(name) if name_key(each) not in self._taken)

    def with_inputs(self, usual: Mapping[str, Any]) -> Json:
        """The file, in which these are the inputs' defaults."""
        inputs = deepcopy(self.file["inputs"])
        for part in inputs:
            given = usual.get(_known(part).key)
            if "options" in part:
                first = [it for it in part["options"] if _known(it, word_key).key == given]
                part["options"] = first + [it for it in part["options"] if it not in first]
            elif isinstance(given, int) and part.get("min", 0) <= given <= part.get("max", 100):
                part["default"] = given
        return self.file | {"inputs": inputs}

    def body_of(self, character: Character, ruleset: Ruleset) -> Body:
        """`ruleset` is this file's, with any actions."""
        sheet_data = self.sheets.read(character)
        fighter = self.sheets.system.derived(sheet_data)
        written: dict[str, Entry] = {key: it.read(fighter) for key, it in self._numbers.items()}
        for key, field in self.fields.items():
            if field.kind == "choice":
                written[key] = field.text(field.value_in(character.extras)) or NOT_CHOSEN
        own = fighter if isinstance(fighter, Sheet) else Sheet()
        sheet = Sheet(
            id=character.public_id,
            name=character.name,
            written={**own.written, **written},
            start=own.start,
        )
        body = entered(sheet.under(ruleset.vocabulary)).actor
        self._fill_pools(body, character, sheet_data)
        return body

    def _fill_pools(self, body: Body, character: Character, sheet_data: SheetData[Any]) -> None:
        pools = lasting_pools(self.sheets, sheet_data)
        for key, (identity, _name, counter) in self.holdings.items():
            if counter:
                own, counter = counter.in_build, counter.of_build(sheet_data.build)
                now = own.read(sheet_data.build) if own else character.extras.get(identity, 0)
                least, most = min(counter.least, now), max(counter.most, now)
            elif pool := pools.get(identity):
                now, least, most = pool.now, pool.least, pool.most
            else:
                continue
            body.left[key], body.minimum[key], body.maximum[key] = now, least, most

    def _adopt(self, definition: Json) -> None:
        ruleset = ruleset_of(definition)
        self.file = {key: deepcopy(it) for key, it in definition.items() if key not in _OF_FIGHTS}
        self._taken = {*ruleset.parts, *map(name_key, ruleset.purposes)}
        for pool in ruleset.definition.pools:
            if pool.carries:
                self.holdings[pool.key] = Holding(pool.identity, pool.name)
        samples = sample_builds(ruleset)
        for stat in ruleset.definition.stats:
            usual = sum(build.number(stat) for build in samples) / len(samples)
            scale = round(usual / USUAL_BONUS) if usual > 2 * USUAL_BONUS else 1
            self.knacks.append(Knack(stat.identity, stat.name, _scaled(stat.name, scale)))

    def _add(self, section: str, identity: str, wanted: str, **details: Any) -> str:
        """Its name in formulas. Empty if the file has no room for it."""
        parts, name = self.file.setdefault(section, []), self.free_name(wanted)
        if len(parts) >= MAX_PARTS:
            return ""
        parts.append({"name": name, "id": identity, **details})
        self._taken.add(name_key(name))
        return name

    def _add_number(self, number: SheetNumber) -> None:
        usual = dict.fromkeys(("min", "max", "default"), number.usual)
        wanted = str(number.name)
        if number.is_die:
            sides = pgettext("name in a formula", "%(name)s die") % {"name": wanted}
            stat = self._add("stats", f"{SIDES} {number.key}", sides, **usual)
            name = self._add("values", number.key, wanted, formula=f"1d({spelt(stat)})")
        else:
            name = stat = self._add("stats", number.key, wanted, **usual)
        self._numbers[name_key(stat)] = number
        self.knacks.append(Knack(number.key, name, _scaled(name, number.scale)))

    def _add_pool(self, pool: LastingPool) -> None:
        bounds = {"min": pool.least, "max": pool.most, "start": pool.rested}
        name = self._add("pools", f"#pool {pool.key}", str(pool.name), carries=True, **bounds)
        self.holdings[name_key(name)] = Holding(pool.key, str(pool.name))

    def _add_ledger(self) -> None:
        fields = {field.key: field for field in fields_of(self.forum)}
        pools = {each.key: key for key, each in self.holdings.items()}
        for key, counter in counters_of(self.forum).items():
            if counter.in_build and (pool := pools.get(counter.in_build.pool)):
                # It is in the file already, and what a check gives of it goes into the journal.
                self.holdings[pool] = self.holdings[pool]._replace(key=key, counter=counter)
                continue
            wanted = word = uncapitalised(counter.name)
            if name_key(wanted) in self._taken:
                wanted = pgettext("name in a formula", "%(name)s on the sheet") % {"name": wanted}
            bounds = {"min": counter.least, "max": counter.most, "start": 0}
            if name := self._add("pools", f"#{key[:70]}", wanted, carries=True, **bounds):
                self.holdings[name_key(name)] = Holding(key, word, counter)
                self.fields |= {name_key(name): fields[key]} if key in fields else {}
        for field in (each for each in fields.values() if each.kind == "choice"):
            options = {word_key(it.name): {"name": it.name, "id": it.key} for it in field.options}
            listed = [*({NOT_CHOSEN: {"name": NOT_CHOSEN}} | options).values()]
            if name := self._add("choices", f"#{field.key}", field.name.lower(), options=listed):
                self.fields[name_key(name)] = field

    def _add_inputs(self) -> None:
        bounds = {"min": -MOST_INPUT, "max": MOST_INPUT}
        difficulty = pgettext("name in a formula", "difficulty")
        self._add("inputs", DIFFICULTY, difficulty, default=USUAL_DIFFICULTY, **bounds)
        self._add("inputs", MODIFIER, pgettext("name in a formula", "modifier"), **bounds)
        if bonus := self._add("values", STAT_BONUS, pgettext("name in a formula", "stat bonus")):
            options = [
                {"name": each.name, "id": each.key, "gives": {bonus: each.bonus}}
                for each in self.knacks
            ]
            options.append({"name": _("no stat"), "id": "#", "gives": {bonus: 0}})
            self._add("inputs", STAT, pgettext("name in a formula", "stat"), options=options)


def _known(part: Json, key_of: Callable[[str], str] = name_key) -> Known:
    options = tuple(_known(option, word_key) for option in part.get("options", ()))
    return Known(key=part.get("id") or key_of(part["name"]), name=part["name"], options=options)


def _scaled(name: str, scale: int) -> str:
    if scale == 1:
        return spelt(name)
    return f"{in_language('down')}({spelt(name)} / {scale})"
