import pytest
from django.urls import reverse

from characters.applications.services import PER_ADDRESS_HOURLY
from characters.models import Application, Character
from tests.factories.characters import ApplicationFactory, CharacterFactory, EntryFactory

TOKEN = "secret"
AMEND = f"/k/application/{TOKEN}/amend/"
ME = {"name": "Cricket", "player_name": "Player"}


def apply(client, forum, **typed):
    return client.post(reverse("characters:apply", args=[forum.public_id]), ME | typed)


def review(client, application, **typed):
    return client.post(application.get_absolute_url(), ME | typed)


def test_an_approved_application_becomes_a_character_with_the_gms_edits(
    client, gm_client, forum, picture
):
    link = apply(client, forum, agility=3, portrait=picture()).url
    assert link.startswith("/k/")
    application = Application.objects.get()
    for _tap in range(2):
        review(gm_client, application, verdict="approved", budget=5, agility=3)

    character = Character.objects.get()
    assert character.build == {"budget": 5, "agility": 3}
    assert client.get(character.portrait_url).status_code == 200
    assert character.get_absolute_url() in client.get(link).text


def test_an_applicant_cannot_grant_points_or_traits(client, forum):
    trait = EntryFactory(forum=forum, kind="trait")
    assert "only 3 granted" in apply(client, forum, budget=15, strength=5).text
    apply(client, forum, budget=15, trait=trait.public_id)
    application = Application.objects.get()
    assert (application.build, list(application.entries.all())) == ({}, [])


def test_an_applicant_cannot_grant_titles(client, pack):
    assert "Only the GM grants titles" in apply(client, pack, age=3, experience="champion").text
    prize = {"cunning_prize": "mastermind", "cunning_until": "2999-01-01"}
    apply(client, pack, age=3, office="herald", wounds=50, **prize)
    assert Application.objects.get().build == {"age_months": 36}


def test_an_applicant_names_a_clan_but_gets_no_bonus_level_or_technique(client, village):
    technique = EntryFactory(forum=village)
    assert "one or two chakra natures" in apply(client, village).text
    apply(client, village, natures="fire", clan_name="Mine", level=9, move=technique.public_id)
    application = Application.objects.get()
    assert application.build == {"natures": ["fire"], "clan_name": "Mine"}
    assert not application.entries.exists()


def test_a_returned_application_is_amended_and_keeps_what_the_gm_granted(client, gm_client, forum):
    application = ApplicationFactory(forum=forum, token=TOKEN)
    trait = EntryFactory(forum=forum, kind="trait")
    assert "Tell the player" in review(gm_client, application, verdict="returned").text
    granted = {"budget": 5, "trait": trait.public_id}
    review(gm_client, application, verdict="returned", comment="Spend two more", **granted)
    assert "Spend two more" in client.get(f"/k/application/{TOKEN}/").text

    client.post(AMEND, ME | {"strength": 5})
    application.refresh_from_db()
    assert (application.status, application.build) == ("waiting", {"budget": 5, "strength": 5})
    assert application.entries.get() == trait


def test_the_gm_does_not_approve_what_changed_after_they_read_it(client, gm_client, forum):
    application = ApplicationFactory(forum=forum, token=TOKEN)
    client.post(AMEND, ME | {"strength": 3})
    assert "has changed since" in review(gm_client, application, verdict="approved", version=0).text
    assert not Character.objects.exists()


@pytest.mark.parametrize("status", ["approved", "declined"])
def test_a_decided_application_cannot_be_amended(client, forum, status):
    ApplicationFactory(forum=forum, token=TOKEN, status=status)
    assert "already been decided" in client.post(AMEND, ME).text


def test_a_closed_form_takes_nothing_and_keeps_what_was_typed(client, gm_client, forum):
    gm_client.post(reverse("characters:applications", args=[forum.public_id]), {"gate": "closed"})
    response = apply(client, forum, description="A long story")
    assert "not taking applications" in response.text
    assert "A long story" in response.text
    assert not Application.objects.exists()


def test_a_double_tap_gives_one_application_and_the_same_link(client, forum):
    links = {apply(client, forum, nonce="same").url for _tap in range(2)}
    assert len(links) == Application.objects.count() == 1


def test_one_address_cannot_bury_the_queue(client, forum):
    for number in range(PER_ADDRESS_HOURLY + 1):
        response = apply(client, forum, name=f"Spam {number}")
    assert "Too many applications" in response.text
    assert Application.objects.count() == PER_ADDRESS_HOURLY


def test_the_form_does_not_tell_which_hidden_npcs_exist(client, forum):
    CharacterFactory(forum=forum, name="Cricket", hidden=True)
    assert apply(client, forum).status_code == 302


def test_a_new_link_replaces_a_lost_one(client, gm_client, forum):
    application = ApplicationFactory(forum=forum, token=TOKEN)
    link = gm_client.post(reverse("characters:relink", args=[application.public_id])).context[
        "link"
    ]
    assert (client.get(link).status_code, client.get(AMEND).status_code) == (200, 404)


def test_a_gm_deletes_only_their_own_forums_applications(gm_client, forum):
    ours, theirs = ApplicationFactory(forum=forum), ApplicationFactory()
    queue = reverse("characters:applications", args=[forum.public_id])
    gm_client.post(queue, {"application": [ours.public_id, theirs.public_id]})
    assert Application.objects.get() == theirs


def test_only_a_gm_reads_the_players_requests_on_the_approved_sheet(client, gm_client, forum):
    application = ApplicationFactory(forum=forum, wishes="A pet crow")
    sheet = review(gm_client, application, verdict="approved").url
    assert "A pet crow" in gm_client.get(sheet).text
    assert "A pet crow" not in client.get(sheet).text


def test_approval_leads_back_to_the_queue_while_others_wait(gm_client, forum):
    first, last = (ApplicationFactory(forum=forum, name=name) for name in ("Ash", "Elm"))
    queue = reverse("characters:applications", args=[forum.public_id])
    assert review(gm_client, first, name="Ash", verdict="approved").url == queue
    assert "application: approved." in gm_client.get(queue).text
    onward = review(gm_client, last, name="Elm", verdict="approved").url
    assert onward == Character.objects.get(name="Elm").get_absolute_url()


def test_the_queue_says_that_its_tick_boxes_do_not_approve(gm_client, forum):
    ApplicationFactory(forum=forum)
    queue = gm_client.get(reverse("characters:applications", args=[forum.public_id]))
    assert "The tick boxes are for deleting." in queue.text
