import re

from forumfight.environment import ASSETS

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\w,]+\}+)\+")


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, such as Debian 12's, gets `(?:x)*+` wrong. Write `(?>(?:x)*)`."""
    found = [
        f"{path.relative_to(ASSETS)}: {line.strip()}"
        for package in ("characters", "combat", "forumfight", "forums")
        for path in (ASSETS / package).rglob("*.py")
        for line in path.read_text(encoding="utf-8").splitlines()
        if POSSESSIVE_GROUP.search(line)
    ]
    assert found == []
