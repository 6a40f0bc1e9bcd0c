"""The words that players put beside their dice, as stems."""

from forums.dice.cleaning import stems_of


def _stems(words: str) -> frozenset[str]:
    return frozenset(stems_of(words))


# What players may call the purposes that most games have. A system adds its own synonyms.
_NAMES = {
    "reaction": "реакция реакц реак react инициатива иниц initiative init",
    "agility": "ловкость ловк лов agi agil dex dexterity уворот уклонение dodge evasion "
    "попадание hit",
    "initiative": "инициатива иниц init очерёдность",
    "attack": "атака atk попадание меткость hit",
    "damage": "урон дамаг повреждения dmg",
}
OTHER_NAMES = {purpose: _stems(f"{purpose} {names}") for purpose, names in _NAMES.items()}
# A paste is read before its fight is looked at, and a number after one of these is taken for a die.
USUAL_PURPOSES = _stems(
    "age возраст experience опыт exp cunning хитрость хитр horror хоррор"
).union(*OTHER_NAMES.values())

ROLLING = _stems(
    "бросок броски бросаю бросает бросил бросила кидаю кидает кидаем кинул кинула кину кидок "
    "переброс перебрасываю докидываю куб кубы кубик кубики дайс дайсы ролл выпало выпал "
    "roll rolls rolled rolling reroll dice die"
)
OUT_OF_CHARACTER = _stems("офф оф оффтоп офтоп оос ooc off")
# All that a caption such as «а теперь кидаю на ловкость» holds besides its purpose.
CAPTION = (
    ROLLING
    | OUT_OF_CHARACTER
    | _stems(
        "на для и или а вот это мой моя мои свою теперь сначала потом затем ещё сразу заодно также "
        "тоже у я меня мне против vs against "
        "первый второй третий проверка проверяю чек боевой результат "
        "for to on and or then now my the a an i first second third check result"
    )
)
# Words after which numbers are stats or points.
SHEET = _stems(
    "очки очко статы характеристики параметры бонус бонусы штраф итог распределяю распределение "
    "заявка вкладываю база базовая сила здоровье хп чакра уровень раны сообщений "
    "points stats boost bonus penalty base strength health hp chakra level wounds posts"
)
