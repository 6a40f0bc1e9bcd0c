"""What a GM does on the encounter page."""

import random

from bench.browser import Answer, Browser, WrongAnswerError


class Desk:
    def __init__(self, browser: Browser, url: str) -> None:
        self.browser, self.url = browser, url
        self.resolved = 0
        self.open()

    @property
    def is_over(self) -> bool:
        return not self.shown.page.fields

    def open(self) -> Answer:
        self.shown = self.browser.open(self.url)
        return self.shown

    def preview(self) -> Answer:
        """Type every missing face and change one, so that the draft is saved each time."""
        page = self.shown.page
        fields = page.fields | {
            name: str(random.randint(1, sides))
            for name, sides in page.dice.items()
            if not page.fields[name]
        }
        name, sides = next(iter(page.dice.items()))
        fields[name] = str(int(fields[name]) % sides + 1)
        self.shown = self.browser.submit(fields, trigger="entries")
        if self.shown.page.fields.get(name) != fields[name]:
            raise WrongAnswerError(f"{self.url}: the preview lost a face")
        return self.shown

    def resolve(self) -> Answer:
        fields = self.shown.page.fields | {"action": "roll_resolve"}
        self.shown = self.browser.submit(fields, trigger="round")
        if "data-resolved" not in self.shown.text:
            raise WrongAnswerError(f"{self.url}: the round was not resolved")
        self.resolved += 1
        return self.shown
