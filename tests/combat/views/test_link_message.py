from django.urls import reverse

from combat.services.encounters import encounter_describe
from combat.services.players import player_link_issue
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight_of_characters
from tests.factories.forums import ForumFactory
from tests.tabs import Tab


def test_a_new_link_comes_with_a_message_in_the_forums_language(gm, gm_client):
    character = CharacterFactory(forum=ForumFactory(owner=gm, language="ru"), name="[b]Цапля")
    url = reverse("combat:player_link", args=[character.public_id])
    page = gm_client.get(Tab(gm_client, url).send(button="issue")["Location"])
    assert "Copy the message" in page.text
    message = page.text.partition("<textarea")[2]
    assert "Ваш персонаж — " in message
    assert f"Цапля.\n{page.context['link']}\n" in message
    assert "[b]" not in message


def test_a_wolfs_link_opens_on_the_form_with_its_choices_unfolded(gm, client):
    fight = make_fight_of_characters(ForumFactory(owner=gm, system="wolves"))
    encounter_describe(encounter=fight, details={"players_act": True})
    page = client.get(player_link_issue(character=fight.characters["f1"]))
    assert "<h2>Your move" in page.text
    assert "Unless you choose otherwise" in page.text
    assert 'id="fold" open' in page.text
    assert page.text.index('id="declare"') < page.text.index('class="tiles"')
