"""What the list of fights shows and searches, copied out of the JSON that holds the sheets.

It is given a migration's models too, so it uses no method of ours.
"""

from typing import Any

from forums.text import search_key

MAX_TITLE_KEY = 600  # Folding can lengthen a title, and PostgreSQL indexes only so much.
LISTED = ("label", "label_key", "side")


def title_key(title: str) -> str:
    return search_key(title)[:MAX_TITLE_KEY]


def list_participant(participant: Any, encounter: Any) -> None:
    """Blank for one who is not in the log: players are shown nothing of a draft."""
    participant.label = participant.label_key = participant.side = ""
    fighter = participant.fighter
    for stored in encounter.state["fighters"]:
        sheet = stored["sheet"]
        if sheet == fighter:
            starters = (each for each in encounter.setup["fighters"] if each["id"] == fighter)
            sheet = participant.sheet or next(starters, None)
        if isinstance(sheet, dict) and sheet["id"] == fighter:
            participant.label = sheet.get("name") or fighter
            participant.label_key = search_key(participant.label)
            participant.side = sheet.get("side") or fighter


def list_participants(encounter: Any, participants: Any) -> None:
    """`participants` is a manager that finds the absent too."""
    cast = list(participants.filter(encounter_id=encounter.pk))
    for each in cast:
        list_participant(each, encounter)
    participants.bulk_update(cast, LISTED)
