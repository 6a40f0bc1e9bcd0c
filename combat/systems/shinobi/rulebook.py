from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from characters.systems.bosses import bosses_chapter
from characters.systems.common_rules import EVERY_FIGHT, moves_chapter, ruling
from combat.systems.shinobi.rules.sheet import HouseRules
from forums.systems import Chapter, HouseRule, Rule, Rulebook

HOUSE_RULES = (
    HouseRule(
        "growth",
        _("Growth of health and chakra"),
        _("The author's formulas and level 100 example disagree; this says which to follow."),
        choices=(
            ("formula", _("By the formulas")),
            ("example", _("By the example: from 10 + 2 × level")),
        ),
    ),
    HouseRule(
        "all_out",
        _("All-out attack bonus"),
        _("Added to the attack roll, and taken from the attacker's AC until their next turn."),
        maximum=1_000,
    ),
    HouseRule(
        "low_cover",
        _("Cover of a low posture"),
        _("Taken from ranged attack rolls against anyone who is not standing."),
        maximum=1_000,
    ),
)

POOLS = {
    "formula": (
        Rule(
            _(
                "Health is 10 + level / 2, changed by the mean of the strength and endurance "
                "modifiers as a percentage."
            )
        ),
        Rule(_("Chakra is 10 + level, changed by the endurance modifier as a percentage.")),
    ),
    "example": (
        ruling(
            _(
                "Health is 10 + 2 × level, changed by the mean of the strength and endurance "
                "modifiers as a percentage."
            )
        ),
        ruling(_("Chakra is 10 + 2 × level, changed by the endurance modifier as a percentage.")),
    ),
}
EXAMPLE = {
    "formula": _(
        "The author's example contradicts these formulas. At level 100 it gives AC 250, "
        "health 273 and chakra 336, where they give 200, 78 and 176. The 273 and 336 come "
        "out if both pools start from 10 + 2 × level, so a house rule offers that. The 250 "
        "leaves out agility, and we take it for a slip."
    ),
    "example": _(
        "These pools follow the author's example, which at level 100 gives health 273 and chakra "
        "336. Its AC of 250 leaves out agility, and we take it for a slip: here that AC is 200."
    ),
}

SHEET = Chapter(
    _("The sheet"),
    (
        Rule(_("Everyone starts at level 0. The GM raises it, usually after each fight.")),
        Rule(
            _(
                "Strength, agility and endurance each have a grade with a modifier: terrible −40, "
                "poor −20, average 0, good +20, excellent +40, magnificent +60."
            )
        ),
        Rule(
            _(
                "You may shift a stat up, by one grade at most, if you shift another down: the "
                "shifts sum to 0. Your clan's bonus comes on top."
            )
        ),
        ruling(_("A sheet with a grade below terrible or above magnificent is not accepted.")),
        Rule(
            _(
                "Pick any clan, one or two chakra natures, and ideas for a couple of techniques. "
                "The GM sets all their numbers, and may turn down a character who is too strong."
            )
        ),
    ),
)


def _numbers(rules: HouseRules) -> Chapter:
    return Chapter(
        _("Health, chakra and AC"),
        (
            *POOLS[rules.growth],
            Rule(
                _(
                    "Armour class (AC) is 50 + 2 × level, changed by the agility modifier as a "
                    "percentage."
                )
            ),
            ruling(_("Each of the three is rounded down, once, at the end.")),
            ruling(EXAMPLE[rules.growth]),
        ),
    )


CONDITION = Chapter(
    _("Condition and rest"),
    (
        Rule(
            _(
                "With health or chakra below 0 you are weakened: −40 to every d100 and half speed. "
                "Chakra may be spent below 0."
            )
        ),
        Rule(
            _(
                "Below minus three quarters of its maximum you are unconscious, and below minus "
                "the whole maximum you are dead. Only the worse of the two pools counts."
            )
        ),
        ruling(_("Exactly 0 carries no penalty, and being weakened leaves AC as it is.")),
        Rule(
            _("Sleep fills both pools. Awake, you regain a fifth of your maximum chakra each hour.")
        ),
        ruling(_("Without rest, you enter the next fight with what the last one left you.")),
    ),
)

