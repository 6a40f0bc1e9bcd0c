import pytest
from django.urls import reverse

from forums.markup.style import PostStyle

STOCK = {"dialect": "mybb-ru", "layout": "compact"}


@pytest.fixture
def url(forum):
    return reverse("forums:post_style", args=[forum.public_id])


@pytest.fixture
def trial_url(forum):
    return reverse("forums:test_post", args=[forum.public_id])


def stored(forum):
    forum.refresh_from_db()
    return forum.post_style


def given(forum, **post_style):
    forum.post_style = post_style
    forum.save()


def test_only_what_differs_from_the_stock_style_is_stored(gm_client, forum, url):
    changes = {"dialect": "smf", "limit": 5000, "bars": True, "roller": "site", "dice_key": 77}
    assert gm_client.post(url, STOCK | changes).url == url
    assert stored(forum) == changes


def test_the_example_is_in_the_forums_language(gm_client, forum, url):
    forum.language = "ru"
    forum.save()
    assert '[spoiler="Подсчёт"]' in gm_client.get(url).context["parts"][0].source


@pytest.mark.parametrize(("data", "headers"), [({"preview": ""}, {}), ({}, {"HX-Request": "true"})])
def test_looking_at_the_example_saves_nothing(gm_client, forum, url, data, headers):
    typed = STOCK | {"layout": "table", "header": "[i]{forum}[/i]"} | data
    page = gm_client.post(url, typed, headers=headers).text
    assert f"<i>{forum.name}</i>" in page
    assert "<table>" in page
    assert stored(forum) == {}


def test_an_unknown_placeholder_is_named_and_what_was_typed_is_kept(gm_client, forum, url):
    page = gm_client.post(url, STOCK | {"footer": "Yours, {master}"}).text
    assert "There is no placeholder {master}" in page
    assert "Yours, {master}</textarea>" in page
    assert stored(forum) == {}


@pytest.mark.parametrize(
    "slip", [{"limit": 10}, {"dialect": "vk"}, {"dice_key": 0}, {"roller": "x"}]
)
def test_a_value_out_of_range_is_refused_at_its_field(gm_client, forum, url, slip):
    assert list(gm_client.post(url, STOCK | slip).context["form"].errors) == list(slip)
    assert stored(forum) == {}


def test_ticks_outlast_other_changes_but_not_a_change_of_engine(gm_client, forum, url):
    given(forum, switched_off=["table"])
    gm_client.post(url, STOCK | {"bars": "on"})
    assert stored(forum) == {"switched_off": ["table"], "bars": True}
    gm_client.post(url, STOCK | {"dialect": "smf"})
    assert stored(forum) == {"dialect": "smf"}


def test_going_to_the_test_post_saves_the_engine_first(gm_client, url, trial_url):
    response = gm_client.post(url, STOCK | {"dialect": "xenforo", "test": ""}, follow=True)
    assert response.redirect_chain == [(trial_url, 302)]
    assert "[hr][/hr]" in response.text


def test_posts_use_just_what_was_ticked(gm_client, forum, trial_url):
    given(forum, bars=True)
    ticks = {"dialect": "mybb-ru", "features": ["bold", "symbols"], "escaping": "round"}
    gm_client.post(trial_url, ticks)
    forum.refresh_from_db()
    assert forum.style.features == {"bold", "symbols"}
    assert (forum.style.escaping, forum.style.bars) == ("round", True)


def test_the_boxes_start_as_they_were_saved(gm_client, forum, trial_url):
    given(forum, switched_off=["table"])
    ticked = gm_client.get(trial_url).context["form"]["features"].value()
    assert set(ticked) == PostStyle().features - {"table"}


def test_ticks_for_another_engine_are_refused(gm_client, forum, trial_url):
    given(forum, dialect="smf")
    page = gm_client.post(trial_url, {"dialect": "phpbb", "escaping": "round"}).text
    assert "has been changed meanwhile" in page
    assert stored(forum) == {"dialect": "smf"}


def test_both_pages_are_hidden_from_outsiders(outsider_client, url, trial_url):
    for address in (url, trial_url):
        assert outsider_client.get(address).status_code == 404
        assert outsider_client.post(address, STOCK).status_code == 404
