"""The difference between two versions of a system in words, and the post that announces it.

Parts are matched by identity. The older version is worded with the newer one's names, so that
a renaming changes no sentence but its own.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import TypeVar

from django.utils.text import capfirst

from combat.systems.custom.describing.context import Context, Names, names_of
from combat.systems.custom.describing.facts import Facts, quoted
from combat.systems.custom.describing.steps import step_lines
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules.ruleset import Ruleset
from forums.markup.tree import Bold, Heading, Line, Link, Post, UserText, Words, fill
from forums.phrases import Phrase, pgettext, pgettext_lazy
from forums.phrases import gettext as _
from forums.text import paragraphs

T = TypeVar("T", bound=d.Titled)

_SECTIONS: dict[str, Phrase] = {
    "stats": pgettext_lazy("what has changed", "stat “%(name)s”"),
    "choices": pgettext_lazy("what has changed", "choice “%(name)s”"),
    "values": pgettext_lazy("what has changed", "value “%(name)s”"),
    "pools": pgettext_lazy("what has changed", "pool “%(name)s”"),
    "inputs": pgettext_lazy("what has changed", "input “%(name)s”"),
    "actions": pgettext_lazy("what has changed", "action “%(name)s”"),
    "conditions": pgettext_lazy("what has changed", "condition “%(name)s”"),
}


@dataclass(frozen=True)
class Change:
    """Plain text, in the language that was active."""

    title: str
    details: tuple[str, ...] = ()


def changes_between(old: Ruleset, new: Ruleset) -> list[Change]:
    """Empty if the two read the same, however their formulas are spelt."""
    comparison = _Comparison(Facts(old, _renamed(old, new)), Facts(new, names_of(new)))
    return [*comparison.changes()]


def announcement(changes: Sequence[Change], *, version: int, url: str) -> list[Post]:
    """The sections to `publish`. Word them, and `changes`, in the forum's language."""
    heading = fill(_("The combat rules have changed: version %(number)s"), number=version)
    sections: list[Post] = [(Heading(heading),)]
    for change in changes:
        details = (Line((Words("• "), UserText(detail))) for detail in change.details)
        sections.append((Line((Bold((UserText(change.title),)),)), *details))
    closing = (
        Line((Words(_("Fights that have already begun keep their rules.")),)),
        Line(fill(_("The current rules: %(link)s"), link=Link(url, ()))),
    )
    return [*sections, closing]


@dataclass(frozen=True)
class _Comparison:
    old: Facts
    new: Facts

    def changes(self) -> Iterator[Change]:
        old, new = self.old.ruleset.definition, self.new.ruleset.definition
        if old.name != new.name:
            names = {"old": old.name, "new": new.name}
            yield Change(_("The system “%(old)s” is now called “%(new)s”") % names)
        about = _difference(paragraphs(old.about), paragraphs(new.about))
        yield from _changed(pgettext("what has changed", "The description"), about)
        budget = _difference([*self.old.budget()], [*self.new.budget()])
        yield from _changed(pgettext("what has changed", "Points for stats"), budget)
        for section, title in _SECTIONS.items():
            yield from self._section(getattr(old, section), getattr(new, section), str(title))
        for heading, tell in (
            (pgettext("rules chapter", "How a fight goes"), Facts.rounds),
            (pgettext("what has changed", "The end of a fight"), Facts.ending),
        ):
            yield from _changed(heading, _difference([*tell(self.old)], [*tell(self.new)]))
        each_turn = self._steps(old.each_turn, new.each_turn, "self", "self")
        yield from _changed(pgettext("what has changed", "The end of every turn"), each_turn)

    def _section(self, old: Sequence[T], new: Sequence[T], title: str) -> Iterator[Change]:
        before, after = _by_identity(old), _by_identity(new)
        for identity, part in after.items():
            subject = {"part": title % {"name": part.name}}
            if (was := before.get(identity)) is None:
                yield Change(_("New: %(part)s") % subject, (*self._whole(part),))
                continue
            details = self._details(was, part)
            if was.name == part.name:
                yield from _changed(str(capfirst(subject["part"])), details)
            else:
                names = {"part": title % {"name": was.name}, "name": part.name}
                yield Change(str(capfirst(_("%(part)s is now called “%(name)s”") % names)), details)
        for identity, part in before.items():
            if identity not in after:
                yield Change(_("Removed: %(part)s") % {"part": title % {"name": part.name}})
        yield from map(Change, _reordered(before, after))

    def _whole(self, part: d.Titled) -> Iterator[str]:
        yield from _lines(part, self.new)
        for option in _options(part).values():
            yield " ".join((f"{quoted([option.name])}.", *_lines(option, self.new)))
        yield from step_lines(*self.new.steps_of(part))

    def _details(self, old: d.Titled, new: d.Titled) -> tuple[str, ...]:
        (steps, context), (new_steps, new_context) = self.old.steps_of(old), self.new.steps_of(new)
        return (
            *_difference(_lines(old, self.old), _lines(new, self.new)),
            *self._options(_options(old), _options(new)),
            *self._steps(steps, new_steps, context.aim, new_context.aim),
        )

    def _options(self, old: Mapping[str, d.Option], new: Mapping[str, d.Option]) -> Iterator[str]:
        for identity, option in new.items():
            name, lines = {"name": option.name}, _lines(option, self.new)
            if (was := old.get(identity)) is None:
                yield " ".join((_("A new option, “%(name)s”.") % name, *lines))
                continue
            if was.name != option.name:
                yield _("The option “%(old)s” is now called “%(name)s”.") % {
                    "old": was.name,
                    **name,
                }
            if details := _difference(_lines(was, self.old), lines):
                yield " ".join((_("The option “%(name)s”.") % name, *details))
        for identity, option in old.items():
            if identity not in new:
                yield _("The option “%(name)s” is removed.") % {"name": option.name}
        yield from (f"{line}." for line in _reordered(old, new))

    def _steps(self, old: d.Steps, new: d.Steps, old_aim: str, aim: str) -> tuple[str, ...]:
        renamed = _renamed_rolls(old, new)
        rolls = {id(step): name for step, name in renamed}
        before = Context.of_action(replace(self.old.names, renamed_rolls=rolls), old_aim)
        after = Context.of_action(self.new.names, aim)
        template = _("The roll “%(old)s” is now called “%(name)s”.")
        return (
            *dict.fromkeys(template % {"old": step.roll, "name": name} for step, name in renamed),
            *_difference([*step_lines(old, before)], [*step_lines(new, after)]),
        )


