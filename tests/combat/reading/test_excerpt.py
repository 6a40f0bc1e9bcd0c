from combat.models import ThreadPost
from combat.threads.players import Attribution


def test_a_strangers_post_is_quoted_without_the_dice_tags():
    post = ThreadPost(text="офф: атакую [dice=3872-1:6:0:Реакция]")
    assert Attribution(post).excerpt == "офф: атакую 1d6"
