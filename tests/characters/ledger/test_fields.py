import pytest

from characters.ledger.fields import fields_of
from tests.characters.ledger.pages import fresh, give, tab, url
from tests.factories.characters import CharacterFactory, extra_field


@pytest.fixture
def home(forum):
    return extra_field(forum, "Home", "choice", options=["North", "South"], applicant_fills=True)


def names_on_the_roster(client, forum, **query):
    return [row.name for row in client.get(url("roster", forum), query).context["rows"]]


def test_a_new_field_reaches_the_form_the_page_and_the_post(gm_client, client, forum):
    tab(gm_client, "new_field", forum, "choice").send(
        name="<b>Pack", more="[b]Grey\n\n[B]GREY\nRed"
    )
    [field] = fields_of(fresh(forum))
    assert [option.name for option in field.options] == ["[b]Grey", "Red"]
    tab(gm_client, "new", forum).send(name="Ash", **{field.key: field.options[0].key})
    page = client.get(forum.character_set.get().get_absolute_url())
    assert "&lt;b&gt;Pack" in page.text
    assert "<b>Pack" not in page.text
    [post] = page.context["sheet"].post
    assert "Grey" in post.source
    assert "[b]Grey" not in post.source


@pytest.mark.parametrize("name", ["level", "Уровень", "NAME", "Coins"])
def test_a_field_cannot_double_what_the_sheet_has(gm_client, village, name):
    extra_field(village, "coins")
    page = tab(gm_client, "new_field", village, "counter").refused(name=name)
    assert "The sheets already have" in page.text


def test_an_applicant_fills_only_their_own_fields(gm_client, client, forum, home):
    coins = extra_field(forum, "Coins")
    typed = {home.key: "x1", coins.key: "999"}
    sent = tab(client, "apply", forum).send(name="Ash", player_name="Kim", **typed)
    assert "South" in client.get(sent.url).text
    tab(gm_client, "review", forum.application_set.get()).send(verdict="approved")
    assert forum.character_set.get().extras == {home.key: "x1"}


def test_renaming_touches_no_sheet(gm_client, client, forum, home):
    ash = CharacterFactory(forum=forum, extras={home.key: "x0"})
    assert "North" in client.get(ash.get_absolute_url()).text
    tab(gm_client, "field", forum, home.key).send(name="Birthplace", x0="Tundra")
    page = client.get(ash.get_absolute_url()).text
    assert "Birthplace" in page
    assert "Tundra" in page
    assert fresh(ash).version == 0


def test_an_option_in_use_is_cleared_only_on_request(gm_client, forum, home):
    ash = CharacterFactory(forum=forum, extras={home.key: "x0"})
    page = tab(gm_client, "field", forum, home.key).refused(x0="")
    assert "Sheets have it" in page.text
    page.send(clear="on")
    assert fresh(ash).extras == {}
    assert str(ash.history.get()) == "Home: no longer “North”"


def test_two_options_of_one_name_are_joined(gm_client, forum, home):
    ash = CharacterFactory(forum=forum, extras={home.key: "x0"})
    tab(gm_client, "field", forum, home.key).send(x0="south")
    assert [option.name for option in fields_of(fresh(forum))[0].options] == ["South"]
    assert (fresh(ash).extras, str(ash.history.get())) == ({home.key: "x1"}, "Home: North → South")


@pytest.mark.parametrize("how", ["private", "removed"])
def test_a_field_that_is_hidden_leaves_no_trace_for_players(gm_client, client, forum, home, how):
    ash = CharacterFactory(forum=forum, name="Ash")
    CharacterFactory(forum=forum, name="Elm")
    tab(gm_client, "edit", ash).send(reason="Exiled", **{home.key: "x1"})
    pages = [url("detail", ash), url("history", ash), url("roster", forum)]
    assert all("South" in client.get(page).text for page in pages)

    form = tab(gm_client, "field", forum, home.key)
    if how == "private":
        form.send(public=None)
        assert "South" not in gm_client.get(pages[0]).context["sheet"].post[0].source
    else:
        form.send(url("fields", forum), "remove")

    for page in pages:
        assert not {"South", "Exiled"} & {
            *client.get(page).text.replace("<", " ").replace(">", " ").split()
        }
    assert names_on_the_roster(client, forum, **{home.key: "x1"}) == ["Ash", "Elm"]
    assert names_on_the_roster(client, forum, q="south") == []
    assert "Exiled" in gm_client.get(pages[1]).text


def test_what_was_written_in_secret_stays_secret_when_the_field_is_shown(gm_client, client, forum):
    doom, ash = extra_field(forum, "Doom", public=False), CharacterFactory(forum=forum)
    give(gm_client, forum, [ash], reason="Betrayal", **{doom.key: 2})
    tab(gm_client, "field", forum, doom.key).send(public="on")
    page = client.get(ash.get_absolute_url()).text
    assert "Doom" in page
    assert "Betrayal" not in page


def test_a_removed_field_keeps_its_values_until_it_is_deleted(gm_client, forum, home):
    ash, page = CharacterFactory(forum=forum, extras={home.key: "x0"}), url("fields", forum)
    gm_client.post(page, {"delete": home.key})
    gm_client.post(page, {"remove": home.key})
    tab(gm_client, "edit", ash).send(description="Tall")
    gm_client.post(page, {"restore": home.key})
    assert "North" in gm_client.get(ash.get_absolute_url()).text
    gm_client.post(page, {"remove": home.key})
    gm_client.post(page, {"delete": home.key})
    assert (fresh(ash).extras, fresh(forum).extra_fields) == ({}, [])


def test_a_sheet_from_an_old_tab_keeps_a_later_reward(gm_client, forum):
    coins, ash = extra_field(forum, "Coins"), CharacterFactory(forum=forum)
    first, second = tab(gm_client, "edit", ash), tab(gm_client, "edit", ash)
    give(gm_client, forum, [ash], **{coins.key: 5})
    first.send(description="Tall")
    assert (fresh(ash).description, ash.extras) == ("Tall", {coins.key: 5})
    asked = second.refused(**{coins.key: "2"})
    assert fresh(ash).extras == {coins.key: 5}
    asked.send()
    typed = forum.grants.first()
    assert (typed.cause, typed.lines.get().amount) == ("edit", -3)


def test_the_roster_is_filtered_searched_and_ordered(client, forum, home):
    coins, mentor = extra_field(forum, "Coins"), extra_field(forum, "Mentor", "text")
    CharacterFactory(forum=forum, name="Ash", extras={home.key: "x0", coins.key: 9})
    CharacterFactory(forum=forum, name="Birch", extras={coins.key: -1, mentor.key: "Ёрш"})
    CharacterFactory(forum=forum, name="Cedar", extras={home.key: "x0", coins.key: 10})
    CharacterFactory(forum=forum, name="Elm", extras={home.key: "x1"})
    assert names_on_the_roster(client, forum, **{home.key: "x0"}) == ["Ash", "Cedar"]
    assert names_on_the_roster(client, forum, **{home.key: "none"}) == ["Birch"]
    assert names_on_the_roster(client, forum, q="bir ЕРШ") == ["Birch"]
    assert names_on_the_roster(client, forum, by=coins.key) == ["Cedar", "Ash", "Elm", "Birch"]


def test_the_gms_roster_marks_what_players_do_not_see(gm_client, forum):
    CharacterFactory(forum=forum)
    extra_field(forum, "Coins")
    assert "for GMs" not in gm_client.get(url("roster", forum)).text
    extra_field(forum, "Suspicion", public=False)
    assert "for GMs" in gm_client.get(url("roster", forum)).text
