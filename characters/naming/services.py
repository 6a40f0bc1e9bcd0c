from collections.abc import Mapping

from django.db.models import F

from characters.models import Beast, Character


def genders_set(*, genders: Mapping[Character | Beast, str]) -> int:
    """The caller holds the forum's lock. Tells how many changed."""
    changed = {holder: gender for holder, gender in genders.items() if gender != holder.gender}
    for model, gender in {(type(holder), gender) for holder, gender in changed.items()}:
        keys = [each.pk for each in changed if type(each) is model and changed[each] == gender]
        model._default_manager.filter(pk__in=keys).update(gender=gender, version=F("version") + 1)
    return len(changed)
