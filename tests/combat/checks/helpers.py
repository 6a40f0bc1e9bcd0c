import re

from django.urls import reverse

from combat.systems.custom.checks.dice import CheckDice
from combat.systems.custom.checks.services import check_add, check_roll
from tests.tabs import Tab


def own_check(forum, *steps, **terms):
    check = check_add(forum=forum, action={"name": "Trial", "steps": list(steps)})
    vars(check).update(terms)
    check.save()
    return check


def rolled(check, *characters, **options):
    dice = CheckDice(rest="server")
    return check_roll(check=check, characters=characters, dice=dice, author="gm", **options)


def results(entry):
    return [attempt.result for attempt in entry.attempts.all()]


def url(route, check):
    return reverse(f"checks:{route}", args=[check.forum.public_id, check.key])


def dice_page(client, check, *characters):
    page = Tab(client, check.get_absolute_url())
    return page.refused(button="preview", who=[each.public_id for each in characters])


def die_fields(page):
    return [name for name in page.form().fields if name.startswith("die-")]


def held(character, name):
    """What the counter of that name is at."""
    character.refresh_from_db()
    key = next(each["key"] for each in character.forum.extra_fields if each["name"] == name)
    return character.extras.get(key, 0)


def post_on(page):
    return re.search(r"readonly>(.*?)</textarea>", page.text, re.S)[1]