def _renamed(old: Ruleset, new: Ruleset) -> Names:
    """The older version's names, each spelt as in the newer one."""
    names = names_of(old)
    parts, options = dict(names.parts), dict(names.options)
    for section in _SECTIONS:
        sections = (getattr(each.definition, section) for each in (old, new))
        for was, part in _matched(*map(_by_identity, sections)):
            if isinstance(part, d.Action):
                options["action", was.key] = part.name
            else:
                parts[was.key] = part.name
            for before, option in _matched(_options(was), _options(part)):
                options[was.key, before.key] = option.name
    return replace(names, parts=parts, options=options)


def _renamed_rolls(old: d.Steps, new: d.Steps) -> list[tuple[d.Roll, str]]:
    """A roll has no identity. It is renamed if a name that is new stands in its place."""
    before, after = (
        [step for step in d.every_step(steps) if isinstance(step, d.Roll)] for steps in (old, new)
    )
    known, kept = {step.roll for step in before}, {step.roll for step in after}
    if len(before) != len(after):
        before = [step for step in before if step.roll not in kept]
        after = [step for step in after if step.roll not in known]
    pairs = zip(before, after, strict=True) if len(before) == len(after) else ()
    return [(was, step.roll) for was, step in pairs if step.roll not in known]


def _difference(old: Sequence[str], new: Sequence[str]) -> tuple[str, ...]:
    told: list[str] = []
    for lost, found in _unlike(old, new):
        was = _("Before: %(rule)s") if found else _("No longer: %(rule)s")
        now = _("Now: %(rule)s") if lost else _("Added: %(rule)s")
        before, after = [was % {"rule": it} for it in lost], [now % {"rule": it} for it in found]
        if len(lost) == len(found):
            told += (line for pair in zip(before, after, strict=True) for line in pair)
        else:
            told += before + after
    return tuple(told)


def _unlike(
    old: Sequence[str], new: Sequence[str]
) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal" and old[start:end] != new[new_start:new_end]:
            yield old[start:end], new[new_start:new_end]


def _reordered(old: Mapping[str, T], new: Mapping[str, T]) -> Iterator[str]:
    if [each for each in old if each in new] != [each for each in new if each in old]:
        yield _("A new order: %(names)s") % {"names": quoted(each.name for each in new.values())}


def _changed(title: str, details: tuple[str, ...]) -> list[Change]:
    return [Change(title, details)] if details else []


def _lines(part: d.Titled, facts: Facts) -> list[str]:
    return paragraphs(part.text) + facts.of(part)


def _options(part: d.Titled) -> dict[str, d.Option]:
    return _by_identity(part.options if isinstance(part, d.Pick) else ())


def _by_identity(parts: Sequence[T]) -> dict[str, T]:
    return {part.identity: part for part in parts}


def _matched(old: Mapping[str, T], new: Mapping[str, T]) -> list[tuple[T, T]]:
    return [(part, new[identity]) for identity, part in old.items() if identity in new]
