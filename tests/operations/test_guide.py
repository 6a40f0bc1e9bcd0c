import re
from functools import cache
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit

import polib
import pytest
from django.contrib.staticfiles import finders
from django.urls import reverse
from markdown_it import MarkdownIt

from forumfight.environment import ASSETS
from forumfight.guide import DOCS, anchor, chapter_names

ENGLISH = [DOCS / "guide.md", *(DOCS / "guide" / f"{name}.md" for name in chapter_names())]
RUSSIAN = [page.with_suffix(".ru.md") for page in ENGLISH]
MANUAL = sorted([*ASSETS.glob("README*.md"), *DOCS.rglob("*.md")])


def name_of(page):
    return page.relative_to(ASSETS).as_posix()


@cache
def tokens_of(page):
    blocks = MarkdownIt("js-default").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in [block, *(block.children or ())]]


def anchors_of(page):
    tokens = tokens_of(page)
    headings = [place for place, token in enumerate(tokens) if token.type == "heading_open"]
    return [anchor(tokens[place + 1].content) for place in headings]


def targets_of(page):
    """The file and the anchor of each relative link and picture."""
    addresses = (token.attrs.get("href") or token.attrs.get("src") for token in tokens_of(page))
    links = [urlsplit(unquote(address)) for address in addresses if address]
    return [
        ((page.parent / link.path).resolve() if link.path else page, link.fragment)
        for link in links
        if not link.scheme
    ]


@cache
def labels(side):
    entries = polib.pofile(ASSETS / "locale/ru/LC_MESSAGES/django.po")
    return {getattr(entry, side) for entry in entries}


@pytest.mark.parametrize(
    ("language", "title"), [("en", "The GM's guide"), ("ru", "Памятка мастера")]
)
def test_every_page_leads_to_the_guide_in_the_readers_language(db, client, language, title):
    assert reverse("guide") in client.get(reverse("home")).text
    assert (
        f"<h1>{title}</h1>"
        in client.get(reverse("guide"), headers={"Accept-Language": language}).text
    )


@pytest.mark.parametrize("page", ENGLISH + RUSSIAN, ids=name_of)
def test_the_guide_calls_buttons_what_the_pages_call_them(page):
    text = " ".join(page.read_text(encoding="utf-8").split())
    steps = {step for path in re.findall(r"\*\*(.+?)\*\*", text) for step in path.split(" → ")}

    assert steps - labels("msgstr" if page in RUSSIAN else "msgid") == set()


def test_the_contents_list_every_chapter_in_both_languages():
    assert set((DOCS / "guide").glob("*.md")) == set(ENGLISH[1:] + RUSSIAN[1:])


@pytest.mark.parametrize("page", ENGLISH, ids=name_of)
def test_a_page_has_the_same_headings_links_and_pictures_in_both_languages(page):
    def shape(page):
        headings = [token.tag for token in tokens_of(page) if token.type == "heading_open"]
        links = [
            (file.name.replace(".ru.", "."), place and anchors_of(file).index(place))
            for file, place in targets_of(page)
        ]
        return headings, links

    assert shape(page.with_suffix(".ru.md")) == shape(page)


@pytest.mark.parametrize("page", MANUAL, ids=name_of)
def test_every_link_of_the_manual_leads_somewhere(page):
    for file, place in targets_of(page):
        assert file.exists()
        assert not place or place in anchors_of(file), f"{file.name}#{place}"


def test_every_picture_is_shown():
    shown = {file for page in MANUAL for file, _place in targets_of(page)}

    assert {file for file in DOCS.rglob("*") if file.suffix in {".webp", ".png"}} <= shown


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_guides_links_and_pictures_work_in_the_app(db, client, language):
    paths = [reverse("guide"), *(reverse("guide_chapter", args=[n]) for n in chapter_names())]
    articles = {}
    for path in paths:
        html = client.get(path, headers={"Accept-Language": language}).text
        articles[path] = re.search("<article.+</article>", html, re.S)[0]

    for path, article in articles.items():
        assert "По-русски" not in article
        assert "In English" not in article
        for address in re.findall('href="(.+?)"', article):
            link = urlsplit(unquote(unescape(address)))
            assert (link.path or path) in articles
            assert not link.fragment or f'id="{link.fragment}"' in articles[link.path or path]
        for address in re.findall('src="(.+?)"', article):
            assert finders.find(str(Path(address.removeprefix("/static/"))))
            assert address.endswith(".ru.webp") == (language == "ru")


@pytest.mark.parametrize("name", ["nothing", "guide", "hosting", "pictures"])
def test_only_the_guides_chapters_are_served(db, client, name):
    assert client.get(reverse("guide_chapter", args=[name])).status_code == 404


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_four_questions_lead_to_the_worked_example(gm_client, language):
    headers = {"Accept-Language": language}
    questions = gm_client.get(reverse("systems:own_rules"), headers=headers).text

    [chapter] = re.findall(r'href="(/guide/[^"]+)"', questions)

    assert "10 + 2 * " in gm_client.get(chapter, headers=headers).text


@pytest.mark.parametrize("page", ["hosting", "accounts", "backups", "upgrading"])
def test_a_hosts_page_gives_the_same_commands_and_settings_in_both_languages(page):
    def facts(name):
        text = (ASSETS / "docs" / name).read_text(encoding="utf-8")
        blocks = [re.sub(r" *# .*", "", each) for each in re.findall("```.*?```", text, re.S)]
        return blocks, set(re.findall(r"FORUMFIGHT_\w+", text))

    assert facts(f"{page}.ru.md") == facts(f"{page}.md")
