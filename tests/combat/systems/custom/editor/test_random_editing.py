"""Whatever is typed and pressed, the pages still draw, and undoing it all leaves no trace."""

import random

from combat.systems.custom.editor.cards import PAGED
from combat.systems.custom.editor.changing import Step
from combat.systems.custom.editor.drafts import system_draft_of
from combat.systems.custom.editor.steps import system_draft_step
from tests.combat.systems.custom.editor.pages import Page
from tests.combat.systems.custom.files import NAMES

TEXTS = [
    *("", " ", "0", "-1", "9" * 30, "²", "1d6", "d(", "5-10", "2, 5", "иначе", "до x", "1/0"),
    *("health", "сила", "урон", "roll", "цель.", 'a = "b', "a.b:c", "%s {0}", "я" * 90, "\u200b"),
    *("on", "number", "self", "check", "both", "x\ty\na\t1", "№"),
]
STEPS = 14


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(metafunc.config.getoption("runs") or 2))


def test_random_edits(editor, gm, seed):
    rng = random.Random(seed)
    page = editor(rng.choice(NAMES))

    for number in range(STEPS):
        names = [name for name in page.fields if name.count(".") == 3 and name[:4] != "new."]
        typed = {name: rng.choice(TEXTS) for name in rng.choices(names, k=3)}
        blanks = [name.rpartition(".")[2] for name in page.fields if name[:4] == "new."]
        presses = [it for _name, it in page.buttons if it.rpartition(".")[2] not in blanks]
        page.send(page.body(typed, rng.choice(presses) if rng.random() < 0.6 else ""))
        if number % 4 == 1:
            paths = [each.path for each in page.thing().walk() if each.kind in PAGED]
            page = Page(page.client, page.forum, *rng.choice([(), *paths]))

    undo = Step(sender="", number=0, fields={}, drawn={}, action="undo", seen=0)
    for _change in system_draft_of(page.forum).history:
        assert not system_draft_step(forum=page.forum, user=gm, step=undo).is_refusal
    assert page.file == page.forum.definition
