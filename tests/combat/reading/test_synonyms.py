"""A line of a forum's own words whose name matches nothing."""

import pytest

from combat.display.synonyms import unknown_names
from tests.combat.reading.reading import move
from tests.combat.systems.custom.files import NAMES, definition
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight
from tests.factories.forums import ForumFactory


def save(client, forum, *names):
    lines = "\n".join(f"{name}: словечко" for name in names)
    style = {"dialect": forum.style.dialect, "layout": "compact", "synonyms": lines}
    page = client.post(f"/f/{forum.public_id}/posts/", style, follow=True).text
    forum.refresh_from_db()
    return page


def test_it_is_saved_and_warned_of_with_the_likeliest_name(gm_client, forum):
    CharacterFactory(forum=forum, name="Гром-Кузнец")
    page = save(gm_client, forum, "абарона", "оборна", "Кузнец", "<b>", "сила")
    assert "<q>оборна</q> — did you mean “Оборона”?" in page
    assert "<q>Кузнец</q> — did you mean “Гром-Кузнец”?" in page
    assert "<q>&lt;b&gt;</q></li>" in page
    assert "<q>сила</q>" not in page
    assert "оборна: словечко" in forum.style.synonyms


def test_a_made_up_fighter_and_its_move_are_known(gm_client, forum):
    make_fight(forum, {"name": "Тень", "moves": [move("Тайный укол")]}, {"name": "Онива"})
    assert "unknown-names" not in save(gm_client, forum, "тень", "Тайный укол", "attack", "цель")


@pytest.mark.parametrize(
    ("system", "names"),
    [
        ({"system": "wolves"}, ["Use the horror die", "Only defends"]),
        ({"system": "shinobi"}, ["All-out attack", "манёвр"]),
        ({"definition": definition("action-points")}, ["заклинание III", "щитовые чары"]),
        ({"definition": definition("move-list")}, ["last stand", "move"]),
    ],
)
def test_what_only_some_fighters_may_do_is_known(gm_client, gm, system, names):
    forum = ForumFactory(owner=gm, **system)
    save(gm_client, forum, *names)
    assert unknown_names(forum) == []


@pytest.mark.parametrize("name", NAMES)
def test_every_defined_system_warns(gm_client, gm, name):
    forum = ForumFactory(owner=gm, definition=definition(name))
    assert "<q>чепуха</q>" in save(gm_client, forum, "чепуха")
