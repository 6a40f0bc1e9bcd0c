"""What a GM does on the encounter page."""

import json
import random
import re
import secrets

from bench.browser import Answer, Browser, WrongAnswerError


class GmPage:
    def __init__(self, browser: Browser, url: str) -> None:
        self.browser, self.url = browser, url
        self.resolved = self.steps = 0
        self.sender = secrets.token_hex(8)
        self.open()

    @property
    def is_over(self) -> bool:
        return self.shown.page.fields["round"] == "0"

    def open(self) -> Answer:
        self.shown = self.browser.open(self.url)
        self.told = self.shown.page.told
        return self.shown

    def preview(self) -> Answer:
        """Retype every face, so that neither one throw nor a cache of it decides the figure."""
        page = self.shown.page
        fields = {name: str(random.randint(1, sides)) for name, sides in page.dice.items()}
        name, sides = next(iter(page.dice.items()))
        fields[name] = str(int(page.fields[name] or 0) % sides + 1)
        self._send(fields, drawn=json.dumps({name: page.fields[name] for name in fields}))
        if self.shown.page.fields.get(name) != fields[name]:
            raise WrongAnswerError(f"{self.url}: the preview lost a face")
        return self.shown

    def resolve(self) -> Answer:
        self._press("roll_resolve")
        if death := re.search(r'value="(dies:[^"]+)"', self.shown.text):
            self._press(death[1])
            return self.resolve()
        if "data-resolved" not in self.shown.text:
            raise WrongAnswerError(f"{self.url}: the round was not resolved")
        self.resolved += 1
        return self.shown

    def roll_out(self) -> Answer:
        """As far as one press goes, in a fight that cannot end."""
        before = self.shown.page.fields["round"]
        self._press("roll_out")
        if self.shown.page.fields["round"] == before:
            raise WrongAnswerError(f"{self.url}: no round was rolled")
        return self.shown

    def enter(self, fields: dict[str, str]) -> Answer:
        self._send(
            fields, drawn=json.dumps({name: self.shown.page.fields[name] for name in fields})
        )
        return self.shown

    def take(self, paste: str) -> tuple[Answer, Answer]:
        """The answer that shows what was found in a paste, and the one to taking it."""
        found = self.enter({"paste": paste})
        self._send(found.page.fields | {"paste": paste}, action="take_paste")
        if self.shown.page.fields["paste"] or not any(
            map(self.shown.page.fields.get, found.page.dice)
        ):
            raise WrongAnswerError(f"{self.url}: the paste was not taken")
        return found, self.shown

    def _press(self, action: str) -> None:
        screen = self.shown.page.fields
        fields = {
            name: screen[name] for name in screen.keys() - {"csrfmiddlewaretoken", "form_key"}
        }
        self._send(fields, action=action)

    def copy(self) -> None:
        """Mark the round as posted, so that the next answer has a new post to write."""
        if found := re.search(r'value="(posted:[^"]+)"', self.shown.text):
            self._send({}, action=found[1])

    def _send(self, fields: dict[str, str], **own: str) -> None:
        """One step, as the page's queue sends it."""
        self.steps += 1
        context = {name: self.shown.page.fields[name] for name in ("version", "round", "layout")}
        step = {"step": f"{self.sender}-{self.steps}", "told": " ".join(self.told)}
        self.shown = self.browser.submit(fields | context | step | own)
        self.told = self.shown.page.told or self.told
