import re

import pytest
from django.urls import reverse

from characters.ledger.services import field_add
from forums.models import Forum
from forums.records import dump
from forums.systems import rulebook, system_keys
from tests.factories.forums import ForumFactory

NEW = {"name": "Стая", "system": "wolves", "language": "ru", "time_zone": "Asia/Omsk"}


def settings_url(forum):
    return reverse("forums:settings", args=[forum.public_id])


def as_drawn(client, forum):
    """What a browser would send back from the untouched settings page."""
    context = client.get(settings_url(forum)).context
    fields = [*context["form"], *context["rules_form"]]
    ticked = [f for f in fields if f.value() or f.widget_type != "checkbox"]
    return {field.html_name: str(field.value()) for field in ticked}


def test_whoever_creates_a_forum_owns_it(gm, gm_client):
    response = gm_client.post(reverse("forums:new"), NEW)

    forum = Forum.objects.get(**NEW)
    assert response.url == reverse("combat:list", args=[forum.public_id])
    assert forum.memberships.get(is_owner=True).user == gm
    assert forum.listed


@pytest.mark.parametrize(
    "bad", [{"system": "chess"}, {"time_zone": "Mars/Olympus"}, {"name": "\x07"}, {"language": "x"}]
)
def test_a_bad_forum_is_refused_beside_the_field(gm_client, bad):
    response = gm_client.post(reverse("forums:new"), NEW | bad)

    assert response.context["form"].errors.keys() == bad.keys()
    assert not Forum.objects.exists()


@pytest.mark.parametrize("system", system_keys())
def test_untouched_settings_store_no_house_rule(gm, gm_client, system):
    forum = ForumFactory(owner=gm, system=system)

    assert gm_client.post(settings_url(forum), as_drawn(gm_client, forum)).status_code == 302

    forum.refresh_from_db()
    assert forum.house_rules == {}


@pytest.mark.parametrize("system", system_keys())
def test_every_house_rule_can_be_changed(gm, gm_client, system):
    forum = ForumFactory(owner=gm, system=system)
    drawn, defaults = as_drawn(gm_client, forum), dump(rulebook(system).defaults)
    assert {rule.name for rule in rulebook(system).house_rules} == defaults.keys()

    for rule in rulebook(system).house_rules:
        options = [value for value, _ in rule.choices] or [rule.maximum, rule.minimum]
        other = next(value for value in options if value != defaults[rule.name])
        gm_client.post(settings_url(forum), drawn | {f"rule-{rule.name}": str(other)})

        forum.refresh_from_db()
        assert forum.house_rules == {rule.name: other}
        assert getattr(forum.rules, rule.name) == other


def test_a_bad_house_rule_saves_nothing_and_keeps_what_was_typed(gm_client, forum):
    rule = forum.rulebook.house_rules[0]
    typed = as_drawn(gm_client, forum) | {"name": "Новое имя", f"rule-{rule.name}": "много"}

    response = gm_client.post(settings_url(forum), typed)

    assert 'value="Новое имя"' in response.text
    assert response.context["rules_form"].errors.keys() == {rule.name}
    assert Forum.objects.get().name == forum.name


def test_settings_cannot_change_the_system_or_link_to_a_script(gm_client, forum):
    drawn = as_drawn(gm_client, forum)

    gm_client.post(settings_url(forum), drawn | {"system": "wolves"})
    gm_client.post(settings_url(forum), drawn | {"url": "javascript:alert(1)"})

    forum.refresh_from_db()
    assert (forum.system, forum.url) == ("duel", "")


def test_the_front_page_lists_public_forums_and_ones_own(client, gm, gm_client):
    public, unlisted = ForumFactory(), ForumFactory(owner=gm, listed=False)

    assert public.get_absolute_url() in client.get("/").text
    assert unlisted.public_id not in client.get("/").text
    assert unlisted.public_id in gm_client.get("/").text


def test_every_tab_that_a_person_is_shown_opens_for_them(client, gm_client, forum):
    for person, count in ((client, 4), (gm_client, 11)):
        page = person.get(forum.get_absolute_url()).text
        tabs = set(re.findall(r'href="([^"]+)"', page.split('class="tabs"')[1].split("</nav>")[0]))

        assert len(tabs) == count
        for tab in tabs:
            assert f'href="{tab}" aria-current="page"' in person.get(tab).text


def test_what_is_done_between_fights_takes_a_tab_only_once_it_is_used(client, gm_client, forum):
    journal, home = reverse("characters:grants", args=[forum.public_id]), forum.get_absolute_url()

    def tabs_of(person):
        return person.get(home).text.split('class="tabs"')[1].split("</nav>")[0]

    assert journal not in tabs_of(gm_client)
    assert journal in gm_client.get(reverse("forums:pastimes", args=[forum.public_id])).text

    field_add(forum=forum, name="Coins", kind="counter")

    assert journal in tabs_of(gm_client)
    assert journal not in tabs_of(client)


@pytest.mark.django_db
def test_the_language_is_the_browsers_until_it_is_switched(client):
    russian = {"Accept-Language": "ru-RU,ru;q=0.9"}
    assert "Войти" in client.get("/", headers=russian).text

    client.post(reverse("set_language"), {"language": "en", "next": "/"})

    assert "Войти" not in client.get("/", headers=russian).text
