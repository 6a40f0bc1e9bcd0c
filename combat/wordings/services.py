from collections.abc import Mapping, Sequence

from combat.narration.forum_wordings import ForumWordings, StoredWordings, shelf_of
from combat.wordings.outcomes import ForumOutcome
from forums.models import Forum
from forums.records import dump, load


def wordings_set(*, forum: Forum, entry: ForumOutcome, wordings: Sequence[str]) -> None:
    """With none, or with the stock ones as they are, the forum follows the stock again."""
    stored, shelf = load(StoredWordings, forum.wordings), shelf_of(forum.system, forum.language)
    own = {**stored.own.get(shelf, {}), entry.key: tuple(wordings)}
    if own[entry.key] in {(), entry.outcome.wordings}:
        del own[entry.key]
    shelves = {key: each for key, each in {**stored.own, shelf: own}.items() if each}
    forum.wordings = dump(StoredWordings(own=shelves, keys=stored.keys), brief=True)
    forum.save(update_fields=["wordings"])


def wordings_follow(*, forum: Forum, outcomes: Mapping[str, str | None]) -> None:
    """For a new version of the rules: each outcome's key, and the one that it had before."""
    forum.refresh_from_db(fields=["wordings"])
    if not forum.wordings.get("own"):
        return
    known = ForumWordings.on(forum.wordings, forum.system, forum.language)
    keys = {new: known.key_of(old) for new, old in outcomes.items() if old}
    taken = set(keys.values())
    # A new outcome may bear the name that a renamed one has left.
    fresh = (new for new, old in outcomes.items() if not old and known.key_of(new) in taken)
    keys |= {new: f"{new}#{forum.system_version}" for new in fresh}
    keys = {new: old for new, old in {**known.keys, **keys}.items() if new != old}
    forum.wordings |= {"keys": keys}
    forum.save(update_fields=["wordings"])
