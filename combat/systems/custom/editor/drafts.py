"""A forum's one draft of its rules. Without a draft, the published version stands in for it."""

from combat.systems.custom.editor.exporting import Export
from combat.systems.custom.editor.outline import Thing, outline_of
from forums.models import Forum, SystemDraft
from forums.records import Json


def system_draft_of(forum: Forum) -> SystemDraft:
    """With an outline in it, and perhaps not stored."""
    draft = SystemDraft.objects.filter(forum=forum).first() or SystemDraft(forum=forum)
    if draft.outline and draft.based_on != forum.system_version:
        base = forum.system_versions.filter(number=draft.based_on).first()
        file = Export(draft.outline, forum.language).file
        if file == forum.definition or (base and file == base.definition):
            draft.outline, draft.history = {}, []
    if not draft.outline:
        draft.outline, draft.based_on = outline_of(forum.definition), forum.system_version
    return draft


def system_draft_definition(forum: Forum) -> Json:
    """The draft as a system file, which may be unsound. With no changes, the published one."""
    return Export(system_draft_of(forum).outline, forum.language).file


def system_draft_exists(forum: Forum) -> bool:
    return bool(system_draft_definition(forum) != forum.definition)


def system_draft_settle(*, forum: Forum) -> None:
    """The draft has been published. Its outline stays, so that open pages go on working."""
    if draft := SystemDraft.objects.filter(forum=forum).exclude(outline={}).first():
        for thing in Thing(draft.outline).walk():
            if thing.text("name"):
                thing.data.pop("is_new", None)
        draft.based_on, draft.history = forum.system_version, []
        draft.save()
