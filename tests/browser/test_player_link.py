import pytest
from playwright.sync_api import expect

from combat.models import Roll
from tests.browser.conftest import PHONE
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight_of_characters
from tests.factories.forums import ForumFactory


@pytest.mark.parametrize("system", ["duel", "wolves", "shinobi"])
def test_each_player_visits_once_and_the_gm_only_confirms_and_copies(
    open_page, sign_in, gm, system
):
    forum = ForumFactory(owner=gm, system=system, language="ru")
    fighters = [CharacterFactory(forum=forum, name=name) for name in ("Цапля", "Куница")]
    fight = make_fight_of_characters(forum, *fighters)
    gm_page, *players = (open_page(**PHONE) for _person in range(3))
    sign_in(gm_page, gm)

    gm_page.goto(fight.gm_url)
    gm_page.get_by_text("О бое").click()
    gm_page.get_by_role("link", name="Ссылки для игроков").click()
    gm_page.get_by_role("button", name="Вести этот бой по ссылкам").click()
    fields = gm_page.get_by_label("Отправьте ссылку личным сообщением")
    expect(fields).to_have_count(2)
    links = [field.input_value() for field in fields.all()]
    gm_page.get_by_role("link", name="Назад к бою").click()
    gm_page.get_by_text("Свой текст").first.click()
    gm_page.locator("#words").press_sequentially("Ветер стихает")

    for arrived, (player, link) in enumerate(zip(players, links, strict=True), start=1):
        player.goto(link)
        expect(player.get_by_label("Бросить за меня")).to_be_checked()
        player.get_by_label("Ссылка на ваш пост").fill(f"https://forum.example/p{arrived}")
        player.get_by_role("button", name="Подать заявку").click()
        expect(player.get_by_text("Строка для вашего поста")).to_be_visible()
        player.close()
        expect(gm_page.get_by_text("заявка подана")).to_have_count(arrived, timeout=15_000)

    expect(gm_page.locator("#words")).to_be_focused()
    gm_page.keyboard.type(".")
    gm_page.get_by_role("button", name="Подвести итог раунда").click()
    gm_page.locator("#offer-result").get_by_role("button", name="Копировать").click()
    expect(gm_page.get_by_role("button", name="Скопировано")).to_be_visible()

    post = gm_page.evaluate("navigator.clipboard.readText()")
    assert post.startswith("[b]Раунд 1.")
    assert "Ветер стихает." in post
    assert set(Roll.objects.values_list("origin", flat=True)) == {"player"}
