"""The line that "Who must roll what" teaches is read back."""

import pytest
from django.utils import translation

from combat.reading.teaching import example_line
from tests.combat.gm_page import GmPage
from tests.combat.reading.reading import FIGHTS, defined, move, proposal
from tests.combat.systems.custom.files import NAMES
from tests.factories.combat import make_fight
from tests.factories.forums import ForumFactory

BUILT_IN = ("duel", "trio", "english", "wolves", "living wolves", "pack", "shinobi")
ALL = {name: FIGHTS[name] for name in BUILT_IN} | {
    f"{name} file": defined(name, "Агата", "Борис", "Old Ash") for name in NAMES
}


@pytest.mark.parametrize("screen", ["en", "ru"])
@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("name", ALL)
def test_the_taught_line_is_understood_without_a_question(name, language, screen):
    preview = proposal(ALL[name], "").preview
    with translation.override(language):
        example = example_line(preview.encounter.system, preview.opening)
    author = preview.opening.by_id[example.fighter].name
    with translation.override(screen):
        read = proposal(ALL[name], f'[quote="{author}"]Шаг вперёд.\n{example.text}[/quote]')
    declared = read.reading.declared[example.fighter]
    assert example.answers
    assert declared.doubts == []
    # The one opponent who is named is the horror die's target, too.
    assert {
        name: it for name, it in declared.answers.items() if name != "horror_at"
    } == example.answers


@pytest.mark.parametrize("which", ["opening", "request"])
def test_the_post_teaches_it_with_no_hidden_fighters_move(gm_client, gm, which):
    secret = {"name": "Тень", "hidden": True, "moves": [move("Тайный укол")]}
    fight = make_fight(ForumFactory(owner=gm, language="ru"), secret, {"name": "Онива"})
    post = GmPage(gm_client, fight).page.posts[which]
    assert "«офф: действие: атака; сила +1»" in post
    assert "Тайный" not in post
    assert proposal(FIGHTS["trio"], f'[quote="Онива"]{post}[/quote]').declaring == []
