"""The GM's pages, used as a browser would use them: a form sends what it was drawn with."""

import json
import secrets
from html import unescape
from html.parser import HTMLParser

from django.urls import reverse

from combat.models import Encounter


def dice(**faces):
    """`f1_agility=(2, 5)` is the fields of f1's first two agility dice."""
    return {
        f"die-{name.replace('_', '-')}-{index}": str(face)
        for name, given in faces.items()
        for index, face in enumerate(given if isinstance(given, tuple) else (given,))
    }


# Онива wins the reaction and hits for 4, or misses.
HIT = dice(f1_reaction=5, f2_reaction=2, f1_agility=2, f2_agility=2)
SURE_HIT = dice(f1_reaction=6, f2_reaction=1, f1_agility=6, f2_agility=1)
MISS = SURE_HIT | dice(f1_agility=1, f2_agility=6)
ROUND_OF_A_HIT = r"\[b\]Раунд 1\.\[/b\]\n.*Онива.*: -4\.\n"  # how its post begins
PLAIN = {"plain": True}  # the post style that has one wording for each thing


def text_of(response):
    return unescape(response.content.decode())


class Page(HTMLParser):
    """The named fields of a page, and the posts that it offers."""

    def __init__(self, response):
        super().__init__()
        self.text, self.context = text_of(response), response.context
        self.fields, self.posts, self._select, self._area = {}, {}, None, None
        self.feed(response.content.decode())

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name = attrs.get("name")
        if tag == "input" and name:
            if attrs.get("type") not in {"radio", "checkbox"} or "checked" in attrs:
                self.fields[name] = attrs.get("value", "on" if "checked" in attrs else "")
        elif tag == "select":
            self._select = name
        elif tag == "option" and ("selected" in attrs or self._select not in self.fields):
            self.fields[self._select] = attrs["value"]
        elif tag == "textarea":
            key = name or attrs.get("id", "").replace("-source-1", "")
            self._area = self.fields if name else self.posts, key
            self._area[0][key] = ""

    def handle_data(self, data):
        if self._area:
            self._area[0][self._area[1]] = data.removeprefix("\n")

    def handle_endtag(self, tag):
        self._area = None


class GmPage:
    """One tab. Without JavaScript, unless a call says `htmx=True`."""

    def __init__(self, client, encounter):
        self.client, self.pk, self.public_id = client, encounter.pk, encounter.public_id
        self.path, self._page = encounter.gm_url, None

    @property
    def encounter(self):
        return Encounter.objects.get(pk=self.pk)

    @property
    def page(self):
        return self._page or self.reload()

    def url(self, name, *args):
        return reverse(f"combat:{name}", args=[self.public_id, *args])

    def get(self, name, *args, **query):
        return Page(self.client.get(self.url(name, *args), query, follow=True))

    def reload(self):
        self._page = Page(self.client.get(self.path))
        return self._page

    def other_tab(self):
        tab = GmPage(self.client, self.encounter)
        tab.reload()
        return tab

    def post(self, action="", typed=None, *, htmx=False):
        """Send the round's form, and stay on the old page."""
        data = self.page.fields | (typed or {}) | {"action": action}
        headers = {"HX-Request": "true"} if htmx else {}
        return self.client.post(self.path, data, headers=headers, follow=True)

    def press(self, action, typed=None):
        response = self.post(action, typed)
        self.path, self._page = response.request["PATH_INFO"], Page(response)
        return self._page

    def type(self, typed):
        return self.press("", typed)

    def resolve(self, *rounds):
        for typed in rounds:
            before = self.encounter.round_count
            self.press("resolve", typed)
            assert self.encounter.round_count == before + 1, self.page.context["notice"]
        return self.page

    def resolve_deadly(self, typed):
        """A round in which the GM confirms any death."""
        for prefix, _name in self.type(typed).context["doomed"]:
            self.press(f"dies:{prefix}")
        return self.resolve({})

    def submit(self, name, /, *args, **typed):
        """Fill in one of the lesser forms."""
        fields = self.get(name, *args).fields
        response = self.client.post(self.url(name, *args), fields | typed, follow=True)
        self.path, self._page = self.url("gm_page"), None
        return Page(response)

    def copy(self):
        """The post under Copy, which then counts as posted."""
        post, stored = self.page.posts["result"], self.page.context["offers"][0].resolved
        self.press(f"posted:{stored.name}")
        return post

    def last_post(self):
        return self.get("round_post", self.encounter.round_count).posts["post"]

    def undo(self):
        self.client.post(self.url("undo"), {"version": self.page.fields["version"]})
        return self.reload()

    def review(self, number, typed):
        self.path = self.url("correct", number)
        self.reload()
        return self.press("review", typed)

    def correct(self, number, typed, **agreed):
        self.review(number, typed)
        return self.submit("review", number, reason="A slip", **agreed)

    def left(self, fighter="f2"):
        return next(iter(self.encounter.current.by_id[fighter].pools.values()))[0]


class Tab:
    """One tab with its script running. A step can be made now, and sent later or twice."""

    CONTEXT = ("version", "round", "layout", "proposed")

    def __init__(self, gm_page):
        self.client, self.path = gm_page.client, gm_page.path
        self.sender, self.count = secrets.token_hex(8), 0
        self.screen = dict(gm_page.reload().fields)

    def step(self, typed, action=""):
        self.count += 1
        drawn = {name: self.screen.get(name, "") for name in typed}
        if action:
            drawn = json.loads(self.screen.get("drawn", "{}"))
            drawn = {name: self.screen.get(name, "") for name in drawn | typed}
        self.screen |= typed
        held = [name for name in self.screen if name.startswith(("paste", "pick-")) and action]
        sent = {name: self.screen.get(name, "") for name in (*drawn, *held, *self.CONTEXT)}
        step = f"{self.sender}-{self.count}"
        return sent | {"step": step, "action": action, "drawn": json.dumps(drawn)}

    def post(self, step):
        return self.client.post(self.path, step, headers={"HX-Request": "true"})

    def send(self, step):
        answer = Page(self.post(step))
        self.screen = dict(answer.fields)
        return answer
