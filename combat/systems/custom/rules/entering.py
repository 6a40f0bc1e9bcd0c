"""From a sheet to a fighter at the start of a fight."""

from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.calculation import number_of, whole_of
from combat.systems.custom.rules.limits import MAX_WHOLE
from combat.systems.custom.rules.names import name_key, unknown
from combat.systems.custom.rules.scene import Scene, Work
from combat.systems.custom.rules.sheet import Sheet
from forums.errors import Refusal, refusals_at
from forums.phrases import gettext as _


def entered(sheet: Sheet) -> Scene:
    """The fighter alone, before the first round. `sheet` is `under` its system's vocabulary."""
    body, pools = Body.from_sheet(sheet), sheet.ruleset.pools
    scene = Scene(body, body, 0)
    for key, pool in pools.items():
        body.minimum[key] = whole_of(pool.min, scene)
        body.maximum[key] = body.left[key] = max(whole_of(pool.max, scene), body.minimum[key])
        if max(-body.minimum[key], body.maximum[key]) > MAX_WHOLE:
            cause = _("“%(name)s” would hold more than %(limit)s.")
            raise Refusal(cause % {"name": pool.name, "limit": MAX_WHOLE})
    for key, pool in pools.items():
        if pool.start:
            body.put(key, whole_of(pool.start, scene))
    for name, amount in sheet.start.items():
        if name_key(name) not in pools:
            with refusals_at("start"):
                raise unknown(_("There is no pool “%(name)s”."), name, sheet.vocabulary.pools)
        body.put(name_key(name), amount)
    body.out_as = out_word(body, 0, scene.work)
    body.able = body.out_as is None
    return scene


def out_word(body: Body, round_number: int, work: Work) -> str | None:
    """The word of the first `out` row that holds."""
    scene = Scene(body, body, round_number, work)
    rules = body.ruleset.definition.out
    return next((rule.word for rule in rules if number_of(rule.when, scene)), None)
