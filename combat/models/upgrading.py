"""Bringing a fight that version 0.1.0 stored up to date: in its migration, and from its archive.

It is given a migration's models too, so it uses no method of ours and replays nothing.
"""

from collections.abc import Iterator
from typing import Any

from forums.records import Json

# In these, no rule changes a sheet.
RELEASED_SYSTEMS = frozenset({"duel", "wolves", "shinobi"})


def fight_upgrade(encounter: Any, participants: Any, *, revealed: bool) -> None:
    """`participants` is a manager that finds the absent too."""
    for _step in fight_upgrade_steps(encounter, participants, revealed=revealed):
        pass


def fight_upgrade_steps(encounter: Any, participants: Any, *, revealed: bool) -> Iterator[None]:
    starters = {sheet["id"]: sheet for sheet in encounter.setup["fighters"]}
    hidden = {fighter for fighter, sheet in starters.items() if sheet.get("hidden")}
    newcomers: dict[str, Json] = {}

    def meet(sheet: Json) -> None:
        hidden.update([sheet["id"]] if sheet.get("hidden") else [])
        if sheet["id"] not in starters:
            newcomers.setdefault(sheet["id"], sheet)

    def without_sheets(state: Json) -> Json:
        """An id could be given out twice. The sheet met first keeps it, and others stay whole."""
        fighters = []
        for fighter in state["fighters"]:
            meet(sheet := fighter["sheet"])
            is_known = newcomers.get(sheet["id"], sheet) == sheet
            is_fixed = encounter.setup["system"] in RELEASED_SYSTEMS
            fighters.append(fighter | {"sheet": sheet["id"]} if is_known and is_fixed else fighter)
        return state | {"fighters": fighters}

    present = {fighter["sheet"]["id"] for fighter in encounter.state["fighters"]}
    type(encounter).objects.filter(pk=encounter.pk).update(state=without_sheets(encounter.state))
    for number, joins in encounter.drafts.order_by("number").values_list("number", "joins"):
        hidden.update(sheet["id"] for sheet in joins if sheet.get("hidden"))
        if number == encounter.round_count + 1 and not encounter.finished:
            present.update(sheet["id"] for sheet in joins)
    for key in list(encounter.rounds.order_by("-pk").values_list("pk", flat=True)):
        stored = encounter.rounds.filter(pk=key)
        stored.update(state=without_sheets(stored.values_list("state", flat=True).get()))
        yield
    for joins in encounter.drafts.values_list("joins", flat=True):
        for sheet in joins:
            meet(sheet)

    for fighter in (*starters, *newcomers):
        facts = {
            "sheet": newcomers.get(fighter),
            "absent": fighter not in present,
            "entered_hidden": fighter in hidden,
            "revealed": revealed and fighter in hidden,
        }
        participants.update_or_create(encounter_id=encounter.pk, fighter=fighter, defaults=facts)
    others = participants.filter(encounter_id=encounter.pk).exclude(fighter__in=present)
    others.update(absent=True, result="")
    # It counted those who had surrendered or fled among the winners of their side.
    gone = [each["sheet"]["id"] for each in encounter.state["fighters"] if each.get("left")]
    winners = participants.filter(encounter_id=encounter.pk, result="won")
    if winners.exclude(fighter__in=gone).exists():
        winners.filter(fighter__in=gone).update(result="lost")
