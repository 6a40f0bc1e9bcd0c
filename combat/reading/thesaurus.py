"""What players say for the deeds and stats that most games have. A label brings in its group."""

from dataclasses import dataclass

from combat.reading.words import plain_words


@dataclass(frozen=True)
class Group:
    labels: str  # a label that is one of these brings in the rest
    others: str
    # Verbs that nobody says of everyday life, so that words which follow cannot turn their sense.
    verbs: str = ""

    @property
    def phrases(self) -> list[str]:
        return listed(f"{self.labels}, {self.others}, {self.verbs}")


def listed(phrases: str) -> list[str]:
    return [phrase.strip() for phrase in phrases.split(",") if phrase.strip()]


ATTACK = Group(
    "атака, нападение, удар, драка, attack, attacking, strike, fight, hit",
    "атаковать, ударить, бить, напасть, нападать, атк, наступление, atk, offence, offense, swing",
    "атакую, атакует, бью, бьет, ударю, ударяю, ударяет, нападаю, нападает, рублю, рубит, кусаю, "
    "кусает, дерусь, дерется, луплю, врежу, добиваю, набрасываюсь, контратакую, контратакует, "
    "attack, attacks, attacking, strike, strikes, "
    "striking, hit, hits, hitting, slash, stab, bite",
)
DEFENCE = Group(
    "оборона, защита, defend, defending, defence, defense",
    "защищаться, обороняться, защититься, блок, деф, def, block, defensive, guard, parry, "
    "защитная, оборонительная",
    "защищаюсь, защищается, обороняюсь, обороняется, блокирую, блокирует, парирую, дефаюсь, "
    "дефаю, defend, defends, defending",
)
GROUPS = (
    ATTACK,
    DEFENCE,
    Group(
        "лечение, исцеление, heal, healing",
        "лечить, вылечить, хил, лечу, лечит",
        "лечусь, исцеляю, хилю, подлечиваю, heal, heals, healing",
    ),
    Group("бегство, побег, flee, escape", "сбегаю, убегаю, бегу, сбежать, run away, run"),
    Group("бег, run", "бегу, бежит, бежать, убегаю, отбегаю, подбегаю, sprint"),
    Group("ожидание, wait", "жду, ждет, ждать, выжидаю, выжидает, выжидание, ожидаю"),
    Group("подготовка, prepare", "готовлюсь, готовится, готовлю, preparation, prep"),
    Group(
        "ничего, бездействие, idle, nothing",
        "бездействую, бездействует, пропуск, пропуск хода, пропускаю, пропускаю ход, "
        "пропускает ход, пас, ничего не делаю, ничего не делает, do nothing, pass, skip",
    ),
    Group("сила, strength", "сил, str"),
    Group("ловкость, agility", "ловк, лов, ловка, agi, agil, dex, dexterity"),
    Group("реакция, reaction", "реакц, реак, реа, react, rea, reac"),
    Group("действие, маневр, action, manoeuvre", "maneuver, основное действие"),
    Group("цель, target", "кого, таргет, targeting, целюсь"),
    Group("прием, техника, special move, technique", "спецприем, дзюцу, move, jutsu, tech"),
)
VERBS = frozenset(verb for group in GROUPS for verb in listed(group.verbs))
# Also said of everyday life: «жду ответа», "wait, what?"
EVERYDAY = frozenset(
    plain_words(
        "жду ждет ожидаю бегу убегаю готовлюсь готовлю лечу ничего другое разговор пас пропускаю "
        "ложусь "
        "wait waiting run running nothing pass move moving talk talking"
    )
)
AIMED = frozenset({"лечу"})  # everyday, but not before a name
RAISING = frozenset(plain_words("усиливаю повышаю поднимаю увеличиваю boosting"))
# Before «удар» or "hit", these do not deal it.
NOT_DEALING = RAISING | {"держу", "держит", "take", "takes", "taking"}
# After these, "with" leads to an enemy and not to an ally.
MUTUAL = frozenset({"дерусь", "дерется", "драка", "схватка", "fight", "fighting", "clash"})
_BY_LABEL = {plain_words(label): group for group in GROUPS for label in listed(group.labels)}


def group_of(label: str) -> Group | None:
    return _BY_LABEL.get(plain_words(label))
