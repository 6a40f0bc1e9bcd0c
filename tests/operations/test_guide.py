import re

import polib
import pytest
from django.urls import reverse

from forumfight.environment import ASSETS


@pytest.mark.parametrize(
    ("language", "title"), [("en", "The GM's guide"), ("ru", "Памятка мастера")]
)
def test_every_page_leads_to_the_guide_in_the_readers_language(db, client, language, title):
    assert reverse("guide") in client.get(reverse("home")).text
    assert (
        f"<h1>{title}</h1>"
        in client.get(reverse("guide"), headers={"Accept-Language": language}).text
    )


@pytest.mark.parametrize(("name", "side"), [("guide.md", "msgid"), ("guide.ru.md", "msgstr")])
def test_the_guide_calls_buttons_what_the_pages_call_them(name, side):
    labels = {
        getattr(entry, side) for entry in polib.pofile(ASSETS / "locale/ru/LC_MESSAGES/django.po")
    }
    pages = [ASSETS / "docs" / name, *(ASSETS / "docs/guide").glob("*.md")]
    pages = [page for page in pages if (".ru" in page.name) == (".ru" in name)]
    text = " ".join(word for page in pages for word in page.read_text(encoding="utf-8").split())
    paths = [bold for bold in re.findall(r"\*\*(.+?)\*\*", text) if not bold.endswith(":")]
    assert {step for path in paths for step in path.split(" → ")} - labels == set()


@pytest.mark.parametrize("language", ["en", "ru"])
def test_links_to_the_guides_chapters_lead_to_their_headings(gm_client, language):
    headers = {"Accept-Language": language}
    questions = gm_client.get(reverse("systems:own_rules"), headers=headers).text

    [chapter] = re.findall(r'href="(/guide/[^"]+)"', questions)

    assert "10 + 2 * " in gm_client.get(chapter, headers=headers).text


def test_the_hosting_pages_give_the_same_commands_and_settings():
    def facts(name):
        text = (ASSETS / "docs" / name).read_text(encoding="utf-8")
        blocks = [re.sub(r" *# .*", "", each) for each in re.findall("```.*?```", text, re.S)]
        return blocks, set(re.findall(r"FORUMFIGHT_\w+", text))

    assert facts("hosting.ru.md") == facts("hosting.md")
