from playwright.sync_api import expect

from tests.browser.fighting import PAUSE_MS, fight_to_the_end, fits, resolve_and_copy
from tests.browser.slow import all_saved, wait_until
from tests.factories.characters import BeastFactory, CharacterFactory
from tests.factories.forums import ForumFactory, UserFactory

HERO = {"strength": 5, "agility": 4, "reaction": 3, "budget": 12}


def test_two_against_three_with_an_early_round_corrected(phone, sign_in, server_faces):
    gm = UserFactory()
    forum = ForumFactory(owner=gm, language="ru")
    for name in ("Берёза", "Ясень"):
        CharacterFactory(forum=forum, name=name, build=HERO)
    BeastFactory(forum=forum, name="Волк", build={"strength": 2})
    sign_in(phone, gm)

    phone.goto(f"/f/{forum.public_id}/fights/new/")
    phone.get_by_role("checkbox", name="Ясень").tap()
    phone.get_by_role("radio", name="Сторона 2").tap()
    for _copy in range(3):
        phone.get_by_role("checkbox", name="Волк").tap()
    phone.get_by_role("button", name="Начать бой").tap()
    expect(phone.locator(".fighter legend")).to_have_text(
        ["Берёза", "Ясень", "Волк 1", "Волк 2", "Волк 3"]
    )
    resolve_and_copy(phone, 1)
    resolve_and_copy(phone, 2)
    fight = forum.encounters.get()
    before = fight.current.by_id["f3"].health

    # In round 1 Берёза had put her two points into strength.
    phone.locator(".entry").last.get_by_role("link", name="Исправить").tap()
    phone.wait_for_url("**/correct/1/")
    phone.locator("#row-f1 > summary").tap()
    for _point in range(2):
        phone.locator("#slot-f1-strength").tap()
    phone.locator("#commit").tap()
    expect(phone.locator(".difference")).to_have_count(2)
    assert fits(phone)
    phone.locator("[name=reason]").fill("Забытые очки")
    phone.locator("form .btn-primary").tap()
    expect(phone.locator("#round h2")).to_have_text("Раунд 3")
    assert forum.encounters.get().current.by_id["f3"].health == before - 2
    for changed in (1, 2):
        phone.get_by_role("button", name=f"Копировать раунд {changed}").tap()
        wait_until(phone, fight.log.filter(number=changed, posted=True).exists, "Not marked.")
        all_saved(phone)
        phone.wait_for_timeout(PAUSE_MS)

    fight_to_the_end(phone, first_round=3)
    expect(phone.locator(".finished h2")).to_contain_text("Берёза и Ясень")
