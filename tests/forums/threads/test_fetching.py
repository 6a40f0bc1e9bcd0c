import subprocess
import sys
from datetime import timedelta

import pytest
from django.utils import timezone

from forums.errors import Refusal
from forums.models import Forum, User
from forums.threads import fetching

pytestmark = pytest.mark.django_db
MYBB, PHPBB = "/viewtopic.php?id=7&p=2", "/viewtopic.php?f=2&t=7"


def fetch(board, path=MYBB):
    thread = fetching.thread_of(Forum(url=board.url), board.url + path)
    since = timezone.now() - timedelta(hours=1)
    return fetching.fetch_threads({"": thread}, user=User(pk=1), since=since)[0]


@pytest.mark.parametrize(("path", "link"), [(MYBB, "pid=102#p102"), (PHPBB, "p=102#p102")])
def test_a_thread_becomes_posts_oldest_first(board, path, link):
    board.post("Цапля", 5, "Раз")
    row = board.post("Tom &amp; Ёж", 6, "Два<br>\nтри &lt;4&gt;")
    row["edited"] = row["posted"] + 60
    board.post("Чужой", 8, "Другая тема", topic=8)
    first, second = fetch(board, path).posts
    assert (first.text, first.edited_at) == ("Раз", None)
    assert (second.number, second.account, second.author) == (102, "6", "Tom & Ёж")
    assert (second.url, second.text) == (f"{board.url}/viewtopic.php?{link}", "Два\nтри <4>")
    assert second.edited_at - second.posted_at == timedelta(minutes=1)


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            '<div class="quote-box answer-box"><cite>Ёж</cite><blockquote><div class="quote-box">'
            "6</div>5</blockquote></div><p>Своё</p>",
            "Своё",
        ),
        ("1<blockquote><div><cite>Ёж wrote:</cite>6</div></blockquote>2", "1\n2"),
        ('<p>Своё</p><dl class="post-sig"><dd>1d6 = 6</dd></dl>', "Своё"),
        ('Своё<div class="quote-box hide-box">тайна</div><script>6</script><!-- 6 -->', "Своё"),
        (
            '<div class="quote-box spoiler-box"><div>Ход</div><blockquote>атакую'
            '<div class="quote-box">6</div></blockquote></div>',
            '[spoiler="Ход"]\nатакую\n\n[/spoiler]',
        ),
        ("<del>6</del> <strong>5</strong>\0", "[s]6[/s] [b]5[/b]"),
        ("<span>" * 5_000 + "Своё", "Своё"),
    ],
    ids=range(7),
)
def test_only_the_authors_own_words_are_kept(board, html, text):
    board.post("Цапля", 5, html)
    assert fetch(board).posts[0].text == text


def test_a_mask_is_kept_apart_from_the_account(board):
    mask = "[block=hvmask][nick]Валун[/nick][sign]1d6 = 6[/sign][/block]"
    board.post("Цапля", 5, f"<p>[dice=9680-1:6:0:] {mask}</p>")
    board.post("Валун", 1, '<div class="quote-box">[nick]Ёж[/nick]</div>Я гость')
    masked, guest = fetch(board).posts
    assert (masked.author, masked.mask, masked.text) == ("Цапля", "Валун", "[dice=9680-1:6:0:]")
    assert (guest.account, guest.mask) == ("", "")


def test_pages_are_read_back_only_as_far_as_needed(board):
    for number in range(200):
        board.post("Цапля", 5, "Пост", ago=7200 if number < 130 else 0)
    fetched = fetch(board)
    assert (len(fetched.posts), fetched.is_cut, len(board.requests)) == (100, True, 2)


def test_a_feed_is_found_without_app_php_too(board):
    board.feeds = "/feed/topic/"
    board.post("Цапля", 5, "Пост")
    assert [post.text for post in fetch(board, PHPBB).posts] == ["Пост"]


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        (MYBB, b'{"error": {"code": 15}}', 200, "code 15"),
        (MYBB, b'{"response": []}', 200, "no post in this thread"),
        (MYBB, b"<html>Checking your browser</html>", 200, "other than posts"),
        (MYBB, b'{"response": [{"id": 1}]}', 200, "other than posts"),
        (MYBB, b'{"response": [{"id": 1, "username": "", "message": ""}]}', 200, "other than"),
        (MYBB, b"[" * 5_000, 200, "other than posts"),
        (MYBB, b"", 503, "error 503"),
        (PHPBB, b"", 403, "to guests"),
        (PHPBB, b"", 404, "no such thread"),
        (PHPBB, b"<html/>", 200, "other than posts"),
        (PHPBB, b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', 200, "other than posts"),
        (PHPBB, b'<feed xmlns="http://www.w3.org/2005/Atom"><entry/></feed>', 200, "other than"),
    ],
    ids=range(12),
)
def test_a_failure_names_its_cause(board, path, body, status, cause):
    board.always(body, status)
    with pytest.raises(Refusal, match=cause):
        fetch(board, path)


@pytest.mark.parametrize(
    ("own", "path", "cause"),
    [
        ("", MYBB, "settings: https://forum.example$"),
        ("https://other.example", MYBB, "the forum's address is other.example"),
        ("http://www.forum.example", "/viewtopic.php?pid=5#p5", "leads to one post"),
        ("https://FORUM.example/index.php", "/threads/7", "mybb.ru family and of phpBB"),
    ],
)
def test_an_address_that_cannot_be_read_says_what_to_do(own, path, cause):
    with pytest.raises(Refusal, match=cause):
        fetching.thread_of(Forum(url=own), f"https://forum.example{path}")


def test_a_gm_reads_only_so_often(board):
    board.post("Цапля", 5, "Пост")
    for _ in range(fetching.READS_A_MINUTE):
        fetch(board)
    with pytest.raises(Refusal, match="too often"):
        fetch(board)
    assert len(board.requests) == fetching.READS_A_MINUTE


def test_the_client_and_the_parser_are_not_loaded_at_the_start():
    script = (
        "import sys, django; django.setup(); import forumfight.urls, forums.threads.fetching;"
        "print({'urllib3', 'selectolax'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
