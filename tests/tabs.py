"""A page left open in a browser, whose forms send what a browser would send."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit


@dataclass
class Form:
    action: str
    fields: dict = field(default_factory=dict)  # each name's list of values
    buttons: list = field(default_factory=list)  # names and values


class Tab(HTMLParser):
    def __init__(self, client, path, response=None):
        super().__init__()
        self.client, self.forms, self._open, self._name = client, [], None, None
        if response is None:
            response = client.get(path, follow=True)
            assert response.status_code == 200, path
            path = response.redirect_chain[-1][0] if response.redirect_chain else path
        self.path, self.response, self.text = path, response, response.text
        self.feed(response.text)

    def form(self, action=None, button=None):
        wanted = urlsplit(action or self.path).path
        return next(
            form
            for form in self.forms
            if urlsplit(form.action).path == wanted
            and (button is None or button in [name for name, _value in form.buttons])
        )

    def filled(self, action=None, button=None, **typed):
        """The address and the fields to send. None unticks a box."""
        form = self.form(action, button)
        pressed = {button: dict(reversed(form.buttons))[button]} if button else {}
        fields = form.fields | pressed | typed
        return form.action, {name: value for name, value in fields.items() if value is not None}

    def send(self, action=None, button=None, **typed):
        """The tab stays as it was, as if its user came Back to it."""
        return self.client.post(*self.filled(action, button, **typed))

    def refused(self, action=None, button=None, **typed):
        """The page that comes back from a form that is not saved."""
        response = self.send(action, button, **typed)
        assert response.status_code == 200
        return Tab(self.client, self.path, response)

    def value(self, name):
        return self.form().fields[name][0]

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name, kind = attrs.get("name"), attrs.get("type")
        if tag == "form" and attrs.get("method") == "post":
            self._open = Form(urljoin(self.path, attrs.get("action") or ""))
            self.forms.append(self._open)
        if self._open is None or "disabled" in attrs:
            return
        fields = self._open.fields
        if tag == "button" and name:
            self._open.buttons.append((name, attrs.get("value") or ""))
        elif tag == "input" and name and kind != "file":
            if kind not in {"radio", "checkbox"}:
                fields.setdefault(name, []).append(attrs.get("value") or "")
            elif "checked" in attrs:
                fields.setdefault(name, []).append(attrs.get("value", "on"))
        elif tag in {"select", "textarea"}:
            self._name = name
            if tag == "textarea" and name:
                fields[name] = [""]
        elif tag == "option" and self._name and ("selected" in attrs or self._name not in fields):
            fields[self._name] = [attrs["value"]]

    def handle_data(self, data):
        if self._name and self.lasttag == "textarea":
            self._open.fields[self._name] = [data.removeprefix("\n").replace("\n", "\r\n")]

    def handle_endtag(self, tag):
        if tag == "form":
            self._open = None
        elif tag in {"select", "textarea"}:
            self._name = None
