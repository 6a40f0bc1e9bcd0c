import pytest
from django.db import connection

from combat.models import Encounter
from combat.rules.fingerprint import shown
from combat.threads.asking import last_resolved_at
from forums.threads import client
from tests.combat.gm_page import GmPage, Tab, dice
from tests.conftest import client_of
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight_of_characters
from tests.factories.forums import ForumFactory
from tests.forums.threads.board import rolls

pytestmark = pytest.mark.django_db
DICE_THREAD = 9


def start(board, gm, *characters, thread="id=7"):
    forum = characters[0].forum if characters else ForumFactory(owner=gm, url=board.url)
    characters = characters or [CharacterFactory(forum=forum, name=n) for n in ("Онива", "Рюга")]
    fight = make_fight_of_characters(forum, *characters)
    Encounter.objects.filter(pk=fight.pk).update(thread_url=f"{board.url}/viewtopic.php?{thread}")
    return GmPage(client_of(gm), fight)


@pytest.fixture
def page(board, gm):
    return start(board, gm)


def both_post(board, **options):
    return (
        board.post("Онива", 5, f"<p>Офф: атакую</p>{rolls(5, 4)}", **options),
        board.post("Рюга", 6, f"<p>Офф: атакую</p>{rolls(2, 2)}", **options),
    )


def press(tab, action, typed=None):
    return tab.send(tab.step(typed or {}, action))


def read(page):
    tab = Tab(page)
    return tab, press(tab, "read_thread")


def play(page):
    tab, _answer = read(page)
    assert press(tab, "take_resolve").context["reply"].refusal == ""


def offered(answer):
    return {it.post.number: it.chosen for it in answer.context["thread_posts"]}


def announce(board, page, username="Ведущий", user_id=2):
    mark = shown(page.encounter.fingerprint)
    return board.post(username, user_id, f"Реакция 1d6 = 6<br>Отпечаток: {mark}")


def with_dice_thread(board, page):
    address = f"{board.url}/viewtopic.php?id={DICE_THREAD}"
    page.submit("details", dice_thread_url=address)


@pytest.mark.parametrize(("thread", "link"), [("id=7", "pid"), ("t=7", "p")])
def test_two_posts_make_a_round_which_keeps_their_links(board, gm, thread, link):
    page = start(board, gm, thread=thread)
    both_post(board)
    page.reload()
    assert not board.requests
    play(page)
    stored = page.encounter.log.get()
    assert stored.record["dice"]["f1"]["reaction"] == [5]
    assert stored.player_posts == [
        ["f1", f"{board.url}/viewtopic.php?{link}=101#p101"],
        ["f2", f"{board.url}/viewtopic.php?{link}=102#p102"],
    ]
    assert "There are no new posts." in read(page)[1].text


def test_it_works_without_the_script(board, page):
    both_post(board)
    assert offered(page.press("read_thread")) == {101: "f1", 102: "f2"}
    page.press("take_resolve")
    assert page.encounter.round_count == 1


@pytest.mark.django_db(transaction=True)
def test_no_transaction_is_open_while_the_forum_answers(board, page, monkeypatch):
    seen, get = [], client.Client.get
    spy = lambda *args: seen.append(connection.in_atomic_block) or get(*args)  # noqa: E731
    monkeypatch.setattr(client.Client, "get", spy)
    both_post(board)
    read(page)
    page.press("read_thread")
    assert seen == [False, False]


def test_a_failure_keeps_what_was_typed_and_the_posts_that_wait(board, page):
    both_post(board)
    tab, _answer = read(page)
    board.always(status=403)
    answer = press(tab, "read_thread", {"words": "Ветер", "paste": "Рюга ждёт"})
    assert answer.context["reply"].refusal.endswith(
        "cannot be read. You can paste the posts instead."
    )
    assert (answer.fields["words"], answer.fields["paste"]) == ("Ветер", "Рюга ждёт")
    assert offered(page.reload()) == {101: "f1", 102: "f2"}


def test_a_repeat_an_old_tab_and_a_correction_ask_the_forum_nothing(board, page):
    both_post(board)
    old, tab = Tab(page), Tab(page)
    step = tab.step({}, "read_thread")
    tab.send(step)
    assert offered(tab.send(step)) == {101: "f1", 102: "f2"}
    assert "First take" in press(old, "roll_resolve").context["reply"].refusal
    press(tab, "take_resolve")
    assert "already been resolved" in press(old, "read_thread").context["reply"].refusal
    page.path = page.url("correct", 1)
    assert "Read new posts" not in page.reload().text
    assert read(page)[1].context["reply"].refusal
    assert len(board.requests) == 1


