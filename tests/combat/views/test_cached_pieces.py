"""A piece of a page that was drawn for one reader, or at one time, never reaches the wrong one."""

from tests.combat.gm_page import HIT, MISS, text_of


def test_each_reader_gets_the_log_and_the_frame_in_their_own_language(desk, client):
    desk.resolve(MISS)
    pages = {
        language: text_of(client.get(desk.url("fight"), headers={"Accept-Language": language}))
        for language in ("en", "ru")
    }
    for english in ("typed by the GM", "Round 1", "Standings", "Dark theme", "Not saved"):
        assert english in pages["en"]
        assert english not in pages["ru"]


def test_a_visitor_after_the_gm_gets_no_tab_of_the_gms(desk, client):
    assert "Applications" in desk.get("fight").text
    assert "Applications" not in text_of(client.get(desk.url("fight")))


def test_a_renamed_forum_shows_its_new_name_at_once(desk):
    desk.reload()
    forum = desk.encounter.forum
    forum.name = "Renamed"
    forum.save()
    assert "<span>Renamed</span>" in desk.reload().text


def test_a_round_shows_its_link_as_soon_as_it_is_posted(desk):
    desk.resolve(MISS)
    assert "On the forum" not in desk.get("fight").text
    desk.encounter.log.update(posted=True, post_url="https://forum.example/p1")
    assert "https://forum.example/p1" in desk.get("fight").text


def test_a_corrected_round_is_told_anew(desk):
    before = desk.resolve(MISS).context["log"][0].outcome
    desk.correct(1, HIT)
    page = desk.get("fight")
    assert page.context["log"][0].outcome != before
    assert before not in page.text
