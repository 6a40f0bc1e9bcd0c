"""A check among its forum's surroundings: its outline, and the rules that it comes to."""

from copy import deepcopy

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from combat.models import Check
from combat.systems.custom.checks.renaming import Known, respelt
from combat.systems.custom.checks.surroundings import Surroundings
from combat.systems.custom.editor.exporting import Export
from combat.systems.custom.editor.outline import outline_of
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules.names import name_key, word_key
from combat.systems.custom.rules.reach import reach_of
from combat.systems.custom.rules.reading import ruleset_of
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.sites import step_sites
from combat.systems.custom.rules.syntax import Constant
from forums.errors import Refusal
from forums.records import Json, load


class Procedure:
    def __init__(self, check: Check) -> None:
        self.check, self.surroundings = check, Surroundings(check.forum)

    @property
    def is_respelt(self) -> bool:
        """Whether the forum's names have changed since the check was last edited."""
        return load(list[Known], self.check.names) != self.surroundings.known

    @cached_property
    def outline(self) -> Json:
        """Of a forum's own check, which comes first. The system's actions are only names here."""
        action, file = self.check.action, self.surroundings.with_inputs(self.check.inputs)
        if self.is_respelt:
            action = respelt(action, load(list[Known], self.check.names), self.surroundings.known)
        stubs = [{"name": each["name"]} for each in file.get("actions", ())]
        outline = outline_of(file | {"actions": stubs})
        others = [
            it for it in outline["actions"] if word_key(it["name"]) != word_key(action["name"])
        ]
        return outline | {"actions": [deepcopy(action), *others]}

    @cached_property
    def file(self) -> Json:
        if not self.check.is_own:
            return self.surroundings.with_inputs(self.check.inputs)
        return Export(self.outline, self.check.forum.language, good_names=True).file

    @cached_property
    def ruleset(self) -> Ruleset:
        """It raises a `Refusal` while the check has a fault."""
        return ruleset_of(self.file)

    @cached_property
    def fault(self) -> str:
        """Why it cannot be rolled as it stands."""
        try:
            has_steps = bool(self.action.steps)
        except Refusal as refusal:
            return str(refusal)
        return "" if has_steps else _("It has no steps yet.")

    @cached_property
    def action(self) -> d.Action:
        return self.ruleset.actions[word_key(self.check.action["name"])]

    @cached_property
    def inputs(self) -> list[d.NumberInput | d.OptionInput]:
        """Those that it reads, which the GM is asked."""
        reach = reach_of(self.ruleset)
        read = reach.inputs_of(self.action, "actor") | reach.inputs_of(self.action, "target")
        return [each for each in self.ruleset.definition.inputs if each.key in read]

    @cached_property
    def reveals(self) -> tuple[str, ...]:
        """The extra fields and hidden pools of which its sums tell something."""
        keys: set[str] = set()
        for step in d.every_step(self.action.steps):
            for site in step_sites((), step):
                keys.update(key for _whose, key in reach_of(self.ruleset).of(site.formula))
            if isinstance(step, d.PoolStep) and not isinstance(step.amount.tree, Constant):
                keys.add(name_key(step.pool))
        fields = self.surroundings.fields
        pools = keys & self.ruleset.hidden_pools
        return tuple(sorted([*(fields[key].key for key in keys & fields.keys()), *pools]))