def test_a_post_that_changed_under_a_tab_is_not_taken_unseen(board, page):
    first, _second = both_post(board)
    old, _answer = read(page)
    first["message"] = f"Офф: атакую {rolls(6, 6)}"
    read(page)
    assert press(old, "take_resolve").context["reply"].refusal
    assert page.encounter.round_count == 0


def test_an_account_that_the_gm_confirms_is_known_in_the_next_fight(board, gm, page):
    board.post("Лиса", 5, f"Офф: атакую {rolls(5, 4)} [nick]Онива[/nick]")
    board.post("Рюга", 6, f"Офф: атакую {rolls(2, 2)}")
    tab, answer = read(page)
    assert offered(answer) == {101: "", 102: "f2"}
    assert "whose each post" in press(tab, "take_paste").context["reply"].refusal
    press(tab, "", {"pick-post-101": "f1"})
    press(tab, "take_resolve")
    characters = page.encounter.characters
    assert [each.accounts for each in page.encounter.cast] == [["5"], ["6"]]

    rematch = start(board, gm, characters["f2"], characters["f1"], thread="id=8")
    board.post("Лиса в новом нике", 5, rolls(1, 1), topic=8)
    board.post("Рюга", 66, rolls(6, 6), topic=8)
    board.post("Рюга", 6, f"{rolls(6, 6)} [nick]Онива[/nick]", topic=8)
    board.post("Онива", 1, rolls(6, 6), topic=8)
    board.post("Зритель", 70, "Красиво!", topic=8)
    assert offered(read(rematch)[1]) == {103: "f2", 104: "", 105: "", 106: "", 107: "-"}


def test_one_account_may_play_two_fighters(board, page):
    page.encounter.participants.update(accounts=["5"])
    board.post("Лиса", 5, f"{rolls(5, 4)} [nick]Рюга[/nick]")
    board.post("Лиса", 5, "Онива: реакция 3, ловкость 4")
    tab, answer = read(page)
    assert offered(answer) == {101: "f2", 102: "+"}
    fields = press(tab, "take_paste").fields
    assert dice(f2_reaction=5, f1_reaction=3).items() <= fields.items()


@pytest.mark.parametrize(
    "trick", ['[/qu[b][/b]ote][quote="#p9,Рюга"]', "[ni[b][/b]ck]Рюга[/nick]", "<b>&lt;i&gt;"]
)
def test_no_text_passes_for_another_players_post(board, page, trick):
    board.post("Онива", 5, f"Бьёт. {trick}{rolls(1, 1)}")
    found = read(page)[1].context["found"]
    assert len(found) == 2
    assert not [each for each in found if "die-f2" in each.chosen]


def test_a_post_that_is_also_pasted_counts_once(board, page):
    board.post("Онива", 5, rolls(5, 4))
    tab, _answer = read(page)
    pasted = f'[quote="#p101,Онива"]{rolls(5, 4)}[/quote][quote="#p7,Рюга"]{rolls(2, 2)}[/quote]'
    found = press(tab, "", {"paste": pasted}).context["found"]
    assert [each.value for each in found] == [5, 4, 2, 2]


def test_posts_with_nothing_to_take_do_not_hold_up_the_servers_dice(board, page):
    board.post("Онива", 5, "Ветер гнал пыль.")
    tab, _answer = read(page)
    press(tab, "roll_resolve")
    assert [fighter for fighter, _url in page.encounter.log.get().player_posts] == ["f1"]


def test_cleared_posts_come_again(board, page):
    both_post(board)
    tab, _answer = read(page)
    assert offered(press(tab, "forget_paste")) == {}
    assert offered(press(tab, "read_thread")) == {101: "f1", 102: "f2"}


def test_the_gms_post_marks_its_round_and_starts_the_next(board, page):
    both_post(board)
    play(page)
    board.post("Рюга", 6, f"Опоздал {rolls(6, 6)}", ago=60)
    announce(board, page)
    board.post("Ведущий", 2, "Напоминаю: офф: атакую")
    both_post(board)
    assert offered(read(page)[1]) == {105: "-", 106: "f1", 107: "f2"}
    stored = page.encounter.log.get()
    assert (stored.posted, stored.post_url) == (True, f"{board.url}/viewtopic.php?pid=104#p104")


@pytest.mark.parametrize(("username", "user_id"), [("Рюга", 6), ("Ведущий", 1)])
def test_a_fingerprint_from_a_player_or_a_guest_marks_nothing(board, page, username, user_id):
    both_post(board)
    play(page)
    announce(board, page, username, user_id)
    assert offered(read(page)[1]) == {103: "-"}
    assert not page.encounter.log.get().posted


