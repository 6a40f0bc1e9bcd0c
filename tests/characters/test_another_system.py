"""The least that a new system must supply, as the manual gives it."""

from dataclasses import dataclass

from django import forms
from django.urls import reverse

from characters.models import Character
from characters.rules.fighter import BaseSheet
from characters.sheets.fighters import character_fighter
from characters.systems.base import SheetSystem
from characters.systems.forms import BuildForm
from tests.factories.forums import ForumFactory


@dataclass(frozen=True, kw_only=True)
class CoinSheet(BaseSheet):
    luck: int = 0


class CoinForm(BuildForm):
    luck = forms.IntegerField(label="Luck")


class CoinSheets(SheetSystem[CoinSheet]):
    sheet = CoinSheet
    form = CoinForm


sheets = CoinSheets()


def test_a_sheet_and_a_form_are_enough_for_every_page(settings, gm, gm_client):
    coin = settings.GAME_SYSTEMS["duel"] | {"sheets": f"{__name__}.sheets"}
    settings.GAME_SYSTEMS = settings.GAME_SYSTEMS | {"coin": coin}
    forum = ForumFactory(owner=gm, system="coin")
    gm_client.post(reverse("characters:new", args=[forum.public_id]), {"name": "Tails", "luck": 2})
    character = Character.objects.get()
    gm_client.post(reverse("characters:edit", args=[character.public_id]), {"name": "T", "luck": 7})

    assert character_fighter(Character.objects.get())["luck"] == 7
    assert "Luck: 2 → 7" in gm_client.get(character.get_absolute_url()).text
    urls = [
        reverse("characters:card", args=[character.public_id]),
        reverse("characters:new_entry", args=[forum.public_id, "move"]),
        reverse("characters:download", args=[forum.public_id, "characters", "csv"]),
        *(reverse(f"characters:{page}", args=[forum.public_id]) for page in ("roster", "apply")),
    ]
    assert {gm_client.get(url).status_code for url in urls} == {200}
