import pytest

from characters.ledger.counters import counters_of
from tests.characters.ledger.pages import fresh, give, tab, url
from tests.combat.systems.custom.files import definition
from tests.factories.characters import CharacterFactory, extra_field
from tests.factories.forums import ForumFactory
from tests.tabs import Tab


@pytest.fixture
def coins(forum):
    return extra_field(forum, "Coins")


def test_many_are_given_to_at_once_with_a_post_that_keeps_secrets(gm_client, forum, coins):
    doom = extra_field(forum, "Doom", public=False)
    cast = [CharacterFactory(forum=forum, name=name) for name in ("Ash", "Elm")]
    cast.append(CharacterFactory(forum=forum, name="Spy", hidden=True))
    done = give(gm_client, forum, cast, **{coins.key: 3, doom.key: 1})
    assert all(fresh(each).extras == {coins.key: 3, doom.key: 1} for each in cast)
    [post] = gm_client.get(done.url).context["parts"]
    assert post.source.endswith("[b]Ash[/b], [b]Elm[/b]: Coins +3")
    assert "A hunt" in post.source


def test_taking_too_much_names_who_is_short_and_keeps_the_form(gm_client, forum, coins):
    ash = CharacterFactory(forum=forum, name="Ash", extras={coins.key: 2})
    refused = give(gm_client, forum, [ash], "take", **{coins.key: 3})
    assert "Ash: “Coins” is at 2" in refused.text
    Tab(gm_client, url("give", forum), refused).send(button="take", **{f"amount-{coins.key}": "-2"})
    assert fresh(ash).extras == {}


def test_a_grant_is_reversed_once_from_any_number_of_tabs(gm_client, forum, coins):
    ash = CharacterFactory(forum=forum)
    give(gm_client, forum, [ash], **{coins.key: 3})
    give(gm_client, forum, [ash], **{coins.key: 10})
    for page in [tab(gm_client, "grant", forum, 1) for _each in range(2)]:
        page.send(reason="A slip")
    assert fresh(ash).extras == {coins.key: 10}
    assert str(ash.history.first()) == "Taken back; Coins: 13 → 10 (−3)"
    assert "Taken back: A hunt" in tab(gm_client, "grant", forum, 1).text
    assert "Coins +10" in gm_client.get(url("grants", forum), {"of": ash.public_id}).text


def test_a_counter_removed_meanwhile_stops_the_whole_grant(gm_client, forum, coins):
    herbs, ash = extra_field(forum, "Herbs"), CharacterFactory(forum=forum)
    page = tab(gm_client, "give", forum)
    gm_client.post(url("fields", forum), {"remove": coins.key})
    typed = {f"amount-{each.key}": 1 for each in (coins, herbs)}
    assert "has been removed" in page.refused(to=ash.public_id, reason="Loot", **typed).text
    assert fresh(ash).extras == {}


def test_the_rosters_filter_chooses_whom_to_give_to(gm_client, forum, coins):
    home = extra_field(forum, "Home", "choice", options=["North"])
    ash = CharacterFactory(forum=forum, extras={home.key: "x0"})
    CharacterFactory(forum=forum)
    page = Tab(gm_client, f"{url('give', forum)}?{home.key}=x0")
    assert page.form().fields["to"] == [ash.public_id]


def test_a_defined_systems_own_experience_is_given_without_a_field(gm, gm_client):
    rules = definition("one-die-table")
    rules["stats"] = [{"name": "experience", "max": 10, "gm_only": True}]
    forum = ForumFactory(owner=gm, definition=rules)
    ash = CharacterFactory(forum=forum)
    key = next(key for key, each in counters_of(forum).items() if each.name == "Experience")
    give(gm_client, forum, [ash], **{key: 7})
    assert str(ash.history.get()) == "Experience: 0 → 7"
    assert "cannot go above 10" in give(gm_client, forum, [ash], **{key: 7}).text
