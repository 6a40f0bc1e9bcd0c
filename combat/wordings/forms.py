from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from combat.narration.forum_wordings import MAX_WORDINGS
from combat.wordings.outcomes import ForumOutcome
from forums.text import one_line


def lines_of(boxes: Iterable[str]) -> list[str]:
    """Several lines that were pasted into one box are several wordings."""
    lines = (one_line(line) for box in boxes for line in box.splitlines())
    return list(dict.fromkeys(filter(None, lines)))


class Boxes(forms.Textarea):
    """A box for each wording, under one name, so that they are merged as a whole."""

    def value_from_datadict(self, data: Mapping[str, Any], files: object, name: str) -> str:
        assert isinstance(data, QueryDict)
        return "\n".join(lines_of(data.getlist(name)))


class WordingsForm(forms.Form):
    wordings = forms.CharField(label=gettext_lazy("Wordings"), required=False, widget=Boxes)

    def __init__(self, data: QueryDict | None, entry: ForumOutcome) -> None:
        super().__init__(data, initial={"wordings": "\n".join(entry.wordings)})
        self.entry = entry

    @property
    def lines(self) -> list[str]:
        return lines_of([self["wordings"].value()])

    def clean(self) -> None:
        if len(self.lines) > MAX_WORDINGS:
            cause = _("An outcome has at most %(limit)s wordings.")
            raise forms.ValidationError(cause % {"limit": MAX_WORDINGS})
        if any(self.entry.sample(line).slip for line in self.lines):
            raise forms.ValidationError(_("Nothing is saved yet: mend what is marked below."))
