import pytest
from crispy_forms.templatetags.crispy_forms_filters import as_crispy_field
from django import forms
from django.http import QueryDict

from characters.picker import SHOWN_AT_FIRST, CharactersField
from tests.factories.characters import CharacterFactory


def form_of(forum, query=None):
    form = forms.Form(None if query is None else QueryDict(query))
    form.fields["who"] = CharactersField(forum.character_set.all(), label="Who")
    return form


def test_the_ticked_characters_are_cleaned(forum):
    ash, _birch, cedar = (CharacterFactory(forum=forum, name=name) for name in "ABC")
    form = form_of(forum, f"who={cedar.public_id}&who={ash.public_id}")
    assert form.is_valid()
    assert list(form.cleaned_data["who"]) == [ash, cedar]


@pytest.mark.parametrize(("query", "cause"), [("", "at least one"), ("who={}", "can no longer")])
def test_nobody_or_a_stranger_is_refused_beside_the_picker(forum, query, cause):
    form = form_of(forum, query.format(CharacterFactory().public_id))
    assert cause in as_crispy_field(form["who"])


def test_a_long_list_shows_its_start_and_the_ticked(forum, django_assert_num_queries):
    CharacterFactory.create_batch(SHOWN_AT_FIRST + 2, forum=forum)
    last = CharacterFactory(forum=forum, name="я <i>")
    field = form_of(forum, f"who={last.public_id}")["who"]
    assert not field.errors
    with django_assert_num_queries(1):
        html = as_crispy_field(field)
    assert (html.count("is-away"), html.count(" checked"), html.count("<i>")) == (2, 1, 0)
