"""What is legal in a draft, but surely not what its GM meant."""

from collections.abc import Iterator

from combat.odds.effort import MILLISECOND
from combat.systems.custom.analysis import doubts_of_sheets, doubts_of_steps, unused
from combat.systems.custom.analysis.doubts import Doubt
from combat.systems.custom.analysis.samples import Samples
from forums.records import Json

MOST_DOUBTS = 40
WORK = 40 * MILLISECOND


def warnings_of(source: Json) -> list[Doubt]:
    """Each has a `path`, `words` that say how to mend it, and `is_mild` if it may be meant.

    The sure ones come first. `doubt.worded(source)` puts the place before the words. None of them
    should stop publishing. Those at a table or its row are among `Samples.table_at`'s notes too.
    """
    samples = Samples(source, WORK)
    found = list(unused.doubts(source))
    if salvage := samples.salvage:
        more = (*doubts_of_steps.doubts(source, salvage), *doubts_of_sheets.doubts(salvage))
        found += [each for each in (*more, *_of_tables(samples)) if salvage.is_sound(each.path)]
    return sorted(dict.fromkeys(found), key=lambda each: each.is_mild)[:MOST_DOUBTS]


def _of_tables(samples: Samples) -> Iterator[Doubt]:
    for path in samples.tables:
        chances = samples.table_at(path)
        for row, words, is_mild in chances.notes if chances else ():
            if not is_mild:
                yield Doubt(path if row is None else (*path, "table", row), words)
