"""The public log, and taking back."""

from datetime import timedelta

from django.urls import reverse

from characters.ledger.grants import grant_reverse
from combat.checks.listing import attempts_this_week
from combat.checks.totals import checks_between
from tests.combat.checks.helpers import held, own_check, post_on, rolled, url
from tests.factories.characters import extra_field
from tests.tabs import Tab


def take_back_page(client, entry):
    return Tab(client, reverse("checks:take_back", args=[entry.forum.public_id, entry.number]))


def log_of(client, forum):
    return client.get(reverse("checks:list", args=[forum.public_id])).text


def test_taking_back_reverses_one_attempt_in_public(
    client, gm_client, hunt, heron, marten, server_faces
):
    server_faces += [20] * 4
    entry = rolled(hunt, heron, marten)
    first, second = take_back_page(gm_client, entry), take_back_page(gm_client, entry)
    own = entry.attempts.get(character=heron).pk
    assert "required" in first.refused(attempts=own).text
    first.send(attempts=own, reason="Was asleep")
    second.send(attempts=own, reason="Again")
    assert (held(heron, "Prey"), held(marten, "Prey")) == (0, 3)
    assert attempts_this_week(hunt) == {marten.pk: 1}
    public = client.get(entry.get_absolute_url()).text
    assert "Reason: Was asleep" in public
    assert "search, no. 1" in public
    post = post_on(Tab(gm_client, entry.get_absolute_url()))
    assert "does not count: [b]Heron[/b]. Reason: Was asleep." in post
    assert post.count("prey +3") == 1


def test_a_gain_reversed_in_the_journal_is_not_taken_twice(gm_client, hunt, heron, server_faces):
    server_faces += [20, 20]
    entry = rolled(hunt, heron)
    grant_reverse(grant=hunt.forum.grants.get(), author="gm", reason="")
    assert "prey +3" not in log_of(gm_client, hunt.forum)
    take_back_page(gm_client, entry).send(reason="No")
    assert held(heron, "Prey") == 0


def test_a_hidden_characters_numbers_stay_hidden(client, gm_client, hunt, heron, server_faces):
    server_faces += [20, 20]
    entry = rolled(hunt, heron)
    heron.hidden = True
    heron.save()
    own = Tab(gm_client, entry.get_absolute_url())
    assert "2 (agility)" in own.text
    for text in (
        client.get(entry.get_absolute_url()).text,
        log_of(client, hunt.forum),
        post_on(own),
    ):
        assert "Heron" in text
        assert not any(secret in text for secret in ("agility", "+3", heron.public_id))


def test_a_gms_counter_is_neither_told_nor_given_away(client, forum, heron):
    heron.extras = {extra_field(forum, "Curse", public=False).key: 777}
    heron.save()
    steps = {"roll": "fate", "formula": "1d6 + curse"}, {"gain": "curse", "amount": 1}
    entry = rolled(own_check(forum, *steps), heron)
    text = client.get(entry.get_absolute_url()).text + log_of(client, forum)
    assert "curse" not in text
    assert "Fate" not in text


def test_the_log_outlives_its_check_and_its_character(client, gm_client, hunt, heron):
    entry = rolled(hunt, heron)
    Tab(gm_client, url("terms", hunt)).send(url("delete", hunt))
    heron.delete()
    assert "No. 1. Hunt" in log_of(client, hunt.forum)
    assert "Heron" in post_on(Tab(gm_client, entry.get_absolute_url()))
    assert take_back_page(gm_client, entry).send(reason="No").status_code == 302


def test_a_forum_without_checks_has_no_tab(client, gm_client, forum):
    address, rules = (reverse(it, args=[forum.public_id]) for it in ("checks:list", "forums:rules"))
    check = own_check(forum)
    assert address in client.get(rules).text
    gm_client.post(url("delete", check))
    assert address not in client.get(rules).text


def test_totals_leave_out_what_was_taken_back(gm_client, forum, hunt, heron, marten):
    start = rolled(hunt, heron, marten).created
    take_back_page(gm_client, rolled(hunt, heron)).send(reason="No")
    [total] = checks_between(forum, start, start + timedelta(days=1))
    assert (total.name, total.attempts) == ("Hunt", {"Heron": 1, "Marten": 1})
    assert checks_between(forum, start - timedelta(days=1), start) == []
