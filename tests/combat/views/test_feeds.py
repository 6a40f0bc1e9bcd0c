import pytest
from defusedxml import ElementTree
from django.urls import reverse

from tests.factories.combat import ONIWA, RYUGA, make_fight
from tests.factories.forums import ForumFactory

ATOM = "{http://www.w3.org/2005/Atom}"
EXAMPLE = {
    "die-f1-reaction-0": 5,
    "die-f1-agility-0": 2,
    "die-f2-reaction-0": 2,
    "die-f2-agility-0": 2,
}


@pytest.fixture(params=["fight", "forum"])
def entries_after_a_round(request, client, gm, gm_client):
    def entries(*sheets):
        forum = ForumFactory(owner=gm, language="ru")
        fight = make_fight(forum, *sheets, title="Мост")
        gm_client.post(fight.gm_url, {"version": 1, "action": "resolve", **EXAMPLE})
        subject = {"fight": fight, "forum": forum}[request.param]
        response = client.get(reverse(f"combat:{request.param}_feed", args=[subject.public_id]))
        assert response["Content-Type"].startswith("application/atom+xml")
        return ElementTree.fromstring(response.content).findall(f"{ATOM}entry")

    return entries


def test_a_round_is_an_entry_in_the_forums_language(entries_after_a_round):
    [entry] = entries_after_a_round()
    assert entry.findtext(f"{ATOM}title") == "Мост: раунд 1"
    assert entry.find(f"{ATOM}link").get("href").endswith("/rounds/1/")
    assert "Рюга получает 4 единицы урона." in entry.findtext(f"{ATOM}summary")


def test_names_stay_text(entries_after_a_round):
    [entry] = entries_after_a_round(ONIWA | {"name": "<i>Ёж\uffff"}, RYUGA)
    assert "&lt;i&gt;Ёж попадает" in entry.findtext(f"{ATOM}summary")


def test_hidden_stats_stay_hidden(entries_after_a_round):
    [entry] = entries_after_a_round(ONIWA, RYUGA | {"hidden": True})
    assert "=" not in entry.findtext(f"{ATOM}summary")
