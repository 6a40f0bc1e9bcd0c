"""A wolf in the wolves' editable copy."""

from django.utils.translation import gettext as _

from characters.systems.adapting import Adapted
from characters.systems.values import SheetData
from combat.systems.wolves.rules.build import Build
from combat.systems.wolves.wounds import WOUNDS


def _values(sheet_data: SheetData[Build]) -> dict[str, int | str]:
    build = sheet_data.build
    return {
        "age": build.age_months // 12,
        "wound limit": build.wounds,
        "combat experience": build.current_experience.replace("_", " "),
        "wiles": build.current_cunning.replace("_", " "),
        **({"wounds": taken} if (taken := WOUNDS.taken(sheet_data)) else {}),
    }


def _lost(sheet_data: SheetData[Build]) -> list[str]:
    build = sheet_data.build
    had = {
        _("No longer undead."): build.undead,
        _("Will not rise from the dead."): build.rising or build.rises_on,
        _("A title that was held for a time or by office is now held for good."): (
            (build.current_experience, build.current_cunning) != (build.experience, build.cunning)
        ),
        _("Loses dice at the usual numbers of wounds."): build.lose_dice_at,
    }
    return [line for line, is_so in had.items() if is_so]


adapted = Adapted(definition="wolves", values=_values, lost=_lost)
