import pytest
from django.urls import reverse

from characters.models import Beast, Entry
from characters.sheets.fighters import beast_fighter, character_fighter
from tests.factories.characters import ApplicationFactory, CharacterFactory, EntryFactory


def new(forum, kind):
    return reverse("characters:new_entry", args=[forum.public_id, kind])


def edit(entry):
    return reverse("characters:entry", args=[entry.public_id])


def effects(*rows, initial=0):
    fields = {f"effects-{n}-{key}": row[key] for n, row in enumerate(rows) for key in row}
    return {"effects-TOTAL_FORMS": len(rows), "effects-INITIAL_FORMS": initial, **fields}


def test_a_technique_is_filled_in_without_code_and_reaches_the_fight(gm_client, village):
    character = CharacterFactory(forum=village)
    burn = {"what": "damage:health", "amount": "1к4", "on": "target", "when": "on_hit", "rounds": 2}
    typed = {"name": "Petal", "reach": "ranged", "stat": "agility", "damage": "2к6 + 1", "cost": 4}
    url = f"{new(village, 'move')}?for={character.public_id}"
    gm_client.post(url, typed | effects(burn, {"what": "", "amount": "left behind"}))

    (move,) = character_fighter(character)["moves"]
    assert move["attack"] == {"stat": "agility", "ranged": True, "damage": "2d6+1"}
    assert move["cost"] == 4
    assert move["effects"] == [
        {"kind": "damage", "to": "health", "amount": "1d4"}
        | {"on": "target", "when": "on_hit", "rounds": 2}
    ]
    assert character.history.get().lines == ["Technique: Petal"]


def test_saving_a_move_as_it_was_drawn_changes_nothing(gm_client, forum):
    numbers = {"uses": 2, "effects": [{"kind": "sure_hit"}, {"kind": "lost_turn", "rounds": 2}]}
    entry = EntryFactory(forum=forum, numbers=numbers, common=True)
    form = gm_client.get(edit(entry)).context["form"]
    fields = [*form, *form.effects.management_form, *(f for row in form.effects for f in row)]
    typed = {field.html_name: field.value() for field in fields if field.value()}
    assert gm_client.post(edit(entry), typed).status_code == 302
    assert Entry.objects.values_list("numbers", "common").get() == (numbers, True)


@pytest.mark.parametrize(
    ("effect", "why"),
    [
        ({"what": "bonus:strength", "amount": "1d4"}, "without dice"),
        ({"what": "bonus:strength"}, "Say how much"),
        ({"what": "damage:health", "amount": "lots"}, "is not a roll"),
        ({"what": "damage:chakra", "amount": "1"}, "Select a valid choice"),
    ],
)
def test_a_bad_effect_is_told_why(gm_client, forum, effect, why):
    assert why in gm_client.post(new(forum, "move"), {"name": "Odd"} | effects(effect)).text
    assert not Entry.objects.exists()


def test_an_edit_shows_whom_it_changes_and_then_goes_into_their_history(gm_client, forum):
    bones = EntryFactory(forum=forum, kind="trait", name="Bones", numbers={"health": 2})
    character = CharacterFactory(forum=forum, entries=[bones])
    typed = {"name": "Bones", "health": 5, "reason": "Too weak"}

    preview = gm_client.post(edit(bones), typed | {"preview": 1}, headers={"HX-Request": "true"})
    assert character.name in preview.text
    assert "Health: 12 → 15" in preview.text
    assert Entry.objects.get().numbers == {"health": 2}

    gm_client.post(edit(bones), typed)
    change = character.history.get()
    assert (change.reason, change.lines[-1]) == ("Too weak", "Health: 12 → 15")


@pytest.mark.parametrize("holder", [CharacterFactory, ApplicationFactory])
def test_an_edit_that_would_make_a_sheet_illegal_is_refused(gm_client, village, holder):
    clan = EntryFactory(forum=village, kind="clan", numbers={"endurance": 2})
    holder(forum=village, name="Naru", build={"endurance": 1, "agility": -1}, entries=[clan])
    response = gm_client.post(edit(clan), {"name": clan.name, "endurance": 3})
    assert "This would make sheets illegal: Naru." in response.text
    assert Entry.objects.get().numbers == {"endurance": 2}


def test_a_deleted_weapon_leaves_a_line_in_its_owners_history(gm_client, forum):
    sword = EntryFactory(forum=forum, kind="weapon", name="Sword")
    character = CharacterFactory(forum=forum, entries=[sword])
    gm_client.post(reverse("characters:delete_entry", args=[sword.public_id]))
    assert character.history.get().lines == ["Weapon: no longer “Sword”"]


def test_two_entries_of_a_kind_cannot_share_a_name(gm_client, forum):
    EntryFactory(forum=forum, kind="trait", name="Чутьё")
    assert "already has" in gm_client.post(new(forum, "trait"), {"name": "чутье"}).text


def test_a_bear_goes_into_the_bestiary(gm_client, pack):
    typed = {"name": "Bear", "age": "6", "wounds": 10, "hidden": "on"}
    gm_client.post(reverse("characters:new_beast", args=[pack.public_id]), typed)
    fighter = beast_fighter(Beast.objects.get())
    assert (fighter["wounds"], fighter["hidden"]) == (10, True)


def test_a_stale_tab_is_told_what_it_would_replace_and_keeps_what_was_typed(gm_client, village):
    clan = EntryFactory(forum=village, kind="clan", name="Reed", numbers={"agility": 1})
    drawn = {"name": "Reed", "version": gm_client.get(edit(clan)).context["why"]["version"].value()}
    for _tap in range(2):
        assert gm_client.post(edit(clan), drawn | {"agility": 2}).status_code == 302

    page = gm_client.post(edit(clan), drawn | {"strength": 1, "description": "Typed at length"})

    assert "Save again to replace it: Reed; Agility +2" in page.text
    assert "Typed at length" in page.text
    assert Entry.objects.get().numbers == {"agility": 2}
    gm_client.post(edit(clan), page.context["why"].data.dict())
    assert Entry.objects.get().numbers == {"strength": 1}


def test_an_entry_for_an_application_starts_from_what_the_player_wrote(gm_client, village):
    application = ApplicationFactory(forum=village, build={"clan_name": "Crane"}, wishes="A gale")
    page = gm_client.get(new(village, "clan"), {"for": application.public_id})
    assert page.context["form"]["name"].value() == "Crane"
    assert "A gale" in page.text


@pytest.mark.parametrize(
    ("typed", "on"),
    [
        ({"what": "damage:health", "amount": "1d4"}, "target"),
        ({"what": "lost_turn:"}, "target"),
        ({"what": "bonus:agility", "amount": "−1"}, "target"),
        ({"what": "bonus:agility", "amount": "1"}, "self"),
        ({"what": "healing:health", "amount": "2"}, "self"),
        ({"what": "damage:health", "amount": "1", "on": "self"}, "self"),
    ],
)
def test_harm_goes_to_the_target_unless_the_gm_says_otherwise(gm_client, forum, typed, on):
    gm_client.post(new(forum, "move"), {"name": "Trick", "common": "on"} | effects(typed))
    [move] = character_fighter(CharacterFactory(forum=forum))["moves"]
    assert move["effects"][0]["on"] == on
