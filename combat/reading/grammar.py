"""The small words of a declaration, which are the same in every game."""

import re
from enum import Enum, auto


class Role(Enum):
    OPTION = auto()  # an action, a move or another answer of the system's
    STAT = auto()  # a question that takes a number
    LABEL = auto()  # any other question: «Манёвр:»
    NAME = auto()
    NUMBER = auto()
    DIE = auto()
    UNKNOWN = auto()
    COLON = auto()
    QUOTE = auto()
    COMMA = auto()
    AND = auto()
    THEN = auto()
    FILLER = auto()
    TOWARDS = auto()
    AWAY = auto()  # what follows is not one's own deed or target: «от атаки», «за Иву»
    WITH = auto()
    ME = auto()
    AT_ME = auto()
    OTHER = auto()
    THEIRS = auto()
    USE = auto()
    ROLL = auto()
    NOT = auto()
    INSTEAD = auto()
    IF = auto()
    MAYBE = auto()
    SAID = auto()
    EARLIER = auto()
    LATER = auto()
    NOW = auto()
    CHANGE = auto()
    POINTS = auto()
    POINT = auto()
    ALL = auto()
    TWICE = auto()


_WORDS = {
    Role.COLON: ":",
    Role.QUOTE: '"',
    Role.COMMA: ", ; ( ) / | а но but so поэтому зато because потому чтобы while",
    Role.AND: "и and плюс plus",
    Role.THEN: "затем потом далее then afterwards",
    Role.FILLER: """
        свой свою свои своим своей своего своими мой моя мою мое мои моим моей этот этом это эту
        раз раза раунд раунде ход ходу ходом посте снова опять еще тоже также просто только сразу
        пока все-таки таки же уж ну ок окей ладно итак значит так что то тогда конечно сначала да
        сперва первым делом как дальше вперед прямо смело быстро резко сильно
        аккуратно обычную обычной обычная обычный простая простую глухую глухая глухой полную
        буду будет пытаюсь пытается пробую пробует попробую попытаюсь продолжаю продолжает решаю
        ответ дайс дайсом дайса куб кубик кубика кость плавающие плавающих плавающее оставшееся
        одновременно заодно пожалуйста плиз себе месте стойку стойка стойке сам сама
        мечом клинком катаной ножом кинжалом копьем топором молотом рукой ногой лапой когтями зубами
        клыками щитом оружием голову корпус грудь горло шею ногу ноги руку плечо бок спину живот
        сплеча сзади сходу вслепую вплотную наверняка наугад издалека исподтишка
        персонаж перс позицию ходе данном текущем короче первое свободные дополнительные бонусные
        ж попробуем себя стою сбоку сверху снизу слева справа размаху лоб
        a an the my own this that round turn time again also too just only simply still ok okay
        plain basic normal regular standard simple ordinary quick character char
        well yes yeah first as usual will shall am is be gonna try trying tries keep keeps continue
        die dice floating other remaining please up down out back full hard of each stance mode it
        sword blade knife spear axe hammer shield head chest throat leg arm side
    """,
    Role.TOWARDS: "в во на по к ко против at on onto in into to against vs toward towards",
    Role.AWAY: "от у за из после для ради про о об под from for after about by like",
    Role.WITH: "с со вместе with using via",
    Role.ME: "я i i'm i'll im",
    Role.AT_ME: "меня мне me",
    Role.OTHER: """
        он она они ты вы кто противник соперник враг he she they you u who he's she's you're
        he'll she'll you'll opponent enemy
    """,
    Role.THEIRS: """
        его ее их него нее нему ней ему ей тебя тебе вас твой твоя твою твоей твои твоего ваш ваша
        вашу вашей противника соперника врага противнику сопернику врагу his her him them their your
    """,
    Role.USE: """
        использую использует использовать юзаю юзает применяю применяет применить активирую трачу
        тратит потрачу кастую кастует колдую делаю делает провожу проводит выбираю беру берет ухожу
        уходит уйду иду идет перехожу переходит встаю становлюсь остаюсь сижу держу пускаю запускаю
        выпускаю наношу наносит вкладываю вкладывает вложу кладу ставлю добавляю распределяю заявляю
        меняю врубаю включаю подключаю метаю швыряю
        пускает переключаюсь переключается ставит выполняю выполняет исполняю совершаю совершает
        занимаю занимает направляю направляет посылаю выпускает создаю призываю выдыхаю отсижусь
        усиливаю повышаю поднимаю увеличиваю докидываю закидываю прибавляю вливаю
        use uses cast casts casting go goes going put puts putting spend spends
        spending choose pick add adding activate switch switching stay staying throw throws
        throwing make makes making do doing declare unleash take takes taking
        perform performs performing launch launches launching attempt attempts attempting boosting
    """,
    Role.ROLL: """
        кидаю кидает кину бросаю бросает брошу бросок броски кубы кубики дайсы ролл выпало проверка
        roll rolls rolling rolled check
    """,
    Role.NOT: """
        не ни нет нельзя никаких отказываюсь берегу приберегу приберегаю поберегу оставляю оставлю
        придержу сохраняю экономлю потрачен закончился закончилась закончилось закончились
        хватит перестаю прекращаю
        not no never don't dont won't wont can't cant cannot doesn't didn't isn't neither nor none
        save saving saves stop
    """,
    Role.INSTEAD: "вместо без кроме instead without except",
    Role.IF: """
        если ежели коли иначе когда случае случай условии при if unless otherwise else when once
        until case whether depends depending provided assuming
    """,
    Role.MAYBE: """
        или либо ли бы может можно могу мог могла наверное наверно возможно пожалуй думаю
        хочу хочется планирую вроде кажется
        стоит надо нужно пусть давай давайте вряд почему зачем разве неужели якобы будто словно
        or maybe perhaps probably might may could would should can i'd think thinking want
        plan planning guess let's lets why
    """,
    Role.SAID: """
        сказал сказала говорит говорил написал написала пишет писал писала заявил заявила например
        пример правилам напоминаю said says wrote writes example rules reminder
        обычно всегда постоянно часто иногда редко зря usually always often sometimes
    """,
    Role.EARLIER: """
        прошлый прошлом прошлого прошлая прошлой прошлую предыдущий предыдущем раньше вчера был была
        было были уже думал думала хотел хотела собирался собиралась планировал планировала
        wanted last previous previously earlier yesterday was were had already
    """,
    Role.LATER: """
        следующий следующем следующего следующую след позже попозже завтра вечером будущее
        next later tomorrow tonight
    """,
    Role.NOW: "сейчас теперь щас нынче сегодня now",
    Role.CHANGE: """
        передумал передумала передумываю отмена отменяю отбой вернее точнее хотя лучше стоп
        исправляю исправление ошибся ошиблась переигрываю забудьте апд upd шутка шучу jk kidding
        actually scratch cancel correction edit changed rather nevermind nvm ignore disregard
    """,
    Role.POINTS: """
        очки очка очков поинта поинты балла баллы бонус бонусы буст бусты распределение единицы
        единички
        points pts boost boosts bonus
    """,
    Role.POINT: """
        второе другое очко очку поинт балл баллу единицу единичку единице единичке point pt
    """,
    Role.ALL: "все оба обе all both everything",
    Role.TWICE: "дважды twice",
}
ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}