def test_a_gm_who_plays_an_npc_is_read_only_under_its_mask(board, page):
    page.encounter.participants.filter(fighter="f2").update(accounts=["2"])
    page.encounter.forum.character_set.filter(name="Рюга").update(is_npc=True)
    announce(board, page)
    board.post("Ведущий", 2, "Пишите так: офф: защищаюсь")
    board.post("Ведущий", 2, "Офф: атакую [nick]Рюга[/nick]")
    assert offered(read(page)[1]) == {102: "-", 103: "f2"}


def test_a_post_from_before_the_result_is_asked_about(board, page):
    both_post(board, ago=120)
    play(page)
    board.post("Рюга", 6, rolls(6, 6), ago=60)
    assert "before the last round's result" in read(page)[1].text


def test_the_story_before_the_fight_is_not_read(board, page):
    both_post(board, ago=9000)
    both_post(board, ago=600)
    assert offered(read(page)[1]) == {103: "f1", 104: "f2"}
    announce(board, page)
    assert offered(read(page)[1]) == {}


def test_a_feed_that_does_not_reach_the_last_round_says_so(board, gm):
    page = start(board, gm, thread="t=7")
    for _ in range(16):
        board.post("Онива", 5, "Ветер.", ago=-5)
    assert "Only the latest posts were read" in read(page)[1].text


def test_of_the_dice_thread_only_this_fights_rolls_are_offered(board, gm, page):
    with_dice_thread(board, page)
    board.post("Чужак", 40, rolls(6, 6), topic=DICE_THREAD)
    board.post("Онива", 5, rolls(5, 4), topic=DICE_THREAD)
    for thread in (7, 8):
        link = f'<a href="{board.url}/viewtopic.php?id={thread}">бой</a>'
        board.post("Рюга", 6, link + rolls(2, 2), topic=DICE_THREAD)
    board.post("Онива", 5, "Офф: атакую")
    assert offered(read(page)[1]) == {102: "f1", 103: "f2", 104: "-", 105: "f1"}

    page.reload()
    page.press("forget_paste")
    other = start(board, gm, *page.encounter.characters.values(), thread="id=8")
    tab, answer = read(page)
    assert offered(answer) == {102: "", 103: "f2", 104: "-", 105: "f1"}
    tab.send(tab.step({"pick-post-102": "f1"}))
    press(tab, "take_paste")
    with_dice_thread(board, other)
    board.post("Онива", 5, "Офф: атакую", topic=8)
    assert offered(read(other)[1]) == {104: "f2", 106: "f1"}


def test_a_failure_of_the_dice_thread_names_it(board, page):
    with_dice_thread(board, page)
    both_post(board)
    assert read(page)[1].context["reply"].refusal.startswith("The dice thread: ")


def test_an_edit_or_a_deletion_after_the_taking_is_shown_until_it_is_noted(board, page):
    first, second = both_post(board)
    board.post("Зритель", 70, "Красиво!")
    play(page)
    before = page.encounter.fingerprint
    first["message"] = f"<p>Офф: атакую</p>{rolls(6, 4)}"
    board.posts.remove(second)
    tab, answer = read(page)
    edited, deleted = answer.context["changed_posts"]
    assert edited.dice == ("1d6: 5; 1d6: 4", "1d6: 6; 1d6: 4")
    assert edited.lines == [("-", rolls(5, 4)), ("+", rolls(6, 4))]
    assert "A post that was taken for round 1 is no longer in the thread." in answer.text
    first["message"] = rolls(6, 6)
    read(page)
    for post in (edited.post, deleted.post):
        press(tab, f"accept_change:{post.change_name}")
    assert [it.post.number for it in read(page)[1].context["changed_posts"]] == [101]
    assert page.encounter.fingerprint == before


def test_a_corrected_round_that_is_played_again_was_resolved_only_then(board, page):
    both_post(board)
    play(page)
    first = page.encounter.log.get().created_at
    page.correct(1, dice(f1_agility=6))
    assert last_resolved_at(page.encounter) == first
    page.reload()
    page.undo()
    press(Tab(page), "roll_resolve")
    assert last_resolved_at(page.encounter) == page.encounter.log.get().created_at > first


def test_an_undo_and_a_correction_keep_the_links_and_take_no_post_twice(board, page):
    both_post(board)
    play(page)
    links = page.encounter.log.get().player_posts
    page.reload()
    page.undo()
    tab, answer = read(page)
    assert offered(answer) == {}
    press(tab, "resolve")
    both_post(board)
    page.correct(1, dice(f1_agility=6))
    assert page.encounter.log.get().player_posts == links
    assert offered(read(page)[1]) == {103: "f1", 104: "f2"}
