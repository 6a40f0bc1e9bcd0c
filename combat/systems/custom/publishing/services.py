"""Publishing a version: the rules and the sheets change together."""

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from characters.sheets.rewrites import Rewrite, rewrite_of, rewrites_store
from characters.sheets.services import forum_lock, sheets_version
from combat.systems.custom.editor.drafts import system_draft_definition, system_draft_settle
from combat.systems.custom.outcomes import former_keys
from combat.systems.custom.publishing.impacts import impacts_of
from combat.systems.custom.rules.reading import ruleset_of
from combat.wordings.services import wordings_follow
from forums.errors import Refusal
from forums.models import Forum, SystemDraft, SystemVersion, User
from forums.records import Json
from forums.services.system_versions import rules_changed_meanwhile, system_version_add


def system_publish(*, forum: Forum, definition: Json, user: User, after: int) -> SystemVersion:
    """`after` is the number of the version that the GM compared it with.

    Call it outside a transaction: it words the sheets' histories before it takes the lock.
    """
    if after != forum.system_version:
        raise rules_changed_meanwhile()
    if definition == forum.definition:
        raise Refusal(_("These are the rules that the forum plays already."))
    author, mark = user.get_username(), sheets_version(forum)
    rewrites = _rewrites(forum, definition, author)
    with transaction.atomic():
        forum_lock(forum)
        if after != forum.system_version:
            raise rules_changed_meanwhile()
        is_fresh = mark == sheets_version(forum)
        rewrites_store(rewrites if is_fresh else _rewrites(forum, definition, author))
        SystemDraft.objects.select_for_update().filter(forum=forum).first()
        is_draft = system_draft_definition(forum) == definition
        former = former_keys(ruleset_of(forum.definition), ruleset_of(definition))
        version = system_version_add(forum=forum, definition=definition, author=author)
        wordings_follow(forum=forum, outcomes=former)
        if is_draft:
            system_draft_settle(forum=forum)
        return version


def _rewrites(forum: Forum, definition: Json, author: str) -> list[Rewrite]:
    with translation.override(forum.language):
        reason = _("Version %(number)s of the rules") % {"number": forum.system_version + 1}
    rewrites = (
        rewrite_of(it.old, it.holder, it.after, words=it.lines, author=author, reason=reason)
        for it in impacts_of(forum, definition)
    )
    return [each for each in rewrites if each.history or each.build != each.holder.build]