_NUMBERS = {
    1: "один одно одному одна одну one",
    2: "два две двум two",
    3: "три трижды three thrice",
    4: "четыре four",
    5: "пять five",
    10: "десять ten",
}
_ORDINALS = {
    1: "первой",
    2: "второй вторую second",
    3: "третьей третью third",
    4: "четвертой четвертую fourth",
    5: "пятой пятую fifth",
}
_COUNTS = {
    word: number
    for table in (_NUMBERS, _ORDINALS)
    for number, words in table.items()
    for word in words.split()
}
_DIGITS = re.compile(r"[-+]?[0-9]+")
# Forms of a verb that do not say "I do it now": the past, "you" and "they", an order.
NOT_A_DEED = re.compile(
    r"(?:[аяие]л[аио]?|[еи]шь|[еи]те|[уая]й(?:те)?|[уюая]т|вш\w\w|[юя]щ\w{2,3})(?:с[яь])?\Z|ed\Z"
)
THIRD_PERSON = re.compile(r"[еи]т(?:ся)?\Z")
FIRST_PERSON = re.compile(r"(?:[аяуеь]ю|[юу]сь|рю|блю|чу|жу)\Z")
# Words that tell how a thing is done, and not to what: «яростно», «серпом», «первым», "wildly".
MANNER = re.compile(r"(?:[ое]|[оеыи]м|[ое]й|ью|ми|ски|шь|сь|[дт]я|ly)\Z")
SUBORDINATE = frozenset({"что", "чтоб"})  # «делаю вид, что атакую»


def number_in(word: str) -> int | None:
    digits = _DIGITS.match(word)
    return int(digits[0]) if digits else _COUNTS.get(word)
