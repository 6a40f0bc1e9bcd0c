"""A check from an archive may hold mistakes, which the editor points out. It must be readable."""

from django.utils.translation import gettext as _

from combat.systems.custom.checks.renaming import Known
from combat.systems.custom.publishing.archived_drafts import check_outline
from forums.errors import Refusal
from forums.records import Json, load


def check_archived(outline: Json, names: list[Json], language: str) -> None:
    check_outline(outline, language)
    load(list[Known], names, at="names")
    if outline.keys() != {"uid", "actions"} or not is_one_check(outline["actions"]):
        raise Refusal(_("This is not a draft that the editor could have made."))


def is_one_check(actions: list[Json]) -> bool:
    match actions:
        case [{"kind": "check", "target": "self", "name": str(name)}]:
            return bool(name.strip())
    return False
