"""The guide on a phone, and its chapter on a forum's own rules followed step by step."""

from django.urls import reverse
from django.utils import translation
from playwright.sync_api import expect

from combat.systems.custom.starting.translating import in_language
from forumfight.guide import chapter_names
from forums.models import Forum
from tests.browser.editing import Gm, field, rows_of, steps_of
from tests.browser.fighting import fits
from tests.browser.slow import all_saved
from tests.factories.forums import UserFactory

RUSSIAN = {
    "cub": "лисёнок",
    "hunter": "охотник",
    "guardian": "страж",
    "strength": "сила",
    "bleeding": "кровотечение",
    "bite": "укус",
    "deep bite": "глубокий укус",
    "miss": "промах",
    "lick wounds": "зализать раны",
}


class Reader(Gm):
    """Of the guide in the active language."""

    def word(self, english):
        return self._in_language("name", english)

    def formula(self, english):
        return self._in_language("formula", english)

    def _in_language(self, key, english):
        return in_language(translation.get_language(), {key: english}, RUSSIAN)[key]

    def done(self):
        self.link(label("Done"))


def label(english):
    return translation.pgettext("editor", english)


def test_every_chapter_fits_a_phone(phone):
    for name in chapter_names():
        phone.goto(reverse("guide_chapter", args=[name]))
        assert fits(phone), name


def test_the_steps_give_the_rules_of_the_post(phone, sign_in):
    sign_in(phone, UserFactory())
    me = Reader(phone)
    with translation.override("ru"):
        for step in (answer, set_the_sheet, set_the_attack, add_healing, try_and_publish):
            step(me)

        rules = Forum.objects.get(system_version=2).definition
        [attack, healing], [bleeding] = rules["actions"], rules["conditions"]
        rows = attack["steps"][-1]["table"]
        assert (rules["budget"], [stat["max"] for stat in rules["stats"]]) == ("4", [3, 3])
        assert rules["pools"][0]["max"] == me.formula("10 + 2 * strength")
        assert rules["choices"][0]["options"][2]["name"] == me.word("guardian")
        assert [(row.get("from"), row.get("to"), row["outcome"]) for row in rows] == [
            ("1", "3", me.word("bite")),
            ("4", None, me.word("deep bite")),
            (None, None, me.word("miss")),
        ]
        assert rows[1]["then"][-1] == {"apply": bleeding["name"], "turns": "2"}
        assert [step["amount"] for step in bleeding["each_turn"]] == ["1"]
        assert (healing["target"], healing["uses"]) == ("self", 2)
        assert healing["steps"][0]["formula"] == me.formula("1d4")


def answer(me):
    me.page.goto("/forums/new/")
    me.link(translation.gettext("My own rules"), is_exact=False)
    me.fill("[name=name]", "Fox Valley")
    for text in ("Both roll", "Stats", "Ranks"):
        me.tap(me.page.get_by_text(translation.gettext(text), exact=True))
    with me.page.expect_navigation():
        me.button(translation.gettext("Create the forum"))


def set_the_sheet(me):
    for place in (0, 1):
        me.fill(field(me.page.locator(".is-stat").nth(place), "max"), "3")
    me.fill(".for-budget input", "4")
    me.open("choice")
    for place, rank in enumerate(("cub", "hunter", "guardian")):
        me.fill(field(me.page.locator(".is-option").nth(place), "name"), me.word(rank))
    me.done()
    me.fill(field(me.page.locator(".is-pool").first, "max"), me.formula("10 + 2 * strength"))


def set_the_attack(me):
    me.tap("#conditions > summary")
    me.begin("condition", me.word("bleeding"))
    me.type("1")
    me.done()
    me.open("action")
    rows = rows_of(steps_of(me.page.locator("#body")).nth(2))
    me.fill(field(rows.first, "range"), "1-3")
    me.fill(field(rows.first, "outcome"), me.word("bite"))
    me.fill(field(steps_of(rows.first).first, "amount"), me.formula("1d4"))
    me.fill(field(rows.last, "range"), f"4+\n{me.word('deep bite')}\n{me.formula('1d6')}")
    all_saved(me.page)
    deep_bite = rows.filter(has=me.page.locator(f"input[value='{me.word('deep bite')}']"))
    applying = me.add_step(deep_bite, label("Apply a condition"))
    me.fill(field(applying, "apply"), me.word("bleeding"))
    me.fill(field(applying, "turns"), "2")
    me.done()


def add_healing(me):
    me.begin("action", me.word("lick wounds"))
    head = me.page.locator("#head > .thing")
    me.choose(field(head, "target"), label("oneself"))
    me.unfold(head)
    me.fill(field(head, "uses"), "2")
    me.add_step(me.page.locator("#body"), label("Healing, or another gain"))
    me.type(me.formula("1d4"))
    me.done()


def try_and_publish(me):
    expect(me.page.locator("#problems")).to_be_hidden()
    me.tap("#trial-fight")
    expect(me.page.locator(".trial-post")).to_be_visible()
    me.link(label("Publish"))
    with me.page.expect_navigation():
        me.button(translation.pgettext("a version of the rules", "Publish"))
    expect(me.page.locator(".post-preview")).to_contain_text(me.word("lick wounds"))
