from collections.abc import Mapping

from django.utils.translation import gettext_lazy, ngettext

from forums.phrases import Phrase

EXPERIENCE: Mapping[str, Phrase] = {
    "omega": gettext_lazy("Omega"),
    "patrol": gettext_lazy("Patrol"),
    "warrior": gettext_lazy("Warrior"),
    "skilled_fighter": gettext_lazy("Skilled fighter"),
    "champion": gettext_lazy("Champion"),
}
CUNNING: Mapping[str, Phrase] = {
    "ordinary": gettext_lazy("Ordinary wolf"),
    "trickster": gettext_lazy("Trickster"),
    "tactician": gettext_lazy("Tactician"),
    "skilled_tactician": gettext_lazy("Skilled tactician"),
    "mastermind": gettext_lazy("Mastermind"),
}
RANKS: Mapping[str, Phrase] = {**EXPERIENCE, **CUNNING}
OFFICES: Mapping[str, Phrase] = {
    "right_paw": gettext_lazy("Leader's right paw"),
    "left_paw": gettext_lazy("Leader's left paw"),
    "herald": gettext_lazy("Herald"),
}


def age_in_words(age_months: int) -> str:
    years, months = divmod(age_months, 12)
    in_years = ngettext("%(count)s year", "%(count)s years", years) % {"count": years}
    in_months = ngettext("%(count)s month", "%(count)s months", months) % {"count": months}
    if years and months:
        return f"{in_years} {in_months}"
    return in_years if years else in_months
