"""Takes the manual's screenshots anew, by following the guide's examples in the demo.

    python3 run.py test tests/browser/pictures.py

It writes into docs/, so its name keeps it out of an ordinary run of the tests.
"""

import re
from io import BytesIO

import pytest
from django.urls import reverse
from django.utils import translation
from PIL import Image
from playwright.sync_api import expect

from characters.demo import populate
from characters.sheets.fighters import beast_fighter, character_fighter
from combat.models import Tournament
from combat.services.encounters import Entrant, encounter_create
from combat.services.players import player_link_issue
from combat.tournaments.rolling_out import tournament_roll_out
from combat.tournaments.services import tournament_create
from forumfight.guide import DOCS
from tests.browser import test_guide_chapter as fox_valley
from tests.browser.conftest import PHONE
from tests.browser.fighting import PAUSE_MS
from tests.browser.slow import all_saved
from tests.factories.forums import ForumFactory

# The demo is written in Russian. A name's last word is its short name.
ENGLISH = {
    "Академия Девяти Клинков": "Academy of Nine Blades",
    "Алый Журавль": "Scarlet Crane",
    "Гром-Кузнец": "Thunder Smith",
    "Тихая Ива": "Quiet Willow",
    "Ёжик-Ронин": "Ronin Hedgehog",
    "Хозяин перевала": "Lord of the Pass",
    "Бамбуковый меч": "Bamboo sword",
    "Кузнечный молот": "Forge hammer",
    "Крепкие кости": "Strong bones",
    "Быстрее взгляда": "Quicker than the eye",
    "Ласточкин хвост": "Swallow Tail",
    "Второе дыхание": "Second wind",
    "Подсечка": "Leg sweep",
    "Мельница": "Windmill",
    "Зимний турнир": "Winter tournament",
}


class Studio:
    """The demo's duellists in one language, and a phone in their GM's hands."""

    def __init__(self, language, gm, phone):
        self.language, self.gm, self.phone = language, gm, phone
        self.suffix = ".ru" if language == "ru" else ""
        name = self.named("Академия Девяти Клинков")
        self.forum = ForumFactory(owner=gm, system="duel", language=language, name=name)
        self.cast = populate(self.forum, gm)[:4]
        if language == "en":
            self._rename()

    def named(self, russian):
        return russian if self.language == "ru" else ENGLISH.get(russian, russian)

    def _rename(self):
        for each in [*self.cast, *self.forum.beast_set.all(), *self.forum.entry_set.all()]:
            each.name, each.description = self.named(each.name), ""
            each.save()
        for number, character in enumerate(self.cast, start=1):
            character.short_name = character.name.split()[-1]
            character.player_name = f"Player {number}"
            character.save()

    def fight(self, heroes, enemy):
        party = [Entrant(character_fighter(each), "1", each) for each in heroes]
        return encounter_create(forum=self.forum, entrants=[*party, enemy])

    def duel(self):
        crane, smith = self.cast[:2]
        return self.fight([crane], Entrant(character_fighter(smith), "2", smith))

    def take(self, name, top, bottom=None):
        """From one element down to another, on a screen so tall that nothing sticks to its foot."""
        page = self.phone
        page.set_viewport_size({"width": 360, "height": 4000})
        page.evaluate("document.activeElement.blur(); scrollTo({top: 0, behavior: 'instant'})")
        first = page.locator(top).first.bounding_box()
        last = page.locator(bottom or top).first.bounding_box()
        y = first["y"] - 4
        height = last["y"] + last["height"] + 4 - y
        clip = {"x": 0, "y": y, "width": 360, "height": height}
        save(page.screenshot(clip=clip), DOCS / f"guide/pictures/{name}{self.suffix}.webp")
        page.set_viewport_size(PHONE["viewport"])


def save(png, path):
    Image.open(BytesIO(png)).convert("RGB").save(path, quality=70, method=6)


@pytest.fixture(params=["en", "ru"])
def studio(request, open_page, sign_in, gm):
    phone = open_page(**PHONE, device_scale_factor=1.5, locale=request.param)
    sign_in(phone, gm)
    with translation.override(request.param):
        yield Studio(request.param, gm, phone)


def type_dice(page, faces):
    page.locator("input[data-sides]").first.click()
    page.keyboard.type(faces, delay=100)
    all_saved(page)


def test_a_duel(studio, open_page, sign_in):
    page, fight = studio.phone, studio.duel()
    page.goto(fight.gm_url)
    type_dice(page, "5423")
    studio.take("round", "#round")

    page.locator("#commit").click()
    expect(page.locator("#round > h2")).to_contain_text("2")
    studio.take("post", "section.offer")

    desktop = open_page(viewport={"width": 1180, "height": 960}, locale=studio.language)
    sign_in(desktop, studio.gm)
    desktop.goto(fight.gm_url)
    save(desktop.screenshot(), DOCS / f"screenshot{studio.suffix}.webp")

    chapter = (DOCS / f"guide/pasting{studio.suffix}.md").read_text(encoding="utf-8")
    page.locator("#paste").fill(re.search("```text\n(.+?)```", chapter, re.S)[1])
    expect(page.locator("#commit")).to_have_attribute("value", "take_resolve")
    studio.take("pasting", "#paste-result")

    page.wait_for_timeout(PAUSE_MS)
    page.locator("#commit").click()
    expect(page.locator("#round > h2")).to_contain_text("3")
    expect(page.locator(".odds")).to_contain_text("+2")
    studio.take("odds", ".odds")


def test_a_boss(studio):
    boss = studio.forum.beast_set.get(build__has_key="extra_attacks")
    enemy = Entrant(beast_fighter(boss), "2", aim=boss.aim, naming=boss.naming)
    studio.phone.goto(studio.fight(studio.cast, enemy).gm_url)
    studio.phone.locator("[name$=npc_unseen][type=checkbox]").evaluate("box => box.click()")
    all_saved(studio.phone)
    studio.take("groups", "#sides")


def test_a_players_link(studio):
    link = player_link_issue(character=studio.cast[0])
    fight = studio.duel()
    fight.players_act = True
    fight.save()
    studio.phone.goto(link)
    studio.take("players", "h1", "#round")


def test_a_character(studio):
    studio.phone.goto(studio.cast[0].get_absolute_url())
    studio.take("characters", "main img", "main .card")


def test_a_tournament(studio):
    tournament = tournament_create(
        forum=studio.forum,
        title=studio.named("Зимний турнир"),
        kind=Tournament.Kind.KNOCKOUT,
        characters=studio.cast,
        author=studio.gm.get_username(),
        prizes=[],
    )
    tournament_roll_out(tournament=tournament)
    studio.phone.goto(reverse("tournaments:bracket", args=[tournament.public_id]))
    studio.take("tournaments", "h1", ".bracket")


def test_the_rules_editor(studio):
    reader = fox_valley.Reader(studio.phone)
    for step in (fox_valley.answer, fox_valley.set_the_sheet, fox_valley.set_the_attack):
        step(reader)
    reader.open("action")
    studio.take("own-rules", "#body", ".of-row > .thing")
