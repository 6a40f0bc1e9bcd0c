from collections.abc import Iterator

from django import forms
from django.utils.translation import gettext_lazy as _

from combat.systems.custom.starting.answers import SCALES, Answers
from forums.forms.forums import ForumForm


class StartingForumForm(ForumForm):
    class Meta(ForumForm.Meta):
        labels = {"name": _("The forum's name")}  # These pages are headed by a system's name.


class AnswersForm(forms.Form):
    attack = forms.ChoiceField(
        label=_("How does an attack work?"),
        choices=[
            ("table", _("One roll on a table")),
            ("number", _("A roll against a number")),
            ("opposed", _("Both roll")),
        ],
        initial=Answers.attack,
    )
    dice = forms.ChoiceField(
        label=_("Which dice?"), choices=[(key, key) for key in SCALES], initial=Answers.dice
    )
    health = forms.BooleanField(
        label=_("Health"),
        help_text=_("Without it, the first hit wins."),
        required=False,
        initial=Answers.health,
    )
    stats = forms.BooleanField(
        label=_("Stats"),
        help_text=_("Players share out points between strength and agility."),
        required=False,
    )
    ranks = forms.BooleanField(
        label=_("Ranks"), help_text=_("A higher rank adds more to the roll."), required=False
    )
    pace = forms.ChoiceField(
        label=_("What happens in a round?"),
        choices=[
            ("in_turn", _("Everyone acts, in turn")),
            ("one_by_one", _("One turn a round: a blow is a post")),
            ("together", _("Everyone acts at once")),
        ],
        initial=Answers.pace,
        widget=forms.RadioSelect,
    )

    def dice_pictures(self) -> Iterator[tuple[str, str, list[tuple[int, int]]]]:
        """Each answer with its label, and the sides and the face of each of its dice."""
        for key in SCALES:
            count, sides = map(int, key.split("d"))
            label = key.removeprefix("1")
            yield key, label, [(sides, sides * 7 // 8 - 2 * place) for place in range(count)]

    def answers(self) -> Answers:
        return Answers(**self.cleaned_data)
