"""The lab's findings as a post for the forum's rules thread."""

from django.utils.translation import gettext as _

from combat.odds.lab.report import Listing, Report
from forums.markup.tree import (
    Bold,
    Heading,
    Inlines,
    Italic,
    Line,
    Post,
    Table,
    UserText,
    Words,
    fill,
)


def findings_post(report: Report, *, subject: str, legend: str) -> list[Post]:
    opening: Post = (
        Heading(fill(_("Balance. %(subject)s"), subject=Words(subject))),
        *(Line((Words(line),)) for line in [legend] if line),
        *(Line(fill(_("On trial. %(rule)s"), rule=Words(rule))) for rule in report.changed_rules),
        *(Line((Words(line),)) for line in [report.trial_note] if line),
    )
    listings = [_listing(listing) for listing in (report.standings, *report.worth)]
    return [opening, *listings, (Line((Italic((Words(report.assumptions),)),)),)]


def _listing(listing: Listing) -> Post:
    rows: tuple[tuple[Inlines, ...], ...] = tuple(
        ((UserText(row.name),), *((Words(figure),) for figure in row.figures))
        for row in listing.rows
    )
    return (
        Line((Bold((UserText(listing.title),)),)),
        Table(tuple((Words(title),) for title in listing.header), rows),
        Line((Words(listing.note),)),
    )
