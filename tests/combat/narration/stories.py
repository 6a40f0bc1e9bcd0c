"""A replayed fight's stories, as plain lines."""

from combat.narration.forum_wordings import ForumWordings
from combat.systems.base import system_behind
from forums.names import Name, Names

NAMES = Names((("a", Name("Искра", "f")), ("b", Name("Валун", "m"))))


def lines_of(story):
    return ["".join(it if isinstance(it, str) else it[1] for it in line) for line in story["lines"]]


def stories(played, language="ru", **setting):
    storyteller = system_behind(played.referee).fights.storyteller(language, **setting)
    return [lines_of(each.story) for each in storyteller.each_told(played.rounds)]


def outcomes(played, **setting):
    """Of the last round, with each outcome worded as its own key and its values."""
    stock = system_behind(played.referee).fights.voice.stock("ru")
    own = {key: [f"{{кто}} {key} {{чем}}: {{итог}}"] for key in stock}
    return stories(played, own=ForumWordings(own), **setting)[-1]
