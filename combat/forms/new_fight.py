"""A new fight's line-up: a numbered row for each fighter, which says who and on which side."""

from dataclasses import replace

from django import forms
from django.http import QueryDict
from django.utils.functional import cached_property
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from characters.models import Character
from characters.picker import Picker
from combat.forms.fields import LinkField
from combat.forms.fighter_row import FighterRow
from combat.forms.roster import MADE_UP, Roster
from combat.rules.referee import AnyReferee
from combat.rules.state import PAIR
from combat.services.encounters import Entrant, setup_of
from combat.systems.base import referee_of
from forums.errors import Refusal
from forums.limits import MAX_FIGHTERS, MAX_REMARK
from forums.models import Forum
from forums.text import one_line
from forums.tokens import new_token

SIDES = {str(side): str(side) for side in range(1, MAX_FIGHTERS + 1)}
# More than a fight can have, so that a line-up which is too long comes back whole to be cut.
MOST_ROWS = 2 * MAX_FIGHTERS


class NewFightForm(forms.Form):
    title = forms.CharField(
        label=pgettext_lazy("fight", "Title"),
        max_length=MAX_REMARK,
        required=False,
        help_text=gettext_lazy("Leave it empty to use the fighters' names."),
    )
    thread_url = LinkField(label=gettext_lazy("Link to the thread"))
    # The form's key, by which a repeat is known.
    nonce = forms.CharField(widget=forms.HiddenInput, required=False, initial=new_token)
    # The fight whose line-up the form began with.
    like = forms.CharField(widget=forms.HiddenInput, required=False)
    # A tick with no row gets one on the side `onto`. The page's script does that at the tap.
    pick = forms.Field(widget=Picker, required=False)

    def __init__(self, forum: Forum, data: QueryDict | None = None, *, like: str = "") -> None:
        super().__init__(data, initial={"like": like})
        self.forum = forum
        self.terms = forum.game_system.fights.terms
        for term in self.terms:
            self.fields[term.name] = forms.BooleanField(
                label=term.label, initial=term.default, required=False
            )
        self.roster = roster = Roster(forum)
        self.fields["pick"].widget.groups = roster.tiles
        like = one_line(self["like"].value() or "")
        self.model = forum.encounters.filter(public_id=like).first() if like else None
        recalled, missing = roster.recall(self.model) if self.model else (_first_rows(roster), [])
        self.missing = [] if data else missing
        onto = str(data.get("onto")) if data else ""
        self.onto = onto if onto in SIDES else "1"
        typed = {name: data.get(name, "") for name in data} if data else {}
        rows = _sent_rows(data, roster, self.onto) if data else dict(enumerate(recalled, start=1))
        self.rows = {
            number: FighterRow(roster, typed, prefix=f"row{number}", sides=SIDES, initial=initial)
            for number, initial in rows.items()
        }

    @property
    def picker(self) -> SafeString:
        ticked = [row["who"].value() for row in self.rows.values()]
        picker: Picker = self.fields["pick"].widget
        return picker.render("pick", ticked)

    @cached_property
    def sides(self) -> dict[str, dict[int, FighterRow]]:
        """Each side's rows, by their numbers. Two sides are always there."""
        sides: dict[str, dict[int, FighterRow]] = {"1": {}, "2": {}, self.onto: {}}
        for number, row in self.rows.items():
            side = row["side"].value()
            sides.setdefault(side if side in SIDES else "1", {})[number] = row
        return {side: sides.get(side, {}) for side in list(SIDES)[: max(map(int, sides))]}

    @property
    def spare_side(self) -> str:
        return str(len(self.sides) + 1) if len(self.sides) < len(SIDES) else ""

    @property
    def blank_row(self) -> FighterRow:
        """A made-up fighter's, for the page's script to copy."""
        initial = {"who": MADE_UP, "side": "1"}
        return FighterRow(self.roster, {}, prefix="row__row__", sides=SIDES, initial=initial)

    @property
    def term_fields(self) -> list[forms.BoundField]:
        return [self[term.name] for term in self.terms]

    @property
    def characters(self) -> list[Character]:
        return [row.character for row in self.rows.values() if row.character]

    def clean_title(self) -> str:
        return one_line(self.cleaned_data["title"])

    def clean(self) -> None:
        for character in self.characters:
            if self.characters.count(character) > 1:
                raise forms.ValidationError(
                    _("%(name)s is chosen twice.") % {"name": character.name}
                )

    def is_complete(self) -> bool:
        return all([self.is_valid(), *(row.is_complete() for row in self.rows.values())])

    def entrants(self) -> list[Entrant]:
        entrants = [entrant for row in self.rows.values() for entrant in row.entrants()]
        if not entrants:
            raise Refusal(_("A fight needs fighters on at least two sides."))
        if len(entrants) > MAX_FIGHTERS:
            raise Refusal(_("A fight has at most %(limit)s fighters.") % {"limit": MAX_FIGHTERS})
        if len(entrants) == len(self.rows) == PAIR and entrants[0].side == entrants[1].side:
            # Two portraits and “Start” can only mean one against the other.
            return [replace(entrants[0], side="1"), replace(entrants[1], side="2")]
        return entrants

    def chosen_terms(self) -> dict[str, bool]:
        return {term.name: self.cleaned_data[term.name] for term in self.terms}

    def referee(self) -> AnyReferee | None:
        """The fight as it would begin, once there is enough to begin it."""
        if not self.is_complete():
            return None
        try:
            setup = setup_of(self.forum, self.entrants(), self.chosen_terms())
            referee = referee_of(setup)
            return None if referee.start().is_over else referee
        except Refusal:
            return None


def _first_rows(roster: Roster) -> list[dict[str, str]]:
    """Where there is nobody to choose among, the two sides start filled."""
    if len(roster.characters) > 2:
        return []
    pair = [*roster.characters, *([] if roster.beasts else [MADE_UP, MADE_UP])][:2]
    return [{"who": who, "side": side} for who, side in zip(pair, SIDES, strict=False)]


def _sent_rows(data: QueryDict, roster: Roster, onto: str) -> dict[int, dict[str, str]]:
    """Each row's defaults, after the ticks and the "add" or "remove" button have had their say."""
    listed = [int(row) for row in data.getlist("row") if row.isdecimal() and len(row) < 6]
    taken = {data.get(f"row{number}-who") for number in listed}
    unused = (key for key in roster.characters if key not in taken)
    rows = {
        number: {
            "who": data.get(f"row{number}-who") or next(unused, MADE_UP),
            "side": str(position % 2 + 1),
        }
        for position, number in enumerate(dict.fromkeys(listed))
        if str(number) != data.get("remove")
    }
    taken |= {row["who"] for row in rows.values()}
    picked = [who for who in dict.fromkeys(data.getlist("pick")) if who not in taken]
    added = [{"who": who, "side": onto} for who in picked]
    if "add" in data:
        added.append({"who": MADE_UP, "side": data.get("add") or onto})
    rows |= enumerate(added, start=max(listed, default=0) + 1)
    return dict(list(rows.items())[:MOST_ROWS])
