from forums.stack import SLOTS, roomy


def test_a_roomy_view_is_the_same_view_in_a_large_frame():
    def view(request, *, number):
        return request, number

    wrapped = roomy(view)
    assert wrapped("request", number=2) == ("request", 2)
    assert (wrapped.__name__, wrapped.__code__.co_stacksize) == ("view", SLOTS)
