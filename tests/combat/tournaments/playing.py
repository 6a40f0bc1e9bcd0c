"""Tournaments of characters who are called by single letters."""

from characters.sheets.reading import Sheets
from combat.models import Encounter
from combat.services.locking import locked
from combat.services.rounds import fight_end, round_undo
from combat.tournaments.progress import Progress
from tests.factories.characters import CharacterFactory
from tests.factories.tournaments import make_tournament


def cup_of(forum, names, **details):
    known = {each.name: each for each in forum.character_set.all()}
    cast = [known.get(name) or CharacterFactory(forum=forum, name=name) for name in names]
    return make_tournament(forum, cast, **details)


def names_in(fight):
    return "".join(each.name for each in fight.start.fighters)


def fight_of(cup, names):
    """The latest of these two."""
    return [each for each in cup.fights.order_by("pk") if set(names_in(each)) == set(names)][-1]


def running(cup):
    return [names_in(each) for each in cup.fights.filter(finished=False).order_by("pk")]


def end(fight, side):
    with locked(Encounter.objects.get(pk=fight.pk)) as fresh:
        fight_end(encounter=fresh, winner=side, reason="")


def win(cup, *pairs):
    """In each pair, the first beats the second."""
    for pair in pairs:
        fight = fight_of(cup, pair)
        end(fight, str(names_in(fight).index(pair[0]) + 1))


def reopen(fight, gm):
    with locked(Encounter.objects.get(pk=fight.pk)) as fresh:
        round_undo(encounter=fresh, user=gm)


def places(cup):
    return dict(cup.seats.exclude(place=None).values_list("character__name", "place"))


def uncounted(cup):
    return [names_in(each) for each in Progress(cup).uncounted]


def number_of(cup, name):
    return cup.seats.get(character__name=name).number


def build_of(forum, name):
    return Sheets(forum).read(forum.character_set.get(name=name)).build
