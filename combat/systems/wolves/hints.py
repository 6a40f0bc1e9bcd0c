"""How players word a wolf's declaration."""

from itertools import takewhile

from django.utils.translation import gettext_lazy

from combat.reading.hints import Given, Hints
from combat.systems.wolves.rules.sheet import DICE
from forums.records import Json

DROPS = tuple(f"drop{number}" for number in range(1, len(DICE) + 1))


def _printed(given: Given) -> Json:
    return {
        "do": "defend" if given.get("defends") else None,
        "target": given.get("target") or given.get("horror_at"),
        "move": given.get("move"),
        "horror": bool(given.get("horror")),
        "drop": [given[name] for name in takewhile(given.get, DROPS)],
    }


HINTS = Hints(
    synonyms={
        "defends=on": "оборона, only defend",
        "defends=": "атака",
        "horror=on": "хоррор, хоррор-дайс, хоррордайс, дайс ужаса, кубик ужаса, horror, horror die",
        "drop1": "отдаю, отдам, отдает, отдать, теряю, потеряю, теряет, сбрасываю, сброшу, "
        "скидываю, скину, жертвую, пожертвую, убираю, снимаю, лишаюсь, сброс, потеря, "
        "drop, lose, give up, discard, sacrifice",
        "drop1=experience": "экспа, exp, xp",
        "drop1=cunning": "хитр",
    },
    rare_labels=(gettext_lazy("Use the horror die"),),
    series=(DROPS,),
    provisional=frozenset(DROPS),
    targets={
        **dict.fromkeys(("do", "defends"), ("target", "horror_at")),
        "horror": ("horror_at", "target"),
    },
    printed=_printed,
)
