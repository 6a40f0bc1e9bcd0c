"""Follow every link of the demo on a phone, and look at one page of each kind."""

from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import resolve, reverse
from playwright.sync_api import expect

from combat.models import Correction, Encounter
from combat.services.players import player_link_issue
from forumfight.demo import NICKNAME, install_demo
from forums.models import Forum, User

NOT_PAGES = {"download", "fight_feed", "forum_feed", "card", "portrait"}
# These differ from system to system, so each system's is looked at.
BY_SYSTEM = {"gm_page", "new", "edit", "detail", "player", "grow", "new_entry"}
LINKS = "[...document.querySelectorAll('a[href]')].filter(a => a.origin == origin).map(a => a.href)"
# A link inside a sentence is exempt, and a box or a dot is tapped through its label.
SMALL_TARGETS = """
[...document.querySelectorAll('button, summary, select, input, .btn, nav a')]
  .filter(each => each.checkVisibility() && !each.closest('.offscreen'))
  .filter(each => {
    const label = ['checkbox', 'radio'].includes(each.type) && each.labels[0];
    const { width, height } = (label || each).getBoundingClientRect();
    return Math.min(width, height) < 43.5;
  })
  .map(each => each.outerHTML.slice(0, 120))
"""
# Each dropdown is set to its widest option, and must have the lines that this needs.
CLIPPED_OPTIONS = """
[...document.querySelectorAll('select:has(option)')].filter(each => each.checkVisibility())
  .flatMap(each => {
    const style = getComputedStyle(each), pen = document.createElement('canvas').getContext('2d');
    const px = name => parseFloat(style[name]), width = ({ text }) => pen.measureText(text).width;
    pen.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const chosen = each.selectedIndex;
    const [widest] = [...each.options].sort((one, other) => width(other) - width(one));
    widest.selected = true;
    const room = each.clientWidth - px('paddingLeft') - px('paddingRight') + 1;
    const lines = (each.clientHeight - px('paddingTop') - px('paddingBottom')) / px('lineHeight');
    each.selectedIndex = chosen;
    return width(widest) > room * Math.round(lines) ? [`${each.name}: ${widest.text}`] : [];
  })
"""


def faults_of(page):
    expect(page.locator(".htmx-request")).to_have_count(0, timeout=30_000)
    page.evaluate("document.querySelectorAll('details:not(.menu)').forEach(d => d.open = true)")
    faults = [f"too small: {target}" for target in page.evaluate(SMALL_TARGETS)]
    faults += [f"clipped: {option}" for option in page.evaluate(CLIPPED_OPTIONS)]
    if page.evaluate("document.documentElement.scrollWidth") > 360:
        faults.append("scrolls sideways")
    # Only the colours differ in the dark.
    for theme, options in (("light", {}), ("dark", {"runOnly": ["color-contrast"]})):
        page.evaluate("theme => document.documentElement.dataset.bsTheme = theme", theme)
        page.evaluate("document.getAnimations().forEach(each => each.finish())")
        found = Axe().run(page, options={"resultTypes": ["violations"], **options}).response
        faults += [
            f"{theme}: {violation['id']} at {violation['nodes'][0]['html'][:120]}"
            for violation in found["violations"]
            if violation["impact"] in {"serious", "critical"}
        ]
    return faults


def crawl(page, starts, is_new):
    """The faults of each page, by its route."""
    faults, queue = {}, list(starts)
    while queue:
        url = queue.pop(0)
        route = resolve(urlsplit(url).path)
        if route.url_name not in NOT_PAGES and is_new(route):
            assert page.goto(url).ok, url
            faults[route.view_name, url] = faults_of(page)
            queue += page.evaluate(LINKS)
    return faults


def once_each():
    seen = set()

    def is_new(route):
        kind = (route.view_name, route.kwargs.get("kind"), route.kwargs.get("step"))
        return not (kind in seen or seen.add(kind))

    return is_new


@pytest.fixture
def demo(transactional_db):
    install_demo()
    return User.objects.get(username=NICKNAME)


def unlinked_pages(system):
    """The pages that a fresh demo has no link to."""
    running = Encounter.objects.get(forum__system=system, finished=False, round_count=1)
    finished = Encounter.objects.get(forum__system=system, finished=True, tournament=None)
    Encounter.objects.filter(pk=running.pk).update(players_act=True)
    notice = Correction.objects.create(encounter=finished, number=1, needs_notice=True)
    return [
        running.gm_url,
        player_link_issue(character=running.participants.first().character),
        reverse("combat:review", args=[running.public_id, 1]),
        reverse("combat:return", args=[running.public_id, "f1"]),
        reverse("combat:reminder", args=[running.public_id]),
        reverse("combat:aftermath", args=[finished.public_id]),
        reverse("combat:notice", args=[finished.public_id, notice.pk]),
    ]


def test_no_page_of_a_gms_has_a_fault(phone, sign_in, demo):
    sign_in(phone, demo)
    forum = Forum.objects.get(system="shinobi")
    starts = [*unlinked_pages("shinobi"), reverse("forums:test_post", args=[forum.public_id])]
    faults = crawl(phone, starts, once_each())
    assert len(faults) > 50
    assert {page: found for page, found in faults.items() if found} == {}


@pytest.mark.parametrize("system", ["duel", "wolves"])
def test_no_page_of_the_other_systems_has_a_fault(phone, sign_in, demo, system):
    sign_in(phone, demo)
    forum = Forum.objects.get(system=system).public_id
    is_new = once_each()
    starts = unlinked_pages(system)[:2]
    starts += [reverse(name, args=[forum]) for name in ("combat:new", "characters:new")]
    faults = crawl(phone, starts, lambda route: route.url_name in BY_SYSTEM and is_new(route))
    assert len(faults) > 6
    assert {page: found for page, found in faults.items() if found} == {}


def test_no_page_of_a_visitors_has_a_fault(phone, demo):
    faults = crawl(phone, ["/"], once_each())
    assert len(faults) > 10
    assert {page: found for page, found in faults.items() if found} == {}
