"""A gallery system as its pages show it."""

from functools import cache
from typing import NamedTuple

from django.utils import translation
from django.utils.safestring import SafeString, mark_safe

from combat.systems.custom.analysis.trial import sample_post
from combat.systems.custom.starting.gallery import gallery_system
from forums.markup.style import PostStyle


class Exhibit(NamedTuple):
    key: str
    name: str
    about: str
    post: SafeString


@cache
def exhibit_of(key: str, language: str) -> Exhibit:
    system = gallery_system(key, language)
    with translation.override(language):
        post = sample_post(system, PostStyle())
    return Exhibit(key, system["name"], system["about"], mark_safe(post.html))
