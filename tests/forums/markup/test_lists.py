import pytest
from django.utils import translation

from forums.markup.lists import listed, listed_text
from forums.markup.tree import UserText


@pytest.mark.parametrize(
    ("names", "told"),
    [([], ""), (["Ива", ""], "Ива"), (["Ива", "Клык", "Метель"], "Ива, Клык и Метель")],
)
def test_the_last_two_are_joined_by_a_word(names, told):
    with translation.override("ru"):
        assert listed_text(names) == told


def test_names_stay_a_users_text():
    assert {UserText("[b]"), UserText("%(first)s")} <= set(listed(["[b]", "%(first)s"]))
