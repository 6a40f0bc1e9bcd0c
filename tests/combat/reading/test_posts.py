"""Model-labelled posts in every system. docs/reading-posts.md gives the figures."""

import pytest

from tests.combat.reading.reading import labelled, read, wrong_and_missed

TUNED = list(labelled("posts.txt"))


@pytest.mark.parametrize(("fight", "posts", "must", "may"), TUNED, ids=range(len(TUNED)))
def test_a_post_is_read_as_labelled(fight, posts, must, may):
    assert wrong_and_missed(read(fight, posts)["fighters"], must, may) == (set(), set()), posts
