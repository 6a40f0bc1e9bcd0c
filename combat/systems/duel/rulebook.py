from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from characters.systems.bosses import bosses_chapter
from characters.systems.common_rules import EVERY_FIGHT, moves_chapter, ruling
from characters.systems.harm import house_rule
from combat.systems.duel.rules.sheet import HouseRules
from forums.systems import Chapter, HouseRule, Rule, Rulebook

HOUSE_RULES = (
    HouseRule(
        "bonus_cap",
        _("Largest bonus in a check"),
        _("However far apart two stats are, the better one adds no more than this to the die."),
    ),
    HouseRule(
        "carried_bonus",
        _("Carried reaction bonus"),
        _("Where the bonus for lost checks and for defending goes."),
        choices=(
            ("stat", _("Raises reaction, so the cap applies")),
            ("roll", _("Is added to the roll, outside the cap")),
        ),
    ),
    HouseRule(
        "combo_break",
        _("What breaks a combo"),
        _("When the count of hits in a row starts again."),
        choices=(("miss", _("Only your own miss")), ("any", _("Any round without a hit of yours"))),
    ),
    HouseRule(
        "block_rounding",
        _("Rounding of blocked damage"),
        _("What a block leaves of an odd number, such as 5."),
        choices=(("down", _("Down: 5 becomes 2")), ("up", _("Up: 5 becomes 3"))),
    ),
    HouseRule(
        "block",
        _("When a block works"),
        _("Whether a strong fighter has to defend to halve the damage."),
        choices=(("always", _("In every round")), ("defending", _("Only while defending"))),
    ),
    house_rule(_("Lost health after a fight")),
)

CARRIED = {
    "stat": _("A carried bonus raises your reaction, so it counts only up to the check's cap."),
    "roll": _("A carried bonus is added to your roll, over and above the check's cap."),
}
COMBO_BREAK = {
    "miss": _("Only your own miss starts the count of hits again."),
    "any": _("Any round without a hit of yours starts the count of hits again."),
}
BLOCK = {
    "always": _("A block halves the damage, leaving at least 1."),
    "defending": _(
        "In a round in which you defend, a block halves the damage, leaving at least 1."
    ),
}
BLOCK_ROUNDING = {
    "down": _("Blocked damage is rounded down: 5 becomes 2."),
    "up": _("Blocked damage is rounded up: 5 becomes 3."),
}

AFTER_FIGHT = {
    "healed": _("Every fight begins at full health."),
    "lasting": _(
        "Lost health stays lost after a fight, until the GM heals it. Whoever went down cannot "
        "fight until then."
    ),
}

SHEET = Chapter(
    _("The sheet"),
    (
        Rule(
            _(
                "You spread your points over strength, agility and reaction, up to 5 in each. Most "
                "characters get 3 points and most adults 5; only the GM can give more."
            )
        ),
        Rule(
            _(
                "Traits and weapons can lift a stat past 5, add health or damage, or give the "
                "first strike."
            )
        ),
        ruling(
            _("A standing stat is your points plus traits and weapons. It never falls below 0.")
        ),
        Rule(_("Health is 10, plus 2 for each point of standing strength, plus what traits give.")),
        ruling(_("Nobody starts with less than 1 health. A fighter brought to 0 is down.")),
        Rule(
            _(
                "Standing strength of 4 or more brings the block, and agility of 4 or more the "
                "combo. High reaction brings nothing extra."
            )
        ),
    ),
)


def _round(rules: HouseRules) -> Chapter:
    return Chapter(
        _("A round"),
        (
            Rule(_("Declare an attack on one enemy, or a defence.")),
            ruling(
                _("Whoever declares nothing neither strikes nor gains a bonus, but still dodges.")
            ),
            Rule(
                _(
                    "Two floating points may go to any stats for this round. They count in checks "
                    "and damage, not in health, block or combo. The GM may refuse them if your "
                    "post does not bear them out."
                )
            ),
            Rule(
                format_lazy(
                    _(
                        "In a check both roll a d6, and the one with the better stat adds the gap "
                        "between the stats, but at most {cap}."
                    ),
                    cap=rules.bonus_cap,
                )
            ),
            Rule(_("The GM decides what each special move does.")),
        ),
    )


def _reaction(rules: HouseRules) -> Chapter:
    return Chapter(
        _("Reaction: who strikes"),
        (
            Rule(
                _(
                    "Two who attack each other check reaction. The winner strikes, or both do on a "
                    "tie. Any other attack needs no such check, which is also how one fights a "
                    "crowd."
                )
            ),
            Rule(_("Against several enemies you still attack only one in a round.")),
            Rule(
                _(
                    "Each lost check carries +1 to your next one, up to +3. A defence carries +3 "
                    "on top of that. Both go once you strike, hit or miss."
                )
            ),
            ruling(
                _(
                    "Defending twice still gives +3, and it is used up by the next check even if "
                    "you lose. One round earns only one of the two bonuses."
                )
            ),
            ruling(CARRIED[rules.carried_bonus]),
            Rule(_("The first strike wins your first reaction check of a fight without dice.")),
            ruling(_("When two first strikes meet, both are used up and the dice decide.")),
        ),
    )


def _strike(rules: HouseRules) -> Chapter:
    return Chapter(
        _("Agility and damage"),
        (
            Rule(_("A strike lands if the attacker wins an agility check. A tie is rolled again.")),
            ruling(
                _("You may choose not to dodge for a round. Strikes at you then land without dice.")
            ),
            Rule(
                _(
                    "Damage is your strength with floating points, plus damage from traits, and at "
                    "least 1."
                )
            ),
            Rule(_("A combo doubles every third hit in a row.")),
            ruling(COMBO_BREAK[rules.combo_break]),
            Rule(BLOCK[rules.block]),
            ruling(BLOCK_ROUNDING[rules.block_rounding]),
            Rule(_("A miss earns nothing for the next agility check.")),
            ruling(_("The hits of a combo may land on different enemies.")),
            ruling(_("The combo is counted first and the block after it.")),
            ruling(
                _("All the strikes of a round land together, so two fighters can fell each other.")
            ),
            ruling(AFTER_FIGHT[rules.after_fight]),
        ),
    )


MOVES = moves_chapter(
    _("Special moves"),
    _(
        "One move a round goes with your action. Its cost comes off your health before the checks, "
        "even if you then lose them."
    ),
    _("A sure hit skips the agility check, but not the reaction check."),
    _("On a lost turn you neither attack, defend nor use a move, but you still dodge."),
)

BOSSES = bosses_chapter(
    _(
        "An extra attack needs no reaction check, so a boss makes it even after losing one or "
        "while defending. A move that strikes several is lost whole with its reaction check."
    ),
)


def _chapters(rules: HouseRules) -> tuple[Chapter, ...]:
    return (SHEET, _round(rules), _reaction(rules), _strike(rules), MOVES, BOSSES, EVERY_FIGHT)


rulebook = Rulebook(
    name=_("Duel"),
    summary=_("Strength, agility and reaction. Opposed d6 checks decide who strikes and who hits."),
    defaults=HouseRules(),
    house_rules=HOUSE_RULES,
    chapters=_chapters(HouseRules()),
    reworded=_chapters,
)
