"""An open page of the editor, which sends steps as its script does."""

import json
import re
from itertools import count

from django.urls import reverse

from combat.systems.custom.editor.drafts import system_draft_definition, system_draft_of
from combat.systems.custom.editor.outline import Thing
from tests.tabs import Tab

_SENDERS = count()


class Page:
    def __init__(self, client, forum, *path):
        self.client, self.forum, self.number = client, forum, 0
        self.sender = f"page{next(_SENDERS)}"
        self.url = reverse("systems:edit", args=[forum.public_id])
        self.url += f"{self.thing(*path).uid}/" if path else ""
        self._draw(client.get(self.url))

    @property
    def file(self):
        return system_draft_definition(self.forum)

    def thing(self, *path):
        things = Thing(system_draft_of(self.forum).outline).walk()
        return next(each for each in things if each.path == path)

    def at(self, *path):
        """The name of a field, from its place in the draft."""
        return f"{self.thing(*path[:-1]).address}.{path[-1]}"

    def blank(self, kind, place=0):
        marks = [name for name, it in self.fields.items() if name[:4] == "new." and it == kind]
        return marks[place].removeprefix("new.")

    def body(self, typed, action=""):
        self.number += 1
        marks = {name: kind for name, kind in self.fields.items() if name.startswith("new.")}
        drawn = json.dumps({name: self.fields[name] for name in typed if name in self.fields})
        own = {"step": f"{self.sender}-{self.number}", "seen": self.fields["seen"]}
        return marks | typed | own | {"drawn": drawn, "action": action}

    def send(self, body, *, is_drawn=True):
        response = self.client.post(self.url, body, headers={"HX-Request": "true"})
        assert response.status_code == 200
        if is_drawn:
            self._draw(response)
        return response

    def type(self, name, text):
        self.send(self.body({name: text}))

    def press(self, action, **typed):
        self.send(self.body(typed, action))

    def offered(self, verb):
        """The first button of that kind on the page."""
        return next(value for _name, value in self.buttons if value.startswith(verb))

    def _draw(self, response):
        form = Tab(self.client, self.url, response).form()
        self.fields = {name: it[0].replace("\r\n", "\n") for name, it in form.fields.items()}
        self.buttons = form.buttons
        self.text = " ".join(re.sub(r"<[^>]*>", " ", response.text).split())
