"""The pages on which a GM rewrites what posts say."""

import pytest
from django.urls import reverse

from combat.narration.forum_wordings import MAX_WORDINGS
from combat.wordings.keys import key_rows
from combat.wordings.outcomes import outcomes_of
from forums.models import Forum
from tests.combat.gm_page import HIT, GmPage, Page, text_of
from tests.combat.helpers import SYSTEMS
from tests.combat.systems.custom.files import everything, system
from tests.combat.systems.custom.sheets import publish
from tests.factories.combat import make_fight
from tests.factories.forums import ForumFactory


def address(forum, slug="hit"):
    return reverse("combat:wording", args=[forum.public_id, slug])


def boxes(response):
    return [box.text for box in response.context["boxes"] if box.text]


def save(client, forum, *wordings, slug="hit", drawn=None, **more):
    fields = drawn or Page(client.get(address(forum, slug))).fields
    return client.post(address(forum, slug), fields | {"wordings": [*wordings, ""], **more})


def entries(forum):
    return outcomes_of(Forum.objects.get(pk=forum.pk))


def own(forum):
    return {each.outcome.title: list(each.own) for each in entries(forum) if each.own}


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("rules", [*SYSTEMS, "custom"])
def test_every_outcome_is_listed_and_each_of_its_keys_gives_what_it_shows(
    gm, gm_client, rules, language
):
    kind = {"definition": everything("together")} if rules == "custom" else {"system": rules}
    forum = ForumFactory(owner=gm, language=language, **kind)
    listed = text_of(gm_client.get(reverse("combat:wordings", args=[forum.public_id])))
    for entry in entries(forum):
        assert address(forum, entry.slug) in listed
        for key in (key for row in key_rows(entry) for key in row):
            sentence = "".join(it.text for it in entry.sample(f"So {key.text} it").sentence)
            assert sentence == f"So {key.example} it."


def test_what_the_gm_writes_is_in_the_next_post_and_stays_text(gm_page):
    forum = gm_page.encounter.forum
    assert save(gm_page.client, forum, "{КТО} [b]<i>beats {target}: {итог}").status_code == 302
    assert "[b]Онива[/b] [\u2060b]<i>beats [b]Рюга[/b]: -4." in gm_page.resolve(HIT).posts["result"]
    assert b"<i>beats" not in gm_page.client.get(address(forum)).content


def test_the_sample_follows_the_typing_and_saves_nothing(gm_client, forum):
    typed = {"wordings": ["", "{actor} hurts {actor:himself|herself}", "{whom}"], "preview": "1"}
    text = text_of(gm_client.post(address(forum), typed, headers={"HX-Request": "true"}))
    _before, first, second, third, *_rest = text.split('id="sample-')
    assert "<p" not in first
    assert "<b>Willow</b> hurts herself." in second
    assert "needs a gender" in second
    assert "There is no placeholder {whom}. You can use {actor}, {target}" in third
    assert not own(forum)


@pytest.mark.parametrize(
    ("wordings", "cause"),
    [
        (["Fine", "{actor hits"], "lacks its pair"),
        (["{effect}"], "There is no placeholder {effect}"),
        (["x" * 301], "at most 300 characters"),
        (["\n".join(map(str, range(MAX_WORDINGS + 1)))], "at most 20 wordings"),
    ],
)
def test_a_slip_is_named_and_nothing_typed_is_lost(gm_client, forum, wordings, cause):
    answer = save(gm_client, forum, *wordings)
    assert cause in text_of(answer)
    assert "\n".join(boxes(answer)) == "\n".join(wordings)
    assert not own(forum)


def test_all_of_a_forums_wordings_have_a_limit(gm_client, forum):
    long = [f"{number:0300}" for number in range(MAX_WORDINGS)]
    answers = [save(gm_client, forum, *long, slug=each.slug) for each in entries(forum)[:7]]
    assert [each.status_code for each in answers] == [302] * 6 + [200]
    assert "at most 40000 characters" in text_of(answers[-1])


def test_the_built_in_wordings_come_back_only_when_saved(gm_client, forum):
    stock = boxes(gm_client.get(address(forum)))
    save(gm_client, forum, "Mine")
    offered = save(gm_client, forum, "Mine", preview="stock")
    assert (boxes(offered), own(forum)) == (stock, {"A hit": ["Mine"]})
    save(gm_client, forum, *stock, drawn=Page(offered).fields)
    assert Forum.objects.get().wordings == {}


def test_two_gms_who_rewrite_one_outcome_are_asked_which_to_keep(gm_client, forum):
    old_tab = Page(gm_client.get(address(forum))).fields
    save(gm_client, forum, "Theirs")
    asked = save(gm_client, forum, "Mine", "Mine too", drawn=old_tab)
    assert own(forum) == {"A hit": ["Theirs"]}
    save(gm_client, forum, *boxes(asked), drawn=Page(asked).fields)
    assert own(forum) == {"A hit": ["Mine", "Mine too"]}


def rules_with(*words):
    harm = [{"lose": "health", "amount": "1"}]
    rows = [{"when": str(face), "outcome": it, "then": harm} for face, it in enumerate(words, 1)]
    return system({"roll": "luck", "formula": "1d6"}, {"on": "luck", "table": rows})


def test_an_outcome_of_a_defined_system_keeps_its_wordings_when_it_is_renamed(gm, gm_client):
    forum = ForumFactory(owner=gm, definition=rules_with("graze", "wound"))
    save(gm_client, forum, "Just a {outcome}: {result}", slug=entries(forum)[0].slug)

    def first_line():
        forum.refresh_from_db()
        gm_page = GmPage(gm_client, make_fight(forum, {"name": "Ash"}, {"name": "Elm"}))
        gm_page.press("roll_resolve", {"die-f1-luck-0": "1"})
        return gm_page.last_post().splitlines()[1]

    assert first_line() == "Just a graze: health -1."
    publish(forum, rules_with("scratch", "wound"), gm)
    assert first_line() == "Just a scratch: health -1."
    publish(forum, rules_with("scratch", "wound", "graze"), gm)
    assert list(own(forum)) == ["scratch"]
    publish(forum, rules_with("wound"), gm)
    [left] = [each for each in entries(forum) if each.own]
    assert left.outcome.group == "No longer in the rules"
    assert boxes(gm_client.get(address(forum, left.slug))) == ["Just a {outcome}: {result}"]
