import random
import tracemalloc
from urllib.parse import urlencode

import pytest
from django.http import QueryDict
from django.urls import reverse

from forumfight.middleware import LONG_FORM, long_forms

FORM = "application/x-www-form-urlencoded"


def decoded(rf, body):
    def view(request):
        assert not request.FILES
        return request.POST

    return long_forms(view)(rf.post("/", body, FORM))


@pytest.mark.parametrize("seed", range(5))
def test_a_long_form_reads_as_django_would_read_it(rf, seed):
    chance = random.Random(seed)
    parts = ["%D1%8F", "%F0%9F%90%BA", "+", "%2B", "%26", "a", "%", "%4", "%FF", "%0D%0A", "="]
    values = ["".join(chance.choices(parts, k=LONG_FORM // 8)) for _ in range(4)]
    body = "a={}&a={}&&empty&%D1%8F={}&{}".format(*values)

    assert len(body) > LONG_FORM
    assert decoded(rf, body) == QueryDict(body)


def test_a_long_russian_form_takes_a_few_times_its_size(rf):
    body = urlencode({"paste": "я" * 50_000})

    tracemalloc.start()
    try:
        decoded(rf, body)
        _now, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert peak < 12 * len(body)


def test_the_limit_on_fields_still_holds(gm_client):
    response = gm_client.post(reverse("forums:new"), "a=1&" * LONG_FORM, content_type=FORM)

    assert response.status_code == 400
    assert "more fields" in response.text
