from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.fighting import fits
from tests.factories.characters import BeastFactory, CharacterFactory

NAMES = ["Берёза", "Вяз", "Дуб", "Ель", "Ива", "Клён", "Липа", "Ольха"]


def sides_of(fight):
    return [(each.name, each.side) for each in fight.current.fighters]


def test_four_against_four_is_eleven_taps_from_the_list_of_fights(phone, sign_in, gm, forum):
    for name in NAMES:
        CharacterFactory(forum=forum, name=name)
    sign_in(phone, gm)
    phone.goto(reverse("combat:list", args=[forum.public_id]))
    portraits = [phone.get_by_role("checkbox", name=name) for name in NAMES]
    taps = [
        phone.get_by_role("link", name="Новый бой"),
        *portraits[:4],
        phone.get_by_role("radio", name="Сторона 2"),
        *portraits[4:],
        phone.get_by_role("button", name="Начать бой"),
    ]
    for target in taps:
        expect(target).to_be_in_viewport()
        assert fits(phone)
        target.tap()
    phone.wait_for_url("**/gm/")
    assert len(taps) == 11
    assert sides_of(forum.encounters.get()) == list(zip(NAMES, "11112222", strict=True))


def test_a_name_from_a_post_is_found_in_its_case(phone, sign_in, gm, forum):
    for name in ("Тихая Ива", "Берёза"):
        CharacterFactory(forum=forum, name=name)
    sign_in(phone, gm)
    phone.goto(reverse("combat:new", args=[forum.public_id]))

    phone.get_by_role("searchbox").fill("Тихую Иву")
    phone.keyboard.press("Enter")

    expect(phone.get_by_role("checkbox", name="Тихая Ива")).to_be_checked()


def test_a_searched_lineup_comes_back_after_back_and_can_replace_its_fight(
    phone, sign_in, gm, forum
):
    for name in (*(f"Аист {number}" for number in range(20)), "Берёза"):
        CharacterFactory(forum=forum, name=name)
    BeastFactory(forum=forum, name="Волк")
    sign_in(phone, gm)
    phone.route("**", lambda route: route.continue_())  # so that Back draws the page afresh
    phone.goto(reverse("combat:new", args=[forum.public_id]))
    birch, wolf = (phone.get_by_role("checkbox", name=name) for name in ("Берёза", "Волк"))
    start = phone.get_by_role("button", name="Начать бой")
    expect(birch).to_be_hidden()
    phone.get_by_role("searchbox").fill("БЕРЕ")
    expect(phone.locator(".picker-tile:visible")).to_have_count(1)
    phone.keyboard.press("Enter")
    phone.get_by_role("radio", name="Сторона 2").tap()
    wolf.tap()
    phone.get_by_role("radio", name="Сторона 3").tap()
    phone.get_by_role("button", name="Боец без анкеты").last.tap()
    phone.keyboard.type("Леший")
    start.tap()
    phone.wait_for_url("**/gm/")

    phone.go_back()
    expect(birch).to_be_checked()
    phone.get_by_role("radio", name="Сторона 2").tap()
    wolf.tap()
    start.tap()
    phone.get_by_role("button", name="Заменить тот бой").tap()
    phone.wait_for_url("**/gm/")
    lineup = [("Берёза", "1"), ("Волк 1", "2"), ("Волк 2", "2"), ("Леший", "3")]
    assert sides_of(forum.encounters.get()) == lineup


def test_the_picker_finds_a_name_in_another_case(phone, sign_in, gm, forum):
    for name in (*(f"Аист {number}" for number in range(20)), "Уголёк", "Ива", "Ветер"):
        CharacterFactory(forum=forum, name=name)
    sign_in(phone, gm)
    phone.goto(reverse("combat:new", args=[forum.public_id]))
    for typed, name in {"Уголька": "Уголёк", "Иву": "Ива", "Ветром": "Ветер"}.items():
        phone.get_by_role("searchbox").fill(typed)
        expect(phone.locator(".picker-tile:visible")).to_contain_text([name])
