"""“With what”: a weapon or a move as a phrase that follows a verb.

A noun's ending does not show its stress or its fleeting vowel, so only listed nouns are declined.
Any other name stands in quotes after a word that is declined in its place.
"""

import re

# In pairs: the nominative, then the instrumental.
_PAIRS = """
    меч мечом  мечи мечами  клинок клинком  клинки клинками  нож ножом  ножи ножами
    кинжал кинжалом  кинжалы кинжалами  стилет стилетом  кортик кортиком  тесак тесаком
    палаш палашом  ятаган ятаганом  эспадон эспадоном  двуручник двуручником  бокен бокеном
    боккен боккеном  катана катаной  катаны катанами  сабля саблей  сабли саблями  шашка шашкой
    шпага шпагой  рапира рапирой  дага дагой  лезвие лезвием  лезвия лезвиями  коса косой
    серп серпом  серпы серпами  топор топором  топоры топорами  топорик топориком  секира секирой
    молот молотом  булава булавой  палица палицей  дубина дубиной  дубинка дубинкой  цеп цепом
    кистень кистенём  цепь цепью  кнут кнутом  хлыст хлыстом  плеть плетью  посох посохом
    шест шестом  жезл жезлом  трость тростью  палка палкой  копьё копьём  копье копьём  пика пикой
    алебарда алебардой  глефа глефой  нагината нагинатой  кусаригама кусаригамой  кунай кунаем
    трезубец трезубцем  щит щитом  веер веером  веера веерами  кастет кастетом  нунчаки нунчаками
    сюрикен сюрикеном  сюрикены сюрикенами  игла иглой  иглы иглами  стрела стрелой  лук луком
    арбалет арбалетом  дротик дротиком  коготь когтем  когти когтями  клык клыком  клыки клыками
    лапа лапой  хвост хвостом  кулак кулаком  кулаки кулаками  ладонь ладонью
    выпад выпадом  укол уколом  укус укусом  финт финтом  пинок пинком  толчок толчком
    рывок рывком  бросок броском  прыжок прыжком  наскок наскоком  захват захватом  таран тараном
    хватка хваткой  подсечка подсечкой  подножка подножкой  приём приёмом
    размах размахом  взмах взмахом  замах замахом  натиск натиском  рык рыком  вой воем
    прием приёмом  техника техникой  заклинание заклинанием  шар шаром  вихрь вихрем  волна волной
    молния молнией  вспышка вспышкой  лепесток лепестком  дыхание дыханием  завеса завесой
    """.split()  # noqa: SIM905
_INSTRUMENTAL = dict(zip(_PAIRS[::2], _PAIRS[1::2], strict=True))
# The first that fits an adjective is used. None fits “волчий”, whose stem changes.
_ADJECTIVES = [
    (re.compile(f"(?:{old})$"), new)
    for old, new in (
        ("(?<=[гкхжшчщ])о[йе]|(?<=[гкхщ])ий|(?<=[нвд]н)ий|ее", "им"),
        ("ый|о[йе]", "ым"),
        ("(?<=[жшчщ])(?<!больш)(?<!чуж)ая|яя", "ей"),
        ("ая", "ой"),
        ("ые", "ыми"),
        ("(?<=[гкхжшчщн])ие", "ими"),
    )
]
# “Бьёт ударом когтями” would say it twice.
_BLOW_WITH = re.compile(r"(?:удар|атака)((?: \w+(?:[аяыи]ми|[оеёыи]м|[ое]й))+)")
_ENGLISH = re.compile(
    r"(?:sword|blade|knife|knives|dagger|rapier|sabre|saber|katana|axe|hammer|mace|club|flail|whip"
    r"|staff|spear|halberd|scythe|shield|fan|bow|claw|fist|chain|shuriken|kunai)s?"
)


def with_weapon(name: str, language: str) -> str:
    """“бамбуковым мечом”, “with the bamboo sword”."""
    common = name[:1].lower() + name[1:]
    if language == "ru":
        return instrumental(common) or f"оружием {_quoted(name, '«»')}"
    *before, noun = name.lower().split() or [""]
    is_plain = all(word.isalpha() and word not in {"a", "an", "the"} for word in before)
    if is_plain and _ENGLISH.fullmatch(noun):
        return f"with the {common if common.islower() else name}"
    return f"with {_quoted(name, '“”')}"


def names_a_thing(text: str) -> bool:
    """Whether a free remark is only a listed noun, with an adjective at most: “ржавый кунай”."""
    *before, noun = text.lower().split() or [""]
    is_listed = noun in _INSTRUMENTAL and instrumental(text.lower()) is not None
    return len(before) <= 1 and (is_listed or (not before and bool(_ENGLISH.fullmatch(noun))))


def with_move(name: str, language: str, kind: str) -> str:
    """`kind` is what the system calls a move, in the instrumental: “техникой «Чидори»”."""
    if language != "ru":
        return f"with {_quoted(name, '“”')}"
    if blow := _BLOW_WITH.fullmatch(name):
        return blow[1].strip()
    if declined := instrumental(name):
        return declined if name.islower() else _quoted(declined, "«»")
    return f"{kind} {_quoted(name, '«»')}"


def instrumental(name: str) -> str | None:
    """Adjectives and a listed noun are declined. What follows them stays: “Прыжком с уступа”."""
    words, declined = name.split(), list[str]()
    if "," in name or "и" in words:
        return None
    for position, word in enumerate(words):
        if noun := _INSTRUMENTAL.get(word.lower()):
            return " ".join([*declined, word[0] + noun[1:], *words[position + 1 :]])
        forms = (ending.sub(new, word) for ending, new in _ADJECTIVES if ending.search(word))
        if (adjective := next(forms, None)) is None:
            return None
        declined.append(adjective)
    return None


def _quoted(name: str, marks: str) -> str:
    return name if name[:1] in '«“"' and name[-1:] in '»”"' else marks[0] + name + marks[1]
