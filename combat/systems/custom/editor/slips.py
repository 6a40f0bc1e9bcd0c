"""What a GM meant, who typed a formula as their rules post has it."""

import re

from combat.systems.custom.editor.outline import Thing
from combat.systems.custom.editor.ranges import DASHES
from combat.systems.custom.rules.names import name_key, spelt
from combat.systems.custom.rules.soundness import SECTIONS
from forums.text import one_line

_RANGE = re.compile(
    r"(?:от |from )?([0-9]{1,6}) ?(?:-|\.\.|до|to) ?([0-9]{1,6})( ?[-+].+)?", re.IGNORECASE
)
_UNIT = re.compile(r"(?<=[0-9]) ([^\W\d]+)\.?$")
_PHRASES = (
    (r"(?<![\w.])([^\W\d]\w*) (?:цели|противника|врага|соперника)\b", r"цель.\1"),
    (r"\b(?:the )?(?:target|enemy|opponent)['’]s (\w+)", r"target.\1"),
    (r"(?<=\w) атакующего\b", ""),
    (r"(?<=[\w)]) [xх] (?=[\w(])", " * "),
)


def as_dice(text: str) -> str:
    """`5-10 + might` means 1d6 + 4 + might to a GM. Empty unless it begins with such a range."""
    found = _RANGE.fullmatch(one_line(text).translate(DASHES))
    if not found or (low := int(found[1])) >= (high := int(found[2])):
        return ""
    shift = {0: " - 1", 1: ""}.get(low, f" + {low - 1}")
    return f"1d{high - low + 1}{shift} {(found[3] or '').strip()}".strip()


def as_formula(text: str, root: Thing) -> str:
    """For `3 turns`, `rank bonus` or `the target's agility`. Empty if there is nothing to mend."""
    names = [each.name for each in root.walk() if each.within in SECTIONS or each.kind == "roll"]
    formula = one_line(text)
    for name in sorted((it for it in names if " " in it), key=len, reverse=True):
        apart = rf"(?<!\w){re.escape(name)}(?!\w)"
        formula = re.sub(apart, lambda found: spelt(found[0]), formula, flags=re.IGNORECASE)
    for phrase, meant in _PHRASES:
        formula = re.sub(phrase, meant, formula, flags=re.IGNORECASE)
    if (unit := _UNIT.search(formula)) and name_key(unit[1]) not in map(name_key, names):
        formula = formula[: unit.start()]
    return "" if formula == one_line(text) else formula