ATTACKS = Chapter(
    _("Rolls and attacks"),
    (
        Rule(_("A characteristic roll is d100 + the stat's modifier + 2 × level.")),
        ruling(
            _(
                "It succeeds if it is above the GM's number, or above the opponent's roll. A tie "
                "fails."
            )
        ),
        Rule(
            _(
                "An attack hits when its total is above the target's AC. It is a characteristic "
                "roll if it names a stat, and a bare d100 if not."
            )
        ),
        ruling(
            _(
                "The GM gives each attack its damage and cost. Anyone can punch (strength, 1d4) or "
                "throw a shuriken (agility, ranged, 1d4)."
            )
        ),
        ruling(
            _("Chakra is paid after the roll, hit or miss, even if that knocks out the winner.")
        ),
        ruling(
            _(
                "An unconscious target is hit without a roll. An attack on the dead is dropped and "
                "costs nothing."
            )
        ),
    ),
)


def _turn(rules: HouseRules) -> Chapter:
    return Chapter(
        _("A turn"),
        (
            Rule(
                _(
                    "A round lasts about three seconds and gives you one manoeuvre and one side "
                    "action. The GM may allow others than those below."
                )
            ),
            Rule(
                _(
                    "Manoeuvres: attack (a shove or a grapple too), prepare something, run up to "
                    "16 m, do nothing, or wait for an event and name what you will do then."
                )
            ),
            Rule(
                _(
                    "Side actions: move up to 8 m, change posture, talk, or do something quick, "
                    "such as drawing a blade."
                )
            ),
            ruling(
                _(
                    "The GM sets the order of turns, and each takes effect at once, side action "
                    "first. The unconscious and the dead lose their turns."
                )
            ),
            ruling(
                _(
                    "The GM may have the order rolled instead: everyone makes an agility roll, and "
                    "the highest goes first. Equal totals keep the GM's order."
                )
            ),
            Rule(
                _(
                    "A wait may turn into an attack, an all-out attack, a preparation or a side "
                    "action, whichever you named. It lasts until your next turn."
                )
            ),
            ruling(_("A wait fires once, before the manoeuvre of whoever sets it off.")),
            ruling(
                format_lazy(
                    _(
                        "The author names the all-out attack but does not describe it. Here it "
                        "adds {bonus} to the roll, and takes {bonus} from your AC until your next "
                        "turn."
                    ),
                    bonus=rules.all_out,
                )
            ),
            Rule(
                _(
                    "Crouching, kneeling or prone, you move half as far and have −20 to ranged "
                    "attacks and to defence, but are harder to hit from afar."
                )
            ),
            ruling(
                format_lazy(
                    _(
                        "That −20 comes off your AC against any attack. Low and weakened at once, "
                        "you move a quarter as far. Ranged attack rolls against you lose {cover}."
                    ),
                    cover=rules.low_cover,
                )
            ),
            Rule(
                _(
                    "You may declare an action on a condition, such as swapping places with a log "
                    "if attacked."
                )
            ),
            ruling(
                _(
                    "The GM judges whether the condition is met. The action can then cost chakra "
                    "and cancel the attack."
                )
            ),
        ),
    )


TECHNIQUES = moves_chapter(
    _("Techniques"),
    _("A technique goes with your manoeuvre. Its chakra is paid even if the attack is cancelled."),
    _("A sure hit needs no d100, but the damage is rolled as usual."),
    _("A lost turn takes both the manoeuvre and the side action, and ends a wait."),
)

BOSSES = bosses_chapter(
    _(
        "Extra attacks follow the boss's manoeuvre at once. They repeat its attack, but never all "
        "out. After a technique with an attack of its own, or no attack, they are punches."
    ),
    _("These blows pass over an enemy who has already fallen."),
)


def _chapters(rules: HouseRules) -> tuple[Chapter, ...]:
    return (
        SHEET,
        _numbers(rules),
        CONDITION,
        ATTACKS,
        _turn(rules),
        TECHNIQUES,
        BOSSES,
        EVERY_FIGHT,
    )


rulebook = Rulebook(
    name=_("Shinobi"),
    summary=_("A d100 against armour class, with levels, clans, techniques, health and chakra."),
    defaults=HouseRules(),
    house_rules=HOUSE_RULES,
    chapters=_chapters(HouseRules()),
    reworded=_chapters,
)
