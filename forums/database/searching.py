"""A search's words as conditions on the columns that hold a `search_key`."""

from django.db.models import Q

from forums.names.searching import Sought


def holds(column: str, word: Sought) -> Q:
    """`Sought.is_in`, for the database."""
    found = Q(**{f"{column}__contains": word.word})
    for stem in word.stems:
        found |= Q(**{f"{column}__startswith": stem}) | Q(**{f"{column}__contains": f" {stem}"})
    return found
