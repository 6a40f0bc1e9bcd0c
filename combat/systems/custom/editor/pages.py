"""The editor's two kinds of page: the front page, and that of one action, choice or the like."""

import json
from typing import Any, NamedTuple

from django.urls import reverse

from combat.systems.custom.editor.advice import Note, Problem
from combat.systems.custom.editor.cards import PAGED, Drawing, anchor
from combat.systems.custom.editor.entries import columns_of, fields_of
from combat.systems.custom.editor.outline import Thing
from combat.systems.custom.rules.soundness import SECTIONS
from forums.models import SystemDraft

MOST_PROBLEMS = 30


class Link(NamedTuple):
    url: str
    place: str
    note: Note


def page_of(draft: SystemDraft, user: int, uid: str) -> dict[str, Any] | None:
    """A template's context. None if nothing with a page has that uid."""
    drawing = Drawing(draft, user)
    things = drawing.root.children(*SECTIONS, "actions")
    part = next((each for each in things if each.uid == uid and each.kind in PAGED), None)
    if uid and not part:
        return None
    own = _part(drawing, part) if part else _front(drawing)
    own["is_changed"] = drawing.advice.file != draft.forum.definition
    own["is_behind"] = draft.based_on != draft.forum.system_version
    return own | form_of(drawing, draft, user, uid)


def form_of(drawing: Drawing, draft: SystemDraft, user: int, uid: str) -> dict[str, Any]:
    """What every page's form has. Ask for it once the cards are drawn."""
    forum, problems = draft.forum, drawing.advice.problems
    has_sheets = drawing.root.children("stats", "choices")
    return {
        "forum": forum,
        "is_gm": True,
        "problems": [_link(drawing, each, uid) for each in problems[:MOST_PROBLEMS]],
        "faults": sum(each.note.kind == "fault" for each in problems),
        "samples": drawing.advice.samples.fighters if has_sheets else [],
        "can_undo": any(change["user"] == user for change in draft.history),
        "seen": draft.history[-1]["number"] if draft.history else 0,
        "unkept": drawing.clashes,  # those whose fields are not on this page
        "drawn": json.dumps(drawing.drawn, ensure_ascii=False),
        "suggestions": json.dumps([*drawing.suggestions], ensure_ascii=False),
    }


def _front(drawing: Drawing) -> dict[str, Any]:
    root = drawing.root
    lists = {key: drawing.listing(root, key) for key in (*SECTIONS, "actions", "out", "each_turn")}
    lists["checks"] = drawing.listing(root, "actions", "check")
    return {"system": drawing.card(root, fields_of(root)), "lists": lists}


def _part(drawing: Drawing, thing: Thing) -> dict[str, Any]:
    within = {"action": "steps", "condition": "each_turn"}.get(thing.kind, "options")
    has_list = thing.text("shape") != "number"
    return {
        "part": drawing.card(thing, fields_of(thing)),
        "listing": drawing.listing(thing, within) if has_list else None,
        "columns": columns_of(thing),
    }


def _link(drawing: Drawing, problem: Problem, here: str) -> Link:
    thing, key, note, place = problem
    top = next((each for each in thing.lineage if each.kind in PAGED), None)
    url = drawing.url_of(top) if top else reverse("systems:edit", args=[drawing.forum.public_id])
    fragment = anchor(f"{thing.address}.{key}" if key else thing.address)
    return Link(f"{'' if (top.uid if top else '') == here else url}#{fragment}", place, note)
