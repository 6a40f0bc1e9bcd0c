import random

import pytest
from django.urls import reverse

from combat.drafting.dice import die_key
from combat.drafting.fields import ORDER
from combat.drafting.preview import RoundPreview
from combat.models import Draft, Encounter
from combat.rules.recorded import declarations_of, dice_of
from combat.services.drafts import draft_of
from combat.services.rounds import round_resolve, round_undo
from tests.combat.helpers import SYSTEMS, replayed
from tests.combat.random_fights import RandomFight
from tests.factories.combat import correct, make_fight

SEEDS = range(3)
ROUNDS = 5

pytestmark = pytest.mark.parametrize("seed", SEEDS)


@pytest.fixture(params=SYSTEMS)
def fight(request, seed, db, server_faces):
    fight = RandomFight(request.param, random.Random(f"{request.param}{seed}"))
    fight.play(ROUNDS)
    return fight


def stored(encounter):
    """Everything in the database that says where a fight stands and how it got there."""
    fresh = Encounter.objects.get(pk=encounter.pk)
    log = [(each.played.events, each.after, each.fingerprint) for each in fresh.log]
    return log, fresh.current, fresh.fingerprint, fresh.finished


def assert_equals_its_file(encounter, client):
    file = replayed(client.get(reverse("combat:download", args=[encounter.public_id])).content)
    log = [(each.events, each.state, each.fingerprint) for each in file.rounds]
    assert stored(encounter) == (log, file.state, file.fingerprints[-1], file.state.is_over)
    rolls = [*file.spare_rolls, *(r for each in file.rounds for r in dice_of(each.record).rolls)]
    assert sorted(roll.number for roll in rolls) == list(range(1, encounter.roll_count + 1))


def test_the_stored_fight_equals_its_file_and_each_round_reopens_as_it_was(fight, client):
    assert_equals_its_file(fight.encounter, client)
    for each in fight.encounter.log:
        again = RoundPreview(fight.encounter, draft_of(fight.encounter, each.number)).played
        assert (again.events, again.state) == (each.played.events, each.after)
        assert again.fingerprint == each.fingerprint


def test_undo_restores_each_earlier_state_and_resolving_again_the_same_fight(fight, gm):
    encounter, whole = fight.encounter, stored(fight.encounter)
    for number in range(encounter.round_count, 0, -1):
        round_undo(encounter=encounter, user=gm)
        preview = fight.entered[number]
        before = whole[0][: number - 1], preview.before, preview.previous_fingerprint, False
        assert stored(encounter) == before
    for _round in whole[0]:
        round_resolve(preview=RoundPreview(encounter, draft_of(encounter)))
    assert stored(encounter) == whole


def typed_afresh(encounter, preview):
    """A round's answers in another fight, with every one of its dice typed."""
    values = {name: value for name, value in preview.draft.values.items() if name.endswith(ORDER)}
    values |= preview.shown_values
    values |= {die_key(*slot): str(n) for slot, n in dice_of(preview.played.record).faces.items()}
    draft = Draft(encounter=encounter, number=preview.draft.number, values=values)
    draft.joins, draft.rulings = preview.draft.joins, preview.draft.rulings
    return RoundPreview(encounter, draft)


def test_a_correction_equals_the_fight_entered_rightly_from_the_start(fight, gm, client):
    encounter, length = fight.encounter, fight.encounter.round_count
    number = fight.chance.randint(1, max(length - 1, 1))
    correct(fight.fill(number), reason="A slip", user=gm)
    assert_equals_its_file(encounter, client)
    set_aside = encounter.drafts.filter(set_aside=True).count()
    assert encounter.round_count + set_aside == length

    right = make_fight(fight.forum, *fight.sheets)
    for corrected in encounter.log:
        preview = typed_afresh(right, fight.entered[corrected.number])
        if corrected.number > number and preview.declarations != declarations_of(corrected.record):
            break  # in the corrected fight, the form would have asked other questions
        entered = round_resolve(preview=preview)
        assert (entered.played.events, entered.after) == (corrected.played.events, corrected.after)
