"""A tournament as one post: the winners first, then every stage so far, then the draw."""

from collections.abc import Iterator, Sequence

from django.http import HttpRequest
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from combat.tournaments.display import Place, ShownMatch, ShownSeat, ShownTournament
from combat.tournaments.progress import Progress
from forums.http import absolute_url
from forums.markup.lists import listed
from forums.markup.posts import Published, publish
from forums.markup.tree import (
    Block,
    Bold,
    Heading,
    Inlines,
    Line,
    Link,
    Post,
    Spoiler,
    Table,
    Words,
    fill,
    inlines,
    joined,
)


def tournament_post(request: HttpRequest, progress: Progress) -> tuple[Published, ...]:
    tournament, forum = progress.tournament, progress.tournament.forum
    with translation.override(forum.language):
        shown = ShownTournament(progress)
        head: list[Block] = [Heading(inlines(tournament.title))]
        if tournament.called_off:
            head.append(Line(fill(_("Called off: %(reason)s"), reason=tournament.called_off)))
        link = Link(absolute_url(request, tournament.get_absolute_url()), ())
        sections = [
            (*head, *map(_place, shown.places)),
            _table(shown),
            *(tuple(_stage(request, shown, stage)) for stage in shown.stages),
            (*_draw(shown), Line(fill(_("The bracket and all the fights: %(link)s"), link=link))),
        ]
        return publish(sections, forum.style)


def _place(place: Place) -> Line:
    holders = listed(Bold(inlines(each.name)) for each in place.holders)
    if not holders:
        words = _("%(place)s wins: %(prize)s")
    elif place.prize:
        words = _("%(place)s — %(names)s. The prize: %(prize)s")
    else:
        words = _("%(place)s — %(names)s")
    return Line(fill(words, place=Words(place.name), names=holders, prize=place.prize))


def _table(shown: ShownTournament) -> Post:
    if not any(score.points for _seat, score in shown.scores):
        return ()
    header = (
        _("Fighter"),
        pgettext("in a tournament", "Points"),
        _("Wins"),
        _("Draws"),
        _("Losses"),
    )
    withdrawn = pgettext("from a tournament", "withdrawn")
    gone = (Words(f" ({withdrawn})"),)
    rows = tuple(
        (
            (Words(f"{score.place}. "), *inlines(seat.name), *(gone if seat.withdrew else ())),
            *map(inlines, (score.points, score.won, score.drawn, score.lost)),
        )
        for seat, score in shown.scores
    )
    return (Table(tuple((Words(each),) for each in header), rows),)


def _stage(
    request: HttpRequest, shown: ShownTournament, matches: Sequence[ShownMatch]
) -> Iterator[Block]:
    """Nothing for a stage of a knock-out that nobody has reached."""
    if not (known := [match for match in matches if any(match.sides)]):
        return
    yield Line((Bold((Words(known[0].stage),)),))
    for match in known:
        line = joined(" — ", map(_name, match.sides))
        if result := _result(match, is_knockout=shown.is_knockout):
            line = joined(" " if match.status == "bye" else ": ", [line, result])
        if match.fight:
            log = Link(absolute_url(request, match.fight.url), (Words(_("the fight")),))
            line += (Words(" · "), log)
        yield Line(line)


def _name(seat: ShownSeat | None) -> Inlines:
    return inlines(seat.name) if seat else (Words("?"),)


def _result(match: ShownMatch, *, is_knockout: bool) -> Inlines:
    if match.status == "bye":
        return fill(_("goes through without a fight") if is_knockout else match.note)
    if match.winner:
        if match.status == "walkover":
            words = _("%(name)s wins, as the opponent has withdrawn")
        else:
            words = _("%(name)s wins the replay") if match.drawn_before else _("%(name)s wins")
        return fill(words, name=Bold(inlines(match.winner.name)))
    if match.drawn_before:
        return fill(_("a draw, so they fight again"))
    return fill(match.note) if match.status == "drawn" else ()


def _draw(shown: ShownTournament) -> Post:
    if not shown.draw:
        return (Line(fill(_("The GM set the pairs."))),)
    numbered = joined(", ", (f"{seat.number}. {seat.name}" for seat in shown.seats.values()))
    how = _("Each die picks one name from those still on the list. Pairs fill in that order.")
    rolls = (Line(joined(": ", [Words(roll), seat.name])) for seat, roll in shown.draw)
    return (Spoiler(_("The draw"), (Line(numbered), Line(fill(how)), *rolls)),)
