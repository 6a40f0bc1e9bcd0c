from combat.models import ThreadPost
from combat.threads.players import Attribution
from tests.combat.reading.reading import FIGHTS, proposal


def test_a_strangers_post_is_quoted_without_the_dice_tags():
    post = ThreadPost(text="офф: атакую [dice=3872-1:6:0:Реакция]")
    assert Attribution(post).excerpt == "офф: атакую 1d6"


def test_a_declaration_is_quoted_without_them_too():
    found = proposal(FIGHTS["trio"], '[quote="Рюга"]офф: бью [dice=3872-1:6:0:Реакция][/quote]')
    assert found.reading.declared["b"].words == ["бью 1d6"]
