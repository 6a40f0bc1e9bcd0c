from characters.sheets.portraits import portrait_replace
from forums.models import Forum


def look_set(*, forum: Forum, accent: str, banner_part: str, banner: bytes | None) -> None:
    """`banner` is re-encoded already. With None, the forum keeps the one it has."""
    forum.accent, forum.banner_part = accent, banner_part
    if banner is not None:
        portrait_replace(forum.banner, banner)
    forum.save(update_fields=["accent", "banner", "banner_part"])
