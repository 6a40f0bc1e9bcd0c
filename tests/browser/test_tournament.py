from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.fighting import fits
from tests.browser.test_every_page import faults_of
from tests.combat.tournaments.playing import running
from tests.factories.characters import CharacterFactory
from tests.factories.forums import ForumFactory

NAMES = ["Берёза", "Вяз", "Дуб", "Ель", "Ива", "Клён", "Липа", "Ольха"]


def test_a_first_tournament_of_eight_with_a_title_is_at_most_twenty_taps(
    phone, sign_in, gm, server_faces
):
    pack = ForumFactory(owner=gm, system="wolves", language="ru")
    for name in NAMES:
        CharacterFactory(forum=pack, name=name)
    sign_in(phone, gm)
    phone.goto(reverse("combat:list", args=[pack.public_id]))
    taps = []

    def tap(*targets):
        for target in targets:
            expect(target).to_be_visible()
            assert fits(phone)
            target.tap()
            taps.append(target)

    tap(phone.locator(".tabs summary"))
    tap(*(phone.get_by_role("link", name=name) for name in ("Между боями", "Турниры")))
    tap(*(phone.get_by_role("checkbox", name=name) for name in NAMES))
    title = phone.get_by_label("Звание", exact=True).first
    title.select_option("champion")
    taps += [title, title]  # to open the list, and to choose
    buttons = ["Начать турнир", "Разыграть четвертьфинал", "Разыграть полуфинал", "Разыграть финал"]
    for button in (phone.get_by_role("button", name=name) for name in buttons):
        tap(button)
        expect(button).to_have_count(0)  # The page that is leaving has a Copy button too.
        phone.wait_for_load_state()
    tap(phone.get_by_role("button", name="Копировать"))

    assert len(taps) == 18
    expect(phone.get_by_role("button", name="Отметить")).to_have_count(0)
    champion = pack.character_set.get(seats__place=1)
    assert champion.build["experience_prize"] == "champion"
    post = phone.evaluate("navigator.clipboard.readText()")
    assert f"Первое место — [b]{champion.name}[/b]. Приз: звание «Чемпион» до" in post
    assert not pack.encounters.filter(rounds__posted=False).exists()
    assert faults_of(phone) == []


def test_choosing_a_fighter_of_another_pair_swaps_the_two(phone, sign_in, gm, forum):
    for name in "ABCD":
        CharacterFactory(forum=forum, name=name)
    sign_in(phone, gm)
    phone.goto(reverse("tournaments:new", args=[forum.public_id]))
    phone.locator("[data-all]").tap()
    phone.get_by_label("Составлю пары вручную").tap()
    phone.get_by_role("button", name="Начать турнир").tap()
    phone.get_by_label("Пара 1").last.select_option(label="D")
    assert faults_of(phone) == []
    phone.get_by_role("button", name="Начать турнир").tap()
    expect(phone.locator(".bracket")).to_be_visible()
    assert running(forum.tournaments.get()) == ["AD", "CB"]
