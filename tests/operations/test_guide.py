import re
from urllib.parse import unquote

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
    text = " ".join((ASSETS / "docs" / name).read_text(encoding="utf-8").split())
    paths = [bold for bold in re.findall(r"\*\*(.+?)\*\*", text) if not bold.endswith(":")]
    assert {step for path in paths for step in path.split(" → ")} - labels == set()


@pytest.mark.parametrize("language", ["en", "ru"])
def test_links_to_the_guides_chapters_lead_to_their_headings(gm_client, language):
    guide, questions = (
        unquote(gm_client.get(reverse(page), headers={"Accept-Language": language}).text)
        for page in ("guide", "systems:own_rules")
    )

    [chapter] = re.findall(r'href="/guide/#([^"]+)"', questions)

    assert f'href="#{chapter}"' in guide
    assert f'<h2 id="{chapter}">' in guide


def test_the_hosting_pages_give_the_same_commands_and_settings():
    def facts(name):
        text = (ASSETS / "docs" / name).read_text(encoding="utf-8")
        blocks = [re.sub(r" *# .*", "", each) for each in re.findall("```.*?```", text, re.S)]
        return blocks, set(re.findall(r"FORUMFIGHT_\w+", text))

    assert facts("hosting.ru.md") == facts("hosting.md")
